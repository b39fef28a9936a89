"""Install, remove and check the Excel add-in for the current user."""

import os
import platform
import struct
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from xlbridge import __version__
from xlbridge.core.errors import InputError
from xlbridge.report.targets import write_file
from xlbridge.udfs.doctor import Link
from xlbridge.udfs.excel.python import PROGRAM, XLWINGS_VERSION, Python, dll_name
from xlbridge.udfs.excel.xlam import xlam
from xlbridge.udfs.isolation import isolated_arguments

SUFFIX = ".xlam"

_NOT_WINDOWS = (
    "The Excel add-in runs only on Windows; use --host libreoffice or the xlbridge command here, "
    "or --out to write the file without installing it."
)
_USE_PYTHON_ORG = "install Python from python.org, and xlbridge in it."
_REINSTALL = f"run: python -m pip install --force-reinstall xlwings=={XLWINGS_VERSION}"


def build(path: Path) -> None:
    content = xlam(Python.current())
    write_file(path, SUFFIX, lambda file: file.write(content))


def install() -> str:
    path = _place()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent} could not be made ({error.strerror}); ask for write access to it") from None
    build(path)
    if _is_redirected(path):
        path.unlink()
        raise InputError(f"This Python is from the Microsoft Store, whose files Excel cannot see; {_USE_PYTHON_ORG}")
    return f"Installed {path}. Start Excel again, and the xlbridge tab is there."


def uninstall() -> str:
    path = _place()
    try:
        path.unlink()
    except FileNotFoundError:
        return "The Excel add-in is not installed."
    except OSError:
        raise InputError(f"{path} is in use, so it was not removed; close Excel and run again") from None
    return f"Removed {path}."


def _is_redirected(path: Path) -> bool:
    """Windows keeps what a Store app writes under AppData in a private folder."""
    return "localcache" in os.path.realpath(path).lower()


def _place() -> Path:
    """Excel opens and trusts whatever is in this folder, so installing changes no setting and no registry key."""
    if platform.system() != "Windows":
        raise InputError(_NOT_WINDOWS)
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", "xlbridge" + SUFFIX)


def checks() -> Iterator[Link]:
    if platform.system() != "Windows":
        yield Link("System", False, _NOT_WINDOWS)
        return
    python = Python.current()
    links = [_python(python), _xlwings(), *_dlls(python)]
    yield from links
    yield _add_in(python)
    if all(link.ok for link in links):
        yield _real_call()


def _python(python: Python) -> Link:
    program = python.folder / PROGRAM
    if not program.exists():
        return Link("Python", False, f"{program} is missing; {_USE_PYTHON_ORG}")
    return Link("Python", True, f"{platform.python_version()} with xlbridge {__version__}, at {program}")


def _xlwings() -> Link:
    found = next((each.version for each in metadata.distributions(name="xlwings")), "none")
    if found != XLWINGS_VERSION:
        return Link("xlwings", False, f"the version is {found}, but the add-in needs {XLWINGS_VERSION}; {_REINSTALL}")
    return Link("xlwings", True, found)


def _dlls(python: Python) -> Iterator[Link]:
    """Python runs apart from Excel, so their bitness need not match. The DLL's must match Excel's."""
    for bits in (32, 64):
        dll = python.dll_folder / dll_name(bits)
        problem = f"{dll} is missing, perhaps taken by a virus scanner; {_REINSTALL}"
        yield Link(f"DLL for {bits}-bit Excel", dll.exists(), str(dll) if dll.exists() else problem)


def _add_in(python: Python) -> Link:
    path, cure = _place(), "close Excel and run: xlbridge addin install"
    if not path.exists():
        return Link("Add-in", False, f"it is not installed; {cure}")
    if path.read_bytes() != xlam(python):
        return Link("Add-in", False, f"{path} was built for another Python or another xlbridge; {cure}")
    return Link("Add-in", True, str(path))


def _real_call() -> Link:
    """In a process of its own, which has the server's imports and can be given up on."""
    name = f"A formula through the {struct.calcsize('P') * 8}-bit DLL"
    command = [sys.executable, *isolated_arguments("xlbridge.udfs.excel.trial")]
    try:
        trial = subprocess.run(command, input="", capture_output=True, text=True, errors="replace", timeout=150)
    except subprocess.TimeoutExpired:
        return Link(name, False, f"there was no answer; let your virus scanner allow {PROGRAM}.")
    if trial.returncode:
        cause = (trial.stderr.strip().splitlines() or ["Python crashed"])[-1]
        return Link(name, False, f"{cause}; install xlbridge again in a fresh virtual environment.")
    return Link(name, True, trial.stdout.strip())
