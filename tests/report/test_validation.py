import numpy as np
import openpyxl
import pytest

from tests.strictness import check_package
from tests.support import write_xlsx
from xlbridge.core.arrays import text_column
from xlbridge.report.model import Choices, ChoicesInRow, Field, Report, Sheet, Table, WholeNumbers

COLOURS = ["red, dark", '"blue"', "=1+1", "007", "朱色" * 150]
FIELDS = [
    Field("Left", text_column(["A", "B", "C", "D"])),
    Field("Right", text_column(["E", "F", "G", "H"])),
    Field("Winner", text_column([None] * 4), accepts=ChoicesInRow(range(2))),
    Field("Rating", np.full(4, np.nan), accepts=WholeNumbers(-3, 3)),
    Field("Colour", text_column([COLOURS[0]] * 4), accepts=Choices(COLOURS)),
    Field("Size", np.full(4, 1.5), accepts=Choices([1.5, 2])),
]
FORM = Report([Sheet("Form", "A form", [Table(FIELDS)])])


@pytest.mark.parametrize("is_grafted", [False, True])
def test_cells_accept_what_their_field_says(tmp_path, is_grafted):
    base = write_xlsx(tmp_path / "own.xlsx", Form=[["mine"]]) if is_grafted else None
    path = FORM.save(tmp_path / "form.xlsx", base)
    check_package(path, own=["docProps/app.xml"])
    sheet = openpyxl.load_workbook(path).worksheets[-1]
    rules = {str(rule.sqref): rule for rule in sheet.data_validations.dataValidation}
    assert list(rules) == ["C3:C6", "D3:D6", "E3:E6", "F3:F6"]
    assert all(rule.showErrorMessage and rule.allow_blank and not rule.showDropDown for rule in rules.values())
    winner, rating, colour, size = rules.values()
    assert (winner.type, winner.formula1) == ("list", "$A3:$B3")
    assert (rating.type, rating.formula1, rating.formula2) == ("whole", "-3", "3")
    for rule, expected in ((colour, COLOURS), (size, [1.5, 2])):
        (cells,) = sheet[rule.formula1]
        assert [cell.value for cell in cells] == expected
        assert sheet.row_dimensions[cells[0].row].hidden
        assert "f" not in {cell.data_type for cell in cells}
    assert [cell.value for cell in sheet[4][:6]] == ["B", "F", None, None, COLOURS[0], 1.5]
