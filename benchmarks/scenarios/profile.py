"""What profiles say of studies with a known truth. A study has 20 samples, 12 adjectives and 20 raters on 7 points,
unless it says otherwise. Raters differ in leniency, in their use of the ends and in how noisy they are.
"""

import re
from functools import partial

import numpy as np
import pandas as pd

import xlbridge
from benchmarks.scenarios import Scenario


def truth_of(random, samples=20, adjectives=12, factors=3, size=0.9, unique=0.45):
    """The true means less the scale's middle. With no factors, the adjectives are unrelated."""
    truth = random.normal(0, unique, (samples, adjectives))
    if factors:
        slopes = size * random.uniform(0.8, 1.2, adjectives) * random.choice([-1, 1], adjectives)
        truth += random.normal(size=(samples, factors))[:, np.arange(adjectives) % factors] * slopes
    return truth


def rated(random, truth, raters=20, tastes=0, noise=1.0):
    """Ratings by rater, sample and adjective."""
    each = (raters, 1, 1)
    felt = truth + tastes + random.normal(size=(raters, *truth.shape)) * noise * random.lognormal(0, 0.25, each)
    return np.clip(np.rint(4 + felt * random.lognormal(0, 0.2, each) + random.normal(0, 0.4, each)), 1, 7)


def table(ratings, **of_raters):
    raters, samples, adjectives = ratings.shape
    frame = pd.DataFrame(ratings.reshape(-1, adjectives)).add_prefix("adjective")
    labels = {"rater": [f"R{at}" for at in range(raters)], **of_raters}
    labels = {name: np.repeat(values, samples) for name, values in labels.items()}
    return pd.concat([pd.DataFrame(labels).assign(sample=[f"S{at}" for at in range(samples)] * raters), frame], axis=1)


def analysed(ratings, **options):
    return xlbridge.sd_profile(ratings if isinstance(ratings, pd.DataFrame) else table(ratings), scale=7, **options)


def with_gaps(random, ratings, share=0.5):
    """Each rater rates only some of the samples."""
    return np.where(random.random((*ratings.shape[:2], 1)) < share, np.nan, ratings)


def in_sittings(random, truth, raters=10):
    tastes = random.normal(0, 0.8, (raters, *truth.shape))
    felt = 4 + truth + tastes + random.normal(0, 0.4, (raters, 1, 1))
    sittings = (np.clip(np.rint(felt + random.normal(0, 0.4, felt.shape)), 1, 7) for _ in range(3))
    return pd.concat(table(each).assign(session=at + 1)[["session", *table(each)]] for at, each in enumerate(sittings))


ALIKE = np.zeros((20, 12))


def alike(random):
    return rated(random, ALIKE)


def alike_in_families(random):
    """Each rater has a taste for each of two families of samples."""
    return rated(random, ALIKE, tastes=np.repeat(random.normal(0, 0.7, (20, 2, 12)), 10, axis=1))


def alike_with_halo(random):
    """A rater who likes a sample rates it high on every adjective."""
    return rated(random, ALIKE, tastes=random.normal(0, 1, (20, 20, 1)))


def usual(random, raters=20, **truth):
    return rated(random, truth_of(random, **truth), raters)


def with_tastes(random):
    truth = truth_of(random)
    return rated(random, truth, tastes=np.array([truth_of(random, size=0.7) for _ in range(20)]))


def consumers(random):
    """Each has a strong liking of their own for each sample, which colours all their ratings of it."""
    truth = random.normal(0, 0.6, (12, 1)) + random.normal(0, 0.3, (12, 12))
    return rated(random, truth, 40, tastes=random.normal(0, 1, (40, 12, 1)), noise=0.7)


def says(pattern, study, seed):
    return bool(re.search(pattern, analysed(study(np.random.default_rng(seed))).finding))


def share_that_discriminates(seed):
    return analysed(usual(np.random.default_rng(seed), factors=0)).columns("adjectives")["discriminates"].mean()


def finds_factors(count, seed, **truth):
    factoring = analysed(usual(np.random.default_rng(seed), factors=count, **truth)).factoring
    return factoring.count == count


def finds_too_many(seed, strays=0):
    """`strays` more adjectives tell the samples apart, but follow no factor."""
    random = np.random.default_rng(seed)
    truth = np.column_stack([truth_of(random), random.normal(size=(20, strays))])
    return analysed(rated(random, truth)).factoring.count > 3


def flags_honest(study, seed):
    return np.mean(list(map(bool, analysed(study(np.random.default_rng(seed))).screening.flags)))


def flags_planted(flag, seed, **study):
    """One rater of each bad kind is in the panel."""
    random = np.random.default_rng(seed)
    ratings = usual(random, **study)
    ratings[0], ratings[1], ratings[2] = random.integers(1, 8), 8 - ratings[1], random.integers(1, 8, ratings[2].shape)
    return analysed(ratings).screening.flags[["never varies", "reversed", "random"].index(flag)] == flag


def coverage(kind, seed):
    """The share of intervals that hold the mean of all possible raters."""
    random = np.random.default_rng(seed)
    truth = truth_of(random, samples=8, adjectives=6)
    if kind == "sittings":
        ratings = in_sittings(random, truth)
        crowd = np.clip(np.rint(4 + truth + random.normal(0, np.sqrt(0.96), (4000, *truth.shape))), 1, 7)
    else:
        ratings, crowd = rated(random, truth, 8 if kind == "few" else 20), rated(random, truth, 4000)
    means, true = analysed(with_gaps(random, ratings) if kind == "gaps" else ratings).profiles, crowd.mean(axis=0)
    order = [int(name[1:]) for name in means.samples]
    return np.mean(np.abs(means.mean - true[order]) <= means.margin)


def segments_differ(sizes, seed, gap=0.0, noise=1.0):
    """The first segment has this `noise`, and rates the first sample higher by `gap` on the first adjective."""
    random = np.random.default_rng(seed)
    segment = np.repeat(list("ABC")[: len(sizes)], sizes)
    tastes = np.zeros((len(segment), 20, 12))
    tastes[segment == "A", 0, 0] = gap
    truth = truth_of(random)
    truth[0, 0] = -gap / 2
    ratings = rated(random, truth, len(segment), tastes, np.where(segment == "A", noise, 1)[:, None, None])
    return "'group' differ" in analysed(table(ratings, group=segment), by="group").finding


APART, FACTORS = r"tells? the \d+ samples apart[;.]", r"\d factors? stands? out from chance,"
_APART, _FACTORS, _FLAGGED = (
    "An adjective tells the samples apart",
    "Factors stand out from chance",
    "A rater is flagged",
)
_COUNT, _SEGMENTS = "So many factors stand out", "The segments differ"
_COVERS, _COVERS_TOO_OFTEN = "An interval holds the truth", "An interval holds the truth (too wide if more often)"
_SMALL = {"samples": 10, "adjectives": 8, "raters": 12}
_INTERVALS = {"usual": "20 raters", "few": "8 raters", "gaps": "half the ratings lacking", "sittings": "3 sittings"}


def false(claim, study, run, bound=0.05):
    return Scenario(claim, study, False, run, bound, 400, 5)


def true(claim, study, run, bound=0.9):
    return Scenario(claim, study, True, run, bound, 200, 5)


SCENARIOS = [
    false(_APART, "samples all alike", partial(says, APART, alike)),
    false(_APART, "alike; tastes for families", partial(says, APART, alike_in_families)),
    false(_APART, "alike; half lacking", partial(says, APART, lambda random: with_gaps(random, alike(random)))),
    false(_APART, "alike; tastes, 3 sittings", partial(says, APART, lambda random: in_sittings(random, ALIKE))),
    true(_APART, "true means with an SD of 0.45", share_that_discriminates, 0.8),
    false(_FACTORS, "unrelated adjectives", partial(says, FACTORS, partial(usual, factors=0, unique=1))),
    false(_FACTORS, "samples all alike; halo", partial(says, FACTORS, alike_with_halo)),
    false("Over 3 factors stand out", "3 factors", finds_too_many),
    false("Over 3 factors stand out", "3 factors; 4 stray adjectives", partial(finds_too_many, strays=4)),
    true(_COUNT, "1 factor", partial(finds_factors, 1)),
    true(_COUNT, "2 factors", partial(finds_factors, 2)),
    true(_COUNT, "3 factors", partial(finds_factors, 3)),
    Scenario(_COUNT, "3 factors; 12 samples", True, partial(finds_factors, 3, samples=12), 0.9, 200, 0),
    true(_COUNT, "3 factors; 30 samples, 20 adjectives", partial(finds_factors, 3, samples=30, adjectives=20)),
    true(_COUNT, "4 factors; 40 samples, 20 adjectives", partial(finds_factors, 4, samples=40, adjectives=20)),
    false(_FLAGGED, "honest", partial(flags_honest, usual), 0.02),
    false(
        _FLAGGED, "honest; 10 samples, 8 adjectives, 12 raters", partial(flags_honest, partial(usual, **_SMALL)), 0.02
    ),
    false(
        _FLAGGED,
        "honest; 12 samples, 1 adjective",
        partial(flags_honest, partial(usual, samples=12, adjectives=1)),
        0.02,
    ),
    false(_FLAGGED, "honest, with tastes", partial(flags_honest, with_tastes), 0.02),
    false(
        _FLAGGED, "honest; samples hardly differ", partial(flags_honest, partial(usual, size=0.25, unique=0.1)), 0.02
    ),
    false(_FLAGGED, "honest; 40 consumers with strong likings", partial(flags_honest, consumers), 0.02),
    false(_FLAGGED, "honest; samples all alike", partial(flags_honest, alike), 0.02),
    *(
        true(f"A rater is flagged: {flag}", name, partial(flags_planted, flag, **study))
        for flag in ("never varies", "reversed", "random")
        for name, study in {"3 bad raters": {}, "3 bad of 12; 10 samples, 8 adjectives": _SMALL}.items()
    ),
    *(Scenario(_COVERS, name, True, partial(coverage, kind), 0.92, 200, 0) for kind, name in _INTERVALS.items()),
    Scenario(_COVERS_TOO_OFTEN, "20 raters", False, partial(coverage, "usual"), 0.98, 200, 0),
    false(_SEGMENTS, "10 and 10 alike", partial(segments_differ, (10, 10))),
    false(_SEGMENTS, "4, 8 and 28 alike", partial(segments_differ, (4, 8, 28))),
    false(_SEGMENTS, "6 noisier and 24, alike", partial(segments_differ, (6, 24), noise=1.3)),
    true(_SEGMENTS, "20 and 20; 2 points on one cell", partial(segments_differ, (20, 20), gap=2), 0.8),
]
