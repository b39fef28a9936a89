"""The result of a quantile model, as its fitted models. Nothing is fitted until a table needs it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from xlbridge.analyses.quantile import evidence
from xlbridge.analyses.quantile.countdown import Countdown
from xlbridge.analyses.quantile.input.cases import new_cases
from xlbridge.analyses.quantile.input.copies import near_copies
from xlbridge.analyses.quantile.input.observations import Observations
from xlbridge.analyses.quantile.maths.clusters import cluster_count
from xlbridge.analyses.quantile.maths.importance import Shuffler
from xlbridge.analyses.quantile.maths.loss import check_loss, sample_quantile
from xlbridge.analyses.quantile.maths.models import (
    LeafFitter,
    Predictions,
    QuantileModel,
    all_terms,
    linear_models,
    tree_models,
)
from xlbridge.analyses.quantile.maths.resampling import Folds, HeldOut, Resampled
from xlbridge.analyses.quantile.maths.stages import Stages, Task
from xlbridge.analyses.quantile.maths.tree import Node
from xlbridge.core import progress
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say
from xlbridge.core.results import Result, table
from xlbridge.tables.table import Table


@dataclass(frozen=True)
class QuantileChoices:
    """The checked options."""

    taus: tuple[float, ...]
    model: str
    se_rule: float = 0.0
    resamples: int = 0
    seed: int = 0
    jobs: int | None = 1


class QuantileResult(Result):
    """`new_rows` are the rows to predict. Without them, those of the input are."""

    selection = table(
        "Whether each variable is selected at each quantile, and in what share of folds. The selected come first. "
        "`importance` is the rise in the loss when it is shuffled, as a share of a constant's loss. It is `stable` "
        "if at least half the folds select it and that rise is beyond chance."
    )
    nodes = table(
        "Each node of the pruned trees. The children of node k are 2k and 2k + 1. `quantile` is that of its rows."
    )
    tests = table(
        "The sign tests in each node of the constant trees, the best first. A `partner` made it best as a pair."
    )
    estimates = table("`coefficients` without the standard errors and intervals, which take two more fits.")
    coefficients = table(
        "The model in each leaf. `low` and `high` are a 95% interval, which holds where `se` does not."
    )
    fit = table(
        "Each model's summed check loss. `cv_loss` is its mean on held-out rows, with the standard error `cv_se`. "
        "`coverage` is the share of held-out rows at or below their prediction, which should be near tau."
    )
    predictions = table(
        "Each row's quantiles. Where the models cross, their values are put in order, and `reordered` is true. "
        "A row is `outside` if a variable that the models use is beyond the fitted range, or of a new category."
    )
    formulas = table(
        "Spreadsheet formulas for the input's first row. `scope` is a `leaf`, a whole `tree`, or the `prediction`, "
        "which also keeps the quantiles in order. One that is too long for a spreadsheet is missing."
    )

    def __init__(self, data: Observations, choices: QuantileChoices, new_rows: Table | None = None) -> None:
        self.data, self.choices, self.new_rows = data, choices, new_rows
        self.is_tree = choices.model == "tree"
        self.fold_count = min(choices.resamples, cluster_count(len(data.response), data.clusters))
        countdown = Countdown(len(choices.taus), self.fold_count)
        jobs = choices.jobs if choices.resamples else 1  # so a formula starts no process
        self._stages = Stages(
            data.predictors, data.response, data.clusters, choices.se_rule, choices.seed, countdown.advance, jobs
        )
        super().__init__(self._settings(), data.notes, data.reading)
        self.cases = data.cases
        self.case_notes: list[str] = []
        if new_rows:
            needed = set().union(*(model.used for model in self.models))
            self.cases, self.case_notes = new_cases(new_rows, data.variables, needed)

    @property
    def table_names(self) -> tuple[str, ...]:
        of_trees = ("selection", "nodes", "tests") if self.is_tree else ()
        return (*of_trees, "coefficients", "fit", "predictions", "formulas")

    @cached_property
    def selectors(self) -> list[Node]:
        """The pruned constant tree of each quantile."""
        rows = np.ones(len(self.data.response), bool)
        return self._stages.constant_trees([Task(tau, rows) for tau in self.choices.taus]) if self.is_tree else []

    @cached_property
    def models(self) -> list[QuantileModel]:
        if self.is_tree:
            return tree_models(self._stages, self.choices.taus, self.selectors)
        return linear_models(self.linear_fitter, len(self.data.response), self.choices.taus)

    @cached_property
    def selected(self) -> list[tuple[int, ...]]:
        """Each quantile's variables, by their place."""
        if self.is_tree:
            return [tree.split_variables() for tree in self.selectors]
        return [tuple(sorted(model.used)) for model in self.models]

    @cached_property
    def frequencies(self) -> Array:
        """Quantiles × variables: the share of folds that select each. NaN without resamples."""
        if self.is_tree and self.choices.resamples:
            return self._resampled_trees.frequencies
        return np.full((len(self.choices.taus), len(self.data.variables)), np.nan)

    @cached_property
    def importances(self) -> Array:
        """Quantiles × variables, for those that a tree selects. Without resamples it is judged on the fitted rows."""
        found, response = np.full(self.frequencies.shape, np.nan), self.data.response
        for line, tau, rises in zip(found, self.choices.taus, self._rises, strict=True):
            for variable, rise in rises.items():
                line[variable] = rise.mean() / check_loss(response - sample_quantile(response, tau), tau).mean()
        return found

    @cached_property
    def supported(self) -> list[list[int]]:
        """Each quantile's variables that are stable in a tree, or clear in a linear model, the most important first."""
        if not self.is_tree:
            return [variables for _, variables in self.clear_effects]
        chance = evidence.MISS / self.frequencies.size
        return [
            [
                at
                for at in ranked
                if frequencies[at] >= evidence.STABLE_SHARE
                and evidence.is_above_zero(rises[at], self.data.clusters, chance)
            ]
            for ranked, frequencies, rises in zip(self.ranked, self.frequencies, self._rises, strict=True)
        ]

    @property
    def ranked(self) -> list[list[int]]:
        """Each tree's selection, the most important first."""
        pairs = zip(self.selected, self.importances, strict=True)
        return [sorted(selected, key=lambda at: -importances[at]) for selected, importances in pairs]

    @cached_property
    def clear_effects(self) -> list[tuple[Array, list[int]]]:
        """Of each linear model: which slopes are clear, and which variables."""
        return [evidence.clear_effects(model, self.data.predictors, len(self.models)) for model in self.models]

    @cached_property
    def copies(self) -> list[int]:
        """The variables that all but equal the response."""
        return near_copies(self.data.predictors, self.data.response)

    @cached_property
    def is_outside(self) -> Array:
        """Whether each predicted row is unlike all fitted rows in some variable that the models use."""
        return self.cases.predictors.beyond(self.data.predictors, set().union(*(model.used for model in self.models)))

    @cached_property
    def held_out(self) -> dict[str, HeldOut]:
        """Each kind of model that could be tried on held-out rows."""
        if not self.choices.resamples:
            return {}
        trees = {"tree": self._resampled_trees.held_out} if self.is_tree else {}
        linear = self._folds.linear(
            lambda share: progress.announce(say("Trying linear models on held-out rows"), share)
        )
        return trees | ({"linear": linear} if linear else {}) | {"constant": self._folds.constant()}

    @cached_property
    def predicted(self) -> Predictions:
        return Predictions.of(self.models, self.cases.predictors)

    @cached_property
    def linear_fitter(self) -> LeafFitter:
        data = self.data
        return LeafFitter(data.predictors, data.response, all_terms(data.predictors), slice(None), data.clusters)

    @cached_property
    def _folds(self) -> Folds:
        data, choices = self.data, self.choices
        return Folds(data.predictors, data.response, choices.taus, self.fold_count, choices.seed, data.clusters)

    @cached_property
    def _resampled_trees(self) -> Resampled:
        assert self.models  # grown first, so that the countdown runs to its end in one go
        return self._folds.trees(self._stages, self._shuffler, self.selected)

    @cached_property
    def _shuffler(self) -> Shuffler:
        data = self.data
        units = cluster_count(len(data.response), data.clusters)
        return Shuffler(data.predictors, data.response, self.choices.seed).matched(self.models, units)

    @cached_property
    def _rises(self) -> list[dict[int, Array]]:
        if not self.is_tree:
            return [{} for _ in self.models]
        if self.choices.resamples:
            return self._resampled_trees.rises
        rows = np.arange(len(self.data.response))
        pairs = zip(self.models, self.selected, strict=True)
        return [dict(self._shuffler.rises(model.tree, model.tau, rows, selected)) for model, selected in pairs]

    def _settings(self) -> dict[str, Any]:
        choices = self.choices
        return {
            "response": self.data.response_name,
            "predictors": [variable.name for variable in self.data.variables],
            "tau": list(choices.taus),
            "model": choices.model,
            **({"se_rule": choices.se_rule} if self.is_tree else {}),
            "resamples": choices.resamples,
            "cluster": self.data.cluster_name,
            "seed": choices.seed,
            "rows": len(self.data.response),
            "range": self.data.reading.place,
            "predict": self.data.reading.place_of("predict"),
        }
