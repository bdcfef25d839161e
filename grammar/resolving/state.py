"""Declares what a position holds: variables and zones."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from .. import tree as t
from ..declared import GAME, Holder
from ..errors import Problem, did_you_mean, error
from ..syntax import Node
from ..types import CARD, FLAG, KIND, MAYBE_PLAYER, NONE, PLAYER, Type
from . import constants, periods
from .context import Resolver

MAX_SLOTS = 1000

_ZONES: dict[str, Literal["pile", "field", "stack"]] = {
    "pile": "pile",
    "shuffled_pile": "pile",
    "stack": "stack",
    "slots": "field",
}
_SEEN_BY: dict[str, Literal["all", "holder", "nobody"]] = {
    "public": "all",
    "private": "holder",
    "secret": "nobody",
}
_RESERVED = (
    *("me", "this", "cause", "none", "yes"),
    *("box", "players", "seats", "opponent", "opponents"),
)


def declare_state(r: Resolver) -> None:
    tree, seats = r.tree, Holder("player", len(r.tree.seats))
    phase = Type("enum", "phase", ("setup", *tree.phases))
    r.worded.insert(len(tree.enums), phase)
    # Where no rule puts a seat out, every test of it folds away.
    out = FLAG if r.book.nodes("loses") else Type("flag")
    for name, holder, type in [
        *(("phase", GAME, phase), ("turn", GAME, PLAYER), ("over", GAME, FLAG)),
        *(("won", seats, FLAG), ("out", seats, out)),
    ]:
        add_variable(r, t.State(name, "variable", type=type, holder=holder))
    if r.book.nodes("deck_needs") or any(each.text == "decklist" for each in r.book.nodes("NAME")):
        _add_zone(r, t.Area("decklist", "zone", form="pile", holder=seats))
    for declaration in r.book.declared("game_has", "each_has"):
        with r.reporting(declaration.node):
            _declare_fields(r, declaration.node, _holder(r, declaration.node), declaration.game)
    for state in (each for each in tree.state if isinstance(each, t.State) and each.points_into):
        fields = [name for name, zone in tree.zones.items() if zone.form == "field"]
        if state.points_into not in fields:
            message = f"`{state.name}` can remember only a card in a field"
            fix = did_you_mean(state.points_into, fields, "name a zone that is `up to N cards`")
            r.report(Problem("type", message, state.where, fix))
            state.points_into, state.type = "", KIND
    _declare_implied_state(r)


def _declare_implied_state(r: Resolver) -> None:
    """What cards must keep for `original_owner`, and for `c loses …`."""
    tree, word = r.tree, "original_owner"
    own = word in {*r.variables, *tree.columns, *tree.definitions} or t.ORIGIN in r.variables
    asked = any(each.text == word for each in r.book.nodes("NAME")) or bool(r.book.nodes("give"))
    asked |= any(word in each.node.text for each in r.book.declared("ruling"))
    tree.keeps_origins = asked and not own
    said = {name for node in r.book.nodes("loses_columns") for name in node.parts[1].strings()}
    for zone in (each for each in list(tree.zones.values()) if each.form != "pile"):
        if tree.keeps_origins:
            add_variable(r, t.State(t.ORIGIN, "variable", type=MAYBE_PLAYER, holder=zone.slots))
        for name, column in tree.columns.items() if zone.form == "field" else ():
            if name in said or ("abilities" in said and column.type.form == "ability"):
                reads = (f"has lost its {name.replace('_', ' ')}",)
                lost = t.State(
                    f"lost_{name}", "variable", type=FLAG, holder=zone.slots, reads=reads
                )
                add_variable(r, lost)
                column.lost = column.lost or lost


def add_variable(r: Resolver, state: t.State) -> None:
    r.tree.state.append(r.declare(state))
    for index, name in enumerate(state.names):
        r.variables[name].append((state, index if state.family else None))
    if state.family:
        r.families[state.name].append(state)


def _add_zone(r: Resolver, zone: t.Area) -> t.Area:
    r.tree.state.append(r.declare(zone))
    return r.tree.zones.setdefault(zone.name, zone)


def _holder(r: Resolver, node: Node) -> Holder:
    if node.kind == "game_has":
        return GAME
    name, enums = node.parts[0], r.tree.enums
    if name.text in ("player", "seat"):
        return Holder("player", len(r.tree.seats))
    if name.text not in enums:
        fix = did_you_mean(name.text, ["player", *enums], "name `player` or an enum")
        if name.text == "card":
            fix = "cards have state only in a field: `field: up to 6 cards with …`"
        raise error("name", f"`{name.text}` cannot have anything", name.where, fix)
    r.use(name, r.symbol("enum", name.text))
    return Holder("enum", len(enums[name.text].values), name.text)


def _declare_fields(r: Resolver, node: Node, holder: Holder, game: str) -> None:
    for field in (each for fields in node.each("fields") for each in fields.parts):
        with r.reporting(field):
            for name in field.parts[0].parts:
                _declare_field(r, field, name, holder, game)


def _declare_field(r: Resolver, field: Node, name: Node, holder: Holder, game: str) -> None:
    written, zone = field.parts[1], r.tree.zones.get(name.text)
    notes = [note for part in field.each("notes") for note in part.parts]
    reads = tuple(text for n in notes if n.kind == "reads" for text in n.parts[0].strings())
    r.book.add_cited(name.text, field, [note for note in notes if note.kind == "CITE"], game)
    if written.kind not in _ZONES:
        for note in (note for note in notes if note.kind == "seen_by"):
            fix = "hide the cards of a zone instead"
            raise error("syntax", f"a variable cannot be `{note.text}`", note.where, fix)
        _declare_variable(r, name, holder, written, notes, reads)
        return
    for note in notes:
        if note.kind in ("initial", "until", "family"):
            fix = "fill it in `setup`, and empty it in a rule"
            raise error("syntax", f"a zone cannot say `{note.line}`", note.where, fix)
    form, shuffled = _ZONES[written.kind], written.kind == "shuffled_pile"
    # A zone may be declared again: so an expansion gives the cards of a field more state.
    if not (zone and (zone.holder, zone.form, zone.shuffled) == (holder, form, shuffled)):
        _refuse_taken(r, name, holder, is_zone=True)
        if holder.form == "card" and form != "stack":
            fix = "write `stack of 3`"
            raise error("type", "a card can have no zone but a stack", written.where, fix)
        size = 0 if form == "pile" else _size(r, name.text, written.kind)
        zone = t.Area(
            name.text, "zone", name.where, size, shuffled, reads, form=form, holder=holder
        )
        _add_zone(r, zone)
    for note in (note for note in notes if note.kind == "seen_by"):
        zone.seen_by = _SEEN_BY[note.text]
        whose = r.tree.zones[holder.name].holder if holder.form == "card" else holder
        if zone.seen_by == "holder" and whose.form != "player":
            raise error("type", "only a player's zone can be private", note.where, "write `secret`")
    _declare_fields(r, field, zone.slots, game)


def _size(r: Resolver, zone: str, kind: str) -> int:
    """The greatest that any of its declarations gives."""
    return r.tree.options.room * max(
        constants.whole_number(r, field.parts[1].parts[0], 1, MAX_SLOTS)
        for declaration in r.book.declared("game_has", "each_has")
        for field in declaration.node.walk()
        if field.kind == "field" and zone in field.parts[0].strings()
        if field.parts[1].kind == kind
    )


def _refuse_taken(r: Resolver, name: Node, holder: Holder, is_zone: bool = False) -> None:
    text, tree = name.text, r.tree
    taken = r.variable(text, holder) or r.book.subject(text, "term")
    clashing_zone = text in tree.zones and (is_zone or tree.zones[text].holder == holder)
    printed = holder.form == "card" and text in tree.columns
    shadowed = holder == GAME and (text in tree.settings or r.book.subject(text, "ambiguity"))
    if taken or clashing_zone or printed or shadowed or text in _RESERVED:
        fix = "call it something else"
        raise error("duplicate", f"the name `{text}` is taken", name.where, fix)


def _declare_variable(
    r: Resolver,
    name: Node,
    holder: Holder,
    written: Node,
    notes: list[Node],
    reads: tuple[str, ...],
) -> None:
    _refuse_taken(r, name, holder)
    if written.kind == "remembered":
        _declare_remembered(r, name, holder, written, notes)
        return
    type = constants.read_type(r, written, ("flag", "number", "player", "enum", "card"))
    type = KIND if type.form == "card" else type
    state = t.State(name.text, "variable", name.where, type=type, holder=holder, reads=reads)
    for note in notes:
        if note.kind == "initial":
            state.initial = first = constants.constant(r, note.parts[0], type)
            if type.form == "number" and not type.low <= first <= type.high:
                message = f"`{name.text}` cannot start at {first}, outside {type.low}..{type.high}"
                fix = f"widen it, as in `number up to {first * 2}`"
                raise error("type", message, note.where, fix)
        elif note.kind == "until":
            state.lasts = periods.period(r, note, holder)
        elif note.kind == "family":
            state.family = _family(r, name, note.parts[0])
    if type.form in ("player", "enum"):
        state.type = replace(type, optional=state.initial in (None, NONE))
    for each in state.names:
        _refuse_taken(r, replace(name, text=each), holder)
    add_variable(r, state)


def _declare_remembered(
    r: Resolver, name: Node, holder: Holder, written: Node, notes: list[Node]
) -> None:
    word, zone = written.parts
    if word.text != "card":
        raise error("type", "only a card is in a zone", word.where, f"write `card in {zone.text}`")
    state = t.State(name.text, "variable", name.where, type=CARD, holder=holder)
    for note in notes:
        if note.kind in ("initial", "family") or note.each("OWN"):
            message = f"a remembered card cannot say `{note.line}`"
            raise error("syntax", message, note.where, "set it in a rule")
        state.lasts = periods.period(r, note, holder) if note.kind == "until" else state.lasts
    state.points_into = zone.text
    add_variable(r, state)


def _family(r: Resolver, name: Node, word: Node) -> Type:
    enum = r.tree.enums.get(word.text)
    if enum is None or any(each.family != enum for each in r.families.get(name.text, ())):
        message = f"`{name.text}` cannot be kept for each `{word.text}`"
        raise error(
            "name", message, word.where, did_you_mean(word.text, r.tree.enums, "name an enum")
        )
    r.use(word, r.symbol("enum", word.text))
    return enum
