"""A quick version of the audit of claims, on seeds that the audit does not use."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.claims import ANALYSES, scenarios_of

CASES = [
    pytest.param(scenario, id=f"{analysis}: {scenario.claim}: {scenario.study}")
    for analysis in ANALYSES
    for scenario in scenarios_of(analysis)
    if scenario.quick_seeds
]
LEVEL = 0.005


@pytest.mark.parametrize("scenario", CASES)
def test_the_rate_of_a_claim_agrees_with_its_bound(scenario):
    runs = scenario.quick_seeds
    made = np.sum([scenario.run(10_000 + seed) for seed in range(runs)])
    counts = (
        stats.binom(runs, scenario.bound)
        if scenario.is_true and scenario.bound < 1
        else stats.poisson(runs * scenario.bound)
    )
    assert made >= counts.ppf(LEVEL) if scenario.is_true else made <= counts.isf(LEVEL)
