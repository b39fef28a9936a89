"""`xlbridge.prerequisites`: check the options and the answers, and hand back the result."""

from fractions import Fraction
from typing import Any

from xlbridge.analyses.prereq import declaration as declared
from xlbridge.analyses.prereq.inputs import reader
from xlbridge.analyses.prereq.result import PrerequisitesChoices as Choices
from xlbridge.analyses.prereq.result import PrerequisitesResult
from xlbridge.core.errors import InputError
from xlbridge.core.options import JOBS, SEED
from xlbridge.formats.source import open_source


def prerequisites(
    answers: Any,
    *,
    method: str = declared.METHOD.default,
    qmatrix: Any = None,
    expert: Any = None,
    p_value: float | str | Fraction = declared.P_VALUE.default,
    top: float | str | Fraction = declared.TOP.default,
    alpha: float | str | Fraction = declared.ALPHA.default,
    sweep: bool = declared.SWEEP.default,
    max_score: float | str | Fraction | None = None,
    seed: int = SEED.default,
    jobs: int | None = None,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    column: str | dict[str, str] | None = None,
) -> PrerequisitesResult:
    """Find which knowledge components students must master before which.

    `answers` is a log (student, kc, correct, and optionally item and attempt), or a gradebook with a row a student
    and a column an item. It, `qmatrix` and `expert` are each a DataFrame, rows of cells or the path of a file.
    The other keywords are the options of `xlbridge prereq`.

    Raises `InputError` for bad input.
    """
    most = declared.MAX_SCORE.check_if_given(max_score)
    choices = Choices(
        method=declared.METHOD.check(method),
        p_value=float(declared.P_VALUE.check(p_value)),
        top=float(declared.TOP.check(top)),
        alpha=float(declared.ALPHA.check(alpha)),
        sweep=declared.SWEEP.check(sweep),
        max_score=None if most is None else float(most),
        seed=SEED.check(seed),
        jobs=JOBS.check_if_given(jobs),
    )
    if choices.sweep and expert is None:
        raise InputError("--sweep scores each setting against the curriculum; give that with --expert")

    source = open_source(answers, sheet, range, encoding, column)
    # The paper's method counts two attempts, and a sweep runs it whatever the method is.
    attempts = [2] if choices.method != "tiered" else [1, 2] if choices.sweep else [1]
    studies, own_list, places = reader.read(source, qmatrix, expert, attempts, choices.max_score)
    return PrerequisitesResult(studies[0], studies[-1], own_list, choices, places)
