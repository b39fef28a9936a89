"""Simulated studies with a known truth, a module for each analysis. Each has a list SCENARIOS."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Scenario:
    """`run(seed)` analyses one simulated study under default settings, and gives how often it makes the `claim`.

    That is 0 or 1 for a sentence, and a count for edges. The mean over seeds must be at most `bound` where the claim
    is false, and at least that where it `is_true`. `seeds` is how many the audit takes, and `quick_seeds` the tests.
    """

    claim: str
    study: str
    is_true: bool
    run: Callable[[int], float]
    bound: float
    seeds: int = 200
    quick_seeds: int = 10
