"""The default method claims only what the answers support: rivals, groups of students, ordered pairs and marks."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import xlbridge
from benchmarks import prereq_studies as made
from tests.prereq.classes import as_log, as_rows, found, own_items, tables
from xlbridge.analyses.prereq.maths import strata
from xlbridge.formats.ranges import Range
from xlbridge.udfs.formulas import evaluate

CASES = Path(__file__).parents[1] / "cases" / "claims"
BY_GROUP = "compared within those groups"


def is_by_group(result):
    return any(BY_GROUP in note for note in result.notes)


@pytest.mark.parametrize("reading", [{}, {"ignore": "Version"}], ids=str)
def test_an_exam_with_two_versions_shows_no_prerequisite(reading):
    result = xlbridge.prerequisites(CASES / "two_versions.csv", **reading)
    assert not found(result, "confirmed") and len(found(result, "suggested")) <= 2
    assert is_by_group(result) == (not reading)


def test_a_class_of_thirty_is_too_few_to_tell_and_its_mastery_follows_the_marks():
    result = xlbridge.prerequisites(CASES / "class30.csv", expert=CASES / "class30_curriculum.csv")
    assert set(result.curriculum.verdict) == {"too few students to tell"}
    assert "too few students to tell" in result.finding and "support" not in result.finding
    assert result.accuracy.set_index("kc").mastery["Ratio"] == pytest.approx(19 / 30)


@pytest.mark.parametrize("method", ["tiered", "paper"])
@pytest.mark.parametrize("students", [20, 250])
def test_too_little_data_is_never_a_lack_of_support(method, students):
    book, qmatrix, *_ = made.unrelated(0, students, topics=4)
    result = xlbridge.prerequisites(book, qmatrix=qmatrix, expert=[("T0", "T1"), ("T2", "T3")], method=method)
    assert "not supported" not in set(result.curriculum.verdict)


@pytest.mark.parametrize("each", [1, 2, 4])
def test_mastery_lies_between_the_shares_with_full_marks_and_with_half(each):
    book, qmatrix, *_ = made.one_ability(each, students=60, topics=5, each=each)
    marks = book.iloc[:, 1:].to_numpy().reshape(60, 5, each).mean(axis=2)
    mastery = xlbridge.prerequisites(book, qmatrix=qmatrix).accuracy.mastery
    assert mastery.between((marks == 1).mean(axis=0), (marks >= 0.5).mean(axis=0)).all()


def test_ordered_pairs_give_no_arrow_no_advice_and_no_verdict(tmp_path):
    book, qmatrix, *_ = made.one_ability(0)
    pairs = sorted(found(xlbridge.prerequisites(book, qmatrix=qmatrix)))
    expert = [pairs[0], pairs[-1][::-1]]
    result = xlbridge.prerequisites(book, qmatrix=qmatrix, expert=expert)
    assert set(result.edges.tier) == {"ordered"} and result.edges.curriculum.isna().all()
    assert set(result.curriculum.verdict) == {"no verdict"}
    assert set(result.order.level) == {1} and result.order.needs.isna().all()
    mastery = result.accuracy.set_index("kc").mastery
    assert all(mastery[before] > mastery[after] for before, after in pairs)
    spilled = evaluate("PREREQUISITES", [Range(as_rows(book)), Range(as_rows(qmatrix))])
    assert {row[2] for row in spilled[1:]} == {"ordered"}
    result.report().save(tmp_path / "result.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "result.xlsx")
    text = " ".join(str(cell) for sheet in sheets for row in sheet.values for cell in row if cell)
    assert "Order of difficulty" in text
    assert not any(words in text for words in ("arrow", "Start with", "Needs", "What the data"))


@pytest.mark.parametrize("header", ["Version", "Class", "Form", "Section", "Booklet", "Teacher", "クラス"])
@pytest.mark.parametrize("labels", [("A", "B"), (1, 2)], ids=str)
def test_a_column_of_groups_is_allowed_for(header, labels):
    book, qmatrix, *_ = made.versions(0, students=200, topics=4, column=header, stepped=True)
    book[header] = book[header].map(dict(zip(("G0", "G1"), labels, strict=True)))
    assert is_by_group(xlbridge.prerequisites(book, qmatrix=qmatrix))


def test_any_column_can_be_named_as_the_group_and_a_log_agrees():
    book, qmatrix, *_ = made.versions(1, students=300, topics=6, column="Room", stepped=True)
    book["Room"] = book.Room.map({"G0": 101, "G1": 102})
    log = as_log(book.drop(columns="Room"), qmatrix).merge(book[["student", "Room"]])
    from_book = xlbridge.prerequisites(book, qmatrix=qmatrix, column={"group": "Room"})
    from_log = xlbridge.prerequisites(log, column={"group": "Room"})
    assert is_by_group(from_book) and is_by_group(from_log)
    pd.testing.assert_frame_equal(from_book.accuracy, from_log.accuracy, atol=1e-4)


def test_a_link_with_many_exceptions_is_not_confirmed():
    random = np.random.default_rng(0)
    mastered = random.random((2000, 5)) < 0.6
    mastered[:, 1] &= mastered[:, 0] | (random.random(2000) < 0.35)
    scores = random.random((2000, 25)) < np.where(mastered, 0.9, 0.2).repeat(5, axis=1)
    book, qmatrix = tables(scores * 1, own_items("ABCDE", 5))
    assert not found(xlbridge.prerequisites(book, qmatrix=qmatrix), "confirmed")


@pytest.mark.parametrize("each", [1, 2])
def test_a_gate_on_too_few_items_is_not_confirmed(each):
    book, qmatrix, *_ = made.gates(0, students=1500, topics=6, each=each)
    result = xlbridge.prerequisites(book, qmatrix=qmatrix)
    assert not found(result, "confirmed") and "too few items" in result.finding


def test_the_test_of_groups_is_scipys_analysis_of_variance():
    random = np.random.default_rng(0)
    group = random.integers(3, size=90)
    values = random.normal(size=(90, 4)) + 0.3 * group[:, None]
    least = stats.f_oneway(*(values[group == each] for each in range(3))).pvalue.min()
    assert strata.p_value(values, group) == pytest.approx(4 * least)
