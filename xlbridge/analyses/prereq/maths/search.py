"""The search for the edges that make the answers likelier than ability alone does."""

from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.prereq.maths import curves, graphs
from xlbridge.analyses.prereq.maths.mastery import Mastery
from xlbridge.core import progress
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say

# What is left of the chance to master a component for a student who lacks its prerequisite.
GATE, HELP = 0.05, 0.45
# In log-likelihood: what an edge must gain to enter the model, and the lead that decides between two readings.
LEAST_GAIN, CLEAR_LEAD = 4.0, 2.0

_MODEST_SLOPE = 2.0
_LEAST_PROMISE = 2.0
_TRIED_PER_COMPONENT = 3
_MOST_ROUNDS = 15


@dataclass(frozen=True)
class LinkGains:
    """What the log-likelihood gains if `before` is a gate to `after`, if it is a help, and if `after` is the gate."""

    before: int
    after: int
    as_gate: float
    as_help: float
    as_reversed_gate: float

    @property
    def gain(self) -> float:
        return max(self.as_gate, self.as_help)

    @property
    def is_gate(self) -> bool:
        return self.as_gate > max(self.as_help - CLEAR_LEAD, LEAST_GAIN)


def weigh(model: Mastery, i: int, j: int, loose: float = HELP) -> tuple[LinkGains, LinkGains]:
    """The links from i to j and from j to i, given all other edges, with both curves refitted for each.

    An item that needs both is failed whichever is lacking, so it cannot tell their order and is left out. `loose` is
    the leak of a help.
    """
    ability = model.ability_without(i, j)
    ratios = model.ratio(i, j), model.ratio(j, i)
    opens = model.openness(i, j), model.openness(j, i)
    pulls = [(ratio - 1) * left for ratio, left in zip(ratios, opens, strict=True)]
    alone, _ = curves.fit(np.stack([ability * pull for pull in pulls]), model.curves[[i, j]], model.steepest)
    leaks = np.array([1, GATE, loose], np.float32)[:, None, None]
    weights = np.empty((2, len(leaks), *ability.shape), np.float32)
    for first, ready in enumerate(curves.readiness(alone)):
        chance = ready[:, None] * opens[first]
        mastered, lacking = ability * chance * ratios[first], ability * (1 - chance)
        weights[first] = (mastered + leaks * lacking) * (pulls[1 - first] / (mastered + lacking).sum(axis=0))
    _, fitted = curves.fit(weights, alone[::-1, None], model.steepest)
    forward, backward = (fitted[:, 1:] - fitted[:, :1]).tolist()
    return LinkGains(i, j, forward[0], forward[1], backward[0]), LinkGains(j, i, backward[0], backward[1], forward[0])


def search(model: Mastery, thorough: bool) -> list[LinkGains]:
    """The best graph that can be found. `model` ends with the edges returned.

    With no edges, ability turns into a stand-in for the component that most others need, and then hides its edges.
    So a thorough search starts with ability held to a modest part, and tests what it found with ability set free.
    """
    if thorough and model.curves[:, 0].max() > _MODEST_SLOPE:
        model.limit_slopes(_MODEST_SLOPE)
        _climb(model)
        model.limit_slopes(curves.STEEPEST)
    return _climb(model)


def _climb(model: Mastery) -> list[LinkGains]:
    """Add, turn and drop edges, the clearest first, until nothing changes."""
    seen = {model.leaks.tobytes()}
    for number in range(1, _MOST_ROUNDS + 1):
        progress.announce(say("Looking for prerequisites, round {n}", n=number))
        worth_trying = _promising(model) | _closest(model) if number == 1 else _promising(model)
        pairs = np.argwhere(np.triu(worth_trying | worth_trying.T))
        held, tried = _better_ways(model, np.argwhere(model.edges)), _better_ways(model, pairs)
        links = _choose(model.size, held, tried)
        model.leaks = np.ones_like(model.leaks)
        for link in links:
            model.leaks[link.before, link.after] = GATE if link.is_gate else HELP
        if model.leaks.tobytes() in seen:
            model.infer()
            break
        seen.add(model.leaks.tobytes())
        model.settle(8)
    return links


def _better_ways(model: Mastery, pairs: Array) -> list[LinkGains]:
    """Each pair in its likelier direction, if that gains enough; the best first."""
    shares = model.mastered().mean(axis=1)
    links = [_better_way(*weigh(model, i, j), shares) for i, j in pairs.tolist()]
    return sorted((link for link in links if link.gain > LEAST_GAIN), key=lambda link: -link.gain)


def _better_way(one: LinkGains, other: LinkGains, shares: Array) -> LinkGains:
    """Only a gate shows its direction. Of a looser link, the component that more students master comes first."""
    if one.is_gate or other.is_gate:
        return max(one, other, key=lambda link: link.as_gate)
    return max(one, other, key=lambda link: shares[link.before])


def _promising(model: Mastery) -> Array:
    """The pairs worth weighing, by a score test of each edge that the graph does not settle already."""
    promise = np.zeros((model.size, model.size))
    for j in range(model.size):
        weights = model.weights(j)
        likelihood, scores = curves.likelihood_and_scores(weights, model.curves[j])
        pull = weights * curves.readiness(model.curves[j])[:, None] / likelihood
        own = (np.einsum("itn,tn->in", model.belief, pull) - pull.sum(axis=0)).astype(float)
        own -= own @ scores.T @ np.linalg.pinv(scores.astype(float) @ scores.T) @ scores
        promise[:, j] = own.sum(axis=1) / np.sqrt((own**2).sum(axis=1) + 1e-9)
    promise[_settled(model)] = 0
    ranks = np.argsort(np.argsort(-promise, axis=0), axis=0)
    chosen: Array = (promise > _LEAST_PROMISE) & (ranks < _TRIED_PER_COMPONENT)
    return chosen


def _closest(model: Mastery) -> Array:
    """Each component's closest companion. In a short test, ability may stand for that pair, and hide its edge."""
    mastered = model.mastered()
    mastered -= mastered.mean(axis=1, keepdims=True)
    mastered /= np.linalg.norm(mastered, axis=1, keepdims=True) + 1e-12
    is_same = np.eye(model.size, dtype=bool)
    chosen: Array = is_same[np.where(is_same, -np.inf, mastered @ mastered.T).argmax(axis=1)] & ~_settled(model)
    return chosen


def _settled(model: Mastery) -> Array:
    """The pairs that the graph orders already."""
    reach = graphs.closure(model.edges)
    settled: Array = reach | reach.T | np.eye(model.size, dtype=bool)
    return settled


def _choose(size: int, held: list[LinkGains], tried: list[LinkGains]) -> list[LinkGains]:
    """The next graph. A weak edge waits for the strong ones, which may explain it, and so does a second parent."""
    new: dict[int, LinkGains] = {}
    for link in tried:
        if link.gain > tried[0].gain / 5:
            new.setdefault(link.after, link)
    links = sorted([*held, *new.values()], key=lambda link: -link.gain)
    ends = np.array([(link.before, link.after) for link in links], int).reshape(-1, 2)
    edges = graphs.without_cycles(size, *ends.T)
    edges &= ~graphs.implied(edges)
    return [link for link in links if edges[link.before, link.after]]
