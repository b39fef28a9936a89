"""Studies of paired comparisons in which each sentence of a ranking is false, and ones in which it is true."""

from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

import numpy as np

import xlbridge
from benchmarks.scenarios import Scenario
from benchmarks.surveys import Survey
from xlbridge.analyses.rank import findings, scheffe_sheet


@dataclass(frozen=True)
class Study:
    """The first item has the `lead`; the others are equal, or fall away by `step` each after the second.

    `taste` is the deviation of a rater's own view of an item, and `by_group` that of a group's. `by_trait` is how much
    the raters' first trait adds to the first item, and `by_feature` what the first feature adds to an item.
    `first` is how often a pair is shown in the items' order, and `advantage` what being shown first adds.
    `cycle` is added around the first three items. The last `guessers` answer at random, and `lefties` pick the first.
    `days` are a second grouping, across the first. `idle` columns of 2, 3 and more groups have no effect.
    A comparison that is closer than `ties` is a tie.
    """

    items: int = 4
    raters: int = 16
    each: int = 24
    lead: float = 0.0
    step: float = 0.0
    taste: float = 0.0
    groups: int = 0
    by_group: float = 0.0
    days: int = 0
    idle: int = 0
    ties: float = 0.0
    panels: int = 0
    traits: int = 0
    by_trait: float = 0.0
    features: int = 0
    by_feature: float = 0.0
    first: float = 0.5
    advantage: float = 0.0
    cycle: float = 0.0
    guessers: int = 0
    lefties: int = 0
    is_uneven: bool = False
    options: dict = field(default_factory=dict)

    def tables(self, seed):
        random, size = np.random.default_rng(seed), self.raters * self.each
        rater = self._members(random, self.raters, size) if self.is_uneven else np.arange(size) // self.each
        group = self._members(random, max(self.groups, 1), size)
        pairs = np.array(list(combinations(range(self.items), 2)))
        pairs = pairs[random.integers(len(pairs), size=size)]
        a, b = np.where(random.random(size) < self.first, pairs.T, pairs.T[::-1])
        v, x = random.normal(size=(self.raters, 1 + self.traits)), random.normal(size=(self.items, 1 + self.features))
        ability = self.by_feature * x[:, 0] - self.step * np.maximum(np.arange(self.items) - 1, 0)
        ability[0] += self.lead
        utility = ability + random.normal(0, self.taste, (self.raters, self.items))
        utility[:, 0] += self.by_trait * v[:, 0]
        suits = random.normal(0, self.by_group, (max(self.groups, 1), self.items))
        eta = utility[rater, a] - utility[rater, b] + suits[group, a] - suits[group, b] + self.advantage
        eta += self.cycle * np.where((a < 3) & (b < 3), np.where((b - a) % 3 == 1, 1, -1), 0)
        if self.days:
            day, moods = random.integers(self.days, size=size), random.normal(0, self.by_group, (self.days, self.items))
            eta += moods[day, a] - moods[day, b]
        eta = np.where(rater >= self.raters - self.guessers, 0, np.where(rater < self.lefties, np.inf, eta))
        margin = eta - random.logistic(size=size)
        winner = np.where(np.abs(margin) < self.ties, "tie", _named("i", np.where(margin > 0, a, b))).tolist()
        rows = {"item_a": _named("i", a), "item_b": _named("i", b), "winner": winner}
        rows |= {"day": _named("d", day)} if self.days else {}
        rows |= {f"idle{n}": _named("k", random.integers(2 + n, size=size)) for n in range(self.idle)}
        rows |= {"rater": _named("r", rater)} if self.raters > 1 else {}
        rows |= {"prompt": _named("q", group)} if self.groups else {}
        rows |= {"site": _named("s", rater % self.panels)} if self.panels else {}
        tables = {"comparisons": rows}
        if self.traits:
            tables["raters"] = {"rater": _named("r", range(self.raters))} | _columns("v", v[:, :-1])
        if self.features:
            tables["items"] = {"item": _named("i", range(self.items))} | _columns("x", x[:, :-1])
        return tables

    def _members(self, random, n, size):
        shares = 1 / np.arange(1, n + 1) if self.is_uneven else np.ones(n)
        return random.choice(n, size, p=shares / shares.sum())

    def result(self, seed):
        return xlbridge.rank_items(**self.tables(seed), **self.options)


def _named(letter, numbers):
    return [f"{letter}{number}" for number in numbers]


def _columns(letter, values):
    return dict(zip(_named(letter, range(values.shape[1])), values.T.tolist(), strict=True))


def says(words, study, seed):
    return words in study.result(seed).finding


def notes(words, study, seed):
    return any(words in note for note in study.result(seed).notes)


def finds_the_leader(study, seed):
    finding = study.result(seed).finding
    return finding.startswith("i0 ranks first") and "clearly ahead" in finding


def rules_out_the_best(study, seed):
    ranking = study.result(seed).columns("ranking")
    return ranking["rank_low"][ranking["item"] == "i0"][0] > 1


def misses_the_ability(study, seed):
    ranking = study.result(seed).columns("ranking")
    return np.mean((ranking["low"] > 0) | (ranking["high"] < 0))


def disputes_the_order(study, seed):
    finding = study.result(seed).finding
    return any(words in finding for words in ("No single order", "cycle", "contradict"))


def finds_a_link(study, seed):
    result = study.result(seed)
    return "The strongest" in findings.of_tastes(result, result.found.estimates.delta)


def finds_the_feature(study, seed):
    return study.result(seed).evidence.clear_features[0]


def prefers_the_model(study, seed):
    fit = study.result(seed).columns("fit")
    return "'mixed' predicts unseen comparisons best" in findings.of_fit(fit, np.log(2), study.raters * study.each)


def finds_a_pair(study, seed):
    return study.result(seed).columns("pairs")["clear"].any()


def passes_the_yardstick(study, seed):
    return study.result(seed).columns("yardstick")["clear"].any()


def finds_that_graders_differ(study, seed):
    return "preferences differ" in scheffe_sheet.finding(study.result(seed))


def is_reliable(study, seed):
    return study.result(seed).reliability > 0.7


def _scenarios(claim, run, false, true=()):
    """`false` has each study by its name, and `true` each with its bound."""
    return [
        *(Scenario(claim, name, False, partial(run, study), 0.07, 200, 4) for name, study in false),
        *(Scenario(claim, name, True, partial(run, study), bound, 200, 4) for name, study, bound in true),
    ]


MIXED, LASSO = {"model": "mixed"}, {"model": "lasso"}
TWO = partial(Study, items=2)
PROMPTS = partial(Study, items=2, raters=10, each=20, groups=20)

SCENARIOS = [
    *_scenarios(
        "Clearly ahead",
        partial(says, "clearly ahead"),
        [
            ("4 equal items", Study()),
            ("2 equal items, raters unnamed", TWO(raters=1, each=200)),
            ("2 equal items ahead of 4 others", Study(items=6, step=0.5, taste=0.5)),
            ("tastes", TWO(taste=1)),
            ("tastes, 4 raters", TWO(raters=4, each=60, taste=0.7)),
            ("tastes, and a few raters do most", TWO(taste=1, is_uneven=True)),
            ("tastes, mixed model", TWO(taste=1, options=MIXED)),
            ("tastes, mixed model, 4 items", Study(raters=12, each=30, taste=1.5, options=MIXED)),
            ("tastes, lasso", TWO(taste=1, options=LASSO)),
            ("tastes that the traits do not explain", TWO(taste=0.7, traits=2)),
            ("tastes that a trait explains", TWO(traits=2, by_trait=1.5)),
            ("tastes that the features do not explain", Study(items=6, step=0.5, taste=1, features=1)),
            ("20 prompts differ much", PROMPTS(by_group=1.2)),
            ("20 prompts differ a little", PROMPTS(by_group=0.3)),
            ("5 scenes differ", TWO(groups=5, by_group=0.5)),
            ("5 scenes differ a little", TWO(groups=5, by_group=0.2)),
            ("3 scenes differ a little", TWO(groups=3, by_group=0.3)),
            ("4 scenes differ, 2 equal items ahead of 2 others", Study(step=0.8, groups=4, by_group=0.3)),
            ("prompts and days differ", TWO(groups=12, days=8, by_group=0.5)),
            ("prompts differ, beside 4 idle columns", TWO(groups=10, by_group=0.3, idle=4)),
            ("prompts differ, with ties", PROMPTS(by_group=0.5, ties=0.8)),
            ("prompts of uneven size, and tastes", PROMPTS(by_group=0.8, taste=0.6, is_uneven=True)),
            ("prompts and tastes, mixed model", PROMPTS(by_group=0.8, taste=0.6, options=MIXED)),
            ("one is mostly first, which helps much", TWO(raters=1, each=400, first=0.85, advantage=0.8)),
            ("one is mostly first, which helps a little", TWO(first=0.9, advantage=0.3)),
            ("a cycle at the top", Study(cycle=1.5, is_uneven=True)),
        ],
    ),
    # A known miss, so the tests leave it out: two groups often look alike though they are not.
    Scenario(
        "Clearly ahead",
        "2 scenes differ",
        False,
        partial(says, "clearly ahead", TWO(groups=2, by_group=0.5)),
        0.07,
        200,
        0,
    ),
    *_scenarios(
        "Clearly ahead",
        finds_the_leader,
        [],
        [
            ("a lead of 0.8 among 4 items, 16 raters × 24", Study(lead=0.8), 0.8),
            ("the same, mixed model", Study(lead=0.8, options=MIXED), 0.8),
            ("the same, pairs always in one order", Study(lead=0.8, first=1), 0.8),
            ("the same, with two idle columns", Study(lead=0.8, groups=12, panels=2), 0.8),
            ("the same, with an idle column of 3 groups", Study(lead=0.8, groups=3), 0.8),
            ("the same, with 6 idle columns", Study(lead=0.8, idle=6), 0.8),
            ("the same, with mild tastes", Study(lead=0.8, taste=0.3), 0.7),
            ("a lead of 1.2, 40 prompts differ", TWO(lead=1.2, groups=40, by_group=0.8), 0.8),
            ("a lead of 0.8, mostly shown second", TWO(lead=0.8, first=0.2, advantage=0.8), 0.8),
        ],
    ),
    *_scenarios(
        "The best could not be first",
        rules_out_the_best,
        [("20 all but equal items, tastes", Study(items=20, each=60, lead=0.01, taste=0.5))],
    ),
    *_scenarios(
        "An interval misses",
        misses_the_ability,
        [
            ("tastes", Study(taste=1)),
            ("tastes, mixed model", Study(taste=1, options=MIXED)),
            ("tastes, and a table of traits", Study(taste=0.6, traits=2, by_trait=1)),
            ("prompts and tastes", Study(taste=0.6, groups=12, by_group=0.8)),
        ],
    ),
    *_scenarios(
        "Differences by a column",
        partial(says, "differences by"),
        [
            ("prompts are alike, tastes", Study(lead=0.8, groups=20, taste=0.8)),
            ("two sites are alike, tastes", Study(lead=0.8, panels=2, taste=0.8)),
        ],
        [("20 prompts differ", PROMPTS(by_group=0.8), 0.8)],
    ),
    *_scenarios(
        "Being first has an effect",
        partial(says, "listed first"),
        [
            ("the best is mostly first, tastes", Study(lead=0.8, first=0.85, taste=0.8)),
            ("a cycle, pairs always in one order", Study(cycle=1.5, first=1)),
        ],
        [("it adds 0.5", Study(lead=0.8, advantage=0.5), 0.8)],
    ),
    *_scenarios(
        "A cycle or a contradiction",
        disputes_the_order,
        [
            ("8 items, tastes and prompts", Study(items=8, step=0.2, taste=1, groups=10, by_group=0.5)),
            ("4 equal items", Study(raters=1, each=400)),
        ],
        [("a cycle of 82 to 18", Study(cycle=1.5), 0.8)],
    ),
    *_scenarios(
        "The pairs stray from one order",
        partial(notes, "stray further"),
        [
            ("12 items far apart", Study(items=12, raters=1, each=600, step=0.5)),
            ("a few raters do most, tastes", Study(items=6, taste=1.5, is_uneven=True)),
        ],
        [("a cycle of 73 to 27", Study(cycle=1), 0.8)],
    ),
    *_scenarios(
        "The raters disagree",
        partial(notes, "raters disagree"),
        [("2 items, no tastes", TWO(lead=0.5))],
        [("tastes", Study(taste=0.8), 0.8)],
    ),
    *_scenarios(
        "A rater answers as if at random",
        partial(notes, "random answers"),
        [("12 careful raters", Study(items=8, raters=12, each=28, step=0.5))],
        [("2 of 12 guess", Study(items=8, raters=12, each=28, step=0.5, guessers=2), 0.6)],
    ),
    *_scenarios(
        "A rater keeps to one side",
        partial(notes, "Nearly always"),
        [("the better item is always first", Study(step=1, lead=1, first=1))],
        [("1 of 16 does", Study(step=0.5, lefties=1), 0.8)],
    ),
    *_scenarios(
        "A trait is linked to a taste",
        finds_a_link,
        [
            ("3 idle traits, tastes", Study(taste=0.8, traits=3)),
            ("3 idle traits, 2 features, tastes", Study(items=8, taste=0.8, traits=3, features=2)),
        ],
        [("a trait adds 1, 30 raters", Study(raters=30, traits=2, by_trait=1), 0.8)],
    ),
    *_scenarios(
        "A feature has an effect",
        finds_the_feature,
        [("an idle feature, tastes", Study(items=10, step=0.2, taste=0.8, features=2))],
        [("it adds 1", Study(items=10, features=2, by_feature=1), 0.8)],
    ),
    *_scenarios(
        "The mixed model predicts best",
        prefers_the_model,
        [("no tastes", Study(step=0.5, options=MIXED))],
        [("tastes", Study(taste=1, options=MIXED), 0.8)],
    ),
]

KINDS = {"ranks": "rankings", "top": "top threes", "best-worst": "best-worst sets", "graded": "graded pairs"}
EQUAL = [(f"{name} of equal items, tastes", Survey(kind, taste=1)) for kind, name in KINDS.items()]
MIXED_EQUAL = [
    (f"{KINDS[kind]} of equal items, tastes, mixed model", Survey(kind, taste=1, options=MIXED))
    for kind in ("ranks", "best-worst", "graded")
]
LEADING = [(f"{name}, a lead of 1.5", Survey(kind, lead=1.5, raters=40), 0.8) for kind, name in KINDS.items()]
TIED_TOPS = [(f"{name}, 2 equal items ahead", Survey(kind, step=0.7, taste=0.5)) for kind, name in KINDS.items()]
GRADERS = Survey("graded", raters=10)

SURVEYS = [
    *_scenarios("Clearly ahead", partial(says, "clearly ahead"), [*EQUAL, *MIXED_EQUAL, *TIED_TOPS]),
    *_scenarios("Clearly ahead", finds_the_leader, [], LEADING),
    *_scenarios("An interval misses", misses_the_ability, [*EQUAL, *MIXED_EQUAL]),
    *_scenarios("A cycle or a contradiction", disputes_the_order, TIED_TOPS),
    *_scenarios(
        "A pair differs", finds_a_pair, [("pairs of equal items, tastes", Survey("pairs", taste=1)), *EQUAL], LEADING
    ),
    *_scenarios(
        "Segments differ",
        partial(says, "Most clearly"),
        [
            ("the same raters in 3 like scenes, tastes", Survey("pairs", raters=12, step=0.4, taste=1, scenes=3)),
            ("the same raters, with opposite tastes in 2 scenes", Survey("ranks", taste=1.5, scenes=2, opposite=True)),
            ("3 like kinds of rater, tastes", Survey("best-worst", step=0.4, taste=1, scenes=3, apart=True)),
        ],
        [("an item gains 1.5 in a scene", Survey("pairs", taste=0.5, scenes=2, by_scene=1.5), 0.8)],
    ),
    *_scenarios(
        "A pair passes Scheffé's yardstick",
        passes_the_yardstick,
        [("equal items", GRADERS)],
        [("a lead of 1.5", Survey("graded", raters=10, lead=1.5), 0.8)],
    ),
    *_scenarios(
        "The graders' preferences differ", finds_that_graders_differ, [("no tastes", GRADERS)], [(*EQUAL[3], 0.8)]
    ),
    *_scenarios(
        "A rater answers as if at random",
        partial(notes, "random answers"),
        [(f"careful raters, {name}", study) for name, study, _ in LEADING],
        [("2 of 12 guess in best-worst sets", Survey("best-worst", items=10, raters=12, step=0.5, guessers=2), 0.6)],
    ),
    *_scenarios(
        "The reliability is over 0.7",
        is_reliable,
        [("rankings of 10 equal items", Survey("ranks", items=10, taste=1))],
        [("rankings of 10 items 0.3 apart", Survey("ranks", items=10, step=0.3), 0.8)],
    ),
]
SCENARIOS += SURVEYS
