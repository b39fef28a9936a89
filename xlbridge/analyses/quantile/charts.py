"""A quantile model's trees, drawn."""

from xlbridge.analyses.quantile import conditions
from xlbridge.analyses.quantile.findings import percentile
from xlbridge.analyses.quantile.maths.tree import Node
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.report import formats
from xlbridge.report.model import Block, Box, Diagram, Legend, Text

_LEAF, _FORK = formats.HIGH, formats.NEUTRAL


def trees(result: QuantileResult) -> list[Block]:
    nodes = result.columns("nodes")
    units = formats.in_own_units(nodes["quantile"], 0.25)
    keys = zip(nodes["tau"].tolist(), nodes["stage"], nodes["node"].tolist(), strict=True)
    quantiles = dict(zip(keys, nodes["quantile"].tolist(), strict=True))

    def box(tau: float, stage: str, node: Node, title: str = "All rows") -> Box:
        steps = conditions.branches(node.split, result.data.variables[node.split.variable]) if node.split else ()
        children = (box(tau, stage, child, step) for child, step in zip(node.children, steps, strict=True))
        leaf = f"Leaf {node.number}: " if stage == "linear" and not node.children else ""
        detail = f"{leaf}{formats.shown(quantiles[tau, stage, node.number], units)} (n = {node.size:,})"
        return Box(conditions.typeset(title), detail, _FORK if node.children else _LEAF, tuple(children))

    blocks: list[Block] = [Legend([("split further", _FORK), ("leaf", _LEAF)])]
    for model, selector in zip(result.models, result.selectors, strict=True):
        heading = f"{percentile(model.tau)}: the tree that"
        blocks += [Text(f"{heading} selects the variables", "heading"), Diagram(box(model.tau, "constant", selector))]
        if model.tree.children:
            blocks += [Text(f"{heading} predicts", "heading"), Diagram(box(model.tau, "linear", model.tree))]
        else:
            one = "One linear model of these variables" if selector.children else "Nothing is selected, so one value"
            blocks.append(Text(f"{one} serves all rows.", "aside"))
    return blocks
