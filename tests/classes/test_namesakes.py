"""Samples, raters and adjectives whose names are also those of statistics and of other columns."""

import statistics

import numpy as np
import pytest

from xlbridge import InputError, decision_classes, kansei_study

SAMPLES = ["Aria", "Bolt", "Cove", "Dune", "Echo", "Fjord", "Gala", "Halo"]
RATERS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
TYPED = ["121213", "545544", "332433", "151552", "445435", "221321", "343242", "433324"]
RATINGS = [list(map(int, row)) for row in TYPED]
STATISTICS = {
    "Median": statistics.median,
    "Mode": statistics.mode,
    "Mean": lambda line: round(statistics.mean(line)),
    "Lowest": min,
    "Range": lambda line: max(line) - min(line),
    "SD": lambda line: round(statistics.pstdev(line), 2),
    "Count": len,
}


def table(down=SAMPLES, across=RATERS, corner="sample"):
    return [[corner, *across], *([name, *row] for name, row in zip(down, RATINGS, strict=True))]


def renamed(names, at, name):
    return [name if place == at else each for place, each in enumerate(names)]


def means(rows, **options):
    found = decision_classes(rows, scale=5, resamples=0, **options).classes
    return dict(zip(found["sample"], found["mean"], strict=True))


def planted(names, axis=1):
    return pytest.approx(dict(zip(names, np.mean(RATINGS, axis=axis), strict=True)))


@pytest.mark.parametrize("at", [0, 3, 7])
@pytest.mark.parametrize(
    "name", ["Mean", "Average", "Median", "Mode", "Range", "Minimum", "Total", "Max", "計", "Class", "Time"]
)
def test_a_sample_that_is_not_the_statistic_of_its_name_stays(name, at):
    samples = renamed(SAMPLES, at, name)
    assert means(table(samples)) == planted(samples)


@pytest.mark.parametrize("name", STATISTICS)
def test_a_line_that_holds_its_statistic_goes(name):
    header, *body = table()
    line = [name, *map(STATISTICS[name], zip(*RATINGS, strict=True))]
    beside = [[*header, name], *([*row, STATISTICS[name](row[1:])] for row in body)]
    for rows in ([header, *body, line], [header, line, *body], beside):
        assert means(rows) == planted(SAMPLES)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([*table(), ["Max", *[5] * 6]], "Row 10, 'Max', may be data or may sum up"),
        ([["sample", "Ann"], ["Mean", 4], *zip(SAMPLES, [1, 5, 3, 5], strict=False)], "Row 2, 'Mean', may be data"),
        ([*table(), ["Sex", 1, 2, 1, 2, 2, 1]], "Row 10, 'Sex', may be data or may describe the raters"),
    ],
)
def test_a_line_that_may_be_either_is_refused(rows, words):
    with pytest.raises(InputError, match=words):
        means(rows)


def test_a_sample_called_total_may_happen_to_be_a_sum():
    rows = [["sample", "a", "b"], ["A", 1, 2], ["B", 2, 2], ["Total", 3, 4], *([name, 5, 4] for name in "CDEF")]
    assert means(rows)["Total"] == 3.5


@pytest.mark.parametrize("name", ["Ave", "Mode", "Range", "Class", "Note", "Order", "Seed", "Code", "Scale", "Object"])
def test_a_column_among_the_ratings_is_ratings(name):
    names = renamed(RATERS, 3, name)
    assert means(table(across=names)) == planted(SAMPLES)
    assert means(table(across=names, corner="rater")) == planted(names, axis=0)


def test_names_may_stand_in_brackets():
    assert means(table(across=[f"Rater ({name})" for name in RATERS])) == planted(SAMPLES)


def test_numbered_keys_and_facts_are_no_adjectives():
    rows = [["Gender", "rater", "sample", "Order", "warm", "soft"]]
    rows += [
        [1 + who % 2, who, what, 5 - what, what, 2 + (who + what) % 2] for who in range(1, 5) for what in range(1, 5)
    ]
    found = decision_classes(rows, scale=5).classes
    assert found["adjective"].tolist() == ["warm"] * 4 + ["soft"] * 4
    assert found["mean"].tolist() == [1, 2, 3, 4, *[2.5] * 4]


def test_a_grids_row_may_be_called_feedback():
    names, levels = [*SAMPLES[:4], "Feedback", "Score"], ["no", "hardly", "so-so", "rather", "yes"]
    rows = [["Timestamp", *(f"Good? [{name}]" for name in names)]]
    rows += [["2026-05-01 10:00", *(levels[each - 1] for each in row)] for row in RATINGS]
    assert means(rows, levels=levels) == planted(names, axis=0)


@pytest.mark.parametrize(
    ("adjective", "is_noted"),
    [("old-fashioned and dull-modern and smart", True), ("cheap/dear", True), ("hard-wearing", False), ("warm", False)],
)
def test_a_note_says_why_an_adjective_has_no_poles(adjective, is_noted):
    rows = [["sample", "adjective", *RATERS], *([name, adjective, *row] for name, *row in table()[1:])]
    result = decision_classes(rows, resamples=0)
    assert "towards 5" in result.finding and any("--poles" in note for note in result.notes) == is_noted
    assert not any("--poles" in note for note in decision_classes(rows, resamples=0, poles="dull,smart").notes)


def test_a_design_may_repeat_its_header_and_have_an_attribute_called_label():
    header, *body = [["sample", "Label"], *zip(SAMPLES, [*["paper", "foil"] * 3, "foil", None], strict=True)]
    study = kansei_study(table(), [header, *body[:3], header, *body[3:6], header, *body[6:]], shuffles=0)
    assert study.unmatched.empty and set(study.quantification["value"]) == {"paper", "foil", "?"}
