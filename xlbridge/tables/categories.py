"""A column as categories: its values, in an order that is not that of the rows, and how each is spelt."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.numerals import currency, mixes_currencies, plain_number
from xlbridge.tables.cells import EMPTY, category_key, factorise, label, label_key
from xlbridge.tables.column import Column

_GENOTYPE = re.compile(r"(.)\1*|(?:([a-z])\2 ?)+")
_CODE = re.compile(r"0\d|\d+[eE]\d")


def as_number(text: str) -> str | None:
    """The one spelling of a number, however it was typed. A code such as 007 or 2E1 is no number."""
    number = plain_number(text) if len(text) < 16 and not _CODE.match(text) else None
    return number and label(float(number))


def value_key(text: str) -> str:
    """What makes two values one: 'Wide' and 'wide' are, as are 2 and '2,0', but not the genotypes 'AABb' and 'AaBb'."""
    return as_number(text) or (label_key(text) if _GENOTYPE.fullmatch(text.casefold()) else category_key(text))


def categorise(
    column: Column, missing: str, order: Callable[[str], Any] = str.casefold, key: Callable[[str], str] = value_key
) -> tuple[Array, list[list[str]]]:
    """Each cell's value by number, and each value's spellings, the commonest first.

    Numbers come first, by size, then words in the given `order`. An empty cell is the last value, `missing`.
    """
    column.refuse_error_cells()
    cells = column.cells.values
    if (is_empty := column.cells.kinds == EMPTY).any():
        cells = np.where(is_empty, np.array(missing, object), cells)
    codes, distinct = factorise(cells.tolist())
    texts = list(map(label, distinct))
    keys = list(map(key, texts))
    if mixes_currencies(texts):  # $5 is 5, but not beside €5
        keys = [currency(text) + own for text, own in zip(texts, keys, strict=True)]
    ordered = sorted(set(keys), key=lambda own: (own == missing, float(plain_number(own) or "inf"), order(own), own))
    places = {own: at for at, own in enumerate(ordered)}
    spellings = [Counter[str]() for _ in ordered]
    for own, text, times in zip(keys, texts, np.bincount(codes).tolist(), strict=True):
        spellings[places[own]][text] += times
    return np.array([places[own] for own in keys], np.intp)[codes], list(map(_commonest_first, spellings))


def _commonest_first(seen: Counter[str]) -> list[str]:
    return sorted(seen, key=lambda text: (-seen[text], text.isupper(), text))
