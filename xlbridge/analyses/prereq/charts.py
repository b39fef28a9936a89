"""The graph of the prerequisites."""

from dataclasses import replace

from xlbridge.analyses.prereq.inputs.curriculum import REVERSED
from xlbridge.analyses.prereq.maths import graphs
from xlbridge.analyses.prereq.maths.edges import CONFIRMED
from xlbridge.analyses.prereq.result import PrerequisitesResult
from xlbridge.core.text import counted, listed
from xlbridge.report import palette
from xlbridge.report.graph import Arrow, Graph, Stroke
from xlbridge.report.model import Block, Text


def graph(result: PrerequisitesResult) -> list[Block]:
    shown = result.acyclic & ~graphs.implied(result.acyclic)
    components, levels = result.teaching_order
    is_joined = (shown | shown.T)[components].sum(axis=1) > 0
    nodes = components[is_joined].tolist()
    firm, loose = (CONFIRMED, "Suggested: a hint") if result.tiers else ("BOTH", "Found by one regression")
    strokes = {
        True: Stroke("Confirmed" if result.tiers else "Found by both regressions", palette.HIGH, 1.75),
        False: Stroke(loose, palette.MUTED, 1, dashed=True),
    }
    arrows = []
    for edge in (edge for edge in result.found if shown[edge.before, edge.after]):
        stroke = strokes[firm in (edge.tier, edge.method)]
        if result.expert and result.expert.status(edge.before, edge.after) == REVERSED:
            stroke = replace(
                stroke, label=f"{stroke.label.partition(':')[0]}, against the curriculum", colour=palette.LOW
            )
        arrows.append(Arrow(nodes.index(edge.before), nodes.index(edge.after), stroke))
    drawn = Graph([result.study.names[at] for at in nodes], (levels[is_joined] - 1).tolist(), arrows)
    if not drawn.is_drawable:
        return [Text("The graph is too large to draw; the teaching order lists its levels.", "aside")]
    asides = ["An arrow leads from a component to one that needs it."]
    if hidden := int(result.acyclic.sum() - shown.sum()):
        asides.append(f"Not drawn: {counted(hidden, 'arrow')} that others imply.")
    if apart := [result.study.names[at] for at in components[~is_joined]]:
        asides.append(f"Joined to nothing: {listed(apart, 12)}.")
    return [drawn, Text(" ".join(asides), "aside")]
