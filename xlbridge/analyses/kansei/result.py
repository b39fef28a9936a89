"""The result of a Kansei study, as tables."""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.classes.maths.exact import HIGH, LOW, NEUTRAL
from xlbridge.analyses.classes.result import ClassesResult
from xlbridge.analyses.kansei import findings
from xlbridge.analyses.kansei.design import Design
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules import tables
from xlbridge.analyses.rules.result import RULE_TABLES, RuleTables
from xlbridge.core.arrays import Columns, from_rows, stacked, text_column
from xlbridge.core.results import table

_FIT = {"n": int, "constant": float, "r_squared": float, "adjusted_r_squared": float, "confounded": str}
_QUANTIFICATION = {"attribute": str, "value": str, "score": float, "range": float, "partial_correlation": float}


class KanseiResult(RuleTables):
    """Each table has an `adjective` column if there are several. `classed` is the whole result of the classes."""

    def __init__(self, classed: ClassesResult, design: Design, adjectives: Sequence[Adjective]) -> None:
        self.classed, self.design, self.adjectives = classed, design, adjectives
        notes = [*design.mismatches, *findings.notes(adjectives), *classed.notes, *design.notes]
        settings = classed.settings | {"design": design.source or None}
        super().__init__(
            [adjective.outcome for adjective in adjectives], settings, list(dict.fromkeys(notes)), classed.file
        )

    @property
    def table_names(self) -> tuple[str, ...]:
        comparison = ["comparison"] * ("comparison" in self.classed.table_names)
        return ("summary", "classes", *comparison, *RULE_TABLES, "quantification", "fit", "unmatched")

    def labelled(self, number: int, columns: Columns) -> Columns:
        adjective, size = self.adjectives[number], len(next(iter(columns.values())))
        named = {"adjective": np.full(size, adjective.name, object)} if len(self.adjectives) > 1 else {}
        for name, values in columns.items():
            named[name] = values
            if name == "class":
                named[name] = adjective.classes[values]
                named["meaning"] = text_column([adjective.meanings[each] for each in adjective.classes])[values]
        return named

    @table
    def summary(self) -> Columns:
        """For each adjective, the rules that beat chance at its high end (`use`) and at its low end (`avoid`)."""

        def row(adjective: Adjective) -> tuple[object, ...]:
            use, avoid = (" or ".join(each.rule for each in findings.advice(adjective, end)) for end in (HIGH, LOW))
            sizes = np.bincount(adjective.classes[adjective.outcome.induction.table.decision.codes], minlength=4)
            r_squared = adjective.fit.r_squared if adjective.fit else np.nan
            return use or None, avoid or None, *sizes[[HIGH, NEUTRAL, LOW]], r_squared

        kinds = {"use": str, "avoid": str, "high": int, "neutral": int, "low": int, "r_squared": float}
        return self._each([from_rows([row(adjective)], **kinds) for adjective in self.adjectives])

    @table
    def classes(self) -> Columns:
        """Each sample's class, with how firm it is."""
        return self.classed.columns("classes")

    @table
    def comparison(self) -> Columns:
        """The classes by each of the three methods."""
        return self.classed.columns("comparison")

    @table
    def quantification(self) -> Columns:
        """Quantification I of the mean ratings. `p_value` is that of the attribute's F test."""
        return self._each(list(map(quantified, self.adjectives)))

    @table
    def fit(self) -> Columns:
        """How well Quantification I fits, and the attributes that it cannot tell apart."""

        def rows(adjective: Adjective) -> list[tuple[object, ...]]:
            if (fit := adjective.fit) is None:
                return []
            confounded = ", ".join(adjective.attributes[at].name for at in np.flatnonzero(fit.confounded))
            return [(len(adjective.means), fit.constant, fit.r_squared, fit.adjusted_r_squared, confounded or None)]

        return self._each([from_rows(rows(adjective), **_FIT) for adjective in self.adjectives])

    @table
    def unmatched(self) -> Columns:
        """The samples that are in only one of the two tables."""
        alone = {"ratings": self.design.undesigned, "design": self.design.unrated}
        rows = ((sample, place) for place, samples in alone.items() for sample in samples)
        return from_rows(rows, sample=str, only_in=str)

    def _each(self, parts: Sequence[Columns]) -> Columns:
        return stacked([self.labelled(number, part) for number, part in enumerate(parts)])


def quantified(adjective: Adjective) -> Columns:
    if (fit := adjective.fit) is None:
        return from_rows([], **_QUANTIFICATION, n=int, p_value=float)
    p_values = np.repeat(fit.p_values, list(map(len, fit.scores)))
    return tables.quantification(adjective.attributes, fit) | {"p_value": p_values}
