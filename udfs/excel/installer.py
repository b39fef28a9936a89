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
from xlbridge.core.messages import Setting, say
from xlbridge.report.targets import write_file
from xlbridge.udfs.doctor import Diagnosis
from xlbridge.udfs.excel.python import PROGRAM, XLWINGS_VERSION, Python, dll_name
from xlbridge.udfs.excel.xlam import xlam
from xlbridge.udfs.isolation import isolated_arguments

SUFFIX = ".xlam"
_REINSTALL = f"python -m pip install --force-reinstall xlwings=={XLWINGS_VERSION}"


def build(path: Path) -> None:
    content = xlam(Python.current())
    write_file(path, SUFFIX, lambda file: file.write(content))


def install() -> str:
    path = _place()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        problem = say("the folder {path} could not be made ({cause})", path=path.parent, cause=error.strerror)
        raise InputError(problem, say("ask for write access to it")) from None
    build(path)
    if _is_redirected(path):
        path.unlink()
        problem = say("this Python is from the Microsoft Store, whose files Excel cannot see")
        raise InputError(problem, say("install Python from python.org, and xlbridge in it"))
    return say("Installed {path}. Start Excel again, and the xlbridge tab is there.", path=path)


def uninstall() -> str:
    path = _place()
    try:
        path.unlink()
    except FileNotFoundError:
        return say("The Excel add-in is not installed.")
    except OSError:
        problem = say("the file {path} is in use, so it was not removed", path=path)
        raise InputError(problem, say("close Excel and run again")) from None
    return say("Removed {path}.", path=path)


def _is_redirected(path: Path) -> bool:
    """Windows keeps what a Store app writes under AppData in a private folder."""
    return "localcache" in os.path.realpath(path).lower()


def _place() -> Path:
    """Excel opens and trusts whatever is in this folder, so installing changes no setting and no registry key."""
    if platform.system() != "Windows":
        raise _not_windows()
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", "xlbridge" + SUFFIX)


def _not_windows() -> InputError:
    return InputError(
        say("the Excel add-in runs only on Windows"),
        say("use {option} or the xlbridge command here", option=Setting("host", "libreoffice")),
        say("use {--out} to write the file without installing it"),
    )


def checks() -> Iterator[Diagnosis]:
    if platform.system() != "Windows":
        yield Diagnosis(say("System"), False, str(_not_windows()))
        return
    python = Python.current()
    links = [_python(python), _xlwings(), *_dlls(python)]
    yield from links
    yield _add_in(python)
    if all(link.ok for link in links):
        yield _real_call()


def _python(python: Python) -> Diagnosis:
    program = python.folder / PROGRAM
    if not program.exists():
        detail = say("{path} is missing; install Python from python.org, and xlbridge in it.", path=program)
        return Diagnosis("Python", False, detail)
    detail = say(
        "{python} with xlbridge {version}, at {path}",
        python=platform.python_version(),
        version=__version__,
        path=program,
    )
    return Diagnosis("Python", True, detail)


def _xlwings() -> Diagnosis:
    found = next((each.version for each in metadata.distributions(name="xlwings")), say("none"))
    if found != XLWINGS_VERSION:
        detail = say(
            "the version is {found}, but the add-in needs {needed}; run: {command}",
            found=found,
            needed=XLWINGS_VERSION,
            command=_REINSTALL,
        )
        return Diagnosis("xlwings", False, detail)
    return Diagnosis("xlwings", True, found)


def _dlls(python: Python) -> Iterator[Diagnosis]:
    """Python runs apart from Excel, so their bitness need not match. The DLL's must match Excel's."""
    for bits in (32, 64):
        dll = python.dll_folder / dll_name(bits)
        problem = say(
            "{path} is missing, perhaps taken by a virus scanner; run: {command}", path=dll, command=_REINSTALL
        )
        yield Diagnosis(say("DLL for {bits}-bit Excel", bits=bits), dll.exists(), str(dll) if dll.exists() else problem)


def _add_in(python: Python) -> Diagnosis:
    name, path, cure = say("Add-in"), _place(), "xlbridge addin install"
    if not path.exists():
        return Diagnosis(name, False, say("it is not installed; close Excel and run: {command}", command=cure))
    if path.read_bytes() != xlam(python):
        detail = say(
            "{path} was built for another Python or another xlbridge; close Excel and run: {command}",
            path=path,
            command=cure,
        )
        return Diagnosis(name, False, detail)
    return Diagnosis(name, True, str(path))


def _real_call() -> Diagnosis:
    """In a process of its own, which has the server's imports and can be given up on."""
    name = say("A formula through the {bits}-bit DLL", bits=struct.calcsize("P") * 8)
    command = [sys.executable, *isolated_arguments("xlbridge.udfs.excel.trial")]
    try:
        trial = subprocess.run(command, input="", capture_output=True, text=True, errors="replace", timeout=150)
    except subprocess.TimeoutExpired:
        return Diagnosis(
            name, False, say("there was no answer; let your virus scanner allow {program}.", program=PROGRAM)
        )
    if trial.returncode:
        cause = (trial.stderr.strip().splitlines() or [say("Python crashed")])[-1]
        return Diagnosis(
            name, False, say("{cause}; install xlbridge again in a fresh virtual environment.", cause=cause)
        )
    return Diagnosis(name, True, trial.stdout.strip())
