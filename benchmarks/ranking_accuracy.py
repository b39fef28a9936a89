"""How well the rankings recover a planted truth. Run `python -m benchmarks.ranking_accuracy`.

The studies are the paper's simulation, with seeds 0 to 29. They come from the independent simulator beside
`XLBRIDGE_REFERENCE_DATA` if that is set, and from the package's own if not.
"""

import os

import numpy as np
from scipy.optimize import root
from scipy.special import expit
from scipy.stats import spearmanr

import xlbridge
from benchmarks.peers.prototypes import prototype
from benchmarks.ranking import tables
from xlbridge.analyses.plan.simulation import Scenario, simulate

SEEDS = range(30)
DESIGNS = {"Full": (0.3, 0.06, 0.05), "Sparse": (0.1, 0.01, 0.05), "Full, no bias": (0.3, 0.06, 0)}
MODELS = {
    "plain, raters unnamed": lambda given: {"comparisons": given["comparisons"].drop(columns="rater")},
    "plain": lambda given: {"comparisons": given["comparisons"]},
    "lasso": lambda given: given | {"model": "lasso"},
    "mixed": lambda given: given,
    "mixed, no rater covariates": lambda given: given | {"raters": None},
    "mixed, 3 of 20 rater covariates": lambda given: given | {"raters": given["raters"].iloc[:, :3]},
}
TARGETS = {"Full": 0.97, "Sparse": 0.73}


def own_study(seed, rater_share, pair_share, taste):
    setting = Scenario(taste=taste)
    study = simulate(setting, setting.raters(rater_share), setting.comparisons_each(pair_share), (seed,))
    return tables(study), study.ability, study.in_population, None


def independent_study(seed, rater_share, pair_share, taste):
    """The tables, and the abilities for this panel's mean rater, for the population's, and by how often chosen."""
    made = prototype("ranking/simulate").simulate(seed, rater_share, pair_share, delta_var=taste)
    items, raters = made.items.set_index("item"), made.raters.set_index("rater")
    x = items.to_numpy()
    utility = made.truth["theta"] + (x - raters.to_numpy().mean(axis=0)) @ made.truth["delta"].T @ x.T
    given = {"comparisons": made.comparisons, "items": items, "raters": raters}
    return given, made.truth["theta"], utility.mean(axis=0), by_shares(utility)


def by_shares(utility):
    """What the plain model estimates: the abilities that give each item its share of wins among all the raters."""
    wins = expit(utility[:, :, None] - utility[:, None, :]).mean(axis=0).sum(axis=1)
    return root(lambda t: expit(t[:, None] - t).sum(axis=1) - wins + t.sum(), np.zeros(len(wins))).x


def scores(arguments, given, of_panel, in_population, of_shares):
    """Spearman's correlation with the panel's truth, and the share of the intervals that hold the population's."""
    result = xlbridge.rank_items(**arguments)
    ranking, truth = result.ranking, in_population
    if result.settings["model"] == "plain" and of_shares is not None:
        truth = of_shares
    order = given["items"].index.get_indexer(ranking["item"])
    truth = truth[order] - truth.mean()
    return spearmanr(ranking.ability, of_panel[order])[0], np.mean((ranking.low <= truth) & (truth <= ranking.high))


def main():
    reference = os.environ.get("XLBRIDGE_REFERENCE_DATA")
    study = independent_study if reference else own_study
    print(f"## Rankings' accuracy\n\nOn {'the independent' if reference else 'our own'} simulator.\n")
    print("| Design | Model | Spearman | Coverage | Target |\n| --- | --- | --- | --- | --- |")
    for design, settings in DESIGNS.items():
        studies, means = [study(seed, *settings) for seed in SEEDS], {}
        for model, arguments in MODELS.items():
            spearman, covered = means[model] = np.mean([scores(arguments(each[0]), *each) for each in studies], axis=0)
            target = ""
            if model == "mixed":
                least = TARGETS.get(design, means["plain"][0])
                is_met = spearman >= least and 0.9 <= covered <= 0.98
                target = f"{least:.4g} and 90 to 98%, {'met' if is_met else 'MISSED'}"
            print(f"| {design} | {model} | {spearman:.4f} | {covered:.0%} | {target} |", flush=True)


if __name__ == "__main__":
    main()
