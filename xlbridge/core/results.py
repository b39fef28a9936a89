"""What every analysis returns: named tables, settings and notes, with a finding and a report."""

import html
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from xlbridge.core.arrays import Array, Columns, plain_values
from xlbridge.core.text import listed, one_line

if TYPE_CHECKING:
    import pandas as pd

    from xlbridge.report.model import Report

_LONGEST_NOTE = 600
# The layouts whose names in the settings would say little to a reader.
_LAYOUTS = {"long": "a row a rating", "choices": "a row a comparison", "log": "a row an answer"}


class table:
    """Marks a function that builds one of a result's tables. The attribute is that table as a DataFrame.

    The table is built on first use. The command line and the sheets take it through `Result.columns`,
    and so never import pandas.
    """

    def __init__(self, build: Callable[[Any], Columns]) -> None:
        self.build = build
        self.__doc__ = build.__doc__

    def __get__(self, result: "Result | None", owner: type | None = None) -> "pd.DataFrame":
        if result is None:
            return self  # type: ignore[return-value]
        import pandas as pd

        name = self.build.__name__
        frame = pd.DataFrame({key: _for_pandas(values) for key, values in result.columns(name).items()})
        vars(result)[name] = frame
        return frame


class Result(ABC):
    """`settings` holds the options as they were used, and `notes` what the reader of the result should know.

    Two modules stand beside each subclass's own. `findings` has `overall(result)`, the finding. `report` has
    `build(result)`, the sheets, and `glance(result)`, the table that a terminal shows.
    """

    def __init__(self, settings: dict[str, Any], notes: list[str], file: str = "") -> None:
        self.settings, self.notes, self.file = settings, notes, file
        self._built: dict[str, Columns] = {}

    @property
    @abstractmethod
    def table_names(self) -> tuple[str, ...]:
        """The tables that the JSON and the report hold. The first is the main one."""

    @cached_property
    def finding(self) -> str:
        """The result in a sentence or two."""
        return str(self._beside("findings").overall(self))

    def report(self) -> "Report":
        """The result sheets."""
        report: Report = self._beside("report").build(self)
        return report

    @property
    def source(self) -> str:
        """The file and the range that were read, and as what."""
        place = ", ".join(filter(None, [self.file, self.settings.get("range")])) or "Data passed from Python"
        layout = self.settings.get("layout", "")
        return place + f" ({_LAYOUTS.get(layout, layout)})" * bool(layout)

    def columns(self, name: str) -> Columns:
        """A table as plain arrays."""
        if name not in self._built:
            self._built[name] = getattr(type(self), name).build(self)
        return self._built[name]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        tables = {name: list(_records(self.columns(name))) for name in self.table_names}
        return {"tables": tables, "settings": self.settings, "notes": self.notes, "finding": self.finding}

    def __str__(self) -> str:
        """What the command prints."""
        from xlbridge.report.text import lines

        read = [f"Read {self.source}."] * bool(self.settings.get("range"))
        remarks = [one_line(each, _LONGEST_NOTE) for each in (*read, *(f"Note: {note}" for note in self.notes))]
        parts = [self.finding], lines(self._beside("report").glance(self)), remarks
        return "\n\n".join("\n".join(part) for part in parts if part)

    def __repr__(self) -> str:
        return f"{self}\n\nIts tables: {listed([f'.{name}' for name in self.table_names], 20)}."

    def _repr_html_(self) -> str:
        from xlbridge.report.text import ROWS_SHOWN

        parts = [f"<p><b>{html.escape(self.finding)}</b></p>"]
        for at, name in enumerate(self.table_names):
            shown = getattr(self, name).to_html(index=False, max_rows=ROWS_SHOWN, na_rep="", float_format="%.5g")
            parts.append(f"<details{' open' * (not at)}><summary>{name}</summary>{shown}</details>")
        return "\n".join(parts + [f"<p>{html.escape(note)}</p>" for note in self.notes])

    def _beside(self, module: str) -> Any:
        """Imported only now, so that a formula pays for neither the words nor the sheets."""
        return import_module(f"..{module}", type(self).__module__)


def _for_pandas(values: Array) -> Any:
    import pandas as pd

    if not isinstance(values, np.ma.MaskedArray):
        return values
    nullable = pd.arrays.BooleanArray if values.dtype == bool else pd.arrays.IntegerArray
    return nullable(values.data, np.ma.getmaskarray(values))


def _records(columns: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*map(plain_values, columns.values()), strict=True))
