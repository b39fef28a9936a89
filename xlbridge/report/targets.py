"""Where a workbook goes, and writing it there without harming what is there already."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Self

from xlbridge.core.errors import InputError
from xlbridge.report.atomic import check_writable, replacing

_GRAFTABLE = (".xlsx", ".xlsm")


@dataclass(frozen=True)
class Base:
    """The file that a result came from. `content` is its bytes as they were read, if it can take sheets."""

    path: Path
    content: bytes | None

    @classmethod
    def of(cls, path: Path, content: bytes) -> Self:
        return cls(path, content if path.suffix.lower() in _GRAFTABLE else None)

    @classmethod
    def read(cls, path: Path) -> Self:
        if path.suffix.lower() not in _GRAFTABLE:
            raise InputError(f"{path.name} cannot take result sheets; give an .xlsx or .xlsm workbook as the base")
        try:
            return cls(path, path.read_bytes())
        except OSError as error:
            raise InputError(f"{path} cannot be opened ({error.strerror}); check the name and the folder") from None

    @property
    def suffix(self) -> str:
        """The extension of a workbook that holds this file's results."""
        return ".xlsx" if self.content is None else self.path.suffix.lower()

    def is_at(self, path: Path) -> bool:
        return path.exists() and self.path.exists() and path.samefile(self.path)


def free_path(wanted: Path, is_taken: Callable[[Path], bool] = lambda _: False, replaces: bool = False) -> Path:
    """`wanted`, or else 'name (2)', 'name (3)' and so on. Unless it `replaces`, a file that exists is taken too."""
    paths = (wanted if number == 1 else wanted.with_stem(f"{wanted.stem} ({number})") for number in count(1))
    return next(path for path in paths if not is_taken(path) and (replaces or not os.path.lexists(path)))


def place_alone(path: Path, base: Base, obstacle: str) -> tuple[Path, str]:
    """Where the result sheets go when `base` cannot take them, and a note that says so."""
    if base.is_at(path) or base.suffix != ".xlsx":
        path = free_path(path.with_name(path.stem.removesuffix(".results") + ".results.xlsx"))
    return path, f"{base.path.name} {obstacle}, so {path.name} holds the result sheets alone."


def check_target(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(f"{path.name or path} must end in {suffix}, or it will not open; change its extension")
    try:
        check_writable(path)
    except OSError as error:
        raise _write_error(path, error) from None


def write_file(path: Path, suffix: str, write: Callable[[IO[bytes]], object], base: Base | None = None) -> None:
    """Write a file whole or not at all. Any failure is an `InputError`."""
    check_target(path, suffix)
    try:
        with replacing(path, base.path if base else None, lambda: _check_unchanged(base, path)) as file:
            write(file)
    except OSError as error:
        raise _write_error(path, error) from None


def _check_unchanged(base: Base | None, path: Path) -> None:
    if base and base.is_at(path) and base.path.read_bytes() != base.content:
        raise InputError(f"{path.name} was changed by another program during the run, so it was left alone; run again")


def _write_error(path: Path, error: OSError) -> InputError:
    return InputError(
        f"{path} could not be written ({error.strerror}), and no file was harmed; "
        "close it in other programs, make room on the disk, or choose another place with --out"
    )
