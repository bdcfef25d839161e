"""The stretch of play that a question looks back on: "at the end of my turn", "each turn"."""

from __future__ import annotations

from ...ask.verdict import DEPENDS
from ..meaning import Pronoun, UnclearError
from .calls import Extras
from .causation import causation_of
from .telling import Teller


def window(teller: Teller, extras: Extras, seat: str, mine: bool = False) -> None:
    """Plays on as far as the question says. `seat` is whose turn is meant, unless it is named.

    With `mine`, that goes for "next turn" too, which lasts up to its first choice of move.
    """
    scene, cast = teller.scene, teller.cast
    if scene.dealt and not scene.survey.opening_flags():
        extras.take("first_turn")  # it is like any other
    if phase := extras.take("phase"):
        extras.take("each_turn")
        if scene.steps:
            scene.steps += [f"until phase is {phase.value}", "counting starts"]
        else:
            teller.stage(teller.turn or seat)
            scene.state("phase", phase.value)
        scene.steps.append("the phase")
    elif time := extras.take("turn_end", "next_turn", "turn_start", "first_turn"):
        owner = cast.seat(time.value) if time.value not in (None, Pronoun("it")) else ""
        if time.kind == "turn_end":
            scene.doubted += (DEPENDS,) * (
                not scene.steps and not scene.figures and not scene.facts
            )
            teller.stage(owner or teller.turn or seat)
            teller.end_turn()
        elif time.kind == "next_turn":
            teller.end_turn()
            if owner or mine:
                teller.stage(owner or seat)
            if mine and scene.survey.phases[:1] and scene.survey.phases[0].automatic:
                scene.steps[-1] += f" and phase is {scene.survey.plain_phase}"
        elif time.kind == "turn_start":
            _opening(teller, owner or seat)
        else:
            if causation_of(scene.game).reach("turn_begins") and not scene.survey.automata:
                cast.any_player_may_ask()
                if (owner or seat) != scene.game.seats[0] and not scene.survey.opening_flags():
                    return whole_turn(teller, owner or seat)
            teller.first_turn(owner or seat)
            whole_turn(teller, owner or seat)
    elif time := extras.take("each_turn", "turn", "this_turn"):
        if teller.in_phase:
            teller.end_turn()
        elif not scene.steps:
            whole_turn(teller, cast.seat(time.value) if time.value else seat)
        elif time.kind != "this_turn":
            raise UnclearError
    return None


def comes_later(teller: Teller, event: str) -> bool:
    """Whether a phase after the one that turned up a card may lead to the event."""
    scene = teller.scene
    later = [each.name for each in scene.survey.phases if each.name != scene.facts.get("phase")]
    theirs = [
        n for n in later if n in scene.game.rules and teller.turn in scene.game.rules[n].mentions
    ]
    return not scene.dealt or event in causation_of(scene.game).reach(*theirs)


def whole_turn(teller: Teller, seat: str) -> None:
    scene, game = teller.scene, teller.scene.game
    if scene.steps or not scene.survey.phases:
        raise UnclearError
    if seat in game.seats[game.players :] and any(
        r.kind == "rule" and "phases " in r.source and seat in r.mentions
        for r in game.rules.values()
    ):
        raise UnclearError(f"say what happens on {seat}'s turn")
    if not _from_before(teller, seat):
        teller.stage(seat)
        scene.state("phase", scene.survey.phases[0].name)
        if causation_of(game).reach("turn_begins") and not scene.survey.automata:
            if seat != game.seats[0]:
                raise UnclearError
            scene.steps.append(f"event turn_begins({seat})")
    teller.end_turn()
    scene.doubted += (DEPENDS,)  # on the order of the phases, say, which is not what was asked


def _from_before(teller: Teller, seat: str) -> bool:
    """Where something comes of a turn's beginning, play starts as the turn before it ends."""
    scene = teller.scene
    if not causation_of(scene.game).reach("turn_begins") or scene.survey.automata or teller.turn:
        return False
    seats = scene.game.seats
    teller.stage(seats[seats.index(seat) - 1])
    scene.state("phase", scene.survey.last_open_phase)
    scene.steps.append(f"until turn is {seat}")
    teller.turn = seat
    return True


def _opening(teller: Teller, seat: str) -> None:
    """The phases that run by themselves before the first choice of action."""
    scene, phases = teller.scene, teller.scene.survey.phases
    first = next((each for each in phases if not each.automatic), None)
    if first is None or scene.steps:
        raise UnclearError
    if _from_before(teller, seat):
        scene.steps[-1] += f" and phase is {first.name}"
        return
    if first is phases[0]:
        raise UnclearError
    teller.stage(seat)
    scene.state("phase", phases[0].name)
    scene.steps.append(f"until phase is {first.name}")
