"""Why a move is refused, in a sentence."""

from __future__ import annotations

import re

from rulelawyer.checker.ask.groups import about_the_group
from rulelawyer.checker.ask.inquiry import End
from rulelawyer.checker.ask.scene import Scene
from rulelawyer.checker.ask.telling import said
from rulelawyer.checker.ask.text import listed, quoted
from rulelawyer.checker.interpreter import Note, Step
from rulelawyer.checker.notation import Move, Ref
from rulelawyer.grammar.core import Call, Position, Role, Site
from rulelawyer.grammar.errors import NOWHERE, RulesError
from rulelawyer.grammar.parser import parse_expression
from rulelawyer.grammar.syntax import Node

_COMPARISONS = ("compare", "at_least", "at_most", "between")


def refusal_told(scene: Scene, move: Move, end: End) -> str:
    position = end.line.position
    if not end.offers:
        return _sentence(_not_offered(scene, move, position))
    told = [text for step in end.offers[:1] for text in unmet(scene, move, step, position).values()]
    return _sentence("; ".join(dict.fromkeys(told)))


def unmet(scene: Scene, move: Move, step: Step, position: Position) -> dict[Site, str]:
    told, since = {}, list[Note]()
    for note in about_the_group(scene.desk.offer_marks(position, step), step):
        if note.site.role is not Role.NEED:
            since.append(note)
            continue
        if note.site in step.refusals:
            told[note.site] = _need(scene, step, note.site, since, position)
        since = []
    if (last := step.refusals[-1]).role is Role.ARGUMENT:
        told[last] = _no_argument(scene, move, step, last)
    return told


def _sentence(text: str) -> str:
    first = text.partition(" ")[0]
    return (text[:1].upper() + text[1:] if first.isalpha() else text) + "."


def _not_offered(scene: Scene, move: Move, position: Position) -> str:
    game, desk = scene.game, scene.desk
    if position[desk.over]:
        return "the game is over"
    name = move.forms[0].entry.name
    signature, now = (
        game.signatures.get(name),
        game.variable("phase").type.values[position[desk.phase]],
    )
    if desk.is_waiting(position):
        return "an action is waiting, and only responses are on offer"
    if signature is None or signature.kind != "action":
        return f"it is not the time for {name}"
    if signature.response:
        return f"{name} is only a response, and there is nothing to respond to"
    if now in signature.phases:
        return "it is somebody else's turn"
    return f"{name} is for {listed(signature.phases, 'or')}, and it is {now}"


def _no_argument(scene: Scene, move: Move, step: Step, site: Site) -> str:
    name = site.names[0]
    if name == "me":
        return site.text if site.id < 0 else "that player may not do it now"
    form = next(each for each in move.forms if each.entry is step.entry)
    parameters = scene.game.signatures[step.entry.name].parameters
    domain = next(each.domain for each in parameters if each.name == name)
    given = form.arguments.get(name)
    if given is None:
        return f"there is no {name} to pick in `{domain}`"
    if isinstance(given, Ref):
        return f"{given.text} is not on offer as `{site.text or name}`"
    return f"those cards are not all in `{domain}`"


def _need(scene: Scene, step: Step, site: Site, marks: list[Note], position: Position) -> str:
    """In the words of the term that it asks, or else as written, with what was found."""
    words = set(re.findall(r"\w+", site.text))
    values = [m for m in marks if m.site.role is Role.VALUE and m.site.subject in words]
    facts = list(dict.fromkeys(said(scene, mark, position) for mark in values))
    if len(facts) == 1 and re.fullmatch(r"(not )?(\w+(\([^()]*\))?|\w+ is (not )?\w+)", site.text):
        return facts[0]
    facts = (not scene.quick and _measured(scene, step, site, position)) or facts[:2]
    return f"it needs `{site.text}`" + (f" (here {listed(facts)})" if facts else "")


def _measured(scene: Scene, step: Step, site: Site, position: Position) -> list[str]:
    try:
        tree = parse_expression(site.text, NOWHERE)
    except RulesError:
        return []
    names = _arguments(scene, step, site, position)
    if tree.kind == "every":
        return _offender(scene, tree, names, position)
    operands = (
        [part for part in tree.parts if part.kind not in ("NUMBER", "COMPARE")]
        if tree.kind in _COMPARISONS
        else []
    )
    found = [(part, _value(scene, part.line, names, position)) for part in operands]
    if len(found) == 1 and found[0][1]:
        return [f"it is {found[0][1]}"]
    return [f"{part.line} is {value}" for part, value in found if value]


def _offender(scene: Scene, every: Node, names: dict[str, str], position: Position) -> list[str]:
    binder, test = every.parts
    name, domain, where = binder.parts[1:]
    holds = f"{name.text} {test.line}" if test.kind in ("is_so", "is_not") else test.line
    fails = f"({where.line}) and " * bool(where) if where else ""
    text = f"the {name.text} in {domain.line} where {fails}not ({holds})"
    found = _value(scene, text, names, position)
    return [f"it fails for {found}"] if found and found != "none" else []


def _arguments(scene: Scene, step: Step, site: Site, position: Position) -> dict[str, str]:
    """Each parameter as an expression, where the need calls it by the action's own name for it."""
    game, table = scene.game, scene.desk.notation.table
    names = {"me": game.seats[max(0, position[scene.desk.turn])]}
    own = ", ".join(pick.site.names[0] for pick in step.picks if pick.site.names[0] != "me")
    same = site.rules[0] == step.entry.name or f"({own})" in game.rules[site.rules[0]].source
    for pick in step.picks:
        if pick.site.role is not Role.ARGUMENT or pick.site.group:
            continue
        name, kind = pick.site.names[0], pick.site.types[0]
        if kind.form != "card" and (same or name == "me"):
            names[name] = scene.desk.notation.value(kind, pick.values)
        elif same and (zone := table.zones.get(pick.values[1])):
            held = table.cards(position, zone, table.holder_of(zone, pick.values[2]))
            owner = table.owner(zone, pick.values[2])
            if len({card for card in held if card.kind == pick.values[0]}) == 1:
                card = quoted(game.cards[pick.values[0] - 1].name)
                names[name] = f"{owner}." * bool(owner) + f"{zone.name}.{card}"
    return names


def _value(scene: Scene, text: str, names: dict[str, str], position: Position) -> str:
    """Empty where it cannot be worked out apart from the move."""
    spelt = re.sub(r"(?<![\w.])\w+", lambda word: names.get(word[0], word[0]), text)
    try:
        query = scene.desk.query(spelt, NOWHERE)
    except RulesError:
        return ""
    found = [list(scene.desk.runner.evaluate(position, Call(f, ()))) for f in query.functions]
    if any(len(each) != 1 for each in found) or query.type.form not in ("number", "card"):
        return ""
    value = found[0][0][0]
    return str(value) if query.type.form == "number" else scene.desk.notation.names.card(value)
