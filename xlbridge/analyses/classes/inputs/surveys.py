"""Ratings as survey tools export them: a row a respondent, a column a question, and answers in words."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from xlbridge.analyses.classes.inputs.questions import is_marks
from xlbridge.analyses.classes.inputs.scale import Scale, poles_in
from xlbridge.core.text import listed, quoted
from xlbridge.tables.aliases import family, role_of
from xlbridge.tables.answers import answer_key, as_numbers
from xlbridge.tables.cells import TEXT, Cells, label
from xlbridge.tables.headers import grid_question
from xlbridge.tables.table import Column, Table

_NUMBER_OR_LETTER = re.compile(r"\d|\b[A-Z]\b(?! [a-z])|[^\x00-\x7f][A-Z]\b")
_MOMENT = re.compile(r"\d+[-/.] ?\d+[-/.] ?\d+\D+(?!00:00:00)\d\d?[:.]\d\d.*")


def is_export(table: Table) -> bool:
    """Whether the rows are respondents, with the time of their answer or a grid question."""
    has_grid = _repeats_any([parts[0] for column in table.columns if (parts := grid_question(column.name))])
    is_timed, sample = _is_timed(table), table.find("sample")
    if not (has_grid or is_timed):
        return False
    if is_timed and (has_grid or _has_headed_grid(table)) and not _has_raters(table):
        return True
    if (rating := table.find("rating")) and not is_marks(rating):
        return False
    # A form may be filled in once for each sample.
    return not sample or (
        repeats(sample) and not (table.find("rater") or table.find("adjective") or _has_raters(table))
    )


def _has_headed_grid(table: Table) -> bool:
    """A title above the header makes groups too, but those take in the columns of labels."""
    labels = {column.group for column in table.columns if table.role(column) in ("sample", "rater", "timestamp")}
    return labels == {""} and _repeats_any([column.group for column in table.columns if column.group])


def _repeats_any(texts: list[str]) -> bool:
    return len(set(texts)) < len(texts)


def repeats(column: Column) -> bool:
    return _repeats_any(column.cells.texts())


def _is_timed(table: Table) -> bool:
    """In any language, Google Forms starts with a time, and Microsoft Forms with a number and two times."""
    if table.find("timestamp"):
        return True
    starts = [column.cells[:3].texts() for column in table.columns[:3]]
    are_times = [bool(texts) and all(map(_MOMENT.fullmatch, texts)) for texts in starts]
    return (are_times[0] or are_times[1:] == [True, True]) and not _has_raters(table)


def _has_raters(table: Table) -> bool:
    return role_of(family([column.name for column in table.columns if not table.role(column)]) or "") == "rater"


def read_answers(table: Table, scale: Scale) -> Table:
    """The table with its worded answers as numbers, and its grid questions as a two-row header."""
    levels, export, headers = answer_numbers(scale), is_export(table), {column.name for column in table.columns}

    def read(column: Column) -> Column:
        is_answers = table.role(column) in (None, "rating") or (export and column.group)
        if (
            not is_answers
            or (column.cells.is_plain and not export)
            or (column is table.columns[0] and _names_rows(column, levels))
        ):
            return column
        parts = grid_question(column.name) if export else None
        # A quiz has 'Question [Feedback]' beside 'Question'. Without that, Feedback is a row of a grid.
        group, name = parts if parts and not (is_marks(column) and parts[0] in headers) else (column.group, column.name)
        return replace(column, name=name, group=group, cells=as_numbers(column.cells, levels, codes=export))

    header = table.header
    if header is not None and levels and sum(answer_key(text) in levels for text in header.texts()) * 2 > len(header):
        header = as_numbers(header, levels)  # it is a row of answers
    columns = tuple(map(read, table.columns))
    return (
        table if columns == table.columns and header is table.header else replace(table, columns=columns, header=header)
    )


def answer_numbers(scale: Scale) -> dict[str, int]:
    return dict(zip(map(answer_key, scale.words), scale.values, strict=False))


def _names_rows(column: Column, levels: dict[str, int]) -> bool:
    """Names such as '1 - Kettle' are no answers."""
    texts = column.cells[:50].texts()
    return len(set(texts)) == len(texts) > 1 and not any(answer_key(text) in levels for text in texts)


def refuse_unknown_words(table: Table, ratings: list[Column], scale: Scale, is_survey: bool) -> None:
    """Columns that share a few words are answers, and their order cannot be guessed."""
    rated = set(ratings)
    others = [column for column in table.columns if column not in rated and table.role(column) in (None, "rating")]
    if is_survey and any(column.group for column in ratings):  # single questions are no rivals to a grid
        others = [column for column in others if column.group]
    worded = {column: words for column in others if column.is_text and 0 < len(words := _words(column.cells)) <= 11}
    columns_with = Counter(word for words in worded.values() for word in words)
    grids = Counter(column.group for column in worded if column.group)
    sharing = [
        column
        for column, words in worded.items()
        if table.role(column) or grids[column.group] > 1 or any(columns_with[word] > 1 for word in words)
    ]
    vocabulary = list(dict.fromkeys(word for column in sharing for word in worded[column]))
    is_yes_or_no = len(vocabulary) <= 2 and len(ratings) > 1
    if len(sharing) <= len(ratings) or len(vocabulary) > 11 or is_yes_or_no:
        return
    first = sharing[0]
    known = "is not one of the answers that were listed" if scale.words else "is an answer in words"
    commas = " but none within them" * any("," in word for word in vocabulary)
    raise first.error(
        int(np.argmax(first.cells.kinds == TEXT)),
        f"{known} (the table has {listed(list(map(quoted, vocabulary)), 11)}); list all the answers from low to high, "
        f"with commas between them{commas}, as the scale, or give that list as --levels",
    )


def _words(cells: Cells) -> list[str]:
    return list(dict.fromkeys(map(label, cells.values[cells.kinds == TEXT][:1000].tolist())))


def rows_are_adjectives(questions: list[str], rows: list[str]) -> bool:
    """Whether each question is about one sample, with a row an adjective, rather than the other way round."""

    def sounds_like_samples(names: list[str]) -> int:
        distinct = set(names)
        has_poles = all(map(poles_in, distinct))
        is_numbered = all(_NUMBER_OR_LETTER.search(name) for name in distinct)
        is_called_so = all(
            any(role_of(word) == "sample" for word in re.findall(r"[^\W\d]+", name)) for name in distinct
        )
        return 2 * is_called_so + is_numbered - 3 * has_poles

    return sounds_like_samples(questions) > sounds_like_samples(rows)
