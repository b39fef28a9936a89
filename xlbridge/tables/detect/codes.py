"""Numbers that are no quantities: postcodes, parcel numbers and the like."""

import numpy as np

from xlbridge.tables import column_types as types
from xlbridge.tables.cells import NUMBER
from xlbridge.tables.column import Column
from xlbridge.tables.detect import words
from xlbridge.tables.names import words_of

_FEWEST_DIGITS = {"place": 3, "thing": 5}
_LOST_ZEROS = {"place": 2, "thing": 1}
_MOSTLY = 0.9


def code_hint(header: str) -> str | None:
    """'place' for 'Home ZIP code', 'thing' for 'Parcel no.', and None for 'Price per parcel'."""
    parts = words_of(header)
    if any(words.meaning("links", part) for part in parts):
        return None
    endings = ["".join(parts[-size:]) for size in (3, 2, 1)]
    if parts and not parts[-1].isascii():
        endings += [parts[-1][-4:], parts[-1][-3:], parts[-1][-2:]]
    return next(filter(None, (words.hint(ending, "codes") for ending in endings if ending)), None)


def code_type(column: Column) -> str | None:
    """The type of a column of codes. The header must hint at them, and they must be whole and of one length."""
    hint = code_hint(column.name)
    if hint is None:
        return None
    numbers = column.cells.numbers[column.cells.kinds == NUMBER]
    if (numbers % 1 != 0).any() or (numbers > 0).mean() < _MOSTLY:
        return None
    digits = np.floor(np.log10(numbers[numbers > 0].astype(float))) + 1
    usual = np.quantile(digits, _MOSTLY, method="higher")
    if usual < _FEWEST_DIGITS[hint] or (digits >= usual - _LOST_ZEROS[hint]).mean() < _MOSTLY:
        return None
    if hint == "thing" and (numbers % 100 == 0).mean() > _MOSTLY:
        return None
    return types.LABEL if len(np.unique(numbers)) > _MOSTLY * len(numbers) else types.CATEGORY
