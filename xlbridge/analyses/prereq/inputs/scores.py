"""Scores as they stand in cells: numbers, `1.00 / 2`, or words for right and wrong."""

from dataclasses import dataclass

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.numerals import narrow, plain_number
from xlbridge.tables.cells import DATE, NO_ANSWER, NUMBER, TEXT, factorise
from xlbridge.tables.table import Column

_CROSSES = ["x", "X", "×", "✗", "✘"]
_WORDS = {
    **dict.fromkeys(["true", "correct", "right", "yes", "y", "o", "○", "〇", "◯", "✓", "✔", "正解", "正", "정답"], 1.0),
    **dict.fromkeys(["false", "incorrect", "wrong", "no", "n", *_CROSSES, "不正解", "誤", "오답"], 0.0),
    **dict.fromkeys(["pass", "passed", "mastered", "met", "achieved", "ok", "合格", "合", "합격", "통과"], 1.0),
    **dict.fromkeys(["fail", "failed", "not mastered", "not met", "not achieved", "不合格", "否", "불합격"], 0.0),
    **dict.fromkeys(["requires grading", "not yet graded", "not answered"], np.nan),
    **dict.fromkeys(["absent", "abs", "excused", "ex", "欠席", "欠", "결시", "결석"], np.nan),
}
_LETTERS = {"p": "pass", "t": "true", "f": "fail"}
WAY_OUT = "write points, or 1 and 0, or pass and fail"
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Points:
    """A column's points, and what each cell says that they are out of. Either is NaN where it is not given."""

    column: Column
    earned: Array
    out_of: Array | float
    unreadable: Array

    @classmethod
    def of(cls, column: Column) -> "Points":
        cells = column.cells
        unreadable, is_text = cells.kinds > NUMBER, cells.kinds == TEXT
        # A cross is a wrong answer, unless the column writes those as 0.
        if cells.count(NO_ANSWER) and not (cells.numbers == 0).any():
            is_text |= (cells.kinds == NO_ANSWER) & np.isin(cells.values.astype(str), _CROSSES)
        if not is_text.any():
            return cls(column, cells.numbers, np.nan, unreadable)
        codes, texts = factorise(cells.values[is_text].tolist())
        read = list(map(_read, texts))
        # Beside other letters or numbers, P may mean present and F a grade.
        unread = {text.strip().casefold() for text, each in zip(texts, read, strict=True) if each is None}
        if unread and (unread <= set("pf") or unread <= set("tf")) and not cells.count(NUMBER):
            read = [_read(_LETTERS.get(text.strip().casefold(), text)) for text in texts]
        earned, out_of = cells.numbers.copy(), np.full(len(cells), np.nan)
        earned[is_text], out_of[is_text] = np.array([each or (np.nan, np.nan) for each in read]).T[:, codes]
        unreadable[is_text] = np.array([each is None for each in read])[codes]
        return cls(column, earned, out_of, unreadable)

    @property
    def are_scores(self) -> bool:
        """Whether the column holds scores, though some of its cells may be bad."""
        return int((~np.isnan(self.earned)).sum()) >= max(int(self.unreadable.sum()), 1)

    def shares(self, maximum: Array | float, way_out: str = "") -> Array:
        """Each score as a share of its cell's own maximum, or else of `maximum`. NaN is no answer."""
        self._check_readable()
        most = np.where(np.isnan(self.out_of), maximum, self.out_of)
        for at in np.flatnonzero((self.earned < 0) | (self.earned > most + _ROUNDING))[:1].tolist():
            highest = np.broadcast_to(most, self.earned.shape)[at]
            header = f"put the maximum in the header, as in 'Essay /5'{way_out}"
            advice = f"correct it, or {header}, or give the maximum with --max-score"
            advice = advice if self.earned[at] > 0 else "correct it, or empty it if the question was not answered"
            raise self.column.error(at, f"is not a score from 0 to {highest:g}; {advice}")
        shares: Array = np.minimum(self.earned / np.where(most > 0, most, np.nan), 1)
        return shares

    def _check_readable(self) -> None:
        bad = self.column.keep(self.unreadable)
        if len(bad.cells) and bad.cells.kinds[0] == DATE:
            raise bad.error(0, "is a date, as Excel makes of a typed 1/2; enter the points as a plain number")
        bad.numbers("a score", WAY_OUT)


def maxima(column: Column) -> Array:
    """A column of maximum scores, with NaN where none is given."""
    numbers = column.numbers("a maximum score")
    for at in np.flatnonzero(numbers <= 0)[:1].tolist():
        raise column.error(at, "is no maximum score; give a number above 0, or empty it")
    return numbers


def _read(text: str) -> tuple[float, float] | None:
    """The points and their maximum. Google Forms writes `-- / 1` for an answer that nobody has marked."""
    text = narrow(text).casefold()
    if (word := text.removesuffix(".")) in _WORDS:
        return _WORDS[word], 1.0
    earned, _, out_of = (f"{text[:-1]}/100" if text.endswith("%") else text).partition("/")
    points, most = "nan" if not earned.strip("- ") else plain_number(earned), plain_number(out_of)
    return (float(points), float(most)) if points and most else None
