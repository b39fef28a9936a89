"""Simulated inputs of every analysis, in five shapes and at any size. Each gives a workbook's sheets by name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.peers.prototypes import prototype

SHAPES = ("usual", "wide", "sparse", "many categories", "many ties")


def names(what, count):
    return np.array([f"{what} {number}" for number in range(1, count + 1)])


def ratings(random, samples, raters=20, points=5, empty=0.0, truth=None):
    truth = random.uniform(1, points, samples) if truth is None else truth
    given = np.clip(np.rint(random.normal(truth[:, None], points / 5, (samples, raters))), 1, points)
    given[:, 1:][random.random((samples, raters - 1)) < empty] = np.nan
    table = pd.DataFrame(given, pd.Index(names("sample", samples), name="sample"), names("rater", raters))
    return {"Data": table.reset_index()}


def _design(random, samples, attributes, values, rare):
    """The attributes, and a score that three of them decide. With `rare`, most cells have the first value."""
    codes = random.integers(values, size=(samples, attributes))
    codes[random.random(codes.shape) < rare] = 0
    effects = random.permuted(np.tile(np.linspace(-1, 1, values), (3, 1)), axis=1)
    score = sum(effects[at, codes[:, at]] for at in range(3))
    return pd.DataFrame(names("type", values)[codes], columns=names("feature", attributes)), score


def decision_table(random, samples, attributes=7, values=3, rare=0.0):
    design, score = _design(random, samples, attributes, values, rare)
    image = pd.qcut(random.normal(score, 0.3), 3, ["cheap", "plain", "luxurious"])
    return {"Data": design.assign(image=image.astype(str))}


def study(random, samples, attributes=6, values=3, rare=0.0, adjectives=3, raters=15):
    design, score = _design(random, samples, attributes, values, rare)
    design.insert(0, "sample", names("sample", samples))
    felt = {name: random.normal(3 + score - score.mean(), 0.3) for name in names("adjective", adjectives)}
    return {name: ratings(random, samples, raters, truth=each)["Data"] for name, each in felt.items()} | {
        "Design": design
    }


def differential(random, samples, adjectives=20, raters=30, points=7, empty=0.0):
    """A row for each rater and sample. The adjectives have three factors."""
    truth = random.normal(size=(samples, 3))[:, np.arange(adjectives) % 3] + random.normal(
        0, 0.4, (samples, adjectives)
    )
    felt = (points + 1) / 2 + points / 7 * random.normal(truth, 1, (raters, samples, adjectives))
    given = np.clip(np.rint(felt), 1, points).reshape(-1, adjectives)
    given[random.random(given.shape) < empty] = np.nan
    labels = [names("rater", raters), names("sample", samples)]
    rows = pd.MultiIndex.from_product(labels, names=["rater", "sample"])
    return {"Data": pd.DataFrame(given, rows, names("adjective", adjectives)).reset_index()}


def comparisons(random, rows, items=20, each=None, raters=0, ties=0.0, covariates=0, unused=0):
    """With `each`, the items grow with the rows, and an item is in that many comparisons."""
    items = 2 * rows // each if each else items
    a, rater = random.integers(items, size=rows), random.integers(max(raters, 1), size=rows)
    b = (a + random.integers(1, items, rows)) % items
    x, v = random.normal(size=(items, covariates)).round(2), random.normal(size=(raters or 1, covariates)).round(2)
    ability, label = random.normal(size=items) + x[:, :1].sum(1), names("item", items)
    won = random.logistic(size=rows) < ability[a] - ability[b] + ((x[a] - x[b]) * v[rater])[:, :2].sum(1) / 2
    games = pd.DataFrame({"winner": label[np.where(won, a, b)], "loser": label[np.where(won, b, a)]})
    if ties:
        winner = np.where(random.random(rows) < ties, "tie", games.winner)
        games = pd.DataFrame({"item_a": label[a], "item_b": label[b], "winner": winner})
    if raters:
        games["rater"] = names("rater", raters)[rater]
    games[names("remark", unused)] = random.integers(100, size=(rows, unused))
    if not covariates:
        return {"Data": games}
    x, v = pd.DataFrame(x, label).add_prefix("x"), pd.DataFrame(v, names("rater", raters)).add_prefix("v")
    return {"Data": games, "Items": x.reset_index(names="item"), "Raters": v.reset_index(names="rater")}


def observations(random, rows, columns=8, zeros=0.0, levels=0, digits=3):
    """x0 and x1 move every quantile of y, and x2 its spread."""
    x = random.normal(size=(rows, columns)) * (random.random((rows, columns)) >= zeros)
    table = pd.DataFrame(x).add_prefix("x")
    table["y"] = (3 + 2 * x[:, 1]) * (x[:, 0] > 0) + (1 + 2 * (x[:, 2] > 0)) * random.normal(size=rows)
    for name in ("district", "builder")[: 2 * bool(levels)]:
        level = random.integers(levels, size=rows)
        table[name], table["y"] = names(name, levels)[level], table.y + level % 2
    return {"Data": table.round(digits)}


def gradebook(random, students, components=8, items=4, empty=0.0):
    simulate = prototype("prerequisites/simulate").simulate
    log, _ = simulate(students, components, items, seed=random.integers(2**31), missing=empty)
    scores = log.pivot(index="student", columns="item", values="correct").rename(index="student {}".format)
    return {"Data": scores.reset_index(), "Items": log[["item", "kc"]].drop_duplicates()}


@dataclass(frozen=True)
class Case:
    """`shapes` has the keywords of `simulate` for each of SHAPES. An option in `tables` names a sheet.

    `main_table` is what a caller in Python asks for. In `formula`, a sheet's name in braces stands for its table.
    """

    title: str
    command: str
    small: int
    simulate: Callable
    shapes: tuple[dict, ...]
    peer: str
    main_table: str
    formula: str = ""
    options: dict = field(default_factory=dict)
    tables: dict = field(default_factory=dict)

    def options_for(self, shape):
        points = self.shapes[SHAPES.index(shape)].get("points")
        return self.options | ({"scale": points} if points else {})

    def sheets(self, shape, size):
        return self.simulate(np.random.default_rng(), size, **self.shapes[SHAPES.index(shape)])


_DESIGNS = ({}, {"attributes": 12, "values": 2}, {"attributes": 10, "rare": 0.7}, {"attributes": 4, "values": 10},
            {"attributes": 4, "values": 2})  # fmt: skip
_OBSERVATIONS = ({}, {"columns": 40}, {"zeros": 0.8}, {"levels": 20}, {"digits": 0})
CASES = (
    Case("Classes", "classes", 24, ratings, ({}, {"raters": 200}, {"empty": 0.6}, {"points": 11}, {"raters": 3}),
         "classes:classes", "classes", "DECISION_CLASS({ratings};;{scale})"),
    Case("Rules", "rules", 36, decision_table, _DESIGNS, "rules:rules", "rules", "DECISION_RULES({Data})"),
    Case("Kansei", "kansei", 24, study, _DESIGNS, "kansei:study", "rules", tables={"design": "Design"}),
    Case("Profile", "profile", 30, differential,
         ({"points": 7}, {"adjectives": 40, "points": 7}, {"empty": 0.6, "points": 7}, {"points": 100}, {"points": 3}),
         "profile:profile", "loadings", "PROFILE_LOADINGS({Data};{scale})"),
    Case("Ranking, plain", "rank", 500, comparisons,
         ({}, {"unused": 12}, {"each": 40}, {"items": 200, "raters": 100}, {"ties": 0.5}),
         "ranking:plain", "ranking", "BT_RANK({Data})"),
    Case("Ranking, mixed", "rank", 500, partial(comparisons, raters=30, covariates=3),
         ({}, {"covariates": 8}, {"each": 100}, {"items": 100, "raters": 300}, {"ties": 0.5}),
         "ranking:lasso", "ranking", "BT_RANK({Data};{Items};{Raters})", tables={"items": "Items", "raters": "Raters"}),
    Case("Quantile, linear", "quantile", 200, observations, _OBSERVATIONS, "quantile:linear", "coefficients",
         'QUANTILE_REGRESSION({Data};"y")', {"response": "y", "model": "linear"}),
    Case("Quantile, tree", "quantile", 200, observations, _OBSERVATIONS, "quantile:tree", "coefficients",
         'QUANTILE_TREE({Data};"y")', {"response": "y"}),
    Case("Prerequisites", "prereq", 60, gradebook,
         ({}, {"items": 12}, {"empty": 0.5}, {"components": 24}, {"items": 1}),
         "prereq:gate", "edges", "PREREQUISITES({Data};{Items})", tables={"qmatrix": "Items"}),
)  # fmt: skip
