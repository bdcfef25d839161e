"""What the names in a need stand for in one offer, and its text with those put in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ....grammar.core import Position, Role, Site
from ....grammar.errors import NOWHERE, RulesError
from ....grammar.model import Game
from ....grammar.parser import parse_expression
from ....grammar.syntax import Node
from ...engine.interpreter import Pick, Step
from ...positions.facts import quote
from ...positions.table import Held
from ..situating.scene import Scene


class Argument(NamedTuple):
    shown: str  # to a reader
    code: str = ""  # an expression for just that value, if there is one


def arguments(scene: Scene, step: Step, site: Site, position: Position) -> dict[str, Argument]:
    """By the need's own names for them, which in a rule are those of its pattern."""
    game = scene.game
    seat = game.seats[max(0, position[scene.runtime.turn])]
    picks = [pick for pick in step.picks if pick.site.role is Role.ARGUMENT]
    own = {"me": Argument(seat, seat)}
    own |= {p.site.names[0]: _single(scene, p, picks, position) for p in picks if not p.site.group}
    signature = game.signatures.get(step.entry.name)
    parameters = signature.parameters if signature else ()
    own |= {p.name: _group(scene, p.name, picks) for p in parameters if p.type.form == "cards"}
    clauses = _clauses(game, site)
    for clause in clauses:
        if clause.kind == "action_needs" and any(n.where == site.where for n in clause.walk()):
            given = [own.get(each.name) for each in parameters]
            return {"me": own["me"]} | _bound(clause.parts[0], given)
    return _answered(scene, clauses, position) | own


def with_names(text: str, names: Mapping[str, str]) -> str:
    try:
        tree = parse_expression(text, NOWHERE)
    except RulesError:
        return text
    for token in sorted(_free(tree, frozenset(names)), key=lambda token: -token.where.column):
        at = token.where.column - 1
        text = text[:at] + names[token.text] + text[at + len(token.text) :]
    return text


def _free(node: Node, names: frozenset[str]) -> Iterator[Node]:
    """Leaves out the words that only look like one of `names`: columns, terms, inner binders."""
    if node.kind == "NAME" and node.text in names:
        yield node
    parts = [part for part in node.parts if part]
    if node.kind in ("attribute", "indexed", "aggregate_of"):
        del parts[1]
    elif node.kind in ("call", "could", "once"):
        del parts[0]
    for binder in node.each("binder"):
        _, name, domain, where = binder.parts
        yield from _free(domain, names)
        names -= {name.text}
        parts = [part for part in (*parts, where) if part and part is not binder]
    for part in parts:
        yield from _free(part, names)


def _clauses(game: Game, site: Site) -> list[Node]:
    """Those with a pattern, in the declaration that the need is written in."""
    above = [
        each.node
        for each in game.rulebook.declarations
        if each.node.where.file == site.where.file and each.node.where.line <= site.where.line
    ]
    declaration = max(above, key=lambda node: node.where.line, default=None)
    nodes = declaration.walk() if declaration else ()
    return [node for node in nodes if node.kind in ("action_needs", "in_response")]


def _bound(pattern: Node, given: list[Argument | None]) -> dict[str, Argument]:
    pairs = zip(filter(None, pattern.parts[1:]), given, strict=False)
    return {part.text: value for part, value in pairs if value and part.text[0].islower()}


def _answered(scene: Scene, clauses: list[Node], position: Position) -> dict[str, Argument]:
    """The arguments of the newest waiting action, as `in response to` names them."""
    waiting, notation = scene.game.waiting, scene.runtime.notation
    if waiting is None or not scene.runtime.is_waiting(position):
        return {}
    depth = max(n for n in range(waiting.depth) if position[waiting.action.offset + n])
    action = waiting.actions[position[waiting.action.offset + depth] - 1]
    given: list[Argument | None] = []
    for cell, each in enumerate(waiting.parameters[action], depth * waiting.width):
        value = position[waiting.value.offset + cell]
        if each.type.form == "card":
            given.append(Argument(notation.names.card(value)))
        else:
            given.append(Argument(text := notation.names.write(each.type, value), text))
    patterns = (part for line in clauses if line.kind == "in_response" for part in line.parts)
    return next((_bound(p, given) for p in patterns if p and p.parts[0].text == action), {})


def _single(scene: Scene, pick: Pick, picks: list[Pick], position: Position) -> Argument:
    notation, kind = scene.runtime.notation, pick.site.types[0]
    full, table = notation.value(kind, pick.values), notation.table
    if kind.form != "card":
        return Argument(full, full)
    card, zone_id, place = pick.values
    namesakes = {p.values for p in picks if p.site.types[0].form == "card" and p.values[0] == card}
    shown = full if len(namesakes) > 1 else notation.names.card(card)
    if (zone := table.zones.get(zone_id)) is None:
        return Argument(shown)
    held = table.cards(position, zone, table.holder_of(zone, place))
    if len({each for each in held if each.kind == card}) != 1:
        return Argument(shown)
    owner, name = table.owner(zone, place), quote(scene.game.cards[card - 1].name)
    return Argument(shown, f"{owner}." * bool(owner) + f"{zone.name}.{name}")


def _group(scene: Scene, name: str, picks: list[Pick]) -> Argument:
    taken = (pick.values for pick in picks if pick.site.group and pick.site.names[0] == name)
    cards = [Held(kind, (), ()) for kind, _, _, copies in taken for _ in range(copies)]
    return Argument(f"[{', '.join(scene.runtime.notation.refs.write_held(cards))}]")
