"""A rulebook, and the game that it compiles to. The other rooms import their parts from here."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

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
from .errors import Location, error

if TYPE_CHECKING:
    from .rulebook import Rulebook

__all__ = [
    "Ambiguity",
    "Card",
    "CardSpec",
    "Cell",
    "Column",
    "Game",
    "Holder",
    "Line",
    "Options",
    "Parameter",
    "Query",
    "Rule",
    "Ruling",
    "Scope",
    "Setting",
    "Signature",
    "Variable",
    "Waiting",
    "Zone",
]


@dataclass(eq=False)
class Game(Compiled):
    id: str
    title: str
    path: Path
    rulebook: Rulebook  # `rulebook.compile(options)` gives the same game under other options


def game_of(book: Rulebook, options: Options) -> Game:
    from .compiler import compile_declarations

    try:
        compiled = compile_declarations(book.id, book.declarations, options, book.sheets)
    except RecursionError:
        message = "the rules are nested, or lead from one to another, too deeply to follow"
        fix = "shorten the longest chain of events or terms"
        raise error("limit", message, Location(str(book.path)), fix) from None
    return Game(**vars(compiled), id=book.id, title=book.title, path=book.path, rulebook=book)
