"""Work shared among processes, or on a real Dask cluster on loopback, gives what one process gives."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import LocalCluster

from xlbridge import InputError
from xlbridge.core import executor, progress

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
        squares, processes = zip(*executor.run_all(with_process, range(4), "Squaring", jobs), strict=True)
    assert squares == (0, 1, 4, 9) and heard == [0, 0.25, 0.5, 0.75, 1]
    assert (os.getpid() in processes) == (jobs == 1)


def test_a_second_run_has_the_same_processes():
    runs = [executor.run_all(with_process, range(4), "", 2) for _ in range(3)]
    assert len({process for run in runs for _, process in run}) <= 2


def die_on_two(number):
    return os._exit(1) if number == 2 else 1 / number


def test_an_error_or_a_death_is_the_answer_to_its_own_task_alone():
    with executor.started(2, None, 6) as workers:
        answers = dict(workers.finished(die_on_two, enumerate(range(6))))
    assert isinstance(answers.pop(0), ZeroDivisionError) and "died" in str(answers.pop(2))
    assert answers == {number: 1 / number for number in (1, 3, 4, 5)}
    with pytest.raises(ZeroDivisionError):
        executor.run_all(die_on_two, [1, 0], "", 2)


def script(tmp_path, code):
    """Run a script that has no `if __name__` guard, in a process group of its own."""
    (path := tmp_path / "script.py").write_text("from xlbridge.core import executor\n" + code)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-u", path], env=environment, start_new_session=True, **pipes)


def test_a_script_is_not_run_again_by_its_workers(tmp_path):
    with script(tmp_path, "print('once'); print(executor.run_all(abs, [-1, -2], '', 2))") as run:
        assert run.communicate(timeout=60) == ("once\n[1, 2]\n", "")


@pytest.mark.skipif(os.name == "nt", reason="signals a process group")
@pytest.mark.parametrize("seconds", [0.1, 2], ids=["while they start", "while they work"])
def test_ctrl_c_ends_the_workers_without_a_word(tmp_path, seconds):
    code = """if True:
        import time
        def tasks():
            for number in range(8):
                if number == 3:
                    print("started")
                yield number, bytes(1_000_000)
        try:
            with executor.started(2, None, 8) as workers:
                list(workers.finished(lambda _: time.sleep(600), tasks()))
        except KeyboardInterrupt:
            print("stopped")
    """
    with script(tmp_path, code) as run:
        run.stdout.readline()
        time.sleep(seconds)
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate(timeout=60) == ("stopped\n", "")  # the pipes close only when every worker has ended


def test_a_cluster_does_the_work_and_gives_the_same_result(command):
    with local_cluster(2) as cluster:
        shared = command(*PLAN, "--scheduler", cluster.scheduler_address).json
        assert cluster.scheduler.n_tasks > 0
    assert shared == command(*PLAN, "--jobs", 1).json


def test_a_cluster_without_workers_is_refused(monkeypatch):
    monkeypatch.setattr("xlbridge.core.executor._CONNECT_SECONDS", 1)
    with local_cluster(0) as cluster, pytest.raises(InputError, match="has no workers"):
        executor.run_all(abs, [1], "", None, cluster.scheduler_address)


def test_a_scheduler_that_does_not_answer_gets_one_sentence(command, monkeypatch):
    monkeypatch.setattr("xlbridge.core.executor._CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:  # bound but not listening, so nothing else can have this port
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "No Dask scheduler answers" in command(*PLAN, "--scheduler", address).refusal
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "needs Dask" in command(*PLAN, "--scheduler", address).refusal
