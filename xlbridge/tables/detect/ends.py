"""Which word is at which end of each adjective's scale."""

from collections.abc import Mapping, Sequence

from xlbridge.core.messages import say
from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.detect import pairs, scale_keys
from xlbridge.tables.names import fold
from xlbridge.tables.reading import Ends, Entry
from xlbridge.tables.scale import Scale
from xlbridge.tables.table import Table

Pair = tuple[str, str]


def find(
    adjectives: Sequence[str], tables: Sequence[Table], scale: Scale, poles: Sequence[Pair], high: Mapping[str, str]
) -> tuple[list[Ends], set[str]]:
    """The ends, and the adjectives whose answers in words were numbered from the other end.

    `poles` is what `--poles` gave, and `high` has the side of each name in `--high`, or of '' for all.
    """
    origin = Origin(tables[0].origin.file if tables else "")
    own = dict(zip(adjectives, pairs.split_all(adjectives), strict=True))
    named = _named(own, poles, origin)
    unnamed = {adjective: pair for adjective, pair in own.items() if pair and adjective not in named}
    sides = _stated_sides(unnamed, high, origin)
    stated = {adjective: Entry.stated(pair, "poles") for adjective, pair in named.items()}
    stated |= {name: Entry.stated(_low_first(unnamed[name], side), "high") for name, side in sides.items()}
    entries = _guessed({name: pair for name, pair in unnamed.items() if name not in sides}, tables, scale) | stated
    if scale.words and "*" not in scale.words[0]:
        entries = dict.fromkeys(own, Entry.stated((scale.words[0], scale.words[-1]), "levels")) | entries
    found = []
    for adjective in own:
        entry = entries.get(adjective, Entry((None, None), say("nothing names the ends")))
        low_word, high_word = entry.value
        found.append(Ends(adjective, scale.low, scale.high, low_word, high_word, entry.reason, entry.given))
    return found, {
        name for name, entry in stated.items() if scale_keys.by_answers(tables, entry.value, scale) == "left"
    }


def _low_first(pair: Pair, high_side: str) -> Pair:
    return (pair[1], pair[0]) if high_side == "left" else pair


def _guessed(own: Mapping[str, Pair], tables: Sequence[Table], scale: Scale) -> dict[str, Entry]:
    answered = {adjective: scale_keys.by_answers(tables, pair, scale) for adjective, pair in own.items()}
    keyed = {name: scale_keys.by_key(tables, pair, scale) for name, pair in own.items() if not answered[name]}
    found = {}
    for adjective, pair in own.items():
        if side := answered[adjective]:
            reason = say("the answers hold these words")
        elif side := keyed[adjective]:
            reason = say("the file's own key says so")
        elif set(keyed.values()) - {None} == {"left"}:
            side, reason = "left", say("the file's key says so of the other pairs")
        else:
            side, reason = "right", say("the right-hand word is usually the high end")
        found[adjective] = Entry(_low_first(pair, side), reason)
    return found


def _named(own: Mapping[str, Pair | None], poles: Sequence[Pair], origin: Origin) -> dict[str, Pair]:
    """Two names go to the adjective that has them both, or else to each that names no ends of its own."""
    named: dict[str, Pair] = {}
    for pair in poles:
        found = [adjective for adjective in own if all(fold(word) in fold(adjective) for word in pair)]
        if not found and len(poles) == 1:
            found = [adjective for adjective, words in own.items() if words is None or len(own) == 1]
        if not found:
            raise origin.error(
                say(
                    "{--poles} names {words}, which are not the two words of any adjective",
                    words=listed(list(map(quoted, pair))),
                ),
                say(
                    "give the words of {adjectives}, the low end first",
                    adjectives=listed(list(map(quoted, own)), 12, "or"),
                ),
            )
        named |= dict.fromkeys(found, pair)
    return named


def _stated_sides(own: Mapping[str, Pair], high: Mapping[str, str], origin: Origin) -> dict[str, str]:
    """A pair is named in full or by either word. A word with no side is the high end itself."""
    sides: dict[str, str] = {}
    for name, side in sorted(high.items(), key=lambda each: bool(each[0])):
        found = {
            adjective: pair
            for adjective, pair in own.items()
            if fold(name) in ("", *map(fold, (adjective, *pair, "".join(pair))))
        }
        if not own:
            problem = say("{--high} is about pairs such as 'plain-showy', and no adjective is left that is written so")
            raise origin.error(problem, say("leave it out, and name the low and the high end with {--poles}"))
        if not found or not (side or all(fold(name) in map(fold, pair) for pair in found.values())):
            raise origin.error(
                say(
                    "{--high} names {name}, which is no pair with its side, nor one of a pair's words",
                    name=quoted(name),
                ),
                say(
                    "give left, right, or the word of {adjectives} that is the high end",
                    adjectives=listed(list(map(quoted, own)), 12, "or"),
                ),
            )
        for adjective, pair in found.items():
            sides[adjective] = side or ("left" if fold(name) == fold(pair[0]) else "right")
    return sides
