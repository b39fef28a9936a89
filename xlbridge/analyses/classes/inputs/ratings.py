"""The checked input of decision classes, and the names of its scales' ends."""

from dataclasses import dataclass, replace

from xlbridge.analyses.classes.inputs.panel import Panel
from xlbridge.analyses.classes.inputs.scale import Scale, hides_poles, poles_in
from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.aliases import fold


@dataclass(frozen=True)
class Ratings:
    """`ranges` and `layout` say what was read, and as what."""

    panels: list[Panel]
    file: str
    ranges: list[str]
    layout: str
    notes: list[str]


def with_poles(ratings: Ratings, scale: Scale, poles: tuple[str, str] | None, reverse: tuple[str, ...]) -> Ratings:
    """Name the ends of each scale, then flip the adjectives in `reverse`, names and all."""
    is_alone = len(ratings.panels) == 1
    answered = (scale.words[0], scale.words[-1]) if scale.words else None
    panels = [
        replace(panel, poles=(is_alone and poles) or poles_in(panel.adjective) or poles or answered)
        for panel in ratings.panels
    ]
    flip = set()
    for name in reverse:
        exact = [at for at, panel in enumerate(panels) if panel.adjective == name]
        found = exact or [at for at, panel in enumerate(panels) if fold(name) in _ways_to_name(panel, ratings)]
        if len(found) != 1:
            known = [quoted(panel.adjective) for panel in panels if panel.adjective]
            raise Origin(ratings.file).error(
                f"--reverse names {quoted(name)}, which is not one of the adjectives; "
                + (f"give {listed(known, 12, 'or')}" if known else "name this table's two ends with --poles first")
            )
        flip.update(found)
    names = [quoted(panels[at].adjective) if panels[at].adjective else "the ratings" for at in sorted(flip)]
    notes = [f"The scale of {listed(names, 12)} was reversed: {scale.low} counts as {scale.high}."] if flip else []
    if unclear := [quoted(each.adjective) for each in panels if not each.poles and hides_poles(each.adjective)]:
        notes.append(
            f"The ends of {listed(unclear)} are not named, as it is unclear where the name divides; write it like "
            f"'old-fashioned - modern', with spaces round the dash{', or name the ends with --poles' * is_alone}."
        )
    panels = [panel.flipped(scale) if at in flip else panel for at, panel in enumerate(panels)]
    return replace(ratings, panels=panels, notes=ratings.notes + notes)


def _ways_to_name(panel: Panel, ratings: Ratings) -> set[str]:
    sheets = [place.rpartition("!")[0].strip("'") for place in ratings.ranges if not panel.adjective]
    poles = [*panel.poles, "-".join(panel.poles)] if panel.poles else []
    return {fold(name) for name in (panel.adjective, *poles, *sheets) if name}
