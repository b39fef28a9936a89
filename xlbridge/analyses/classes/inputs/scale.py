"""The rating scale, and the names of its two ends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from xlbridge.core.numerals import narrow
from xlbridge.core.options import split_list, whole

_END = whole(-100, 100).parse

# The clearer separator wins, so that "old-fashioned - modern" splits in the right place.
_SEPARATORS = (r"\s*(?:<->|<=>|[↔⇔←→]+)\s*", r"\s+(?:[-–—/]|vs\.?)\s+", r"[–—－―〜～]", r"-")
_ANY_SEPARATOR = re.compile(rf"[^\W\d](?:{'|'.join(_SEPARATORS)}|/)[^\W\d]")
# "user-friendly" is one adjective, and "raw-data" none.
_COMPOUND = re.compile(
    r"(?!un)\w+-(friendly|like|looking|fashioned|tech|end|quality|catching|lasting|free|made|designed|class|data"
    r"|wearing|tone|sized|shaped|weight|edged|proof|resistant|going|tasting|smelling|feeling|bodied)"
    r"|(well|non|eco|semi|ultra|pre|post|self|multi|sheet|data)-\w+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scale:
    low: int
    high: int
    words: tuple[str, ...] = ()  # the answers, from low to high, where they are words

    @classmethod
    def parse(cls, value: object) -> Self:
        """7 is 1 to 7. '-3..3' and (-3, 3) give both ends. 'poor,fair,good' gives the answers in words."""
        if isinstance(value, cls):
            return value
        if isinstance(value, str) and len(words := split_list(value)) > 2:
            return cls(1, len(parse_levels(words)), words)
        ends = list(value) if isinstance(value, tuple | list) else re.split(r"\.\.|(?<=\d)[-~]", narrow(str(value)))
        low, high = map(_END, ends if len(ends) > 1 else [1, *ends])
        scale = cls(low, high)
        if not 3 <= scale.points <= 11:
            raise ValueError
        return scale

    @property
    def points(self) -> int:
        return self.high - self.low + 1

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1)

    @property
    def setting(self) -> int | str:
        """As `--scale` takes it."""
        return self.high if self.low == 1 else f"{self.low}..{self.high}"

    def widened(self) -> "Scale":
        """What might be ratings on any scale: those on a wrongly declared one must be refused, not passed over."""
        return Scale(min(self.low, -5), max(self.high, 11))

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"


def parse_levels(value: str | Sequence[str]) -> tuple[str, ...]:
    words = split_list(value)
    if not 3 <= len({word.casefold() for word in words}) == len(words) <= 11:
        raise ValueError
    return words


def parse_poles(value: str | tuple[str, str]) -> tuple[str, str]:
    low, high = split_list(value)
    return low, high


def hides_poles(adjective: str) -> bool:
    """Whether the adjective may hold both its ends, though `poles_in` cannot tell where to cut it."""
    return bool(_ANY_SEPARATOR.search(adjective)) and not (_COMPOUND.fullmatch(adjective) or poles_in(adjective))


def poles_in(adjective: str) -> tuple[str, str] | None:
    """The low and the high end, if the adjective is written like 'cheap-luxurious'."""
    if _COMPOUND.fullmatch(adjective):
        return None
    for separator in _SEPARATORS:
        ends = [end.strip() for end in re.split(separator, adjective)]
        if len(ends) == 2 and all(end and not re.search(r"[\d(\[]", end) for end in ends):
            return ends[0], ends[1]
    return None
