"""Tables of ratings: which columns hold them, and which say whose they are."""

from collections.abc import Sequence
from dataclasses import replace

from xlbridge.core.errors import InputError, Question
from xlbridge.core.messages import say
from xlbridge.core.text import listed, quoted
from xlbridge.tables import column_types as types
from xlbridge.tables.cells import NUMBER, TEXT
from xlbridge.tables.column import Column
from xlbridge.tables.detect import axes, bystanders, keys, lookalikes, paper_forms, rows, surveys, totals, worded, words
from xlbridge.tables.detect.columns import LABELS, typed
from xlbridge.tables.names import family, fold
from xlbridge.tables.overrides import matching, only_one
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.scale import Scale
from xlbridge.tables.schema import Clues, Schema
from xlbridge.tables.table import Table

_ROWS_SEEN = 600


def fits(table: Table, schema: Schema, clues: Clues) -> bool:
    """Whether a sheet is meant to hold ratings, however many of them are wrong."""
    names = [column.name for column in table.columns]
    hints = list(map(words.hint, names))
    if words.hint(table.origin.sheet) == "design":
        return False
    if {"rating", "sample"} <= set(hints) or words.hint(family(names) or "") == "rater":
        return True
    if not len(table.rows):
        table = table.without_header(Entry((), say("the first row is like those under it")))
    table = typed(table)
    columns = [worded.as_ratings(each, clues.scale) for each in table.columns if not words.hint(each.name)]
    rated = [column for column in columns[len(columns) > 2 :] if _is_rated(column, clues.scale)]
    if surveys.is_export(table):
        return bool(rated) or "timestamp" in hints
    return len(rated) * 2 >= len(columns) - 1 and sum(column.cells.count(NUMBER) for column in rated) > 1


def assign(table: Table, schema: Schema, clues: Clues) -> Table:
    if by := clues.options.get("by"):
        table = _with_segments(table, by)
    scale, table = clues.scale, typed(rows.without_totals(table, clues.names))
    if not len(table.rows):
        raise _no_ratings(table)
    _check_one_study(clues.options["sheets_found"])
    if rating := table.find("rating"):
        table = replace(table.with_entry(rating, Entry.stated(DATA, "column")), only="column")
    is_survey = surveys.is_export(table) and clues.options.get("raters_in") != "columns"
    table = _with_answers(surveys.with_grids(table) if is_survey else table, scale, is_survey)
    table, own_keys = _with_keys(paper_forms.with_both_words(table, scale), scale, is_survey)
    table = bystanders.without_others(table, scale, is_survey)
    table = totals.without_total_columns(table, table.with_role(None, DATA))
    table = bystanders.without_background(table, own_keys)
    table = _with_the_rest_as_ratings(table, own_keys, is_survey)
    if is_survey:
        table = table.replacing(surveys.in_grids(table.data))
    table = axes.assign(table, own_keys, clues, is_survey)
    if is_survey and own_keys:
        table = table.stating(rows_are=Entry("response", say("the table is a survey's export")))
    if table.fact(axes.COLUMNS) == "rater":
        table = bystanders.without_facts(table, scale)
        lookalikes.check_raters(table, scale)
    elif table.fact(axes.COLUMNS) == "sample":
        lookalikes.check_samples(table)
    return _with_layout(_with_samples_named(table, clues) if is_survey else table)


def _with_segments(table: Table, by: str) -> Table:
    """`by` is the header of a column, or the label of a row where each rater has a column."""
    if not matching(table, by):
        for at in rows.edges(table):
            if fold(table.row_label(at)) == fold(by):
                cells = tuple(replace(column.keep(slice(at, at + 1)), name=by) for column in table.columns)
                return replace(table.leaving_out([at], Entry.stated(None, "by").reason, given=True), segment_row=cells)
    column = only_one(table, by, "by")
    if table.role(column) not in (None, DATA):
        problem = say("{--by} names {title}, which another option gives another role", title=column.title)
        raise table.origin.error(problem, say("give it only one"))
    hints = [words.hint(each.name) for each in table.columns]
    if (hinted := words.hint(column.name)) in keys.AXES and hints.count(hinted) == 1 and not table.find(str(hinted)):
        problem = say("{--by} names {title}, which says what each rating is of or whose it is", title=column.title)
        raise table.origin.error(problem, say("give it a column that describes the raters, such as their age"))
    return table.with_entry(column, Entry.stated("segment", "by"))


def _no_ratings(table: Table) -> InputError:
    return table.origin.error(
        say("the table holds no ratings"), say("give numbers, with a row a sample and a column a rater")
    )


def _check_one_study(sheets: Sequence[Table]) -> None:
    """Its sheets share some of their headers of ratings, or number them alike."""

    def headers(table: Table) -> list[str]:
        return [column.name for column in table.columns if words.hint(column.name) in (None, "rating")]

    for other in sheets[1:]:
        first, own = headers(sheets[0]), headers(other)
        is_numbered_alike = family(first) is not None and family(first) == family(own)
        if set(first[1:] or first).isdisjoint(own) and not is_numbered_alike:
            raise not_one_study(sheets)


def not_one_study(sheets: Sequence[Table]) -> InputError:
    names = listed([quoted(each.origin.sheet) for each in sheets])
    problem = say("the sheets {sheets} all look like ratings, but not of one study", sheets=names)
    return Question(problem, say("choose one with {--sheet}"), file=sheets[0].origin.file)


def _is_rated(column: Column, scale: Scale) -> bool:
    cells = column.cells[:_ROWS_SEEN] if len(column.cells) > _ROWS_SEEN else column.cells
    return bool(scale.widened().holds(cells.numbers).sum() * 2 > cells.count(NUMBER, TEXT))


def _with_answers(table: Table, scale: Scale, is_survey: bool) -> Table:
    """Names such as '1 - Kettle' are no answers, as they all differ."""

    def may_be_answers(column: Column) -> bool:
        if column.cells.is_plain or column.is_index or table.types[column.position] in (types.DATE, types.EMPTY):
            return False
        if table.role(column) == DATA or column.group:
            return True
        is_named = words.hint(column.name) in keys.AXES and (column.is_text and not scale.words)
        is_first = column is table.columns[0] and table.types[column.position] == types.LABEL
        return not is_named and (not is_first or bool({*column.cells[:9].texts()} & {*scale.words}))

    answers = filter(may_be_answers, table.with_role(None, DATA))
    table = table.replacing(worded.as_ratings(each, scale, is_survey) for each in answers)
    return table if scale.words else table.replacing(worded.by_their_pairs(table.with_role(None, DATA), scale))


def _with_keys(table: Table, scale: Scale, is_survey: bool) -> tuple[Table, list[Column]]:
    """The table without its other labels and a survey's other questions, and the columns that tell its rows apart."""
    labels = surveys.labels(table) if is_survey else list(map(keys.filled_down, keys.candidates(table, scale)))
    table = table.replacing([*labels, *map(keys.filled_down, table.with_role(*keys.AXES))])
    own_keys = keys.choose(table, labels, is_survey)
    table = table.assign(own_keys, "key", "")
    rated = [column for column in table.free if column not in labels and _is_rated(column, scale)]
    ranks = {column for grid in surveys.grids_of(table) if surveys.is_ranking(grid) for column in grid}
    is_gridded = is_survey and any(column.group for column in table.free)
    unread = [column for column in table.free if column.group or not (is_gridded or bystanders.is_headed_so(column))]
    unread += [key for key in own_keys if not words.hint(key.name) and not table.is_given(key)]
    read = [column for column in rated if (column.group or not is_gridded) and column not in ranks]
    worded.refuse_unknown_words(unread, [*table.data, *read], scale)
    return surveys.without_other_questions(table.ignoring(labels, LABELS), rated, is_survey), own_keys


def _with_the_rest_as_ratings(table: Table, own_keys: Sequence[Column], is_survey: bool) -> Table:
    reason = say("its values are on the scale")
    headed = [column for column in table.free if words.hint(column.name) == "rating"]
    hints = {words.hint(key.name) for key in own_keys} | {table.role(key) for key in own_keys}
    if len(headed) == 1 and {"sample", "rater", "adjective"} <= hints:
        table = table.assign(headed, DATA, reason).ignoring(table.free, bystanders.NO_RATINGS)
    elif not table.only:
        table = bystanders.without_doubtful(table, own_keys, is_survey)
    table = table.assign(table.free, DATA, reason)
    if not table.data:
        raise _no_ratings(table)
    if len(table.data) == 1 and _is_long(table, own_keys):
        return table.stating(layout=Entry("long", say("one column holds all the ratings")))
    return table


def _is_long(table: Table, own_keys: Sequence[Column]) -> bool:
    """Whether the only column of ratings holds them all, rather than those of one rater or on one adjective."""
    name, size = table.data[0].name, len(table.rows)
    if table.only == "column" or words.hint(name) == "rating":
        return True
    keys_repeat = bool(own_keys) and keys.groups(own_keys, size).max() < size / 2
    has_adjectives = any("adjective" in (words.hint(key.name), table.role(key)) for key in own_keys)
    return keys_repeat or has_adjectives or (not name and len(own_keys) > 1)


def _with_samples_named(table: Table, clues: Clues) -> Table:
    if table.fact(axes.GROUPS) == "sample":
        names = surveys.sample_names([column.group for column in table.data], clues.names)
        return table.replacing(replace(each, group=names.get(each.group, each.group)) for each in table.data)
    if table.fact(axes.COLUMNS) == "sample":
        names = surveys.sample_names([column.name for column in table.data], clues.names)
        return table.replacing(replace(each, name=names.get(each.name, each.name)) for each in table.data)
    return table


def _with_layout(table: Table) -> Table:
    across, over = table.fact(axes.COLUMNS), table.fact(axes.GROUPS)
    asked = list(dict.fromkeys(column.group for column in table.data))
    if across == "sample" and len(asked) > 1 and all(asked) and not over:
        questions = listed(list(map(quoted, asked)))
        note = say("The rows of {questions} were all read as samples, rated on one adjective.", questions=questions)
        table = table.noting(note)
    if across is None:
        return table.stating(layout=Entry("long", say("one column holds all the ratings")))
    if across == "adjective" and not over:
        name = "adjectives in columns"
    elif table.find("adjective") and not table.with_role("sample", "rater"):
        name = "adjectives in rows"
    else:
        name = "raters in columns" if "rater" in (across, over) else "raters in rows"
    return table.stating(layout=replace(table.facts[axes.COLUMNS], value=name))
