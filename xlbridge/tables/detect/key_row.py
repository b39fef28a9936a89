"""The row of a gradebook that holds the answer key. A student may be called Key too."""

from dataclasses import replace

import numpy as np

from xlbridge.core.errors import InputError, Question
from xlbridge.core.messages import Setting, say
from xlbridge.tables import choices
from xlbridge.tables.cells import NO_ANSWER, TEXT
from xlbridge.tables.detect import marks, rows, words
from xlbridge.tables.detect.answer_key import names_a_key
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.detect.options import holds_letters
from xlbridge.tables.names import fold
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table


def under_the_header(table: Table) -> Table:
    """Where the key stands over the header, the table with those two rows in each other's place."""
    if not names_a_key(table.columns[0].name or table.row_label(0)) or len(table.rows) < 3:
        return table
    whole = table.without_header(Entry((), ""))
    keys, names = ([column.cells[at : at + 1].texts()[0] for column in whole.columns] for at in (0, 1))
    if not names_a_key(keys[0]) or _share_of_letters(keys[1:]) < 0.5 or _share_of_letters(names[1:]) >= 0.5:
        return table
    return headed_by_second_row(whole, say("it stands under the answer key"))


def headed_by_second_row(whole: Table, reason: str) -> Table:
    """A table that has no header, with its second row as one."""
    names = [column.cells[1:2].texts()[0] for column in whole.columns]
    header = whole.columns[0].cells[1:2]
    for column in whole.columns[1:]:
        header = header.then(column.cells[1:2])
    named = whole.replacing(replace(column, name=name) for column, name in zip(whole.columns, names, strict=True))
    row = int(whole.rows[1])
    found = replace(named.keep_rows(np.delete(np.arange(len(whole.rows)), 1)), header=header, header_row=row)
    return found.stating(header_rows=Entry((row + 1,), reason))


def _share_of_letters(texts: list[str]) -> float:
    return sum(bool(choices.letters(text)) for text in texts) / max(len(texts), 1)


def named(table: Table, name: str | None) -> int | None:
    """The row that `--key` names."""
    places = range(len(table.rows)) if name else ()
    return next((at for at in places if fold(table.row_label(at)) == fold(name or "")), None)


def find(table: Table, clues: Clues) -> int | None:
    """A row that is called a key is one where the other rows would be no marks without it."""
    items = [column for column in table.with_role(None, DATA) if not role_hint(column.name)]
    lettered = list(filter(holds_letters, items))
    are_raw = sum(not marks.are_scores(marks.as_scores(column, clues.scale)) for column in lettered) > 1
    places = range(len(table.rows)) if are_raw else rows.edges(table)
    called = [at for at in places if table.rows[at] not in table.kept and names_a_key(table.row_label(at))]
    # Under letters, a row such as 'Correct' may count them.
    called = [at for at in called if not are_raw or any(column.cells.kinds[at] == TEXT for column in lettered)]
    if not called or len(table.rows) < 2:
        return None
    if are_raw and len(called) > 1:
        one, other = table.rows[called[:2]] + 1
        problem = say("rows {one} and {other} are each called a key", one=one, other=other)
        keeping = say("give {setting} if that is a student", setting=table.setting("keep_rows", called[1]))
        raise table.origin.error(problem, say("analyse one version of the test at a time"), keeping, kind=Question)
    at, as_scores = called[0], [marks.as_scores(column, clues.scale) for column in items]
    are_words = [column.cells.kinds[at] == TEXT and not marks.are_scores(column) for column in as_scores]
    if are_raw or sum(are_words) * 2 > len(items) + 1:
        return at
    if at not in (0, len(table.rows) - 1) or clues.scale.words:
        return None
    scores = [column for column in as_scores if marks.are_scores(column) and column.cells.kinds[at] > NO_ANSWER]
    has_maxima = "max_score" in clues.options or any(np.any(column.maximum > 1) for column in scores)
    are_numbered = not has_maxima and sum((column.cells.numbers > 1).any() for column in scores) * 2 > len(scores)
    are_true_or_false = len(lettered) * 2 > len(scores)
    is_plainly_called = words.meaning("answer_key", table.row_label(at)) == "key"
    if is_plainly_called and (are_numbered or are_true_or_false):
        return at
    has_full_marks = all(column.cells.numbers[at] == np.nanmax(column.cells.numbers) for column in scores)
    has_words = sum(column.cells.kinds[at] == TEXT for column in items) * 2 > len(items) + 1
    if are_true_or_false or (is_plainly_called and (has_full_marks or has_words)):
        raise in_doubt(table, at)
    return None


def in_doubt(table: Table, at: int) -> InputError:
    return table.origin.error(
        say("row {row} may be a student or may be the answer key", row=table.rows[at] + 1),
        say("give {setting} if it is data", setting=table.setting("keep_rows", at)),
        say("give {setting} to mark the others by it", setting=Setting("key", table.row_label(at))),
        say("give {setting} to leave it out", setting=table.setting("skip_rows", at)),
        kind=Question,
    )
