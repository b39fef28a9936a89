"""What the finding of decision classes says of panels with a known truth. A panel has 20 raters unless it says so."""

import re
from functools import partial

import numpy as np
import pandas as pd

import xlbridge
from benchmarks.panels import rated, table
from benchmarks.scenarios import Scenario

SPREAD = np.linspace(1.8, 4.2, 12)


def equal(random, mean=4, **panel):
    return table(rated(random, np.full(12, mean), **panel))


def equal_and_sorted(random):
    """As when ratings are written out from counts."""
    return table(np.sort(rated(random, np.full(12, 3.0)), axis=1))


def tied(random, **panel):
    """Two samples share each end, so none is furthest."""
    return table(rated(random, [4.3, 4.3, 3.2, 3, 3, 2.8, 1.7, 1.7], **panel))


def tied_with_tastes(random):
    return tied(random, noise=0.5, tastes=random.normal(0, 0.6, (8, 20)), styles=True)


def tied_with_gaps(random):
    ratings = rated(random, [4.3, 4.3, 3.2, 3, 3, 2.8, 1.7, 1.7], styles=True)
    ratings[[0, 6], 6:] = np.nan
    return table(ratings)


def tied_in_sittings(random):
    tastes = random.normal(0, 0.7, (8, 10))
    sittings = [tied(random, raters=10, noise=0.3, tastes=tastes).assign(session=at + 1) for at in range(3)]
    return pd.concat(sittings).melt(["sample", "session"], var_name="rater", value_name="rating")


def equal_in_families(random):
    """Each rater has a taste for each of two families of samples."""
    return equal(random, tastes=np.repeat(random.normal(0, 0.7, (2, 20)), 6, axis=0), styles=True)


def one_ahead(random):
    return table(rated(random, [4.6, 3.6, 3.4, 3.2, 3, 2.8, 2.6, 2.4]))


def a_point_apart(random):
    return table(rated(random, np.linspace(2.5, 3.5, 12)))


def lukewarm(random):
    return table(rated(random, np.full(24, 3), noise=1.3, styles=True))


def at_random(random, raters=20):
    return table(random.integers(1, 6, (24, raters)))


def peak_at_one_end(random):
    return table(random.choice(np.arange(1, 6), (24, 60), p=[0.36, 0.16, 0.16, 0.16, 0.16]))


def camps(random, raters, apart):
    tastes = np.zeros((12, raters))
    tastes[5] = random.choice([-apart, apart], raters)
    return table(rated(random, np.where(np.arange(12) == 5, 3, SPREAD), raters, 0.6, tastes=tastes))


def adjectives(random, spreads, noises=(0.8,) * 4, shared=0):
    """With `shared`, a rater's impression of a sample colours every adjective."""
    halo = random.normal(0, shared, (12, 20))
    truths = (3 + each * (SPREAD - 3) for each in spreads)
    return table(*(rated(random, truth, noise=noise, tastes=halo) for truth, noise in zip(truths, noises, strict=True)))


def says(pattern, study, seed):
    finding = xlbridge.decision_classes(study(np.random.default_rng([seed, 13])), scale=5).finding
    return bool(re.search(pattern, re.sub(r"In this panel .*? pick others\.", "", finding)))


def scenario(claim, pattern, study, simulate, power=None):
    return Scenario(claim, study, power is not None, partial(says, pattern, simulate), power or 0.07, 300, 8)


DIFFERENT = r"^(?!.*do not differ clearly)"
LEANING = r"^(?!No sample leans).*leans? towards"
ANY = f"furthest|raters split|{DIFFERENT}|{LEANING}"

FURTHEST = partial(scenario, "X is furthest", "furthest")
DIFFER = partial(scenario, "The samples differ", DIFFERENT)
MOST = partial(scenario, "They differ most on", "differ most")
LEANS = partial(scenario, "A leaning is beyond chance", LEANING)
SPLIT = partial(scenario, "The raters split", "raters split")

SCENARIOS = [
    LEANS("24 middling samples; response styles", lukewarm),
    LEANS("24 samples rated at random", at_random),
    LEANS("24 samples rated at random by 5 raters", partial(at_random, raters=5)),
    LEANS("A sample is at 4.6", one_ahead, 0.95),
    FURTHEST("12 equal samples", equal),
    FURTHEST("Two samples tie at each end", tied),
    FURTHEST("The same, with 5 raters", partial(tied, raters=5)),
    FURTHEST("The same, with tastes and response styles", tied_with_tastes),
    FURTHEST("The same, with unequal noise", partial(tied, noise=[0.4, 0.4, 1.5, 1.5, 1.5, 1.5, 1.1, 1.1])),
    FURTHEST("The same, and one of each pair has 6 raters", tied_with_gaps),
    FURTHEST("The same, with 10 raters in 3 sittings", tied_in_sittings),
    scenario("X is furthest", "S1 is furthest", "It leads by a point", one_ahead, 0.7),
    DIFFER("12 equal samples", equal),
    DIFFER("The same, with tastes for families of samples", equal_in_families),
    DIFFER("12 equal samples, each with its ratings sorted", equal_and_sorted),
    DIFFER("Equal on 4 correlated adjectives", partial(adjectives, spreads=[0] * 4, shared=0.6)),
    DIFFER("Means span 1 point", a_point_apart, 0.9),
    MOST("4 adjectives with the same spread", partial(adjectives, spreads=[1] * 4)),
    MOST("The same, correlated", partial(adjectives, spreads=[1] * 4, shared=0.6)),
    MOST("Two tie, and the others are noisier", partial(adjectives, spreads=[1, 1, 0, 0], noises=[0.6, 0.6, 2, 2])),
    scenario(
        "They differ most on",
        "most on word0",
        "Its spread is twice the others'",
        partial(adjectives, spreads=[1, 0.5, 0.5, 0.5]),
        0.9,
    ),
    SPLIT("24 middling samples; response styles", lukewarm),
    SPLIT("24 samples rated at random", at_random),
    SPLIT("The same, by 100 raters", partial(at_random, raters=100)),
    SPLIT("One peak, at an end; 60 raters", peak_at_one_end),
    SPLIT("Camps at 1 and 5, with 40 raters", partial(camps, raters=40, apart=2), 0.7),
    SPLIT("Camps at 1.3 and 4.7, with 100 raters", partial(camps, raters=100, apart=1.7), 0.8),
    scenario("Any of these", ANY, "24 samples rated at random", at_random),
    scenario("Any of these", ANY, "24 middling samples; response styles", lukewarm),
]
