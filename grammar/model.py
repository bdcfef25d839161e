"""A rulebook, and the game that it compiles to. The other rooms import their parts from here."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .compiled import (
    Ambiguity,
    Column,
    Compiled,
    Parameter,
    Query,
    Signature,
    Variable,
    Waiting,
    Zone,
)
from .declared import Card, CardSpec, Cell, Holder, Line, Options, Rule, Ruling, Scope, Setting
from .errors import Location
from .syntax import Declaration

__all__ = [
    "Ambiguity",
    "Card",
    "CardSpec",
    "Cell",
    "Column",
    "Game",
    "GameFile",
    "Holder",
    "Line",
    "Options",
    "Parameter",
    "Query",
    "Rule",
    "Rulebook",
    "Ruling",
    "Scope",
    "Setting",
    "Signature",
    "Variable",
    "Waiting",
    "Zone",
]

_COMPILED_KEPT = 64


@dataclass(eq=False)
class Game(Compiled):
    id: str
    title: str
    path: Path
    rulebook: Rulebook  # `rulebook.compile(options)` gives the same game under other options


@dataclass(frozen=True, slots=True)
class GameFile:
    path: Path
    home: Path  # the folder of the game that names it
    where: Location
    printed: bool = False  # a `source`, which the game can do without


@dataclass(eq=False)
class Rulebook:
    """Declarations come in order: the prelude, what the game extends, and then the game."""

    id: str
    title: str
    path: Path
    declarations: list[Declaration]
    files: list[GameFile]  # every `.rules` file, sheet and printed text that it names
    errata: bool = False
    # Sheets once read, so that a copy sent to another machine needs no files.
    sheets: dict[object, Any] = field(default_factory=dict, repr=False)
    _compiled: dict[Options, Game] = field(default_factory=dict, repr=False)

    def compile(self, options: Options | None = None) -> Game:
        options = options or Options()
        game = self._compiled.pop(options, None) or self._game(options)
        self._compiled[options] = game
        if len(self._compiled) > _COMPILED_KEPT:
            del self._compiled[next(iter(self._compiled))]
        return game

    def _game(self, options: Options) -> Game:
        from .compiler import compile_declarations

        compiled = compile_declarations(self.id, self.declarations, options, self.sheets)
        return Game(**vars(compiled), id=self.id, title=self.title, path=self.path, rulebook=self)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_compiled": {}}
