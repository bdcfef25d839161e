"""The games that come with rulelawyer."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ...grammar.files import read_text
from .result import Result


@dataclass(frozen=True, slots=True)
class ShippedGame:
    id: str
    title: str
    path: Path


@dataclass(frozen=True, slots=True)
class GameList(Result):
    games: tuple[ShippedGame, ...]


def games() -> GameList:
    """The shipped games, by id."""
    from ...grammar.rulebook import shipped

    found = []
    for name, path in sorted(shipped().items()):
        file = path / "game.rules" if path.is_dir() else path
        title = re.search(r'^game +"(.*?)"', read_text(file), re.MULTILINE)
        found.append(ShippedGame(name, title[1] if title else name, file))
    return GameList(tuple(found))
