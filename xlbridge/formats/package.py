"""An .xlsx file as a zip of XML parts: reading parts, and writing a copy with some of them replaced."""

import copy
import io
import posixpath
import struct
import zipfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import IO, TypeAlias
from urllib.parse import unquote
from zlib import error as ZlibError

from lxml import etree

Element: TypeAlias = etree._Element

CONTENT_TYPES = "[Content_Types].xml"

# What zipfile, zlib and lxml raise between them on a cut-off or garbled file.
DAMAGE = (
    zipfile.BadZipFile, ZlibError, etree.XMLSyntaxError, struct.error,
    EOFError, KeyError, OverflowError, RuntimeError, ValueError,
)  # fmt: skip

_LOCAL_HEADER = struct.Struct("<26xHH")
_HAS_DATA_DESCRIPTOR = 0x08


def parse(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))


def dump(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


def relationship_kind(relationship: Element) -> str:
    """'worksheet', 'styles' and so on: the same in strict and transitional files."""
    return relationship.get("Type", "").rpartition("/")[2]


def relationship_target(part: str, relationship: Element) -> str:
    target = unquote(relationship.get("Target", ""))
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target)).lstrip("/")


def is_on(flag: str | None) -> bool:
    return flag in ("1", "true")


class Package:
    """A workbook's zip, held in memory. Part names are matched without regard to case, as Excel does."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._zip.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self.entries

    def size(self, part: str) -> int:
        return self.entries[part.lower()].file_size

    def read(self, part: str, most: int = -1) -> bytes:
        with self._zip.open(self.entries[part.lower()]) as stream:
            return stream.read(most)

    def xml(self, part: str) -> Element:
        return parse(self.read(part))

    def relationships(self, part: str) -> list[Element]:
        name = relationships_part(part)
        return self.xml(name).findall("{*}Relationship") if name in self else []

    def related(self, part: str, kind: str) -> list[str]:
        found = (rel for rel in self.relationships(part) if relationship_kind(rel) == kind)
        return [relationship_target(part, rel) for rel in found]

    @cached_property
    def workbook_part(self) -> str:
        (part,) = self.related("", "officeDocument")
        return part

    @cached_property
    def workbook(self) -> Element:
        return self.xml(self.workbook_part)

    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        """The part of each sheet, by the sheet's name, in the workbook's order."""
        part = self.workbook_part
        targets = {rel.get("Id"): relationship_target(part, rel) for rel in self.relationships(part)}
        return {
            sheet.get("name", ""): targets.get(_relationship_id(sheet), "")
            for sheet in self.workbook.findall("{*}sheets/{*}sheet")
        }

    def write(self, file: IO[bytes], parts: Mapping[str, Iterable[bytes]]) -> None:
        """Write a copy in which `parts`, each given in pieces, are replaced or added."""
        changes = {name.lower(): (name, pieces) for name, pieces in parts.items()}
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for key, entry in self.entries.items():
                if key in changes:
                    _write_part(archive, entry.filename, changes.pop(key)[1])
                else:
                    self._copy_packed(entry, archive, file)
            for name, pieces in changes.values():
                _write_part(archive, name, pieces)

    def _copy_packed(self, entry: zipfile.ZipInfo, archive: zipfile.ZipFile, file: IO[bytes]) -> None:
        """Copy an entry without unpacking it, which zipfile has no call for. A large sheet then costs nothing."""
        lengths = _LOCAL_HEADER.unpack_from(self.content, entry.header_offset)
        start = entry.header_offset + _LOCAL_HEADER.size + sum(lengths)
        twin = copy.copy(entry)
        twin.flag_bits &= ~_HAS_DATA_DESCRIPTOR
        twin.extra = b""
        twin.header_offset = file.tell()
        file.write(twin.FileHeader())
        file.write(memoryview(self.content)[start : start + entry.compress_size])
        archive.filelist.append(twin)
        archive.start_dir = file.tell()


def _relationship_id(sheet: Element) -> str | None:
    return next((str(value) for key, value in sheet.items() if str(key).endswith("}id")), None)


def _write_part(archive: zipfile.ZipFile, name: str, pieces: Iterable[bytes]) -> None:
    with archive.open(name, "w") as stream:
        for piece in pieces:
            stream.write(piece)
