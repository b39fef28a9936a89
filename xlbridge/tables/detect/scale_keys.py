"""A file's own key to its scale, such as '1 = plain, 5 = showy' in a title, a legend or the answers."""

import re
from collections.abc import Sequence

from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say
from xlbridge.core.numerals import narrow
from xlbridge.tables.detect import pairs, words
from xlbridge.tables.scale import Scale
from xlbridge.tables.table import Table

_POINT = re.compile(r"(?<![\d.])[-+]?\d\d?(?![\d.]|[- ]?point scale)")
_EQUATES = re.compile(r"[=:(…はが]|\b(is|means|for)\b|[은는]|^[-+]?\d\d?\W*$")


def high_side(tables: Sequence[Table], pair: tuple[str, str], scale: Scale) -> str | None:
    """'left' or 'right', if a title, a legend or the answers themselves say which word is the high end."""
    patterns = {
        side: re.compile(rf"(?<![a-z])({re.escape(pairs.root(word))}|{side}|{_side_letters(side)})(?![a-z])")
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
        elif len(line) > 2 and len(below) > 1 and numbers[-1] != bool(_POINT.fullmatch(below[-1])):
            found += _one_over_the_other(line, below, starts_with_a_point=numbers[0])
        text = "=".join(line) if len(line) == 2 and any(numbers) else ",".join(line)
        for part in re.split(r"[,、;。/\n]|\.\.+|\band\b|\bto\b", text):
            found += filter(_EQUATES.search, re.split(r"\s(?=[-+]?\d\d?\S* ?[=:])", part))
    return [narrow(text).casefold() for text in found]


def _one_over_the_other(line: list[str], below: list[str], starts_with_a_point: bool) -> list[str]:
    """Points in one line and their words in the other. The longer line may start with a label."""
    size = min(len(line), len(below))
    start = 0 if len(line) == len(below) or starts_with_a_point else 1
    found = [f"{line[-1]}={below[-1]}", f"{line[start]}={below[0]}"]
    return [*found, f"{line[-size]}={below[-size]}"] if size > 2 else found
