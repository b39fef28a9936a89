import errno
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest

from tests.support import write_csv, write_xlsx
from xlbridge.cli import batch, output
from xlbridge.cli.job import Work

LOW = [["sample", "a", "b", "c"], ["A", 1, 1, 2], ["B", 5, 1, 1]]
HIGH = [["sample", "a", "b", "c"], ["A", 5, 5, 4], ["B", 5, 5, 5]]


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def first_class(path):
    return next(row[16] for row in openpyxl.load_workbook(path)["Classes"].values if row[0] == "A")


def summary(path):
    rows = list(openpyxl.load_workbook(path)["Summary"].values)
    return {Path(row[0]).name: row[1:4] for row in rows if row[1] in ("done", "failed", "not reached")}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_xlsx(folder / "a.xlsx", LOW)
    write_csv(folder / "a.csv", HIGH)
    (folder / "broken.xlsx").write_bytes(b"PK\x03\x04 cut off")
    write_xlsx(folder / "z.xlsx", HIGH)
    for name in ("~$z.xlsx", ".hidden.csv", "photo.png", "old.results (2).xlsx"):
        (folder / name).write_bytes(b"not an input")
    return folder


def test_one_broken_file_stops_no_other_and_like_names_stay_apart(command, folder):
    run = command("classes", folder, folder / "z.xlsx", "--out", "new/out")
    assert (run.status, run.err.count("\n")) == (1, 1) and "3 of 4 files analysed, and 1 failed" in run.out
    assert names("new/out") == ["a.results (2).xlsx", "a.results.xlsx", "xlbridge-summary.xlsx", "z.results.xlsx"]
    listed = summary("new/out/xlbridge-summary.xlsx")
    assert {name: row[0] for name, row in listed.items()} == {
        "a.csv": "done",
        "a.xlsx": "done",
        "broken.xlsx": "failed",
        "z.xlsx": "done",
    }
    assert "2 lean towards 5" in listed["a.csv"][1] and "damaged" in listed["broken.xlsx"][1]
    assert [first_class(f"new/out/{listed[name][2]}") for name in ("a.csv", "a.xlsx")] == [3, 1]


def test_a_second_run_passes_over_the_firsts_results(command, folder):
    (folder / "broken.xlsx").unlink()
    for _ in range(2):
        run = command("classes", folder, "--jobs", 1)
        assert run.status == 0 and "3 of 3 files" in run.out
    assert sum(name.startswith("xlbridge-summary") for name in names(folder)) == 2


def test_json_has_a_line_an_input_in_order_whatever_the_jobs(command, folder):
    before = names(folder)
    one, two = (command("classes", folder, "--json", "--jobs", jobs).out for jobs in (1, 2))
    lines = list(map(json.loads, two.splitlines()))
    assert one == two and names(folder) == before
    assert [Path(line["input"]).name for line in lines] == ["a.csv", "a.xlsx", "broken.xlsx", "z.xlsx"]
    assert "damaged" in lines[2]["error"]
    assert lines[3] == command("classes", folder / "z.xlsx", "--json").json


def test_results_never_replace_an_input_of_the_batch(command):
    write_xlsx("a.xlsx", LOW)
    before = write_xlsx(Path("a.results.xlsx"), HIGH).read_bytes()
    assert command("classes", "a.xlsx", "a.results.xlsx", "--out", ".").status == 0
    assert Path("a.results.xlsx").read_bytes() == before and first_class("a.results (2).xlsx") == 1


def test_a_design_file_in_the_folder_is_no_input(command, folder):
    design = write_csv(folder / "plan.csv", [["sample", "shape"], ["A", "x"], ["B", "x"]])
    run = command("classes", folder, "--json", "--method", "vprs", "--scale", 5, "--design", design)
    assert 'plan.csv", "tables"' not in run.out and run.out.count('"pooled_n": 6') == 6


def test_a_batch_that_cannot_start_is_refused(command, folder, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "holds no workbook" in command("classes", "empty").refusal
    assert "must be a folder" in command("classes", folder, "--out", "all.xlsx").refusal
    assert "--alpha" in command("classes", folder, "--alpha", 9).refusal


def test_in_place_changes_each_workbook_that_can_take_sheets(command, folder):
    before = (folder / "z.xlsx").read_bytes()
    run = command("classes", folder, "--in-place", "--jobs", 1)
    assert run.status == 1 and "a.csv cannot take result sheets" in run.err and "z.xlsx is open" in run.err
    assert first_class(folder / "a.xlsx") == 1 and (folder / "z.xlsx").read_bytes() == before


def test_a_full_disk_at_the_summary_costs_no_result(command, folder, monkeypatch):
    def fill_up(*arguments, write=batch.write_summary):
        monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
        return write(*arguments)

    monkeypatch.setattr(batch, "write_summary", fill_up)
    run = command("classes", folder / "a.xlsx", folder / "z.xlsx", "--out", "out", "--jobs", 1)
    assert run.status == 1 and "2 of 2 files analysed. There is no summary" in run.err and "No space left" in run.err
    assert names("out") == ["a.results.xlsx", "z.results.xlsx"]


def test_the_summary_goes_beside_an_input_that_exists(command, folder):
    assert command("classes", "typo/a.xlsx", folder / "a.xlsx", "--jobs", 1).status == 1
    assert summary(folder / "xlbridge-summary.xlsx")["a.xlsx"][0] == "done"


def test_ctrl_c_leaves_a_summary_of_what_was_done(command, monkeypatch):
    monkeypatch.setattr(output, "_print_entry", Mock(side_effect=KeyboardInterrupt))
    paths = [write_xlsx(f"{number}.xlsx", LOW) for number in range(5)]
    assert command("classes", *paths, "--in-place", "--jobs", 1).status == 130
    states = [row[0] for row in summary("xlbridge-summary.xlsx").values()]
    changed = ["Classes" in openpyxl.load_workbook(path) for path in paths]
    assert states == ["done" if each else "not reached" for each in changed] and set(changed) == {True, False}


def test_the_progress_bar_steps_aside_for_a_printed_line():
    pty = pytest.importorskip("pty")
    script = """if True:
        import sys, time
        from xlbridge.core import progress
        from xlbridge.cli import terminal
        terminal._PATIENCE_SECONDS = 0
        with terminal.showing_progress() as aside:
            progress.announce("1 of 2 files", 0.5)
            sys.stdin.readline()
            with aside():
                print("a.xlsx: done", flush=True)
    """
    screen, end = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=end, stderr=end, env=environment
    ) as child:
        os.close(end)
        shown = b""
        while b"a.xlsx: done" not in shown:
            shown += os.read(screen, 4096)
            if b"50%" in shown:
                child.stdin.close()
    os.close(screen)
    assert re.search(rb"50%.*\r +\ra.xlsx: done", shown)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_gets_a_sentence(folder):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "xlbridge", "classes", folder / "a.csv", "--json"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "disk is full" in run.stderr


def die_on_a_csv(work, do=Work.do):
    return os._exit(1) if work.file.name == "a.csv" else do(work)


def test_a_worker_that_dies_loses_only_its_own_file(command, folder, monkeypatch):
    monkeypatch.setattr(Work, "do", die_on_a_csv)
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    (folder / "broken.xlsx").unlink()
    for number in range(4):
        write_xlsx(folder / f"b{number}.xlsx", LOW)
    run = command("classes", folder, "--out", "out", "--jobs", 2)
    assert run.status == 1 and "a.csv: the process that worked on it died" in run.err
    assert [row[0] for row in summary("out/xlbridge-summary.xlsx").values()] == ["failed"] + ["done"] * 6


def test_a_dask_cluster_that_cannot_see_our_files_gives_the_same_results(command, folder, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "elsewhere").mkdir()
    write_csv("plan.csv", [["sample", "shape"], ["A", "x"], ["B", "x"]])
    arguments = ["classes", "in", "--json", "--method", "all", "--design", "plan.csv"]
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        with distributed.Client(cluster) as client:
            client.run(os.chdir, tmp_path / "elsewhere")  # the relative paths mean nothing there
        address = ["--scheduler", cluster.scheduler_address]
        assert command(*arguments, *address).out == command(*arguments).out
        assert command("classes", "in", "--out", "out", *address).status == 1
        assert command("classes", "in/z.xlsx", "--out", "one.xlsx", *address).status == 0
        assert command("classes", "in/broken.xlsx", *address).refusal == command("classes", "in/broken.xlsx").refusal
    assert first_class("out/z.results.xlsx") == first_class("one.xlsx") == 3
    assert names(tmp_path / "elsewhere") == []
