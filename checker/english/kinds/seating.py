"""Questions of who plays: how many can, who goes first, and who follows whom."""

from __future__ import annotations

from ...ask.question import Asked, Value
from ..meaning import (
    Amount,
    Clause,
    Count,
    Measure,
    Seat,
    UnclearError,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller


def players(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """How many can play, from the range of the setting."""
    scene, amount, mode = teller.scene, clause.subject, clause.mode
    if not isinstance(amount, Amount):
        amount = extras.take_one(("with",), Amount)
    if amount is None and (said := extras.take("setting")) and len(said.value) == 1:
        name, value = said.value[0]
        amount = Amount(Count(value), Measure("setting", name)) if isinstance(value, int) else None
    if amount is None and extras.take("alone") and "players" in scene.game.settings:
        amount = Amount(Count(1), Measure("setting", "players"))
    if amount is None or amount.measure.kind != "setting" or scene.settings:
        raise UnclearError
    choices = scene.game.settings[amount.measure.name].choices
    low, high, count = choices[0], choices[-1], amount.count
    if (bound := extras.take("extreme")) and bound.value == "least":
        mode = "must"
    if count.value is None and (mode == "must" or clause.verb == "needed"):
        return Value(str(low))
    if count.value is None or mode != "can" or count.value > int(high):
        # The top of the range is as far as the model goes, which the rules may pass.
        raise UnclearError(f"the rules are written for {low} to {high} {amount.measure.name}")
    scene.assumed.append(f"{amount.measure.name} goes from {low} to {high}")
    return Value("yes" if count.compare == ">=" else f"{count.value} >= {low}")


def goes_first(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    cast = teller.cast
    if clause.verb == "first" and clause.first != 1:
        raise UnclearError
    if clause.verb == "precede" and (
        len(cast.seats()) != 2 or cast.seat(clause.first) == cast.seat(clause.subject)
    ):
        raise UnclearError
    teller.conditions(extras)
    teller.scene.from_setup = True
    return Value("turn" if clause.subject == Seat("who") else f"turn = {cast.seat(clause.subject)}")


def follows(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whose turn it is once that player's is over. "Every player" is tried at a table of three."""
    scene, cast = teller.scene, teller.cast
    teller.conditions(extras)
    if clause.first == Seat("each"):
        if "players" in scene.game.settings and "players" not in scene.settings:
            scene.set("players", min(3, int(scene.game.settings["players"].choices[-1])))
        seat = scene.pick("each", "also", scene.game.seats[: scene.game.players])
    else:
        seat = cast.seat(clause.first)
    return Value(f"next_player({seat}) = {cast.seat(clause.subject)}")


def turns(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """How many turns a seat has as play goes once round: one after each player that it follows."""
    teller.conditions(extras)
    seat = teller.cast.seat(clause.subject)
    if seat not in teller.scene.survey.automata:
        raise UnclearError
    return Value(f"count p in players where next_player(p) = {seat}")
