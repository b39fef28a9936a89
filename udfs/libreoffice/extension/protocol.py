"""The names and messages that the extension shares with its builder and its worker."""

from __future__ import annotations

from typing import Any, Sequence, TypedDict

# Workbooks that Calc saves hold this name in each formula, so it must never change.
FORMULAS_SERVICE = "org.xlbridge.Formulas"
INTERFACE = "org.xlbridge.XFormulas"
MENU_SERVICE = "org.xlbridge.Menu"
OPENING_SERVICE = "org.xlbridge.Opening"
SETTINGS = "settings.json"

# A request is (service, arguments). Any number of (PROGRESS, (task, share done)) follow it,
# and then (VALUE, result) or (REFUSED, (sentence, sheet, cell)).
PROGRESS, VALUE, REFUSED = "progress", "value", "refused"
PICKLE = 4

Rows = Sequence[Sequence[Any]]


class SentRange(TypedDict):
    """A range for an action. Unless `left` is 0, `rows` begin one column before it: that may name the rows.

    `errors` has the text of each error value, by its place in `rows`.
    """

    rows: Rows
    errors: dict[tuple[int, int], str]
    file: str
    sheet: str
    top: int
    left: int
