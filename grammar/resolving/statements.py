"""Types statements. A wrong one is reported and left out, and those after it are still read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from .. import tree as t
from ..declared import Holder
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import ABILITY, CARD, FLAG, KIND, PLAYER, described
from . import domains, periods, signatures
from .context import Names, Resolver, converted

OFFERS = ("needs", "during", "by", "by_anyone", "in_response")

# What only the game's own machinery writes, and the statement that does it.
_MANAGED = {"phase": "go to PHASE", "over": "end game", "won": "p wins", "out": "p loses"}
_CONTROLS = {
    **{"end_phase": "end phase", "end_turn": "end turn", "end_game": "end game"},
    **{"go_to": "go to", "pass_turn": "pass turn to", "wins": "wins", "loses": "loses"},
}
_CHOOSERS: dict[str, Literal["referee", "someone", "chance"]] = {
    "referee_chooses": "referee",
    "someone_chooses": "someone",
    "chance_chooses": "chance",
}


def nested(r: Resolver, node: Node, names: Names) -> t.Block:
    return block(r, node.parts if node.kind == "block" else [node], replace(names, may_wait=False))


def block(r: Resolver, nodes: Sequence[Node], names: Names) -> t.Block:
    steps: list[t.Statement] = []
    for at, node in enumerate(nodes):
        step, rest = node.parts[0] if node.kind == "if_able" else node, nodes[at + 1 :]
        with r.reporting():
            made = _statement(r, step, names, rest)
            steps.append(made if step is node else t.IfAble(node, made))
            if isinstance(made, t.Let):
                names = names.bind(made.name)
            elif _rules_over_rest(step):
                break
            continue
        if word := _name_made(step):
            names = names.broken(word.text)
    return tuple(steps)


def _name_made(node: Node) -> Node | None:
    word: Node | None = None
    if node.kind in ("let", "take"):
        word = node.parts[0]
    elif node.kind == "choose":
        word = node.parts[1].parts[1]
    elif node.kind in ("move", "create", "copy"):
        word = node.parts[-1]
    return word


def _rules_over_rest(node: Node) -> bool:
    if node.kind in ("take", "choose"):
        return not node.parts[-1].each("block")
    return node.kind == "wait" or bool(_name_made(node))


def _statement(r: Resolver, node: Node, names: Names, rest: Sequence[Node]) -> t.Statement:
    parts = node.parts
    match node.kind:
        case "nothing":
            return t.Do(node, ())
        case "block":
            return t.Do(node, nested(r, node, names))
        case "let":
            value = r.value(parts[1], names)
            r.lets.add(name := r.name(parts[0], value.type, value))
            return t.Let(node, name, value)
        case "assign":
            return _assign(r, node, names)
        case "branch":
            test, then = r.flag(parts[0], names), nested(r, parts[1], names)
            return t.If(node, test, then, nested(r, parts[2], names) if parts[2] else ())
        case "raise_event":
            return _raise(r, node, names)
        case "resolve":
            return _resolve(r, node, names)
        case "perform":
            return _perform(r, node, names)
        case "take" | "choose" | "choose_one" | "may":
            return _choice(r, node, names, rest)
        case "for_each":
            binder, inner = domains.binder(r, parts[0], names, [parts[2]])
            chosen = parts[1] and parts[1].kind == "chosen_order"
            who = r.player(parts[1].parts[0], names) if chosen else None
            return t.ForEach(node, binder, nested(r, parts[2], inner), bool(parts[1]), who)
        case "repeat":
            return t.Repeat(node, r.number(parts[0], names), nested(r, parts[1], names))
        case "repeat_while":
            return t.While(node, r.flag(parts[0], names), nested(r, parts[1], names))
        case "any_order":
            steps = (step for each in parts[0].parts for step in nested(r, each, names))
            return t.AnyOrder(node, tuple(steps))
        case "at_once":
            return t.AtOnce(node, nested(r, parts[0], names))
        case "acting_as":
            return t.Acting(node, r.player(parts[0], names), nested(r, parts[1], names))
        case "finally":
            fix = "put it last in an action that says `wait for responses`"
            raise error("syntax", "`finally` cannot stand here", node.where, fix)
        case "loses_columns":
            return _loses(r, node, names)
        case "grant":
            return _grant(r, node, names)
        case "wait":
            return _wait(r, node, names, rest)
        case "cancel":
            if not any(r.book.lines(each, "wait") for each in r.tree.of_kind("action")):
                raise signatures.nothing_waits(node)
            return t.Cancel(node)
        case "go_to":
            return t.Control(node, "go to", phase=periods.phase_named(r, parts[0]))
        case kind if kind in _CONTROLS:
            return t.Control(node, _CONTROLS[kind], r.player(parts[0], names) if parts else None)
        case kind if kind in OFFERS:
            fix = "move it to an action, or use `if`"
            raise error("syntax", f"only an action can say `{node.line}`", node.where, fix)
    return _moving(r, node, names, rest)


def _moving(r: Resolver, node: Node, names: Names, rest: Sequence[Node]) -> t.Statement:
    parts = node.parts

    def placed(to: t.Expression) -> tuple[t.Name | None, t.Block]:
        name = parts[-1] and r.name(parts[-1], CARD, t.Within(to.source, CARD, to))
        return name, block(r, rest, names.bind(name)) if name else ()

    match node.kind:
        case "move":
            card, to = _in_a_zone(r, parts[0], names), _destination(r, parts[2], names)
            return t.Move(node, card, to, bool(parts[1]), *placed(to))
        case "create":
            card, to = r.typed(parts[0], names, KIND), _destination(r, parts[1], names)
            return t.Create(node, card, to, *placed(to))
        case "copy":
            card, to = r.card(parts[0], names), _destination(r, parts[1], names)
            return t.Create(node, card, to, *placed(to))
        case "reveal" | "look":
            shown = r.value(parts[-1], names)
            shown = shown if shown.type.form == "cards" else converted(shown, CARD, parts[-1])
            who = r.player(parts[0], names) if parts[1:] else t.Me(node, PLAYER)
            return t.Reveal(node, shown, who if node.kind == "look" else None)
        case "give":
            return t.Give(node, _in_a_zone(r, parts[0], names), r.player(parts[1], names))
        case "remove":
            return t.Remove(node, _in_a_zone(r, parts[0], names))
        case "move_every":
            to, (binder, _) = (
                _destination(r, parts[2], names),
                domains.binder(r, parts[0], names, ()),
            )
            if binder.name.type.form != "card":
                fix = "`fill` puts in new cards"
                raise error("type", "only cards in a zone can be moved", binder.where, fix)
            return t.MoveEvery(node, binder, to, bool(parts[1]))
        case "fill":
            to, (binder, _) = (
                _destination(r, parts[0], names),
                domains.binder(r, parts[1], names, ()),
            )
            converted(t.Local(parts[1], binder.name.type, binder.name), KIND, parts[1])
            return t.Fill(node, to, binder)
    return t.Shuffle(node, r.zone(parts[0], names))


def _destination(r: Resolver, node: Node, names: Names) -> t.Expression:
    to = r.zone(node, names)
    if isinstance(to, t.ZoneOf) and to.zone.name == "decklist":
        fix = "fill a deck from it"
        raise error("type", "a deck list does not change in play", node.where, fix)
    return to


def _in_a_zone(r: Resolver, node: Node, names: Names) -> t.Expression:
    found = r.value(node, names, CARD)
    fields = any(zone.form == "field" for zone in r.tree.zones.values())
    if found.type.form == "kind" and not (fields and isinstance(found, t.Constant)):
        message = f"`{node.line}` says which card, but not where it is"
        fix = f"write `the c in me.hand where c is {node.line}`, or `create` a new one"
        raise error("type", message, node.where, fix)
    return converted(found, CARD, node)


def _assign(r: Resolver, node: Node, names: Names) -> t.Statement:
    place, sign, written, duration = node.parts
    target = _target(r, place, names)
    type = target.type
    if duration and isinstance(target, t.Local):
        fix = "declare it under `the game has`"
        raise error("type", f"`{place.line}` lasts only as long as its block", duration.where, fix)
    if duration and isinstance(target, t.Read) and target.variable.points_into:
        fix = "say `until end of …` where it is declared"
        raise error("type", "a card cannot be remembered for a while", duration.where, fix)
    if sign.text != "=" and type.form != "number":
        message = f"`{place.line}` is {described(type)}, which cannot be added to"
        moved = f"{type.name}({place.line}.index {sign.text[0]} {written.line})"
        fix = f"write `{place.line} = {moved}`" if type.form == "enum" else "write `=`"
        raise error("type", message, sign.where, fix)
    made = t.Assign(node, target, sign.text, r.typed(written, names, type))
    if isinstance(target, t.Local):
        target.name.origins.append(made.value)
    elif duration and duration.kind == "until":
        made.until = periods.period(r, duration, target.variable.holder)
    elif duration:
        made.next_turn_of = r.player(duration.parts[0], names)
    return made


def _loses(r: Resolver, node: Node, names: Names) -> t.Statement:
    """`c loses effect` is `c.lost_effect = yes`."""
    written, words, duration = node.parts
    card, columns, steps = r.card(written, names), r.tree.columns, []
    for word in words.parts:
        meant = [each for each in columns.values() if each.type.form == "ability"]
        meant = [columns[word.text]] if word.text in columns else meant * (word.text == "abilities")
        if not meant or not all(each.lost for each in meant):
            message = f"no card in a field has `{word.text}` to lose"
            fix = did_you_mean(word.text, columns, "name a column, or write `abilities`")
            raise error("name", message, word.where, fix)
        for flag in (each.lost for each in meant if each.lost):
            lasts = periods.period(r, duration, flag.holder) if duration else ""
            yes = t.Constant(word, FLAG, 1, "yes")
            steps.append(t.Assign(node, t.Read(written, FLAG, card, flag), "=", yes, lasts))
    return t.Do(node, tuple(steps))


def _target(r: Resolver, place: Node, names: Names) -> t.Read | t.Local:
    word = place.parts[1] if place.kind == "attribute" else place
    in_setup = names.rule and names.rule.kind == "setup"
    if word.text in _MANAGED or (word.text == "turn" and not in_setup):
        fix = f"write `{_MANAGED.get(word.text, 'pass turn to p')}`"
        raise error("type", f"`{word.text}` cannot be set directly", word.where, fix)
    found = r.value(place, names)
    if isinstance(found, t.Read):
        return found
    if isinstance(found, t.Local) and found.name in r.lets and found.type.width == 1:
        found.name.changes = True
        return found
    fix = did_you_mean(word.text, r.variables, "only what is declared under `has` can change")
    raise error("type", f"`{place.line}` cannot be changed", place.where, fix)


def _raise(r: Resolver, node: Node, names: Names) -> t.Statement:
    written, cause = node.parts
    word = written.parts[0] if written.kind == "call" else written
    event = r.book.subject(word.text, "event")
    if event is None:
        item, known = r.tree.definitions.get(word.text), r.tree.of_kind("event")
        fix = {
            "action": f"write `perform {written.line}`",
            "phase": f"write `go to {word.text}`",
        }.get(item.kind if item else "") or did_you_mean(
            word.text, [each.name for each in known], f"declare `event {word.text}`"
        )
        message = f"`{word.line}` is not an event, and no statement starts so"
        raise error("name", message, word.where, fix)
    return t.Raise(node, event, r.passed(written, names, event), cause and r.card(cause, names))


def _resolve(r: Resolver, node: Node, names: Names) -> t.Statement:
    ability = r.typed(node.parts[0], names, ABILITY)
    this: t.Expression = t.Cause(node, CARD)
    if isinstance(ability, t.Printed):
        this = converted(ability.card, CARD, node)
    elif "this" in names:
        this = t.Local(node, CARD, names.known["this"])
    for phrase in r.tree.of_kind("phrase") if not r.tree.sealed else ():
        phrase.parameters[0].origins.append(this)
    return t.Resolve(node, ability, this)


def _perform(r: Resolver, node: Node, names: Names) -> t.Statement:
    (written,) = node.parts
    action = signatures.action_named(r, written.parts[0] if written.kind == "call" else written)
    if r.book.lines(action, "wait", "in_response"):
        message = f"`{action.name}` has to do with responses, so it is a move of its own"
        fix = "put its effect in an event, and raise that from both places"
        raise error("type", message, node.where, fix)
    return t.Perform(node, action, r.passed(written, names, action))


def _choice(r: Resolver, node: Node, names: Names, rest: Sequence[Node]) -> t.Statement:
    parts = node.parts
    if node.kind == "may":
        chooser = t.Chooser(node, "player", r.player(parts[0], names))
        return t.May(node, chooser, nested(r, parts[1], names))
    fallback = (node if node.kind == "choose_one" else parts[-1]).each("fallback")
    otherwise = nested(r, fallback[0].parts[0], names) if fallback else None
    if node.kind == "choose_one":
        options = tuple(
            t.Option(each, label.string, r.when(when, names), nested(r, body, names))
            for each in node.each("option")
            for label, when, body in [each.parts]
        )
        if len({each.label for each in options}) < len(options):
            raise error("duplicate", "two options have the same label", node.where, "rename one")
        return t.ChooseOne(node, _chooser(r, parts[0], names), options, otherwise, bool(parts[1]))
    own = parts[-1].each("block")

    def ruled(inner: Names) -> tuple[t.Block, t.Block | None, bool, bool]:
        body = nested(r, own[0], inner) if own else block(r, rest, inner)
        return body, otherwise, bool(parts[-2]), bool(own)

    if node.kind == "take":
        zone = r.zone(parts[1], names)
        name = r.name(parts[0], CARD, t.Within(parts[1], CARD, zone))
        return t.Take(node, name, zone, *ruled(names.bind(name)))
    chooser = _chooser(r, parts[0], names)
    binder, inner = domains.binder(r, parts[1], names, may_group=True)
    return t.Choose(node, chooser, binder, *ruled(inner))


def _chooser(r: Resolver, node: Node, names: Names) -> t.Chooser:
    if node.kind in _CHOOSERS:
        return t.Chooser(node, _CHOOSERS[node.kind])
    who = r.player(node.parts[0], names) if node.parts else t.Me(node, PLAYER)
    return t.Chooser(node, "player", who)


def _grant(r: Resolver, node: Node, names: Names) -> t.Statement:
    word, written, duration = node.parts
    known = {
        name: each
        for name, each in r.tree.definitions.items()
        if any(line.parts[0] for line in r.book.lines(each, "trigger"))
    }
    rule = known.get(r.book.current(word.text) or "")
    if rule is None:
        fix = did_you_mean(word.text, known, "name a rule that says `the next time, …`")
        raise error("name", f"`{word.text}` is not a rule that can be granted", word.where, fix)
    seats = Holder("player", len(r.tree.seats))
    lasts = periods.period(r, duration, seats) if duration else ""
    return t.Grant(node, r.use(word, rule), r.player(written, names), lasts)


def _wait(r: Resolver, node: Node, names: Names, rest: Sequence[Node]) -> t.Statement:
    if not (names.may_wait and names.rule):
        fix = "write it once, directly in an action: `wait for responses if …`"
        raise error("syntax", "nothing can wait for responses here", node.where, fix)
    kept = [names.known[each.name] for each in names.rule.parameters]
    for now, declared in zip(kept, names.rule.parameters, strict=True):
        name = declared.name
        if declared.type.form == "cards":
            message = f"the group `{name}` cannot wait for responses"
            raise error("type", message, names.rule.where, "move the cards to a pile first")
        if now.type.form != declared.type.form:
            fix = f"give the new value another name, or write `move {name} to … as {name}`"
            message = f"`{name}` was given a new meaning before the wait"
            raise error("type", message, node.where, fix)
    condition = r.when(node.parts[0], names)
    names, closing = Names(rule=names.rule).bind(*kept), t.Block()
    if rest and rest[-1].kind == "finally":
        rest, closing = rest[:-1], nested(r, rest[-1].parts[0], names)
    return t.Wait(node, condition, block(r, rest, names), closing)
