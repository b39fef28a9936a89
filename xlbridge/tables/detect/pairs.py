"""Pairs of adjectives, such as 'cheap-luxurious', and their two words."""

import re
from collections.abc import Sequence

from xlbridge.core.numerals import narrow
from xlbridge.tables.detect import words

# The clearer separator wins, so that "old-fashioned - modern" splits in the right place.
_CLEAR = (r"\s*(?:<->|<=>|[↔⇔←→]+)\s*", r"\s+(?:[-–—/]|vs\.?)\s+", r"[–—－―−〜～]", r"(?<=[a-z]):(?=[a-z])", r"-")
# These join one name too, as in Bolero_E or 山田・太郎. After katakana, ー only makes a vowel long.
_WEAK = (r"(?<![ァ-ヶ])ー", r"[/／]", r"[・·]", r"_")
_ANY_SEPARATOR = re.compile(rf"[^\W\d](?:{'|'.join(_CLEAR)}|/)[^\W\d]")
_COMPOUND = re.compile(
    rf"(?!un)\w+-({words.any_of('ends', 'compound_end')})|({words.any_of('ends', 'compound_start')})-\w+", re.IGNORECASE
)


def split(adjective: str, weakly: bool = False) -> tuple[str, str] | None:
    """The left and the right word. `weakly` is for a name that is known to be an adjective, among pairs."""
    if _COMPOUND.fullmatch(adjective):
        return None
    for separator in (*_CLEAR, *_WEAK) if weakly else _CLEAR:
        ends = [end.strip() for end in re.split(separator, adjective)]
        if len(ends) == 2 and all(end and not re.search(r"[\d(\[]", end) for end in ends):
            return ends[0], ends[1]
    return None


def split_all(adjectives: Sequence[str]) -> list[tuple[str, str] | None]:
    """A weak separator counts between Japanese or Korean words, and where most of the others are pairs."""
    among_pairs = sum(map(bool, map(split, adjectives))) * 2 >= len(adjectives)
    return [split(adjective, among_pairs or not adjective.isascii()) for adjective in adjectives]


def joined(left: str, right: str) -> str:
    if not (left + right).isascii():
        return f"{left}－{right}"
    return f"{left}-{right}" if split(f"{left}-{right}") == (left, right) else f"{left} - {right}"


def hides_its_words(adjective: str) -> bool:
    """Whether an adjective that `split` could not cut may be a pair all the same."""
    return bool(_ANY_SEPARATOR.search(adjective)) and not _COMPOUND.fullmatch(adjective)


def root(word: str) -> str:
    """A word less an ending that comes and goes, as な does in 高級な."""
    return re.sub(
        rf"(?:(?<=..)|(?<=[^ぁ-ん]))({words.any_of('ends', 'adjective_ending')})$", "", narrow(word).casefold()
    )
