"""Writes a file whole or not at all, and never over something the user wants."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from xl_logit.errors import OptionError

_LONGEST_STEM = 220  # A name can have 255 bytes.


def user_path(name: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. A name that merely starts with ~ stays as it is."""
    try:
        return Path(name).expanduser()
    except (RuntimeError, ValueError):
        return Path(name)


@contextmanager
def free_name(wanted: Path) -> Iterator[Path]:
    """`wanted`, or the first of `name (2)`, `name (3)`... that no file and no other run has."""
    wanted = wanted.with_stem(
        wanted.stem.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
    )
    for number in count(1):
        path = wanted if number == 1 else wanted.with_stem(f"{wanted.stem} ({number})")
        claim = path.with_name(f".{path.name}.claim")
        with _explained(path):
            try:
                claim.touch(exist_ok=False)
            except FileExistsError:
                continue
        try:
            if not os.path.lexists(path):
                yield path
                return
        finally:
            claim.unlink(missing_ok=True)


def check_destination(path: Path, *, force: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Refuse a destination now, so that no long work is done for nothing."""
    with _explained(path):
        _check(path, force, inputs)


def _check(path: Path, force: bool, inputs: Iterable[Path]) -> None:
    if path.is_dir():
        raise OptionError(f"'{path}' is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise OptionError(f"The folder '{path.parent}' does not exist. Create it first.")
    if not path.exists():
        return
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise OptionError(f"'{path}' is an input, which is never replaced. Choose another name.")
    if not force:
        raise OptionError(f"'{path}' already exists. Choose another name, or add --force.")


@contextmanager
def new_file(path: Path, *, force: bool = False, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Open a draft that becomes `path` only if the block finishes."""
    check_destination(path, force=force, inputs=inputs)
    draft = path.with_name(f".xl-logit-{secrets.token_hex(4)}.tmp")
    with _explained(path):
        try:
            with draft.open("xb") as file:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _check(path, force, ())  # Another run may have written it since.
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise OptionError(
            f"'{path}' cannot be written. Close it if it is open in Excel, or choose another place."
        ) from error
    except OSError as error:
        raise OptionError(f"'{path}' cannot be written: {error.strerror}.") from error
