"""What the rules do with numbers, targets and dice, as the typed tree has it."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...grammar import tree as t
from ...grammar.model import Game
from ..ask.homes import phrases_of
from ..ask.situating.flow import NEW_TURN


class Aim(NamedTuple):
    picks: bool  # its player chooses something
    at_opponent: bool  # and not only at their cards
    is_all: bool  # it does one thing


def _changes(nodes: Iterable[t.Node]) -> Iterator[tuple[t.Read, t.Assign]]:
    steps = (each for node in nodes for each in node.find(t.Assign))
    return ((step.target, step) for step in steps if isinstance(step.target, t.Read))


def _payments(game: Game, action: str) -> Iterator[tuple[str, t.Assign]]:
    for target, step in _changes(game.tree.definitions[action].body):
        if isinstance(target.owner, t.Me) and t.direction(step) == "spends":
            yield target.variable.name, step


def currencies(game: Game, action: str) -> set[str]:
    """The players' numbers that it spends by the price of a card, and not by the piece."""
    return {name for name, step in _payments(game, action) if game.tree.effects(step.value).columns}


@functools.lru_cache(maxsize=16)
def allowances(game: Game) -> frozenset[str]:
    """The numbers that each turn sets anew to more than nothing, such as one action."""
    tree = game.tree
    starts = [tree.definitions[NEW_TURN], *(x for x in tree.of_kind("phase") if x.automatic)]
    anew = {
        target.variable.name
        for target, step in _changes(x for own in starts for x in (*own.body, *own.said))
        if step.sign == "="
        and not step.value.find(t.Read)
        and getattr(step.value, "word", "") != "0"
    }
    return frozenset(anew | {x.name for x in game.variables if x.lasts and x.array.initial[0]})


def fee(game: Game, action: str, name: str) -> int | None:
    """What it always takes from that number of the mover's; None if that is no fixed amount."""
    body, total = game.tree.definitions[action].body, 0
    for step in (each for paid, each in _payments(game, action) if paid == name):
        is_long = step.sign == "=" and isinstance(step.value, t.Arithmetic)
        amount = step.value.right if is_long else step.value  # type: ignore[attr-defined]
        if step not in body or not isinstance(amount, t.Constant):
            return None
        total += amount.value
    return total


def cap_of(game: Game, name: str) -> tuple[int, list[str]] | None:
    """The one number at which every rule that raises a player's stops, and those rules."""
    caps: dict[int, list[str]] = {}
    for rule in game.tree.definitions.values():
        for step in (x for target, x in _changes(rule.nodes) if target.variable.name == name):
            if t.direction(step) == "spends" or getattr(step.value, "word", "") == "0":
                continue
            is_held = step.sign == "=" and getattr(step.value, "name", "") == "min"
            ends = [
                x.value for x in step.value.children() if isinstance(x, t.Constant) and not x.symbol
            ]
            if not (is_held and ends):
                return None
            caps.setdefault(ends[0], []).append(rule.name)
    is_one = len(caps) == 1 and max(game.variable(name, "player").array.initial) <= max(caps)
    return caps.popitem() if is_one else None


def aim_of(game: Game, action: str, name: str) -> Aim:
    """Whom the action singles out, with the abilities of the card of that name."""
    uses = phrases_of(game, next(each for each in game.cards if each.name == name))
    nodes = [x for use in uses if use.phrase for step in use.phrase.body for x in step.walk()]
    nodes += (x for step in game.tree.definitions[action].body for x in step.walk())
    holders = {id(x.holders) for x in nodes if isinstance(x, t.Across)}
    holders |= {id(x.owner) for x in nodes if isinstance(x, t.ZoneOf)}
    foes = [x for x in nodes if isinstance(x, t.Opponents) or getattr(x, "name", "") == "opponent"]
    picks = any(isinstance(x, t.Chooser) and x.role == "player" for x in nodes)
    return Aim(picks, any(id(x) not in holders for x in foes), len(uses) == 1)


def alters_amount(game: Game, event: str, slot: str, stated: set[str]) -> bool:
    """Whether what the event is given may not be what is felt, as with armour or a full pool."""
    definition = game.tree.definitions[event]
    written = game.tree.effects(*definition.body, deep=False).writes if definition.body else ()

    def is_plain(operand: t.Node | None) -> bool:
        if isinstance(operand, t.Read):
            return operand.variable.name in written
        return isinstance(operand, t.Local) and operand.name.name == slot

    if stated.intersection(written) and any(any(x.find(t.Function)) for x in definition.body):
        return True
    return any(
        not (is_plain(each.left) and is_plain(each.right))
        for node in definition.body
        for each in node.find(t.Arithmetic)
        if any(local.name.name == slot for local in each.find(t.Local))
    )


def marks_of(game: Game, event: str) -> str:
    """The card's number in which the event is felt, if nothing that it leads to resets that."""
    tree, own = game.tree, game.tree.definitions[event]
    on_cards = {each.name for each in game.variables if each.holder.form == "card"}
    direct = tree.effects(*own.body, deep=False)
    triggers = own.about(t.Trigger)
    later = tree.effects(*(tree.definitions[name] for name in direct.raises), *triggers)
    found = (direct.adds | direct.sets) & on_cards
    return min(found) if len(found) == 1 and not found & (later.sets | later.spends) else ""


def die_of(game: Game, term: str) -> range | None:
    """The faces of the game's one die, if the term is worded as a test of a roll of it."""
    tree, signature = game.tree, game.signatures[term]
    if [each.type.form for each in signature.parameters] != ["number"]:
        return None
    rolls = (each.binder.domain for each in tree.nodes(t.Choose) if each.chooser.role == "chance")
    spans = (each.children() for each in rolls if isinstance(each, t.Span))
    dice = {tuple(getattr(end, "value", None) for end in each) for each in spans}
    kind, words = signature.parameters[0].type, " ".join([term, *signature.reads])
    tested = (each.arguments[0] for each in tree.nodes(t.Call) if each.term.name == term)
    is_bare = all(isinstance(each, t.Local) for each in tested)  # nothing is added to the roll
    is_a_test = dice == {(kind.low, kind.high)} and "roll" in words.casefold() and is_bare
    return range(kind.low, kind.high + 1) if is_a_test else None


def sources(game: Game, event: str, at: int) -> set[str]:
    """Where the card that is that argument may be, when a rule raises the event."""
    steps = (each for each in game.tree.nodes(t.Raise) if each.event.name == event)
    return {zone for each in steps for zone in game.tree.effects.zones(each.arguments[at])}


def rolls_a_die(game: Game, action: str) -> bool:
    steps = (x for node in game.tree.definitions[action].body for x in node.find(t.Choose))
    return any(x.chooser.role == "chance" and isinstance(x.binder.domain, t.Span) for x in steps)
