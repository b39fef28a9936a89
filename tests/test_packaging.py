"""udfs/ stands beside xlbridge/ in a checkout, and is installed inside it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import xlbridge
from tests.support import need
from xlbridge import udfs

ROOT = Path(__file__).parents[1]


def test_the_add_ins_under_test_are_this_checkouts():
    """An editable install of another checkout would lend its own udfs/."""
    package = Path(xlbridge.__file__).parent
    assert Path(udfs.__file__).parent in (package / "udfs", package.parent / "udfs"), "run pip install -e . here"


def test_the_wheel_has_every_file_in_one_package(tmp_path):
    need(os.environ.get("XLBRIDGE_FULL_TESTS"), "it installs from the package index; .ci/run does")
    junk = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "*.po")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=junk)
    expected = {
        (place / path.relative_to(source / folder)).as_posix()
        for folder, place in (("xlbridge", Path("xlbridge")), ("udfs", Path("xlbridge/udfs")))
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
