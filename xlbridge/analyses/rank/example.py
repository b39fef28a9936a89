"""A simulated study with a known truth: 16 judges, who have tastes of their own, compare 12 chairs."""

from math import log, sqrt

import numpy as np

from xlbridge.core.arrays import Array, text_column
from xlbridge.core.declarations import Check
from xlbridge.report.frame import example_sheets
from xlbridge.report.model import Field, Report

_CHAIRS = ("Arc", "Bough", "Cove", "Drift", "Eave", "Fold", "Grove", "Hull", "Inlet", "Jetty", "Knot", "Loft")
_MATERIALS = ("oak", "steel", "steel", "oak", "plastic", "steel", "oak", "plastic", "oak", "steel", "plastic", "oak")
_PADDING = (10, 0, 45, 60, 25, 5, 35, 50, 0, 30, 10, 55)
_JUDGES = 16
# Designers favour steel and bare seats, and here they judge far more pairs than customers, which skews a plain ranking.
_PAIRS = {"designer": 60, "customer": 20}


def simulate(seed: int = 1) -> tuple[Array, list[Field], list[Field]]:
    """Each chair's true ability, the judges' table, and the comparisons' table."""
    random = np.random.default_rng(seed)
    materials, padding = np.array(_MATERIALS), (np.array(_PADDING) - np.mean(_PADDING)) / 20
    truth = random.normal(0, 0.9, len(_CHAIRS)) + 0.5 * padding + 0.8 * (materials == "oak")
    roles, ages = np.resize(list(_PAIRS), _JUDGES), random.integers(22, 70, _JUDGES)
    utility = (
        truth
        + np.outer((roles == "designer") - 0.5, 2.5 * (materials == "steel") - 1.2 * padding)
        + np.outer((ages - ages.mean()) / 30, padding)
    )
    pairs = np.transpose(np.triu_indices(len(_CHAIRS), 1))
    a, b = random.permuted(np.concatenate([random.permutation(pairs)[: _PAIRS[role]] for role in roles]), axis=1).T
    judge = np.repeat(np.arange(_JUDGES), [_PAIRS[role] for role in roles])
    felt = utility[judge, a] - utility[judge, b] + random.logistic(size=len(a))
    chairs, judges = text_column(_CHAIRS), text_column([f"J{number:02}" for number in range(1, _JUDGES + 1)])
    winner = np.where(np.abs(felt) < 0.15, "tie", chairs[np.where(felt > 0, a, b)])
    return (
        truth - truth.mean(),
        [Field("Rater", judges), Field("Role", text_column(roles.tolist())), Field("Age", ages, "0")],
        [
            Field("Rater", judges[judge]),
            Field("Item A", chairs[a]),
            Field("Item B", chairs[b]),
            Field("Winner", winner),
        ],
    )


def workbook() -> Report:
    truth, judges, comparisons = simulate()
    chairs = Field("Item", text_column(_CHAIRS))
    features = [chairs, Field("Material", text_column(_MATERIALS)), Field("Padding (mm)", np.array(_PADDING), "0")]
    return example_sheets(
        ("Comparisons", "Which chair would you rather own?", "Each row is one judgement.", comparisons),
        ("Chairs", "The chairs", "These are the item covariates.", features),
        ("Judges", "The judges", "Designers judged three times as many pairs as customers.", judges),
        (
            "Truth",
            "What the comparisons were simulated from",
            "Designers like steel and bare seats more than the average judge does, and older judges like padding.",
            [chairs, Field("True ability", truth.round(2), "0.00")],
        ),
    )


def checks() -> list[Check]:
    """Worked by hand. With two items the fitted odds are the observed ones, and Var(log-odds) is 1/wins + 1/losses."""
    games = [["winner", "loser"], ["Oak", "Elm"], ["Oak", "Elm"], ["Elm", "Oak"], ["Oak", "Elm"]]
    matrix = [["", "Elm", "Oak"], ["Elm", 0, 1], ["Oak", 3, 0]]
    grounds = [["item_a", "item_b", "wins_a", "wins_b"], ["Oak", "Elm", 4, 1], ["Elm", "Oak", 2, 2]]
    tied = [["item_a", "item_b", "wins_a", "wins_b", "ties"], ["Oak", "Elm", 4, 1, 6]]
    half, error = log(3) / 2, sqrt(1 / 3 + 1) / 2
    ranking: list[list[float | str]] = [
        ["rank", "item", "ability", "intrinsic", "se"],
        [1, "Oak", half, half, error],
        [2, "Elm", -half, -half, error],
    ]
    header: list[float | str] = ["kind", "term", "estimate", "se"]
    # Two raters grade Oak against Elm twice each. The mean is 1, so the main effect is 4, and the raters' is 1.
    graded: list[list[float | str]] = [["rater", "item_a", "item_b", "grade"]]
    graded += [[rater, "Oak", "Elm", grade] for rater, grade in (("R1", 2), ("R1", 1), ("R2", 2), ("R2", -1))]
    judged = [["rater", "scene", "winner", "loser"]]
    judged += [["R1", scene, *pair] for scene in ("day", "night") for pair in games[1:]]
    return [
        Check(
            "BT_PAIRS",
            (games,),
            [["item_a", "item_b", "comparisons", "observed", "fitted"], ["Oak", "Elm", 4, 0.75, 0.75]],
            1e-6,
        ),
        Check("BT_RATERS", (judged,), [["rater", "comparisons", "agreement", "infit"], ["R1", 8, 0.75, 1]], 1e-6),
        Check(
            "BT_SEGMENTS", (judged, "scene"), [["segment", "rank", "item", "ability"], ["day", 1, "Oak", half]], 1e-6
        ),
        Check(
            "SCHEFFE_ANOVA",
            (graded,),
            [["form", "source", "sum_of_squares", "df"], ["Nakaya", "main", 4, 1], ["Nakaya", "main × rater", 1, 1]],
        ),
        Check("SCHEFFE_YARDSTICK", (graded,), [["item_a", "item_b", "score_a", "score_b"], ["Oak", "Elm", 0.5, -0.5]]),
        Check("BT_RANK", (games,), ranking, 1e-6),
        Check("BT_RANK", (matrix, None, None, "plain"), ranking, 1e-6),
        Check("BT_COEFFICIENTS", (grounds, None, None, None, None, 1), [header, ["home", "home", log(2), 0.75]], 1e-6),
        Check(
            "BT_COEFFICIENTS",
            (tied, None, None, None, "davidson"),
            [header, ["tie", "log_nu", log(3), sqrt(1 / 6 + 1 / 16 + 1 / 4)]],
            1e-6,
        ),
    ]
