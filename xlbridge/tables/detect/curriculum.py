"""A curriculum: which column has the earlier components, and which the later."""

from xlbridge.core.errors import Question
from xlbridge.core.messages import say
from xlbridge.core.text import listed
from xlbridge.tables.detect import words
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.detect.columns import typed
from xlbridge.tables.names import loose_key
from xlbridge.tables.reading import Entry
from xlbridge.tables.schema import Clues, Schema
from xlbridge.tables.table import Table


def assign(table: Table, schema: Schema, clues: Clues) -> Table:
    """Beside 'Topic', only the other header can tell which is which."""
    is_pair, components = len(table.columns) == 2, set(map(loose_key, clues.names))
    hints = [words.hint(column.name, "curriculum") for column in table.columns]
    if is_pair and not all(hints) and any(loose_key(column.name) in components for column in table.columns):
        table = table.without_header(Entry((), say("the first row names components")))
    for column in table.free:
        if (role := words.hint(column.name, "curriculum")) and not table.find(role):
            table = table.assign([column], role, say("its header says so"))
    topics = [column for column in table.free if role_hint(column.name) == "kc"]
    missing = [role for role in schema.roles if not table.find(role)]
    if len(missing) == 1 and (is_pair or topics):
        table = table.assign((topics or table.free)[:1], missing[0], say("the other column's header says so"))
    elif missing and is_pair and len(topics) != 1:
        before, after = table.columns
        table = table.assign([before], "before", say("it is the first column")).assign(
            [after], "after", say("it is the second column")
        )
        if before.name:
            table = table.noting(
                say(
                    "In the curriculum, {before} was taken to come before {after}.",
                    before=before.title,
                    after=after.title,
                )
            )
    elif missing:
        raise table.origin.error(
            say(
                "the expert list does not say which of {titles} comes first",
                titles=listed([column.title for column in table.columns]),
            ),
            say("head two columns 'before' and 'after'"),
            *(
                say("give {setting} if that is the earlier", setting=table.setting("column", column, "before"))
                for column in table.columns[:2]
                if is_pair
            ),
            kind=Question,
        )
    # With a row for each component, one that needs nothing has an empty cell beside it.
    own = next(
        (table.role(column) for column in table.with_role(*schema.roles) if role_hint(column.name) == "kc"), None
    )
    layout = Entry("pairs" if own is None else "a row a component", say("its headers show it"))
    table = table.stating(layout=layout, **({"rows_are": Entry(own, layout.reason)} if own else {}))
    return typed(table.ignoring(table.free, say("not being components")))
