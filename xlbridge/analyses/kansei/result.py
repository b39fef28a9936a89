"""The result of a Kansei study, as tables."""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.classes.public import ClassesResult
from xlbridge.analyses.kansei.input import Design
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules.public import RULE_TABLES, RuleTables
from xlbridge.core.arrays import Columns, text_column
from xlbridge.core.results import table


class KanseiResult(RuleTables):
    """Each table has an `adjective` column if there are several. `classed` is the whole result of the classes."""

    summary = table(
        "For each adjective, the rules that beat chance at its high end (`use`) and at its low end (`avoid`)."
    )
    classes = table("Each sample's class, with how firm it is.")
    comparison = table("The classes by each of the three methods.")
    quantification = table(
        "Quantification I of the mean ratings. `p_value` is that of the attribute's F test. The effect is `clear` if "
        "it would hold with other samples and other raters, by `p_adjusted`."
    )
    fit = table("How well Quantification I fits and predicts left-out samples, and the attributes that it confounds.")
    unmatched = table("The samples that are in only one of the two tables.")

    def __init__(self, classed: ClassesResult, design: Design, adjectives: Sequence[Adjective]) -> None:
        self.classed, self.design, self.adjectives = classed, design, adjectives
        settings = classed.settings | {"design": design.source or None}
        super().__init__([adjective.outcome for adjective in adjectives], settings, design.notes, classed.reading)

    @property
    def table_names(self) -> tuple[str, ...]:
        comparison = ["comparison"] if "comparison" in self.classed.table_names else []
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
