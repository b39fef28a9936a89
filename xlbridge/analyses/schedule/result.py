"""A schedule, as tables."""

from functools import cached_property

import numpy as np

from xlbridge.analyses.schedule.input import Items
from xlbridge.core.arrays import Array, Columns, from_rows, text_column
from xlbridge.core.results import Result, table
from xlbridge.core.text import numbered

PAIRS, ITEMS, ITEMS_OF_A_RATER = "pairs", "items", "items within a rater"
ITEM_SIDES, PAIR_SIDES, SIDES_OF_A_RATER = "sides of an item", "sides of a pair", "sides within a rater"


class ScheduleResult(Result):
    """`turns` is raters × turns × 2: the item that is shown first, and the other."""

    def __init__(self, listed: Items, turns: Array, seed: int) -> None:
        self.turns, self.names, self.has_pilot = turns, text_column(listed.names), listed.wins is not None
        settings = {
            "n_raters": len(turns),
            "per_rater": turns.shape[1],
            "seed": seed,
            "range": listed.reading.place,
            "pilot": listed.reading.place_of("pilot"),
        }
        super().__init__(settings, listed.notes, listed.reading)

    @property
    def table_names(self) -> tuple[str, ...]:
        return ("schedule", "items", "balance")

    @cached_property
    def shown(self) -> Array:
        """How often each row's item is first against each column's."""
        counts = np.zeros((len(self.names), len(self.names)), int)
        np.add.at(counts, (self.turns[..., 0], self.turns[..., 1]), 1)
        return counts

    @table
    def schedule(self) -> Columns:
        """A row a comparison, in each rater's order. `item_a` is shown first, or on the left."""
        raters, each, _ = self.turns.shape
        first, second = self.names[self.turns.reshape(-1, 2).T]
        return {"rater": text_column(numbered("R", raters)).repeat(each), "item_a": first, "item_b": second}

    @table
    def items(self) -> Columns:
        """How often each item is compared, how often it is `first` and `second`, and how many others it meets."""
        first, second = self.shown.sum(axis=1), self.shown.sum(axis=0)
        opponents = np.count_nonzero(self.shown + self.shown.T, axis=1)
        return {
            "item": self.names,
            "comparisons": first + second,
            "first": first,
            "second": second,
            "opponents": opponents,
        }

    @table
    def balance(self) -> Columns:
        """The `fewest` and the `most` times that a pair or an item comes, and the gaps between the two sides."""
        first, second = np.zeros((2, len(self.turns), len(self.names)), np.int16)
        for counts, side in ((first, 0), (second, 1)):
            np.add.at(counts, (np.arange(len(self.turns))[:, None], self.turns[..., side]), 1)
        pairs, items = np.triu_indices(len(self.names), 1), self.columns("items")
        measures = {
            PAIRS: (self.shown + self.shown.T)[pairs],
            ITEMS: items["comparisons"],
            ITEMS_OF_A_RATER: first + second,
            PAIR_SIDES: np.abs(self.shown - self.shown.T)[pairs],
            ITEM_SIDES: np.abs(items["first"] - items["second"]),
            SIDES_OF_A_RATER: np.abs(first - second),
        }
        rows = ((name, values.min(), values.max()) for name, values in measures.items())
        return from_rows(rows, measure=str, fewest=int, most=int)

    def extent(self, measure: str) -> tuple[int, int]:
        """The fewest and the most of one row of `balance`."""
        balance = self.columns("balance")
        at = balance["measure"].tolist().index(measure)
        return int(balance["fewest"][at]), int(balance["most"][at])
