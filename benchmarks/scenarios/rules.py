"""What design rules say of tables with a known truth: 36 samples and 7 attributes, unless it says so."""

import re
from functools import partial

import numpy as np

import xlbridge
from benchmarks.panels import design
from benchmarks.scenarios import Scenario

CLASSES = ["luxurious", "plain", "cheap"]


def noise(random, shares=None):
    return design(random) | {"image": random.choice(CLASSES, 36, p=shares)}


def noise_on_related_attributes(random):
    table = noise(random)
    for follower, leader in (("Lamps", "Grille"), ("Trim", "Grille"), ("Bumper", "Bonnet")):
        table[follower] = np.where(random.random(36) < 0.7, table[leader], random.permutation(table[leader]))
    return table


def noise_by_design(random, designs, copies, slips=0):
    """Each design has a class of its own, which no attribute explains."""
    image = np.repeat(random.permutation(np.resize(CLASSES, designs)), copies)
    image = np.where(random.random(len(image)) < slips, random.choice(CLASSES, len(image)), image)
    return design(random, designs, copies) | {"image": image}


def wide_grille(random, designs=36, copies=1):
    table = design(random, designs, copies)
    others = np.repeat(random.choice(CLASSES[1:], designs), copies)
    return table | {"image": np.where(table["Grille"] == "wide", CLASSES[0], others)}


def analysed(study, seed):
    return xlbridge.decision_rules(study(np.random.default_rng([seed, 13])))


def advises(study, seed):
    return analysed(study, seed).finding.startswith("To get")


def advises_the_grille(study, seed):
    return analysed(study, seed).finding.startswith("To get image = luxurious, use Grille = wide (")


def names_an_idle_rule(study, seed):
    rules = re.findall(r"(?:use|avoid|or) (\w+ = [^(]*) \(", analysed(study, seed).finding)
    return any("Grille" not in rule for rule in rules)


def names_top_scores(study, seed):
    sheets = {sheet.name: sheet for sheet in analysed(study, seed).report().sheets}
    return "highest scores go to" in sheets["Rule scores"].blocks[0].text


def scenario(claim, check, study, simulate, power=None):
    return Scenario(claim, study, power is not None, partial(check, simulate), power or 0.07, 300, 5)


ADVICE = partial(scenario, "To get X, use Y", advises)

SCENARIOS = [
    ADVICE("Classes at random", noise),
    ADVICE("The same, with one rare class", partial(noise, shares=[0.1, 0.7, 0.2])),
    ADVICE("The same, with related attributes", noise_on_related_attributes),
    ADVICE("12 designs × 3 copies, with a class a design", partial(noise_by_design, designs=12, copies=3)),
    ADVICE("18 designs × 2 copies, which often differ", partial(noise_by_design, designs=18, copies=2, slips=0.3)),
    scenario("To get X, use Y", names_an_idle_rule, "One value decides, and Y is without it", wide_grille),
    scenario("To get X, use Y", advises_the_grille, "One value decides", wide_grille, 0.95),
    scenario(
        "To get X, use Y",
        advises_the_grille,
        "The same, in 24 designs × 3 copies",
        partial(wide_grille, designs=24, copies=3),
        0.9,
    ),
    scenario("The highest scores go to", names_top_scores, "Classes at random", noise),
    scenario("The highest scores go to", names_top_scores, "One value decides", wide_grille, 0.95),
]
