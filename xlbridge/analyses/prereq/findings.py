"""The result in words: what was found, why not more, and where the curriculum disagrees."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from xlbridge.analyses.prereq.inputs.curriculum import ADDED, REVERSED, SUPPORTED, UNSUPPORTED, UNTESTED
from xlbridge.analyses.prereq.maths.edges import CONFIRMED
from xlbridge.core.arrays import Columns
from xlbridge.core.text import counted, listed, one_line, quoted

if TYPE_CHECKING:
    from xlbridge.analyses.prereq.result import PrerequisitesResult

# Below these, simulated tests seldom confirm all of their prerequisites.
_ENOUGH_STUDENTS = 300
_ENOUGH_ITEMS = 3


def overall(result: "PrerequisitesResult") -> str:
    return " ".join([_tiers(result) if result.tiers else _papers(result), *of_curriculum(result)])


def notes(result: "PrerequisitesResult") -> list[str]:
    """The notes on the result itself."""
    said = _why_nothing(result) if result.tiers and not _confirmed(result) else []
    if not result.tiers:
        said.append(
            "The paper's rule also finds prerequisites where there are none, since able students do well at "
            "everything; --method tiered allows for that."
        )
    if dropped := len(result.found) - int(result.acyclic.sum()):
        said.append(f"The order and the graph leave out {counted(dropped, 'prerequisite')} that would close a circle.")
    said += result.expert.notes if result.expert else []
    if result.expert and (circular := np.flatnonzero(result.expert.reach.diagonal())).size:
        names = listed([quoted(result.study.names[at]) for at in circular], 10)
        said.append(f"The curriculum runs in a circle through {names}.")
    return said


def _confirmed(result: "PrerequisitesResult") -> int:
    return sum(edge.tier == CONFIRMED for edge in result.found)


def _scope(result: "PrerequisitesResult") -> str:
    return f"{counted(len(result.study.tested), 'component')} and {counted(result.study.answers.students, 'student')}"


def _first(result: "PrerequisitesResult") -> str:
    edge, names = result.found[0], result.study.names
    return f"{one_line(names[edge.before])} before {one_line(names[edge.after])}"


def _tiers(result: "PrerequisitesResult") -> str:
    confirmed = _confirmed(result)
    hints = len(result.found) - confirmed
    if confirmed:
        more = (
            f" {hints:,} more {'is' if hints == 1 else 'are'} only suggested, as {'a hint' if hints == 1 else 'hints'}."
        )
        clearest = ": " if confirmed == 1 else "; the clearest is "
        found = f"With {_scope(result)}, the answers confirm {counted(confirmed, 'prerequisite')}"
        return f"{found}{clearest}{_first(result)}.{more if hints else ''}"
    why = _obstacles(result)
    nothing = f"With {_scope(result)}, no prerequisite can be confirmed{': ' + listed(why) if why else ''}."
    if not hints:
        return f"{nothing} None is suggested either."
    return f"{nothing} The answers suggest {counted(hints, 'hint')}, such as {_first(result)}."


def _papers(result: "PrerequisitesResult") -> str:
    name = "the paper's method" if result.choices.method == "paper" else "the paper's Markov baseline"
    if not result.found:
        return f"With {_scope(result)}, {name} finds no prerequisite."
    both = sum(edge.method == "BOTH" for edge in result.found)
    found = f"{counted(len(result.found), 'prerequisite')}, {both:,} by both regressions"
    return f"With {_scope(result)}, {name} suggests {found}; the first is {_first(result)}."


def of_curriculum(result: "PrerequisitesResult") -> list[str]:
    if not result.expert:
        return []
    verdicts = Counter(result.columns("curriculum")["verdict"].tolist())
    added = int((result.columns("edges")["curriculum"] == ADDED).sum())
    words = {REVERSED: "reverses", UNSUPPORTED: "does not support", UNTESTED: "cannot test"}
    parts = [f"{verb} {verdicts[verdict]:,}" for verdict, verb in words.items() if verdicts[verdict]]
    judged = listed([f"supports {verdicts[SUPPORTED] or 'none'}", *parts])
    opening = "Of" if _confirmed(result) or not result.found else "Going by hints alone, of"
    total = counted(len(result.expert.pairs), "prerequisite")
    sentences = [f"{opening} the curriculum's {total}, the data {judged}; it adds {added or 'none'}."]
    reach, listed_edges = result.expert.reach, result.expert.edges
    if indirect := sum(reach[j, i] and not (listed_edges[j, i] or reach[i, j]) for i, j, *_ in result.found):
        sentences.append(f"It also reverses {counted(int(indirect), 'order')} that the curriculum only implies.")
    return sentences


def of_order(order: Columns) -> str:
    depth, first = int(order["level"].max()), listed(order["kc"][order["level"] == 1].tolist())
    if depth == 1:
        return "No component has to come before another."
    return f"The components fall into {depth} levels. Start with {first}."


def of_sweep(sweep: Columns) -> str:
    best = int(np.nan_to_num(sweep["f1"]).argmax())
    return (
        f"The paper's method matches the curriculum best, with an F1 of {sweep['f1'][best]:.2f}, at a p-value of "
        f"{sweep['p_value'][best]:g} and a forest's share of '{sweep['top'][best]}'. A setting that is chosen on "
        "this list will do less well on another."
    )


def _thin(result: "PrerequisitesResult") -> list[str]:
    """The components with too few answers a student on items that need nothing else."""
    answers = result.study.answers
    alone = answers.needs & (answers.needs.sum(axis=1, keepdims=True) == 1)
    given = np.bincount(answers.item, minlength=len(alone)) @ alone / result.study.students[result.study.tested]
    return [quoted(result.study.names[at]) for at in result.study.tested[given.round() < _ENOUGH_ITEMS]]


def _obstacles(result: "PrerequisitesResult") -> list[str]:
    assert result.tiers
    obstacles = {
        "too few students took part": np.median(result.study.students[result.study.tested]) < _ENOUGH_STUDENTS,
        "the components have too few items each": len(_thin(result)) * 2 >= len(result.study.tested),
        "general ability alone explains the answers as well": result.tiers.ability_suffices,
    }
    return [obstacle for obstacle, holds in obstacles.items() if holds]


def _why_nothing(result: "PrerequisitesResult") -> list[str]:
    why = listed(_obstacles(result)) or "no component is almost never mastered without another, beyond general ability"
    thin = f" With fewer items: {listed(names, 10)}." if (names := _thin(result)) else ""
    needs = f"about {_ENOUGH_STUDENTS} students, and for each component {_ENOUGH_ITEMS} items that need no other"
    return [f"Nothing is confirmed, as {why}.", *[f"Confirming takes {needs}.{thin}"] * ("too few" in why)]
