"""Who takes an action, and whose cards and seats its parameters stand for."""

from __future__ import annotations

from typing import Literal

from ...grammar import tree as t
from ...grammar.model import Game, Parameter
from .doings import sources
from .meaning import ME, OPPONENT, SEAT, Card, Clause, Player

Side = Literal["own", "theirs", "common", "either"]


def parameters(game: Game, clause: Clause) -> tuple[Parameter, ...]:
    has_them = clause.kind in ("action", "event", "term") and clause.name
    return game.signatures[clause.name].parameters if has_them else ()


def is_card(parameter: Parameter) -> bool:
    return parameter.type.form in ("card", "kind")


def side_of(game: Game, clause: Clause, slot: str) -> Side:
    """Of an action's parameter, by its domain."""
    names = [each.name for each in parameters(game, clause)] if clause.kind == "action" else []
    if slot not in names:
        return "either"
    domain = game.tree.definitions[clause.name].binders[names.index(slot)].domain
    zones = parameters(game, clause)[names.index(slot)].zones
    if zones and all(game.zones[each].holder.form == "game" for each in zones):
        return "common"
    is_own = any(isinstance(each.owner, t.Me) for each in domain.find(t.ZoneOf))
    is_theirs = any(domain.find(t.Opponents)) or any(
        each.name == "opponent" for each in domain.find(t.Property)
    )
    return "either" if is_own == is_theirs else "own" if is_own else "theirs"


def other_than(player: Player) -> Player:
    return OPPONENT if player == ME else ME


def actor_of(game: Game, clause: Clause) -> Player:
    """Whoever is said to act; else the owner of the card that acts, or I."""
    for slot, said in clause.arguments:
        if (slot == "me" or slot.startswith(SEAT)) and isinstance(said, Player):
            return said
    known = [
        (
            side_of(game, clause, each.name),
            thing.owner if isinstance(thing := clause[each.name], Card) else thing,
        )
        for each in (parameters(game, clause) if clause.kind == "action" else ())
    ]
    own = (owner for side, owner in known if side == "own" and isinstance(owner, Player))
    return next(own, OPPONENT if ("theirs", ME) in known else ME)


def implied_owner(game: Game, clause: Clause, slot: str) -> Player | None:
    """Whose the card in that slot is, if the clause alone tells."""
    if clause.kind == "has" and isinstance(holder := clause["p"], Player):
        return holder
    if clause.kind == "event":
        return _giver(game, clause, slot)
    if clause.kind != "action":
        return None
    if slot == "chosen_card":
        return other_than(actor_of(game, clause))
    actor = actor_of(game, clause)
    return {"own": actor, "theirs": other_than(actor)}.get(side_of(game, clause, slot))


def _giver(game: Game, event: Clause, slot: str) -> Player | None:
    """The card that a player discards is theirs, as is any that an event takes from a hand."""
    own = parameters(game, event)
    if [each.type.form for each in own] != ["player", "card"] or own[1].name != slot:
        return None
    who, zones = event[own[0].name], sources(game, event.name, 1)
    is_held = "hand" in zones and all(game.zones[each].form == "pile" for each in zones)
    return who if is_held and isinstance(who, Player) else None


def fits(game: Game, name: str, card: Card) -> bool:
    """Whether the card of that name answers the description."""
    values = next(each.values for each in game.cards if each.name == name)
    for trait in card.traits:
        value = values.get(trait.column)
        if isinstance(value, tuple):
            has = trait.value in value
        else:
            has = bool(value) if trait.value is True else (value or 0) == trait.value
        if has == trait.lacking:
            return False
    return card.name in ("", name)
