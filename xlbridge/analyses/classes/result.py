"""The result of decision classes, as tables."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from xlbridge.analyses.classes.maths import distribution, patterns, rough
from xlbridge.analyses.classes.maths.exact import NO_CLASS, UNDECIDED
from xlbridge.analyses.classes.methods import BAYESIAN, FREQUENCY, METHODS, VPRS, Rule, Verdict
from xlbridge.analyses.shared.ratings.contrasts import Contrasts, required
from xlbridge.analyses.shared.ratings.panel import Ratings
from xlbridge.core.arrays import Array, Columns, stacked, text_column, with_gaps
from xlbridge.core.messages import say
from xlbridge.core.results import Result, table
from xlbridge.tables.addresses import Origin


@dataclass(frozen=True)
class ClassesChoices:
    """The checked options. `values` has alpha, beta and gain."""

    method: str
    values: dict[str, Fraction]
    undecided: str
    resamples: int
    seed: int


class ClassesResult(Result):
    """Each table has a row a sample, and an `adjective` column if there are several adjectives."""

    def __init__(self, ratings: Ratings, rule: Rule, choices: ClassesChoices) -> None:
        self.ratings, self.rule, self.choices = ratings, rule, choices
        self.verdicts = [Verdict(rule, panel) for panel in ratings.panels]
        if rule.method is BAYESIAN and not all(verdict.can_decide for verdict in self.verdicts):
            problem = say("the probabilistic method compares samples, so it needs at least two")
            raise Origin(ratings.reading.file).error(problem, say("give more"), say("choose another {--method}"))
        self.contrasts = Contrasts(ratings) if ratings.segments else None
        super().__init__(self._settings(), ratings.notes, ratings.reading)

    @property
    def table_names(self) -> tuple[str, ...]:
        evidence = "correlations" if self.rule.method is FREQUENCY else "levels"
        names = ("classes", "frequencies", evidence, "sweep")
        compared = ("comparison",) if self.choices.method == "all" else ()
        return (*names, *compared, *(("segments", "differences") if self.contrasts else ()))

    @table
    def classes(self) -> Columns:
        """Each sample's class, with how firm it is."""

        def columns(verdict: Verdict) -> Columns:
            groups = verdict.panel.groups if self.rule.method is VPRS else None
            pooled = rough.pooled(verdict.counts, groups)
            return {
                "n": verdict.counts.sum(axis=0),
                "mean": verdict.means,
                "class": _as_classes(verdict.classes),
                "threshold": verdict.thresholds,
                "stability": verdict.stability(self.choices.resamples, self.choices.seed),
                "polarised": verdict.polarised,
            } | ({} if groups is None else {"design": groups + 1, "pooled_n": pooled.sum(axis=0)})

        return self._stack(columns)

    @table
    def frequencies(self) -> Columns:
        """How many raters gave each point of the scale."""
        return self._stack(lambda verdict: dict(zip(map(str, self.rule.scale.values), verdict.counts, strict=True)))

    @table
    def correlations(self) -> Columns:
        """The correlation of the counts with each of the seven patterns, and the best pattern."""

        def columns(verdict: Verdict) -> Columns:
            values = patterns.correlations(verdict.counts, self.rule.weights)
            best = patterns.best_patterns(verdict.counts, self.rule.weights)
            return dict(zip(patterns.NAMES, values, strict=True)) | {"best": text_column([*patterns.NAMES, None])[best]}

        return self._stack(columns)

    @table
    def levels(self) -> Columns:
        """The shares below, at and above the scale's middle, pooled by design under vprs; the gain under bayesian."""

        def columns(verdict: Verdict) -> Columns:
            counts = rough.pooled(rough.folded(verdict.counts), verdict.panel.groups)
            shares = counts / np.where(verdict.counts.any(axis=0), counts.sum(axis=0), np.nan)
            gain = {"gain": rough.gains(verdict.counts)} if self.rule.method is BAYESIAN else {}
            return dict(zip(("below", "middle", "above"), shares, strict=True)) | gain

        return self._stack(columns)

    @table
    def sweep(self) -> Columns:
        """The method's own class at each value of its parameter."""
        names = self.rule.method.sweep
        return self._stack(lambda verdict: dict(zip(names, map(_as_classes, verdict.sweep), strict=True)))

    @table
    def comparison(self) -> Columns:
        """The three methods beside the means cut into thirds. A `conflict` is between two classes other than 0."""

        def columns(verdict: Verdict) -> Columns:
            classes = {
                name: verdict.under(method, self.choices.values[method.parameter]).classes
                for name, method in METHODS.items()
            } | {"mean_thirds": distribution.thirds(verdict.means)}
            given = np.stack(list(classes.values()))
            highest = given.max(axis=0)
            return {name: _as_classes(values) for name, values in classes.items()} | {
                "disagree": ((given != highest) & (given != NO_CLASS)).any(axis=0),
                "conflict": ((given != highest) & (given > UNDECIDED)).any(axis=0),
            }

        return self._stack(columns)

    @table
    def segments(self) -> Columns:
        """With `by`: each segment's mean and class for each sample and adjective."""
        contrasts, (samples, places) = required(self.contrasts), self.ratings.samples
        classes = np.full((len(contrasts.panels), len(samples), len(places)), NO_CLASS)
        for own, panels in zip(classes, contrasts.panels, strict=True):
            for at, (panel, rows) in enumerate(zip(panels, places, strict=True)):
                own[rows, at] = Verdict(self.rule, panel).classes
        return contrasts.columns() | {"class": _as_classes(classes.ravel())}

    @table
    def differences(self) -> Columns:
        """With `by`: where the segments' means differ. A row with no `sample` is about all the samples together."""
        return required(self.contrasts).differences

    def kept(self, verdict: Verdict) -> Array | slice:
        """The samples that have a row in the tables."""
        return verdict.classes != UNDECIDED if self.choices.undecided == "drop" else slice(None)

    @cached_property
    def _labels(self) -> list[Columns]:
        several = len(self.verdicts) > 1
        return [
            ({"adjective": np.full(len(panel.samples), panel.adjective, object)} if several else {})
            | {"sample": text_column(panel.samples)}
            for panel in self.ratings.panels
        ]

    def _stack(self, columns: Callable[[Verdict], Columns]) -> Columns:
        def part(verdict: Verdict, labels: Columns) -> Columns:
            kept = self.kept(verdict)
            return {name: values[kept] for name, values in (labels | columns(verdict)).items()}

        return stacked(list(map(part, self.verdicts, self._labels)))

    def _settings(self) -> dict[str, Any]:
        choices = self.choices
        used = list(choices.values) if choices.method == "all" else [self.rule.method.parameter]
        named = {panel.poles for panel in self.ratings.panels}
        poles = named.pop() if len(named) == 1 else None
        return {
            "method": choices.method,
            **{name: float(choices.values[name]) for name in used},
            "scale": self.rule.scale.setting,
            "undecided": choices.undecided,
            "resamples": choices.resamples,
            "seed": choices.seed,
            "poles": poles and list(poles),
            **self.ratings.settings,
        }


def _as_classes(classes: Array) -> Array:
    return with_gaps(classes, classes == NO_CLASS)
