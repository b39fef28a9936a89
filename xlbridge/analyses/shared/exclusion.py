"""Whom `--exclude-raters` leaves out, and the notes on them and on flagged raters."""

from collections.abc import Callable, Sequence

import numpy as np

from xlbridge.analyses.shared.declaration import EXCLUDE_RATERS, FLAGGED
from xlbridge.core.arrays import Array
from xlbridge.core.messages import Setting, say, say_counted
from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import label_key
from xlbridge.tables.names import loose_key

Flags = Sequence[str | None]  # for each rater, why they are flagged, in a word or two that can be shown
_MOST_NAMED = 12


def excluded(
    wanted: Sequence[str], raters: Sequence[str], flags: Callable[[], Flags], origin: Origin
) -> tuple[Array, list[str]]:
    """Whether each rater is left out, and the note that says so. `flags` is called only if `flagged` is wanted."""
    if not raters:
        problem = say("{--exclude-raters} needs to know who the raters are, and the table does not say")
        raise origin.error(problem, say("name their column with {setting}", setting=Setting("column", "rater=HEADER")))
    is_out = np.zeros(len(raters), bool)
    reasons: Flags = [None] * len(raters)
    for name in wanted:
        if name.casefold() == FLAGGED:
            reasons = flags()
            is_out |= np.array([bool(reason) for reason in reasons])
        else:
            is_out[_called(name, raters, origin)] = True
    if is_out.all():
        raise origin.error(say("{--exclude-raters} leaves no rater"), say("name fewer"))
    if not is_out.any():
        return is_out, [say("No rater is flagged, so nobody was left out.")]
    names = [_with_reason(raters[at], reasons[at]) for at in np.flatnonzero(is_out).tolist()]
    note = say_counted(
        "{n:,} rater was left out, as asked: {raters}.",
        "{n:,} raters were left out, as asked: {raters}.",
        len(names),
        raters=listed(names, _MOST_NAMED),
    )
    return is_out, [note]


def on_flagged(raters: Sequence[str], flags: Flags) -> list[str]:
    """A note on those of these raters who are flagged, if any is. They all count in the result."""
    names = [_with_reason(rater, reason) for rater, reason in zip(raters, flags, strict=True) if reason]
    if not names:
        return []
    note = say_counted(
        "{n:,} rater is flagged, and still counts: {raters}. To leave them out, give {setting}.",
        "{n:,} raters are flagged, and still count: {raters}. To leave them out, give {setting}.",
        len(names),
        raters=listed(names, _MOST_NAMED),
        setting=Setting(EXCLUDE_RATERS.name, FLAGGED),
    )
    return [note]


def _called(name: str, raters: Sequence[str], origin: Origin) -> list[int]:
    """The raters of this name. Its capitals matter only where some rater is spelt exactly so."""
    for key in (label_key, loose_key):
        if found := [at for at, rater in enumerate(raters) if key(rater) == key(name)]:
            return found
    raise origin.error(
        say("{--exclude-raters} names {name}, who is not one of the raters", name=quoted(name)),
        say("give {raters}", raters=listed(list(map(quoted, raters)), _MOST_NAMED, "or")),
        say("give {setting}", setting=Setting(EXCLUDE_RATERS.name, FLAGGED)),
    )


def _with_reason(rater: str, reason: str | None) -> str:
    return say("{rater} ({reason})", rater=quoted(rater), reason=reason) if reason else quoted(rater)
