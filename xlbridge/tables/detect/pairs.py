"""Pairs of adjectives, such as 'cheap-luxurious': their two words, and which of them is the high end."""

import re
from collections.abc import Sequence

from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say
from xlbridge.core.numerals import narrow
from xlbridge.tables.detect import words
from xlbridge.tables.scale import Scale
from xlbridge.tables.table import Table

# The clearer separator wins, so that "old-fashioned - modern" splits in the right place.
_CLEAR = (r"\s*(?:<->|<=>|[↔⇔←→]+)\s*", r"\s+(?:[-–—/]|vs\.?)\s+", r"[–—－―−〜～]", r"-")
# These join one name too, as in Bolero_E or 山田・太郎. After katakana, ー only makes a vowel long.
_WEAK = (r"(?<![ァ-ヶ])ー", r"[/／]", r"[・·]", r"_")
_ANY_SEPARATOR = re.compile(rf"[^\W\d](?:{'|'.join(_CLEAR)}|/)[^\W\d]")
_COMPOUND = re.compile(
    rf"(?!un)\w+-({words.any_of('ends', 'compound_end')})|({words.any_of('ends', 'compound_start')})-\w+", re.IGNORECASE
)
_POINT = re.compile(r"(?<![\d.])[-+]?\d\d?(?![\d.]|[- ]?point scale)")
_EQUATES = re.compile(r"[=:(…はが]|\b(is|means|for)\b|[은는]|^[-+]?\d\d?\W*$")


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


def high_side(tables: Sequence[Table], pair: tuple[str, str], scale: Scale) -> str | None:
    """'left' or 'right', if a title, a legend or the answers themselves say which word is the high end."""
    patterns = {
        side: re.compile(rf"(?<![a-z])({re.escape(root(word))}|{side}|{_side_letters(side)})(?![a-z])")
        for side, word in zip(("left", "right"), pair, strict=True)
    }
    votes = set()
    for statement in {each for table in tables for each in _statements(table)}:
        points = [int(point) for point in _POINT.findall(statement)]
        found = {side: match for side, pattern in patterns.items() if (match := pattern.search(statement))}
        if len(found) == 2 and found["left"].end() == found["right"].end():  # as 快適 ends 不快適
            found.pop(max(found, key=lambda side: found[side].start()))
        if len(points) == len(found) == 1 and points[0] in (scale.low, scale.high):
            votes.add("left" if ("left" in found) == (points[0] == scale.high) else "right")
    if len(votes) > 1:
        raise tables[0].origin.error(
            say("the file puts both {left} and {right} at the high end", left=pair[0], right=pair[1]),
            *(
                say("give {setting} if {high} is {word}", setting=Setting("high", side), high=scale.high, word=word)
                for side, word in zip(patterns, pair, strict=True)
            ),
            kind=Question,
        )
    return votes.pop() if votes else None


def _side_letters(side: str) -> str:
    return "|".join(word for word in words.lists()["ends"][side] if not word.isascii() and word not in "좌우")


def _statements(table: Table) -> list[str]:
    """Short texts that may each tie one point to a word, such as '5 = showy'."""
    found = [text for column in table.data for text in column.answers]
    lines = [[narrow(text) for text in line] for line in table.around]
    for line, below in zip(lines, [*lines[1:], []], strict=False):
        numbers = [bool(_POINT.fullmatch(text)) for text in line]
        if len(line) > 2 and all(numbers[1:-1]) and not numbers[0] and not numbers[-1]:  # as on the form
            found += [f"{line[0]}={line[1]}", f"{line[-2]}={line[-1]}"]
        elif (
            len(line) > 2 and len(below) > 1 and numbers[-1] != bool(_POINT.fullmatch(below[-1]))
        ):  # one over the other
            size = min(len(line), len(below))
            start = 0 if len(line) == len(below) or numbers[0] else 1
            found += [f"{line[-1]}={below[-1]}", f"{line[start]}={below[0]}", f"{line[-size]}={below[-size]}"][
                : 2 + (size > 2)
            ]
        text = "=".join(line) if len(line) == 2 and any(numbers) else ",".join(line)
        for part in re.split(r"[,、;。/\n]|\.\.+|\band\b|\bto\b", text):
            found += filter(_EQUATES.search, re.split(r"\s(?=[-+]?\d\d?\S* ?[=:])", part))
    return [narrow(text).casefold() for text in found]
