"""Every place in a game's files that cites its printed text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...grammar.citations import read_citations
from ...grammar.errors import Location
from ...grammar.model import Game
from ...grammar.syntax import Node

# `mention` is a citation that formalises nothing: a ruling's, or that of a rule with no clauses.
Use = Literal["rule", "todo", "no rule", "mention"]

_OWNERS = ("reading", "field", "column")


@dataclass(frozen=True, slots=True)
class Citing:
    owner: str
    use: Use
    lines: tuple[int, ...]
    said: str  # the owner's sentence, or why its lines hold no rule
    where: Location
    bracket: str = ""  # as written; empty for a cell of a sheet
    prefixed: bool = False  # in another game's file, where a bare number is not ours


def citings(game: Game) -> list[Citing]:
    """Read from the syntax, so that no setting or assumed reading hides one."""
    found = []
    for declaration in game.rulebook.declarations:
        for bracket, owners in _brackets(declaration.node, (declaration.node,)):
            cites = (
                cite.rpartition(":") for cite in read_citations([bracket], declaration.game)[1]
            )
            if lines := tuple(int(line) for name, _, line in cites if name == game.id):
                said, prefixed = _sentence(owners[-1]), declaration.game != game.id
                name, use = ".".join(filter(None, map(_name, owners))), _use(owners)
                found.append(Citing(name, use, lines, said, bracket.where, bracket.text, prefixed))
    ours = {
        card.name for card in game.cards if any(c.startswith(f"{game.id}:") for c in card.cites)
    }
    todo = {card.name for card in game.cards if card.todo}
    rows = {row.name: row for sheet in game.rulebook.sheets.values() for row in sheet}
    for row in rows.values():
        if row.name in ours or game.options.scope:
            use = "todo" if row.name in todo else "rule"
            found += [Citing(row.name, use, lines, "", cell) for lines, cell in row.citations]
    return found


def _brackets(node: Node, owners: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    for part in filter(None, node.parts):
        if part.kind == "CITE":
            yield part, owners
        else:
            yield from _brackets(part, (*owners, part) if part.kind in _OWNERS else owners)


def _name(node: Node) -> str:
    if node.kind in ("game_has", "each_has", "cards_have", "sheet"):
        return ""
    if node.kind in ("no_rule", "cards_may"):
        return node.kind.replace("_", " ")
    name: str = next(part.string for part in node.walk() if part.kind in ("NAME", "STRING"))
    return name


def _sentence(node: Node) -> str:
    if node.kind == "no_rule":
        return node.each("STRING")[0].string
    return next((part.parts[0].string for part in node.walk() if part.kind == "sentence"), "")


def _use(owners: tuple[Node, ...]) -> Use:
    node = owners[0]
    if node.kind == "no_rule":
        return "no rule"
    if any(header.each("todo") for owner in owners for header in owner.each("header")):
        return "todo"
    if node.kind in ("ruling", "scope"):
        return "mention"
    if node.kind in ("rule", "setup"):
        body = [part for each in node.each("clauses", "steps") for part in filter(None, each.parts)]
        drops = any(header.each("replaces") for header in node.each("header"))
        if not drops and all(part.kind in ("sentence", "reads") for part in body):
            return "mention"
    return "rule"
