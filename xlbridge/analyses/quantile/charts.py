"""A quantile model's trees, drawn."""

from xlbridge.analyses.quantile import conditions
from xlbridge.analyses.quantile.findings import percentile
from xlbridge.analyses.quantile.maths.tree import Node
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.core.messages import say
from xlbridge.report import formats
from xlbridge.report.model import Block, Box, Diagram, Legend, Text

_LEAF, _FORK = formats.HIGH, formats.NEUTRAL


def trees(result: QuantileResult) -> list[Block]:
    nodes = result.columns("nodes")
    units = formats.in_own_units(nodes["quantile"], 0.25)
    keys = zip(nodes["tau"].tolist(), nodes["stage"], nodes["node"].tolist(), strict=True)
    quantiles = dict(zip(keys, nodes["quantile"].tolist(), strict=True))

    def box(tau: float, stage: str, node: Node, title: str = "") -> Box:
        steps = conditions.branches(node.split, result.data.variables[node.split.variable]) if node.split else ()
        children = (box(tau, stage, child, step) for child, step in zip(node.children, steps, strict=True))
        detail = f"{formats.shown(quantiles[tau, stage, node.number], units)} (n = {node.size:,})"
        if stage == "linear" and not node.children:
            detail = say("Leaf {number}: {value}", number=node.number, value=detail)
        return Box(
            conditions.typeset(title) or say("All rows"), detail, _FORK if node.children else _LEAF, tuple(children)
        )

    blocks: list[Block] = [Legend([(say("split further"), _FORK), (say("leaf"), _LEAF)])]
    for model, selector in zip(result.models, result.selectors, strict=True):
        heading = say("{percentile}: the tree that selects the variables", percentile=percentile(model.tau))
        blocks += [Text(heading, "heading"), Diagram(box(model.tau, "constant", selector))]
        if model.tree.children:
            heading = say("{percentile}: the tree that predicts", percentile=percentile(model.tau))
            blocks += [Text(heading, "heading"), Diagram(box(model.tau, "linear", model.tree))]
        elif selector.children:
            blocks.append(Text(say("One linear model of these variables serves all rows."), "aside"))
        else:
            blocks.append(Text(say("Nothing is selected, so one value serves all rows."), "aside"))
    return blocks
