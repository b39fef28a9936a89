"""Decide how a table of ratings is laid out.

Every rating belongs to a sample, a rater and an adjective. A layout is only the choice of which of the
three run down the rows, in label columns, which run along the header, and which the whole sheet is about.
"""

import re
from dataclasses import dataclass, field

from xlbridge.analyses.classes.inputs import questions, surveys
from xlbridge.analyses.classes.inputs.columns import Parts, check_raters, split_columns, two_tables
from xlbridge.analyses.classes.inputs.panel import is_rating
from xlbridge.analyses.classes.inputs.scale import Scale, poles_in
from xlbridge.core.arrays import repeated
from xlbridge.core.text import listed, quoted
from xlbridge.tables.aliases import family, fold, role_of
from xlbridge.tables.cells import factorise
from xlbridge.tables.table import Column, Labels, Table

ROLES = ("sample", "rater", "adjective", "rating")
LONG = "long"

_GUESSED = (
    "Each row was read as a sample and each column as a rater; "
    "if not, head the column of names 'rater', or give --raters-in rows."
)
_DIAGONAL = re.compile(r"[\\＼/／]")


@dataclass(frozen=True)
class Hints:
    """What the user said about the layout. None leaves it to the labels."""

    raters_in: str | None = None
    grid_rows: str | None = None


@dataclass(frozen=True)
class Layout:
    """A role in `down` has no column where the rows are unnamed. `notes` say what had to be guessed."""

    name: str
    ratings: list[Column]
    down: dict[str, Column | None]
    along: dict[str, Labels]
    notes: list[str] = field(default_factory=list)

    @property
    def sheet_role(self) -> str:
        """What tells one sheet of a study from the next."""
        return next((role for role in ROLES[:2] if role not in self.down and role not in self.along), "adjective")


def find_layout(table: Table, scale: Scale, hints: Hints, is_survey: bool) -> Layout:
    parts = Parts([], questions.rating_questions(table, scale), []) if is_survey else split_columns(table, scale)
    surveys.refuse_unknown_words(table, [column for column in parts.ratings if not column.is_text], scale, is_survey)
    if not parts.ratings or not len(table.rows):
        raise table.origin.error(
            f"{table.source or 'the table'} holds no ratings; give numbers, with a row a sample and a column a rater"
        )
    if is_survey:
        return _survey(table, parts.ratings, hints)
    headed = [key for key in parts.keys if table.role(key) in ROLES]
    for at in repeated(factorise([fold(key.name) for key in headed])[0])[0][:1]:
        raise two_tables(table, headed[at])
    return _long(table, parts, scale) or _wide(table, parts, scale, hints)


def _survey(table: Table, ratings: list[Column], hints: Hints) -> Layout:
    """A respondent's name may be missing or come twice, so the rows go unnamed."""
    grids = questions.in_grids(ratings)
    if (sample := table.find("sample")) and sample not in ratings:
        along = {"adjective": _header_labels(table, grids, "adjective")}
        note = f"Each row was read as one rater's ratings of the sample in column {sample.title}."
        return Layout("adjectives in columns", ratings, {"sample": sample, "rater": table.find("rater")}, along, [note])
    along, notes = _along(table, grids, "sample", hints), []
    asked = list(dict.fromkeys(quoted(column.group) for column in grids))
    if "adjective" not in along and len(asked) > 1 and all(column.group for column in grids):
        notes = [f"The rows of {listed(asked)} were all read as samples, rated on one adjective."]
    if "adjective" in along and len(along["adjective"].names) > 1 and not hints.grid_rows:
        one, other = (quoted(along[role].names[0]) for role in ("sample", "adjective"))
        notes = [f"{one} was read as a sample and {other} as an adjective; --grid-rows can swap the two."]
    return Layout("raters in rows", ratings, {"rater": None}, along, notes)


def _unexplained(table: Table, parts: Parts) -> list[Column]:
    """The label columns whose header does not say what they name, the likeliest first."""
    found = [key for key in parts.keys if table.role(key) in (None, "label")]
    return sorted(found, key=lambda key: (key.is_text, len(set(key.cells[:1000].texts()))), reverse=True)


def _long(table: Table, parts: Parts, scale: Scale) -> Layout | None:
    sample, rater, adjective, rating = map(table.find, ROLES)
    if rating is None and sample and rater and adjective:
        if len(parts.ratings) > 1:
            raise table.no_role("rating", "the ratings")
        rating = parts.ratings[0]
    others = [column for column in parts.ratings if column is not rating]
    if rating is None or (others and not rater and (not adjective or family([each.name for each in others]))):
        return None
    if fold(rating.name) == "value" and not adjective and any(is_rating(c.cells.numbers, scale).any() for c in others):
        return None  # value for money, among other adjectives
    unexplained = _unexplained(table, parts)
    if not sample and (rater or adjective) and not unexplained:
        raise table.no_role("sample", "the samples' names")
    sample = sample or (unexplained.pop(0) if unexplained else None)
    if not rater and (texts := [column for column in unexplained if column.is_text]):
        raise table.origin.error(
            f"column {texts[0].title} may name the raters or the adjectives; "
            f"head it 'rater' or 'adjective', or say which with --column rater={texts[0].name} "
            f"or --column adjective={texts[0].name}"
        )
    return Layout(
        LONG, [rating], ({"adjective": adjective} if adjective else {}) | {"sample": sample, "rater": rater}, {}
    )


def _wide(table: Table, parts: Parts, scale: Scale, hints: Hints) -> Layout:
    sample, rater, adjective, _ = map(table.find, ROLES)
    ratings, unexplained = parts.ratings, _unexplained(table, parts)
    label = sample or rater or (unexplained[0] if unexplained else None)
    across = [column.name for column in ratings]
    if not adjective and (
        (sample and rater) or (_are_adjectives(across) and not hints.raters_in and not ratings[0].group)
    ):
        along = {"adjective": _header_labels(table, ratings, "adjective")}
        if (sample and rater) or (label and len(unexplained) > (not sample and not rater) and surveys.repeats(label)):
            rest = iter(unexplained)
            return Layout(
                "adjectives in columns", ratings, {"sample": sample or next(rest), "rater": rater or next(rest)}, along
            )
        return Layout(
            "adjectives in columns", ratings, {"rater" if _votes(table, label, []) > 0 else "sample": label}, along
        )
    names_adjectives = label is None if adjective else label is not None and _are_adjectives(label.cells[:100].texts())
    if names_adjectives and not sample and not rater:
        role = "rater" if _lean(across) > 0 or hints.raters_in == "columns" else "sample"
        along = {role: _header_labels(table, ratings, role)}
        return Layout("adjectives in rows", ratings, {"adjective": adjective or label}, along)

    votes = _votes(table, label, across)
    in_rows = hints.raters_in == "rows" if hints.raters_in else votes > 2
    role, other = ("sample", "rater") if in_rows else ("rater", "sample")
    if not in_rows:
        check_raters(table, ratings, scale)
    along = {role: _header_labels(table, ratings, role)} if adjective else _along(table, ratings, role, hints)
    down: dict[str, Column | None] = {"adjective": adjective} if adjective else {}
    is_guess = not hints.raters_in and 0 <= votes <= 2 and label is not None and all(across)
    notes = [_GUESSED] * is_guess
    return Layout("raters in rows" if in_rows else "raters in columns", ratings, down | {other: label}, along, notes)


def _are_adjectives(names: list[str]) -> bool:
    some = names[:: len(names) // 100 + 1]
    return sum(map(bool, map(poles_in, some))) * 4 >= 3 * len(some)


def _lean(names: list[str]) -> int:
    """Above 0 if numbered names sound like raters, below 0 if like samples."""
    kin = family(names) or ""
    return {"rater": 4, "sample": -4}.get(role_of(kin) or "", {"r": 2, "s": -2}.get(kin, 0))


def _votes(table: Table, label: Column | None, across: list[str]) -> int:
    """The evidence that the rows are raters. A corner such as 'rater \\ sample' names the rows first."""
    if label is None:
        return -_lean(across)
    corner = table.role(label) or role_of(_DIAGONAL.split(label.name)[0])
    return _lean(label.cells[:100].texts()) - _lean(across) + {"rater": 3, "sample": -3}.get(corner or "", 0)


def _along(table: Table, ratings: list[Column], role: str, hints: Hints) -> dict[str, Labels]:
    """The header's keys. A two-row header whose lower row repeats has the adjectives in one of its rows."""
    upper, lower = [column.group for column in ratings], [column.name for column in ratings]
    has_adjectives = all(upper) and len(set(upper)) > 1 and len(set(lower)) < len(lower)
    if role == "rater":
        adjectives_below = has_adjectives and (_lean(upper) > 0 or _are_adjectives(lower))
    elif hints.grid_rows:
        adjectives_below = hints.grid_rows == "adjectives"
    else:
        adjectives_below = surveys.rows_are_adjectives(upper, lower) if has_adjectives else _are_adjectives(lower)
    if has_adjectives or adjectives_below:
        adjectives, names = (lower, upper) if adjectives_below else (upper, lower)
        for at in repeated(factorise(list(zip(upper, lower, strict=True)))[0])[0][:1]:
            twice = f"{ratings[at].title} under {quoted(upper[at])}"
            raise table.origin.error(f"two columns are headed {twice}; give each its own name")
        return {"adjective": Labels.of(adjectives), role: Labels.of([name or "1" for name in names])}
    named = {"adjective": Labels.of(upper)} if all(map(poles_in, set(upper))) else {}
    return named | {role: _header_labels(table, ratings, role)}


def _header_labels(table: Table, ratings: list[Column], role: str) -> Labels:
    if role == "rater":  # two raters may well share a name
        return Labels.numbered(len(ratings))
    labels = Labels.of([column.name or str(at) for at, column in enumerate(ratings, 1)])
    for column in (column for at, column in enumerate(ratings) if labels.codes[at] != at):
        raise table.origin.error(f"two columns are headed {column.title}; give each {role} its own name")
    return labels
