"""`xlbridge.sd_profile`: check the options and the ratings, and hand back the result."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from xlbridge.analyses.profile import declaration as declared
from xlbridge.analyses.profile.factors import FactorChoices
from xlbridge.analyses.profile.input import read
from xlbridge.analyses.profile.result import ProfileResult
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.options import SEED
from xlbridge.core.overrides import ReadingKeywords


@declared.PROFILE.documenting
def sd_profile(
    ratings: Any,
    *,
    scale: int | str | tuple[int, int] | None = None,
    factors: int | None = None,
    extraction: str = declared.EXTRACTION.default,
    rotation: str = declared.ROTATION.default,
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
    **reading: Unpack[ReadingKeywords],
) -> ProfileResult:
    """Describe a semantic-differential study: the samples' profiles, the adjectives' factors, and the raters.

    `ratings` is anything that `decision_classes` takes, and may have decimals. It may also be a table of means, with
    a row a sample and a column an adjective. The keywords are the options of `xlbridge profile`.

    Raises `InputError` for bad input.
    """
    options = declared.PROFILE.check(locals())
    return ProfileResult(read(Reader(ratings, options)), FactorChoices.of(options))
