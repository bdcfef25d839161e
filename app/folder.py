"""A game stays in its folder: someone else's must not put the user's files into what is shared."""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..grammar.files import lies_in

if TYPE_CHECKING:
    from ..grammar.rulebook import GameFile, Rulebook


def remember_named(folder: Path, files: Iterable[Path]) -> None:
    """The user named these to `new`. That is kept outside the game, which could else claim it."""
    for file in files:
        if not lies_in(file, folder):
            with contextlib.suppress(OSError):
                _mark(folder, file).parent.mkdir(parents=True, exist_ok=True)
                _mark(folder, file).touch()


def belongs(file: Path, folder: Path) -> bool:
    """Whether the game in `folder` may share and update it."""
    return lies_in(file, folder) or os.path.exists(_mark(folder, file))


def strays(book: Rulebook) -> list[GameFile]:
    """The files that it names outside its folder. A game that it extends has its own."""
    from ..grammar.rulebook import is_shipped

    return [
        file
        for file in book.files
        if file.path != book.path and not is_shipped(file.path)
        if not any(belongs(file.path, folder) for folder in (book.path.parent, file.home))
    ]


def _mark(folder: Path, file: Path) -> Path:
    from platformdirs import user_cache_path

    pair = b"\0".join(os.fsencode(os.path.realpath(each)) for each in (folder, file))
    return user_cache_path("rulelawyer") / "named" / hashlib.sha256(pair).hexdigest()
