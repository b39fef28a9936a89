"""Answers in words, as numbers: 'Strongly agree' by a given order, and '5 - very' by its own number."""

import re
from collections.abc import Mapping

import numpy as np

from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import NO_ANSWER, NUMBER, TEXT, Cells, factorise, label_key

_WORDS = r"[^\W\d²³¹⁰-₟¼-¾⅐-↋]\D*"
_NUMBERED = (
    re.compile(rf"([+-]?\d\d?)(?:\s*[-–—:.=)、(]\s*|\s+|(?=[^\x00-\x7f]))(?!(?:or|to)\b){_WORDS}"),
    re.compile(rf"\(([+-]?\d\d?)\)\s*{_WORDS}"),
    re.compile(rf"{_WORDS}(?:\(|\s-\s|[=:]\s*)([+-]?\d\d?)\)?"),
)
_ANSWER_CODE = re.compile(r"AO?(\d\d?)")  # LimeSurvey's
_NO_OPINION = re.compile(
    r"(i )?(don['’]t|do not) know|not applicable|no (answer|opinion)|prefer not to (say|answer)"
    r"|(わ|分)からない|該当なし|(잘 )?모르겠다|모름|해당 ?없음"
)


def answer_key(text: str) -> str:
    """Without its commas, as a list of answers cannot hold them."""
    return label_key(text.replace(",", " ")).casefold()


def as_numbers(cells: Cells, levels: Mapping[str, int], codes: bool = False) -> Cells:
    """A line of cells with its worded answers read. `levels` has each answer's number, by its `answer_key`.

    With `codes`, LimeSurvey's A1, A2 and so on are read too.
    """
    places = np.flatnonzero((cells.kinds == TEXT) | (cells.kinds == NO_ANSWER))
    if not len(places):
        return cells
    which, texts = factorise(cells.values[places].tolist())
    patterns = (*_NUMBERED, _ANSWER_CODE) if codes else _NUMBERED

    def number(text: str) -> float:
        own = (float(match[1]) for pattern in patterns if (match := pattern.fullmatch(narrow(text))))
        return levels.get(answer_key(text), next(own, np.nan))

    found = np.array(list(map(number, texts)), float)[which]
    kinds, numbers = cells.kinds.copy(), cells.numbers.copy()
    kinds[places[np.array([bool(_NO_OPINION.fullmatch(answer_key(text))) for text in texts])[which]]] = NO_ANSWER
    places = places[~np.isnan(found)]
    kinds[places], numbers[places] = NUMBER, found[~np.isnan(found)]
    return Cells(cells.values, kinds, numbers)
