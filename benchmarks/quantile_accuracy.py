"""How right the quantile models are. Run `python -m benchmarks.quantile_accuracy`.

The rows on R's numbers and on Hitters need XLBRIDGE_REFERENCE_DATA.
"""

import json
import os
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import xlbridge
from benchmarks.scenarios import quantile as studies
from tests.quantile.oracle import loss, noise, planted


def row(measure, found, target="", is_met=True):
    print(f"| {measure} | {found} | {target and target + (', met' if is_met else ', MISSED')} |", flush=True)


def against_r(folder):
    worst = dict.fromkeys(("objective", "coef", "se_nid"), 0.0)
    for case in json.loads((folder / "expected.json").read_text("utf-8")).values():
        for tau, expected in case["fits"].items():
            options = {"predictors": case["predictors"], "tau": tau, "resamples": 0}
            result = xlbridge.quantile_regression(folder / case["file"], case["response"], **options)
            found = result.fit.objective[0], result.coefficients.estimate, result.coefficients.se
            for name, values in zip(worst, found, strict=True):
                worst[name] = max(worst[name], np.abs(values / np.array(expected[name]) - 1).max())
    for name, error, most in zip(
        ("objectives", "coefficients", "SEs"), worst.values(), (1e-9, 1e-6, 1e-6), strict=True
    ):
        row(f"Largest relative difference from R's {name}", f"{error:.0e}", f"{most:.0e}", error <= most)


def pure_noise(runs=1000):
    results = [xlbridge.quantile_tree(noise(seed), "y", resamples=0) for seed in range(runs)]
    for at, tau in enumerate(results[0].choices.taus):
        leaders = Counter(result.tests.variable[result.tests.tau == tau].iloc[0] for result in results)
        shares = [leaders[name] / runs for name in ("two", "twenty", "continuous")]
        measure = f"Noise, τ = {tau}: a 2-level, a 20-level and a continuous predictor lead"
        row(measure, ", ".join(f"{share:.1%}" for share in shares), "28 to 39%", all(0.28 <= x <= 0.39 for x in shares))
        empty = np.mean([not result.selected[at] for result in results])
        row(f"Noise, τ = {tau}: nothing is selected", f"{empty:.1%}", "95%", empty >= 0.95)


def spread(runs=50):
    selections = [xlbridge.quantile_tree(planted(seed), "y", tau=[0.5, 0.9]).selected for seed in range(runs)]
    right = sum(2 in top and 2 not in middle for middle, top in selections)
    row(
        "The spread variable is selected at τ = 0.9 and not at 0.5",
        f"{right} of {runs}",
        "9 in 10",
        right >= 0.9 * runs,
    )
    row(
        "Some noise variable is selected too",
        f"{sum(max(own) > 2 for both in selections for own in both)} of {2 * runs}",
    )


def hitters(folder, seeds):
    data, folds = pd.read_csv(folder / "hitters.csv"), pd.read_csv(folder / "hitters_folds.csv").fold
    for tau, most in {0.25: 68, 0.5: 92, 0.9: 72}.items():
        total, sizes = 0, []
        for seed in seeds:
            for _, held in data.groupby(folds):
                result = xlbridge.quantile_tree(data.drop(held.index), "Salary", tau=tau, seed=seed, predict=held)
                total += loss(held.Salary.to_numpy() - result.predictions.prediction, tau)
                sizes.append(len(result.selected[0]))
        mean, size = total / len(seeds) / len(data), np.mean(sizes)
        measure = f"Hitters, τ = {tau}, seeds {seeds[0]} to {seeds[-1]}: held-out check loss, and variables"
        row(measure, f"{mean:.1f}, with {size:.1f}", f"{most}, with 5" * (seeds[0] == 0), mean <= most and size <= 5)


def hitters_linear(folder):
    data, folds = pd.read_csv(folder / "hitters.csv"), pd.read_csv(folder / "hitters_folds.csv").fold
    for tau in (0.25, 0.5, 0.9):
        total = 0
        for _, held in data.groupby(folds):
            result = xlbridge.quantile_regression(data.drop(held.index), "Salary", tau=tau, predict=held)
            total += loss(held.Salary.to_numpy() - result.predictions.prediction, tau)
        row(f"Hitters, τ = {tau}: held-out check loss of linear regression", f"{total / len(data):.1f}")


def _holds_zero(found):
    idle = found[found.term.str.startswith("noise")]
    return ((idle.low <= 0) & (idle.high >= 0)).tolist()


def coverage(runs=200):
    for study in (studies.line, studies.rare_levels, studies.tied_counts, studies.five_points, studies.people):
        tables = (study(np.random.default_rng(seed)) for seed in range(runs))
        found = [xlbridge.quantile_regression(table, "y", resamples=0).coefficients for table in tables]
        share = np.mean([holds for each in found for holds in _holds_zero(each)])
        row(f"Intervals that hold the true 0: {study.__name__}", f"{share:.1%}", "93%", share >= 0.93)


def leaf_coverage(runs=200):
    """Whatever the tree selects and wherever it cuts, each leaf's true slopes are 0.5 and 0."""
    holds = []
    for seed in range(runs):
        table = studies.line(np.random.default_rng(seed), slope=0.5)
        found = xlbridge.quantile_tree(table, "y", resamples=0).coefficients
        holds += [*_holds_zero(found), *found.query("term == 'real'").eval("low <= 0.5 <= high")]
    row("Intervals of a tree's leaves that hold the true slope", f"{np.mean(holds):.1%}", "93%", np.mean(holds) >= 0.93)


def shuffled_levels(folder, runs=200):
    data, claims, holds = pd.read_csv(folder / "kbo_batters.csv"), [], []
    levels = studies.letters(np.repeat(np.arange(4), [len(data) - 16, 8, 5, 3]))
    for seed in range(runs):
        table = data[["연봉(2018)", "연봉(2017)", "WAR"]].assign(noise=np.random.default_rng(seed).permutation(levels))
        result = xlbridge.quantile_regression(table, "연봉(2018)", resamples=0)
        claims.append("noise" in result.finding)
        holds += _holds_zero(result.coefficients)
    row("Real salaries, shuffled rare levels: called clear", f"{np.mean(claims):.1%}", "7%", np.mean(claims) <= 0.07)
    row("The same: intervals that hold 0", f"{np.mean(holds):.1%}", "93%", np.mean(holds) >= 0.93)


def bands(folder):
    """The shares of all rows are right by design. Those of the rows that are expected low, or high, are not."""
    tables = {
        "engel": "foodexp",
        "hitters": "Salary",
        "kbo_batters": "연봉(2018)",
        "kbo_pitchers": "연봉(2018)",
        "ames": "Sale_Price",
    }
    for name, response in tables.items():
        result = xlbridge.quantile_tree(folder / f"{name}.csv", response)
        row(f"{name}: {band_shares(result)}", *band_verdict(result))


def band_shares(result):
    halves = result.cases.groupby(result.cases["median"] > result.cases["median"].median()).band
    shares = (", ".join(f"{(own == band).mean():.0%}" for band in ("below", "above")) for _, own in halves)
    return f"below and above the band, by the {result.judge} (in the lower and upper half: {'; '.join(shares)})"


def band_verdict(result):
    below, above = ((result.cases.band == band).mean() for band in ("below", "above"))
    return f"{below:.1%}, {above:.1%}", "25% and 10%, within 3 points", max(abs(below - 0.25), abs(above - 0.1)) <= 0.03


def true_percentiles(runs=20):
    errors = []
    for seed in range(runs):
        random = np.random.default_rng(seed)
        x, deviates = random.uniform(0, 3, 500), random.normal(size=500)
        table = {"x": x, **studies.noises(random, 500, 4), "y": 3 * x + (0.5 + x) * deviates}
        cases = xlbridge.quantile_tree(table, "y").cases.sort_values("row")
        errors.append(np.abs(cases.percentile - 100 * stats.norm.cdf(deviates)).mean())
    row("500 simulated rows whose spread grows sevenfold: a percentile's mean error", f"{np.mean(errors):.1f} points")


def main():
    print("## Quantile models: accuracy\n\n| Measure | Found | Target |\n| --- | --- | --- |")
    if reference := os.environ.get("XLBRIDGE_REFERENCE_DATA"):
        against_r(Path(reference, "quantile"))
        hitters(Path(reference, "quantile"), range(6))
        hitters(Path(reference, "quantile"), range(6, 18))
        hitters_linear(Path(reference, "quantile"))
        shuffled_levels(Path(reference, "quantile"))
        bands(Path(reference, "quantile"))
    true_percentiles()
    coverage()
    leaf_coverage()
    pure_noise()
    spread()


if __name__ == "__main__":
    main()
