"""Answers, Q-matrices and curricula as people keep them. The exports are written here, in the tools' layouts."""

import datetime

import numpy as np
import pandas as pd
import pytest

import xlbridge
from tests.prereq.classes import TREE, as_log, as_rows, means, own_items, simulated
from tests.support import write_csv, write_xlsx
from xlbridge.analyses.prereq.input import marked, study
from xlbridge.formats.ranges import Range

BOOK, QMATRIX = simulated(students=150, items=[*own_items(TREE, 2), ("A", "E"), ("B", "F")])
SCORES = BOOK.drop(columns="student")
WIDE = pd.crosstab(QMATRIX.item, QMATRIX.kc).reset_index()
SMALL = [["student", "A", "B"], ["p", 1, 0], ["q", 1, 1], ["r", 0, 0], ["s", 1, 0]]
LOG = [
    ["student", "item", "kc", "correct"],
    ["p", "a", "A", 1],
    ["p", "b", "B", 0],
    ["q", "a", "A", 0],
    ["q", "b", "B", 1],
]


def tables(answers, **options):
    return nameless(xlbridge.prerequisites(answers, **options).to_dict()["tables"])


def nameless(found):
    """The tables less what depends on the layout: the names of students and items, and their order."""

    def figures(name, *labels):
        return sorted(repr([value for key, value in row.items() if key not in labels]) for row in found[name])

    rows = {"students": figures("students", "student", "name"), "items": figures("items", "item")}
    return found | rows | {"groups": figures("groups", "students")}


@pytest.fixture(scope="module")
def clean():
    return tables(BOOK, qmatrix=QMATRIX)


def refusal(answers, **options):
    with pytest.raises(xlbridge.InputError) as caught:
        xlbridge.prerequisites(answers, **options)
    return str(caught.value)


def test_the_means_are_those_of_pandas(clean):
    expected = as_log(BOOK, QMATRIX).groupby(["kc", "student"]).correct.mean().groupby("kc").mean()
    assert {row["kc"]: row["mean"] for row in clean["accuracy"]} == pytest.approx(expected.to_dict())
    assert clean["edges"]


@pytest.mark.parametrize(
    "answers",
    [
        as_log(BOOK, QMATRIX).sample(frac=1, random_state=0),
        as_log(BOOK, QMATRIX).set_axis(["학생", "문항", "정답 여부", "개념"], axis=1),
        as_log(BOOK, QMATRIX).set_axis(["User ID", "problem_id", "Score", "Skill name"], axis=1).assign(skill_id=7),
        as_log(BOOK, QMATRIX).assign(correct=lambda log: log.correct == 1, attempt=1),
        as_log(BOOK, QMATRIX).assign(correct=lambda log: log.correct * 4, max=4),
        Range(as_rows(as_log(BOOK, QMATRIX))),
    ],
    ids=["shuffled", "Korean", "other words", "booleans", "maximum", "range"],
)
def test_a_log_gives_the_gradebooks_result(answers, clean):
    assert tables(answers) == clean


@pytest.mark.parametrize(
    "answers",
    [
        SCORES,
        BOOK.set_index("student"),
        BOOK.iloc[::-1, ::-1],
        BOOK.assign(Total=SCORES.sum(axis=1), Mean=SCORES.mean(axis=1), Gender=0, Finished=1, Comment="good"),
        BOOK.assign(student=range(1, 151)).rename(columns={"student": "Key"}),
        SCORES.replace({1: "○", 0: "×"}),
        (SCORES * 5).add_suffix(" (5 points)"),
        (SCORES * 100).astype(str) + "%",
        [
            *as_rows(BOOK)[:1],
            ["Points possible", *[3] * 14],
            *as_rows(BOOK.set_index("student").mul(3).reset_index())[1:],
        ],
        [*as_rows(BOOK), ["Average", *SCORES.mean()], ["SD", *SCORES.std()], ["Max", *SCORES.max()]],
        BOOK.rename(columns=lambda name: name.replace("Q", "q. ")),
        BOOK.melt("student", var_name="item", value_name="correct"),
    ],
    ids=lambda _: "",
)
def test_gradebooks_as_people_keep_them(answers, clean):
    assert tables(answers, qmatrix=QMATRIX) == clean


@pytest.mark.parametrize(
    "qmatrix",
    [
        WIDE,
        WIDE.set_index("item").rename_axis(None),
        WIDE.replace({1: "x", 0: None}),
        WIDE.replace({1: "○", 0: "×"}),
        WIDE.assign(Wording="What is left of the cake?"),
        as_rows(QMATRIX)[1:],
        QMATRIX[["kc", "item"]].set_axis(["Topic", "Question"], axis=1),
        QMATRIX.assign(n=QMATRIX.groupby("item").cumcount() + 1)
        .pivot(index="item", columns="n", values="kc")
        .add_prefix("Skill "),
    ],
    ids=lambda _: "",
)
def test_q_matrices_as_people_keep_them(qmatrix, clean):
    assert tables(BOOK, qmatrix=qmatrix) == clean


def test_arrays_are_numbered():
    needs = WIDE.set_index("item").loc[SCORES.columns].to_numpy()
    result = xlbridge.prerequisites(SCORES.to_numpy(), qmatrix=needs)
    assert result.settings["students"] == 150
    assert result.accuracy["mean"].tolist() == xlbridge.prerequisites(BOOK, qmatrix=QMATRIX).accuracy["mean"].tolist()


def test_a_workbook_holds_all_three_tables(command, tmp_path, clean):
    expert = [["Before", "After"], ["a", "B"]]
    write_xlsx(tmp_path / "t.xlsx", Tags=as_rows(WIDE), Plan=expert, Marks=[["Autumn test"], [], *as_rows(BOOK)])
    result = command("prereq", "t.xlsx", "--qmatrix", "Tags", "--expert", "Plan", "--json").json
    assert result["tables"]["accuracy"] == clean["accuracy"] and result["settings"]["range"] == "Marks!A3:O153"
    assert len(command("prereq", "t.xlsx", "--json").json["tables"]["accuracy"]) == 14


def test_google_forms(tmp_path):
    questions = ["Your name", "What is 6 / 3?", "Name a prime"]
    header = [
        "Timestamp",
        "Username",
        "Total score",
        *(q + end for q in questions for end in ("", " [Score]", " [Feedback]")),
    ]
    given = [
        ("2026/05/11 9:00:00 AM GMT+9", "p@example.com", "2", "1.00 / 1", "7", "2.00 / 2"),
        ("2026/05/11 9:01:00 AM GMT+9", "q@example.com", "3", "0.00 / 1", "9", "1.00 / 2"),
        ("2026/05/11 9:02:00 AM GMT+9", "r@example.com", "", "0.00 / 1", "4", "0.00 / 2"),
        ("2026/05/11 9:03:00 AM GMT+9", "s@example.com", "2", "1.00 / 1", "one", "-- / 2"),
        ("2026/05/11 9:04:00 AM GMT+9", "q@example.com", "2", "1.00 / 1", "7", "2.00 / 2"),
    ]
    rows = [[at, who, "1.00 / 3", "Kim", "-- / 0", "", a, b, "", c, d, ""] for at, who, a, b, c, d in given]
    for words in (header, [name.replace("Score", "スコア") for name in header]):
        result = xlbridge.prerequisites(write_csv(tmp_path / "quiz.csv", [words, *rows]))
        assert means(result) == pytest.approx({"What is 6 / 3?": 2 / 3, "Name a prime": 1 / 2})
        assert result.settings["layout"] == "Google Forms export" and result.accuracy.students.tolist() == [3, 3]


def microsoft_forms(path, essay):
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Quiz feedback"]
    header += [start + q for q in ("Class", "Sum", "Essay") for start in ("", "Points - ", "Feedback - ")]
    now = datetime.datetime(2026, 5, 11, 9)
    rows = [
        [number, now, now, "anonymous", None, 3, None, "2B", None, None, answer, points, None, "text", marks, None]
        for number, (answer, points, marks) in enumerate(zip((12, 13, None, 12), (2, 0, 0, 2), essay, strict=True), 1)
    ]
    return write_xlsx(path, [header, *rows])


def test_microsoft_forms(tmp_path):
    result = xlbridge.prerequisites(microsoft_forms(tmp_path / "quiz.xlsx", (5, 0, 0, 0)))
    assert means(result) == pytest.approx({"Sum": 2 / 3, "Essay": 1 / 4})
    partial = microsoft_forms(tmp_path / "partial.xlsx", (4, 2, 0, 0))
    assert "Data!O2 holds 4" in refusal(partial)
    qmatrix = [["item", "kc", "max"], ["Sum", "Adding", None], ["Essay", "Writing", 5]]
    assert means(xlbridge.prerequisites(partial, qmatrix=qmatrix)) == pytest.approx({"Adding": 2 / 3, "Writing": 0.3})


@pytest.mark.parametrize("mark", ".,")
def test_moodle(tmp_path, mark):
    rows = [
        "Last name|First name|ID number|Email address|State|Started on|Time taken|Grade/3.00|Q. 1 /1.00|Q. 2 /2.00",
        "Kim|A|11|p@example.com|In progress|11 May 2026 8:00 AM|-|-|-|-",
        "Kim|A|11|p@example.com|Finished|11 May 2026 9:00 AM|5 mins|3.00|1.00|2.00",
        "Kim|A|12|q@example.com|Finished|11 May 2026 9:00 AM|5 mins|0.50|-|0.50",
        "Lee|B|13|r@example.com|Finished|11 May 2026 9:00 AM|5 mins|Not yet graded|0.00|Requires grading",
        "Kim|A|12|q@example.com|Finished|12 May 2026 9:00 AM|5 mins|3.00|1.00|2.00",
        "Group average|||||||2.17|0.67|1.50",
        "Overall average|||||||2.17|0.67|1.50",
    ]
    cells = [row.replace(".0", mark + "0").replace(".5", mark + "5").split("|") for row in rows]
    result = xlbridge.prerequisites(write_csv(tmp_path / "grades.csv", cells))
    assert means(result) == {"Q. 1": 0.5, "Q. 2": 0.625}
    assert result.settings["layout"] == "Moodle export" and result.settings["students"] == 3


def test_tiered_counts_the_first_attempt_and_the_paper_two():
    first = as_log(BOOK, QMATRIX)
    log = pd.concat([first.assign(attempt=3, correct=0), first.assign(attempt=1), first.assign(attempt=2, correct=1)])
    once = means(xlbridge.prerequisites(first))
    dated = log.assign(timestamp=pd.to_datetime(log.attempt, unit="D")).drop(columns="attempt")
    in_rows = log.sort_values("attempt", kind="stable").drop(columns="attempt")
    for answers in (log, log.drop(columns="item"), dated, in_rows):
        assert means(xlbridge.prerequisites(answers)) == pytest.approx(once)
    twice = means(xlbridge.prerequisites(log[log.kc < "C"], method="markov"))
    assert twice == pytest.approx({name: (once[name] + 1) / 2 for name in "AB"})


def test_a_gradebook_may_have_a_row_for_each_attempt(clean):
    again = BOOK.assign(attempt=2, **dict.fromkeys(SCORES, 1))
    assert tables(pd.concat([again, BOOK.assign(attempt=1)]), qmatrix=QMATRIX) == clean


def test_without_items_each_row_is_a_question(clean):
    assert means(xlbridge.prerequisites(as_log(BOOK, QMATRIX).drop(columns="item"))) == pytest.approx(
        {row["kc"]: row["mean"] for row in clean["accuracy"]}
    )


def test_item_numbers_that_start_again_in_each_component():
    log = as_log(*simulated(students=100))
    renumbered = log.assign(item=log.item.str[1:].astype(int) % 4)
    assert means(xlbridge.prerequisites(renumbered)) == means(xlbridge.prerequisites(log))


def test_no_answer_is_not_a_wrong_answer():
    result = xlbridge.prerequisites([*SMALL, ["t", None, 1], ["u", "-", "N/A"]])
    assert means(result) == {"A": 0.75, "B": 0.4} and result.accuracy.students.tolist() == [4, 5]


def test_namesakes_are_different_students_and_max_may_be_one():
    result = xlbridge.prerequisites([["Name", "A", "B"], ["Max", 1, 1], ["Kim", 0, 1], ["Kim", 1, 0]])
    assert result.settings["students"] == 3
    numbered = [["ID", "Student", "A", "B"], [7, "Kim", 1, 1], [8, "Kim", 0, 1], [9, "Lee", 1, 0]]
    unnamed = [["Email", "A", "B"], *(["anonyme", *row[2:]] for row in numbered[1:])]
    assert [xlbridge.prerequisites(rows).settings["students"] for rows in (numbered, unnamed)] == [3, 3]


def test_mean_is_a_topic_unless_it_is_the_mean():
    topics = SCORES.rename(columns={"Q1": "Mean", "Q2": "Time", "Q3": "Points", "Q4": "Total internal reflection"})
    assert set(means(xlbridge.prerequisites(topics.assign(Average=SCORES.mean(axis=1))))) == set(topics.columns)


def test_a_component_that_everyone_passes_is_named_and_left_out():
    answers = [
        [*row, extra, less] for row, extra, less in zip(SMALL, ["C", 1, 1, 1, 1], ["D", 0, 0, 0, 0], strict=True)
    ]
    result = xlbridge.prerequisites(answers, expert=[["before", "after"], ["C", "A"]])
    assert "everyone passes them: 'C'" in result.notes[0] and "everyone fails them: 'D'" in result.notes[1]
    assert set(result.order.kc) == {"A", "B"} and result.curriculum.verdict.tolist() == ["not tested"]


@pytest.mark.parametrize(
    ("answers", "second", "expected"),
    [
        ([*SMALL, ["t", 1, 2]], {}, "cell C6 holds 2, which is not a score from 0 to 1"),
        ([*SMALL, ["t", -1, 1]], {}, "cell B6 holds -1"),
        ([*SMALL, ["t", "3 / 2", 1]], {}, "cell B6 holds '3 / 2', which is not a score from 0 to 2"),
        ([*SMALL, ["t", "good", 1]], {}, "cell B6 holds 'good', which is not a score"),
        ([*SMALL, ["t", "#DIV/0!", 1]], {}, "cell B6 holds the error #DIV/0!"),
        ([*LOG, ["r", "a", "A", 1.5]], {}, "cell D6 holds 1.5"),
        ([*LOG, ["r", "a", None, 1]], {}, "cell C6 is empty"),
        ([*LOG, ["p", "a", "B", 0]], {}, "cell D6 holds 0, which differs"),
        ([row[1:] for row in LOG], {}, "--column student=HEADER"),
        ([row[:3] for row in LOG], {}, "--column correct=HEADER"),
        ([["item", "p", "q"], ["a", 1, 0], ["b", 0, 1]], {}, "a row a student"),
        ([row[:2] for row in SMALL], {}, "a prerequisite takes two"),
        (SMALL[:1], {}, "no answers"),
        (SMALL, {"qmatrix": [["item", "kc"], ["A", "X"]]}, "cell C1 holds 'B', which is not an item of the Q-matrix"),
        (LOG, {"qmatrix": [["item", "kc"], ["a", "X"]]}, "cell B3 holds 'b', which is not an item of the Q-matrix"),
        (SMALL, {"qmatrix": [["item", "X", "Y"], ["A", 1, 0], ["B", 0, 2]]}, "qmatrix.csv: cell C3 holds 2"),
        (
            SMALL,
            {"expert": [["before", "after"], ["A", "B"], ["A", "Z"]]},
            "expert.csv: cell B3 holds 'Z', which is not",
        ),
        (SMALL, {"expert": [["before", "after"], ["A", "A"]]}, "cell B2 holds 'A', which cannot come after itself"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_sentence_that_names_the_cell(command, tmp_path, answers, second, expected):
    options = [
        word for name, rows in second.items() for word in (f"--{name}", write_csv(tmp_path / f"{name}.csv", rows))
    ]
    assert expected in command("prereq", write_csv(tmp_path / "answers.csv", answers), *options).refusal


def test_options_name_columns_and_the_maximum():
    log = [["Who", "Unit", "Got"], *([row[0], row[2], row[3] * 10] for row in LOG[1:])]
    assert means(xlbridge.prerequisites(log, column="student=Who,kc=Unit,correct=Got", max_score=20)) == {
        "A": 0.25,
        "B": 0.25,
    }
    assert "--expert" in refusal(SMALL, sweep=True) and "--max-score must be" in refusal(SMALL, max_score=0)


def test_limits(monkeypatch):
    assert "over the limit of 300" in refusal(np.eye(marked.MOST_COMPONENTS + 1))
    monkeypatch.setattr(study, "MOST_STATES", 6)
    assert "over the limit of 3 for" in refusal(SMALL)


@pytest.mark.parametrize("separator", [", ", ";", "~~", "、", "\n"])
def test_a_cell_may_list_an_items_components(separator, clean):
    listing = QMATRIX.groupby("item", as_index=False).kc.agg(separator.join)
    assert tables(BOOK, qmatrix=listing) == tables(as_log(BOOK, listing)) == clean


def test_a_name_with_a_separator_is_one_component():
    names = dict(zip(TREE, ["Ratio", "Ratio, rate", "Ratio\n(hard)", "Add|ones", "Add|tens", "Take|ones"], strict=True))
    assert set(means(xlbridge.prerequisites(BOOK, qmatrix=QMATRIX.replace(names)))) == set(names.values())


def test_the_case_of_a_component_does_not_matter():
    qmatrix = QMATRIX.assign(kc="Unit " + QMATRIX.kc)
    log, expected = as_log(BOOK, qmatrix), tables(BOOK, qmatrix=qmatrix)
    log.loc[0, "kc"] = qmatrix.loc[0, "kc"] = "unit a"
    assert tables(log) == tables(BOOK, qmatrix=qmatrix) == expected


@pytest.mark.parametrize(
    "qmatrix",
    [
        WIDE.assign(Total=WIDE[list(TREE)].sum(axis=1), Points=1, Notes=None),
        QMATRIX.assign(Topic="Arithmetic"),
        QMATRIX.rename(columns={"kc": "Skill 1"}).assign(**{"Skill 2": "-"}),
    ],
    ids=["margins", "a wider topic", "dashes"],
)
def test_what_else_a_q_matrix_holds_is_no_component(qmatrix, clean):
    assert tables(BOOK, qmatrix=qmatrix) == clean


def test_points_are_a_q_matrixs_maxima_unless_they_are_a_topic(clean):
    assert tables(SCORES * 2, qmatrix=QMATRIX.assign(Points=2)) == clean
    assert "Points" in means(xlbridge.prerequisites(BOOK, qmatrix=WIDE.rename(columns={"A": "Points"})))


def test_a_log_may_hold_the_answer_key_and_each_items_worth(clean):
    log = as_log(BOOK, QMATRIX).rename(columns={"correct": "Result"})
    assert tables(log.assign(Correct="B", Points=1).iloc[:, ::-1]) == clean


def test_numbers_may_start_again_in_each_class(clean):
    book = BOOK.assign(student=BOOK.index % 100, Class=BOOK.index // 100)
    log = book.melt(["student", "Class"], var_name="item", value_name="correct").merge(QMATRIX)
    assert tables(book, qmatrix=QMATRIX) == tables(log) == clean
    moved = as_log(BOOK, QMATRIX).assign(Class=lambda log: log.item < "Q3")
    assert tables(moved) == clean


def test_a_student_name_is_no_id():
    assert xlbridge.prerequisites([["Student name", "A", "B"], *SMALL[1:], ["p", 0, 1]]).settings["students"] == 5


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2026/05/11 12:30:00 PM GMT+9", "2026/05/11 1:00:00 PM GMT+9"),
        ("2026/5/9 9:00:00 午前 GMT+9", "2026/5/9 1:00:00 午後 GMT+9"),
        ("2026. 5. 9 오후 9:00:00", "2026. 5. 10 오전 9:00:00"),
        ("9/30/26 9:00", "10/1/26 9:00"),
        ("30.09.2026 9:00", "01.10.2026 9:00"),
        ("30 May 2026 9:00 AM", "1 June 2026 8:00 AM"),
        ("May 30, 2026", "June 1, 2026"),
    ],
)
def test_timestamps_as_text_order_the_attempts(earlier, later):
    rows = [["Timestamp", *SMALL[0]], [later, "p", 0, 1], *([earlier, *row] for row in SMALL[1:])]
    assert means(xlbridge.prerequisites(rows)) == {"A": 0.75, "B": 0.25}


@pytest.mark.parametrize(
    "expert",
    [
        [["Topic", "Prerequisites"], ["A", None], ["B", "A"], ["F", "A, B"]],
        [["Topic", "Depends on", "Note"], ["A", "None", "first"], ["B", "A", ""], ["F", "A; B", ""]],
        [["単元", "前提単元"], ["B", "A"], ["F", "A、B"]],
        [["Skill", "Prerequisite for"], ["A", "B, F"], ["B", "F"], ["F", "-"]],
        [["Later", "Earlier"], ["B", "A"], ["F", "A"], ["F", "B"]],
        [["Skill 1", "Skill 2"], ["A", "B"], ["A", "F"], ["B", "F"]],
    ],
    ids=lambda rows: rows[0][1],
)
def test_curricula_as_people_keep_them(expert):
    listed = xlbridge.prerequisites(BOOK, qmatrix=QMATRIX, expert=expert).curriculum
    assert list(listed.before + listed.after) == ["AB", "AF", "BF"]


def test_a_curriculum_must_say_which_comes_first():
    assert "which of 'Topic' and 'Link' comes first" in refusal(SMALL, expert=[["Topic", "Link"], ["B", "A"]])
    assert "B2) holds 'A, Z', which is not" in refusal(SMALL, expert=[["Topic", "Needs"], ["B", "A, Z"]])


@pytest.mark.parametrize("words", [("Pass", "Fail"), ("passed", "FAILED"), ("P", "F"), ("合格", "不合格")])
def test_scores_may_be_pass_and_fail(words, clean):
    worded = dict(zip((1, 0), words, strict=True))
    assert tables(SCORES.replace(worded), qmatrix=QMATRIX) == clean
    assert tables(as_log(BOOK, QMATRIX).replace({"correct": worded})) == clean


def test_other_words_are_named_with_what_to_write():
    rows = [SMALL[0], *([name, *("good" if score else "poor" for score in row)] for name, *row in SMALL[1:])]
    assert "B2) holds 'good', which is not a score; write points, or 1 and 0, or pass and fail" in refusal(rows)


@pytest.mark.parametrize("corner", ["Topic", "Skill", "item", None])
def test_a_q_matrix_may_lie_on_its_side(corner, clean):
    turned = [list(row) for row in zip(*as_rows(WIDE), strict=True)]
    turned[0][0] = corner
    log = BOOK.melt("student", var_name="item", value_name="correct")
    assert tables(BOOK, qmatrix=turned) == tables(log, qmatrix=turned) == clean


@pytest.mark.parametrize(("unit", "most"), [("%", 100), ("0-5", 5), ("(out of 8)", 8), ("/4", 4), ("2 points", 2)])
def test_a_row_of_units_may_give_the_maximum(unit, most):
    rows = [SMALL[0], ["name", unit, unit], *([name, a * most / 2, b * most] for name, a, b in SMALL[1:])]
    assert means(xlbridge.prerequisites(rows)) == {"A": 0.375, "B": 0.25}


def test_a_first_student_who_was_absent_is_no_row_of_units():
    assert "2 unanswered" in " ".join(xlbridge.prerequisites([SMALL[0], ["o", "absent", "absent"], *SMALL[1:]]).notes)


def test_a_files_last_row_called_max_is_a_student_or_the_maxima(tmp_path):
    student = xlbridge.prerequisites(write_csv(tmp_path / "a.csv", [*SMALL, ["Max", 1, 1]]))
    assert means(student) == {"A": 0.8, "B": 0.4}
    rows = [SMALL[0], *([name, a * 5, b * 3] for name, a, b in SMALL[1:]), ["Max", 5, 3]]
    assert means(xlbridge.prerequisites(write_csv(tmp_path / "b.csv", rows))) == {"A": 0.75, "B": 0.25}


@pytest.mark.parametrize("header", ["Score (%)", "Score /100", "Score (out of 100)"])
def test_a_log_of_topics_and_scores_may_have_its_maximum_in_the_header(header):
    log = [["Name", "Topic", header], *([row[0], row[2], row[3] * 80] for row in LOG[1:])]
    assert means(xlbridge.prerequisites(log)) == {"A": 0.4, "B": 0.4}


def test_topics_and_scores_with_no_students_are_told_what_is_missing():
    assert "each student's own scores are needed" in refusal([["Topic", "Score"], ["A", 0.7], ["B", 0.4]])


def test_percentages_that_are_stored_as_shares_are_not_divided_again():
    rows = [["student", "A (%)", "B (%)"], *([name, a * 0.8, b * 0.8] for name, a, b in SMALL[1:])]
    assert means(xlbridge.prerequisites(rows)) == pytest.approx({"A (%)": 0.6, "B (%)": 0.2})


def test_a_gradebook_may_have_a_topic_and_a_score_beside_its_items(clean):
    assert tables(BOOK.assign(Topic="Algebra", Score=SCORES.mean(axis=1)), qmatrix=QMATRIX) == clean


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["Name", "Topic", "Score", "Topic", "Score"], ["p", "A", 1, "B", 0], ["q", "B", 0, "A", 1]], "second pair"),
        ([["Name", "Topic 1", "Score 1", "Topic 2", "Score 2"], ["p", "A", 1, "B", 0]], "second pair"),
        ([["Topic", "Ann", "Bo"], ["A", 1, 0], ["B", 0, 1]], "turn the table"),
        ([["Name", "Topic", "Score"], ["p", "A", 1], ["q", "A", 0], ["r", "B", 1], ["s", "B", 0]], "scores in two"),
    ],
)
def test_other_tables_of_topics_and_scores_are_told_how_to_change(rows, words):
    assert words in refusal(rows)


def test_the_best_score_so_far_gives_way_to_the_points_possible():
    rows = [SMALL[0], ["Points possible", 10, 10], *([name, a * 5, b * 4] for name, a, b in SMALL[1:]), ["Max", 5, 4]]
    assert means(xlbridge.prerequisites(rows)) == pytest.approx({"A": 0.375, "B": 0.1})


def test_a_second_table_is_recorded_with_its_file(command):
    path = write_xlsx("in.xlsx", SMALL, Plan=[["before", "after"], ["x1", "y1"]])
    qmatrix = write_csv("q.csv", [["item", "kc"], ["A", "x1"], ["B", "y1"]])
    settings = command("prereq", path, "--qmatrix", qmatrix, "--expert", "Plan", "--json").json["settings"]
    assert (settings["qmatrix"], settings["expert"]) == ("q.csv, A1:B3", "Plan!A1:B2")


MARKS = [[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 1, 1], [0, 1, 0, 0], [1, 0, 0, 0]]
QUESTIONS = ["Q1", "Q2", "Q3", "Q4"]
BY_TOPIC = {"alg": 0.7, "geo": 0.3}


def gradebook(headers=QUESTIONS, right=1, wrong=0):
    return [["Student", *headers], *([f"s{at}", *(right if x else wrong for x in row)] for at, row in enumerate(MARKS))]


def found_means(answers, **options):
    return pytest.approx(xlbridge.prerequisites(answers, **options).accuracy.set_index("kc")["mean"].to_dict())


@pytest.mark.parametrize(
    "headers",
    [["Time", "Number", "Percent", "Sum"], [f"Points ({each})" for each in QUESTIONS], ["1.1", "1.2", "2.1", "2.2"]],
)
def test_topics_with_the_names_of_other_things_are_read(tmp_path, headers):
    found = found_means(write_csv(tmp_path / "in.csv", gradebook(headers, right=5)), max_score=5)
    assert found == dict(zip(headers, [0.8, 0.6, 0.4, 0.2], strict=True))


def test_an_absence_does_not_cost_a_column_of_p_and_f():
    rows = [*gradebook(right="P", wrong="F"), ["late", "absent", "-", None, "excused"]]
    assert found_means(rows) == dict(zip(QUESTIONS, [0.8, 0.6, 0.4, 0.2], strict=True))
    everyone = xlbridge.prerequisites([[*row, "P" if at else "Q5"] for at, row in enumerate(rows)])
    assert "Components left out, as everyone passes them: 'Q5'." in everyone.notes


def test_the_best_scores_are_not_the_maxima_where_those_are_given():
    expected, foot = dict(zip(QUESTIONS, [0.4, 0.3, 0.2, 0.1], strict=True)), ["Max", 5, 5, 5, 5]
    assert found_means([*gradebook([f"{each} /10" for each in QUESTIONS], right=5), foot]) == expected
    assert found_means([*gradebook(right=5), foot], max_score=10) == expected
    assert found_means([*gradebook(right=5), ["Max", 10, 10, 10, 10]], max_score=20) == expected


def test_max_may_be_top_of_the_class():
    rows = gradebook(right=5)
    rows.insert(3, ["Max", 5, 5, 5, 5])
    assert found_means(rows, max_score=5) == dict(zip(QUESTIONS, [5 / 6, 4 / 6, 3 / 6, 2 / 6], strict=True))


def test_ticks_and_gaps_are_told_that_a_gap_is_no_answer():
    assert "write 0 for a wrong answer" in refusal(gradebook(right="✓", wrong=None))


TICKS = [["item", "alg", "geo"], ["Q1", 1, 0], ["Q2", 1, 0], ["Q3", 0, 1], ["Q4", 0, 1]]
SIDEWAYS = [["Topic", *QUESTIONS], ["alg", 1, 1, 0, 0], ["geo", 0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("qmatrix", "right", "expected"),
    [
        ([*SIDEWAYS, ["Max", 2, 2, 2, 2]], 2, BY_TOPIC),
        ([*SIDEWAYS, ["Points", 1, 1, 1, 1]], 1, BY_TOPIC),
        ([*SIDEWAYS[:2], ["Points", 0, 0, 1, 1]], 1, {"alg": 0.7, "Points": 0.3}),
        ([[*row, each] for row, each in zip(TICKS, ["Weight", 1, 1, 1, 1], strict=True)], 1, BY_TOPIC),
        ([[*row, each] for row, each in zip(TICKS, ["Difficulty", 1, 2, 3, 1], strict=True)], 1, BY_TOPIC),
        ([["item", "alg", "Maximum"], *TICKS[1:]], 1, {"alg": 0.7, "Maximum": 0.3}),
        ([["Topic", "Questions"], ["alg", "Q1, Q2"], ["geo", "Q3; Q4"]], 1, BY_TOPIC),
        ([["item", "kc"], *zip(QUESTIONS, "XXYY", strict=True)], 1, {"X": 0.7, "Y": 0.3}),
        ([["item", "kc"], *zip(QUESTIONS, [1, 1, 1, 2], strict=True)], 1, {"1": 0.6, "2": 0.2}),
        (list(zip(QUESTIONS, ["alg", "geo", "geo", "geo"], strict=True)), 1, {"alg": 0.8, "geo": 0.4}),
    ],
)
def test_a_qmatrix_gives_its_own_components_and_no_others(qmatrix, right, expected):
    assert found_means(gradebook(right=right), qmatrix=qmatrix) == expected


def test_the_corner_says_which_side_of_a_square_qmatrix_has_the_components():
    square = [[1, 1, 1, 0, 0], [2, 0, 1, 0, 0], [3, 0, 0, 1, 0], [4, 0, 0, 0, 1]]
    for corner, first, second in (("Skill", 0.7, 0.6), ("Item", 0.8, 0.7)):
        found = found_means(gradebook([1, 2, 3, 4]), qmatrix=[[corner, 1, 2, 3, 4], *square])
        assert found == {"1": first, "2": second, "3": 0.4, "4": 0.2}


def test_a_guess_at_the_curriculums_direction_is_told():
    guessed = xlbridge.prerequisites(SMALL, expert=[["Hard", "Easy"], ["B", "A"]])
    assert "In the curriculum, 'Hard' was taken to come before 'Easy'." in guessed.notes
    assert "curriculum" not in str(xlbridge.prerequisites(SMALL, expert=[["after", "before"], ["B", "A"]]).notes)


def test_a_mean_of_topics_with_doubtful_names_is_no_topic():
    rows = gradebook(["Time", "Number", "Percent", "Sum"])
    rows = [[*row, np.mean(row[1:]) if at else "Average"] for at, row in enumerate(rows)]
    assert found_means(rows) == {"Time": 0.8, "Number": 0.6, "Percent": 0.4, "Sum": 0.2}


def test_a_column_of_one_letter_is_no_question_that_the_qmatrix_lacks():
    rows = [[*row, "F" if at else "Term"] for at, row in enumerate(gradebook())]
    assert found_means(rows, qmatrix=TICKS) == BY_TOPIC


@pytest.mark.parametrize(
    "extra",
    [
        {"Overall": SCORES.mean(axis=1).round(2)},
        {"Final": SCORES.sum(axis=1)},
        {"Accuracy": (SCORES.mean(axis=1) * 100).round()},
        {"Result": np.where(SCORES.mean(axis=1) > 0.5, "Pass", "Fail")},
        {"Passed": np.where(SCORES.mean(axis=1) > 0.5, "yes", "no"), "All": SCORES.mean(axis=1)},
    ],
)
def test_a_students_overall_result_is_no_item(clean, extra):
    assert tables(BOOK.assign(**extra), qmatrix=QMATRIX) == clean
    few = BOOK.assign(**extra)[:30]
    assert set(xlbridge.prerequisites(few).accuracy.kc) == set(SCORES)


def test_a_first_row_of_points_gives_the_maxima():
    header, *rows = gradebook(right=2)
    assert found_means([header, ["Points", 2, 2, 4, 4], *rows]) == {"Q1": 0.8, "Q2": 0.6, "Q3": 0.2, "Q4": 0.1}
