"""Simulated panels of raters, and tables of designs, for the audit of classes, rules and the Kansei study."""

import numpy as np
import pandas as pd

from xlbridge.analyses.rules.example import FEATURES


def rated(random, truth, raters=20, noise=0.8, styles=False, tastes=0):
    """Ratings on 5 points, a row a sample. With `styles`, raters differ in leniency and in their use of the ends."""
    felt = np.asarray(truth, float)[:, None] + tastes
    felt = felt + random.normal(0, 1, (len(felt), raters)) * np.reshape(noise, (-1, 1))
    if styles:
        felt = 3 + (felt - 3) * random.lognormal(0, 0.4, raters) + random.normal(0, 0.6, raters)
    return np.clip(np.rint(felt), 1, 5)


def names(samples):
    return [f"S{number}" for number in range(1, samples + 1)]


def table(*panels):
    """A wide table, with an adjective for each panel if there are several."""
    frames = [pd.DataFrame(each).add_prefix("rater").assign(sample=names(len(each))) for each in panels]
    if len(frames) == 1:
        return frames[0]
    return pd.concat([each.assign(adjective=f"word{at}") for at, each in enumerate(frames)], ignore_index=True)


def design(random, designs=36, copies=1, features=7):
    """The features of car fronts, dealt at random in equal shares. The copies of a design stand together."""
    return {
        name: np.repeat(random.permutation(np.resize(values, designs)), copies)
        for name, values in list(FEATURES.items())[:features]
    }
