"""Formulas, from the generated VBA wrapper to Python and back."""

import datetime
import os

import pytest
from pyopenvba.interpreter._values import VBADate, VBAErrorValue

from tests.udfs.excel import com
from tests.udfs.excel.excel import Excel
from xlbridge.catalog import ANALYSES
from xlbridge.udfs.formulas import FORMULAS

VALUE = VBAErrorValue(2015)
CHECKS = [check for analysis in ANALYSES.values() for check in analysis.checks()]
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs xlwings' DLL; run under Wine by test_windows.py")


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.formula)
def test_every_formula_passes_its_self_test(excel, check):
    def written(place, value):
        if isinstance(value, list):
            return f"[{excel.put(value, left=1 + 40 * place)}]"
        return "" if value is None else f'"{value}"' if isinstance(value, str) else str(value)

    rows = excel.formula(f"{check.formula}({', '.join(written(*each) for each in enumerate(check.arguments))})")
    for found, expected in zip(rows[: len(check.expected)], check.expected, strict=True):
        assert found[: len(expected)] == pytest.approx(list(expected), abs=check.tolerance)


def test_one_cell_one_row_one_column_and_a_block(excel):
    excel.put([[5, 5, 4], [5, None, None], [4, 1, 1], [None, None, None], ["below"] * 3])
    assert excel.formula("DECISION_CLASS([A1])") == [[3]]
    assert excel.formula("DECISION_CLASS([B2])") == [[""]]
    assert excel.formula("DECISION_CLASS([A1:C1])") == [[3]]
    assert excel.formula("DECISION_CLASS([A1:A4])") == [[3]]
    assert excel.formula("DECISION_CLASS([A1:C4])") == [[3], [3], [1], [""]]
    assert excel.formula("VPRS_SWEEP([A1:C1], 5)") == [[3] * 11]
    assert excel.formula("DECISION_CLASS(Array(1#, 1#, 2#))") == excel.formula("DECISION_CLASS(1#)") == [[1]]


def test_whole_columns_end_with_the_data_and_still_line_up(excel):
    excel.put([[1, 1, 2], [5, 5, 4]], top=2)
    assert excel.formula("DECISION_CLASS([A:C])") == [[""], [1], [3]]
    assert excel.formula("DECISION_CLASS([3:3])") == [[3]]


def test_options_may_be_omitted_empty_text_or_cells(excel):
    excel.put([[4, 4, 4, 0.1, None, "'-3..4"]])
    assert excel.formula("DECISION_CLASS([A1:C1], [E1])") == [[3]]
    assert excel.formula("DECISION_CLASS([A1:C1], [D1])") == [[0]]
    assert excel.formula("DECISION_CLASS([A1:C1], , 7)") == [[2]]
    assert excel.formula("DECISION_CLASS([A1:C1], , [F1])") == [[3]]
    assert excel.formula("DECISION_CLASS([A1:C1], [D1:F1])") == VALUE


def test_a_computed_option_counts_as_the_decimal_that_excel_shows(excel):
    excel.put([[1] * 7 + [2] * 3])
    assert excel.formula("VPRS_CLASS([A1:J1], 0.7 - 0.4)") == [[1]]


def test_numbers_typed_as_text_are_ratings(excel):
    excel.put([["'5", "'４", "N/A", "'5"]])
    assert excel.formula("DECISION_CLASS([A1:D1])") == [[3]]


@pytest.mark.parametrize("number", [2000, 2007, 2015, 2023, 2029, 2036, 2042, 2043, *range(2045, 2053)])
def test_an_error_value_comes_back_as_itself(excel, number):
    assert excel.formula(f"DECISION_CLASS(Array(1#, CVErr({number})))") == VBAErrorValue(number)
    assert excel.formula(f"DECISION_CLASS(Array(1#, 2#), CVErr({number}))") == VBAErrorValue(number)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (6, "holds 6, which is off the scale of 1 to 5; correct it, or give the right scale with the argument points"),
        ("高級 😀", "holds '高級 😀', which is not a rating"),
        (True, "holds 'TRUE'"),
        (VBADate.from_datetime(datetime.date(2026, 5, 1)), "holds '2026-05-01'"),
        (VBADate.from_datetime(datetime.datetime(2026, 5, 1, 9, 30)), "holds '2026-05-01 09:30:00'"),
        (VBAErrorValue(2007), "holds the error #DIV/0!"),
    ],
)
def test_bad_input_is_an_error_value_that_explain_error_explains(excel, value, words):
    excel.put([[1, 2], [3, value]], top=4, left=4)
    assert excel.formula("DECISION_CLASS([D4:E5])") == (value if isinstance(value, VBAErrorValue) else VALUE)
    excel.holds("DECISION_CLASS([D4:E5], 0.5)")
    excel.press("XlbridgeExplain", "explain")
    assert f"cell Sheet1!E5 {words}" in excel.messages[0]
    assert excel.value("Selection.Address") == "$E$5"


def test_currency_keeps_all_its_decimals(excel):
    excel.put([[4.00001, 5]])
    excel.sheet.sheet.vba_get("Range", ["A1"]).vba_set("NumberFormat", "$#,##0.00")
    assert excel.value('TypeName(Range("A1").Value)') == "Currency"
    assert excel.formula("DECISION_CLASS([A1:B1])") == excel.formula("DECISION_CLASS([A1])") == VALUE


def test_explain_error_on_other_cells(excel):
    excel.put([[1, 1]], top=2)
    for call, words in [
        ("DECISION_CLASS([A2:B2])", "shows no error"),
        ("DECISION_CLASS([A2:B2], 7)", "The argument alpha must be a number from -1 to 1"),
        ("BAYES_CLASS([A2:B2])", "give the whole table"),
        ("DECISION_CLASS([A2,B3])", "several separate parts"),
    ]:
        excel.holds(call)
        excel.press("XlbridgeExplain", "explain")
        assert words in excel.messages.pop()


def test_every_formula_is_described_on_opening(excel):
    excel.app.interpreter.run("ThisWorkbook.Workbook_Open", [])
    assert list(excel.described) == list(FORMULAS)
    for name, texts in excel.described.items():
        formula = FORMULAS[name].formula
        assert texts[0] == formula.help and max(map(len, texts)) <= 255
        assert all(text.startswith(each.help) for text, each in zip(texts[1:], formula.arguments, strict=True))


def test_one_server_answers_all_and_a_killed_one_is_replaced(excel, tmp_path):
    assert excel.formula("DECISION_CLASS(5#)") == excel.formula("VPRS_CLASS(3#)") == [[3]]
    assert excel.bridge.starts == 1
    excel.bridge.kill()
    assert excel.formula("DECISION_CLASS(1#)") == [[1]]
    assert excel.bridge.starts == 2
    assert os.path.samefile(os.getcwd(), tmp_path)


def test_when_python_cannot_start_formulas_fail_at_once_and_say_why(monkeypatch):
    bridge, tries = com.Direct(), []
    monkeypatch.setattr(bridge, "activate", lambda command, mode: tries.append(mode) or "It exited.")
    excel = Excel(bridge, monkeypatch)
    assert [excel.formula("DECISION_CLASS(5#)") for _ in range(5)] == [VALUE] * 5
    assert tries.count(1) == 2
    excel.holds("DECISION_CLASS(5#)")
    excel.press("XlbridgeExplain", "explain")
    assert "xlbridge addin doctor" in excel.messages[0] and "It exited." in excel.messages[0]


@windows_only
def test_files_planted_beside_a_workbook_never_run_and_the_first_formula_is_light(excel, tmp_path, monkeypatch):
    excel.formula("DECISION_CLASS(5#)")
    excel.bridge.kill()
    planted = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for name in ("xlbridge", "numpy", "xlwings", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text(planted, encoding="utf-8")
    (tmp_path / "xlwings.conf").write_text(f'"INTERPRETER_WIN","{tmp_path}\\pythonw.exe"\n"PYTHONPATH","{tmp_path}"')
    (tmp_path / "pythonw.exe").write_bytes(b"not a program")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TEMP", "C:\\分析 tools")
    assert excel.formula("DECISION_CLASS(1#)") == [[1]]
    assert not (tmp_path / "ran").exists()
    loaded = excel.bridge.server_says("' '.join(__import__('sys').modules)").split()
    assert "xlbridge.analyses.classes.formulas" in loaded and not {"sklearn", "statsmodels", "scipy"} & set(loaded)
    assert os.path.isdir(excel.bridge.server_says("__import__('os').environ['TEMP']"))


@windows_only
def test_xlwings_own_import_sees_ordinary_functions():
    import io
    from types import SimpleNamespace

    from xlwings.udfs import generate_vba_wrapper

    from xlbridge.udfs.excel import functions

    generate_vba_wrapper(functions.__name__, functions, vba := io.StringIO(), SimpleNamespace(Name="mine.xlsm"))
    assert "Function DECISION_CLASS(ratings, Optional alpha, Optional points)" in vba.getvalue()
    assert vba.getvalue().count("End Function") == len(FORMULAS)
