"""How often prerequisites are right. Run `python -m benchmarks.prereq_accuracy` with XLBRIDGE_REFERENCE_DATA set."""

import numpy as np
import pandas as pd

import xlbridge
from benchmarks.peers.prototypes import prototype, reference
from tests.prereq.classes import own_items, simulated, smooth, tables

simulate, methods = prototype("prerequisites/simulate").simulate, prototype("prerequisites/methods")

SEEDS = range(10)
# What is simulated, and the least F1 of the confirmed edges and of all tiers.
PLANTED = {
    "2,000 students × 30 components": ({}, 0.95, 0.8),
    "300 × 30": ({"students": 300}, 0.85, None),
    "2,000 × 30, soft links": ({"links": "soft"}, None, 0.6),
    "1,000 × 12, 30% unanswered": ({"students": 1000, "kcs": 12, "missing": 0.3}, None, None),
    "1,000 × 12, 1 item a component": ({"students": 1000, "kcs": 12, "items_per_kc": 1}, None, None),
    "40 × 8": ({"students": 40, "kcs": 8}, None, None),
}


def f1(edges, truth):
    found, true = (set(zip(each.before, each.after, strict=True)) for each in (edges, truth))
    return 2 * len(found & true) / (len(found) + len(true))


def judged(value, target, at_most=False):
    if target is None:
        return f"{value:.2f}"
    return f"{value:.2f} (target {target}, {'met' if (value <= target if at_most else value >= target) else 'MISSED'})"


def table(*header):
    print("\n| " + " | ".join(header) + " |\n" + "| --- " * len(header) + "|")
    return lambda *cells: print("| " + " | ".join(cells) + " |", flush=True)


def planted():
    row = table("Simulated, direct F1", "Confirmed", "All tiers")
    for name, (options, *targets) in PLANTED.items():
        scores = []
        for log, truth in (simulate(seed=seed, **options) for seed in SEEDS):
            edges = xlbridge.prerequisites(log).edges
            scores.append([f1(edges[edges.tier == "confirmed"], truth), f1(edges, truth)])
        row(name, *map(judged, np.mean(scores, axis=0), targets))


def families(seed):
    """Twelve components in families of three, each with a talent that is three times as strong as ability."""
    random = np.random.default_rng(seed)
    skill = random.normal(size=(1000, 1)) + 3 * random.normal(size=(1000, 4)).repeat(3, axis=1)
    mastered = random.logistic(size=skill.shape) < skill + random.uniform(-1.5, 1.5, 12)
    scores = random.random((1000, 60)) < np.where(mastered, 0.9, 0.2).repeat(5, axis=1)
    return tables(scores.astype(int), own_items("ABCDEFGHIJKL", 5))


def none():
    topics = [f"T{number}" for number in range(12)]
    shared = [(topic,) for topic in topics] * 3 + list(zip(topics, np.roll(topics, 1), strict=True)) * 2
    cases = {
        "2,000 × 30": (lambda seed: (simulate(seed=seed, links="none")[0], None), 0.5),
        "1,000 × 12, 40% of items need two": (
            lambda seed: simulated(dict.fromkeys(topics, ()), 1000, seed, shared),
            None,
        ),
        "1,000 × 12, one smooth ability": (lambda seed: smooth(1000, 12, seed), None),
        "1,000 × 12, close families of three": (families, None),
    }
    row = table("No prerequisites, false edges a run", "Confirmed", "Suggested")
    for name, (make, target) in cases.items():
        tiers = pd.concat(xlbridge.prerequisites(data, qmatrix=q).edges.tier for data, q in map(make, SEEDS))
        confirmed, suggested = ((tiers == tier).sum() / len(SEEDS) for tier in ("confirmed", "suggested"))
        row(name, judged(confirmed, target, at_most=True), f"{suggested:.2f}")


def real():
    row, scores = table("Real test, closure F1", "Confirmed edges", "All tiers", "Paper", "IITA", "Easier first"), []
    for name in ("ecpe", "timss03", "chess"):
        log, truth = (
            pd.read_csv(reference() / "prerequisites" / f"{name}_{end}.csv") for end in ("responses", "edges")
        )
        ours, paper = (
            xlbridge.prerequisites(log, expert=truth, method=each).evaluation for each in ("tiered", "paper")
        )
        arrays = methods.load(log)
        ease, true = arrays.means.mean(axis=0), methods.closure(methods.matrix(truth, arrays.kcs))
        peers = [methods.score(methods.closure(each), true)[2] for each in (methods.iita(arrays), ease[:, None] > ease)]
        scores.append([ours.closure_f1.iloc[-1], paper.closure_f1.iloc[-1], *peers])
        row(name, str(ours.edges[0]), *(f"{score:.2f}" for score in scores[-1]))
    row("Mean", "", *map(judged, np.mean(scores, axis=0), (0.55, None, None, None)))


if __name__ == "__main__":
    planted()
    none()
    real()
