"""Replace a file all at once, so that a crash, a full disk or Ctrl-C leaves the old one as it was."""

import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from xlbridge.core.errors import InputError
from xlbridge.core.messages import say


def check_writable(path: Path) -> None:
    """Refuse a target that cannot or should not be replaced."""
    if not path.parent.is_dir():
        problem = say("the file {path} cannot be written, because there is no such folder", path=path)
        raise InputError(problem, say("create it"), say("choose another"))
    try:
        path.stat()  # unlike exists(), this tells a loop of links from a free name
    except FileNotFoundError:
        return
    if not path.is_file():
        raise InputError(
            say("the path {path} is not a plain file, so it was not replaced", path=path), say("choose another name")
        )
    real = path.resolve()
    # Excel and Calc each keep such a file beside a workbook that they have open.
    for lock in (f"~${real.name}", f".~lock.{real.name}#"):
        if real.with_name(lock).exists():
            raise InputError(
                say("the file {name} is open in Excel or Calc, so it was not changed", name=path.name),
                say("close it and run again (if it is not open, delete the hidden file {lock} beside it)", lock=lock),
            )
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        problem = say("the file {name} is read-only, so it was not changed", name=path.name)
        raise InputError(problem, say("write to another file with {--out}"))


@contextmanager
def replacing(
    path: Path, like: Path | None = None, last_check: Callable[[], None] = lambda: None, is_new: bool = False
) -> Iterator[IO[bytes]]:
    """Write to a temporary file beside `path`, which takes its place once it is complete and on the disk.

    A file that is replaced keeps its permissions. A new one is no more open to others than `like`.
    If it `is_new`, nothing is replaced, and a file that has come meanwhile raises FileExistsError.
    """
    path = path.resolve()  # replace what a link points to, not the link
    old = path.stat() if not is_new and path.exists() else None
    model = old or (like.stat() if like else None)
    mode = model.st_mode & 0o666 | 0o600 if model else 0o666
    temporary = path.with_name(f".xlbridge-{secrets.token_hex(6)}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            _copy_access(path, old, temporary)
        if is_new:
            path.touch(mode, exist_ok=False)  # only one of several runs can do this
            temporary.replace(path)
        else:
            check_writable(path)
            last_check()
            _swap(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


if sys.platform == "win32":

    def _copy_access(path: Path, old: os.stat_result, new: Path) -> None:
        """ReplaceFileW does this."""

    def _swap(new: Path, path: Path) -> None:
        import ctypes

        if not path.exists():
            new.rename(path)
            return
        # Unlike a rename, this keeps the old file's access list. The backup name makes a failure undoable.
        backup = new.with_suffix(".old")
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        if not kernel.ReplaceFileW(str(path), str(new), str(backup), 0, None, None):
            error = ctypes.WinError(ctypes.get_last_error())
            if backup.exists() and not path.exists():
                backup.rename(path)
            raise error
        with suppress(OSError):
            backup.unlink()

else:

    def _copy_access(path: Path, old: os.stat_result, new: Path) -> None:
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(new, owner, group)
        if sys.platform == "linux":
            with suppress(OSError):  # access lists are extended attributes, where the disk has them
                for name in os.listxattr(path):
                    os.setxattr(new, name, os.getxattr(path, name))
        new.chmod(stat.S_IMODE(old.st_mode))

    def _swap(new: Path, path: Path) -> None:
        new.replace(path)
