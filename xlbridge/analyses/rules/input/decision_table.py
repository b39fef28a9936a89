"""The checked input of design rules: samples, their attributes and a decision."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlbridge.analyses.shared.attributes import Attribute
from xlbridge.core.arrays import Array


@dataclass(frozen=True, eq=False)
class DecisionTable:
    """Samples with the same number in `units` got their class together, as they do when their ratings are pooled."""

    samples: list[str]
    attributes: list[Attribute]
    decision: Attribute
    units: Array | None = None

    @cached_property
    def codes(self) -> Array:
        return np.array([attribute.codes for attribute in self.attributes], np.int16)

    @cached_property
    def conditions(self) -> list[tuple[str, str]]:
        """Every value of every attribute. A rule is a list of places in this."""
        return [(attribute.name, value) for attribute in self.attributes for value in attribute.values]

    @cached_property
    def meets(self) -> Array:
        """A row a condition and a column a sample."""
        return np.concatenate([each.codes == np.arange(len(each.values))[:, None] for each in self.attributes])
