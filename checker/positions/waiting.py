"""The actions that wait for responses, as facts: `waiting Ann: act(Name, 3) answering 1`."""

from __future__ import annotations

from collections.abc import Sequence

from ...grammar.model import Parameter, Waiting
from .names import Index
from .refs import Ref, Refs, Value
from .table import DECKLIST, Table
from .text import Unreadable, match, split

_FORM = "write `waiting PLAYER: action(arguments)`"


def waiting_facts(table: Table, refs: Refs, cells: Sequence[int]) -> list[str]:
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
        answering = f" answering {answers + 1}" if answers >= 0 else ""
        facts.append(f"waiting {actor}: {name}({', '.join(arguments)}){answering}")
    return facts


def add_waiting(table: Table, refs: Refs, cells: list[int], text: str) -> None:
    """`text` is what follows the word `waiting`."""
    waiting = table.game.waiting
    if waiting is None:
        raise Unreadable("no action of this game waits for responses", text, "drop this fact")
    found = match(r"(.+?): ?(\w+)(?:\((.*)\))?(?: answering ([0-9]{1,3}))?", text)
    if not found:
        raise Unreadable("this is not a waiting action", text, _FORM)
    name = Index("action that waits", ((each, each) for each in waiting.actions)).get(found[1])
    parameters, written = waiting.parameters[name], split(found[2], ",")
    if len(written) != len(parameters):
        fix = f"write `{name}({', '.join(each.name for each in parameters)})`"
        raise Unreadable(f"`{name}` waits with {len(parameters)} arguments", text, fix)
    depth = sum(bool(cells[waiting.action.offset + n]) for n in range(waiting.depth))
    if depth == waiting.depth or int(found[3] or 0) > depth:
        fix = "an action answers an earlier one, counted from 1"
        raise Unreadable(f"`{name}` cannot be waiting action {depth + 1}", text, fix)
    cells[waiting.action.offset + depth] = waiting.actions.index(name) + 1
    cells[waiting.actor.offset + depth] = table.names.seats.get(found[0])
    cells[waiting.answers.offset + depth] = int(found[3] or 0) - 1
    for cell, (parameter, each) in enumerate(
        zip(parameters, written, strict=True), depth * waiting.width
    ):
        gone = each.startswith("gone ")
        ref = refs.read(parameter.type, each.removeprefix("gone "))
        cells[waiting.value.offset + cell] = ref.kind if ref.value is None else ref.value[0]
        if ref.value is None and ref.kind:
            _, zone_id, place = _locate(table, refs, cells, ref, gone)
            zone = table.zones[zone_id]
            cells[waiting.zone.offset + cell] = zone_id
            cells[waiting.holder.offset + cell] = table.holder_of(zone, place)
            if zone.name in waiting.tags and not gone:
                cells[_tag(waiting, zone.name, place, cell)] = 1


def cards_on(table: Table, cells: Sequence[int]) -> list[Value]:
    """Each card in a slot, and then each kind in a pile."""
    slots, piles = [], []
    for zone in table.zones.values():
        own = cells[zone.array.offset : zone.array.offset + zone.array.size]
        if zone.form != "pile":
            slots += [(kind, zone.id, place) for place, kind in enumerate(own) if kind]
        elif zone.name != DECKLIST:
            piles += [(n % zone.size + 1, zone.id, n // zone.size) for n, c in enumerate(own) if c]
    return [*slots, *piles]


def _tag(waiting: Waiting, zone: str, place: int, cell: int) -> int:
    return waiting.tags[zone].offset + place * waiting.depth * waiting.width + cell


def _argument(
    table: Table, refs: Refs, cells: Sequence[int], waiting: Waiting, of: Parameter, cell: int
) -> str:
    value = cells[waiting.value.offset + cell]
    zone = table.zones.get(cells[waiting.zone.offset + cell])
    if of.type.form != "card":
        return table.names.write(of.type, value)
    if zone is None or not value:
        return table.names.card(value)
    holder = cells[waiting.holder.offset + cell]
    first = holder if zone.form == "pile" else holder * zone.size
    cards = cards_on(table, cells)
    for index, (kind, zone_id, place) in enumerate(cards):
        if (kind, zone_id, table.holder_of(zone, place)) != (value, zone.id, holder):
            continue
        if zone.name not in waiting.tags or cells[_tag(waiting, zone.name, place, cell)]:
            return refs.label(cards, index, cells, "")
    return f"gone {refs.write(of.type, (value, zone.id, first))} in {zone.name}"


def _locate(table: Table, refs: Refs, cells: Sequence[int], ref: Ref, gone: bool) -> Value:
    cards = cards_on(table, cells)
    if gone and ref.zone:
        zone = table.game.zones[ref.zone]
        step = 1 if zone.form == "pile" else zone.size
        cards = [(ref.kind, zone.id, holder * step) for holder in range(zone.holder.count)]
    if fit := refs.fitting(ref, cards, cells):
        return cards[fit[0]]
    raise Unreadable(f"`{ref.text}` is not in this position", ref.text, "say where it is as well")
