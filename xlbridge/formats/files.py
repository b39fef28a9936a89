"""Open a file by its extension, and say plainly why one cannot be opened."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.grid import Grid
from xlbridge.tables.limits import check_bytes

if TYPE_CHECKING:
    from xlbridge.formats.workbook import Workbook

LOCKED = "it is protected by a password; save a copy without the password and give that"

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SIGNATURES = {".xlsx": _ZIP, ".xlsm": _ZIP, ".xlsb": _ZIP, ".ods": _ZIP, ".xls": _OLE}
_TEXT = (".csv", ".tsv", ".txt")
EXTENSIONS = (*_SIGNATURES, *_TEXT)


@dataclass(frozen=True)
class File:
    """A file that has been read."""

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        origin = Origin(path.name or str(path))
        try:
            if path.is_dir():
                raise origin.error("it is a folder; give one of the files in it")
            check_bytes(origin.file, path.stat().st_size)
            if path.suffix.lower() not in EXTENSIONS:
                kinds = listed(EXTENSIONS, len(EXTENSIONS), "or")
                raise origin.error(f"the extension {quoted(path.suffix)} cannot be read; save it as {kinds}")
            return cls(origin.file, path.read_bytes())
        except FileNotFoundError:
            raise Origin(str(path)).error("there is no such file; check the name and the folder") from None
        except OSError as error:
            raise origin.error(
                f"it cannot be opened ({error.strerror}); close it in other programs, or copy it"
            ) from None

    def open(self, encoding: str | None) -> "Workbook | Grid":
        """A workbook, or the one grid of a text file."""
        origin, extension, content = Origin(self.name), Path(self.name).suffix.lower(), self.content
        if not content:
            raise origin.error("the file is empty; save it again, or get a fresh copy")
        if content.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in content:
            raise origin.error(LOCKED)
        signature = content[:4] if content.startswith((_ZIP, _OLE)) else None
        if signature != _SIGNATURES.get(extension):
            looks_like = {_ZIP: "an .xlsx workbook", _OLE: "an old .xls workbook"}.get(signature or b"")
            raise origin.error(
                f"it looks like {looks_like}, not a {extension} file; correct its extension"
                if looks_like
                else f"it ends in {extension} but is not a workbook; if it holds text, rename it to end in .csv"
            )
        # Each reader is imported only for its own files.
        if extension in _TEXT:
            from xlbridge.formats.delimited import read_delimited

            return read_delimited(content, origin, encoding)
        from xlbridge.formats.workbook import OdsWorkbook, Workbook, XlsbWorkbook
        from xlbridge.formats.xlsx import XlsxWorkbook

        return {".xls": Workbook, ".xlsb": XlsbWorkbook, ".ods": OdsWorkbook}.get(extension, XlsxWorkbook)(
            content, self.name
        )
