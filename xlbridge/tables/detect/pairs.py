"""Pairs of adjectives, such as 'cheap-luxurious', and their two words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say
from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import Cells
from xlbridge.tables.column import Column
from xlbridge.tables.detect import keys, words
from xlbridge.tables.names import fold
from xlbridge.tables.reading import DATA
from xlbridge.tables.table import Table

# The clearer separator wins, so that "old-fashioned - modern" splits in the right place.
_CLEAR = (r"\s*(?:<->|<=>|[↔⇔←→]+)\s*", r"\s+(?:[-–—/]|vs\.?)\s+", r"[–—－―−〜～]", r"-")
# These join one name too, as in Bolero_E or 山田・太郎. After katakana, ー only makes a vowel long.
_WEAK = (r"(?<![ァ-ヶ])ー", r"[/／]", r"[・·]", r"_")
_ANY_SEPARATOR = re.compile(rf"[^\W\d](?:{'|'.join(_CLEAR)}|/)[^\W\d]")
_COMPOUND = re.compile(
    rf"(?!un)\w+-({words.any_of('ends', 'compound_end')})|({words.any_of('ends', 'compound_start')})-\w+", re.IGNORECASE
)
_LONGEST_ADJECTIVE = 25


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


def with_both_words(table: Table) -> Table:
    """As on a paper form: a row has one adjective before its ratings, and the opposite after them."""
    wordy = list(filter(keys.is_wordy, table.with_role(None, "adjective", "opposite")))
    rated = [column.position for column in table.with_role(None, DATA) if not column.is_text]
    before = [column for column in wordy if rated and column.position < rated[0]]
    left = table.find("adjective") or next(reversed(before), None)
    right = table.find("opposite") or table.columns[-1]
    if not left or right is left or right not in wordy or not (table.is_given(right) or _are_opposite(left, right)):
        return table
    both = Cells.of(text_column(list(map(joined, left.cells.texts(), right.cells.texts()))))
    reason = say("the two words of a pair stand on either side of its ratings")
    return table.replacing([replace(left, cells=both)]).assign([right], "opposite", reason)


def _are_opposite(left: Column, right: Column) -> bool:
    is_headed_so = [words.meaning("ends", column.name) for column in (left, right)] == ["left", "right"]
    is_unheaded = not right.name or fold(right.name) == fold(left.name) or words.hint(right.name) == "adjective"
    is_full = bool(right.cells.kinds.all()) and right.distinct == left.distinct
    is_short = max(map(len, right.cells.texts())) < _LONGEST_ADJECTIVE
    return is_full and is_short and words.hint(left.name) not in ("sample", "rater") and (is_headed_so or is_unheaded)
