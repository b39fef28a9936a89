"""Tables of ratings: which columns hold them, and what the others are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlbridge.core.arrays import text_column
from xlbridge.core.errors import InputError, Question
from xlbridge.core.messages import Setting, say, say_later
from xlbridge.core.text import listed, quoted
from xlbridge.tables import column_types as types
from xlbridge.tables.cells import NUMBER, TEXT, Cells
from xlbridge.tables.column import Column
from xlbridge.tables.detect import axes, keys, pairs, rows, surveys, totals, worded, words
from xlbridge.tables.detect.columns import LABELS, NOTHING, REMARKS, typed
from xlbridge.tables.names import family, fold, stem
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.scale import Scale
from xlbridge.tables.schema import Clues, Schema
from xlbridge.tables.table import Table

NO_RATINGS, ABOUT_RATERS = say("not being ratings"), say("facts about the raters")
_BESIDE = ("background", "export", "timestamp", "class", "sitting", "label")
_ROWS_SEEN = 600
_FEWEST_REPEATS = 8


def fits(table: Table, schema: Schema, clues: Clues) -> bool:
    """Whether a sheet is meant to hold ratings, however many of them are wrong."""
    hints = [words.hint(column.name) for column in table.columns]
    if words.hint(table.origin.sheet) == "design":
        return False
    if {"rating", "sample"} <= set(hints) or words.hint(
        family([column.name for column in table.columns]) or ""
    ) == "rater":
        return True
    table = typed(
        table if len(table.rows) else table.without_header(Entry((), say("the first row is like those under it")))
    )
    columns = [
        worded.as_ratings(each, clues.scale) for each, hinted in zip(table.columns, hints, strict=True) if not hinted
    ]
    rated = [column for column in columns[len(columns) > 2 :] if _is_rated(column, clues.scale)]
    if surveys.is_export(table):
        return bool(rated) or "timestamp" in hints
    return len(rated) * 2 >= len(columns) - 1 and sum(column.cells.count(NUMBER) for column in rated) > 1


def assign(table: Table, schema: Schema, clues: Clues) -> Table:
    scale, table = clues.scale, typed(rows.without_totals(table, clues.names))
    if not len(table.rows):
        raise _no_ratings(table)
    _check_one_study(clues.options["sheets_found"])
    if rating := table.find("rating"):
        table = replace(table.with_entry(rating, Entry.stated(DATA, "column")), only="column")
    is_survey = surveys.is_export(table) and clues.options.get("raters_in") != "columns"
    table = _with_answers(surveys.with_grids(table) if is_survey else table, scale, is_survey)
    table = _with_pairs_joined(table, clues)
    labels = (
        [keys.filled_down(column) for column in keys.candidates(table, scale)]
        if not is_survey
        else _survey_labels(table)
    )
    table = table.replacing([*labels, *map(keys.filled_down, table.with_role(*keys.AXES))])
    own_keys = keys.choose(table, labels, is_survey)
    table = table.assign(own_keys, "key", "")
    rated = [column for column in table.free if column not in labels and _is_rated(column, scale)]
    ranks = {column for grid in surveys.grids_of(table) if surveys.is_ranking(grid) for column in grid}
    is_gridded = is_survey and any(column.group for column in table.free)
    rivals = [column for column in table.free if column.group or not (is_gridded or words.hint(column.name) in _BESIDE)]
    worded.refuse_unknown_words(
        [*rivals, *(key for key in own_keys if not words.hint(key.name) and not table.is_given(key))],
        [*table.data, *(column for column in rated if (column.group or not is_gridded) and column not in ranks)],
        scale,
    )
    table = surveys.without_other_questions(table.ignoring(labels, LABELS), rated, is_survey)
    table = _without_others(table, scale, is_survey)
    table = totals.without_total_columns(table, table.with_role(None, DATA))
    table = _without_background(table, own_keys, scale)
    table = _with_the_rest_as_ratings(table, own_keys, scale, is_survey)
    if not table.data:
        raise _no_ratings(table)
    if is_survey:
        table = table.replacing(surveys.in_grids(table.data))
    table = axes.assign(table, own_keys, clues, is_survey)
    if is_survey and own_keys:
        table = table.stating(rows_are=Entry("response", say("the table is a survey's export")))
    if table.fact(axes.COLUMNS) == "rater":
        table = _without_facts(table, scale)
        _check_raters(table, scale)
    return _named(_with_samples_named(table, clues) if is_survey else table)


def _no_ratings(table: Table) -> InputError:
    return table.origin.error(
        say("the table holds no ratings"), say("give numbers, with a row a sample and a column a rater")
    )


def _check_one_study(sheets: Sequence[Table]) -> None:
    """Its sheets share some of their headers of ratings, or number them alike."""
    headers = (
        [[column.name for column in each.columns if words.hint(column.name) in (None, "rating")] for each in sheets]
        if len(sheets) > 1
        else []
    )
    if not all(
        set(headers[0][1:] or headers[0]) & set(own) or family(headers[0]) == family(own) is not None
        for own in headers[1:]
    ):
        raise not_one_study(sheets)


def not_one_study(sheets: Sequence[Table]) -> InputError:
    problem = say(
        "the sheets {sheets} all look like ratings, but not of one study",
        sheets=listed([quoted(each.origin.sheet) for each in sheets]),
    )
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

    table = table.replacing(
        worded.as_ratings(each, scale, is_survey) for each in table.with_role(None, DATA) if may_be_answers(each)
    )
    return table if scale.words else table.replacing(worded.by_their_pairs(table.with_role(None, DATA), scale))


def _with_pairs_joined(table: Table, clues: Clues) -> Table:
    """As on a paper form: a row has one adjective before its ratings, and the opposite after them."""
    worded_columns = [column for column in table.with_role(None, "adjective", "opposite") if keys.is_wordy(column)]
    right = table.find("opposite") or table.columns[-1]
    rated = [column.position for column in table.with_role(None, DATA) if not column.is_text]
    before = [column for column in worded_columns if rated and column.position < rated[0]]
    if (
        not (left := table.find("adjective") or next(reversed(before), None))
        or right not in worded_columns
        or right is left
    ):
        return table
    if not table.is_given(right):
        is_headed_so = [words.meaning("ends", column.name) for column in (left, right)] == ["left", "right"]
        is_unheaded = not right.name or fold(right.name) == fold(left.name) or words.hint(right.name) == "adjective"
        is_full = (
            bool(right.cells.kinds.all())
            and right.distinct == left.distinct
            and max(map(len, right.cells.texts())) < 25
        )
        if not is_full or words.hint(left.name) in ("sample", "rater") or not (is_headed_so or is_unheaded):
            return table
    both = Cells.of(text_column(list(map(pairs.joined, left.cells.texts(), right.cells.texts()))))
    reason = say("the two words of a pair stand on either side of its ratings")
    return table.replacing([replace(left, cells=both)]).assign([right], "opposite", reason)


def _survey_labels(table: Table) -> list[Column]:
    """A form may be filled in once for each sample, which one of its questions then names."""
    if len({column.group for column in table.free if column.group}) > 1:
        return []
    return [
        column
        for column in table.free
        if not column.group
        and words.hint(column.name) in keys.AXES
        and (column.is_text or table.types[column.position] == types.LABEL)
    ]


def _without_others(table: Table, scale: Scale, is_survey: bool) -> Table:
    """Leave out what is plainly no ratings. A rater's column with bad cells stays, for an error to name them."""
    kin = family([column.name for column in table.free])
    rated = [
        column.position
        for column in table.with_role(None, DATA)
        if not column.is_text and not keys.is_off_scale(column, scale)
    ]
    found: dict[str, list[Column]] = {REMARKS: [], NO_RATINGS: [], NOTHING: [], totals.SUMMARY: []}
    for column in table.free:
        hinted, kind = words.hint(column.name), table.types[column.position]
        if (kin is not None and stem(column.name) == kin) or (is_survey and column.group) or not rated:
            continue
        is_last = column.position > rated[-1]
        if (
            not column.cells.count(NUMBER)
            and column.is_text
            and (hinted or (is_last and (keys.is_wordy(column) or kind == types.REMARK)))
        ):
            found[REMARKS].append(column)
        elif hinted == "class" and column.position >= rated[-1] and _holds_classes(column, table.free):
            found[totals.SUMMARY].append(column)
        elif kind == types.EMPTY and (hinted or (is_last and kin is not None) or column.position < rated[0]):
            found[NOTHING].append(column)
        elif (
            column.position not in rated
            and not column.is_text
            and (
                (hinted and hinted != "rating")
                or (column.position < rated[0] and keys.is_off_scale(column, scale.widened()) and len(rated) > 1)
            )
        ):
            found[NO_RATINGS].append(column)
    for reason, columns in found.items():
        table = table.ignoring(columns, reason)
    return table


def _holds_classes(column: Column, columns: Sequence[Column]) -> bool:
    """As DECISION_CLASS gives them: 0 to 3 beside higher ratings, with those of class 3 above those of class 1."""
    numbers = column.cells.numbers
    sums = np.nansum(
        [each.cells.numbers for each in columns if each.position < column.position and not each.is_text]
        or [0 * numbers],
        axis=0,
    )
    low, high = sums[numbers == 1], sums[numbers == 3]
    return not (numbers > 3).any() and len(low) > 0 and len(high) > 0 and low.max() < high.min()


def _without_background(table: Table, own_keys: Sequence[Column], scale: Scale) -> Table:
    """An age band is the same in all of a rater's rows, and an order of showing has each place once in them."""
    free = table.free
    if len(own_keys) < 2 or len(free) + len(table.data) < 2:
        return table
    found: dict[Column, str] = {}
    last_key = max(key.position for key in own_keys)
    for varying in own_keys:
        others = [key for key in own_keys if key is not varying]
        is_of_raters = words.hint(varying.name) != "rater" and table.role(varying) != "rater"
        group = keys.groups(others, len(table.rows))
        seen = np.argsort(group, kind="stable")[:_ROWS_SEEN]
        starts = np.flatnonzero(np.diff(group[seen], prepend=-1))
        places = np.arange(len(seen)) - np.repeat(starts, np.diff([*starts, len(seen)]))
        for column in free if places.any() else ():
            numbers = column.cells.numbers[seen]
            is_constant = bool((numbers[1:] == numbers[:-1])[places[1:] > 0].all())
            is_order = (
                places.max() > 1
                and (numbers[np.lexsort((numbers, group[seen]))] == places + 1)[: starts[-1] or None].all()
            )
            is_marked = column.position < last_key or words.hint(column.name) in _BESIDE
            is_proved = is_of_raters and np.count_nonzero(places) >= _FEWEST_REPEATS and column.distinct > 1
            if is_constant and (is_marked or is_proved):
                found[column] = ABOUT_RATERS if is_of_raters else say("facts about the samples")
            elif is_order and (
                is_marked or (is_proved and keys.groups([varying, column], 0).max() >= varying.distinct)
            ):
                found[column] = say("the order of showing")
    if len(found) == len(free) and not table.data:  # then at least some of them are the ratings
        found = {column: reason for column, reason in found.items() if words.hint(column.name) in _BESIDE}
    for column, reason in found.items():
        table = table.ignoring([column], reason)
    return table


def _with_the_rest_as_ratings(table: Table, own_keys: Sequence[Column], scale: Scale, is_survey: bool) -> Table:
    """What is left looks like ratings. Where its header says otherwise and its values allow that, ask."""
    free, reason = table.free, say("its values are on the scale")
    headed = [column for column in free if words.hint(column.name) == "rating"]
    hints = {words.hint(key.name) for key in own_keys} | {table.role(key) for key in own_keys}
    if len(headed) == 1 and len(free) > 1 and {"sample", "rater", "adjective"} <= hints:
        table, free = table.assign(headed, DATA, reason).ignoring(free, NO_RATINGS), headed
    plain = [column.position for column in free if words.hint(column.name) not in _BESIDE]
    for column in free if plain and len(free) > 1 and not table.only else ():
        if fold(column.name) == "rating" and len(own_keys) > 1:
            raise table.origin.error(
                say("the column {title} may hold all the ratings, or be one of several", title=column.title),
                say("give {setting} if it holds them all", setting=table.setting("column", column, "rating")),
                say("give {setting} if the others are ratings too", setting=table.setting("column", column, DATA)),
                kind=Question,
            )
        if column.position in plain or column.group or plain[0] < column.position < plain[-1]:
            continue
        numbers = np.unique(column.cells.numbers[column.cells.kinds == NUMBER])
        if is_survey and len(numbers) == 1 and words.hint(column.name) == "export":
            table = table.ignoring([column], NO_RATINGS)
        elif len(numbers) <= 2 or (is_survey and words.hint(column.name) == "background"):
            raise table.ask_about_column(
                column, say("the column {title} may be ratings or something else", title=column.title)
            )
    table = table.assign(table.free, DATA, reason)
    if len(table.data) == 1 and _is_long(table, own_keys):
        return table.stating(layout=Entry("long", say("one column holds all the ratings")))
    return table


def _is_long(table: Table, own_keys: Sequence[Column]) -> bool:
    """Whether the only column of ratings holds them all, rather than those of one rater or on one adjective."""
    name, size = table.data[0].name, len(table.rows)
    if (
        table.only == "column"
        or words.hint(name) == "rating"
        or (own_keys and keys.groups(own_keys, size).max() < size / 2)
    ):
        return True
    return any("adjective" in (words.hint(key.name), table.role(key)) for key in own_keys) or (
        not name and len(own_keys) > 1
    )


def _without_facts(table: Table, scale: Scale) -> Table:
    """A row such as Age or Sex, over or under the samples."""
    last, found = len(table.rows) - 1, []
    headed = [
        at for at in rows.edges(table) if (at < 3 or at > last - 3) and words.hint(table.row_label(at)) == "background"
    ]
    for at in headed if len(headed) <= last else ():
        numbers = np.array([column.cells.numbers[at] for column in table.data])
        if scale.holds(numbers).sum() * 2 < len(numbers) - sum(not column.cells.kinds[at] for column in table.data):
            found.append(at)
        elif np.nanmax(numbers, initial=0) <= 2 and table.rows[at] not in table.kept:
            raise table.ask_about_row(at, say_later("{cell}, {value}, may be data or may describe the raters"))
    return table.leaving_out(found, ABOUT_RATERS)


def _check_raters(table: Table, scale: Scale) -> None:
    """Refuse numbers that would pass for raters: a table of counts, or an odd column such as a price band."""
    raters = table.data
    names, kin = [column.name for column in raters], family([column.name for column in raters])
    if all(names) and len(set(names)) > 1 and min(Counter(names).values()) > 1 and not raters[-1].group:
        problem = say("the header {title} stands twice, as if for two tables", title=raters[0].title)
        raise table.origin.error(problem, say("keep one of them"), table.origin.narrowing)
    if table.pointed or table.only:
        return
    if all(names) and len(raters) == scale.points and kin is None and len(table.rows) > 2:
        sums = np.nansum([column.cells.numbers for column in raters], axis=0)
        if np.ptp(sums) <= 1:
            problem = say(
                "every row adds up to about {total:g}, like counts of the raters who gave each point", total=sums[0]
            )
            raise table.origin.error(
                problem,
                say("give each rater's own rating"),
                say("point to them with {--range} if these are ratings"),
                kind=Question,
            )
    for column in raters if any(names) else ():
        is_odd = len(names) > 3 and kin is not None and stem(column.name) is None
        if not table.is_given(column) and (
            not column.name or is_odd or words.meaning("ends", column.name) == "overall"
        ):
            question = table.ask_about_column(
                column,
                say(
                    "the column {title} is headed unlike the raters' columns, so it may not be a rater",
                    title=column.title,
                ),
            )
            raise table.origin.error(
                question.problem, *question.remedies, say("point to the ratings with {--range}"), kind=Question
            )


def _with_samples_named(table: Table, clues: Clues) -> Table:
    if table.fact(axes.GROUPS) == "sample":
        names = surveys.sample_names([column.group for column in table.data], clues.names)
        return table.replacing(replace(each, group=names.get(each.group, each.group)) for each in table.data)
    names = (
        surveys.sample_names([column.name for column in table.data], clues.names)
        if table.fact(axes.COLUMNS) == "sample"
        else {}
    )
    return table.replacing(replace(each, name=names.get(each.name, each.name)) for each in table.data)


def _named(table: Table) -> Table:
    """The table with its layout's name. A ranking is refused, as its 1 is the best."""
    across = table.fact(axes.COLUMNS)
    if across == "sample" and not table.only and not table.pointed and surveys.is_ranking(table.data):
        raise table.origin.error(
            say("each row has 1, 2, 3 and so on once, so these may be ranks rather than ratings"),
            say("give a table of ratings"),
            say(
                "give {setting} if these are ratings",
                setting=Setting("use", f"{table.data[0].letter}:{table.data[-1].letter}"),
            ),
            kind=Question,
        )
    asked = list(dict.fromkeys(column.group for column in table.data))
    if across == "sample" and len(asked) > 1 and all(asked) and not table.fact(axes.GROUPS):
        table = table.noting(
            say(
                "The rows of {questions} were all read as samples, rated on one adjective.",
                questions=listed(list(map(quoted, asked))),
            )
        )
    if across is None:
        return table.stating(layout=Entry("long", say("one column holds all the ratings")))
    if across == "adjective" and not table.fact(axes.GROUPS):
        name = "adjectives in columns"
    elif table.find("adjective") and not table.with_role("sample", "rater"):
        name = "adjectives in rows"
    else:
        name = "raters in columns" if "rater" in (across, table.fact(axes.GROUPS)) else "raters in rows"
    return table.stating(layout=replace(table.facts[axes.COLUMNS], value=name))
