"""How often design rules find a planted truth, and how often they are fooled.

Run `python -m benchmarks.rules_accuracy`.
Each simulated study has 36 samples with 7 attributes of 2 or 3 values, and 20 raters on 5 points.
"""

import re

import numpy as np
import pandas as pd

import xlbridge
from xlbridge.analyses.rules.example import CARS, designs

RUNS = 500


def ratings(random, truth, adjectives=1):
    """Besides its design, each sample has an appeal of its own, with a standard deviation of 0.3."""
    truth = np.resize(truth, (adjectives * len(CARS), 1)) + random.normal(0, 0.3, (adjectives * len(CARS), 1))
    frame = pd.DataFrame(np.clip(np.rint(random.normal(truth, 0.8, (len(truth), 20))), 1, 5)).add_prefix("r")
    return frame.assign(sample=CARS * adjectives, adjective=np.repeat(range(adjectives), len(CARS)).astype(str))


def kansei(design, rated):
    return xlbridge.kansei_study(rated, {"sample": CARS} | design, scale=5, resamples=0)


def leads(result, each, planted):
    """Whether the planted values have the class's highest scores, and whether the headline's first rule holds them."""
    scores = result.scores[result.scores["class"] == each][: len(planted)]
    first_rule = result.finding.partition(", use ")[2].partition(" (")[0].split(" & ")
    return set(scores["attribute"] + " = " + scores["value"]) == planted, planted <= set(first_rule)


def classes_with(random, is_planted, slips=0):
    image = np.where(is_planted, "luxurious", random.choice(["cheap", "plain"], len(CARS)))
    for at in random.choice(len(CARS), slips, replace=False):
        image[at] = random.choice([each for each in ("luxurious", "cheap", "plain") if each != image[at]])
    return image


def one_value(slips):
    def run(random, design):
        result = xlbridge.decision_rules(design | {"image": classes_with(random, design["Grille"] == "wide", slips)})
        return leads(result, "luxurious", {"Grille = wide"})

    return run


def pair(random, design):
    image = classes_with(random, (design["Bonnet"] == "long") & (design["Badge"] == "small"))
    return leads(xlbridge.decision_rules(design | {"image": image}), "luxurious", {"Bonnet = long", "Badge = small"})


def effect(points):
    def run(random, design):
        result = kansei(design, ratings(random, 2.8 + points * (design["Grille"] == "wide")))
        scored, ruled = leads(result, 3, {"Grille = wide"})
        return scored, ruled or bool(re.search("depends on [^:]*Grille", result.finding))

    return run


def shuffled_classes(random, design):
    image = random.permutation(classes_with(random, design["Grille"] == "wide"))
    return None, not xlbridge.decision_rules(design | {"image": image}).finding.startswith("No rule")


def noise(adjectives):
    def run(random, design):
        finding = kansei(design, ratings(random, random.normal(3, 1, adjectives * len(CARS)), adjectives)).finding
        return None, not finding.startswith("No rule")

    return run


STUDIES = {
    "`rules`: one value decides the class": one_value(0),
    "`rules`: the same, with 3 samples in a wrong class": one_value(3),
    "`rules`: a pair of values decides the class": pair,
    "`kansei`: one value adds 1.5 points": effect(1.5),
    "`kansei`: one value adds 0.8 points": effect(0.8),
    "`rules`: shuffled classes": shuffled_classes,
    "`kansei`: noise on 1 adjective": noise(1),
    "`kansei`: noise on 10 adjectives": noise(10),
}


def main():
    print(f"## Design rules, in {RUNS} simulated studies of each kind\n")
    print("| Truth | It scores highest | The headline names it (for noise: anything) |\n| --- | --- | --- |")
    for number, (name, run) in enumerate(STUDIES.items()):
        runs = [run(np.random.default_rng([number, seed, 1]), designs(seed)) for seed in range(RUNS)]
        shares = ["" if each[0] is None else f"{np.mean(each):.1%}" for each in zip(*runs, strict=True)]
        print(f"| {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
