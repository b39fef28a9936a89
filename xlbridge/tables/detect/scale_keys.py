"""What a file says of its scale: a key such as '1 = plain, 5 = showy', or answers such as 'very showy'."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say
from xlbridge.core.numerals import narrow
from xlbridge.tables.detect import pairs, words
from xlbridge.tables.scale import Scale
from xlbridge.tables.table import Table

_POINT = r"(?<![\d.])[-+]?\d\d?(?![\d]|\.\d|[- ]?point scale)"
_BREAK = re.compile(r"[,、;。/\n]|\.\.|\b(and|to)\b")
_EQUATES = re.compile(rf"=|(?<![a-z])({words.any_of('keys', 'equals')})(?![a-z])")
_DEGREES = "|".join(words.any_of("answers", each) for each in ("slightly", "quite", "very", "extremely"))
_FILLER = re.compile(rf"{_DEGREES}|{words.any_of('keys', 'filler')}")
_AFTER_A_WORD = re.compile(r"[^\W\d] ?$")
_RANGE = re.compile(r"\d ?(-|~|〜|–|to) ?[-+]?\d")
# How firmly a point and a word belong together, by what stands between them.
_APART, _NEAR, _BESIDE, _MARKED, _EQUATED = range(5)


@dataclass(frozen=True)
class _Tie:
    """A point and a side that follow one another in a text."""

    first: re.Match[str]
    second: re.Match[str]

    @property
    def firmness(self) -> int:
        between = self.first.string[self.first.end() : self.second.start()]
        if _BREAK.search(between):
            return _APART
        if _EQUATES.search(between) or "higher" in (self.first.lastgroup, self.second.lastgroup):
            return _EQUATED
        rest = _FILLER.sub("", between).strip()
        return _NEAR if re.search(r"\w", rest) else _MARKED if rest else _BESIDE

    @property
    def stands_alone(self) -> bool:
        """Whether it is a key without the other end. 'Table 5: cheap chairs' and 'cheap (1-5)' are none."""
        text = self.first.string
        before, after = text[: self.first.start()], text[self.second.end() :]
        if self.first.lastgroup == "point" and _AFTER_A_WORD.search(_FILLER.sub("=", before)):
            return False
        if _RANGE.search(text, max(self.first.start() - 5, 0), self.second.end() + 5) and self.firmness < _EQUATED:
            return False
        ends_a_phrase = not re.search(r"\w", _FILLER.sub("", _BREAK.split(after)[0]))
        is_all = ends_a_phrase and not before.strip()
        return self.firmness == _EQUATED or (self.firmness == _MARKED and ends_a_phrase) or is_all

    def claim(self, scale: Scale) -> tuple[int, str]:
        """The point, and the side that it stands for."""
        side, point = sorted((self.first, self.second), key=lambda each: each.lastgroup not in ("left", "right"))
        return scale.high if point.lastgroup == "higher" else int(point[0]), str(side.lastgroup)


def _marks(pair: tuple[str, str], by_words_only: bool = False) -> re.Pattern[str]:
    """Finds the two sides, by their words or as 'left' and 'right', and the points."""
    sides = []
    for side, word in zip(("left", "right"), pair, strict=True):
        others = "" if by_words_only else f"|{words.any_of('keys', side)}"
        sides.append(rf"(?P<{side}>(?<![a-z])(?:{re.escape(pairs.root(word))}{others})(?![a-z]))")
    sides.sort(key=len, reverse=True)  # one word may start the other
    return re.compile("|".join([*sides, f"(?P<point>{_POINT})", f"(?P<higher>{words.any_of('keys', 'higher')})"]))


def by_answers(tables: Sequence[Table], pair: tuple[str, str], scale: Scale) -> str | None:
    """The side whose word the high answers hold. That is no guess: any other would turn their meaning round."""
    marks, middle, votes = _marks(pair, by_words_only=True), (scale.low + scale.high) / 2, set()
    answers = {each for table in tables for column in table.data for each in column.answers.items()}
    for text, number in answers:
        sides = {mark.lastgroup for mark in marks.finditer(narrow(text).casefold())} & {"left", "right"}
        if len(sides) == 1 and abs(number - middle) > 0:
            votes.add("left" if ("left" in sides) == (number > middle) else "right")
    return votes.pop() if len(votes) == 1 else None


def by_key(tables: Sequence[Table], pair: tuple[str, str], scale: Scale) -> str | None:
    """The side that a title or a legend puts at the high end."""
    texts = {narrow(text).casefold() for table in tables for text in _texts(table)}
    claims = {claim for text in texts for claim in _claims(text, _marks(pair), scale)}
    votes = {"left" if (side == "left") == (point == scale.high) else "right" for point, side in claims}
    if len(votes) > 1:
        remedies = (
            say("give {setting} if {high} is {word}", setting=Setting("high", side), high=scale.high, word=word)
            for side, word in zip(("left", "right"), pair, strict=True)
        )
        problem = say("the file puts both {left} and {right} at the high end", left=pair[0], right=pair[1])
        raise tables[0].origin.error(problem, *remedies, kind=Question)
    return votes.pop() if votes else None


def _claims(text: str, marks: re.Pattern[str], scale: Scale) -> list[tuple[int, str]]:
    """The ends of the scale that a text ties to a side. Each point and word is in one tie, the firmest."""
    found = list(marks.finditer(text))
    is_side = [mark.lastgroup in ("left", "right") for mark in found]
    if sum(is_side) > 2 or (sum(is_side) == 2 and is_side.count(False) == 1):
        named = next((at for at, both in enumerate(pairwise(is_side)) if all(both)), len(found))
        del found[named : named + 2], is_side[named : named + 2]  # the pair's own name, before its key
    ties = [_Tie(*found[at : at + 2]) for at, (one, other) in enumerate(pairwise(is_side)) if one != other]
    chosen: list[_Tie] = []
    for tie in sorted(ties, key=lambda each: -each.firmness):
        is_free = not any(tie.first is other.second or tie.second is other.first for other in chosen)
        if is_free and tie.firmness > _APART:
            chosen.append(tie)
    ends = {tie: tie.claim(scale) for tie in chosen if tie.claim(scale)[0] in (scale.low, scale.high)}
    has_both = len({point for point, _ in ends.values()}) == len({side for _, side in ends.values()}) == 2
    return [claim for tie, claim in ends.items() if has_both or tie.stands_alone]


def _texts(table: Table) -> Iterator[str]:
    """Each line around the table, and its first and last cells with those under them, as in a legend of two rows."""
    is_point = re.compile(_POINT).fullmatch
    for line, below in pairwise([*table.around, ()]):
        has_points = any(is_point(narrow(text)) for text in line)
        yield (" " if has_points else ",").join(line)
        size = min(len(line), len(below))
        if size > 1 and len(line) > 2 and bool(is_point(narrow(line[-1]))) != bool(is_point(narrow(below[-1]))):
            upper, lower = ([text for text in each if not words.meaning("rows", text)] for each in (line, below))
            yield from (f"{upper[at]}={lower[at]}" for at in (0, -1) if upper and lower)
