"""How often each finding is false, and how often a true one is found. It prints the tables of docs/claims.md."""

import argparse
from functools import partial
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from benchmarks import scenarios
from xlbridge.core import executor

ANALYSES = [module.name for module in iter_modules(scenarios.__path__)]


def scenarios_of(analysis):
    return import_module(f"{scenarios.__name__}.{analysis}").SCENARIOS


def made_with(analysis, seed):
    """What each scenario gives with one seed. They run in one process, as many of them share a cached result."""
    return [float(each.run(seed)) if seed < each.seeds else np.nan for each in scenarios_of(analysis)]


def table(analysis, made):
    """`made` has a row for each seed, and a column for each scenario."""
    lines = [f"### `{analysis}`", "", "| Claim | Study | It is | Made, a run | Bound | Seeds |", "| --- " * 6 + "|"]
    for scenario, column in zip(scenarios_of(analysis), np.transpose(made), strict=True):
        rate, seeds = np.nanmean(column), np.count_nonzero(~np.isnan(column))
        is_met = rate >= scenario.bound if scenario.is_true else rate <= scenario.bound
        truth, side = ("true", "at least") if scenario.is_true else ("false", "at most")
        bound = f"{side} {scenario.bound:g}, {'met' if is_met else 'missed'}"
        lines.append(f"| {scenario.claim} | {scenario.study} | {truth} | {rate:.3f} | {bound} | {seeds} |")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyses", nargs="*", default=ANALYSES, help=f"any of {', '.join(ANALYSES)}")
    parser.add_argument("--seeds", type=int, help="the most runs of a scenario")
    arguments = parser.parse_args()
    for analysis in arguments.analyses:
        seeds = arguments.seeds or max(each.seeds for each in scenarios_of(analysis))
        made = list(executor.in_order(partial(made_with, analysis), range(seeds), None))
        print(table(analysis, made), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
