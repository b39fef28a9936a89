"""The words that people use in tables, from a file for each language. A word is a hint, and never proof."""

import os
import re
import tomllib
from functools import cache, lru_cache
from string import ascii_lowercase

from xlbridge.tables.names import fold

LANGUAGES = ("en", "ja", "ko")
_ID_WORD = re.compile(r"(id|no|number|name|code|#|番号|名|번호|명)$")


@cache
def lists() -> dict[str, dict[str, list[str]]]:
    """The words of each meaning, by section."""
    found: dict[str, dict[str, list[str]]] = {}
    for language in LANGUAGES:
        with open(os.path.join(os.path.dirname(__file__), f"{language}.toml"), "rb") as file:
            for section, meanings in tomllib.load(file).items():
                for name, words in meanings.items():
                    found.setdefault(section, {}).setdefault(name, []).extend(map(str.strip, words.split(",")))
    return found


@cache
def _meanings(section: str) -> dict[str, str]:
    return {fold(word): name for name, words in lists()[section].items() for word in words}


def meaning(section: str, text: str) -> str | None:
    """What a text means in one section of the lists, whatever its case, its spaces and any remark in brackets."""
    return _meanings(section).get(fold(text))


@lru_cache(maxsize=4096)
def hint(header: str, section: str = "columns") -> str | None:
    """As `meaning`, for a header: 'Judge ID' gives 'rater'."""
    folded, known = fold(header), _meanings(section)
    return known.get(folded) or known.get(_ID_WORD.sub("", folded))


@cache
def _finder(section: str) -> re.Pattern[str]:
    every = sorted((word for words in lists()[section].values() for word in words), key=len, reverse=True)
    patterns = (rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word[0] in ascii_lowercase else word for word in every)
    return re.compile("|".join(patterns))


def within(section: str, text: str) -> list[str]:
    """The meanings of the words and phrases of one section that stand anywhere in a text, in their order."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).casefold()
    return [_meanings(section)[fold(word)] for word in _finder(section).findall(spaced)]


def any_of(section: str, name: str) -> str:
    """A pattern for the words of one meaning, the longest first."""
    return "|".join(map(re.escape, sorted(lists()[section][name], key=len, reverse=True)))
