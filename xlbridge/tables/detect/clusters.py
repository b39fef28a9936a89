"""The column that says which rows belong together, such as the ID of a person who has several."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlbridge.core.arrays import Array, repeated
from xlbridge.core.messages import say
from xlbridge.tables import column_types as types
from xlbridge.tables.cells import EMPTY, NUMBER
from xlbridge.tables.column import Column
from xlbridge.tables.detect import words
from xlbridge.tables.detect.codes import code_hint
from xlbridge.tables.detect.columns import FEW, LABELS, label_hint
from xlbridge.tables.detect.drift import with_drift
from xlbridge.tables.names import family, words_of
from xlbridge.tables.overrides import only_one
from xlbridge.tables.reading import DATA, LEFT_OUT, Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

_ROLE = "cluster"
_FEWEST_GROUPS = 5
_FEWEST_IN_PANEL = 10
_MANY_GROUPS = 30
_REPEATS = 0.05  # a smaller share of the rows may be slips
_PAIRS_SEEN = 300
_FEWEST_CHANCES = 8  # so many pairs of rows would differ in a trait, if it were none
_MOST_UNHINTED = 30
_MOST_TIMES = 100
_STEADY = 0.2  # the share of its variance that a trait may have within the groups
_TIMES = (types.NUMBER, types.DATE)


def with_cluster(table: Table, labels: Collection[Column], clues: Clues) -> Table:
    """`labels` are the columns that explain nothing in any case. Of several IDs, that which matters most is taken.

    An ID that the user gave another role keeps it, and groups the rows all the same.
    """
    wanted = clues.options.get("cluster")
    if wanted is not None:
        return table if wanted.strip().casefold() == "none" else _with_stated(table, only_one(table, wanted, _ROLE))
    response = table.find("response")
    if response is None or table.find(_ROLE):
        return table
    stated = [column for column in table.data if _hint(column) == "id"]
    possible = [column for column in (*table.with_role(None, LEFT_OUT, "label"), *stated) if _may_be_id(table, column)]
    plain = [column for column in possible if column not in labels and not _hint(column)][_MOST_UNHINTED:]
    found = []
    for column in possible:
        groups = _Groups(table, column)
        if column not in plain and (reason := _reason(groups, column in labels) or _as_panel(groups, response)):
            found.append((groups, reason))
        elif _hint(column) == "id" and groups.count < _FEWEST_GROUPS and groups.traits():
            table = replace(table, types={**table.types, column.position: types.CATEGORY})  # too few to be clusters
    if not found:
        return with_drift(table, response)
    best, reason = max(found, key=lambda each: each[0].dependence(response))
    if table.role(best.column):
        name = next(name for name, column in table.named().items() if column is best.column)
        table = table.stating(cluster=Entry(name, reason))
    table = table.assign([best.column], _ROLE, reason)
    return table.ignoring((groups.column for groups, _ in found if _hint(groups.column) == "id"), LABELS)


def _with_stated(table: Table, column: Column) -> Table:
    if table.role(column) not in (None, LEFT_OUT, _ROLE):
        problem = say("{title} cannot both group the rows and be in the model", title=column.title)
        raise table.origin.error(problem, say("give {--cluster} another column"), say("leave it out of the model"))
    return table.with_entry(column, Entry.stated(_ROLE, _ROLE))


def _may_be_id(table: Table, column: Column) -> bool:
    kind = table.types[column.position]
    if column.is_index:
        return _hint(column) == "id"
    if kind == types.NUMBER:
        is_time = words.hint(column.name) in ("background", "sitting")
        return not is_time and not (column.cells.numbers[:_PAIRS_SEEN] % 1 > 0).any()
    return kind in (types.LABEL, types.CATEGORY)


def _may_explain(table: Table, column: Column) -> bool:
    return table.role(column) == DATA or (table.role(column) is None and not table.only)


def _hint(column: Column) -> str | None:
    """'id' for 'Flat ID' or 'Patient', and 'name' for a header that may head an ID, such as 'Model name'."""
    if code_hint(column.name) == "place":
        return None
    hint = label_hint(column.name)
    if hint == "id" or words.hint(column.name) == "rater" or words.hint(column.name, "individuals"):
        return "id"
    # 'Number of rooms' and 'Rooms number' are counts.
    return "name" if hint and (column.is_text or len(words_of(column.name)) == 1) else None


@dataclass(frozen=True)
class _Groups:
    """The groups of rows that share a value of `column`."""

    table: Table
    column: Column

    @cached_property
    def rows(self) -> Array:
        return np.flatnonzero(self.column.cells.kinds != EMPTY)

    @cached_property
    def codes(self) -> Array:
        cells = self.column.cells
        values = cells.numbers if cells.is_plain else self.column.factorised[0]
        return np.asarray(np.unique_inverse(values[self.rows])[1])

    @cached_property
    def count(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    def traits(self) -> list[Column]:
        """The columns that vary between the groups but not within them, as a person's height does."""
        again, earlier = repeated(self.codes)
        step = len(again) // _PAIRS_SEEN + 1
        again, earlier = self.rows[again[::step]], self.rows[earlier[::step]]
        strangers = np.random.default_rng(0).permutation(earlier)
        found = []
        for other in self.table.columns:
            if other is self.column or self.table.role(other) == "response":
                continue
            is_known = (other.cells.kinds[again] != EMPTY) & (other.cells.kinds[earlier] != EMPTY)
            own, values = other.cells.values[again[is_known]], other.cells.values
            by_chance = np.count_nonzero(own != values[strangers[is_known]])
            if by_chance >= _FEWEST_CHANCES and np.count_nonzero(own != values[earlier[is_known]]) <= by_chance // 20:
                found.append(other)
        return found

    def heirs(self) -> list[Column]:
        """The measured traits among the predictors, which take the groups' credit if the column is left out."""
        return [trait for trait in self.traits() if _may_explain(self.table, trait) and self.is_measured(trait)]

    def steady_numbers(self) -> list[Column]:
        """The numbers that vary far more between the groups than within them, as a person's weight does."""
        found = []
        for other in self.table.columns:
            if other is self.column or self.table.types[other.position] != types.NUMBER:
                continue
            is_known = other.cells.kinds[self.rows] == NUMBER
            numbers = other.cells.numbers[self.rows[is_known]].astype(float).clip(-1e100, 1e100)
            groups, codes = np.unique_inverse(self.codes[is_known])
            if _may_explain(self.table, other) and len(numbers) >= 2 * len(groups) > 0:
                within = numbers - (np.bincount(codes, numbers) / np.bincount(codes))[codes]
                if within @ within / (len(numbers) - len(groups)) < _STEADY * numbers.var():
                    found.append(other)
        return found

    def is_measured(self, trait: Column) -> bool:
        """Whether a trait is a number of its own, and not a class of the groups or a formula of their number."""
        numbers = trait.cells.numbers[self.rows[np.unique_all(self.codes).indices]]
        if self.table.types[trait.position] != types.NUMBER or len(np.unique(numbers)) <= max(
            min(FEW, self.count) / 2, 2
        ):
            return False
        if self.column.is_text:
            return True
        own = self.column.cells.numbers[self.rows[np.unique_all(self.codes).indices]]
        steps = np.diff(numbers[np.argsort(own)])
        rises = steps[np.abs(steps) > 0] > 0
        return bool(np.count_nonzero(rises[1:] != rises[:-1]) > len(steps) / 4)

    def occasions(self) -> Column | None:
        """A column of a few times, each of which most groups have, and none twice: the weeks of a weekly weighing."""
        sizes = np.bincount(self.codes)
        if not 2 <= sizes.mean() <= sizes.max() <= min(_MOST_TIMES, self.count - 1):
            return None
        largest = self.rows[self.codes == sizes.argmax()]
        for other in self.table.columns:
            if self.table.role(other) == "response" or self.table.types[other.position] not in _TIMES:
                continue
            values = other.cells.numbers if other.cells.is_plain else other.factorised[0]
            if len(np.unique(values[largest])) < len(largest):
                continue
            distinct, times = np.unique_inverse(values[self.rows])
            is_crossed = len(distinct) < self.count and 2 * len(self.rows) > len(distinct) * self.count
            if is_crossed and len(np.unique(self.codes * len(distinct) + times)) == len(self.rows):
                return other
        return None

    def is_numbering(self) -> bool:
        """Whether the values run 1, 2, 3 and so on, with few gaps."""
        numbers = self.column.cells.numbers[self.rows]
        return bool(numbers.min() == 1 and numbers.max() <= 1.2 * self.count)

    def is_jagged(self, response: Column) -> bool:
        """Whether groups with neighbouring numbers respond no more alike than others do, as they would to a dose."""
        is_known = response.cells.kinds[self.rows] == NUMBER
        numbers, codes = np.unique_inverse(self.column.cells.numbers[self.rows[is_known]])
        if len(numbers) < _FEWEST_GROUPS:
            return False
        means = np.bincount(codes, response.cells.numbers[self.rows[is_known]]) / np.bincount(codes)
        return bool(np.mean(np.diff(means) ** 2) > means.var())

    def dependence(self, response: Column) -> float:
        """By how much the groups widen the variance of the share of rows above the median."""
        numbers = response.cells.numbers[self.rows]
        is_known = response.cells.kinds[self.rows] == NUMBER
        if not is_known.any():
            return 0.0
        signs = np.sign(numbers[is_known] - np.median(numbers[is_known]))
        return float((np.bincount(self.codes[is_known], signs - signs.mean()) ** 2).mean() * self.count / len(signs))


def _reason(groups: _Groups, is_label: bool) -> str | None:
    """Why the column is an ID that repeats, if it is. The less its header says, the more its values must show."""
    column, count, size = groups.column, groups.count, len(groups.rows)
    if size - count < max(_REPEATS * len(groups.table.rows), 2):
        return None
    hint = _hint(column)
    if count < _FEWEST_GROUPS and (hint != "id" or _may_explain(groups.table, column)):
        return None
    if count > FEW and (is_label or hint == "id"):
        return say("it names cases, and the names repeat")
    if count < _FEWEST_GROUPS:  # the analysis refuses so few, which is better than to credit their traits
        traits = groups.heirs()
    elif hint == "id":
        traits = groups.traits() or groups.steady_numbers()
    else:
        traits = _telling_traits(groups)
    if not traits:
        return None
    return say("its values repeat, and rows that share one are alike in {trait}", trait=traits[0].title)


def _telling_traits(groups: _Groups) -> list[Column]:
    """The traits that show a column to be an ID, though its header does not."""
    table, column, count = groups.table, groups.column, groups.count
    if column.is_text and not _may_explain(table, column) and (heirs := groups.heirs()):
        return heirs
    if count <= FEW:  # it serves well as a category
        return []
    traits = groups.traits()
    is_likely = _hint(column) or len(traits) > 1 or count >= _MANY_GROUPS or (column.is_text and family(column.words()))
    return [trait for trait in traits if is_likely and groups.is_measured(trait)]


def _as_panel(groups: _Groups, response: Column) -> str | None:
    """Why the column names things that were measured again and again, if it does, whatever its header."""
    if groups.count < _FEWEST_IN_PANEL or words.hint(groups.column.name, "occasions"):
        return None
    occasions = groups.occasions()
    if occasions is None:
        return None
    is_time = groups.table.types[occasions.position] == types.DATE or words.hint(occasions.name, "occasions")
    traits = groups.traits()
    if groups.column.is_text:  # with no trait that could take its credit, it serves well as a category
        is_id = bool(traits)
    elif groups.is_jagged(response):
        is_id = bool(is_time or traits)
    else:  # as when animals are numbered diet by diet
        has_classes = any(trait.distinct <= groups.count / 2 for trait in traits)
        is_id = bool(is_time) and has_classes and groups.is_numbering()
    return say("each of its values has one row for each {occasion}", occasion=occasions.title) if is_id else None
