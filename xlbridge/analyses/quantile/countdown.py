"""One measure of progress for all the trees of a run, which on a large table takes minutes."""

from time import monotonic

from xlbridge.core import progress
from xlbridge.core.text import counted

_SECONDS_TO_JUDGE = 5
_LONG_MINUTES = 3


class Countdown:
    """Each of `quantiles` has a tree of all rows, and one for each of the `resamples`."""

    def __init__(self, quantiles: int, resamples: int) -> None:
        self._trees, self._resamples = quantiles * (1 + resamples), resamples
        self._done = 0.0
        self._start: float | None = None

    def advance(self, stages: float) -> None:
        """A tree takes two stages, which last about as long as each other."""
        self._start = monotonic() if self._start is None else self._start
        self._done += stages / (2 * self._trees)
        task = f"Growing {counted(self._trees, 'tree')}{self._outlook(monotonic() - self._start)}"
        progress.announce(task, min(self._done, 1))

    def _outlook(self, seconds: float) -> str:
        minutes = round(seconds * (1 / self._done - 1) / 60) if self._done and seconds > _SECONDS_TO_JUDGE else 0
        if minutes < 1:
            return ""
        advice = " (quicker with 0 resamples)" if self._resamples and minutes >= _LONG_MINUTES else ""
        return f", about {minutes} min left{advice}"
