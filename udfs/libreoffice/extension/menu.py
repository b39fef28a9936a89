"""What the menu's entries do."""

from __future__ import annotations

import threading
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any, Iterator

import unohelper
from com.sun.star.task import XJobExecutor

from . import cells
from .bridge import Refusal
from .dialogs import Window, tell
from .explaining import explanation
from .office import BRIDGE, SETTINGS, desktop, on_main_thread
from .protocol import SentRange
from .sheets import add_sheets, open_workbook


class Menu(unohelper.Base, XJobExecutor):
    def __init__(self, context: object) -> None:
        pass

    def trigger(self, request: str) -> None:
        on_main_thread(partial(_choose, *request.split("=")))


def _choose(entry: str, name: str = "") -> None:
    document = desktop().CurrentComponent
    with _telling(document):
        if entry == "run":
            _Action(document, name)
        elif entry == "open":
            open_workbook(BRIDGE.ask("document", name))
        else:
            tell(document, explanation(document))


@contextmanager
def _telling(document: Any) -> Iterator[None]:
    """Calc would drop an exception without a word."""
    try:
        yield
    except Refusal as refusal:
        cells.select(document, refusal.sheet, refusal.cell)
        tell(document, str(refusal))
    except Exception as error:
        tell(document, f"xlbridge failed in Calc with {error!r}.")


class _Action:
    """Ask an action's prompts in one window, which stays open until the sheets are added or the user cancels."""

    def __init__(self, document: Any, name: str) -> None:
        self._document, self._name = document, name
        self._check_takes_sheets()
        self._sheet = document.CurrentController.ActiveSheet
        action = SETTINGS["actions"][name]
        self._window = Window(document, action["label"])
        self._fields = []
        for at, prompt in enumerate(action["prompts"]):
            is_data = at == 0 and action["reads_data"]
            is_optional = not prompt["required"] and not prompt["default"]
            self._window.add_text(prompt["text"] + (" (Optional.)" if is_optional else ""))
            offered = cells.offered_range(document) if is_data else prompt["default"]
            self._fields.append((prompt, self._window.add_field(offered, prompt["wants_range"])))
        self._status: Any = None
        self._window.show(OK=self._start, Cancel=self._window.close)

    def _check_takes_sheets(self) -> None:
        if self._document.isReadonly():
            raise Refusal("This workbook is read-only, so it cannot take result sheets; save a copy, and use that.")
        if self._document.isProtected():
            raise Refusal("This workbook cannot take result sheets; turn off Tools > Protect Spreadsheet Structure.")

    def _start(self) -> None:
        if self._status or not self._window.is_open:
            return
        with _telling(self._document):
            answers = [self._answer(prompt, field.Text.strip()) for prompt, field in self._fields]
            self._window.set_busy(True)
            self._status = self._document.CurrentController.Frame.createStatusIndicator()
            self._status.start("xlbridge", 100)
            threading.Thread(target=self._work, args=(answers, self._document.Sheets.ElementNames), daemon=True).start()

    def _answer(self, prompt: dict[str, Any], text: str) -> SentRange | str | None:
        if not text and prompt["required"]:
            raise Refusal(f"This is needed: {prompt['text']}")
        if text and prompt["wants_range"]:
            return cells.read(self._document, cells.find_range(self._document, self._sheet, text))
        return text or None

    def _work(self, answers: list[object], taken: tuple[str, ...]) -> None:
        """On a thread of its own, so that Calc stays alive. It must not touch the document."""
        outcome: bytes | Exception
        try:
            outcome = BRIDGE.ask("action", self._name, answers, taken, on_progress=self._on_progress)
        except Exception as error:
            outcome = error
        on_main_thread(partial(self._finish, outcome, taken))

    def _on_progress(self, task: str, share_done: float | None) -> None:
        if not self._window.is_open:
            raise CancelledError
        on_main_thread(partial(self._show_progress, task, share_done))

    def _show_progress(self, task: str, share_done: float | None) -> None:
        if status := self._status:
            status.setText(f"xlbridge: {task}")
            status.setValue(round(100 * (share_done or 0)))

    def _finish(self, outcome: bytes | Exception, taken: tuple[str, ...]) -> None:
        status, self._status = self._status, None
        status.end()
        if not self._window.is_open:
            return
        self._window.set_busy(False)
        with _telling(self._document):
            if isinstance(outcome, Exception):
                raise outcome
            self._check_takes_sheets()
            if set(self._document.Sheets.ElementNames) <= set(taken):
                add_sheets(self._document, outcome)
                self._window.close()
            else:  # a sheet has been added meanwhile, and may have a result sheet's name
                self._start()
