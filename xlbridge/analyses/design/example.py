"""A made-up brief: six attributes of an electric kettle, and the adjectives that it is to be rated on."""

from xlbridge.core.arrays import text_column
from xlbridge.core.declarations import Check
from xlbridge.report.frame import example_sheets
from xlbridge.report.model import Field, Report

LISTS = {
    "Body": ["steel", "glass", "plastic"],
    "Shape": ["cylinder", "dome", "cone"],
    "Handle": ["side", "top", "loop"],
    "Spout": ["beak", "short", "gooseneck"],
    "Size": ["small", "medium", "large"],
    "Finish": ["gloss", "matt"],
    "Adjectives": ["cheap-luxurious", "heavy-light", "classic-modern", "cold-warm"],
}


def workbook() -> Report:
    height = max(map(len, LISTS.values()))
    fields = [Field(name, text_column([*each, *[None] * (height - len(each))])) for name, each in LISTS.items()]
    about = "Each column is an attribute with its levels. The last has the adjectives to rate."
    return example_sheets(("Attributes", "Which kettles should we make?", about, fields))


def checks() -> list[Check]:
    """Four samples of two attributes with two levels each can only be all four combinations."""
    table: list[list[object]] = [["shape", "size"], ["round", 10], ["square", 20]]
    rows: list[list[float | str]] = [
        ["sample", "shape", "size"],
        ["S01", "round", 10],
        ["S02", "round", 20],
        ["S03", "square", 10],
        ["S04", "square", 20],
    ]
    return [Check("DESIGN_SAMPLES", (table, 4), rows)]
