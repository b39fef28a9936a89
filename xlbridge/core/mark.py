"""The mark in the first row of every result sheet, by which the reader knows to pass it over.

It is a cell, so it survives saving in any format. Workbooks hold it: its opening words must never change.
"""

from xlbridge import __version__

_OPENING = "Made with xlbridge "
RESULT_MARK = _OPENING + __version__


def is_result_mark(value: object) -> bool:
    return isinstance(value, str) and value.startswith(_OPENING)
