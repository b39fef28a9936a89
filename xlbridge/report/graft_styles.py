"""Add the result sheets' styles to those of the user's workbook, whose own keep their numbers."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from itertools import count

from xlbridge.formats.package import Element
from xlbridge.report.elements import local_name, section

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_FIRST_CUSTOM_FORMAT = 164


@dataclass(frozen=True)
class StyleNumbers:
    """The number that each of the donor's cell styles and conditional styles has in the host."""

    cells: list[int]
    conditional: list[int]

    def renumber(self, sheet: Element) -> None:
        for tag, key, numbers in (("c", "s", self.cells), ("cfRule", "dxfId", self.conditional)):
            for element in sheet.iter("{*}" + tag):
                if (old := element.get(key)) is not None:
                    element.set(key, str(numbers[int(old)]))


def merge_styles(host: Element, donor: Element) -> StyleNumbers:
    """A style that the host has already is used again, so repeated runs do not bloat the workbook."""

    def merge(name: str, new: Iterable[Element] | None = None) -> list[int]:
        return _merge(host, name, donor.findall(f"{{*}}{name}/*") if new is None else list(new))

    # A bare style sheet lacks the defaults, which must keep the first places.
    for name, defaults in (("fonts", 1), ("fills", 2), ("borders", 1), ("cellStyleXfs", 1), ("cellXfs", 1)):
        box = section(host, name, _ORDER)
        missing = donor.findall(f"{{*}}{name}/*")[len(box) : defaults]
        box.extend(map(deepcopy, missing))

    formats = _merge_formats(host, donor)
    parts = {f"{name}Id": merge(f"{name}s") for name in ("font", "fill", "border")}
    merge("cellStyleXfs", ())
    for style in donor.findall("{*}cellXfs/*"):
        old_format = style.get("numFmtId", "0")
        style.set("numFmtId", formats.get(old_format, old_format))
        for key, numbers in parts.items():
            style.set(key, str(numbers[int(style.get(key, "0"))]))
        for part in ("NumberFormat", "Font", "Fill", "Border", "Alignment"):
            style.set("apply" + part, "1")
    return StyleNumbers(merge("cellXfs"), merge("dxfs"))


def _merge_formats(host: Element, donor: Element) -> dict[str, str]:
    known = {each.get("formatCode"): each.get("numFmtId", "0") for each in host.findall("{*}numFmts/*")}
    used = [int(each.get("numFmtId", "0")) for each in host.iter("{*}numFmt")]
    free = count(max([_FIRST_CUSTOM_FORMAT - 1, *used]) + 1)
    numbers, new = {}, donor.findall("{*}numFmts/*")
    for each in new:
        number = numbers[each.get("numFmtId", "")] = known.get(each.get("formatCode")) or str(next(free))
        each.set("numFmtId", number)
    _merge(host, "numFmts", new)
    return numbers


def _merge(host: Element, name: str, new: list[Element]) -> list[int]:
    """Append to one list of styles what it lacks. Returns where each of `new` stands in it."""
    if not new and host.find("{*}" + name) is None:
        return []
    box = section(host, name, _ORDER)
    present = [_content(element) for element in box.findall("*")]
    places = {content: at for at, content in enumerate(present)}
    for element in new:
        if (content := _content(element)) not in places:
            places[content] = len(present)
            present.append(content)
            box.append(element)
    box.set("count", str(len(present)))
    return [places[_content(element)] for element in new]


def _content(element: Element) -> tuple[object, ...]:
    return (local_name(element), frozenset(element.items()), *map(_content, element.findall("*")))
