"""Putting a finding as a question, so that it can be kept as a ruling."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar.core import Position
from ...grammar.model import Game
from ..engine.interpreter import Step
from ..search.faults.causes import NO_END, Cause
from ..search.routes import Route
from .variant import Variant

Lines = tuple[str, ...]

_FACTS = 3  # that are tried as the thing to ask about


def questions(
    variant: Variant, cause: Cause, route: Route, other: Step | None
) -> tuple[Lines, ...]:
    """Each is the lines of a ruling but for `expect`. The most telling come first."""
    if cause.kind == "stuck" or cause == NO_END:
        asked = "ask count moves" if cause.kind == "stuck" else "ask moves"
        return ((*_given(variant, cause, route.end, False), asked),)
    before, step = route.positions[-1], route.steps[-1]
    setup = step.entry.kind == "setup"
    given = _given(variant, cause, before, setup)
    action = variant.notation.write_action(before, step)
    if other is not None and other.refusals:
        return ((*given, f"ask can {action}"),)
    whole = variant.notation.write_move(before, step).split("; ")
    chosen = "; ".join(part for part in whole if not part.startswith("suppose "))
    ends = step.position, other.position if other is not None else before
    facts = list(_differences(variant.game, *ends))[:_FACTS] or ["over"]
    moves = [()] if setup else [(f"after {move}",) for move in dict.fromkeys((chosen, action))]
    return tuple((*given, *move, f"ask {fact}") for fact in facts for move in moves)


def _given(variant: Variant, cause: Cause, position: Position, setup: bool) -> Lines:
    facts = variant.notation.write_position(position, ()).split("; ")
    options = [fact for fact in facts if fact.startswith(("set ", "assume "))]
    rest = "setup" if setup else "; ".join(fact for fact in facts if fact not in options)
    return *(f for f in options if not f.startswith(f"assume {cause.subject} ")), f"given {rest}"


def _differences(game: Game, one: Position | None, other: Position | None) -> Iterator[str]:
    """Expressions whose values tell two positions apart."""
    if one is None or other is None:
        return

    def owner(form: str, name: str, index: int) -> str:
        if form == "enum":
            return f"{game.enums[name].values[index]}."
        return f"{game.seats[index]}." if form == "player" else ""

    for variable in game.variables:
        holder, at = variable.holder, variable.array.offset
        for index in range(holder.count if holder.form != "card" else 0):
            if one[at + index] != other[at + index]:
                yield owner(holder.form, holder.name, index) + variable.name
    for zone in game.zones.values():
        for index in range(zone.holder.count if zone.holder.form != "card" else 0):
            name = owner(zone.holder.form, zone.holder.name, index) + zone.name
            slots = slice(index * zone.size, (index + 1) * zone.size)
            cells = [each[zone.array.offset :][slots] for each in (one, other)]
            if zone.form == "pile":
                counts = [dict(enumerate(each, 1)) for each in cells]
            else:
                counts = [{kind: each.count(kind) for kind in each if kind} for each in cells]
            for card in game.cards:
                if counts[0].get(card.kind, 0) != counts[1].get(card.kind, 0):
                    yield f'count c in {name} where c is "{card.name}"'
            for variable in (v for v in game.variables if v.holder.name == zone.name):
                totals = {sum(each[variable.array.offset :][slots]) for each in (one, other)}
                if len(totals) > 1 and variable.type.form == "flag":
                    yield f"count c in {name} where c.{variable.name}"
                elif len(totals) > 1 and variable.type.form == "number":
                    yield f"total c.{variable.name} for c in {name}"
