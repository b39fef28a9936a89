"""What a Kansei study says of panels with a known truth: 36 samples, 7 attributes and 20 raters, unless it says so."""

import re
from functools import partial

import numpy as np

import xlbridge
from benchmarks.panels import design, names, rated, table
from benchmarks.scenarios import Scenario
from xlbridge.report.model import Chart, Text

ADVICE = r"To move towards|depends on"


def noise(random, adjectives=1, shared=0, designs=36, **panel):
    """Each sample has an appeal of its own, of which the share `shared` is the same on every adjective."""
    common = random.normal(0, shared**0.5, designs)
    truths = 3 + 0.8 * (common + random.normal(0, (1 - shared) ** 0.5, (adjectives, designs)))
    return [rated(random, truth, **panel) for truth in truths], design(random, designs)


def tastes(random, raters, mean=3, points=0):
    """Each rater has a taste for each value, and over all raters the tastes cancel."""
    cars = design(random)
    codes = [np.unique(values, return_inverse=True)[1] for values in cars.values()]
    sizes = [0.3, 0.3, 0.3, 0.9, 0.3, 0.3, 0.3]
    own = sum(random.normal(0, size, (3, raters))[each] for size, each in zip(sizes, codes, strict=True))
    truth = mean + points * (cars["Grille"] == "wide") + random.normal(0, 0.1, 36)
    return [rated(random, truth, raters, 0.5, tastes=own)], cars


def two_panels(random):
    """Long and short bonnets are rated by different raters, who differ in leniency."""
    cars = design(random)
    ratings = rated(random, random.normal(3.3, 0.1, 36), styles=True)
    ratings[(cars["Bonnet"] == "long")[:, None] == (np.arange(20) < 10)] = np.nan
    return [ratings], cars


def copies(random, designs, each, points=0, appeal=0.7):
    cars = design(random, designs, each)
    truth = 2.8 + np.repeat(random.normal(0, appeal, designs), each) + points * (cars["Grille"] == "wide")
    return [rated(random, truth)], cars


def erratic_value(random, samples):
    """The few samples with a rare value vary far more than the rest, about the same mean."""
    cars, is_rare = design(random), np.arange(36) < samples
    cars["Badge"] = np.where(is_rare, "large", "small")
    return [rated(random, random.normal(3, np.where(is_rare, 1, 0.2)))], cars


def effect(random, points, adjectives=1, raters=20, **panel):
    cars = design(random)
    truths = random.normal(2.8, 0.3, (adjectives, 36))
    truths[0] += points * (cars["Grille"] == "wide")
    return [rated(random, truth, raters, **panel) for truth in truths], cars


def amount(random, slope=0, peak=0, taste=0):
    """The width runs from 160 to 200. With a `peak`, the middling widths rate highest."""
    width = random.uniform(-1, 1, 36)
    truth = random.normal(3, 0.3, 36) + slope * width + peak * (1 / 3 - width**2)
    ratings = rated(random, truth, tastes=np.outer(width, random.normal(0, taste, 20)))
    return [ratings], design(random, features=4) | {"Width": (180 + 20 * width).round(1)}


def erratic_amount(random):
    """The widths are skewed, and the widest samples vary most."""
    width = random.lognormal(0, 0.8, 36)
    truth = random.normal(3, 0.2 * (1 + width))
    return [rated(random, truth)], design(random, features=2) | {"Width": width.round(2)}


def recipes(random, slope=0):
    parts = (4 * random.dirichlet([3, 3, 3, 1], 20)).round(2)
    truth = random.normal(3, 0.25, 20) + slope * (parts[:, 0] - 1.2)
    return [rated(random, truth)], dict(zip(["Orange", "Mango", "Banana", "Lemon"], parts.T, strict=True))


def two_aims(random, second, noise=0.3):
    """A wide grille adds a point on the first adjective, and `second` points on the other."""
    cars = design(random)
    truths = random.normal(3, [[0.3], [noise]], (2, 36)) + np.outer([1, second], (cars["Grille"] == "wide") - 1 / 3)
    return [rated(random, truth) for truth in truths], cars


def factored(random, points=0):
    """Two factors with three adjectives each."""
    cars = design(random)
    scores = random.normal(0, 0.5, (2, 36)) + np.outer([points, 0], (cars["Grille"] == "wide") - 1 / 3)
    return [rated(random, 3 + scores[at % 2] + random.normal(0, 0.15, 36)) for at in range(6)], cars


def segmented(random, sizes=(10, 10), points=0, appeal=0):
    """All like a wide grille, and the first segment so many `points` more. Each segment has a leniency of its own."""
    cars, segments = design(random), np.repeat(np.arange(len(sizes)), sizes)
    is_wide = cars["Grille"] == "wide"
    own = np.outer(is_wide, random.normal(0, 0.4, len(segments)) + points * (segments == 0))
    own += (random.normal(0, appeal, (36, len(sizes))) + random.normal(0, 0.15, len(sizes)))[:, segments]
    ratings = table(rated(random, 2.6 + 0.5 * is_wide, len(segments), 0.7, tastes=own))
    long = ratings.melt("sample", var_name="rater", value_name="rating")
    return long.assign(age=np.repeat([f"group {each}" for each in segments], 36)), cars


def analysed(study, seed, **options):
    panels, cars = study(np.random.default_rng([seed, 13]))
    ratings = table(*panels) if isinstance(panels, list) else panels
    return xlbridge.kansei_study(ratings, {"sample": names(len(next(iter(cars.values()))))} | cars, scale=5, **options)


def says(pattern, **options):
    return partial(_says, pattern, options)


def _says(pattern, options, study, seed):
    return bool(re.search(pattern, analysed(study, seed, **options).finding))


def bends(study, seed):
    return any("Fitted as categories" in note for note in analysed(study, seed).notes)


def misses_the_slope(study, seed):
    slope = analysed(study, seed, slopes="Width").slopes.iloc[0]
    return not slope["low"] <= 0 <= slope["high"]


def advises(study, seed):
    return bool(re.search(ADVICE, analysed(study, seed).finding))


def advises_the_grille(study, seed):
    return bool(re.search(r"use [^(]*Grille = wide|depends on [^:]*Grille", analysed(study, seed).finding))


def names_an_idle_attribute(study, seed):
    """A rule without the grille, or the effect of anything else."""
    result = analysed(study, seed)
    rules = re.findall(r"(?:use|avoid|or) (\w+ = [^(]*) \(", result.finding)
    effects = set(result.quantification.query("clear")["attribute"])
    return any("Grille" not in rule for rule in rules) or bool(effects - {"Grille"})


def names_an_idle_adjective(study, seed):
    """Only the first adjective has an effect."""
    return bool(re.search(r"word[1-9]|beat chance for [2-9]", analysed(study, seed).finding))


def explains(study, seed):
    blocks = analysed(study, seed).report().sheets[0].blocks
    return any("attributes explain" in block.text for block in blocks if isinstance(block, Text))


def charts(study, seed):
    return any(isinstance(block, Chart) for block in analysed(study, seed).report().sheets[0].blocks)


def scenario(claim, check, study, simulate, power=None, quick_seeds=4):
    return Scenario(claim, study, power is not None, partial(check, simulate), power or 0.07, 200, quick_seeds)


CLAIM = "Use Y; or the rating depends on Y"
NOTHING = partial(scenario, CLAIM, advises)
FOUND = partial(scenario, CLAIM, advises_the_grille)

SLOPED, BEST, BOTH = "The rating has a slope, or depends on Y", "The best design has Y", "word0,word1"
FACTOR_ADVICE = "To look|depends on"
SLOPE = partial(scenario, SLOPED, advises)
DIFFERENTLY = partial(scenario, "The segments respond differently", says("respond differently", by="age"))

SCENARIOS = [
    NOTHING("Noise", noise),
    NOTHING("Noise, with response styles", partial(noise, styles=True)),
    NOTHING("Noise on 14 samples", partial(noise, designs=14)),
    NOTHING("Noise on 5 correlated adjectives", partial(noise, adjectives=5, shared=0.7), quick_seeds=1),
    NOTHING("Tastes that cancel", partial(tastes, raters=20)),
    NOTHING("Tastes that cancel, with 8 raters", partial(tastes, raters=8, mean=3.4)),
    NOTHING("Each value has its own raters", two_panels),
    NOTHING("12 designs × 3 copies, with an appeal a design", partial(copies, designs=12, each=3)),
    NOTHING("18 designs × 2 copies, with a slight one", partial(copies, designs=18, each=2, appeal=0.2)),
    NOTHING("A value of 4 erratic samples", partial(erratic_value, samples=4)),
    NOTHING("A value of 1 erratic sample", partial(erratic_value, samples=1)),
    scenario(
        CLAIM, names_an_idle_attribute, "One value adds 1.5 points, and Y is another", partial(effect, points=1.5)
    ),
    scenario(
        CLAIM,
        names_an_idle_adjective,
        "One value moves 1 of 5 adjectives, and another is named",
        partial(effect, points=1.5, adjectives=5),
        quick_seeds=1,
    ),
    FOUND("One value adds 1.5 points", partial(effect, points=1.5), 0.95),
    FOUND("The same, with 5 raters", partial(effect, points=1.5, raters=5), 0.8),
    FOUND("The same, with tastes", partial(tastes, raters=20, mean=2.6, points=1.5), 0.9),
    FOUND("The same, on 1 of 5 adjectives", partial(effect, points=1.5, adjectives=5), 0.9, quick_seeds=1),
    FOUND("The same, in 18 designs × 2 copies", partial(copies, designs=18, each=2, points=1.5, appeal=0.2), 0.7),
    FOUND("One value adds 0.8 points", partial(effect, points=0.8), 0.8),
    NOTHING("Noise on 10 samples, with a ridge fit", partial(noise, designs=10)),
    SLOPE("Noise, with an amount", amount),
    SLOPE("Tastes for the amount that cancel", partial(amount, taste=0.8)),
    SLOPE("A skewed amount whose largest samples are erratic", erratic_amount),
    SLOPE("Noise on 20 recipes", recipes),
    scenario(
        SLOPED, says(r"Width has a slope of \+|use [^(]*Width"), "It spans 1.5 points", partial(amount, slope=0.75), 0.9
    ),
    scenario(
        SLOPED, says(r"Orange has a slope of \+|use Orange"), "One part of 20 recipes", partial(recipes, slope=1), 0.7
    ),
    scenario("A slope's interval leaves out 0", misses_the_slope, "Tastes that cancel", partial(amount, taste=0.8)),
    scenario("The rating turns within the range", bends, "It rises straight", partial(amount, slope=0.75)),
    scenario("The rating turns within the range", bends, "It peaks in the middle", partial(amount, peak=1.5), 0.8),
    scenario(BEST, says("predicted best", target="high"), "Noise", noise),
    scenario(BEST, says("predicted best", target="high"), "Tastes that cancel", partial(tastes, raters=20)),
    scenario(BEST, says("predicted best", target=BOTH), "Two aims that cancel", partial(two_aims, second=-1)),
    scenario(
        BEST, says(r"best has (?!Grille = wide\.)", target=BOTH), "Y is not what matters", partial(two_aims, second=1)
    ),
    scenario(
        BEST,
        says(r"best has [^.]*Width = [\d.]+(?![\d.]* to)", target="high"),
        "Y is an end of an amount that peaks in the middle",
        partial(amount, slope=0.4, peak=1.5),
    ),
    scenario(
        BEST, says("best has Grille = wide", target=BOTH), "It serves both aims", partial(two_aims, second=1), 0.95
    ),
    scenario(BEST, says("best has Grille = wide", target=BOTH), "It serves one aim", partial(two_aims, second=0), 0.85),
    scenario(
        BEST,
        says("predicted best", target=BOTH),
        "Two aims that cancel, one of them noisy",
        partial(two_aims, second=-1, noise=0.7),
    ),
    scenario(CLAIM, says(FACTOR_ADVICE, factors=2), "Two factors of noise", factored, quick_seeds=2),
    scenario(CLAIM, says("Grille", factors=2), "One value moves a factor", partial(factored, points=1.5), 0.9, 2),
    DIFFERENTLY("They have the same tastes", segmented),
    DIFFERENTLY("The same, with 4, 8 and 18 raters", partial(segmented, sizes=(4, 8, 18))),
    DIFFERENTLY("Each likes other samples, for no attribute", partial(segmented, appeal=0.3)),
    DIFFERENTLY("One of 2 × 20 likes a value a point more", partial(segmented, sizes=(20, 20), points=1), 0.8),
    scenario("The attributes explain N%", explains, "Noise on 14 samples", partial(noise, designs=14)),
    scenario("The attributes explain N%", explains, "Tastes that cancel", partial(tastes, raters=20)),
    scenario("The attributes explain N%", explains, "One value adds 1.5 points", partial(effect, points=1.5), 0.9),
    scenario("A chart of scores or effects", charts, "Noise", noise),
    scenario("A chart of scores or effects", charts, "One value adds 1.5 points", partial(effect, points=1.5), 0.95),
]
