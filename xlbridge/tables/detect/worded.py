"""Ratings in words, as numbers: by a given order, by a number of their own, or by a pair's words and their degree."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from xlbridge.core.messages import Setting, say, say_later
from xlbridge.core.numerals import narrow
from xlbridge.core.text import listed, quoted
from xlbridge.tables.cells import TEXT, label, label_key
from xlbridge.tables.column import Column
from xlbridge.tables.detect import pairs, words
from xlbridge.tables.scale import MOST_POINTS, Scale

_WORDS = r"[^\W\d²³¹⁰-₟¼-¾⅐-↋]\D*"
_NUMBERED = (
    re.compile(rf"([+-]?\d\d?)(?:\s*[-–—:.=)、(]\s*|\s+|(?=[^\x00-\x7f]))(?!(?:or|to)\b)(?P<words>{_WORDS})"),
    re.compile(rf"[(\[]([+-]?\d\d?)[)\]]\s*(?P<words>{_WORDS}|)"),
    re.compile(
        rf"(?=(?:{_WORDS})(?:[(\[]|\s-\s|[=:]\s*)([+-]?\d\d?)(?: ?(?:点|점|points?|pts?))?[)\]]?$)"
        r"(?P<words>\D*?)[\s(\[=:+-]*\d.*"
    ),
)
_ANSWER_CODE = re.compile(r"AO?(\d\d?)(?P<words>)")  # LimeSurvey's
_DEGREES = ("slightly", "", "quite", "very", "extremely")
_MOST_WORDS = 100


def _key(text: str) -> str:
    """Without its commas, as a list of answers may not hold them."""
    return label_key(text.replace(",", " ")).casefold()


def _pair(column: Column) -> tuple[str, str] | None:
    return pairs.split(column.group, weakly=True) or pairs.split(column.name, weakly=True)


def _levels(column: Column, scale: Scale) -> dict[str, int]:
    """The listed answers. A * stands for the column's own left word in the low half, and its right word above."""
    left, right = (_pair(column) if "*" in "".join(scale.words) else None) or ("*", "*")
    own = (word.replace("*", left if at < scale.points / 2 else right) for at, word in enumerate(scale.words))
    return dict(zip(map(_key, own), scale.values, strict=False))


def _is_no_opinion(text: str) -> bool:
    parts = re.split(r"[()]|\s/\s|[・、]", narrow(text))
    return any(words.meaning("answers", part) == "no_opinion" for part in (text, *parts))


def as_ratings(column: Column, scale: Scale, has_codes: bool = False) -> Column:
    """`has_codes` reads LimeSurvey's A1, A2 and so on too."""
    levels = _levels(column, scale)
    patterns = (*_NUMBERED, _ANSWER_CODE) if has_codes else _NUMBERED
    texts, answers = column.words(), dict[str, float]()
    for text in texts if len(texts) <= _MOST_WORDS else ():
        numbered = next(filter(None, (pattern.fullmatch(narrow(text)) for pattern in patterns)), None)
        own_words = numbered["words"] if numbered else text
        if label(text) in column.answers:  # the user called it missing
            continue
        if (level := levels.get(_key(text), levels.get(_key(own_words)))) is not None:
            answers[text] = level
        elif _is_no_opinion(own_words):
            answers[text] = np.nan
        elif numbered:
            answers[text] = int(numbered[1])
    return column.reading(answers)


def by_their_pairs(columns: Sequence[Column], scale: Scale) -> list[Column]:
    """Those of the columns whose answers are the words of their own pair, such as 'slightly heavy', as ratings."""
    found = {column: _degrees(column) for column in columns if column.is_text}
    found = {column: own for column, own in found.items() if sum(map(bool, own.values())) * 2 >= len(own) > 0}
    degrees = sorted({abs(degree) for own in found.values() for degree in own.values()} - {0})
    if not degrees:
        return []
    if len(degrees) != scale.points // 2:
        column, points = next(iter(found)), 2 * len(degrees) + 1
        raise column.origin.error(
            say(
                "the answers in words have {steps} steps towards each end, but the scale has {points} points",
                steps=len(degrees),
                points=scale.points,
            ),
            say("give {setting} if every step that was offered was chosen", setting=Setting("scale", str(points))),
            say(
                "list your own steps from low to high, in the way of {setting}, where * is a pair's word",
                setting=Setting("levels", "very *,*,neither,*,very *"),
            ),
        )
    middle, gap = (scale.low + scale.high) / 2, 1 if scale.points % 2 else 0.5
    places = {sign * degree: middle + sign * (at + gap) for at, degree in enumerate(degrees) for sign in (-1, 1)}
    places[0] = middle
    return [column.reading({text: places[degree] for text, degree in own.items()}) for column, own in found.items()]


def _degrees(column: Column) -> dict[str, int]:
    """How far each answer is towards the pair's right word, or below 0 towards its left."""
    pair = _pair(column)
    found = {}
    for text in column.words()[:_MOST_WORDS] if pair else ():
        key = pairs.root(text)
        if words.meaning("answers", text) == "neutral" or key.startswith("neither "):
            found[text] = 0
        for sign, word in zip((-1, 1), pair or (), strict=True):
            degree = key.removesuffix(pairs.root(word)).strip()
            kind = words.meaning("answers", degree) if degree else ""
            if degree != key and kind in _DEGREES:
                found[text] = sign * (_DEGREES.index(kind) + 1)
    return found


def refuse_unknown_words(others: Sequence[Column], ratings: Sequence[Column], scale: Scale) -> None:
    """Columns that share a few words are answers, and their order cannot be guessed."""
    worded = {column: own for column in others if column.is_text and 0 < len(own := _unread(column)) <= MOST_POINTS}
    columns_with = Counter(word for own in worded.values() for word in own)
    grids = Counter(column.group for column in worded if column.group)
    sharing = [
        column
        for column, own in worded.items()
        if words.hint(column.name) == "rating" or grids[column.group] > 1 or any(columns_with[word] > 1 for word in own)
    ]
    vocabulary = list(dict.fromkeys(word for column in sharing for word in worded[column]))
    if len(sharing) <= len(ratings) or len(vocabulary) > MOST_POINTS or (len(vocabulary) <= 2 and len(ratings) > 1):
        return
    found = listed(list(map(quoted, vocabulary)), MOST_POINTS)
    problem = say_later("{cell} holds {value}, which is an answer in words (the table has {answers})", answers=found)
    if scale.words:
        problem = say_later(
            "{cell} holds {value}, which is not one of the listed answers (the table has {answers})", answers=found
        )
    sharing[0].refuse(
        sharing[0].cells.kinds == TEXT,
        problem,
        say("list all the answers from low to high as {--levels}, and any that mean no answer as {--missing}"),
        say("give the list of answers as {--scale}"),
    )


def _unread(column: Column) -> list[str]:
    return list(dict.fromkeys(map(label, column.cells.values[column.cells.kinds == TEXT][:1000].tolist())))
