"""Read .csv, .tsv and .txt files."""

import csv
import io
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import charset_normalizer
import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.text import quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.grid import Grid, rectangle
from xlbridge.tables.limits import check_cells

_NARROW, _WIDE = ["utf_8", "cp932", "cp949", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be"]
# In order of preference: a semicolon file may well hold as many commas, but not the other way round.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;,|])"?\r?\n', re.IGNORECASE)
_OPENING = 100_000
_BLOCK = 5_000
# Too many digits for a label such as 1.10, or for thousands such as 1.234.
_MEASUREMENT = re.compile(r"\.\d{4}|\d{4}\.\d")
_NUMBER_LETTERS = str.maketrans("", "", "0123456789.eE+-\n")


def read_delimited(content: bytes, origin: Origin, encoding: str | None) -> Grid:
    lines = max(content.count(b"\n"), content.count(b"\r"), 1)
    check_cells(origin.file, lines, max(map(content.count, b",;\t")) // lines + 1)
    opening, encoding = _decode(content, origin, encoding)
    lines_of_text = io.TextIOWrapper(io.BytesIO(content), encoding)
    first = lines_of_text.readline().removeprefix("\ufeff")
    declared = _SEPARATOR_LINE.fullmatch(first)  # Excel's convention; it shows no such row
    separator = declared[1] if declared else _separator(opening)
    values = _values(_reader(chain([first] * (not declared), lines_of_text), separator), origin)
    if _ends_within_quotes(content, values):
        raise origin.error(f"a quotation mark in row {len(values)} is never closed; close it or remove it")
    grid = Grid.of(values, origin, decimal_mark="." if separator == "," else None)
    if separator == "," and encoding in ("utf_8", "ascii"):
        return grid
    doubt = "; if names look garbled, give --encoding" * encoding.startswith("cp")
    name = encoding.replace("_", "-").replace("utf", "UTF")
    return replace(grid, notes=(f"The file was read as {name} text, separated by {_SEPARATORS[separator]}{doubt}.",))


def _ends_within_quotes(content: bytes, values: Array) -> bool:
    """A quotation that is never closed takes all the later lines into the file's last cell."""
    last = next((cell for cell in values[-1:].ravel()[::-1] if cell is not None), "")
    return "\n" in str(last) and content.count(b'"') % 2 == 1 and not content[-9:].rstrip(b"\0\r\n").endswith(b'"')


def _values(reader: Any, origin: Origin) -> Array:
    """The cells, read a block at a time, so that millions of them never stand in memory as text."""
    blocks: list[Array] = []
    try:
        while rows := list(islice(reader, _BLOCK)):
            block = rectangle(rows, origin.file)
            for column in block.T:
                column[:] = _compacted(column.tolist(), is_long_file=bool(blocks))
            blocks.append(block)
    except csv.Error:
        raise origin.error(
            f"line {reader.line_num} cannot be split into cells; look for a quotation mark that is never closed"
        ) from None
    height, width = sum(map(len, blocks)), max((block.shape[1] for block in blocks), default=0)
    check_cells(origin.file, height, width)
    values = np.full((height, width), None, object)
    for start, block in zip(range(0, height, _BLOCK), blocks, strict=True):
        values[start : start + len(block), : block.shape[1]] = block
    return values


def _compacted(texts: list[Any], is_long_file: bool) -> list[Any]:
    """Measurements as floats, and of anything else one copy of each text."""
    distinct = {text: text for text in texts}
    if is_long_file and len(distinct) * 2 > len(texts):
        joined = "\n".join(filter(None, distinct))
        if _MEASUREMENT.search(joined) and not joined.translate(_NUMBER_LETTERS):
            with suppress(ValueError):
                return [float(text) if text else None for text in texts]
    return list(map({text: text and sys.intern(text) for text in distinct}.__getitem__, texts))


def _decode(content: bytes, origin: Origin, encoding: str | None) -> tuple[str, str]:
    """The start of the text, and its encoding."""
    if encoding:
        try:
            return content.decode(encoding)[:_OPENING].removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError):
            raise origin.error(
                f"it cannot be read as {quoted(encoding)} text; give another --encoding, such as utf-8 or cp932"
            ) from None
    # Matches come best first. Bytes that are valid UTF-8 are UTF-8, however odd the words may look.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=_WIDE if b"\0" in content else _NARROW, threshold=math.inf
    )
    best = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if best is None or (best.encoding in _WIDE and "\n" not in str(best)):
        raise origin.error(
            "it is not text in a usual encoding, or has NUL characters; save it as CSV UTF-8, or give --encoding"
        )
    return str(best)[:_OPENING].removeprefix("\ufeff"), best.encoding


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The separator that splits most of the first lines alike. csv.Sniffer is misled by title lines."""

    def evenness(separator: str) -> float:
        rows = filter(None, _reader(io.StringIO(text, newline=""), separator))
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
        even = max(widths.values(), default=0) + widths.total()
        return even / 3 if separator == " " else even

    best = max(_SEPARATORS, key=evenness)
    return best if evenness(best) else ","
