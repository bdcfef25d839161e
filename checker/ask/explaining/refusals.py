"""Why a move is refused, in a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....grammar.core import Call, Position, Role, Site
from ....grammar.errors import NOWHERE, RulesError
from ....grammar.parser import parse_expression
from ....grammar.syntax import Node
from ...engine.interpreter import Note, Step
from ...explain import listed
from ...positions import Move, Ref
from ..deciding.groups import about_the_group
from ..deciding.inquiry import End
from ..deciding.narration import said
from ..situating.scene import Scene
from .parameters import Argument, arguments, with_names

_COMPARISONS = ("compare", "at_least", "at_most", "between")


def refusal_told(scene: Scene, move: Move, end: End) -> str:
    position = end.line.position
    if not end.offers:
        return _sentence(_not_offered(scene, move, position))
    step, leads, rest = end.offers[0], [], []
    for site, marks in _unmet_needs(scene, step, position):
        if worded := _worded(scene, site, marks, position):
            rest.append(worded)
            continue
        given = arguments(scene, step, site, position)
        shown = {name: each.shown for name, each in given.items()}
        facts = _facts(scene, site, marks, position, given, shown)
        rule = scene.game.rules[site.rules[0]]
        # An action's sentence is about the whole action, and does not say what is amiss.
        sentence = rule.text.strip() if rule.kind in ("rule", "reading") else ""
        if sentence:
            leads.append(sentence + "." * (sentence.rstrip("\"')\u201d")[-1:] not in ".!?"))
        if facts or not sentence:
            rest.append(_needs(with_names(site.text, shown), facts))
    if (last := step.refusals[-1]).role is Role.ARGUMENT:
        rest.append(_no_argument(scene, move, step, last))
    told = [_sentence("; ".join(dict.fromkeys(rest)))] if rest else []
    return " ".join([*dict.fromkeys(leads), *told])


def unmet(scene: Scene, move: Move, step: Step, position: Position) -> dict[Site, str]:
    """Each need as it is written, with what was found."""
    told = {}
    for site, marks in _unmet_needs(scene, step, position):
        given = arguments(scene, step, site, position)
        told[site] = _worded(scene, site, marks, position) or _needs(
            site.text, _facts(scene, site, marks, position, given, {})
        )
    if (last := step.refusals[-1]).role is Role.ARGUMENT:
        told[last] = _no_argument(scene, move, step, last)
    return told


def _unmet_needs(scene: Scene, step: Step, position: Position) -> Iterator[tuple[Site, list[Note]]]:
    """Each with the marks that were passed in testing it."""
    since: list[Note] = []
    for note in about_the_group(scene.runtime.offer_marks(position, step), step):
        if note.site.role is not Role.NEED:
            since.append(note)
            continue
        if note.site in step.refusals:
            yield note.site, since
        since = []


def _sentence(text: str) -> str:
    first = text.partition(" ")[0]
    return (text[:1].upper() + text[1:] if first.isalpha() else text) + "."


def _not_offered(scene: Scene, move: Move, position: Position) -> str:
    game, runtime = scene.game, scene.runtime
    if position[runtime.over]:
        return "the game is over"
    name = move.forms[0].entry.name
    signature, now = (
        game.signatures.get(name),
        game.variable("phase").type.values[position[runtime.phase]],
    )
    if runtime.is_waiting(position):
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


def _needs(text: str, facts: list[str]) -> str:
    return f"it needs `{text}`" + (f" (here {listed(facts)})" if facts else "")


def _terms(scene: Scene, site: Site, marks: list[Note], position: Position) -> list[str]:
    words = set(re.findall(r"\w+", site.text))
    values = [m for m in marks if m.site.role is Role.VALUE and m.site.subject in words]
    return list(dict.fromkeys(said(scene, mark, position) for mark in values))


def _worded(scene: Scene, site: Site, marks: list[Note], position: Position) -> str:
    """A need that only asks a term, in that term's words."""
    facts = _terms(scene, site, marks, position)
    alone = re.fullmatch(r"(not )?(\w+(\([^()]*\))?|\w+ is (not )?\w+)", site.text)
    return facts[0] if alone and len(facts) == 1 else ""


def _facts(
    scene: Scene,
    site: Site,
    marks: list[Note],
    position: Position,
    given: dict[str, Argument],
    shown: dict[str, str],
) -> list[str]:
    names = {name: each.code for name, each in given.items() if each.code}
    measured = [] if scene.quick else _measured(scene, site, position, names, shown)
    return measured or _terms(scene, site, marks, position)[:2]


def _measured(
    scene: Scene, site: Site, position: Position, names: dict[str, str], shown: dict[str, str]
) -> list[str]:
    try:
        tree = parse_expression(site.text, NOWHERE)
    except RulesError:
        return []
    if tree.kind == "every":
        return _offender(scene, tree, names, position)
    operands = (
        [part for part in tree.parts if part.kind not in ("NUMBER", "COMPARE")]
        if tree.kind in _COMPARISONS
        else []
    )
    found = [
        (with_names(part.line, shown), _value(scene, part.line, names, position))
        for part in operands
    ]
    telling = [(text, value) for text, value in found if value and value != text]
    if len(found) == 1 and telling:
        return [f"it is {telling[0][1]}"]
    return [f"{text} is {value}" for text, value in telling]


def _offender(scene: Scene, every: Node, names: dict[str, str], position: Position) -> list[str]:
    binder, test = every.parts
    name, domain, where = binder.parts[1:]
    holds = f"{name.text} {test.line}" if test.kind in ("is_so", "is_not") else test.line
    fails = f"({where.line}) and " * bool(where) if where else ""
    text = f"the {name.text} in {domain.line} where {fails}not ({holds})"
    found = _value(scene, text, names, position)
    return [f"it fails for {found}"] if found and found != "none" else []


def _value(scene: Scene, text: str, names: dict[str, str], position: Position) -> str:
    """Empty where it cannot be worked out apart from the move."""
    try:
        query = scene.runtime.query(with_names(text, names), NOWHERE)
    except RulesError:
        return ""
    found = [list(scene.runtime.runner.evaluate(position, Call(f, ()))) for f in query.functions]
    if any(len(each) != 1 for each in found) or query.type.form not in ("number", "card"):
        return ""
    value = found[0][0][0]
    return str(value) if query.type.form == "number" else scene.runtime.notation.names.card(value)
