"""The model behind the tiered method: ability and prerequisites lead to mastery, and mastery to answers.

A student masters component j with the chance readiness_j(ability), times `leaks[i, j]` for each component i that
they lack. An item is answered well, but for a slip, by those who master all that it needs, and by the others only
through a guess. With no edges this is the higher-order DINA model (de la Torre and Douglas 2004). Where the students
fall into known groups, the chance is also multiplied by the group's exposure to the component.

Beliefs about mastery pass from each component to those after it, and to and fro between the components that share
an item (belief propagation). Arrays run over [component, ability, student], in single precision.
"""

from functools import reduce

import numpy as np
from scipy import sparse

from xlbridge.analyses.prereq.maths import curves, graphs
from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.analyses.prereq.maths.curves import ABILITY, sigmoid
from xlbridge.core import progress
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say

# The chance of a right answer without and with mastery, before the data; it weighs as much as this many answers.
_USUAL_CHANCES = np.array([[0.2], [0.9]])
_PRIOR_ANSWERS = 10
_STRONGEST_EVIDENCE = 25
_SETTLED_PER_STUDENT = 1e-4
_DOUBTED_STUDENTS = 5  # set on simulated classes of 30 to 150
_PRIOR_EXPOSED = 1  # students
_FULL_EXPOSURE = 0.99  # from 1 itself, no step would lead away


class Mastery:
    """The model, at first fitted with no edges. A bundle is the items that need the same components.

    `group` numbers each student's known group. With `steps`=0 the model is left at its starting values.
    """

    def __init__(self, answers: Answers, group: Array | None = None, steps: int = 60) -> None:
        self.size, self.students = answers.needs.shape[1], answers.students
        needed = [tuple(np.flatnonzero(row).tolist()) for row in answers.needs]
        self._shared = sorted({members for members in needed if len(members) > 1})
        numbers = {members: at for at, members in enumerate([*zip(range(self.size)), *self._shared])}
        rows = np.array([numbers[members] for members in needed])[answers.item] * self.students + answers.student
        shape = len(numbers) * self.students, len(needed)
        self._right, self._wrong = (
            sparse.csc_array((share[share > 0].astype(np.float32), (rows[share > 0], answers.item[share > 0])), shape)
            for share in (answers.score, 1 - answers.score)
        )
        self._totals = np.stack([self._right.sum(axis=0), self._wrong.sum(axis=0)])
        self.chances = np.repeat(_USUAL_CHANCES, len(needed), axis=1)
        self.curves, self.steepest = np.tile(curves.USUAL, (self.size, 1)), curves.STEEPEST
        self.leaks = np.ones((self.size, self.size), np.float32)
        self._group = group if group is not None and group.any() else np.zeros(1, int)
        self._exposures = np.ones((self.size, self._group.max() + 1), np.float32)
        self._needs = answers.needs

        self.belief = np.zeros((self.size, len(ABILITY), self.students), np.float32)
        self._log_odds, self._likelihood = np.zeros_like(self.belief), np.ones_like(self.belief)
        # What each shared bundle says of each of its components, as a log-likelihood ratio.
        self._messages: list[dict[int, Array]] = [{} for _ in self._shared]
        self._bundles_of = [[at for at, each in enumerate(self._shared) if j in each] for j in range(self.size)]
        if steps:
            progress.announce(say("Estimating what each student has mastered"))
            self.settle(steps)

    def refitted(self, answers: Answers, items: Array, group: Array) -> "Mastery":
        """The same graph, fitted to other answers, which have these of its items."""
        other = Mastery(answers, group, steps=0)
        other.chances, other.curves, other.leaks = self.chances[:, items], self.curves, self.leaks
        other.settle(20)
        return other

    @property
    def edges(self) -> Array:
        return self.leaks < 1

    def mastered(self) -> Array:
        """[component, student]: the chance of mastery, given the answers."""
        chances: Array = np.einsum("ktn,tn->kn", self.belief, self.ability).astype(float).clip(0, 1)
        return chances

    def limit_slopes(self, steepest: float) -> None:
        """Bound how closely mastery may follow ability, and refit."""
        self.steepest = steepest
        self.curves = self.curves / np.maximum(self.curves[:, :1] / steepest, 1)
        self.settle(15)

    def settle(self, most_steps: int) -> None:
        """Refit the items and the curves to the present edges, by expectation-maximisation."""
        known, before = self.infer(), -np.inf
        for _ in range(most_steps):
            if abs(self.log_likelihood - before) < _SETTLED_PER_STUDENT * self.students:
                break
            before = self.log_likelihood
            self._refit_items(known)
            if self._group.any():
                self._refit_exposures()
            scores = [curves.likelihood_and_scores(self.weights(j), self.curves[j])[1] for j in range(self.size)]
            self.curves = curves.step(np.stack(scores), self.curves, self.steepest)[0]
            known = self.infer()

    def judge_students(self) -> Array:
        """As `mastered`, with each item's guesses and slips counted without the student who is judged.

        In a small class, a student's own answers would otherwise bear out the verdict on them, and make it too sure.
        The log-odds shrink too, as the curves are uncertain. The beliefs stay so, and the fit cannot go on.
        """
        known = self.infer().ravel()
        weights = np.stack([1 - known, known])
        counts = [weights @ self._right, weights @ self._wrong]
        seen = counts[0] + counts[1] + _PRIOR_ANSWERS
        evidence = np.zeros(len(known))
        kinds = (self._right, _USUAL_CHANCES, (0, None)), (self._wrong, 1 - _USUAL_CHANCES, (None, 0))
        for (given, usual, bounds), count in zip(kinds, counts, strict=True):
            row, item = given.tocoo().coords
            own, count = weights[:, row], count + _PRIOR_ANSWERS * usual
            without, with_it = (count[:, item] - own * given.data) / (seen[:, item] - own)
            evidence += np.bincount(row, given.data * np.log(with_it / without).clip(*bounds), len(known))
        self.infer(evidence.astype(np.float32))
        chances = self.mastered().clip(1e-9, 1 - 1e-9)
        return sigmoid(np.log(chances / (1 - chances)) * self.students / (self.students + _DOUBTED_STUDENTS))

    def infer(self, evidence: Array | None = None) -> Array:
        """Update the beliefs. Returns [bundle, student]: the chance of mastering all that the bundle needs."""
        right, wrong = np.log([self.chances, 1 - self.chances]).astype(np.float32)
        if evidence is None:
            evidence = self._right @ (right[1] - right[0]) + self._wrong @ (wrong[1] - wrong[0])
        self._evidence = evidence.reshape(-1, self.students)
        joint = np.repeat(-(ABILITY[:, None] ** 2) / 2, self.students, axis=1)
        for j in np.argsort(graphs.levels(self.edges)):
            chance, evidence = curves.readiness(self.curves[j])[:, None] * self.openness(j), self._total_evidence(j)
            mastered, lacking = chance * _bounded_exp(evidence), 1 - chance
            self._likelihood[j] = mastered + lacking
            self.belief[j] = mastered / self._likelihood[j]
            joint += np.log(self._likelihood[j]) + _beyond_bound(evidence)
            if self._bundles_of[j]:
                self._log_odds[j] = np.log(chance / lacking) + evidence
        gated = graphs.closure(self.leaks < 0.1)
        complete = [self._pass_messages(at, gated, joint) for at in range(len(self._shared))]
        peak = joint.max(axis=0)
        self.ability = np.exp((joint - peak).clip(-40))
        by_guessing = right[0] @ self._totals[0].astype(float) + wrong[0] @ self._totals[1].astype(float)
        self.log_likelihood = float((np.log(self.ability.sum(axis=0)) + peak).sum(dtype=float) + by_guessing)
        self.ability /= self.ability.sum(axis=0)
        return np.stack([np.einsum("tn,tn->n", self.ability, each) for each in (*self.belief, *complete)])

    def _pass_messages(self, bundle: int, gated: Array, joint: Array) -> Array:
        """Renew a shared bundle's messages, and add its part of the Bethe likelihood to `joint`."""
        # Whoever masters a component masters those that gate it, so the item adds nothing about them.
        members = [j for j in self._shared[bundle] if not gated[j, list(self._shared[bundle])].any()]
        ratio, old = _bounded_exp(self._evidence[self.size + bundle]), self._messages[bundle]
        apart = {j: sigmoid((self._log_odds[j] - old.get(j, 0)).clip(-12, 12)) for j in {*members, *old}}
        together = np.prod([apart[j] for j in members], axis=0)
        likelihood = 1 - together + together * ratio
        joint += np.log(likelihood) + _beyond_bound(self._evidence[self.size + bundle])
        for j, message in old.items():
            joint -= np.log(1 - apart[j] + apart[j] * np.exp(message))
        others = {j: together / apart[j] for j in members}
        new = {j: np.log(1 - rest + rest * ratio) for j, rest in others.items()}
        self._messages[bundle] = {j: (message + old.get(j, message)) / 2 for j, message in new.items()}
        complete: Array = together * ratio / likelihood
        return complete

    def _refit_items(self, known: Array) -> None:
        mastered = np.stack([known.ravel() @ self._right, known.ravel() @ self._wrong])
        right, wrong = np.stack([self._totals - mastered, mastered], axis=1).clip(0)
        self.chances = (right + _PRIOR_ANSWERS * _USUAL_CHANCES) / (right + wrong + _PRIOR_ANSWERS)
        self.chances[0] = self.chances.min(axis=0)  # mastery never makes an item harder

    def _refit_exposures(self) -> None:
        """Each group's share of students who had the chance to master each component. The best group's is full."""
        sizes = np.bincount(self._group) + _PRIOR_EXPOSED
        for j in range(self.size):
            ratio = 1 + curves.readiness(self.curves[j]) @ self.weights(j) / self.exposure(j)[0]
            for _ in range(10):
                share = self.exposure(j)[0]
                exposed = share * ratio.clip(1e-6) / (1 - share + share * ratio.clip(1e-6))
                self._exposures[j] = (np.bincount(self._group, exposed) + _PRIOR_EXPOSED / 2) / sizes
            self._exposures[j] *= _FULL_EXPOSURE / self._exposures[j].max()

    def exposure(self, j: int) -> Array:
        """[1, student]: what each student's group leaves of the chance to master j."""
        shares: Array = self._exposures[j, self._group][None]
        return shares

    def baseline(self, j: int) -> float:
        """The mean log-likelihood, a student, that j's `ratio` is relative to. No item may be shared."""
        own = self._needs[:, j]
        by_guessing = (np.log([self.chances[0, own], 1 - self.chances[0, own]]) * self._totals[:, own]).sum()
        return float(by_guessing / self.students + _beyond_bound(self._evidence[j]).mean())

    def parts(self) -> Array:
        """Each component's part of the log-likelihood, given those before it. No item may be shared.

        Unlike `infer`, this lets a component's answers tell on its prerequisites, and so on the others that need them.
        """
        belief, parts = np.empty_like(self.belief), np.empty_like(self.belief)
        for j in np.argsort(graphs.levels(self.edges), kind="stable"):
            opens = {i: leak + (1 - leak) * belief[i] for i, leak in enumerate(self.leaks[:, j]) if leak < 1}
            chance = reduce(np.multiply, opens.values(), curves.readiness(self.curves[j])[:, None] * self.exposure(j))
            ratio = self.ratio(j)
            likelihood = 1 - chance + chance * ratio
            belief[j], parts[j] = chance * ratio / likelihood, np.log(likelihood) + self.baseline(j)
            for i, left in opens.items():
                belief[i] = (belief[i] * (1 - chance / left + chance / left * ratio) / likelihood).clip(0, 1)
        return parts

    def _total_evidence(self, j: int, apart_from: int = -1) -> Array:
        total: Array = self._evidence[j : j + 1]
        for bundle in self._bundles_of[j]:
            if j in self._messages[bundle] and apart_from not in self._shared[bundle]:
                total = total + self._messages[bundle][j]
        return total

    def ratio(self, j: int, apart_from: int = -1) -> Array:
        """How much likelier j's answers are with mastery than without, less the items shared with `apart_from`."""
        return _bounded_exp(self._total_evidence(j, apart_from))

    def openness(self, j: int, apart_from: int = -1) -> Array:
        """What j's prerequisites, other than `apart_from`, leave of the chance to master it."""
        left = self.exposure(j)
        for i in np.flatnonzero(self.leaks[:, j] < 1):
            if i != apart_from:
                left = left * (self.leaks[i, j] + (1 - self.leaks[i, j]) * self.belief[i])
        return left

    def ability_without(self, *components: int) -> Array:
        """Each student's ability, as the answers in all other components show it."""
        weight: Array = self.ability
        for j in components:
            weight = weight / self._likelihood[j]
            weight /= weight.sum(axis=0)
        return weight

    def weights(self, j: int) -> Array:
        """The weights by which `curves` fits j's curve."""
        weights: Array = self.ability_without(j) * ((self.ratio(j) - 1) * self.openness(j))
        return weights


def _bounded_exp(evidence: Array) -> Array:
    ratio: Array = np.exp(evidence.clip(-_STRONGEST_EVIDENCE, _STRONGEST_EVIDENCE))
    return ratio


def _beyond_bound(evidence: Array) -> Array:
    """What `_bounded_exp` takes from the log-likelihood of a student with very many right answers."""
    excess: Array = np.maximum(evidence - _STRONGEST_EVIDENCE, 0)
    return excess
