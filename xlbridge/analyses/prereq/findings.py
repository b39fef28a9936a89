"""The result in words: what was found, why not more, and where the curriculum disagrees."""

from collections import Counter

import numpy as np

from xlbridge.analyses.prereq.input.curriculum import ADDED, REVERSED, SUPPORTED, UNSUPPORTED, UNTESTED
from xlbridge.analyses.prereq.maths.edges import CONFIRMED
from xlbridge.analyses.prereq.result import PrerequisitesResult
from xlbridge.core.arrays import Columns
from xlbridge.core.messages import Setting, say, say_counted, sentences
from xlbridge.core.text import listed, one_line, quoted

# Below these, simulated tests seldom confirm all of their prerequisites.
_ENOUGH_STUDENTS = 300
_ENOUGH_ITEMS = 3


def overall(result: PrerequisitesResult) -> str:
    return sentences([_tiers(result) if result.tiers else _papers(result), of_curriculum(result)])


def notes(result: PrerequisitesResult) -> list[str]:
    said = list(result.input_notes)
    if not result.tiers:
        said.append(
            say(
                "The paper's rule also finds prerequisites where there are none, since able students do well at "
                "everything; {setting} allows for that.",
                setting=Setting("method", "tiered"),
            )
        )
    elif not _confirmed(result):
        said += _why_nothing(result)
    if dropped := len(result.found) - int(result.acyclic.sum()):
        said.append(
            say_counted(
                "The order and the graph leave out {n:,} prerequisite that would close a circle.",
                "The order and the graph leave out {n:,} prerequisites that would close a circle.",
                dropped,
            )
        )
    in_circles = np.flatnonzero(result.expert.reach.diagonal()) if result.expert else ()
    if circular := [quoted(result.study.names[at]) for at in in_circles]:
        said.append(say("The curriculum runs in a circle through {components}.", components=listed(circular, 10)))
    return said


def _confirmed(result: PrerequisitesResult) -> int:
    return sum(edge.tier == CONFIRMED for edge in result.found)


def _scope(result: PrerequisitesResult) -> str:
    components = say_counted("{n:,} component", "{n:,} components", len(result.study.tested))
    return listed([components, say_counted("{n:,} student", "{n:,} students", result.study.answers.students)])


def _prerequisites(n: int) -> str:
    return say_counted("{n:,} prerequisite", "{n:,} prerequisites", n)


def _first(result: PrerequisitesResult) -> str:
    edge, names = result.found[0], result.study.names
    return say("{earlier} before {later}", earlier=one_line(names[edge.before]), later=one_line(names[edge.after]))


def _tiers(result: PrerequisitesResult) -> str:
    confirmed, scope = _confirmed(result), _scope(result)
    hints = len(result.found) - confirmed
    if confirmed:
        found = say_counted(
            "With {data}, the answers confirm {n:,} prerequisite: {first}.",
            "With {data}, the answers confirm {n:,} prerequisites; the clearest is {first}.",
            confirmed,
            data=scope,
            first=_first(result),
        )
        more = say_counted(
            "{n:,} more is only suggested, as a hint.", "{n:,} more are only suggested, as hints.", hints
        )
        return sentences([found, more]) if hints else found
    if why := _obstacles(result):
        nothing = say("With {data}, no prerequisite can be confirmed: {reasons}.", data=scope, reasons=listed(why))
    else:
        nothing = say("With {data}, no prerequisite can be confirmed.", data=scope)
    if not hints:
        return sentences([nothing, say("None is suggested either.")])
    suggested = say_counted(
        "The answers suggest {n:,} hint, such as {first}.",
        "The answers suggest {n:,} hints, such as {first}.",
        hints,
        first=_first(result),
    )
    return sentences([nothing, suggested])


def _papers(result: PrerequisitesResult) -> str:
    name = say("the paper's method") if result.choices.method == "paper" else say("the paper's Markov baseline")
    if not result.found:
        return say("With {data}, {method} finds no prerequisite.", data=_scope(result), method=name)
    return say(
        "With {data}, {method} suggests {prerequisites}, {both:,} by both regressions; the first is {first}.",
        data=_scope(result),
        method=name,
        prerequisites=_prerequisites(len(result.found)),
        both=sum(edge.method == "BOTH" for edge in result.found),
        first=_first(result),
    )


def of_curriculum(result: PrerequisitesResult) -> str:
    """Empty if there is no curriculum."""
    if not result.expert:
        return ""
    total, judged = _prerequisites(len(result.expert.pairs)), _verdicts(result)
    added = int((result.columns("edges")["curriculum"] == ADDED).sum())
    adds = say("it adds {n}", n=added) if added else say("it adds none")
    if _confirmed(result) or not result.found:
        opening = say(
            "Of the curriculum's {prerequisites}, the data {verdicts}; {adds}.",
            prerequisites=total,
            verdicts=judged,
            adds=adds,
        )
    else:
        opening = say(
            "Going by hints alone, of the curriculum's {prerequisites}, the data {verdicts}; {adds}.",
            prerequisites=total,
            verdicts=judged,
            adds=adds,
        )
    reach, listed_edges = result.expert.reach, result.expert.edges
    indirect = sum(reach[j, i] and not (listed_edges[j, i] or reach[i, j]) for i, j, *_ in result.found)
    if not indirect:
        return opening
    also = say_counted(
        "It also reverses {n:,} order that the curriculum only implies.",
        "It also reverses {n:,} orders that the curriculum only implies.",
        int(indirect),
    )
    return sentences([opening, also])


def _verdicts(result: PrerequisitesResult) -> str:
    """'supports 4, reverses 1 and cannot test 2'."""
    verdicts = Counter(result.columns("curriculum")["verdict"].tolist())
    clauses = [say("supports {n}", n=verdicts[SUPPORTED]) if verdicts[SUPPORTED] else say("supports none")]
    if verdicts[REVERSED]:
        clauses.append(say("reverses {n:,}", n=verdicts[REVERSED]))
    if verdicts[UNSUPPORTED]:
        clauses.append(say("does not support {n:,}", n=verdicts[UNSUPPORTED]))
    if verdicts[UNTESTED]:
        clauses.append(say("cannot test {n:,}", n=verdicts[UNTESTED]))
    return listed(clauses)


def of_order(order: Columns) -> str:
    depth, first = int(order["level"].max()), listed(order["kc"][order["level"] == 1].tolist())
    if depth == 1:
        return say("No component has to come before another.")
    return say("The components fall into {n} levels. Start with {components}.", n=depth, components=first)


def of_sweep(sweep: Columns) -> str:
    best = int(np.nan_to_num(sweep["f1"]).argmax())
    return say(
        "The paper's method matches the curriculum best, with an F1 of {f1:.2f}, at a p-value of {p_value:g} and a "
        "forest's share of '{share}'. A setting that is chosen on this list will do less well on another.",
        f1=sweep["f1"][best],
        p_value=sweep["p_value"][best],
        share=sweep["top"][best],
    )


def _thin(result: PrerequisitesResult) -> list[str]:
    """The components with too few answers a student on items that need nothing else."""
    answers = result.study.answers
    alone = answers.needs & (answers.needs.sum(axis=1, keepdims=True) == 1)
    given = np.bincount(answers.item, minlength=len(alone)) @ alone / result.study.students[result.study.tested]
    return [quoted(result.study.names[at]) for at in result.study.tested[given.round() < _ENOUGH_ITEMS]]


def _shortages(result: PrerequisitesResult) -> list[str]:
    """The obstacles that more data would remove."""
    study = result.study
    said: list[str] = []
    if np.median(study.students[study.tested]) < _ENOUGH_STUDENTS:
        said.append(say("too few students took part"))
    if len(_thin(result)) * 2 >= len(study.tested):
        said.append(say("the components have too few items each"))
    return said


def _obstacles(result: PrerequisitesResult) -> list[str]:
    assert result.tiers
    said = _shortages(result)
    if result.tiers.ability_suffices:
        said.append(say("general ability alone explains the answers as well"))
    return said


def _why_nothing(result: PrerequisitesResult) -> list[str]:
    why = listed(_obstacles(result)) or say(
        "no component is almost never mastered without another, beyond general ability"
    )
    nothing = say("Nothing is confirmed, as {reasons}.", reasons=why)
    if not _shortages(result):
        return [nothing]
    needs = [
        say(
            "Confirming takes about {students} students, and for each component {items} items that need no other.",
            students=_ENOUGH_STUDENTS,
            items=_ENOUGH_ITEMS,
        )
    ]
    if thin := _thin(result):
        needs.append(say("With fewer items: {components}.", components=listed(thin, 10)))
    return [nothing, sentences(needs)]
