"""What the user stated about a file's text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """As the options of these names give it. The rest is found."""

    encoding: str | None = None
    separator: str | None = None
    quotes: str | None = None
    decimal: str | None = None
