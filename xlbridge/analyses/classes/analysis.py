"""`xlbridge.decision_classes`: check the options and the ratings, and hand back the result."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Unpack

from xlbridge.analyses.classes import declaration as declared
from xlbridge.analyses.classes.input import read
from xlbridge.analyses.classes.maths.patterns import NAMES, PAPER, Patterns, stretched
from xlbridge.analyses.classes.methods import FREQUENCY, METHODS, Rule
from xlbridge.analyses.classes.result import ClassesChoices, ClassesResult
from xlbridge.analyses.shared.ratings.panel import Ratings
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.errors import InputError
from xlbridge.core.messages import say
from xlbridge.core.options import SEED, Options, typed_decimal
from xlbridge.core.overrides import ReadingKeywords
from xlbridge.tables.scale import Scale


@declared.CLASSES.documenting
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
    exclude_raters: str | Sequence[str] | None = None,
    by: str | None = None,
    raters_in: str | None = None,
    grid_rows: str | None = None,
    across: str | None = None,
    sheets: str | None = None,
    levels: str | Sequence[str] | None = None,
    poles: str | tuple[str, str] | None = None,
    high: str | Mapping[str, str] | None = None,
    reverse: str | Sequence[str] | None = None,
    seed: int = SEED.default,
    patterns: Mapping[str, Sequence[float]] | Sequence[Sequence[float]] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> ClassesResult:
    """Give each rated sample a decision class: 1 (low end), 2 (neutral), 3 (high end) or 0 (undecided).

    The methods are those of the chapter on estimating decision classes in ラフ集合の感性工学への応用 (2009).

    `ratings` and `design` are each a DataFrame, an array, rows of cells or the path of a file. An array is
    ratings only, with a row a sample, a column a rater and NaN for no rating.

    `patterns` replaces the frequency method's seven patterns, or some of them by name, as in
    `{"P3": [0, 1, 4, 1, 0]}`. The other keywords are the options of `xlbridge classes`.

    Raises `InputError` for bad input.
    """
    options = declared.CLASSES.check(locals())
    return classify(read(Reader(ratings, options)), options, patterns)


def classify(ratings: Ratings, options: Options, patterns: object = None) -> ClassesResult:
    """The classes of ratings that have been read."""
    method, undecided = options[declared.METHOD], options[declared.UNDECIDED]
    values = {option.name: options[option] for option in (declared.ALPHA, declared.BETA, declared.GAIN)}
    main = METHODS.get(method, FREQUENCY)
    own_patterns = PAPER if patterns is None else _check_patterns(patterns, ratings.scale)
    rule = Rule(main, values[main.parameter], ratings.scale, own_patterns, undecided == "neutral")
    return ClassesResult(
        ratings, rule, ClassesChoices(method, values, undecided, options[declared.RESAMPLES], options[SEED])
    )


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
            say("the patterns cannot be used"),
            say("give P1 to P7, each with {points} numbers that are not all the same", points=scale.points),
        )
    return tuple(own.get(name, usual) for name, usual in zip(NAMES, PAPER, strict=True))
