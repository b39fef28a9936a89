"""A simulated study with a known truth: 20 raters judge 36 car fronts on three pairs of adjectives."""

import numpy as np

from xlbridge.analyses.rules.public import CARS, design_fields, designs
from xlbridge.core.arrays import Array, text_column
from xlbridge.report.frame import example_sheets
from xlbridge.report.model import Field, Report

_RATERS = 20
# What each value adds to the true rating of 3. No feature makes a car look gentle.
_EFFECTS: dict[str, dict[tuple[str, str], float]] = {
    "cheap-luxurious": {("Grille", "wide"): 1.3, ("Grille", "hidden"): -1.2, ("Trim", "chrome"): 0.3},
    "sedate-sporty": {("Bonnet", "long"): 1.2, ("Badge", "large"): -1.2},
    "stern-gentle": {},
}


def simulate(design: dict[str, Array], seed: int = 1) -> Array:
    """The ratings, with a row for each adjective and car. Each car also has a small appeal of its own."""
    random = np.random.default_rng(seed)
    felt = []
    for effects in _EFFECTS.values():
        truth = 3 + random.normal(0, 0.15 if effects else 0.8, len(CARS))
        for (feature, value), effect in effects.items():
            truth += effect * (design[feature] == value)
        felt.append(truth[:, None] + random.normal(0, 0.7, (len(CARS), _RATERS)))
    return np.asarray(np.clip(np.rint(np.concatenate(felt)), 1, 5).astype(int))


def workbook() -> Report:
    design = designs()
    ratings = [
        Field("Sample", text_column(CARS * len(_EFFECTS))),
        Field("Adjective", np.repeat(text_column(list(_EFFECTS)), len(CARS))),
        *(Field(f"R{number:02}", given, "0") for number, given in enumerate(simulate(design).T, 1)),
    ]
    names, *features = design_fields(designs(seed=5))
    sketches = [
        Field(names.header, text_column(["Sketch A", "Sketch B", "Sketch C"])),
        *(Field(feature.header, feature.values[:3]) for feature in features),
    ]
    truth = (
        "A wide grille looks luxurious and a hidden one cheap; chrome helps a little. A long bonnet looks "
        "sporty, and a large badge sedate. No feature looks gentle."
    )
    return example_sheets(
        ("Ratings", "How do these car fronts look?", "1 is the first adjective, and 5 the second.", ratings),
        ("Design", "The cars' designs", truth, design_fields(design)),
        ("New designs", "Three sketches", "Nobody has rated these.", sketches),
    )
