"""The result of a quantile model, as its fitted models. Nothing is fitted until a table needs it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from xlbridge.analyses.quantile.countdown import Countdown
from xlbridge.analyses.quantile.input.cases import new_cases
from xlbridge.analyses.quantile.input.observations import Observations
from xlbridge.analyses.quantile.maths.models import (
    LeafFitter,
    Predictions,
    QuantileModel,
    all_terms,
    linear_models,
    tree_models,
)
from xlbridge.analyses.quantile.maths.resampling import Folds, HeldOut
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
        "Whether each variable is selected at each quantile, and in what share of folds. The selected come first."
    )
    nodes = table(
        "Each node of the pruned trees. The children of node k are 2k and 2k + 1. `quantile` is that of its rows."
    )
    tests = table(
        "The sign tests in each node of the constant trees, the best first. A `partner` made it best as a pair."
    )
    estimates = table("`coefficients` without the standard errors, which take two more fits.")
    coefficients = table("The model in each leaf. In a tree, `se` takes the selection and the splits as given.")
    fit = table(
        "Each model's summed check loss. `cv_loss` is its mean on held-out rows, with the standard error `cv_se`. "
        "`coverage` is the share of held-out rows at or below their prediction, which should be near tau."
    )
    predictions = table(
        "Each row's quantiles. Where the models cross, their values are put in order, and `reordered` is true."
    )
    formulas = table(
        "Spreadsheet formulas for the input's first row. `scope` is a `leaf`, a whole `tree`, or the `prediction`, "
        "which also keeps the quantiles in order. One that is too long for a spreadsheet is missing."
    )

    def __init__(self, data: Observations, choices: QuantileChoices, new_rows: Table | None = None) -> None:
        self.data, self.choices, self.new_rows = data, choices, new_rows
        self.is_tree = choices.model == "tree"
        countdown = Countdown(len(choices.taus), choices.resamples)
        jobs = choices.jobs if choices.resamples else 1  # so a formula starts no process
        self._stages = Stages(data.predictors, data.response, choices.se_rule, choices.seed, countdown.advance, jobs)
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
            return self._resampled_trees[1]
        return np.full((len(self.choices.taus), len(self.data.variables)), np.nan)

    @cached_property
    def held_out(self) -> dict[str, HeldOut]:
        """Each kind of model that could be tried on held-out rows."""
        if not self.choices.resamples:
            return {}
        trees = {"tree": self._resampled_trees[0]} if self.is_tree else {}
        linear = self._folds.linear(
            lambda share: progress.announce(say("Trying linear models on held-out rows"), share)
        )
        return trees | ({"linear": linear} if linear else {}) | {"constant": self._folds.constant()}

    @cached_property
    def predicted(self) -> Predictions:
        return Predictions.of(self.models, self.cases.predictors)

    @cached_property
    def linear_fitter(self) -> LeafFitter:
        return LeafFitter(self.data.predictors, self.data.response, all_terms(self.data.predictors), slice(None))

    @cached_property
    def _folds(self) -> Folds:
        choices = self.choices
        return Folds(self.data.predictors, self.data.response, choices.taus, choices.resamples, choices.seed)

    @cached_property
    def _resampled_trees(self) -> tuple[HeldOut, Array]:
        assert self.models  # grown first, so that the countdown runs to its end in one go
        return self._folds.trees(self._stages)

    def _settings(self) -> dict[str, Any]:
        choices = self.choices
        return {
            "response": self.data.response_name,
            "predictors": [variable.name for variable in self.data.variables],
            "tau": list(choices.taus),
            "model": choices.model,
            **({"se_rule": choices.se_rule} if self.is_tree else {}),
            "resamples": choices.resamples,
            "seed": choices.seed,
            "rows": len(self.data.response),
            "range": self.data.reading.place,
            "predict": self.data.reading.place_of("predict"),
        }
