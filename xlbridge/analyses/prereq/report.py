"""The result sheets of prerequisites."""

from xlbridge.analyses.prereq import charts, findings
from xlbridge.analyses.prereq.inputs.curriculum import ADDED, REVERSED, SUPPORTED, UNSUPPORTED
from xlbridge.analyses.prereq.maths.edges import CONFIRMED, SUGGESTED
from xlbridge.analyses.prereq.result import PrerequisitesResult
from xlbridge.core.arrays import Array, Columns, from_rows
from xlbridge.core.text import counted
from xlbridge.report import formats
from xlbridge.report.formats import CODE, COUNT, FIGURE, P_VALUE, SHARE, ZERO_TO_ONE
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Field, Report, Table, Text

_TIERS = {CONFIRMED: formats.HIGH, SUGGESTED: formats.NEUTRAL}
_METHODS = {
    "tiered": "Tiered: confirmed and suggested prerequisites",
    "paper": "The paper's: elastic net, random forest and hidden Markov model",
    "markov": "The paper's baseline: elastic net, random forest and Markov model",
}
_EXCEPTIONS = (
    "Of the students who score at least half in the later component, the share who score under half in the earlier. "
    "Guesses and slips make some."
)
_TIERED_TERMS = {
    "Confirmed": "Students almost never master the later component without the earlier, beyond what general ability, "
    "difficulty, guesses and slips explain. It is a pattern in the answers, not proof of a cause.",
    "Suggested": "A hint for the teacher: the two go together, and the evidence leans towards this order.",
    "Evidence": "GATE: hardly anyone masters the later one without the earlier. HELP: lacking the earlier one lowers "
    "the chance. NESTED: those who master the later one mostly master the earlier too, but ability may be the reason.",
    "Strength": "1 if nobody masters the later component without the earlier, and 0 if the two are unrelated.",
    "p-value": "How easily ability and the other prerequisites alone would give such answers. It is 1 throughout if "
    "general ability explains the whole test as well.",
    "Exceptions": _EXCEPTIONS,
}
_PAPERS_TERMS = {
    "Suggested": "All that this method finds is a hint for the teacher: it does not allow for general ability.",
    "Evidence": "LASSO: the elastic net relates the two. RF: the random forest does. BOTH: both do.",
    "Strength": "How much the forest's squared error for one component rises when the other is shuffled.",
    "p-value": "From the least-squares refit on what the elastic net kept; 1 if it dropped the pair.",
    "Exceptions": _EXCEPTIONS,
    "Unlearned": "The chance that the later component is unlearned if the earlier is. It must reach α.",
    "Learned": "The chance that the earlier component is learned if the later is. It must reach α.",
}
_CURRICULUM_TERMS = {
    "Curriculum": "Listed: the curriculum has this prerequisite. Implied: it follows from those listed. Reversed: the "
    "curriculum has the opposite order. Added: the curriculum does not order the two."
}
_SCORE_TERMS = {
    "Precision, recall, F1": "The share of the prerequisites found that the curriculum lists, the share of its own "
    "that were found, and a mean of the two (the harmonic one)."
}
_ONLY_HINTS = "What is marked 'suggested' is only a hint, and too weak a reason to change the curriculum."


def build(result: PrerequisitesResult) -> Report:
    topics = [_prerequisites(result), _order(result)]
    if result.expert:
        topics.append(_curriculum(result))
    if result.choices.sweep:
        topics.append(_sweep(result))
    return result_sheets("Prerequisites", "", topics, _settings(result), result.notes)


def glance(result: PrerequisitesResult) -> Table:
    edges = result.columns("edges")
    fields = [
        *_ends(edges),
        Field("Tier", edges["tier"], colours=_TIERS, key=True),
        Field("Evidence", edges["method"]),
        Field("Strength", edges["strength"], FIGURE if result.tiers else "0.0000"),
        Field("p-value", edges["p_value"], P_VALUE),
        Field("Exceptions", edges["exceptions"], SHARE),
        *(Field(name.capitalize(), edges[name], SHARE) for name in ("unlearned", "learned") if name in edges),
    ]
    if result.expert:
        fields.append(Field("Curriculum", edges["curriculum"], colours={REVERSED: formats.LOW, ADDED: formats.HIGH}))
    return Table(fields)


def _settings(result: PrerequisitesResult) -> dict[str, str | None]:
    given = result.settings
    limits = [f"a {'false discovery rate' if result.tiers else 'p-value'} of {given['p_value']:g}"]
    limits += [f"a forest's share of {given['top']:g}, α = {given['alpha']:g}"] if "top" in given else []
    out_of = f", with scores out of {given['max_score']:g}" if given["max_score"] else ""
    return {
        "Method": f"{_METHODS[given['method']]}, at {', '.join(limits)}",
        "Data": f"The answers of {counted(given['students'], 'student')}{out_of}",
        "Seed": str(given.get("seed", "")),
        "Source": result.source,
        "Q-matrix": given["qmatrix"],
        "Curriculum": given["expert"],
    }


def _prerequisites(result: PrerequisitesResult) -> Topic:
    terms = (_TIERED_TERMS if result.tiers else _PAPERS_TERMS) | (_CURRICULUM_TERMS if result.expert else {})
    body = [*charts.graph(result), glance(result)] if result.found else []
    shown = terms if body else {name: text for name, text in terms.items() if name in ("Confirmed", "Suggested")}
    return Topic("Prerequisites", "", result.finding, body, shown)


def _order(result: PrerequisitesResult) -> Topic:
    order, accuracy = result.columns("order"), result.columns("accuracy")
    components, _ = result.teaching_order
    fields = [
        Field("Component", order["kc"]),
        Field("Level", order["level"], CODE, key=True),
        Field("Needs", order["needs"]),
        Field("Items", accuracy["items"][components], COUNT),
        Field("Students", accuracy["students"][components], COUNT),
        Field("Mean score", accuracy["mean"][components], SHARE, colours=ZERO_TO_ONE),
    ]
    terms = {
        "Level": "A component needs only those of lower levels, by the confirmed and the suggested prerequisites "
        "alike. Within a level any order will do; the easiest stands first."
    }
    if result.tiers:
        fields.append(Field("Mastered by", accuracy["mastery"][components], SHARE, colours=ZERO_TO_ONE))
        terms["Mastered by"] = "The estimated share of the students, allowing for guesses and slips."
    return Topic("Teaching order", "a teaching order", findings.of_order(order), [Table(fields, frozen=1)], terms)


def _curriculum(result: PrerequisitesResult) -> Topic:
    edges, own, scores = map(result.columns, ("edges", "curriculum", "evaluation"))
    # A path of edges may reverse one of the curriculum's, and one edge may reverse a path of the curriculum's.
    turned = [(after, before, tier) for before, after, tier in _rows(own, own["verdict"] == REVERSED)]
    reversals = list(dict.fromkeys([*_rows(edges, edges["curriculum"] == REVERSED), *turned]))
    verdicts = Field("Verdict", own["verdict"], colours={SUPPORTED: formats.HIGH, REVERSED: formats.LOW})
    agreement = [
        Field("Tier", scores["tier"]),
        Field("Found", scores["edges"], COUNT),
        *_shares(scores, "", "As listed"),
        *_shares(scores, "closure_", "With all that is implied"),
    ]
    body: list[Block] = [
        *[Text(_ONLY_HINTS, "aside")] * (SUGGESTED in edges["tier"]),
        *_changes("adds", _rows(edges, edges["curriculum"] == ADDED)),
        *_changes("reverses", reversals),
        *_changes("does not support", _rows(own, own["verdict"] == UNSUPPORTED)),
        *section(
            "Each of the curriculum's prerequisites",
            [*_ends(own), Field("Tier", own["tier"], colours=_TIERS), verdicts],
        ),
        *section("How far the two agree", agreement),
    ]
    terms = {
        "Adds": "The curriculum does not order these two components.",
        "Reverses": "The table has the order in the answers; the curriculum has the opposite.",
        "Does not support": "The answers do not show it. That does not disprove it: the test may be too short to tell.",
    }
    finding = " ".join(findings.of_curriculum(result))
    return Topic("Curriculum check", "the curriculum against the data", finding, body, terms | _SCORE_TERMS)


def _rows(columns: Columns, chosen: Array) -> list[tuple[str, ...]]:
    return list(zip(*(columns[name][chosen] for name in ("before", "after", "tier")), strict=True))


def _changes(verb: str, rows: list[tuple[str, ...]]) -> list[Block]:
    found = from_rows(rows, before=str, after=str, tier=str)
    tiers = [Field("Tier", found["tier"], colours=_TIERS)] * any(found["tier"])
    return section(f"What the data {verb}", [*_ends(found), *tiers], "Nothing.")


def _sweep(result: PrerequisitesResult) -> Topic:
    sweep, alphas = result.columns("sweep"), result.columns("alpha_sweep")
    settings = [
        Field("First", sweep["first"]),
        Field("p-value", sweep["p_value"], P_VALUE),
        Field("Forest's share", sweep["top"]),
        Field("Found", sweep["edges"], COUNT),
        *_shares(sweep),
        Field("Head precision", sweep["head_precision"], FIGURE, colours=ZERO_TO_ONE),
    ]
    by_alpha = [
        Field("α", alphas["alpha"], "0.0"),
        Field("Found", alphas["markov_edges"], COUNT, "Markov baseline"),
        Field("Precision", alphas["markov_precision"], FIGURE, "Markov baseline", ZERO_TO_ONE),
        Field("Found", alphas["edges"], COUNT, "Hidden Markov model"),
        *_shares(alphas, group="Hidden Markov model"),
    ]
    terms = _SCORE_TERMS | {
        "First": "Which regression's pairs are listed first. That changes only their order.",
        "Head precision": "The precision of the first prerequisites found, as many as the curriculum lists.",
    }
    body = [*section("At each pair of thresholds", settings), *section("At each α", by_alpha)]
    return Topic("Threshold sweep", "the paper's thresholds", findings.of_sweep(sweep), body, terms)


def _ends(columns: Columns) -> list[Field]:
    return [Field("Before", columns["before"]), Field("After", columns["after"])]


def _shares(scores: Columns, prefix: str = "", group: str = "") -> list[Field]:
    return [
        Field(name, scores[prefix + name.lower()], FIGURE, group, ZERO_TO_ONE) for name in ("Precision", "Recall", "F1")
    ]
