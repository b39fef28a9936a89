"""The tiered method: which edges are confirmed, and which only suggested."""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from xlbridge.analyses.prereq.maths import ability, curves, graphs
from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.analyses.prereq.maths.edges import CONFIRMED, SUGGESTED, Edge
from xlbridge.analyses.prereq.maths.mastery import Mastery
from xlbridge.analyses.prereq.maths.search import CLEAR_LEAD, LEAST_GAIN, LinkGains, search, weigh
from xlbridge.core import progress
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say

GATE, HELP, NESTED = "GATE", "HELP", "NESTED"

_STRONG_SCALE = 0.5  # Mokken's bound on Loevinger's H
_CLEAR_GAP = 1.96  # in standard errors


@dataclass(frozen=True, eq=False)
class Tiers:
    """`mastery` is the share of the students who master each component, as the model estimates it."""

    edges: list[Edge]
    mastery: Array
    ability_suffices: bool


def find(answers: Answers, false_share: float) -> Tiers:
    """`false_share` bounds the expected share of false discoveries among the confirmed edges."""
    model = Mastery(answers)
    ability_leads = ability.fits_better(answers, model.log_likelihood)
    links = search(model, thorough=not ability_leads)
    ability_suffices = ability_leads and ability.fits_better(answers, model.log_likelihood)
    if ability_suffices and links:
        del model  # so that two are never in memory
        model, links = Mastery(answers), []
    mastered = model.mastered()
    shares = mastered.mean(axis=1)
    # [i, j]: the share of the students who master j without i.
    exceptions = (1 - mastered) @ mastered.T / answers.students
    strength = _nesting(exceptions, shares).clip(0)
    confirmed = discoveries([link for link in links if _is_clear_gate(link)], model.size, false_share)

    def edge(link: LinkGains, method: str) -> Edge:
        tier, ends = CONFIRMED if link in confirmed else SUGGESTED, (link.before, link.after)
        gain = link.as_gate if method == GATE else link.gain
        return Edge(*ends, tier, method, float(strength[ends]), 1.0 if ability_suffices else p_value(gain))

    edges = [edge(link, GATE if link.is_gate else HELP) for link in links]
    edges += [edge(link, NESTED) for link in _nested(model, exceptions)]
    return Tiers(edges, shares, ability_suffices)


def p_value(gain: float) -> float:
    """A bound on the chance that a false edge gains this much.

    Its gain is about normal, with a mean of -m and a variance of 2m, and the worst case is m = gain.
    """
    return erfc(sqrt(gain)) / 2 if gain > 0 else 1.0


def discoveries(links: list[LinkGains], size: int, false_share: float) -> list[LinkGains]:
    """Benjamini and Hochberg's procedure, with every ordered pair counted as a test."""
    ranked, tests = sorted(links, key=lambda link: -link.as_gate), size * (size - 1)
    passing = (rank for rank, link in enumerate(ranked, 1) if p_value(link.as_gate) <= false_share * rank / tests)
    return ranked[: max(passing, default=0)]


def _is_clear_gate(link: LinkGains) -> bool:
    return link.is_gate and link.as_gate > link.as_reversed_gate + CLEAR_LEAD


def _nesting(exceptions: Array, shares: Array) -> Array:
    """Loevinger's H: 1 if nobody masters j without i, and 0 if as many do as chance would have it."""
    nesting: Array = 1 - exceptions / np.maximum(np.outer(1 - shares, shares), 1e-12)
    return nesting


def _nested(model: Mastery, exceptions: Array) -> list[LinkGains]:
    """Pairs that ability ties so closely that a prerequisite would look the same, and that the answers allow as one.

    The tie is judged on the readiness curves, which hold only what the model's edges leave unexplained.
    """
    ready, people = curves.readiness(model.curves), np.exp(-(curves.ABILITY**2) / 2)
    people /= people.sum()
    is_tied = _nesting((1 - ready) * people @ ready.T, ready @ people) > _STRONG_SCALE
    gap = (exceptions.T - exceptions) * np.sqrt(model.students / (exceptions + exceptions.T + 1e-12))
    pairs = np.argwhere(is_tied & (gap > _CLEAR_GAP))
    edges, reach, links = model.edges, graphs.closure(model.edges), []
    # Neighbours first: they imply most of the other pairs, which then need no weighing.
    for done, (i, j) in enumerate(pairs[np.argsort(gap[*pairs.T])].tolist()):
        wider = edges.copy()
        wider[i, j] = True
        if reach[i, j] or reach[j, i] or (graphs.implied(wider) & model.edges).any():
            continue
        progress.announce(say("Looking for suggestions"), done / len(pairs))
        if (link := weigh(model, i, j)[0]).gain > -LEAST_GAIN:
            edges, reach = wider, graphs.closure(wider)
            links.append(link)
    is_implied = graphs.implied(edges)
    return [link for link in links if not is_implied[link.before, link.after]]
