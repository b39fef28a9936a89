"""The options and the button of a Kansei study: those of decision classes, and those of design rules."""

from dataclasses import replace
from typing import Any

from xlbridge.analyses.classes import declaration as classes
from xlbridge.analyses.classes.declaration import CLASSES
from xlbridge.analyses.rules.declaration import BINS, SEARCH_OPTIONS
from xlbridge.analyses.shared import declaration as ratings
from xlbridge.core.declarations import Analysis, Button, Example
from xlbridge.core.options import Option

DESIGN = replace(
    ratings.DESIGN,
    help="The design table with its headers: a row a sample, with its name and a column for each attribute.",
)
UNDECIDED = replace(
    classes.UNDECIDED, help="Undecided samples stay out of the rules, unless they are counted as neutral."
)
_OWN: dict[str, Option[Any]] = {"design": DESIGN, "undecided": UNDECIDED}

KANSEI = Analysis(
    command="kansei",
    title="Kansei study",
    help="From ratings and a design table to classes, rules and scores: what to use and avoid for each adjective.",
    package="xlbridge.analyses.kansei",
    function="kansei_study",
    data="The ratings with their headers and the samples' names, for one adjective or several.",
    options=(*(_OWN.get(option.name, option) for option in CLASSES.options), *SEARCH_OPTIONS),
    buttons=(
        Button(
            "Kansei study",
            "Find what to use and avoid for each adjective, from ratings and a design table.",
            "SmartArtInsert",
            (
                replace(DESIGN, required=True),
                replace(
                    ratings.SCALE,
                    help='7 means 1 to 7; "-3..3" and "poor,fair,good" work too. Empty is 5, or the entry sheet\'s.',
                ),
                BINS,
            ),
        ),
    ),
    example=Example(options={"design": "Design"}),
)
