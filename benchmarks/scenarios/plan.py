"""Plans whose target lies just beyond, or well within, what their designs truly reach."""

from functools import partial

import xlbridge
from benchmarks.scenarios import Scenario

SETTING = {"n_items": 12, "covariates": 2, "taste": 0.3, "rater_share": 0.5, "pair_share": 0.4, "jobs": 1}
# The design's true mean correlations, from 1,000 simulated studies. Each has a standard error under 0.004.
MIXED, PLAIN = 0.850, 0.827


def says(words, target, seed):
    return words in xlbridge.plan_study(**SETTING, target=round(target, 4), seed=seed).finding


def _scenario(claim, words, study, target, is_true):
    return Scenario(claim, study, is_true, partial(says, words, target), 0.8 if is_true else 0.07, 200, 2)


SCENARIOS = [
    _scenario("A study is enough", "smallest study", "it falls short by 0.005", MIXED + 0.005, False),
    _scenario("A study is enough", "smallest study", "it has 0.15 to spare", MIXED - 0.15, True),
    _scenario("No study is enough", "tried ranks", "one has 0.005 to spare", MIXED - 0.005, False),
    _scenario("No study is enough", "tried ranks", "it falls short by 0.12", MIXED + 0.12, True),
    _scenario("The plain model is enough", "reaches it with", "it falls short by 0.005", PLAIN + 0.005, False),
    _scenario("The plain model is enough", "reaches it with", "it has 0.2 to spare", PLAIN - 0.2, True),
    _scenario("The plain model is not enough", "reaches it in no", "it has 0.005 to spare", PLAIN - 0.005, False),
]
