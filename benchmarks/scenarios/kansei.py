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


def analysed(study, seed):
    panels, cars = study(np.random.default_rng([seed, 13]))
    return xlbridge.kansei_study(table(*panels), {"sample": names(len(panels[0]))} | cars, scale=5)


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
    scenario("The attributes explain N%", explains, "Noise on 14 samples", partial(noise, designs=14)),
    scenario("The attributes explain N%", explains, "Tastes that cancel", partial(tastes, raters=20)),
    scenario("The attributes explain N%", explains, "One value adds 1.5 points", partial(effect, points=1.5), 0.9),
    scenario("A chart of scores or effects", charts, "Noise", noise),
    scenario("A chart of scores or effects", charts, "One value adds 1.5 points", partial(effect, points=1.5), 0.95),
]
