"""Decision classes in words."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from xlbridge.analyses.classes.maths import patterns
from xlbridge.analyses.classes.maths.exact import HIGH, LOW, NEUTRAL, UNDECIDED
from xlbridge.analyses.classes.methods import Verdict
from xlbridge.core.arrays import Array
from xlbridge.core.text import counted, listed, one_line, quoted

if TYPE_CHECKING:
    from xlbridge.analyses.classes.result import ClassesResult

_FATES = {"keep": "", "neutral": " and counted as neutral", "drop": " and dropped"}


def meanings(verdicts: Sequence[Verdict]) -> dict[int, str]:
    """What each class means, by the poles' names if these adjectives all have the same."""
    scale = verdicts[0].rule.scale
    poles = {verdict.panel.poles for verdict in verdicts}
    low, high = (len(poles) == 1 and poles.pop()) or (scale.low, scale.high)
    return {
        LOW: f"towards {one_line(str(low))}",
        NEUTRAL: "neutral",
        HIGH: f"towards {one_line(str(high))}",
        UNDECIDED: "undecided",
    }


def overall(result: "ClassesResult") -> str:
    verdicts, undecided = result.verdicts, result.choices.undecided
    if len(verdicts) == 1:
        return of_adjective(verdicts[0], undecided)
    samples = {sample for verdict in verdicts for sample in verdict.panel.samples}
    cases = sum(verdict.rated for verdict in verdicts)
    opening = f"Of {cases:,} cases ({counted(len(samples), 'sample')} on {len(verdicts):,} adjectives)"
    widest = max(verdicts, key=lambda verdict: np.ptp(verdict.means[~np.isnan(verdict.means)]) if verdict.rated else 0)
    leaders = f", where {leading}" if (leading := _leaders(widest)) else ""
    closing = f" The samples differ most on {one_line(widest.panel.adjective)}{leaders}." if len(samples) > 1 else ""
    return f"{opening}, {_tally(verdicts, undecided)}.{closing}"


def notes(result: "ClassesResult") -> list[str]:
    verdicts, choices = result.verdicts, result.choices

    def naming(chosen: Callable[[Verdict], Array], opening: str) -> list[str]:
        names = [
            quoted(verdict.panel.samples[at]) + f" on {quoted(verdict.panel.adjective)}" * (len(verdicts) > 1)
            for verdict in verdicts
            for at in np.flatnonzero(chosen(verdict))
        ]
        return [f"{opening}: {listed(names, 10)}."] if names else []

    said = naming(lambda verdict: np.isnan(verdict.means), "No ratings, and so no class")
    if choices.undecided != "keep":
        said += naming(lambda verdict: verdict.own_classes == UNDECIDED, f"Undecided,{_FATES[choices.undecided]}")
    if choices.method == "all" and any(each.rated < 2 for each in verdicts):
        said.append("The probabilistic method compares samples, so it gives no class to a single one.")
    if result.rule.patterns != patterns.PAPER:
        said.append("The frequency patterns are the caller's own, not the paper's.")
    return said


def of_adjective(verdict: Verdict, undecided: str) -> str:
    split = [verdict.panel.samples[at] for at in np.flatnonzero(verdict.polarised)]
    tally = _tally([verdict], undecided)
    sentences = [
        f"The only rated sample {tally.removeprefix('1 ')}."
        if verdict.rated == 1
        else f"Of {verdict.rated:,} samples, {tally}.",
        f"{leaders}." if (leaders := _leaders(verdict)) else "",
        f"The raters split between the two ends over {listed(split, 4)}." if split else "",
    ]
    return " ".join(filter(None, sentences))


def _leaders(verdict: Verdict) -> str:
    """The sample with the most extreme mean in each of the two end classes."""
    samples, words, phrases = verdict.panel.samples, meanings([verdict]), []
    for end, sign in ((HIGH, 1), (LOW, -1)):
        if len(members := np.flatnonzero(verdict.classes == end)) and len(samples) > 1:
            means = sign * verdict.means[members]
            leading = [samples[at] for at in members[means == means.max()]]
            phrases.append(f"{listed(leading, 3)} {'are' if len(leading) > 1 else 'is'} furthest {words[end]}")
    return ", and ".join(phrases)


def of_comparison(samples: int, disagree: int, conflict: int, noun: str) -> str:
    agreed = f"{samples - disagree:,} of {counted(samples, noun)}"
    mild = disagree - conflict
    sentences = [
        f"The three methods and the means cut into thirds all agree on {agreed}.",
        f"They give different classes to {conflict:,}." if conflict else "",
        f"On {mild:,} they differ only in that some of them do not decide." if mild else "",
    ]
    return " ".join(filter(None, sentences))


def _tally(verdicts: Sequence[Verdict], undecided: str) -> str:
    classes, words = np.concatenate([verdict.own_classes for verdict in verdicts]), meanings(verdicts)
    words[UNDECIDED] += _FATES[undecided]
    sizes = {each: int(np.count_nonzero(classes == each)) for each in (HIGH, LOW, NEUTRAL, UNDECIDED)}
    verbs = {HIGH: ("leans", "lean"), LOW: ("leans", "lean"), NEUTRAL: ("is", "are"), UNDECIDED: ("is", "are")}
    parts = [f"{size:,} {verbs[each][size > 1]} {words[each]}" for each, size in sizes.items() if size]
    return listed(parts) or "none has a class"
