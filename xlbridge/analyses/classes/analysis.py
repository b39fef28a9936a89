"""`xlbridge.decision_classes`: check the options and the ratings, and hand back the result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from xlbridge.analyses.classes import declaration as declared
from xlbridge.analyses.classes.inputs import reader
from xlbridge.analyses.classes.inputs.layouts import Hints
from xlbridge.analyses.classes.inputs.ratings import with_poles
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.analyses.classes.maths.patterns import NAMES, PAPER, Patterns, stretched
from xlbridge.analyses.classes.methods import FREQUENCY, METHODS, Rule
from xlbridge.analyses.classes.result import ClassesChoices as Choices
from xlbridge.analyses.classes.result import ClassesResult
from xlbridge.core.errors import InputError
from xlbridge.core.options import SEED, typed_decimal
from xlbridge.formats.source import open_source


def decision_classes(
    ratings: Any,
    *,
    method: str = declared.METHOD.default,
    alpha: float | str | Fraction = declared.ALPHA.default,
    beta: float | str | Fraction = declared.BETA.default,
    gain: float | str | Fraction = declared.GAIN.default,
    scale: int | str | tuple[int, int] | None = None,
    undecided: str = declared.UNDECIDED.default,
    design: Any = None,
    resamples: int = declared.RESAMPLES.default,
    raters_in: str | None = None,
    grid_rows: str | None = None,
    levels: str | Sequence[str] | None = None,
    poles: str | tuple[str, str] | None = None,
    reverse: str | Sequence[str] | None = None,
    seed: int = SEED.default,
    patterns: Mapping[str, Sequence[float]] | Sequence[Sequence[float]] | None = None,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    column: str | dict[str, str] | None = None,
) -> ClassesResult:
    """Give each rated sample a decision class: 1 (low end), 2 (neutral), 3 (high end) or 0 (undecided).

    The methods are those of the chapter on estimating decision classes in ラフ集合の感性工学への応用 (2009).

    `ratings` and `design` are each a DataFrame, an array, rows of cells or the path of a file. An array is
    ratings only, with a row a sample, a column a rater and NaN for no rating.

    `patterns` replaces the frequency method's seven patterns, or some of them by name, as in
    `{"P3": [0, 1, 4, 1, 0]}`. The other keywords are the options of `xlbridge classes`.

    Raises `InputError` for bad input.
    """
    method, undecided = declared.METHOD.check(method), declared.UNDECIDED.check(undecided)
    main = METHODS.get(method, FREQUENCY)
    choices = Choices(
        method=method,
        values={
            "alpha": declared.ALPHA.check(alpha),
            "beta": declared.BETA.check(beta),
            "gain": declared.GAIN.check(gain),
        },
        undecided=undecided,
        resamples=declared.RESAMPLES.check(resamples),
        seed=SEED.check(seed),
    )
    points = _check_scale(scale, levels, main.points)
    own_patterns = PAPER if patterns is None else _check_patterns(patterns, points)
    rule = Rule(main, choices.values[main.parameter], points, own_patterns, undecided == "neutral")
    hints = Hints(declared.RATERS_IN.check_if_given(raters_in), declared.GRID_ROWS.check_if_given(grid_rows))
    ends, flipped = declared.POLES.check_if_given(poles), declared.REVERSE.check_if_given(reverse) or ()

    source = open_source(ratings, sheet, range, encoding, column)
    is_assumed = scale is None and levels is None and main is FREQUENCY
    found = reader.read(source, points, hints, design, pools=method in ("vprs", "all"), is_assumed=is_assumed)
    return ClassesResult(with_poles(found, points, ends, flipped), rule, choices)


def _check_scale(scale: object, levels: object, usual: int) -> Scale:
    words = declared.LEVELS.check_if_given(levels)
    checked = declared.SCALE.check((len(words) if words else usual) if scale is None else scale)
    if words and len(words) != checked.points:
        raise InputError(
            f"--levels has {len(words)} answers, but --scale has {checked.points} points; leave out --scale"
        )
    return replace(checked, words=words) if words else checked


def _check_patterns(given: Any, scale: Scale) -> Patterns:
    try:
        named = dict(given) if isinstance(given, Mapping) else dict(zip(NAMES, given, strict=True))
        own = {name: stretched(list(map(typed_decimal, values)), scale.points) for name, values in named.items()}
        is_usable = own.keys() <= set(NAMES) and all(
            len(named[name]) in (5, scale.points) and len(set(values)) > 1 for name, values in own.items()
        )
    except (TypeError, ValueError, IndexError):
        is_usable = False
    if not is_usable:
        raise InputError(
            f"patterns cannot be used; give P1 to P7, each with {scale.points} numbers that are not all the same"
        )
    return tuple(own.get(name, usual) for name, usual in zip(NAMES, PAPER, strict=True))
