"""What the ribbon's VBA calls. Each reply is a flat list whose first item says what the others are.

Work runs in a thread while the VBA polls, so that Excel can show progress and the user can press Esc.
The VBA gives every command an argument, because COM does not carry an empty array reliably.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import xlwings as xw

from xlbridge.core import progress
from xlbridge.core.errors import InputError, sentence
from xlbridge.core.messages import say
from xlbridge.formats.ranges import Range
from xlbridge.tables.cells import ErrorValue
from xlbridge.tables.column import error_cell
from xlbridge.udfs import actions
from xlbridge.udfs.excel import values
from xlbridge.udfs.formulas import FORMULAS, evaluate

_POLL_SECONDS = 0.25


class _Abandoned(Exception):
    pass


class _Work:
    """Builds one temporary workbook."""

    def __init__(self, build: Callable[[], str]) -> None:
        self.reply: list[Any] = ["working", str(say("Working"))]
        self._abandoned = False
        self._path: str | None = None
        self.thread = threading.Thread(target=self._run, args=[build], daemon=True)
        self.thread.start()

    def _run(self, build: Callable[[], str]) -> None:
        try:
            with progress.listening(self._heard):
                self._path = build()
            self.reply = ["done", self._path]
        except Exception as error:
            self.reply = _problem(error)
        if self._abandoned:
            self.abandon()

    def _heard(self, task: str, share: float | None) -> None:
        if self._abandoned:
            raise _Abandoned
        self.reply = ["working", str(task if share is None else say("{task}, {share:.0%}", task=task, share=share))]

    def abandon(self) -> None:
        self._abandoned = True
        if self._path:
            with suppress(OSError):
                os.remove(self._path)


_current: list[_Work] = []


def _command(function: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    """Expose a function through xlwings, with no conversion either way."""
    for name in function.__code__.co_varnames[: function.__code__.co_argcount]:
        xw.arg(name, "raw")(function)
    exposed: Callable[..., list[Any]] = xw.func(xw.ret("raw")(function))
    return exposed


def _problem(error: Exception) -> list[Any]:
    place = [error.sheet, error.cell] if isinstance(error, InputError) else ["", ""]
    return ["problem", str(sentence(error)), *place]


def _start(build: Callable[[], str]) -> list[Any]:
    finish()
    _current.append(_Work(build))
    return poll()


@_command
def prompts(action: str) -> list[Any]:
    """The title, then four items a prompt: its text, its default, whether it wants a range, and whether it must."""
    if action not in actions.ACTIONS:
        remedy = say("close Excel and run xlbridge addin install")
        return _problem(InputError(say("the add-in is older than xlbridge"), remedy))
    asked = actions.ACTIONS[action].prompts
    flat = (item for each in asked for item in (str(each.text), each.default, each.wants_range, each.required))
    return ["prompts", str(actions.ACTIONS[action].button.label), *flat]


@_command
def analyse(action: str, answers: Any, taken: Any) -> list[Any]:
    def build() -> str:
        given = [values.placed_range(each) if isinstance(each, tuple) else each for each in answers]
        return actions.run(action, given, taken)

    return _start(build)


@_command
def document(name: str) -> list[Any]:
    return _start(lambda: actions.document(name))


@_command
def poll(_: object = None) -> list[Any]:
    if not _current:
        return _problem(
            InputError(say("Python stopped before it had finished, and nothing was changed"), say("try again"))
        )
    _current[0].thread.join(_POLL_SECONDS)
    return _current[0].reply


@_command
def finish(_: object = None) -> list[Any]:
    """Stop any work, and delete its workbook."""
    while _current:
        _current.pop().abandon()
    return ["finished", ""]


@_command
def explain(formula: str, described: Any) -> list[Any]:
    """Why a formula fails. Each argument is as `Described` sends it, or a value in an array of one, or empty."""
    try:
        given = zip(described, FORMULAS[formula].formula.argument_names, strict=True)
        ranges = [
            each and (values.placed_range(each) if len(each) > 1 else values.argument(each[0], name))
            for each, name in given
        ]
        if isinstance(evaluate(formula, ranges), ErrorValue):
            raise next(error for each in ranges if each for error in _error_cells(each))
    except Exception as error:
        return _problem(error)
    return ["fine", ""]


def _error_cells(cells: Range) -> Iterator[InputError]:
    return (
        error_cell(cells.origin, cells.top + down, cells.left + across, value)
        for down, row in enumerate(cells.rows)
        for across, value in enumerate(row)
        if isinstance(value, ErrorValue)
    )
