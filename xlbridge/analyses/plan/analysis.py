"""`xlbridge.plan_study`: simulate each design, and hand back how well it would do."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from xlbridge.analyses.plan import declaration as declared
from xlbridge.analyses.plan import simulation
from xlbridge.analyses.plan.result import PlanResult
from xlbridge.analyses.plan.simulation import Scenario, Trial
from xlbridge.analyses.rank.public import MOST_NUMBERS
from xlbridge.core import executor
from xlbridge.core.errors import InputError
from xlbridge.core.messages import say
from xlbridge.core.options import JOBS, SCHEDULER, SEED

MOST_TRIALS = 200_000
_WORTH_SHARING = 150_000  # with fewer comparisons in all, the work is done before other processes have started


def plan_study(
    *,
    n_items: int = declared.N_ITEMS.default,
    covariates: int = declared.COVARIATES.default,
    rater_share: str | float | Sequence[float] = declared.RATER_SHARE.default,
    pair_share: str | float | Sequence[float] = declared.PAIR_SHARE.default,
    repeats: int = declared.REPEATS.default,
    target: float = declared.TARGET.default,
    taste: float = declared.TASTE.default,
    model: str = declared.MODEL.default,
    seed: int = SEED.default,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> PlanResult:
    """How many raters does a ranking need, and how many comparisons each? This is chapter 4 of Jung (2016).

    For each `rater_share` and `pair_share`, it simulates `repeats` studies, fits the paper's three models, and takes
    Spearman's correlation with the truth. The keywords are the options of `xlbridge plan`.

    Raises `InputError` for bad input.
    """
    options = declared.PLAN.check(locals())
    scenario = Scenario(options[declared.N_ITEMS], options[declared.COVARIATES], float(options[declared.TASTE]))
    rater_shares, pair_shares = options[declared.RATER_SHARE], options[declared.PAIR_SHARE]
    repeats, method, seed = options[declared.REPEATS], options[declared.MODEL], options[SEED]
    target, jobs = float(options[declared.TARGET]), options.get(JOBS)
    designs = list(product(map(scenario.raters, rater_shares), map(scenario.comparisons_each, pair_shares)))
    _check_size(scenario, *designs[-1], len(designs) * repeats)

    distinct = sorted(set(designs), key=lambda design: (-design[0] * design[1], design))  # the slowest first
    trials = [Trial(scenario, method, *design, (seed, repeat)) for design in distinct for repeat in range(repeats)]
    if jobs is None and sum(trial.n_raters * trial.each for trial in trials) < _WORTH_SHARING:
        jobs = 1
    answers = executor.run_all(simulation.run, trials, say("Simulating studies"), jobs, options.get(SCHEDULER))
    by_design = dict(zip(distinct, np.reshape(answers, (len(distinct), repeats, 3, 2)), strict=True))
    settings = {
        "n_items": scenario.n_items,
        "covariates": scenario.covariates,
        "rater_share": list(map(float, rater_shares)),
        "pair_share": list(map(float, pair_shares)),
        "repeats": repeats,
        "target": target,
        "taste": scenario.taste,
        "model": method,
        "seed": seed,
    }
    return PlanResult(np.array(designs), np.array([by_design[design] for design in designs]), settings)


def _check_size(scenario: Scenario, most_raters: int, most_each: int, trials: int) -> None:
    if trials > MOST_TRIALS:
        problem = say(
            "that is {n:,} simulated studies, which is over the limit of {limit:,}", n=trials, limit=MOST_TRIALS
        )
        raise InputError(problem, say("give fewer shares"), say("lower {--repeats}"))
    if most_raters * scenario.covariates * max(most_each, scenario.n_items, scenario.covariates) > MOST_NUMBERS:
        problem = say(
            "the largest design, {raters:,} raters with {each:,} comparisons each, is too large to simulate",
            raters=most_raters,
            each=most_each,
        )
        raise InputError(problem, say("lower {--rater-share} or {--pair-share}"))
