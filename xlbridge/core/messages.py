"""Everything that users read, as data: a whole sentence in English, and its named arguments.

    say("{cell} holds {value}, which is off the scale", cell=cell, value=value)
    say_counted("{n} row was left out.", "{n} rows were left out.", len(rows))
    say("give the right scale with {--scale}")

The English is the key under which gettext finds a translation, so it is always a literal, and never glued from pieces.
A placeholder such as `{--scale}`, or an argument that is a `Setting`, names an option in each door's own words.
"""

import gettext
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from string import Formatter
from typing import Any, Self

_LOCALES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locales")
_catalog: ContextVar[gettext.NullTranslations] = ContextVar("catalog", default=gettext.NullTranslations())  # noqa: B039


@dataclass(frozen=True)
class Setting:
    """An option by its Python keyword, and perhaps the value to give it."""

    option: str
    value: str = ""

    @property
    def flag(self) -> str:
        return "--" + self.option.replace("_", "-")


class Door:
    """How a way into xlbridge names options. This is the command line, which has them all; Python shares its words."""

    def has(self, setting: Setting) -> bool:
        return True

    def name(self, setting: Setting) -> str:
        is_plain = all(letter.isalnum() or letter in "-_=.,:/" for letter in setting.value)
        return f"{setting.flag} {setting.value if is_plain else _for_a_shell(setting.value)}".rstrip()


COMMAND_LINE = Door()


def _for_a_shell(value: str) -> str:
    """Double quotes suit every shell, but a Unix one still expands some letters between them."""
    if set(value).isdisjoint('$`"\\!'):
        return f'"{value}"'
    return "'" + value.replace("'", "'\\''") + "'"


class Message(str):
    """A sentence as the command line words it, which remembers what it was made from.

    `templates` is the English, or its singular and its plural for the argument `n`.
    """

    templates: tuple[str, ...]
    arguments: Mapping[str, Any]

    def __new__(cls, templates: tuple[str, ...], arguments: Mapping[str, Any]) -> Self:
        message = super().__new__(cls, _render(templates, arguments, COMMAND_LINE))
        message.templates, message.arguments = templates, arguments
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.templates, self.arguments)

    def worded(self, door: Door) -> str:
        return _render(self.templates, self.arguments, door)

    @property
    def settings(self) -> list[Setting]:
        """The options that it names."""
        fields = (field or "" for _, field, _, _ in Formatter().parse(self.templates[0]))
        found = [_setting(field) for field in fields if field.startswith("--")]
        for argument in self.arguments.values():
            if isinstance(argument, Setting):
                found.append(argument)
            elif isinstance(argument, Message):
                found += argument.settings
        return found


def say(template: str, /, **arguments: Any) -> str:
    return Message((template,), arguments)


def say_later(template: str, /, **arguments: Any) -> Callable[..., str]:
    """A sentence about a cell, whose arguments `cell` and `value` are filled in by whoever knows them."""
    return partial(say, template, **arguments)


def say_counted(singular: str, plural: str, n: int, /, **arguments: Any) -> str:
    """A sentence whose form depends on a number, which is its argument `n`."""
    return Message((singular, plural), {"n": n, **arguments})


def sentences(parts: Iterable[str]) -> str:
    """Whole sentences, one after another. Empty ones are passed over."""
    first, *others = [part for part in parts if part] or [""]
    return say("{sentence} {others}", sentence=first, others=sentences(others)) if others else first


def worded(text: str, door: Door) -> str:
    """A message in a door's own words. Any other text is the user's, and stays as it is."""
    return text.worded(door) if isinstance(text, Message) else text


@contextmanager
def speaking(language: str, folder: str = _LOCALES) -> Iterator[None]:
    """Word messages in this language, if the folder has a catalog for it."""
    token = _catalog.set(gettext.translation("xlbridge", folder, [language], fallback=True))
    try:
        yield
    finally:
        _catalog.reset(token)


def _setting(placeholder: str) -> Setting:
    return Setting(placeholder.removeprefix("--").replace("-", "_"))


class _Words(dict[str, Any]):
    """The arguments as a door words them. It fills in a placeholder such as `{--scale}` on demand."""

    def __init__(self, arguments: Mapping[str, Any], door: Door) -> None:
        super().__init__(arguments)
        self.door = door
        for name, argument in arguments.items():
            if isinstance(argument, Setting):
                self[name] = door.name(argument)
            elif isinstance(argument, Message):
                self[name] = argument.worded(door)

    def __missing__(self, placeholder: str) -> str:
        if not placeholder.startswith("--"):
            raise KeyError(placeholder)
        return self.door.name(_setting(placeholder))


def _render(templates: tuple[str, ...], arguments: Mapping[str, Any], door: Door) -> str:
    catalog = _catalog.get()
    if len(templates) == 1:
        template = catalog.gettext(templates[0])
    else:
        template = catalog.ngettext(templates[0], templates[1], int(arguments["n"]))
    return template.format_map(_Words(arguments, door))
