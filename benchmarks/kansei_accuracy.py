"""How well a Kansei study predicts new designs: `python -m benchmarks.kansei_accuracy`.

Each simulated study has 7 attributes, and 20 raters on 7 points who differ in leniency and in their tastes. The truth
is the mean rating that each of 20 new samples would get from all raters.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr

import xlbridge
from benchmarks.panels import design, names, table

RUNS = 300
NEW = 20
SIZES = np.array([0.6, 0.4, 0.3, 0.2, 0.1, 0, 0])  # the standard deviation of each attribute's category scores
NOISE, LENIENCY = 0.9, 0.4


def simulate(random, samples=36, raters=20, appeal=0.3, taste=0.15, copies=1, slope=None):
    """The ratings, the design, the new designs, and their true mean ratings."""
    rated, new = pd.DataFrame(design(random, samples // copies, copies)), pd.DataFrame(design(random, NEW))
    cars = pd.concat([rated, new], ignore_index=True)
    codes = [pd.factorize(cars[name])[0] for name in cars]
    truth = 4 + sum(random.normal(0, size, 3)[each] for size, each in zip(SIZES, codes, strict=True))
    truth += np.append(np.repeat(random.normal(0, appeal, samples // copies), copies), random.normal(0, appeal, NEW))
    if slope is not None:
        cars["Width"] = random.uniform(160, 200, len(cars)).round(1)
        truth += slope * (cars["Width"].to_numpy() - 180)
    tastes = sum(random.normal(0, taste, (3, raters))[each[:samples]] for each in codes)
    felt = truth[:samples, None] + tastes + random.normal(0, LENIENCY, raters)
    ratings = np.clip(np.rint(felt + random.normal(0, NOISE, felt.shape)), 1, 7)
    spread = np.sqrt(NOISE**2 + LENIENCY**2 + len(codes) * taste**2)
    expected = 1 + ndtr((truth[samples:, None] - np.arange(1.5, 7)) / spread).sum(axis=1)
    return table(ratings), cars[:samples].assign(sample=names(samples)), cars[samples:], expected


def run(seed, **study):
    """The share of intervals that cover, and the mean squared errors of the study and of plain least squares."""
    ratings, cars, new, truth = simulate(np.random.default_rng([seed, 14]), **study)
    found = xlbridge.kansei_study(ratings, cars, predict=new, scale=7, shuffles=0, max_length=1).columns("predictions")
    dummies = pd.get_dummies(pd.concat([cars.drop(columns="sample"), new])).to_numpy(float)
    dummies -= dummies[: len(cars)].mean(axis=0)
    means = ratings.drop(columns="sample").mean(axis=1).to_numpy()
    plain = means.mean() + dummies[len(cars) :] @ np.linalg.lstsq(dummies[: len(cars)], means - means.mean(), 1e-9)[0]
    covered = (found["low"] <= truth) & (truth <= found["high"])
    return covered.mean(), np.mean((found["prediction"] - truth) ** 2), np.mean((plain.clip(1, 7) - truth) ** 2)


STUDIES = {
    "36 samples, each with an appeal of its own (sd 0.3)": {},
    "With no such appeal, and no tastes": {"appeal": 0, "taste": 0},
    "With a slight appeal (sd 0.12)": {"appeal": 0.12},
    "With a large appeal (sd 0.7)": {"appeal": 0.7},
    "With 6 raters": {"raters": 6},
    "With 100 raters": {"raters": 100},
    "With an amount too": {"slope": 0.03},
    "18 designs × 2 copies": {"copies": 2},
    "18 samples": {"samples": 18},
    "18 samples with no appeal": {"samples": 18, "appeal": 0},
    "14 samples (ridge)": {"samples": 14},
    "10 samples (ridge)": {"samples": 10},
    "10 samples with a large appeal (ridge)": {"samples": 10, "appeal": 0.7},
    "10 samples with no appeal (ridge)": {"samples": 10, "appeal": 0},
}


def main(runs=RUNS):
    print(f"## Predictions of a Kansei study, in {runs} simulated studies of each kind\n")
    print("| Study | 95% intervals cover | Error (RMSE) | That of least squares |\n| --- | --- | --- | --- |")
    for name, study in STUDIES.items():
        covered, squares, plain = np.mean([run(seed, **study) for seed in range(runs)], axis=0)
        print(f"| {name} | {covered:.1%} | {squares**0.5:.2f} | {plain**0.5:.2f} |", flush=True)


if __name__ == "__main__":
    main()
