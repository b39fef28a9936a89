"""Many files at once. No file's failure, and no worker's death, costs another file its result."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xlbridge.cli import job
from xlbridge.cli.job import Job, Outcome, Request, Work
from xlbridge.core import progress
from xlbridge.core.arrays import text_column
from xlbridge.core.errors import InputError, sentence
from xlbridge.core.executor import Workers
from xlbridge.core.messages import say
from xlbridge.core.options import JOBS
from xlbridge.core.text import counted, listed
from xlbridge.formats.files import EXTENSIONS
from xlbridge.report import formats
from xlbridge.report.frame import Topic, result_sheets
from xlbridge.report.model import Field, Table
from xlbridge.report.targets import free_path

SUMMARY = "xlbridge-summary"

# Hidden files, Excel's lock files, and what an earlier run wrote.
_NOT_AN_INPUT = re.compile(rf"[.~].*|(.*\.results|{SUMMARY})( \(\d+\))?\.xls[xm]", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One input, with its outcome or the sentence that says why it has none."""

    path: Path
    outcome: Outcome | None = None
    problem: str = ""

    @property
    def state(self) -> str:
        return "done" if self.outcome else "failed" if self.problem else "not reached"


def inputs(given: Sequence[Path], request: Request) -> list[Path]:
    """The files that were named, and those in each folder, once each."""
    second = set(map(job.identity, request.second_files.values()))
    found: dict[str, Path] = {}
    for path in given:
        if not os.path.isdir(path):
            found.setdefault(os.path.realpath(path), path)
            continue
        try:
            names = sorted(name for name in os.listdir(path) if not _NOT_AN_INPUT.fullmatch(name))
        except OSError as error:
            raise InputError(f"{path} cannot be opened ({error.strerror}); check its permissions") from None
        for file in (path / name for name in names if name.lower().endswith(EXTENSIONS)):
            if file.is_file() and job.identity(file) not in second:
                found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InputError(
            f"{listed(list(map(str, given)))} holds no workbook or text file to analyse; give a folder that does"
        )
    return list(found.values())


def run(request: Request, paths: Sequence[Path], workers: Workers, finished: dict[Path, Entry]) -> Iterator[Entry]:
    """An entry for each path, in order.

    Each result is written as soon as it is there, and `finished` gains its entry, for the summary of a stopped batch.
    """
    waiting = deque(paths)
    for done, entry in enumerate(_as_they_finish(request, paths, workers), 1):
        progress.announce(f"{done:,} of {counted(len(paths), 'file')}", done / len(paths))
        finished[entry.path] = entry
        while waiting and waiting[0] in finished:
            due = finished[waiting.popleft()]
            finished[due.path] = replace(due, outcome=due.outcome and replace(due.outcome, shown=None))
            yield due


def _as_they_finish(request: Request, paths: Sequence[Path], workers: Workers) -> Iterator[Entry]:
    reserved = set(map(job.identity, paths))
    refused: deque[Entry] = deque()

    def tasks() -> Iterator[tuple[tuple[Path, Job], Work]]:
        """Each file is read only when its turn is near."""
        for path in paths:
            try:
                prepared = job.prepare(request, path, reserved)
            except InputError as error:
                refused.append(Entry(path, problem=str(error)))
            else:
                yield (path, prepared), prepared.work

    for (path, prepared), answer in workers.finished(Work.do, tasks()):
        yield _finish(path, prepared, answer)
        while refused:
            yield refused.popleft()
    yield from refused


def _finish(path: Path, prepared: Job, answer: Outcome | BaseException) -> Entry:
    if isinstance(answer, BaseException):
        return Entry(path, problem=_naming(path, answer))
    try:
        return Entry(path, job.store(prepared, answer))
    except InputError as error:
        return Entry(path, problem=str(error))


def _naming(path: Path, error: BaseException) -> str:
    """The error's sentence, which opens with the name of the input."""
    if isinstance(error, InputError) and error.file in ("", path.name):
        return str(InputError(error.problem, *error.remedies, file=path.name))
    return say("{file}: {sentence}", file=path.name, sentence=sentence(error))


def with_folder(request: Request) -> Request:
    """For several inputs, `--out` is a folder, which is made if need be."""
    if request.out and not os.path.isdir(request.out):
        if request.out.suffix.lower() in EXTENSIONS:
            raise InputError(f"--out must be a folder when there are several inputs, not {request.out}; name one")
        try:
            request.out.mkdir(parents=True)
        except OSError as error:
            raise InputError(f"The folder {request.out} could not be made ({error.strerror}); choose another") from None
    # The files are shared among the workers, so each analysis keeps to its own.
    alone = {"jobs": 1} if request.analysis.takes(JOBS) else {}
    return replace(request, options={**request.options, **alone})


def finding(entries: Sequence[Entry]) -> str:
    states = Counter(entry.state for entry in entries)
    failed = f", and {states['failed']:,} failed" * bool(states["failed"])
    return f"{states['done']:,} of {counted(len(entries), 'file')} analysed{failed}."


def write_summary(request: Request, entries: Sequence[Entry]) -> Path:
    """A workbook that lists each file, its outcome and its headline result."""
    outcomes = [entry.outcome for entry in entries]
    shades = {"done": formats.HIGH, "failed": formats.LOW}
    fields = [
        Field("File", text_column([str(entry.path) for entry in entries])),
        Field("Outcome", text_column([entry.state for entry in entries]), colours=shades),
        Field(
            "Finding, or why it failed",
            text_column([each.outcome.finding if each.outcome else each.problem for each in entries]),
        ),
        Field("Results in", text_column([each.path.name if each and each.path else None for each in outcomes])),
    ]
    options = {f"--{name.replace('_', '-')}": str(value) for name, value in request.options.items()}
    topic = Topic("Summary", "summary of the batch", finding(entries), [Table(fields, frozen=1, is_whole=True)])
    report = result_sheets(request.analysis.title, "", [topic], {"Command": request.command} | options, [])
    inputs = {job.identity(entry.path) for entry in entries}
    first = next((entry for entry in entries if entry.outcome), entries[0])
    wanted = (request.out or first.path.parent) / f"{SUMMARY}.xlsx"
    return report.save(free_path(wanted, lambda path: job.identity(path) in inputs, replaces=request.out is not None))
