"""Questions of winning, losing and surviving, and of whether a turn or the game ends."""

from __future__ import annotations

from ...ask.question import Asked, Value
from ...ask.verdict import NO
from ..meaning import Cards, Clause, Deed, Extra, UnclearError
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from .lasting import stays
from .outcomes import afterwards, negation


def ends(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Winning, losing, surviving, and the end of the game."""
    cast, scene = teller.cast, teller.scene
    if clause.verb == "over":
        afterwards(teller, extras, cast.me)
        scene.doubted += (NO,) * (not teller.calls and not scene.emptied)
        return Value("over")
    if clause.subject is not None and not cast.is_seat(clause.subject):
        if clause.verb != "survive":
            raise UnclearError
        if isinstance(clause.first, Cards):  # "survive an attack from ..."
            killing = Clause("kill", (clause.subject,), subject=clause.first)
            return negation(teller.ask(killing, extras))
        return stays(teller, clause.subject, None, _needing_moves(extras))
    seat = cast.seat(clause.subject) if clause.subject else cast.me
    for index, extra in enumerate(extras.left if clause.verb != "win" else ()):
        deed = extra.value[0] if extra.kind == "on" and len(extra.value) == 1 else None
        aimed = scene.game.signatures[deed.name] if isinstance(deed, Deed) else None
        if (
            aimed
            and aimed.kind == "action"
            and any(p.type.form == "player" for p in aimed.parameters)
        ):
            extras.left[index] = Extra("if", (Clause("undergo", (deed,), subject=seat),))
    afterwards(teller, extras, seat)
    extras.take("at_once")
    flags = [v.name for v in scene.game.variables if v.holder.form == "player" and v.name == "dead"]
    out = " or ".join(f"{seat}.{name}" for name in ("out", *flags))
    lost = f"{seat}.out or (over and not {seat}.won)"
    return Value({"win": f"{seat}.won", "lose": lost, "survive": f"not ({out})"}[clause.verb])


def _needing_moves(extras: Extras) -> Extras:
    if not extras.has("if"):
        raise UnclearError
    return extras


def ends_turn(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does doing that end my turn", and "can I end my turn holding these"."""
    if clause.mode == "can":
        said = extras.take("with") or extras.take("if")
        held = said.value[0] if said and said.kind == "if" else None
        if said is None or (held and (len(said.value) > 1 or held.marks != {"held"})):
            raise UnclearError
        extras.left.append(Extra("turn_end"))
        things = held.objects if held else said.value
        return teller.ask(Clause("have", things, (), clause.subject, clause.marks), extras)
    if not isinstance(clause.subject, Clause):
        raise UnclearError
    teller.tell(clause.subject)
    teller.conditions(extras, teller.cast.me)
    if teller.in_phase or not teller.calls:
        raise UnclearError
    return Value(f"happens turn_ends({teller.cast.me})")
