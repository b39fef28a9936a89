"""Calc's own import of a sheet, which the menu uses, keeps the rules of its cells."""

from tests.report.test_validation import COLOURS, FORM


def test_an_imported_sheet_keeps_its_validation(open_book, book, tmp_path):
    source = open_book(FORM.save(tmp_path / "form.xlsx"))
    book.Sheets.importSheet(source, "Form", 1)
    sheet = book.Sheets["Form"]
    winner, rating, colour = (sheet[address].Validation for address in ("C5", "D5", "E5"))
    assert (rating.Type.value, rating.Formula1, rating.Formula2, rating.ShowErrorMessage) == ("WHOLE", "-3", "3", True)
    assert (winner.Type.value, winner.Formula1, winner.SourcePosition.Row) == ("LIST", "$A3:$B3", 2)
    assert list(sheet[colour.Formula1].DataArray[0]) == COLOURS
