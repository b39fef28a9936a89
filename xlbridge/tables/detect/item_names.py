"""Items that a table gives both by an id and by name. The id says which is which, and the name is shown."""

from dataclasses import replace
from itertools import permutations

from xlbridge.core.messages import say
from xlbridge.tables.column import Column
from xlbridge.tables.detect import questions
from xlbridge.tables.detect.columns import label_hint
from xlbridge.tables.names import words_of
from xlbridge.tables.reading import LEFT_OUT, Entry
from xlbridge.tables.table import Table

_ID_WORDS = {"id", "no", "nr", "num", "number", "code", "key", "#", "番号", "번호"}
_NAME_WORDS = {"name", "title", "label", "名", "名前", "이름"}
NAME = Entry("name", say("it names the ids"))


def _rest(column: Column) -> list[str]:
    """'Winner ID' and 'winner_name' both give 'winner'."""
    return [word for word in words_of(column.name) if word not in _ID_WORDS | _NAME_WORDS]


def _holds_ids(column: Column) -> bool:
    return not column.is_text or not _ID_WORDS.isdisjoint(words_of(column.name))


def with_the_winners_kind(table: Table) -> Table:
    """Where the items come in two ways, they are read in that of the winner."""
    winner, items = table.find("winner"), table.with_role("item_a", "item_b")
    if not winner or len(items) < 2 or len(table.free) < 2 or any(map(table.is_given, items)):
        return table
    won = questions.texts_of(winner)

    def share(pair: tuple[Column, ...] | list[Column]) -> float:
        lines = zip(won, *map(questions.texts_of, pair), strict=True)
        return sum(name in (one, other) and one != other for name, one, other in lines) / max(len(won), 1)

    twins = [[each for each in table.free if each.name and _is_twin(each, item)] for item in items]
    others = [(one, other) for one in twins[0] for other in twins[1] if one is not other]
    if not others or share(items) > 0.5 or share(best := max(others, key=share)) <= 0.5:
        return table
    roles = dict(table.roles)
    for item, twin in zip(items, best, strict=True):
        roles[twin.position] = roles.pop(item.position)
    return replace(table, roles=roles)


def _is_twin(column: Column, other: Column) -> bool:
    """Whether two headers are about the same thing, as 'Item A' and 'name_a' are."""
    one, two = set(_rest(column)), set(_rest(other))
    return (
        column.name != other.name
        and (one <= two or two <= one)
        and (bool(one and two) or label_hint(column.name) == "name")
    )


def with_names(table: Table) -> Table:
    """With the role 'name' for the column of names that goes with each column of ids."""
    roles = ("item_a", "item_b") if table.find("item_a") else ("winner", "loser", "item")
    ids = table.with_role(*roles)
    if not ids or not all(map(_holds_ids, ids)):
        return table
    unused = [column for column in table.with_role(LEFT_OUT) if column.is_text and not table.is_given(column)]
    texts = [column for column in unused if not _holds_ids(column) and any(_is_twin(column, each) for each in ids)]
    texts.sort(key=lambda column: _NAME_WORDS.isdisjoint(words_of(column.name)))
    for names in permutations(texts[:6], len(ids)):
        if _name_alike(ids, names):
            for column, name in zip(ids, names, strict=True):
                table = table.replacing([questions.with_part(name, of_ids=column.position)])
                table = table.with_entry(name, NAME)
            break
    return table


def beside_ids(table: Table) -> Column | None:
    """The column of names in a table of items that go by their ids."""
    key = table.find("item")
    if key is None or not _holds_ids(key):
        return None
    unused = (column for column in table.with_role(LEFT_OUT) if column.is_text and not table.is_given(column))
    return next(
        (each for each in unused if not _NAME_WORDS.isdisjoint(words_of(each.name)) or _is_twin(each, key)), None
    )


def _name_alike(ids: list[Column], names: tuple[Column, ...]) -> bool:
    """Whether each id has one name, and few ids share one."""
    lines = (
        zip(questions.texts_of(one), questions.texts_of(other), strict=True)
        for one, other in zip(ids, names, strict=True)
    )
    pairs = {pair for line in lines for pair in line if all(pair)}
    distinct_ids, distinct_names = (len({pair[side] for pair in pairs}) for side in (0, 1))
    return len(pairs) <= 1.05 * distinct_ids and distinct_names >= 0.7 * distinct_ids > 0
