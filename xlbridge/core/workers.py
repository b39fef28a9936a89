"""The processes that do a batch's work: local ones, or a Dask cluster's.

joblib gives up on every task when one worker dies, so this uses the executors beneath it.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from xlbridge.core.cluster import cluster

T = TypeVar("T")


class Workers:
    def __init__(self, start: Callable[[int], Executor], count: int) -> None:
        self.count, self._start = count, start
        self.executor = start(count)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        try:
            return _submit(self.executor, function, *arguments)
        except BrokenExecutor:
            self.executor = self._start(self.count)
            return _submit(self.executor, function, *arguments)

    def alone(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Run a task to its end, where its death harms no other."""
        with self._start(1) as executor:
            return _submit(executor, function, *arguments)


def _submit(executor: Executor, function: Callable[..., T], *arguments: Any) -> Future[T]:
    """This may start a worker, which inherits the mask, and so prints no traceback at a Ctrl-C while it starts."""
    if sys.platform == "win32":
        return executor.submit(function, *arguments)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return executor.submit(function, *arguments)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def started(jobs: int | None, scheduler: str | None, tasks: int) -> Iterator[Workers]:
    if scheduler:
        with cluster(scheduler) as client:
            yield Workers(lambda _: client.get_executor(pure=False), jobs or sum(client.nthreads().values()))
        return
    # Each worker has a core to itself, so a pool of threads for linear algebra would only get in the way.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    workers = Workers(_processes, min(jobs or os.cpu_count() or 1, tasks, 61))  # Windows allows no more
    try:
        yield workers
    except BaseException:
        for child in multiprocessing.active_children():
            child.terminate()
        raise
    finally:
        workers.executor.shutdown(cancel_futures=True)


def _processes(count: int) -> Executor:
    """Ctrl-C is the parent's to answer."""
    return ProcessPoolExecutor(
        count, multiprocessing.get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
