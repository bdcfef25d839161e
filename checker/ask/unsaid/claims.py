"""A question's answer, put as something that the solver can try to break."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from ....grammar.core import Binary, Call, Local, Position
from ...engine.interpreter import Choice, Step
from ...positions import Form, Move, Ref
from ...positions.matching import argument_site
from .. import questions as q
from ..deciding.inquiry import End
from ..kinds.plans import Plan
from ..situating.flow import MOVING_ON, is_skip
from ..situating.measure import Change, Measure
from ..situating.scene import Scene
from ..verdict import YES

if TYPE_CHECKING:
    from ....solver.standing import Answer, Equal, Fit, Illegal, Legal, Way

Ends = Callable[[Position], list[End]]  # of the question, asked of another start

_MOST_OFFERS = 20_000


class BeyondError(Exception):
    """The solver does not take such a question. Its argument says which."""


def claim_of(scene: Scene, plan: Plan, end: End, ends_from: Ends) -> tuple[Answer, list[Way]]:
    """With the moves that come first. `end` is that of the plain situation."""
    if not isinstance(scene.question.asked, q.Can | q.Value):
        raise BeyondError("a question that searches the ways to play")
    first = _moves_first(scene, end)
    if plan.measure is not None:
        return _equality(scene, plan.measure, end), first
    if plan.move is None:
        raise BeyondError("a move with its own choices given")
    return _legality(scene, plan.move, end, ends_from), first


def _moves_first(scene: Scene, end: End) -> list[Way]:
    """z3 makes the same moves from every position, so none may come or go with the position."""
    ways, tree, steps = [], scene.game.tree, [step for _, step in end.line.moves()]
    if len(steps) != len(scene.stages) or any(stage.move is None for stage in scene.stages):
        raise BeyondError("play that goes on by itself")
    for stage, step in zip(scene.stages, steps, strict=True):
        action = tree.definitions.get(step.entry.name)
        controls = tree.effects(action).controls if action else frozenset()
        if "wait" in controls or (controls & MOVING_ON and isinstance(scene.question.asked, q.Can)):
            raise BeyondError("play that may go on by itself")
        if stage.move is None or stage.move.forms[1:]:
            raise BeyondError("a move that may be one of several actions")
        ways.append(_way(scene, stage.move.forms[0]))
    return ways


def _legality(scene: Scene, move: Move, end: End, ends_from: Ends) -> Legal | Illegal:
    from ....solver.standing import Illegal, Legal

    def example(start: Position) -> Step | None:
        if not scene.stages:  # as it is, since tidying would move its cards to other slots
            return _legal_step(scene, move, start)
        return next((each.offers[0] for each in ends_from(start) if each.answer == YES), None)

    turn = end.line.position[scene.runtime.turn]
    ways = tuple(
        _way(scene, form)
        for form in move.forms
        if form.actor in (None, turn)
        or form.entry.kind == "resolve"
        or argument_site(form.entry, "me")
    )
    return Legal(ways, example) if end.answer == YES else Illegal(ways)


def _equality(scene: Scene, measure: Measure, end: End) -> Equal:
    from ....solver.standing import Equal

    if measure.type.form == "cards":
        raise BeyondError("a list of cards")
    if measure.is_one_look and isinstance(look := measure.looks[0], Change):
        assert isinstance(end.answer, int)
        now = Call(look.query.functions[0], ())
        return Equal(((Binary("-", now, Local("was")), look.sign * end.answer),), (("was", now),))
    if measure.looks:
        raise BeyondError("a question that looks back on moves")
    # Of a card, the answer gives only the name.
    call = Call(measure.query.functions[0], ())
    value, _, _ = next(scene.runtime.runner.evaluate(end.line.position, call, narrow=_as_usual))
    return Equal(((call, value),))


def _as_usual(choice: Choice) -> list[int]:
    return choice.options[:1] if choice.site.usual else choice.options


def _legal_step(scene: Scene, move: Move, position: Position) -> Step | None:
    with scene.runtime.runner.manner(True, []):
        steps = scene.runtime.notation.steps(position, move, refused=True, narrow=_as_usual)
        for step in islice(steps, _MOST_OFFERS):
            if not (step.refusals or step.cut or any(map(is_skip, step.faults))):
                return step
    return None


def _way(scene: Scene, form: Form) -> Way:
    from ....solver.standing import Way

    arguments: dict[str, Fit | tuple[Fit, ...]] = {}
    for name, given in form.arguments.items():
        if isinstance(given, Ref):
            arguments[name] = _fit(scene, given)
            continue
        arguments[name] = fits = tuple(_fit(scene, ref) for ref in given)
        if len(set(fits)) != len({ref.kind for ref in given}):
            raise BeyondError("a group that names one card in two ways")
    if form.actor is not None:
        arguments["me"] = frozenset([(form.actor,)])
    return Way(form.entry, tuple(arguments.items()))


def _fit(scene: Scene, ref: Ref) -> Fit:
    if ref.state or ref.nth:
        raise BeyondError("a move that picks a card out by its state or its order")
    if ref.value is not None or not (ref.zone or ref.holder):
        return frozenset([ref.value or (ref.kind,)])
    cards = [
        (ref.kind, zone.id, place)
        for zone in scene.game.zones.values()
        for place in range(zone.holder.count * (1 if zone.form == "pile" else zone.size))
    ]
    return frozenset(cards[n] for n in scene.runtime.notation.refs.fitting(ref, cards, scene.start))
