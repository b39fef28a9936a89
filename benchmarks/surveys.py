"""Simulated rankings, best-worst sets and graded pairs, for the audit of `rank`."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

import numpy as np

import xlbridge


@dataclass(frozen=True, eq=False)
class Survey:
    """`kind` is ranks, top (the first three), best-worst, graded or pairs.

    The first item has the `lead`, and the others fall away by `step` each after the second. `taste` is the deviation of
    a rater's own view of an item. Each rater answers in each of `scenes`, unless these are `apart`: then in only one.
    In the last scene, the first item gains `by_scene`, and with `opposite` each rater's taste is the reverse.
    The last `guessers` answer at random.
    """

    kind: str
    items: int = 5
    raters: int = 30
    lead: float = 0.0
    step: float = 0.0
    taste: float = 0.0
    scenes: int = 1
    apart: bool = False
    by_scene: float = 0.0
    opposite: bool = False
    guessers: int = 0
    options: dict = field(default_factory=dict)

    def rows(self, seed):
        random, rows = np.random.default_rng(seed), []
        ability = -self.step * np.maximum(np.arange(self.items) - 1.0, 0)
        ability[0] += self.lead
        for rater in range(self.raters):
            taste = random.normal(0, self.taste, self.items)
            for scene in [rater % self.scenes] if self.apart else range(self.scenes):
                is_last = scene == self.scenes - 1
                utility = ability + (-taste if self.opposite and is_last else taste)
                utility[0] += self.by_scene * is_last
                if rater >= self.raters - self.guessers:
                    utility[:] = 0
                rows += [[f"r{rater}", f"s{scene}", *answer] for answer in self._answers(random, utility)]
        return [["rater", "scene", *self._headers()], *rows]

    def _headers(self):
        if self.kind in ("ranks", "top"):
            return [f"Rank {at + 1}" for at in range(3 if self.kind == "top" else self.items)]
        if self.kind == "best-worst":
            return ["Item 1", "Item 2", "Item 3", "Item 4", "Best", "Worst"]
        return ["item_a", "item_b", "score" if self.kind == "graded" else "winner"]

    def _answers(self, random, utility):
        if self.kind in ("ranks", "top"):
            order = np.argsort(-utility - random.gumbel(size=self.items))
            yield [f"i{at}" for at in order[: len(self._headers())]]
        elif self.kind == "best-worst":
            for _ in range(self.items):
                shown = random.permutation(self.items)[:4]
                best = shown[np.argmax(utility[shown] + random.gumbel(size=4))]
                rest = shown[shown != best]
                worst = rest[np.argmax(-utility[rest] + random.gumbel(size=3))]
                yield [f"i{at}" for at in (*shown, best, worst)]
        else:
            for pair in combinations(range(self.items), 2):
                a, b = random.permutation(pair)
                felt = utility[a] - utility[b] + random.logistic()
                grade = int(np.searchsorted([-1.8, -0.5, 0.5, 1.8], felt)) - 2
                yield [f"i{a}", f"i{b}", grade if self.kind == "graded" else f"i{a if felt > 0 else b}"]

    def result(self, seed):
        return _result(self, seed)


@lru_cache(maxsize=64)
def _result(survey, seed):
    return xlbridge.rank_items(survey.rows(seed), **survey.options, **({"by": "scene"} if survey.scenes > 1 else {}))
