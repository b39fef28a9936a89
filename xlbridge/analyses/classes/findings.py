"""Decision classes in words."""

from collections.abc import Callable, Sequence

import numpy as np

from xlbridge.analyses.classes.maths import patterns
from xlbridge.analyses.classes.maths.exact import HIGH, LOW, NEUTRAL, UNDECIDED
from xlbridge.analyses.classes.methods import Verdict
from xlbridge.analyses.classes.result import ClassesResult
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say, say_counted, sentences
from xlbridge.core.text import listed, one_line, quoted


def meanings(verdicts: Sequence[Verdict]) -> dict[int, str]:
    """What each class means, by the poles' names if these adjectives all have the same."""
    ends = _ends(verdicts)
    return {
        LOW: say("towards {end}", end=ends[LOW]),
        NEUTRAL: say("neutral"),
        HIGH: say("towards {end}", end=ends[HIGH]),
        UNDECIDED: say("undecided"),
    }


def scale_key(verdict: Verdict) -> str:
    """Such as '1 = plain, 5 = showy', or '' if the ends have no names. It holds for the ratings as they are shown."""
    if not verdict.panel.poles:
        return ""
    scale, ends = verdict.rule.scale, verdict.ends
    return say(
        "{low} = {low_name}, {high} = {high_name}",
        low=scale.low,
        low_name=ends[LOW],
        high=scale.high,
        high_name=ends[HIGH],
    )


def overall(result: ClassesResult) -> str:
    verdicts, undecided = result.verdicts, result.choices.undecided
    if len(verdicts) == 1:
        return of_adjective(verdicts[0], undecided)
    samples = len({sample for verdict in verdicts for sample in verdict.panel.samples})
    opening = say(
        "Of {cases:,} cases ({samples} on {adjectives:,} adjectives), {tally}.",
        cases=sum(verdict.rated for verdict in verdicts),
        samples=say_counted("{n:,} sample", "{n:,} samples", samples),
        adjectives=len(verdicts),
        tally=_tally(verdicts, undecided),
    )
    if samples < 2:
        return opening
    widest = max(verdicts, key=lambda verdict: np.ptp(verdict.means[~np.isnan(verdict.means)]) if verdict.rated else 0)
    name = one_line(widest.panel.adjective)
    if not _tally_key(verdicts):
        name = keyed(name, scale_key(widest))
    if leaders := _leaders(widest):
        closing = say("The samples differ most on {adjective}, where {leaders}.", adjective=name, leaders=leaders)
    else:
        closing = say("The samples differ most on {adjective}.", adjective=name)
    return sentences([opening, closing])


def keyed(text: str, key: str) -> str:
    """Text with a scale's key after it, if there is one."""
    return say("{text} ({key})", text=text, key=key) if key else text


def notes(result: ClassesResult) -> list[str]:
    verdicts, choices, said = result.verdicts, result.choices, list(result.input_notes)
    if unrated := _named(verdicts, lambda verdict: np.isnan(verdict.means)):
        said.append(say("No ratings, and so no class: {samples}.", samples=unrated))
    if choices.undecided != "keep" and (undecided := _named(verdicts, lambda each: each.own_classes == UNDECIDED)):
        if choices.undecided == "drop":
            said.append(say("Undecided, and dropped: {samples}.", samples=undecided))
        else:
            said.append(say("Undecided, and counted as neutral: {samples}.", samples=undecided))
    if choices.method == "all" and any(each.rated < 2 for each in verdicts):
        said.append(say("The probabilistic method compares samples, so it gives no class to a single one."))
    if result.rule.patterns != patterns.PAPER:
        said.append(say("The frequency patterns are the caller's own, not the paper's."))
    return said


def _named(verdicts: Sequence[Verdict], chosen: Callable[[Verdict], Array]) -> str:
    """A list of the chosen samples, each with its adjective if there are several."""
    names = []
    for verdict in verdicts:
        for at in np.flatnonzero(chosen(verdict)):
            name = quoted(verdict.panel.samples[at])
            if len(verdicts) > 1:
                name = say("{sample} on {adjective}", sample=name, adjective=quoted(verdict.panel.adjective))
            names.append(name)
    return listed(names, 10)


def of_adjective(verdict: Verdict, undecided: str) -> str:
    if verdict.rated == 1:
        said = [_of_only_sample(verdict, undecided)]
    else:
        said = [say("Of {n:,} samples, {tally}.", n=verdict.rated, tally=_tally([verdict], undecided))]
    if leaders := _leaders(verdict):
        said.append(say("{sentence}.", sentence=leaders))
    if split := [verdict.panel.samples[at] for at in np.flatnonzero(verdict.polarised)]:
        said.append(say("The raters split between the two ends over {samples}.", samples=listed(split, 4)))
    return sentences(said)


def _of_only_sample(verdict: Verdict, undecided: str) -> str:
    (own,) = verdict.own_classes[~np.isnan(verdict.means)].tolist()
    if own in (LOW, HIGH):
        return say("The only rated sample leans towards {end}.", end=keyed(verdict.ends[own], scale_key(verdict)))
    if own == NEUTRAL:
        return say("The only rated sample is neutral.")
    if undecided == "neutral":
        return say("The only rated sample is undecided and counted as neutral.")
    if undecided == "drop":
        return say("The only rated sample is undecided and dropped.")
    return say("The only rated sample is undecided.")


def _leaders(verdict: Verdict) -> str:
    """The sample with the most extreme mean in each of the two end classes."""
    samples, clauses = verdict.panel.samples, []
    for end, sign in ((HIGH, 1), (LOW, -1)):
        if len(members := np.flatnonzero(verdict.classes == end)) and len(samples) > 1:
            means = sign * verdict.means[members]
            leading = [samples[at] for at in members[means == means.max()]]
            clauses.append(
                say_counted(
                    "{samples} is furthest towards {end}",
                    "{samples} are furthest towards {end}",
                    len(leading),
                    samples=listed(leading, 3),
                    end=verdict.ends[end],
                )
            )
    if len(clauses) == 2:
        return say("{clause}, and {other}", clause=clauses[0], other=clauses[1])
    return clauses[0] if clauses else ""


def of_comparison(result: ClassesResult) -> str:
    comparison = result.columns("comparison")
    size, disagree, conflict = (
        len(comparison["disagree"]),
        int(comparison["disagree"].sum()),
        int(comparison["conflict"].sum()),
    )
    if len(result.verdicts) == 1:
        compared = say_counted("{n:,} sample", "{n:,} samples", size)
    else:
        compared = say_counted("{n:,} case", "{n:,} cases", size)
    said = [
        say(
            "The three methods and the means cut into thirds all agree on {n:,} of {samples}.",
            n=size - disagree,
            samples=compared,
        )
    ]
    if conflict:
        said.append(say("They give different classes to {n:,}.", n=conflict))
    if mild := disagree - conflict:
        said.append(say("On {n:,} they differ only in that some of them do not decide.", n=mild))
    return sentences(said)


def _tally(verdicts: Sequence[Verdict], undecided: str) -> str:
    classes, ends = np.concatenate([verdict.own_classes for verdict in verdicts]), _ends(verdicts)
    clauses = []
    for end in (HIGH, LOW):
        if size := int(np.count_nonzero(classes == end)):
            clauses.append(say_counted("{n:,} leans towards {end}", "{n:,} lean towards {end}", size, end=ends[end]))
    if size := int(np.count_nonzero(classes == NEUTRAL)):
        clauses.append(say_counted("{n:,} is neutral", "{n:,} are neutral", size))
    if size := int(np.count_nonzero(classes == UNDECIDED)):
        clauses.append(_undecided(size, undecided))
    return keyed(listed(clauses), _tally_key(verdicts)) if clauses else say("none has a class")


def _undecided(size: int, fate: str) -> str:
    if fate == "neutral":
        return say_counted(
            "{n:,} is undecided and counted as neutral", "{n:,} are undecided and counted as neutral", size
        )
    if fate == "drop":
        return say_counted("{n:,} is undecided and dropped", "{n:,} are undecided and dropped", size)
    return say_counted("{n:,} is undecided", "{n:,} are undecided", size)


def _tally_key(verdicts: Sequence[Verdict]) -> str:
    """The scale's key if the tally names a pole, and otherwise ''."""
    leans = any(((verdict.classes == HIGH) | (verdict.classes == LOW)).any() for verdict in verdicts)
    return scale_key(verdicts[0]) if leans and _share_poles(verdicts) else ""


def _ends(verdicts: Sequence[Verdict]) -> dict[int, str]:
    scale = verdicts[0].rule.scale
    return verdicts[0].ends if _share_poles(verdicts) else {LOW: str(scale.low), HIGH: str(scale.high)}


def _share_poles(verdicts: Sequence[Verdict]) -> bool:
    return len({verdict.panel.poles for verdict in verdicts}) == 1
