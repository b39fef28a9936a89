"""A simulated market with a known truth: what sets the rent of 600 flats?"""

import numpy as np

from xlbridge.core.arrays import Array, Columns, text_column
from xlbridge.core.declarations import Check
from xlbridge.report.frame import example_sheets
from xlbridge.report.model import Field, Report

_DISTRICTS = ("Airport", "Harbour", "Hillside", "Old Town", "Parkside", "Riverside", "Station", "University")
_CENTRAL = ("Harbour", "Old Town", "Station")
_TRUTH = {
    "Area": "Each square metre adds 9, or 16 in a central district. It matters at every quantile.",
    "District": "Harbour, Old Town and Station are central. It matters at every quantile.",
    "View": "A quarter of the flats with a view ask some 900 more. It matters at the top, and hardly at the median.",
    "The others": "Floor, Built, Metro, Heating and Pets have no effect.",
}


def simulate(flats: int, seed: int = 5) -> Columns:
    random = np.random.default_rng(seed)

    def pick(*values: str) -> Array:
        return text_column(values)[random.integers(len(values), size=flats)]

    area, district, view = random.integers(25, 111, flats), pick(*_DISTRICTS), pick("yes", "no")
    premium = (view == "yes") * (random.random(flats) < 0.25) * random.normal(900, 120, flats)
    rent = 350 + np.where(np.isin(district, _CENTRAL), 16, 9) * area + premium + random.normal(0, 70, flats)
    return {
        "Area": area,
        "District": district,
        "View": view,
        "Floor": random.integers(0, 15, flats),
        "Built": np.where(random.random(flats) < 0.05, np.nan, random.integers(1950, 2021, flats)),
        "Metro": random.integers(1, 26, flats),
        "Heating": pick("gas", "electric", "district"),
        "Pets": pick("yes", "no"),
        "Rent": np.rint(rent / 5) * 5,
    }


def workbook() -> Report:
    def fields(columns: Columns) -> list[Field]:
        return [Field(header, values, "0") for header, values in columns.items()]

    def named(letter: str, columns: Columns) -> Columns:
        return {"Flat": text_column([f"{letter}{at + 1:03}" for at in range(len(columns["Area"]))])} | columns

    new = {name: values for name, values in simulate(8, seed=2).items() if name != "Rent"}
    truth = {"Variable": text_column(list(_TRUTH)), "True effect": text_column(list(_TRUTH.values()))}
    units = "Area is in square metres, Metro in minutes on foot, and Rent is monthly."
    return example_sheets(
        ("Flats", "What sets the rent of a flat?", units, fields(named("F", simulate(600)))),
        ("New flats", "Flats to put a rent on", units, fields(named("N", new))),
        ("Truth", "What the rents were simulated from", "Each rent is this plus noise.", fields(truth)),
    )


def checks() -> list[Check]:
    """Tables whose answers can be seen: lines with an outlier, one that jumps at x = 40, and two side by side."""
    line = [["x", "y"], *([x, 100 if x == 4 else 1 + 2 * x] for x in range(1, 10))]
    jump = [["x", "noise", "y"], *([x, x * 7 % 5, x if x <= 40 else 1000 - 2 * x] for x in range(1, 81))]
    noisy = [["x", "y"], *([x, 500 if x == 7 else 2 * x + x * 7 % 5] for x in range(1, 41))]
    pay = [
        ["group", "x", "y"],
        *(
            [group, x + shift, 2 * (x + shift) + gap]
            for group, shift, gap in (("a", 0, 0), ("b", 4, 3))
            for x in range(1, 12)
        ),
    ]
    return [
        Check("QUANTILE_REGRESSION", (line, "y", 0.5), [["tau", "term"], [0.5, "(Intercept)", 1], [0.5, "x", 2]]),
        Check("QUANTILE_SELECT", (jump, "y", 0.5), [["tau", "variable"], [0.5, "x"]]),
        Check(
            "QUANTILE_TREE",
            (jump, "y", 0.5),
            [
                ["tau", "node", "condition", "term", "estimate"],
                [0.5, 2, "x <= 40.5", "(Intercept)", 0],
                [0.5, 2, "x <= 40.5", "x", 1],
                [0.5, 3, "x > 40.5", "(Intercept)", 1000],
                [0.5, 3, "x > 40.5", "x", -2],
            ],
        ),
        Check("QUANTILE_PREDICT", (line, [["x"], [20], [0]], "y", 0.5, None, None, "linear"), [[41], [1]]),
        Check("QUANTILE_CASES", (noisy, "y", "0.1,0.9", None, None, "linear"), [["row"], [7]]),
        Check(
            "QUANTILE_GAPS", (pay, "y", "group", 0.5), [["term", "baseline", "tau", "raw"], ["group[b]", "a", 0.5, 11]]
        ),
    ]
