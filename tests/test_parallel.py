"""Work shared among processes, or on a real Dask cluster on loopback, gives what one process gives."""

import os
import socket
import sys

import pytest
from distributed import LocalCluster

from xlbridge import InputError
from xlbridge.core import parallel, progress

PLAN = (
    "plan",
    "--n-items",
    15,
    "--covariates",
    3,
    "--rater-share",
    "0.3,1",
    "--pair-share",
    0.3,
    "--repeats",
    3,
    "--json",
)


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


def with_process(number):
    return number**2, os.getpid()


@pytest.mark.parametrize("jobs", [1, 2])
def test_answers_come_in_order_with_progress(jobs):
    heard = []
    with progress.listening(lambda title, share: heard.append(share)):
        squares, processes = zip(*parallel.run_all(with_process, range(4), "Squaring", jobs), strict=True)
    assert squares == (0, 1, 4, 9) and heard == [0, 0.25, 0.5, 0.75, 1]
    assert (os.getpid() in processes) == (jobs == 1)


def test_a_cluster_does_the_work_and_gives_the_same_result(command):
    with local_cluster(2) as cluster:
        shared = command(*PLAN, "--scheduler", cluster.scheduler_address).json
        assert cluster.scheduler.n_tasks > 0
    assert shared == command(*PLAN, "--jobs", 1).json


def test_a_cluster_without_workers_is_refused(monkeypatch):
    monkeypatch.setattr("xlbridge.core.cluster._CONNECT_SECONDS", 1)
    with local_cluster(0) as cluster, pytest.raises(InputError, match="has no workers"):
        parallel.run_all(abs, [1], "", None, cluster.scheduler_address)


def test_a_scheduler_that_does_not_answer_gets_one_sentence(command, monkeypatch):
    monkeypatch.setattr("xlbridge.core.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:  # bound but not listening, so nothing else can have this port
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "No Dask scheduler answers" in command(*PLAN, "--scheduler", address).refusal
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "needs Dask" in command(*PLAN, "--scheduler", address).refusal
