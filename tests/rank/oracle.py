"""Small studies with a planted truth, and the dense design that the package never builds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass
class Study:
    comparisons: pd.DataFrame
    items: pd.DataFrame
    raters: pd.DataFrame
    ability: np.ndarray
    delta: np.ndarray

    @property
    def tables(self):
        return {"comparisons": self.comparisons, "items": self.items, "raters": self.raters}

    def numbers(self, column):
        return self.comparisons[column].str[1:].astype(int).to_numpy()

    def design(self):
        """The columns of λ, of β and of Δ, the last with an item covariate's entries side by side."""
        a, b, rater = map(self.numbers, ("item_a", "item_b", "rater"))
        x, v = self.items.iloc[:, 1:].to_numpy(), self.raters.iloc[:, 1:].to_numpy()
        own, dx = np.eye(len(x))[a] - np.eye(len(x))[b], x[a] - x[b]
        return own, dx, (dx[:, :, None] * (v - v.mean(axis=0))[rater][:, None, :]).reshape(len(a), -1)


def study(seed=0, items=8, raters=12, rows=600, p=2, q=2, taste=0.5, own_taste=0.0, home=0.0, nu=0.0):
    random = np.random.default_rng(seed)
    x, v = random.normal(size=(items, p)), random.normal(size=(raters, q))
    ability, delta = random.normal(0, 0.7, items) + x @ random.normal(0, 0.5, p), random.normal(0, taste, (p, q))
    slopes = v @ delta.T + random.normal(0, own_taste, (raters, p))
    utility = ability + (slopes - slopes.mean(axis=0)) @ x.T
    a, rater, ground = random.integers(items, size=rows), np.arange(rows) % raters, random.integers(-1, 2, rows)
    b = (a + random.integers(1, items, rows)) % items
    eta = utility[rater, a] - utility[rater, b] + home * ground
    odds = np.stack([np.exp(eta / 2), np.exp(-eta / 2), np.full(rows, nu)], axis=1)
    outcomes = random.multinomial(1, odds / odds.sum(axis=1, keepdims=True))

    def named(letter, numbers):
        return [f"{letter}{number}" for number in numbers]

    comparisons = pd.DataFrame(
        {"item_a": named("i", a), "item_b": named("i", b), "rater": named("r", rater), "home_a": ground}
        | dict(zip(("wins_a", "wins_b", "ties"), outcomes.T, strict=True))
    )
    return Study(
        comparisons,
        pd.DataFrame({"item": named("i", range(items))} | dict(zip(named("x", range(p)), x.T, strict=True))),
        pd.DataFrame({"rater": named("r", range(raters))} | dict(zip(named("v", range(q)), v.T, strict=True))),
        ability - ability.mean(),
        delta,
    )


def by_item(result, column="ability"):
    """A column of the ranking, in the order i0, i1 and so on."""
    return result.ranking.set_index("item")[column].sort_index(key=lambda names: names.str[1:].astype(int)).to_numpy()


def effects(result, kind, column="estimate"):
    return result.coefficients.query("kind == @kind")[column].to_numpy()
