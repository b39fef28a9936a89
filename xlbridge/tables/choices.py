"""The options that students choose, as people type them, and the key that marks them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from xlbridge.tables.cells import label, label_key

# Options, in order. A double mark has several, and no answer has none.
Choice = tuple[str, ...]
SPOILED: Choice = ("*",)  # what scanners write for a double mark

_BETWEEN = re.compile(r"\b(?:or|and)\b|または|또는|[\s,;/&+|、・()\[\].]")
_BEFORE_ITS_TEXT = re.compile(r"\(?([A-Z])[).:] +\S{2}.*", re.DOTALL)
_RUN = re.compile(r"[A-H]{2,}")
_DIGITS = re.compile(r"\d(?: ?(?:[,;&、・]|or|and) ?\d)+|\(?\d[).]")
_BLANKS = frozenset({"", "?", "_", "BLANK", "OMIT", "OMITTED"})
_DOUBLES = frozenset({"*", "**", "MULT", "MULTI", "MULTIPLE"})
_SAME = {"TRUE": "T", "FALSE": "F", "YES": "Y", "NO": "N", "〇": "○", "◯": "○", "✕": "×", "✗": "×"}


@lru_cache(maxsize=4096)
def letters(text: str) -> Choice | None:
    """The options in 'b', '(B)', 'Ｂ', 'B) Paris', 'A, C' or 'ac'. None if it is something else."""
    text = _plain(text)
    if text in _BLANKS:
        return ()
    if text in _DOUBLES:
        return SPOILED
    if worded := _BEFORE_ITS_TEXT.fullmatch(text):
        return (worded[1],)
    found: list[str] = []
    for part in filter(None, _BETWEEN.split(text.lower())):
        part = _SAME.get(part.upper(), part.upper())
        is_run = _RUN.fullmatch(part) and len(set(part)) == len(part)
        if not is_run and not (len(part) == 1 and (part.isalpha() or part in "○×")):
            return None
        found += part
    return tuple(sorted(set(found))) or None


def whole(text: str) -> Choice:
    """An answer that is a number or a word. '1, 3' is two options."""
    text = _plain(text)
    if _DIGITS.fullmatch(text.lower()):
        return tuple(sorted(set(filter(str.isdigit, text))))
    return SPOILED if text in _DOUBLES else () if text in _BLANKS else (text.removesuffix("."),)


def _plain(text: str) -> str:
    return label_key(unicodedata.normalize("NFKC", text)).upper()


@dataclass(frozen=True)
class Key:
    """The `right` options of one item. With `takes_any`, each of them is right alone; otherwise all are needed."""

    right: Choice
    is_lettered: bool
    takes_any: bool

    def chosen(self, value: object) -> Choice | None:
        """None for what cannot be an answer to this item."""
        return letters(label(value)) if self.is_lettered else whole(label(value))

    def accepts(self, choice: Choice) -> bool:
        return (len(choice) == 1 and choice[0] in self.right) if self.takes_any else choice == self.right

    def __str__(self) -> str:
        return ("/" if self.takes_any else "+").join(self.right)


def typed_list(text: str) -> Sequence[str]:
    """The entries of a key that was typed as 'A,B,C', 'A B C' or 'ABC', or in blocks as 'ABCDA BCDAB'."""
    text = unicodedata.normalize("NFKC", text).strip()
    for separator in ";,、\n":
        if separator in text:
            return [entry.strip() for entry in text.removesuffix(separator).split(separator)]
    entries = text.split()
    is_in_blocks = all(map(str.isalnum, entries)) and min(map(len, entries[:-1]), default=3) > 2
    are_words = all(entry.upper() in _SAME for entry in entries)
    return list("".join(entries)) if is_in_blocks and not are_words else entries
