"""Writes files so that nothing of the user's is lost."""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from ..grammar.errors import Location, RulesError, error
from ..grammar.files import lies_in


def check_output(path: Path, ours: Callable[[bytes], bool] | None = None) -> None:
    """Refuses what `write_output` would, so that a command can do so before its long work."""
    try:
        if path.is_dir():
            raise error("output", f"`{path}` is a folder", Location(str(path)), "name a file in it")
        if not path.parent.is_dir():
            message = f"there is no folder `{path.parent}`"
            raise error("output", message, Location(str(path)), "make it first")
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                start = file.read(4096)
            if ours is None or not ours(start):
                message = f"`{path}` already exists, and would be overwritten"
                raise error("exists", message, Location(str(path)), "choose another name")
    except OSError as failure:
        raise _unwritable(path, failure) from None


def write_output(
    path: Path, content: str | bytes, ours: Callable[[bytes], bool] | None = None
) -> None:
    """Makes a file. One that exists is replaced only if `ours` knows its start as our output."""
    check_output(path, ours)
    _replace(path, content)


def check_own(path: Path) -> None:
    """A game's own file, which the user did not name, must not lead out of its folder."""
    if not lies_in(path, path.parent):
        message = f"`{path}` is a link to a file outside the game's folder, so it is not written"
        raise error("outside-folder", message, Location(str(path)), "delete the link")


def replace_file(path: Path, content: str | bytes) -> None:
    """Rewrites one of a game's own files."""
    check_own(path)
    _replace(path, content)


def _replace(path: Path, content: str | bytes) -> None:
    """Writes all of `content` or, if that fails, leaves the file as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as failure:
        raise _unwritable(path, failure) from None


def _unwritable(path: Path, failure: OSError) -> RulesError:
    message = f"cannot write `{path}`: {failure.strerror or failure}"
    return error("output", message, Location(str(path)))
