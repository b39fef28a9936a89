"""However the ratings are laid out, the result is the clean table's, or a refusal that says why."""

import numpy as np
import pandas as pd
import pytest

from tests.support import column, write_csv, write_xlsx
from xlbridge import InputError, decision_classes, read_table

RATINGS = [
    [1, 1, 2, 1, 2, 3, 1],
    [5, 4, 5, 5, 3, 4, 5],
    [3, 3, 2, 4, 3, 3, 3],
    [1, 5, 1, 5, 5, 1, 2],
    [4, 4, 5, 4, 4, 5, 3],
    [2, 2, 1, 3, 2, 1, 2],
    [3, 4, 3, 2, 3, 3, 4],
    [5, 5, 5, 4, 5, 5, 5],
]
SAMPLES = [f"S{number}" for number in range(1, 9)]
RATERS = [f"judge{number}" for number in range(1, 8)]
BODY = [[sample, *row] for sample, row in zip(SAMPLES, RATINGS, strict=True)]
CLEAN = [["sample", *RATERS], *BODY]
LONG = [[sample, rater, rating] for sample, *row in BODY for rater, rating in zip(RATERS, row, strict=True)]
COUNTS = [[row.count(point) for point in range(1, 6)] for row in RATINGS]
NUMBERED = [[number, *row] for number, row in enumerate(RATINGS, 1)]
MEANS = [round(sum(row) / 7, 2) for row in RATINGS]


def transposed(rows):
    return [list(row) for row in zip(*rows, strict=True)]


def with_column(rows, values):
    return [[*row, value] for row, value in zip(rows, values, strict=True)]


def counts(result):
    return [[row[str(point)] for point in range(1, 6)] for row in result["tables"]["frequencies"]]


LAYOUTS = {
    "clean": CLEAN,
    "bare": RATINGS,
    "no header": BODY,
    "no labels": [RATERS, *RATINGS],
    "empty corner": [[None, *RATERS], *BODY],
    "raters by name": [["Kettle", "Ann", "Max", "Bo", "Cy", "Di", "SD", "Min"], *BODY],
    "numbers along the top": [[None, *range(1, 8)], *BODY],
    "ids along the top": [["Kettle", 101, 102, 105, 104, 110, 111, 120], *BODY],
    "numbers down the side": NUMBERED,
    "numbers on both sides": [[None, *range(1, 8)], *NUMBERED],
    "number and name": [["No.", "Name", *RATERS], *([number, *row] for number, row in enumerate(BODY, 1))],
    "mean column": with_column(CLEAN, ["Mean", *MEANS]),
    "whole-number mean column": with_column(CLEAN, ["Avg.", *map(round, MEANS)]),
    "mean column with no header": with_column(BODY, MEANS),
    "uncalculated mean column": with_column(CLEAN, ["Mean", *["=AVERAGE(B2:H2)"] * 8]),
    "max column": with_column(CLEAN, ["Max", *map(max, RATINGS)]),
    "class column": with_column(CLEAN, ["Class", 1, 3, 2, 2, 3, 1, 2, 3]),
    "comments": with_column(CLEAN, ["Comments", "nice", *[None] * 7]),
    "mean and total rows": [*CLEAN, ["Mean", *np.mean(RATINGS, axis=0)], ["Total", *np.sum(RATINGS, axis=0).tolist()]],
    "japanese": with_column([["サンプル", *(f"評価者{n}" for n in range(1, 8))], *BODY], ["平均値", *MEANS]),
    "title and notes": [["Kettle survey"], ["Year:", 2026], [], *CLEAN, [], ["n =", 7], ["Collected in May"]],
    "note right below": [*CLEAN, ["Source: our own panel"]],
    "key beside": [[*CLEAN[0], None, "Key"], [*BODY[0], None, 1, "cheap"], [*BODY[1], None, 5, "dear"], *BODY[2:]],
    "empty rows and columns": [[*row[:3], None, *row[3:]] for row in [*CLEAN[:4], [], *CLEAN[4:]]],
    "two-row header": [["Sample", "Raters"], [None, *range(1, 8)], *BODY],
    "numbers as text": [CLEAN[0], *([name, *(f" {chr(0xFF10 + value)}" for value in row)] for name, *row in BODY)],
    "long": [["sample", "rater", "rating"], *LONG],
    "long, other headers": [["Score", "Judge ID", "PRODUCT "], *(row[::-1] for row in LONG)],
    "long, korean": [["시료", "평가자", "점수"], *LONG],
    "long, no raters": [["sample", "rating"], *([sample, rating] for sample, _, rating in LONG)],
    "a row a rater": transposed([["rater", *RATERS], *BODY]),
    "students down the side": transposed(
        [["Kettle", *(f"Student {n}" for n in range(1, 8))], *([f"{n}x", *r] for n, *r in BODY)]
    ),
    "a split corner": transposed([["評価者＼サンプル", *"abcdefg"], *BODY]),
    "raters in brackets": [["sample", *(f"Rater ({n})" for n in range(1, 8))], *BODY],
    "a rater's initials": [["sample", "AB", "ID", "No", "CD", "EF", "GH", "IJ"], *BODY],
    "category and name": [["Category", "Model", *RATERS], *(["kettle", *row] for row in BODY)],
    "facts about the raters": [CLEAN[0], ["Age", 31, 25, 44, 29, 52, 38, 27], *BODY],
    "facts around the table": [["Raters", 7], [], *CLEAN, [], ["n", 7]],
    "long, named once a block": [
        ["sample", "rater", "rating"],
        *([None if n % 7 else s, r, v] for n, (s, r, v) in enumerate(LONG)),
    ],
    "turned, with its old corner": transposed(CLEAN),
    "survey form": [
        ["Timestamp", "Email address", "Age", *SAMPLES],
        *(["2026-05-01 10:00", f"{n}@example.org", 20 + n, *row] for n, row in enumerate(transposed(RATINGS))),
    ],
}


@pytest.mark.parametrize("write", [write_xlsx, write_csv])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_counts(command, layout, write):
    path = write("in.xlsx" if write is write_xlsx else "in.csv", LAYOUTS[layout])
    result = command("classes", path, "--json").json
    assert counts(result) == COUNTS
    assert column(result, "classes", "sample") in (SAMPLES, list("12345678"), [f"{name}x" for name in SAMPLES])


def test_long_and_wide_give_the_same_tables_whatever_the_order_of_the_rows():
    shuffled = [LONG[at] for at in np.random.default_rng(0).permutation(len(LONG))]
    long = decision_classes([["sample", "rater", "rating"], *shuffled]).classes
    pd.testing.assert_frame_equal(long.sort_values("sample", ignore_index=True), decision_classes(CLEAN).classes)


@pytest.mark.parametrize("seed", range(12))
def test_a_table_that_is_moved_titled_and_padded_gives_the_same_result(command, seed):
    random = np.random.default_rng(seed)
    rows = [row[:] for row in CLEAN]
    for _ in range(random.integers(3)):
        rows.insert(random.integers(1, len(rows)), [])
    rows = [["A title"]] * random.integers(3) + [[]] * random.integers(2) + rows + [[], ["A note"]] * random.integers(2)
    write_xlsx("in.xlsx", rows, top=int(random.integers(1, 40)), left=int(random.integers(1, 40)))
    assert command("classes", "in.xlsx", "--json").json["tables"] == decision_classes(CLEAN).to_dict()["tables"]


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2, 3, 4, 5], [5, 4, 4, 3, 5], [2, 2, 1, 1, 3]],
        [[1, 5, 4], [2, 2, 2], [3, 1, 1], [4, 5, 5]],
        [["Kettle", "Ann", "Bo", "Cy"], [1, 5, 4, 4], [2, 2, 2, 1], [4, 1, 1, 3], [5, 5, 5, 5]],
        [
            ["Model", "Very low", "Low", "Middle", "High", "Very high"],
            ["A", 5, 2, 1, 1, 1],
            ["B", 1, 1, 2, 3, 3],
            ["C", 2, 2, 2, 2, 2],
        ],
        with_column(CLEAN, ["Price band", 1, 2, 1, 2, 3, 1, 2, 3]),
        with_column(CLEAN, [None, *map(round, MEANS)]),
    ],
)
def test_what_may_or_may_not_be_ratings_needs_a_range(command, rows):
    write_xlsx("in.xlsx", rows)
    assert "--range" in command("classes", "in.xlsx").refusal
    result = command("classes", "in.xlsx", "--range", "A1:I9", "--json").json
    assert sum(column(result, "classes", "n")) == sum(isinstance(cell, int) for row in rows for cell in row)


def test_a_range_of_ratings_only_takes_its_names_from_the_left_and_keeps_empty_samples(command):
    write_xlsx("in.xlsx", [*CLEAN[:3], ["unrated"], *CLEAN[3:]], top=3, left=3)
    result = command("classes", "in.xlsx", "--range", "D4:J12", "--json").json
    assert column(result, "classes", "sample") == [*SAMPLES[:2], "unrated", *SAMPLES[2:]]
    assert column(result, "classes", "class")[:3] == [1, 3, None]
    assert result["settings"]["range"] == "Data!D4:J12"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (6, "holds 6, which is off the scale of 1 to 5"),
        (0, "holds 0, which is off the scale"),
        (257, "holds 257, which is off the scale"),
        (2.5, "holds 2.5, which is not a whole point"),
        ("2,5", "holds 2.5, which is not a whole point"),
        ("good", "holds 'good', which is not a rating"),
        ("2²", "holds '2²', which is not a rating"),
        (True, "holds 'TRUE', which is not a rating"),
        ("#DIV/0!", "holds the error #DIV/0!"),
        ("#N/A", "holds the error #N/A"),
        ("=1+2", "holds a formula that was never calculated"),
    ],
)
@pytest.mark.parametrize(
    ("layout", "row", "at", "cell"),
    [
        ("clean", 3, 1, "B4"),
        ("clean", 8, 7, "H9"),
        ("no header", 0, 2, "C1"),
        ("bare", 0, 0, "A1"),
        ("long", 5, 2, "C6"),
    ],
)
def test_a_bad_rating_is_named_and_nothing_is_written(command, tmp_path, layout, row, at, cell, value, words):
    rows = [list(each) for each in LAYOUTS[layout]]
    rows[row][at] = value
    write_xlsx("in.xlsx", rows)
    assert f"in.xlsx: cell Data!{cell} {words}".replace("2.5", str(value)) in command("classes", "in.xlsx").refusal
    assert [path.name for path in tmp_path.iterdir()] == ["in.xlsx"]


def test_empty_ratings_are_counted_and_a_sample_with_none_has_no_class(command):
    write_csv("in.csv", [["sample", "a", "b", "c"], ["A", 5, "N/A", 5], ["B", "-", " ", ""], ["C"]])
    result = command("classes", "in.csv", "--json").json
    assert column(result, "classes", "n") == [2, 0, 0]
    assert column(result, "classes", "class") == [3, None, None]
    assert result["notes"] == ["7 empty ratings were left out.", "No ratings, and so no class: 'B' and 'C'."]


def test_labels_stay_as_typed(command):
    labels = ["NA", "None", "007", "7", "1-2", "1.10", "=1+1", "고급"]
    write_csv("in.csv", [CLEAN[0], *([name, *row] for name, row in zip(labels, RATINGS, strict=True))])
    assert column(command("classes", "in.csv", "--json").json, "classes", "sample") == labels
    assert read_table("in.csv")["sample"].tolist() == labels


def test_a_row_that_comes_twice_is_refused(command):
    assert (
        "cell A10 repeats the sample 'S1' of row 2" in command("classes", write_csv("a.csv", [*CLEAN, BODY[0]])).refusal
    )
    write_csv("b.csv", [*LAYOUTS["long"], LONG[1]])
    assert "repeats the sample 'S1' and rater 'judge2' of row 3" in command("classes", "b.csv").refusal


def test_two_tables_side_by_side_or_stacked_are_not_pooled(command):
    assert command("classes", write_csv("a.csv", [[*row, None, *row] for row in CLEAN])).refusal
    assert command("classes", write_csv("b.csv", [*CLEAN, [], *CLEAN])).refusal


def test_a_file_with_no_5_must_declare_its_scale(command):
    write_csv("in.csv", [["sample", "a", "b", "c"], ["A", 3, 3, 4]])
    assert "--scale" in command("classes", "in.csv").refusal
    assert column(command("classes", "in.csv", "--scale", 5, "--json").json, "classes", "class") == [2]
    assert column(command("classes", "in.csv", "--scale", 4, "--json").json, "classes", "class") == [3]


def test_other_headers_are_named_with_column(command):
    write_csv("in.csv", [["Kettle", "Who", "Points"], *LONG])
    named = ["--column", "sample=kettle", "--column", "rater=Who,rating=Points"]
    assert counts(command("classes", "in.csv", "--json", *named).json) == COUNTS
    assert "no column is headed 'Whom'" in command("classes", "in.csv", "--column", "rater=Whom").refusal


def test_raters_in_overrules_the_labels(command):
    write_csv(
        "in.csv", transposed([["Who", "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"], *([f"{n}x", *r] for n, *r in BODY)])
    )
    assert counts(command("classes", "in.csv", "--raters-in", "rows", "--json").json) == COUNTS


MIRRORED = [[name, *(6 - value for value in row)] for name, *row in BODY]
TWO_ADJECTIVES = {
    "long": {
        "Data": [
            ["sample", "rater", "adjective", "rating"],
            *([s, r, "cheap-luxurious", v] for s, r, v in LONG),
            *([s, r, "plain-fancy", 6 - v] for s, r, v in LONG),
        ]
    },
    "columns": {
        "Data": [["sample", "rater", "cheap-luxurious", "plain-fancy"], *([s, r, v, 6 - v] for s, r, v in LONG)]
    },
    "rows": {
        "Data": [
            ["adjective", *CLEAN[0]],
            *(["cheap-luxurious", *row] for row in BODY),
            *(["plain-fancy", *row] for row in MIRRORED),
        ]
    },
    "two-row header": {
        "Data": [
            [None, "cheap-luxurious", *[None] * 6, "plain-fancy"],
            ["sample", *RATERS, *RATERS],
            *([*one, *other[1:]] for one, other in zip(BODY, MIRRORED, strict=True)),
        ]
    },
    "a sheet a rater": {
        rater: [["sample", "cheap-luxurious", "plain-fancy"], *([name, row[at], 6 - row[at]] for name, *row in BODY)]
        for at, rater in enumerate(RATERS)
    },
    "a sheet a sample": {
        name: [["rater", "cheap-luxurious", "plain-fancy"], *([r, v, 6 - v] for r, v in zip(RATERS, row, strict=True))]
        for name, *row in BODY
    },
    "a sheet a sample, adjectives down": {
        name: [[None, *RATERS], ["cheap-luxurious", *row], ["plain-fancy", *(6 - v for v in row)]]
        for name, *row in BODY
    },
    "sheets": {"Read me": [["Two adjectives"]], "cheap-luxurious": CLEAN, "plain-fancy": [CLEAN[0], *MIRRORED]},
}


@pytest.mark.parametrize("layout", TWO_ADJECTIVES)
def test_several_adjectives(command, layout):
    write_xlsx("in.xlsx", **TWO_ADJECTIVES[layout])
    result = command("classes", "in.xlsx", "--json", "--method", "all").json
    assert counts(result) == COUNTS + [row[::-1] for row in COUNTS]
    for name in result["tables"]:
        assert column(result, name, "adjective") == ["cheap-luxurious"] * 8 + ["plain-fancy"] * 8
    assert counts(command("classes", "in.xlsx", "--json", "--reverse", "plain-fancy").json) == COUNTS * 2
    assert "'plain-fancy'" in command("classes", "in.xlsx", "--reverse", "dull").refusal


def test_a_bad_rating_on_one_of_several_sheets_is_not_passed_over(command):
    write_xlsx("in.xlsx", one=CLEAN, two=[CLEAN[0], *([name, *(value * 20 for value in row)] for name, *row in BODY)])
    assert "two!B2 holds 20" in command("classes", "in.xlsx").refusal


def test_a_design_sheet_in_numbers_is_not_taken_for_an_adjective(command):
    design = [["sample", "shape", "size"], *([name, 1 + at % 2, 1 + at // 4] for at, name in enumerate(SAMPLES))]
    write_xlsx("in.xlsx", CLEAN, Plan=design)
    assert "--sheet" in command("classes", "in.xlsx").refusal
    for reference in ("Plan", "Plan!A1:C9", write_csv("plan.csv", design)):
        sheet = ["--sheet", "data"] * (reference == "plan.csv")
        result = command(
            "classes", "in.xlsx", "--method", "vprs", "--scale", 5, "--design", reference, *sheet, "--json"
        )
        assert column(result.json, "classes", "design") == [1, 2, 1, 2, 3, 4, 3, 4]


@pytest.mark.parametrize(
    ("adjective", "options", "words"),
    [
        ("cheap-luxurious", {}, "S8 is furthest towards luxurious"),
        ("old-fashioned - modern", {}, "furthest towards old-fashioned"),
        ("user-friendly", {}, "S8 is furthest towards 5"),
        ("look", {"poles": "dull,bright"}, "S8 is furthest towards bright"),
        ("cheap-luxurious", {"reverse": "cheap-luxurious"}, "S1 is furthest towards cheap, and S8"),
    ],
)
def test_the_ends_are_named_only_where_the_user_named_them(adjective, options, words):
    assert (
        words in decision_classes([["adjective", *CLEAN[0]], *([adjective, *row] for row in BODY)], **options).finding
    )


FRAME = pd.DataFrame(BODY, columns=CLEAN[0])


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.set_index("sample"),
        FRAME.set_index("sample").rename_axis(columns="rater").stack(),
        FRAME.convert_dtypes(),
        FRAME.astype(str),
        FRAME.to_dict("list"),
        pd.DataFrame(RATINGS, index=SAMPLES),
        pd.DataFrame(CLEAN),
        pd.DataFrame(LONG, columns=["sample", "rater", "rating"], index=range(100, 156)),
        np.array(CLEAN, object),
        tuple(map(tuple, CLEAN)),
    ],
)
def test_python_callers_may_pass_what_they_have(data):
    assert decision_classes(data).to_dict()["tables"] == decision_classes(CLEAN).to_dict()["tables"]


def test_python_callers_get_the_place_of_a_bad_rating():
    with pytest.raises(InputError, match="Row 2, column 'judge1' holds 9"):
        decision_classes(FRAME.replace({"judge1": {5: 9}}))
    with pytest.raises(InputError, match=r"Row 1, column 2 \(cell B1\) holds inf"):
        decision_classes(np.array([[1, np.inf]]))


@pytest.mark.parametrize("data", [[], [[]], [[None]], np.empty((0, 3)), pd.DataFrame(), 5, np.ones((2, 2, 2)), [["a"]]])
def test_nothing_to_rate_is_an_input_error(data):
    with pytest.raises(InputError):
        decision_classes(data)


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [("wine_bitterness_wide", [], 8), ("duration_wide", ["--scale", 7], 24), ("carrots_long", ["--scale", 7], 48)],
)
def test_real_ratings_are_counted_as_pandas_counts_them(command, reference, name, options, rows):
    path = reference / "classes" / f"{name}.csv"
    frame = pd.read_csv(path)
    long = frame if "rating" in frame else frame.melt("sample", value_name="rating")
    keys = [key for key in ("adjective", "sample") if key in long]
    found = pd.DataFrame(command("classes", path, "--json", *options).json["tables"]["classes"]).set_index(keys)
    expected = long.groupby(keys)["rating"].agg(["count", "mean"]).loc[found.index]
    assert len(found) == rows
    np.testing.assert_allclose(found[["n", "mean"]], expected)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["sample", "word", "rating"], ["A", "plush", 5], ["A", "toasty", 1]], "--column adjective=word"),
        ([["sample", "rater", "rating"], ["S1", "a", 5], ["s1", "b", 1]], "only in its capitals"),
        ([["Model", 1, 2, 4, 5], *(row[:5] for row in BODY)], None),
    ],
)
def test_what_would_be_pooled_or_split_by_mistake(command, rows, words):
    run = command("classes", write_csv("in.csv", rows), "--json")
    assert words in run.refusal if words else column(run.json, "classes", "sample") == SAMPLES


def test_an_adjective_may_be_called_value_and_a_sample_average():
    rows = [["product", "rater", "Comfort", "Value"], ["Average", "a", 5, 1], ["Fine", "a", 4, 2]]
    assert decision_classes(rows).classes["adjective"].tolist() == ["Comfort"] * 2 + ["Value"] * 2
    assert decision_classes([CLEAN[0], ["Average", *RATINGS[0]], *BODY]).classes["sample"][0] == "Average"


def test_a_crowd_in_which_each_rates_a_few_samples():
    ratings = np.random.default_rng(0).integers(1, 6, (3000, 4))
    frame = pd.DataFrame({"sample": np.arange(12_000) // 4, "rater": np.arange(12_000), "rating": ratings.ravel()})
    np.testing.assert_allclose(decision_classes(frame, resamples=10).classes["mean"], ratings.mean(axis=1))


def test_a_lone_sample_may_have_any_name():
    assert decision_classes([CLEAN[0], ["Time", *RATINGS[1]]]).classes["class"].tolist() == [3]


def test_designs_are_pooled_however_their_values_are_typed():
    doors = [2, "2,0", "２", 2, 4, 4, 4, 4]
    design = [["sample", "doors", "Remarks"], *zip(SAMPLES, doors, ["ok", "check", *[None] * 6], strict=True)]
    assert (
        decision_classes(CLEAN, method="vprs", scale=5, design=design).classes["design"].tolist() == [1] * 4 + [2] * 4
    )
