"""Questions of what a card's text can be aimed at, and of what a target does in return."""

from __future__ import annotations

from typing import Any

from ...ask.question import Asked, Possibly, Value
from ...ask.verdict import NO
from ..meaning import Cards, Clause, Pronoun, Seat, UnclearError
from ..parsing.templates import units_of
from ..scenes.calls import Call, Extras
from ..scenes.causation import causation_of
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from . import permission


def used_on(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """By whichever action takes that card alone from the hand."""
    survey, target = teller.scene.survey, extras.take_one(("on",), Cards, Seat)
    if target is None or not isinstance(clause.first, Cards):
        raise UnclearError
    actions = [a for a in survey.actions_on(survey.hand) if len(a.parameters) == 1]
    actions = [each for each in actions if not survey.only_moves(each)]
    action = teller.scene.pick("verb 0", "way", actions, [each.name for each in actions])
    arguments = {action.parameters[0].name: teller.cast.figure(clause.first)}
    return reaches(
        teller, Call(action, teller.cast.seat(clause.subject), arguments), target, extras
    )


def reaches(teller: Teller, call: Call, target: Any, extras: Extras) -> Asked:
    """The card can be used, and its text then does something to the target."""
    scene, cast, tool = teller.scene, teller.cast, call.figures()[0]
    card = next((each for each in scene.survey.cards if each.name == tool.name), None)
    effects = causation_of(scene.game).at_once(card) if card else set()
    if not effects:
        raise UnclearError  # there is no event to look for
    aim = cast.seat(target) if cast.is_seat(target) else cast.figure(target, fresh=True)
    if isinstance(aim, Figure):
        aim.owner = aim.owner or scene.pick("side", "way", [cast.opponent(call.actor), cast.me])
    if scene.pick("aimed", "also", [False, True]):
        teller.conditions(extras, call.actor)
        teller.do(call)
        form, events = (
            "card" if isinstance(aim, Figure) else "player",
            map(scene.game.signatures.get, sorted(effects)),
        )
        tests = [
            f"(happens {Call(e, arguments={e.parameters[0].name: aim}).text(True)})"
            for e in events
            if e and e.parameters and e.parameters[0].type.form == form
        ]
        return Possibly(" or ".join(tests) or "no")
    return permission.may(teller, call, extras)


def strikes_back(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether a card that attacks this one is harmed in doing so."""
    scene, cast = teller.scene, teller.cast
    harms = [
        e for e, _ in units_of(scene.game).get("damage", []) if e.parameters[0].type.form == "card"
    ]
    actions = [
        a
        for a in scene.survey.aimed_actions()
        if [p.type.form for p in a.parameters] == ["card", "card"]
    ]
    if len(harms) != 1 or len(actions) != 1 or not isinstance(clause.subject, Cards):
        raise UnclearError
    target = cast.figure(clause.subject, cast.opponent())
    attacker, attacked = (each.name for each in actions[0].parameters)
    for extra in [each for each in extras.left if each.kind == "if" and len(each.value) == 1]:
        told = extra.value[0]
        bare = not (told.objects or told.extras or told.marks - {"past"})
        passive = any(f.name == actions[0].name and f.subject == attacked for f in told.frames)
        if told.subject == Pronoun("it") and bare and passive:
            extras.left.remove(extra)  # "when it is attacked"
    teller.conditions(extras, target)
    if not teller.calls:
        teller.do(Call(actions[0], cast.me, {attacked: target}))
    call = teller.calls[-1]
    if call.arguments.get(attacked) is not target or attacker not in call.arguments:
        raise UnclearError
    scene.doubted += (NO,) * (clause.mode == "can")
    harm = Call(harms[0], arguments={harms[0].parameters[0].name: call.arguments[attacker]})
    return Value(f"happens {harm.text(True)}")
