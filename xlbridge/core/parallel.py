"""Share independent tasks among local processes or a Dask cluster, with the same results either way."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from xlbridge.core import progress
from xlbridge.core.cluster import cluster

Task = TypeVar("Task")
Answer = TypeVar("Answer")


def run_all(
    work: Callable[[Task], Answer], tasks: Sequence[Task], title: str, jobs: int | None, scheduler: str | None = None
) -> list[Answer]:
    """`work(task)` for each task, in order. `jobs` and `scheduler` are the options of those names.

    `work` must be importable, and a task must carry its own seed. Progress is announced under `title`.
    """
    answers: list[Answer] = []
    progress.announce(title, 0)
    for answer in in_order(work, tasks, jobs, scheduler):
        answers.append(answer)
        progress.announce(title, len(answers) / len(tasks))
    return answers


def one_thread(wanted: bool = True) -> AbstractContextManager[Any]:
    """Keep linear algebra on one thread.

    Its sums are then rounded alike on any number of cores, and it does not crawl when other programs hold those cores.
    """
    limit: AbstractContextManager[Any] = _thread_pools("scipy.linalg" in sys.modules).limit(
        limits=1 if wanted else None
    )
    return limit


@cache
def _thread_pools(with_scipy: bool) -> Any:
    """Only loaded pools are found, and scipy brings one of its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _alone(work: Callable[[Task], Answer], task: Task) -> Answer:
    with one_thread():
        return work(task)


def in_order(
    work: Callable[[Task], Answer], tasks: Sequence[Task], jobs: int | None, scheduler: str | None = None
) -> Iterator[Answer]:
    """As `run_all`, for a caller that tells its own progress."""
    if scheduler is None and (jobs == 1 or len(tasks) < 2):
        yield from (_alone(work, task) for task in tasks)
        return
    import joblib

    calls = (joblib.delayed(_alone)(work, task) for task in tasks)
    if scheduler is None:
        yield from joblib.Parallel(min(jobs or joblib.cpu_count(), len(tasks)), return_as="generator")(calls)
    else:
        with cluster(scheduler) as client, joblib.parallel_config("dask", client=client):
            yield from joblib.Parallel(-1, return_as="generator")(calls)
