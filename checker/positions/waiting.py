"""The actions that wait for responses, as facts: `waiting Ann: act(Name, 3) answering 1`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...grammar.model import Parameter, Waiting
from .facts import Action, Argument, Waits
from .refs import Ref, Refs, Value
from .table import Held, Table
from .text import Unreadable


def waiting_facts(table: Table, refs: Refs, cells: Sequence[int]) -> list[str]:
    return list(map(str, waits_in(table, refs, cells)))


def waits_in(table: Table, refs: Refs, cells: Sequence[int]) -> list[Waits]:
    waiting, facts = table.game.waiting, []
    for depth in range(waiting.depth if waiting else 0):
        assert waiting is not None
        if not (action := cells[waiting.action.offset + depth]):
            break
        name = waiting.actions[action - 1]
        arguments = [
            _argument(table, refs, cells, waiting, parameter, depth * waiting.width + index)
            for index, parameter in enumerate(waiting.parameters[name])
        ]
        actor = table.game.seats[cells[waiting.actor.offset + depth]]
        answers = cells[waiting.answers.offset + depth]
        gone = frozenset(n for n, (_, left) in enumerate(arguments) if left)
        waits = Action(name, tuple(value for value, _ in arguments), actor)
        facts.append(Waits(waits, answers + 1, gone))
    return facts


def add_waiting(table: Table, refs: Refs, cells: list[int], fact: Waits) -> None:
    waiting, name = table.game.waiting, fact.action.name
    if waiting is None or name not in waiting.actions:
        raise Unreadable(f"`{name}` does not wait for responses", name, "drop this fact")
    if len(parameters := waiting.parameters[name]) != len(fact.action.arguments):
        raise Unreadable(f"`{name}` waits with {len(parameters)} arguments", name)
    depth = sum(bool(cells[waiting.action.offset + n]) for n in range(waiting.depth))
    if depth == waiting.depth or fact.answering > depth:
        fix = "an action answers an earlier one, counted from 1"
        raise Unreadable(f"`{name}` cannot be waiting action {depth + 1}", name, fix)
    cells[waiting.action.offset + depth] = waiting.actions.index(name) + 1
    cells[waiting.actor.offset + depth] = table.names.seats.get(fact.action.actor)
    cells[waiting.answers.offset + depth] = fact.answering - 1
    for n, (parameter, value) in enumerate(zip(parameters, fact.action.arguments, strict=True)):
        cell, gone = depth * waiting.width + n, n in fact.gone
        ref = refs.bind(parameter.type, value)
        cells[waiting.value.offset + cell] = ref.kind if ref.value is None else ref.value[0]
        if ref.value is None and ref.kind:
            _, zone_id, place = _locate(table, refs, cells, ref, gone)
            zone = table.zones[zone_id]
            cells[waiting.zone.offset + cell] = zone_id
            cells[waiting.holder.offset + cell] = table.holder_of(zone, place)
            if zone.name in waiting.tags and not gone:
                cells[_tag(waiting, zone.name, place, cell)] = 1


def _tag(waiting: Waiting, zone: str, place: int, cell: int) -> int:
    return waiting.tags[zone].offset + place * waiting.depth * waiting.width + cell


def _argument(
    table: Table, refs: Refs, cells: Sequence[int], waiting: Waiting, of: Parameter, cell: int
) -> tuple[Argument, bool]:
    """With whether it is a card that has left its zone."""
    value = cells[waiting.value.offset + cell]
    zone = table.zones.get(cells[waiting.zone.offset + cell])
    if of.type.form != "card" or zone is None or not value:
        return table.names.decode(of.type, value), False
    holder = cells[waiting.holder.offset + cell]
    first = holder if zone.form == "pile" else holder * zone.size
    cards = table.every_card(cells)
    for index, (kind, zone_id, place) in enumerate(cards):
        if (kind, zone_id, table.holder_of(zone, place)) != (value, zone.id, holder):
            continue
        if zone.name not in waiting.tags or cells[_tag(waiting, zone.name, place, cell)]:
            return refs.label(cards, index, cells, ""), False
    return replace(refs.written(Held(value)), owner=table.owner(zone, first), zone=zone.name), True


def _locate(table: Table, refs: Refs, cells: Sequence[int], ref: Ref, gone: bool) -> Value:
    cards = table.every_card(cells)
    if gone and ref.zone:
        zone = table.game.zones[ref.zone]
        step = 1 if zone.form == "pile" else zone.size
        cards = [(ref.kind, zone.id, holder * step) for holder in range(zone.holder.count)]
    if fit := refs.fitting(ref, cards, cells):
        return cards[fit[0]]
    raise Unreadable(f"`{ref.text}` is not in this position", ref.text, "say where it is as well")
