"""How much a model needs a variable: the rise in its loss when the variable's values are those of other rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.quantile.maths.loss import check_loss
from xlbridge.analyses.quantile.maths.predictors import Predictors
from xlbridge.analyses.quantile.maths.tree import Node
from xlbridge.core.arrays import Array

_MOST_SHUFFLES = 10
_ROWS_SHUFFLED = 30_000  # over all shuffles; so many average out the luck of the draw


@dataclass(frozen=True)
class Shuffler:
    """Breiman's (2001) permutation importance. On rows that a tree has not seen, that of noise is 0 on average."""

    predictors: Predictors
    response: Array
    seed: int

    def rises(self, tree: Node, tau: float, rows: Array, variables: Iterable[int]) -> Iterator[tuple[int, Array]]:
        """Each variable, with the rise in the loss of each of `rows`."""
        everyone = len(self.response)
        shuffles = min(max(_ROWS_SHUFFLED // everyone, 1), _MOST_SHUFFLES)
        repeated = np.tile(rows, shuffles)
        donors = np.random.default_rng([self.seed, int(rows[0])]).integers(everyone, size=len(repeated))
        shuffled = self.predictors.keep(repeated)

        def losses() -> Array:
            each = check_loss(self.response[repeated] - tree.predict(shuffled)[0], tau)
            return np.asarray(each.reshape(shuffles, -1).mean(axis=0))

        plain = losses()
        for variable in variables:
            shuffled.values[variable] = self.predictors.values[variable, donors]
            yield variable, losses() - plain
            shuffled.values[variable] = self.predictors.values[variable, repeated]
