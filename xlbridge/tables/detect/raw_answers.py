"""Answers that are not marked yet, such as A to D: which columns hold them, and which row is their key."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say, say_later
from xlbridge.tables import choices
from xlbridge.tables.cells import DATE, EMPTY, ERROR, NO_ANSWER, NUMBER, TEXT, label
from xlbridge.tables.choices import Choice, Key
from xlbridge.tables.column import Column
from xlbridge.tables.detect import marks, rows, totals, words
from xlbridge.tables.detect.answer_key import names_a_key
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.names import fold
from xlbridge.tables.reading import DATA
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

# Given the columns that may be items and those that look like options, the key's text by each one's position.
Matcher = Callable[[Table, Sequence[Column], Sequence[Column]], Mapping[int, str]]

_FEW_DOUBLES = 0.2  # with more double marks than this, an item asks for several options
_MOST_OPTIONS = 12
_EITHER = re.compile(r"[/|]|\bor\b|または|또는", re.IGNORECASE)


def fits(table: Table, clues: Clues) -> bool:
    has_key = "key" in clues.options or any(names_a_key(table.row_label(at)) for at in rows.edges(table))
    return has_key and len(table.rows) > 2 and sum(map(_holds_options, table.columns[1:])) > 1


def marked(table: Table, clues: Clues) -> Table:
    """The gradebook with each column of raw answers as scores, and with its `key`."""
    named_row = _named_row(table, clues.options.get("key_row"))
    row = _key_row(table, clues) if named_row is None else named_row
    if row is None and "key" not in clues.options:
        return table
    own = {column.position: column.cells[row : row + 1].texts()[0] for column in table.columns if row is not None}
    if row is not None:
        called = table.row_label(row)
        own = {position: text for position, text in own.items() if text.rstrip(":：") != called}
        table = table.leaving_out([row], say("the answer key"), kept_too=True)
    table = table.leaving_out(_summaries(table), totals.SUMMARY)
    open_ones = [each for each in table.with_role(None, DATA) if table.role(each) or not role_hint(each.name)]
    like_options = list(filter(_holds_options, open_ones))
    if "key" in clues.options and named_row is None:
        texts = clues.options["key"](table, table.with_role(None, DATA), like_options)
    else:
        keyed = [column for column in open_ones if own.get(column.position)]
        # Beside letters, a number in the key's row is a total or the points of an essay.
        has_letters = any(map(_holds_letters, keyed))
        texts = {each.position: own[each.position] for each in keyed if each.is_text or not has_letters}
        texts = {each.position: texts[each.position] for each in keyed if each.position in texts and _is_asked(each)}
    for column in table.columns:
        if column.position in texts:
            key = key_of(texts[column.position], column)
            reason = say("marked by the key {key}", key=str(key))
            table = table.replacing([scored(column, key)]).assign([column], DATA, reason)
        elif column in like_options and _holds_letters(column) and column.position > min(texts, default=np.inf):
            problem = say_later("the key has no answer for {value}, in {cell}")
            ignoring = say("leave the column out with {setting}", setting=table.setting("ignore", column))
            raise table.header_error(column, problem, say("add it to the key"), ignoring)
    return table


def key_of(text: str, answers: Column) -> Key:
    """A key of several options takes any one if it says 'or', or if hardly anyone marked several."""
    given = _given(answers)
    lettered = choices.letters(text)
    is_lettered = bool(lettered) and (_holds_letters(answers) or not given)
    right = lettered if lettered and is_lettered else choices.whole(text)
    key = Key(right, is_lettered, False)
    chosen = Counter[Choice | None]()
    for value, times in given.items():
        chosen[key.chosen(value)] += times
    is_other_kind = not is_lettered and ((len(text) == 1 and bool(lettered)) or _holds_letters(answers))
    if is_other_kind and not chosen[right]:
        problem = say_later("{cell} holds {value}, but the key to it is {key}, another kind of answer", key=text)
        at = int((answers.cells.kinds >= NUMBER).argmax())
        raise answers.error(at, problem, say("write the answers and the key alike"), say("leave out {--key}"))
    doubles = sum(times for choice, times in chosen.items() if choice and len(choice) > 1)
    takes_any = bool(_EITHER.search(text)) or doubles < _FEW_DOUBLES * given.total()
    return replace(key, takes_any=takes_any and len(right) > 1)


def scored(column: Column, key: Key) -> Column:
    """1 or 0 for each answer, whose own text stays in the cell."""
    column.refuse_error_cells()
    codes, distinct = column.factorised
    chosen = [() if _is_missing(value, column, key) else key.chosen(value) for value in distinct]
    is_blank = (column.cells.kinds == EMPTY) | np.array([choice == () for choice in chosen])[codes]
    column.refuse(
        np.array([choice is None for choice in chosen])[codes] & ~is_blank,
        say_later("{cell} holds {value}, which is not an option such as {key}", key=key.right[0]),
        say("correct it or empty it"),
        say("name it with {--missing} if it means no answer"),
    )
    is_right = np.array([bool(choice and key.accepts(choice)) for choice in chosen], float)[codes]
    kinds = np.where(is_blank, EMPTY, NUMBER).astype(np.uint8)
    values = column.cells.values.astype(object)
    cells = replace(column.cells, values=values, kinds=kinds, numbers=np.where(is_blank, np.nan, is_right))
    return replace(column, cells=cells, key=key, maximum=1.0, answers={})


def _is_missing(value: object, column: Column, key: Key) -> bool:
    text = label(value)
    if value is None or value != value or text in column.answers:  # the last is what --missing names
        return True
    is_an_option = choices.whole(text) == key.right or (key.is_lettered and bool(choices.letters(text)))
    return not is_an_option and (not text.strip("-—ー―. ") or marks.means_no_answer(text))


def _given(column: Column) -> Counter[str]:
    """How often each answer was given."""
    codes, distinct = column.factorised
    times = np.bincount(codes[column.cells.kinds >= NUMBER], minlength=len(distinct))
    return Counter({label(distinct[at]): int(times[at]) for at in np.flatnonzero(times)})


def _holds_letters(column: Column) -> bool:
    if not column.is_text:
        return False
    given = _given(column)
    return sum(times for text, times in given.items() if choices.letters(text)) * 2 > given.total()


def _holds_options(column: Column) -> bool:
    """Letters, or a few numbers or words that students share."""
    is_shared = column.distinct <= min(_MOST_OPTIONS, max(len(column.cells) - 1, 1))
    return not column.is_index and (_holds_letters(column) or (is_shared and bool(column.cells.count(NUMBER, TEXT))))


def _is_asked(column: Column) -> bool:
    """Not the students' IDs or a date, which a scanner fills in for the key too."""
    is_label = column.distinct == len(column.cells) > _MOST_OPTIONS
    return not (is_label or column.is_index or column.cells.count(DATE))


def _summaries(table: Table) -> list[int]:
    """Rows such as '% correct', which have a number under each column of letters."""
    lettered = [column.cells.kinds for column in table.with_role(None, DATA) if _holds_letters(column)]
    if len(lettered) < 2:
        return []
    are_figures = np.isin(lettered, (NUMBER, ERROR)).all(axis=0)
    return [at for at in rows.edges(table) if are_figures[at] and _ends_the_table(are_figures, at)]


def _ends_the_table(is_aside: np.ndarray, at: int) -> bool:
    return bool(is_aside[at:].all() or is_aside[: at + 1].all())


def _named_row(table: Table, name: str | None) -> int | None:
    if not name:
        return None
    return next((at for at in range(len(table.rows)) if fold(table.row_label(at)) == fold(name)), None)


def _key_row(table: Table, clues: Clues) -> int | None:
    """A student may be called Key too, so the row counts only where the others are no marks without it."""
    items = [column for column in table.with_role(None, DATA) if not role_hint(column.name)]
    as_scores = [marks.as_scores(column, clues.scale) for column in items]
    are_letters = [
        _holds_letters(column) and not marks.are_scores(read) for column, read in zip(items, as_scores, strict=True)
    ]
    places = range(len(table.rows)) if sum(are_letters) > 1 else rows.edges(table)
    called = [at for at in places if table.rows[at] not in table.kept and names_a_key(table.row_label(at))]
    if not called or len(table.rows) < 2:
        return None
    at = called[0]
    if len(called) > 1 and sum(are_letters) > 1:
        problem = say(
            "rows {one} and {other} are each called a key", one=table.rows[at] + 1, other=table.rows[called[1]] + 1
        )
        keeping = say("give {setting} if that is a student", setting=table.setting("keep_rows", called[1]))
        raise table.origin.error(problem, say("analyse one version of the test at a time"), keeping, kind=Question)
    are_words = [column.cells.kinds[at] == TEXT and not marks.are_scores(column) for column in as_scores]
    if sum(are_letters) > 1 or sum(are_words) * 2 > len(items) + 1:
        return at
    if at not in (0, len(table.rows) - 1) or clues.scale.words:
        return None
    scores = [column for column in as_scores if marks.are_scores(column) and column.cells.kinds[at] > NO_ANSWER]
    has_maxima = "max_score" in clues.options or any(np.any(column.maximum > 1) for column in scores)
    are_numbered = not has_maxima and sum((column.cells.numbers > 1).any() for column in scores) * 2 > len(scores)
    are_true_or_false = sum(map(_holds_letters, items)) * 2 > len(scores)
    is_plainly_a_key = words.meaning("answer_key", table.row_label(at)) == "key"
    if is_plainly_a_key and (are_numbered or are_true_or_false):
        return at
    if is_plainly_a_key and all(column.cells.numbers[at] == np.nanmax(column.cells.numbers) for column in scores):
        raise table.ask_about_row(at, say_later("{cell}, {value}, may be a student or may be the key, with full marks"))
    if are_true_or_false:
        raise table.origin.error(
            say("row {row} may be the answer key", row=table.rows[at] + 1),
            say("give {setting} if it is", setting=Setting("key", table.row_label(at))),
            say("give {setting} if it is data", setting=table.setting("keep_rows", at)),
            kind=Question,
        )
    return None
