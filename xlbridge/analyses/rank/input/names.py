"""The items or raters of a study, and the cells that name them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.tables.cells import counting_order, label_key
from xlbridge.tables.column import Column, Problem, refuse_slips
from xlbridge.tables.labels import Labels
from xlbridge.tables.names import loose_key


@dataclass(frozen=True, eq=False)
class Names:
    """`names` are sorted, so that no result depends on the order of the rows. `codes` has a line for each column."""

    names: list[str]
    columns: Sequence[Column]
    codes: list[Array]

    @classmethod
    def of(cls, columns: Sequence[Column]) -> Self:
        lines = [column.labels() for column in columns]
        joint = Labels.of([name for line in lines for name in line.names])
        order = sorted(range(len(joint.names)), key=lambda at: counting_order(joint.names[at]))
        places = np.split(np.argsort(order)[joint.codes], np.cumsum([len(line.names) for line in lines]))
        codes = [place[line.codes] for place, line in zip(places, lines, strict=False)]
        names = cls([joint.names[at] for at in order], columns, codes)
        refuse_slips(names.names, columns, codes)
        return names

    @cached_property
    def places(self) -> dict[str, int]:
        """Each name's number, by its `label_key`."""
        return {label_key(name): at for at, name in enumerate(self.names)}

    @cached_property
    def _loosely(self) -> dict[str, int]:
        return {loose_key(key): at for key, at in self.places.items()}

    def find(self, name: str) -> int | None:
        """The number of a name, however it is capitalised or spaced."""
        return self._loosely.get(loose_key(name))

    def only(self, kept: Array) -> tuple[Self, Array]:
        """These names without the others, and each name's new number."""
        numbers = np.where(kept, kept.cumsum() - 1, -1)
        names = [self.names[at] for at in np.flatnonzero(kept)]
        return replace(self, names=names, codes=[numbers[line] for line in self.codes]), numbers

    def error(self, chosen: Sequence[int], problem: Problem, *remedies: str) -> InputError:
        """An error about the first cell that holds any of the chosen names."""
        row, at = np.argwhere(np.isin(np.stack(self.codes, axis=1), chosen))[0]
        return self.columns[int(at)].error(int(row), problem, *remedies)
