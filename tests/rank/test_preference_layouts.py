"""The same answers give the same ranking in every layout and export, and a bad cell is named."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.rank.preferences import NAMES, abilities, best_worst, graded, orders, ranks_of
from tests.support import write_csv, write_xlsx
from xlbridge import InputError, preview, rank_items
from xlbridge.core.errors import Question

CASES = Path(__file__).parents[1] / "cases" / "preferences"
ORDINALS = ["1st", "2nd", "3rd", "4th", "5th", "6th"]
PAIRS = list(combinations(range(4), 2))
LINES, SETS, GRADES = orders(), best_worst(), graded(both_orders=False)
RANKS = ranks_of(LINES)


def cells(headers, body):
    rows = [[None if each != each else each for each in row] for row in np.asarray(body, object).tolist()]
    return [list(headers), *rows]


def of_frame(frame):
    return cells(frame.columns, frame.values)


def plain(headers, body):
    return [[f"R{at:02}" if at else "Respondent", *row] for at, row in enumerate(cells(headers, body))]


def google(headers, body):
    top, *rows = cells(headers, body)
    return [["Timestamp", "Gender", "Age", *top, "How easy was it?", "Comments"]] + [
        [
            f"2024/05/01 10:{at % 60:02}:00",
            "MF"[at % 2],
            20 + at * 7 % 30,
            *row,
            1 + at * 3 % 5,
            None if at else "Fun, thanks",
        ]
        for at, row in enumerate(rows)
    ]


def microsoft(headers, body):
    top, *rows = cells(headers, body)
    return [["ID", "Start time", "Completion time", "Email", "Name", "Which do you own?", *top]] + [
        [
            at + 1,
            f"5/1/24 10:{at % 60:02}:00",
            f"5/1/24 11:{at % 60:02}:00",
            "anonymous",
            None,
            ["Car;Bike;", "Car;Boat;", "Bike;Boat;"][at % 3],
            *row,
        ]
        for at, row in enumerate(rows)
    ]


def qualtrics(headers, body):
    top, *rows = cells(headers, body)
    ids = [f"Q2_{at + 1}" if " - " in text else f"Q{at + 2}" for at, text in enumerate(top)]
    ids = ["StartDate", "Status", "Progress", "ResponseId", "Q1", *ids]
    head = [ids, ["Start Date", "Response Type", "Progress", "Response ID", "Your year", *top]]
    body = [[f"2024-05-01 10:{at % 60:02}:00", 0, 100, f"R_x{at}z", 1 + at % 3, *row] for at, row in enumerate(rows)]
    return [*head, [f'{{"ImportId":"{each}"}}' for each in ids], *body]


def worded(numbers, words):
    return np.array(words, object)[np.asarray(numbers, int) - 1]


def joined(lines, mark, end=""):
    return [[mark.join(NAMES[line]) + end] for line in lines]


def long(ranks, *headers):
    return [list(headers)] + [[f"R{at}", str(NAMES[item]), ranks[at, item]] for at, item in np.argwhere(ranks > 0)]


def run(rows, **options):
    return rank_items(write_csv("in.csv", rows), **options)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "layout", "first"),
    [
        ("column_a_pair", "a column a pair", "Oak"),
        ("ranks", "ranks", "Cola"),
        ("orders", "orders", "Cola"),
        ("best_worst", "best-worst", "Cola"),
        ("graded", "graded", "A"),
    ],
)
def test_each_example_is_read_with_no_options(name, layout, first):
    result = rank_items(CASES / f"{name}.csv")
    assert (result.settings["layout"], result.ranking.item[0]) == (layout, first)
    assert result.ranking.share.sum() == pytest.approx(1)
    assert preview("rank", CASES / f"{name}.csv") == result.reading


RATINGS = np.random.default_rng(0).integers(1, 6, (40, 7))
RANKINGS = {
    "no respondents": cells(NAMES, RANKS),
    "numbered respondents": cells(["ID", *NAMES, "Age"], np.c_[1:41, RANKS, 20:60]),
    "beside ratings": plain([*NAMES, *(f"Q{at}" for at in range(7))], np.c_[RANKS, RATINGS]),
    "with a prefix": plain([f"rank_{name}" for name in NAMES], RANKS),
    "with a row of means": [*plain(NAMES, RANKS), ["Mean", *RANKS.mean(axis=0)]],
    "a Google grid": google([f"Rank these woods [{name}]" for name in NAMES], RANKS),
    "a Google grid of words": google([f"Rank these [{name}]" for name in NAMES], worded(RANKS, ORDINALS)),
    "a grid of choices": google(
        [f"Woods [{name}]" for name in NAMES], worded(RANKS, [f"{each} choice" for each in ORDINALS])
    ),
    "a Google grid of places": google([f"Rank these [{place}]" for place in ORDINALS], NAMES[LINES]),
    "a Japanese grid": google(
        [f"好きな順に [{name}]" for name in NAMES], worded(RANKS, [f"{at}位" for at in range(1, 7)])
    ),
    "1 is the worst": google([f"Rank these (1 = worst, 6 = best) [{name}]" for name in NAMES], 7 - RANKS),
    "6 is the worst": google([f"Rank from 6 (least liked) to 1 (most liked) [{name}]" for name in NAMES], RANKS),
    "Qualtrics": qualtrics([f"Please rank these - {name}" for name in NAMES], RANKS),
    "Microsoft Forms": microsoft(["Put these woods in order"], joined(LINES, ";", ";")),
    "arrows": plain(["Ranking"], joined(LINES, " > ")),
    "commas": plain(["Answer"], joined(LINES, ", ")),
    "places": plain(["First", "Second", "Third", "Fourth", "Fifth", "Last"], NAMES[LINES]),
    "numbered places": plain([f"Rank {at}" for at in range(1, 7)], NAMES[LINES]),
    "bare numbers": plain(range(1, 7), NAMES[LINES]),
    "from best to worst": plain(["Best", *ORDINALS[1:5], "Worst"], NAMES[LINES]),
    "Japanese places": plain([f"第{at}位" for at in range(1, 7)], NAMES[LINES]),
    "places out of order": plain(ORDINALS[::-1], NAMES[LINES[:, ::-1]]),
    "no headers": NAMES[LINES].tolist(),
    "a row a rank": long(RANKS, "Judge", "Sample", "Rank"),
    "races": long(RANKS, "Race", "Driver", "Position"),
    "a column a rater": cells(
        ["Sample", *(f"Judge {at}" for at in range(40)), "Total"],
        np.c_[NAMES.astype(object), RANKS.T, RANKS.sum(axis=0)],
    ),
}


@pytest.mark.parametrize("name", RANKINGS)
def test_full_rankings_agree_in_every_layout(name):
    assert abilities(run(RANKINGS[name])) == pytest.approx(abilities(rank_items(plain(NAMES, RANKS))), abs=1e-9)


def test_items_may_be_numbers():
    expected, codes = abilities(rank_items(plain(NAMES, RANKS))), np.array([317, 482, 159, 726, 644, 903])
    for rows, items in ((plain(codes, RANKS), codes), (plain(ORDINALS, LINES + 1), range(1, 7))):
        assert run(rows).ranking.set_index("item").ability[list(map(str, items))].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("lines", "unranked"), [(LINES[:, :3], "last"), (orders(shown=3, raters=60), "unseen")])
def test_partial_rankings_are_told_apart(lines, unranked):
    expected = abilities(rank_items(plain(NAMES, ranks_of(lines)), unranked=unranked))
    for rows in (
        plain(NAMES, ranks_of(lines)),
        google(ORDINALS[:3], NAMES[lines]),
        plain(["Order"], joined(lines, ";")),
    ):
        result = run(rows)
        assert result.reading.unranked.value == unranked and abilities(result) == pytest.approx(expected)


def test_the_top_two_are_no_pair():
    found = run(plain(["First choice", "Second choice"], NAMES[LINES[:, :2]]))
    assert abilities(found) == pytest.approx(abilities(run(plain(NAMES, ranks_of(LINES[:, :2])))))


def test_counted_rankings_equal_repeated_ones():
    counted = cells([*ORDINALS, "Count"], np.c_[NAMES[LINES].astype(object), [2] * 40])
    assert abilities(run(counted), "se") == pytest.approx(abilities(run(plain(NAMES, RANKS)), "se") / np.sqrt(2))


def marks(best, worst, shown, unseen=None):
    lines = [
        [
            best if name == row[6] else worst if name == row[7] else shown if name in row[2:6] else unseen
            for name in NAMES
        ]
        for row in SETS.values.tolist()
    ]
    return np.array(lines, object)


def long_sets(headers, mark):
    return [["Respondent", "Task", "Item", *headers]] + [
        [*row[:2], name, *mark((name == row[6]) - (name == row[7]))]
        for row in SETS.values.tolist()
        for name in row[2:6]
    ]


NUMBERS = {str(name): at + 1 for at, name in enumerate(NAMES)}
BEST_WORST = {
    "most and least": of_frame(
        SETS.set_axis(
            ["ID", "Task", *(f"Option {each}" for each in "ABCD"), "Most important", "Least important"], axis=1
        )
    ),
    "the picks first": of_frame(SETS.iloc[:, [0, 7, 6, 2, 3, 4, 5]]),
    "the set in a cell": plain(["Shown", "Best", "Worst"], [[";".join(row[2:6]), *row[6:]] for row in SETS.values]),
    "picks by position": of_frame(
        SETS.assign(
            **{
                end: [list(row[2:6]).index(row[at]) + 1 for row in SETS.values]
                for end, at in (("Best", 6), ("Worst", 7))
            }
        )
    ),
    "sets side by side": google(
        [f"Set {at} {name}" for at in range(1, 5) for name in SETS.columns[2:]], SETS.values[:, 2:].reshape(25, -1)
    ),
    "marks": plain(NAMES, marks(1, -1, 0)),
    "long": long_sets(["Choice"], lambda mark: [mark]),
    "long in words": long_sets(["Answer"], lambda mark: [[None, "Best", "Worst"][mark]]),
    "long with flags": long_sets(["Best", "Worst"], lambda mark: [int(mark > 0), int(mark < 0)]),
}


@pytest.mark.parametrize("name", BEST_WORST)
def test_best_worst_sets_agree_in_every_layout(name):
    assert abilities(run(BEST_WORST[name], cluster="none")) == pytest.approx(abilities(rank_items(SETS)), abs=1e-9)


def test_best_worst_items_may_be_numbers():
    found = rank_items(SETS.map(lambda value: NUMBERS.get(value, value))).ranking.sort_values("item")
    assert found.ability.tolist() == pytest.approx(abilities(rank_items(SETS)))


def test_a_form_shows_everyone_the_same_sets():
    sets, rows = [[0, 1, 2, 3], [2, 3, 4, 5], [0, 1, 4, 5]], []
    for line in LINES:
        rows += [[*NAMES[own], *NAMES[[each for each in line if each in own]][[0, -1]]] for own in sets]
    expected, picks = abilities(run(cells(SETS.columns[2:], rows))), np.array(rows)[:, 4:].reshape(40, -1)
    titles = [f"Which? ({', '.join(NAMES[own])}) [{end}]" for own in sets for end in ("Best", "Worst")]
    grid = [[{row[4]: "Most", row[5]: "Least"}.get(name) for name in row[:4]] for row in rows]
    for table in (
        google(titles, picks),
        microsoft([f"Set {at}: {end} preferred" for at in (1, 2, 3) for end in ("most", "least")], picks),
        google(
            [f"Set {at} [{NAMES[each]}]" for at, own in enumerate(sets) for each in own], np.reshape(grid, (40, -1))
        ),
    ):
        assert abilities(run(table)) == pytest.approx(expected)


WINNERS = np.array([[a if line[a] < line[b] else b for a, b in PAIRS] for line in RANKS])
IS_FIRST = np.array(PAIRS)[:, 0] == WINNERS


def titles(pattern):
    return [pattern.format(NAMES[a], NAMES[b], at + 1) for at, (a, b) in enumerate(PAIRS)]


PAIR_COLUMNS = {
    "Google": google(titles("Which do you prefer? [{} vs {}]"), NAMES[WINNERS]),
    "a question": microsoft(titles("Do you prefer {} or {}?"), NAMES[WINNERS]),
    "numbered": google(titles("{2}. Which is warmer: {0} or {1}?"), NAMES[WINNERS]),
    "Qualtrics": qualtrics(["Which one do you prefer?"] * 6, NAMES[WINNERS]),
    "dashes": plain(titles("{}-{}"), NAMES[WINNERS]),
    "underscores": plain(titles("Q{2}_{0}_vs_{1}"), NAMES[WINNERS]),
    "Japanese": google(titles("{}と{}のどちらが好きですか"), NAMES[WINNERS]),
    "positions": plain(titles("{} vs {}"), 2 - IS_FIRST),
    "positions in a question": qualtrics(titles("Do you prefer {} or {}?"), 2 - IS_FIRST),
    "sides": plain(titles("{} / {}"), np.where(IS_FIRST, "Left", "Right")),
}


@pytest.mark.parametrize("name", PAIR_COLUMNS)
def test_a_column_a_pair_equals_a_row_a_pair(name):
    rows = [
        [f"R{at}", *NAMES[list(pair)], NAMES[won]]
        for at, line in enumerate(WINNERS)
        for pair, won in zip(PAIRS, line, strict=True)
    ]
    expected, found = run([["rater", "item_a", "item_b", "winner"], *rows]), run(PAIR_COLUMNS[name], cluster="none")
    assert abilities(found, "low") == pytest.approx(abilities(expected, "low"))


WIDE = GRADES.score.to_numpy().reshape(8, 6)
SIDED = ["B is much better", "B is a little better", "About the same", "A is a little better", "A is much better"]
NAMED = [
    [
        f"Strongly prefer {NAMES[b]}",
        f"Prefer {NAMES[b]}",
        "No preference",
        f"Prefer {NAMES[a]}",
        f"Strongly prefer {NAMES[a]}",
    ]
    for a, b in PAIRS
]
COUNTED = pd.crosstab([GRADES.item_a, GRADES.item_b], GRADES.score.astype(int)).reset_index()
GRADED = {
    "under Preference": (of_frame(GRADES.set_axis(["Panelist", "Left", "Right", "Preference"], axis=1)), {}),
    "Japanese": (of_frame(GRADES.set_axis(["評価者", "試料A", "試料B", "評点"], axis=1)), {}),
    "first and later": (of_frame(GRADES.set_axis(["パネル", "先", "後", "評点"], axis=1)), {}),
    "in words": (of_frame(GRADES.assign(score=worded(GRADES.score + 3, SIDED))), {}),
    "for the second": (of_frame(GRADES.assign(score=-GRADES.score)), {"high": "second"}),
    "1 to 5": (of_frame(GRADES.assign(score=3 - GRADES.score)), {"high": "second"}),
    "a column a pair": (plain(titles("{} vs {}"), WIDE), {}),
    "with dashes": (plain(titles("{}-{}"), WIDE), {}),
    "a linear scale": (google(titles("{} or {}?"), 3 - WIDE), {"high": "second"}),
    "named": (
        google(titles("{} vs {}"), [[NAMED[at][int(each) + 2] for at, each in enumerate(line)] for line in WIDE]),
        {},
    ),
    "counted": (of_frame(COUNTED), {}),
}


@pytest.mark.parametrize("name", GRADED)
def test_grades_agree_in_every_layout(name):
    rows, options = GRADED[name]
    assert abilities(run(rows, **options)) == pytest.approx(abilities(rank_items(GRADES)))


TWO_QUESTIONS = google([f"Rank by {by} [{name}]" for by in ("look", "feel") for name in NAMES], np.c_[RANKS, 7 - RANKS])


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (google([f"Order from least to most liked [{name}]" for name in NAMES], RANKS), {"high": "better"}),
        (plain([f"Points: {name}" for name in NAMES], RANKS), {"high": "better"}),
        (plain([f"Item {at}" for at in range(1, 7)], NAMES[LINES]), {"high": "worse"}),
        (plain(titles("{} vs {}"), IS_FIRST * 1), {"high": "first"}),
        (of_frame(GRADES.assign(score=GRADES.score + 3)), {"high": "first"}),
        (of_frame(GRADES.assign(score=GRADES.score + 4)), {"high": "first", "middle": 4}),
        (TWO_QUESTIONS, {"by": "question"}),
        (TWO_QUESTIONS, {"use": "D:I"}),
        (of_frame(GRADES.assign(other_score=-GRADES.score)), {"by": "question"}),
        (of_frame(GRADES.assign(other_score=-GRADES.score)), {"use": "D:D"}),
        (of_frame(SETS[["Respondent", "Best", "Worst"]]), {"column": "winner=Best,loser=Worst"}),
    ],
)
def test_where_two_readings_fit_it_asks_and_the_advice_works(rows, options):
    with pytest.raises(Question, match=f"--{list(options)[-1]}"):
        run(rows)
    assert len(run(rows, **options).ranking) >= 4


def changed(rows, row, column, value):
    rows = [list(each) for each in rows]
    rows[row][column] = rows[row][value[0]] if isinstance(value, tuple) else value
    return rows


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (changed(plain(NAMES, RANKS), 4, 3, (1,)), "D5.*given already.*--ties shared"),
        (changed(plain(NAMES, RANKS), 4, 3, 9), "D5.*only 6 items"),
        (changed(plain(NAMES, RANKS), 4, 3, "x"), "D5.*not a rank"),
        (changed(plain(NAMES, RANKS)[:5], 4, 3, (1,)), "D5.*given already"),
        (changed(plain(ORDINALS, NAMES[LINES]), 4, 3, (1,)), "D5.*in that answer already"),
        (changed(plain(ORDINALS, NAMES[LINES]), 4, 3, "Oka"), "D5.*none of the items"),
        (changed(RANKINGS["arrows"], 4, 1, "Oak > Elm > Oak"), "B5.*in that answer already"),
        (changed(RANKINGS["a row a rank"], 4, 1, "Oak"), "B5.*in that answer already"),
        (changed(of_frame(SETS), 4, 6, "Teak"), "G5.*not in its set"),
        (changed(of_frame(SETS), 4, 7, (6,)), "H5.*both the best and the worst"),
        (changed(of_frame(SETS), 4, 3, (2,)), "D5.*in that answer already"),
        (changed(PAIR_COLUMNS["dashes"], 4, 1, "Fir"), "B5.*neither 'Oak' nor 'Elm'"),
        (changed(of_frame(GRADES), 4, 3, 99), "D5.*far off the scale"),
        (changed(of_frame(GRADES), 4, 3, "good"), "D5.*not a grade"),
    ],
)
def test_a_bad_cell_is_named(rows, words):
    with pytest.raises(InputError, match=words):
        run(rows)


@pytest.mark.parametrize(
    "rows", [plain(NAMES, RATINGS[:, :6]), plain(NAMES[:3], RATINGS[:, :3]), microsoft([], [[]] * 30)]
)
def test_ratings_and_ticked_boxes_are_no_rankings(rows):
    with pytest.raises(InputError, match="do not say who beat whom"):
        run(rows)


@pytest.mark.parametrize("options", [{"high": "first"}, {"middle": 3}, {"home": True}, {"model": "lasso"}, {"by": "x"}])
def test_an_option_that_does_not_apply_is_refused(options):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        run(plain(NAMES, RANKS), **options)


def test_the_sheet_of_rankings_is_found():
    path = write_xlsx(
        "in.xlsx", About=[["Wood", "Price"], ["Oak", 3], ["Elm", 4]], Answers=plain(NAMES.tolist(), RANKS)
    )
    assert rank_items(path).reading.sheet.value == "Answers"


GAMES = [(a, b, won) for line in WINNERS.tolist() for (a, b), won in zip(PAIRS, line, strict=True)]
IDS = {
    "winner_id,winner_name,loser_id,loser_name": [[w, NAMES[w], a + b - w, NAMES[a + b - w]] for a, b, w in GAMES],
    "id_a,name_a,id_b,name_b,winner_id": [[a + 11, NAMES[a], b + 11, NAMES[b], w + 11] for a, b, w in GAMES],
    "item_a,item_b,name_a,name_b,winner": [[a + 11, b + 11, NAMES[a], NAMES[b], NAMES[w]] for a, b, w in GAMES],
    "item_a_id,item_b_id,item_a,item_b,winner": [[f"x{a}", f"x{b}", NAMES[a], NAMES[b], f"x{w}"] for a, b, w in GAMES],
}


@pytest.mark.parametrize("headers", IDS)
def test_names_are_ranked_and_not_ids(headers):
    expected = abilities(run(PAIR_COLUMNS["dashes"]))
    assert abilities(run([headers.split(","), *IDS[headers]])) == pytest.approx(expected)


def test_namesakes_stay_apart_and_a_table_of_items_may_name_the_ids():
    headers = "winner_id,winner_name,loser_id,loser_name"
    rows = [[{"Elm": "Oak"}.get(each, each) for each in row] for row in IDS[headers]]
    result = run([headers.split(","), *rows])
    assert set(result.ranking.item) == {"Oak (0)", "Oak (1)", "Ash", "Fir"}
    assert result.predict(2, 3) == result.predict("Ash", "Fir")
    items = [["item", "name", "weight"], *([at, str(NAMES[at]), at % 3] for at in range(4))]
    assert set(run([["winner", "loser"], *(row[::2] for row in rows)], items=items).ranking.item) == set(NAMES[:4])


def test_a_last_grade_that_equals_the_sum_of_the_others_is_no_total():
    rows = GRADES.assign(score=[2, -2, 1, -1] * 11 + [1, 1, 0, 2])
    assert rank_items(rows).ranking.comparisons.sum() == 2 * len(rows)


def test_a_respondents_other_answers_are_no_clusters():
    rows = plain([*NAMES, "Likes oak"], np.c_[RANKS.astype(object), np.where(RANKS[:, 0] < 3, "yes", "no")])
    pd.testing.assert_frame_equal(run(rows).ranking, run(plain(NAMES, RANKS)).ranking)


def test_boxes_in_the_order_of_ticking_and_the_order_of_display_are_no_rankings():
    expected, ticked = (
        abilities(run(plain(NAMES, RANKS))),
        [[";".join(NAMES[line[: 2 + at % 3]])] for at, line in enumerate(LINES[::-1])],
    )
    assert abilities(run(microsoft(["Seen", "Woods"], np.c_[ticked, joined(LINES, ";")]))) == pytest.approx(expected)
    displayed = plain([*NAMES, *(f"Q2_DO_{at}" for at in range(1, 7))], np.c_[RANKS, RANKS[::-1]])
    assert len(run(displayed).ranking) == 6
    with pytest.raises(Question, match="may not rank them"):
        run(microsoft(["Seen"], ticked))


def test_a_partial_ranking_far_down_is_noted():
    rows = changed(changed(plain(ORDINALS, NAMES[orders(400)]), 390, 6, None), 390, 5, None)
    assert run(rows).reading.unranked.value == "last"


def test_an_answer_past_the_limit_is_refused():
    with pytest.raises(InputError, match="201 items, which is over the limit"):
        run(plain(["Ranking"], [[";".join(f"i{at}" for at in range(201))]] * 2))
