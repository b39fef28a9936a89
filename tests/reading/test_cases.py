"""Simulated files of the kinds that people bring, each with the reading that its author meant."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

import xlbridge
from tests.support import column

CASES = Path(__file__).parents[1] / "cases" / "reading"
CHAIRS, KETTLES = ["椅子A", "椅子B", "椅子C"], ["Kettle A", "Kettle B", "Kettle C"]
PAIRS = ["安っぽい－高級な", "重い－軽い"]
AGREEMENT = "Strongly disagree,Disagree,Neutral,Agree,Strongly agree"


@pytest.fixture
def run(command):
    def typed(line):
        words = [CASES / word if (CASES / word).is_file() else word for word in shlex.split(line)]
        return command(*words, "--json")

    return typed


def labels(result):
    """The first names of each kind, or their number where the names are many."""
    return {each["of"]: each["first"] if each["count"] <= 5 else each["count"] for each in result["reading"]["labels"]}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("classes consumer.csv", {"sample": 6, "rater": ["Designer", "Engineer", "Marketer", "Retailer", "Consumer"]}),
        ("classes range.csv --scale 5", {"sample": ["Oak", "Elm", "Ash", "Range"]}),
        ("classes class.csv --range B2:E5", {"sample": ["Oak", "Elm", "Ash", "Class"]}),
        ("classes order.csv --range B1:E5", {"rater": ["Order", "Bob", "Cho", "Dee"]}),
        ("classes score.csv --scale 5", {"adjective": ["Sweetness", "Aroma", "Texture", "Score"]}),
        ("rank wins.csv", {"item": ["Ash", "Elm", "Oak", "Wins"]}),
        ("classes panel_numbers.csv", {"sample": ["1", "2", "3"], "rater": 6, "adjective": PAIRS}),
        ("classes background_columns.csv", {"sample": CHAIRS, "adjective": PAIRS}),
        ("classes ditto.csv --quotes text", {"sample": ["Alder", "Birch", "Cedar", "Dune"]}),
        ("classes sheet_a_sample.xlsx --sheets samples", {"sample": CHAIRS, "adjective": ["高級な", "軽い", "明るい"]}),
        ("classes sheet_a_sample.xlsx --sheets adjectives", {"adjective": CHAIRS}),
        ("kansei sheet_a_sample.xlsx --design chair_design.csv", {"sample": CHAIRS, "rater": 6}),
        ("classes paper_form.xlsx", {"sample": CHAIRS, "adjective": [*PAIRS, "暗い－明るい"]}),
        ("kansei forms_shared_wording.csv --design chair_design.csv", {"sample": CHAIRS, "adjective": PAIRS}),
        ("classes forms_shared_wording.csv", {"sample": CHAIRS, "adjective": PAIRS}),
        ("classes forms_brackets.csv", {"sample": CHAIRS, "adjective": PAIRS}),
        ("classes qualtrics_german.csv", {"sample": KETTLES, "rater": 20}),
        ("classes qualtrics_old.csv", {"sample": KETTLES, "rater": 20}),
        ("classes qualtrics_previews.csv", {"sample": KETTLES, "rater": 20}),
        ("quantile notes_above_table.xlsx --response rent --model linear", {"predictor": ["area", "floor", "rooms"]}),
        ("prereq canvas_quiz.csv", {"student": 80, "item": 6}),
        ("prereq gradescope_questions.csv", {"student": 80, "item": 6}),
        ("prereq letter_grades.csv --levels F,D,C,B,A", {"student": 30, "item": 6}),
    ],
)
def test_what_is_found(run, line, expected):
    found = labels(run(line).json)
    assert {of: found[of] for of in expected} == expected


def test_three_forms_of_the_same_answers_give_the_same_counts(run):
    expected = run("classes background_columns.csv").json["tables"]["frequencies"]
    for name in ("forms_brackets", "forms_shared_wording", "forms_own_words"):
        assert run(f"classes {name}.csv").json["tables"]["frequencies"] == expected
    in_words = run("classes forms_points_in_words.csv").json
    assert column(in_words, "frequencies", "4") == [row["4"] for row in expected[:3]]


@pytest.mark.parametrize(
    ("line", "is_missing"),
    [
        ("bare_numbers.csv", "no such answer"),
        ("numbered_opt_out.csv", "Not Applicable"),
        ("numbered_opt_out.csv --scale 6", "Not Applicable"),
    ],
)
def test_an_answers_own_number_is_its_rating(run, line, is_missing):
    answers = pd.read_csv(CASES / line.split()[0]).iloc[:, 1:]
    numbers = answers.map(lambda text: None if is_missing in text else int(text[text.index("(") + 1]))
    assert column(run(f"classes {line}").json, "classes", "mean") == pytest.approx(numbers.mean().tolist())


def test_answers_that_mean_no_answer(run):
    given = pd.read_csv(CASES / "qualtrics_99.csv", skiprows=[1, 2]).iloc[:, -3:]
    assert "--missing -99" in run("classes qualtrics_99.csv").refusal
    assert column(run("classes qualtrics_99.csv --missing -99").json, "classes", "n") == (given > 0).sum().tolist()
    assert column(run(f"classes own_opt_out.csv --levels '{AGREEMENT}'").json, "classes", "n") == [20, 19, 20]


def test_a_ranking_question_is_no_ratings(run):
    assert "--levels" in run("classes ranking_question.csv").refusal
    result = run("classes ranking_question.csv --levels 'Very poor,Poor,Fair,Good,Very good'").json
    assert "Oak is furthest towards Very good" in result["finding"] and column(result, "classes", "n") == [40] * 5


@pytest.mark.parametrize(
    ("line", "looks", "key"),
    [
        ("left_word_high_titled.csv", "派手な", "1 = 地味な, 5 = 派手な"),
        ("left_word_high.csv", "地味な", "1 = 派手な, 5 = 地味な"),
        ("left_word_high.csv --high left", "派手な", "1 = 地味な, 5 = 派手な"),
        ("left_word_high.csv --high 派手な", "派手な", "1 = 軽い, 5 = 重い"),
        ("left_word_high.csv --poles 地味な、派手な", "派手な", "1 = 軽い, 5 = 重い"),
        ("left_word_high_titled.csv --high right", "地味な", "1 = 派手な, 5 = 地味な"),
    ],
)
def test_which_end_is_which(run, line, looks, key):
    finding = run(f"kansei {line} --design watch_design.csv --shuffles 99").json["finding"]
    assert f"To look {looks}, use ケース色 = ゴールド" in finding and key in finding


def test_every_pair_has_both_its_ends(run):
    ends = run("classes pair_separators.csv --scale 5").json["reading"]["ends"]
    assert [each["high_word"] for each in ends] == [
        "明るい",
        "軽い",
        "柔らかい",
        "新しい",
        "強い",
        "広い",
        "速い",
        "高い",
        "深い",
        "太い",
        "鋭い",
        "濃い",
    ]


@pytest.mark.parametrize("design", ["watch_design_01.xlsx", "watch_design_marks.xlsx"])
def test_a_design_of_ticks_is_the_design_of_words(run, design):
    line = "kansei shift_jis.csv --scale -3..3 --shuffles 99 --design"
    assert run(f"{line} {design}").json["tables"] == run(f"{line} watch_design.csv").json["tables"]


def means(result):
    return dict(zip(column(result, "accuracy", "kc"), column(result, "accuracy", "mean"), strict=True))


def test_gradebooks_give_their_own_full_marks(run):
    canvas = pd.read_csv(CASES / "canvas_gradebook.csv", skiprows=[1, 2]).iloc[:, 5:8]
    assert means(run("prereq canvas_gradebook.csv").json) == pytest.approx((canvas.mean() / [10, 24, 30]).to_dict())
    assert means(run("prereq max_points_columns.csv").json)["Quiz"] == pytest.approx(0.79, abs=0.005)
    grades = pd.read_csv(CASES / "letter_grades.csv", index_col=0).map("FDCBA".index) / 4
    assert means(run("prereq letter_grades.csv --levels F,D,C,B,A").json) == pytest.approx(grades.mean().to_dict())
    log = pd.read_csv(CASES / "datashop_hint.txt", sep="\t").query("`KC (Default)` == 'add'")
    assert means(run("prereq datashop_hint.txt").json)["add"] == pytest.approx(
        (log["First Attempt"] == "correct").mean()
    )


def test_the_example_of_prerequisites_needs_no_options():
    assert xlbridge.preview("prereq", CASES.parents[2] / "workbooks" / "prereq.xlsx").sheet.value == "Answers"


def wins(result):
    return dict(zip(column(result, "ranking", "item"), column(result, "ranking", "wins"), strict=True))


def test_comparisons_in_other_words(run):
    for options in ("", "--column winner=candidate_chosen"):
        assert wins(run(f"rank chosen.csv {options}").json) == {"Oak": 2, "Ash": 1, "Elm": 1}
    given = pd.read_csv(CASES / "chosen_flag.csv")
    assert (
        wins(run("rank chosen_flag.csv").json)
        == given.item_a.where(given.winner == 1, given.item_b).value_counts().to_dict()
    )
    flags = pd.read_csv(CASES / "winner_flags.csv")
    sides = [flags.groupby(f"model_{side}")[[f"winner_model_{side}", "winner_tie"]].sum() @ [1, 0.5] for side in "ab"]
    assert wins(run("rank winner_flags.csv").json) == (sides[0] + sides[1]).to_dict()
    assert wins(run("rank probability_matrix.csv").json) == pytest.approx({"Oak": 1.6, "Ash": 0.95, "Elm": 0.45})


def test_a_real_flag_of_the_first_item(reference):
    given = pd.read_csv(path := reference / "ranking" / "tone_mapping.csv")
    expected = given.condition_A.where(given.is_A_selected == 1, given.condition_B).value_counts()
    assert xlbridge.rank_items(path).ranking.set_index("item").wins.to_dict() == expected.to_dict()


def test_a_real_panel_with_two_sittings(reference):
    given = pd.read_csv(path := reference / "classes" / "chocolates.csv")
    found = xlbridge.decision_classes(path, scale="0..10", resamples=0).classes.pivot(
        index="sample", columns="adjective"
    )
    expected = given.drop(columns=["Panelist", "Session", "Rank"]).groupby("Product").mean()
    assert (found["n"] == 58).all(axis=None)
    assert found["mean"][expected.columns].to_numpy() == pytest.approx(expected.to_numpy())
