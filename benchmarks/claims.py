"""How often each finding is false, and how often a true one is found: `python -m benchmarks.claims [ANALYSIS...]`."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from benchmarks import scenarios
from xlbridge.core import executor

ANALYSES = [module.name for module in iter_modules(scenarios.__path__)]


def scenarios_of(analysis):
    return import_module(f"{scenarios.__name__}.{analysis}").SCENARIOS


def main(analyses):
    for analysis in analyses:
        print(f"\n### {analysis}\n\n| Claim | Study | It is | Made, a run | Bound | Seeds |\n{'| --- ' * 6}|")
        for scenario in scenarios_of(analysis):
            rate = np.mean(list(executor.in_order(scenario.run, range(scenario.seeds), None)))
            is_met = rate >= scenario.bound if scenario.is_true else rate <= scenario.bound
            bound = (
                f"{'at least' if scenario.is_true else 'at most'} {scenario.bound:g}, {'met' if is_met else 'missed'}"
            )
            truth = "true" if scenario.is_true else "false"
            print(
                f"| {scenario.claim} | {scenario.study} | {truth} | {rate:.3f} | {bound} | {scenario.seeds} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ANALYSES)
