"""What a search may spend. It is counted in work and not in seconds, so the same input gives the same answer."""

from dataclasses import dataclass

# Searches take their sets in pieces of about this many words, which fit the processor's cache.
PIECE = 2**17


class OverBudget(Exception):
    """The search must stop. What it had completed stands."""


@dataclass
class Budget:
    """`work` is in operations on a 64-bit word, `room` in words held at once, and `results` in rules or reducts."""

    work: float = 1.5e9
    room: float = 2e7
    results: float = 200_000

    def spend(self, work: float, results: int = 0) -> None:
        self.work -= work
        self.results -= results
        if self.work < 0 or self.results < 0:
            raise OverBudget
