"""A question's answer, put as something that the solver can try to break."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from ....grammar.core import Call, Position
from ...engine.interpreter import Choice, Step
from ...positions import Form, Move, Ref
from ...positions.matching import argument_site
from .. import questions as q
from ..kinds.plans import Plan
from ..situating.flow import is_skip
from ..situating.measure import Measure
from ..situating.scene import Scene
from ..verdict import YES, Reply

if TYPE_CHECKING:
    from ....solver.standing import Answer, Equal, Fit, Illegal, Legal, Way

_MOST_OFFERS = 20_000


class BeyondError(Exception):
    """The solver does not take such a question. Its argument says which."""


def claim_of(scene: Scene, plan: Plan, answer: Reply) -> Answer:
    asked = scene.question.asked
    if not isinstance(asked, q.Can | q.Value):
        raise BeyondError("a question that searches the ways to play")
    if scene.stages:
        raise BeyondError("a question with moves made first")
    if plan.measure is not None:
        return _equality(scene, plan.measure)
    if plan.move is None:
        raise BeyondError("a move with its own choices given")
    return _legality(scene, plan.move, answer == YES)


def _legality(scene: Scene, move: Move, legal: bool) -> Legal | Illegal:
    from ....solver.standing import Illegal, Legal

    turn = scene.start[scene.runtime.turn]
    ways = tuple(
        _way(scene, form)
        for form in move.forms
        if form.actor in (None, turn)
        or form.entry.kind == "resolve"
        or argument_site(form.entry, "me")
    )
    return Legal(ways, _example(scene, move)) if legal else Illegal(ways)


def _equality(scene: Scene, expression: Measure) -> Equal:
    from ....solver.standing import Equal

    if expression.looks:
        raise BeyondError("a question that looks back on moves")
    if expression.type.form == "cards":
        raise BeyondError("a list of cards")
    # Of a card, the answer gives only the name.
    call = Call(expression.query.functions[0], ())
    value, _, _ = next(scene.runtime.runner.evaluate(scene.start, call, narrow=_as_usual))
    return Equal(((call, value),))


def _as_usual(choice: Choice) -> list[int]:
    return choice.options[:1] if choice.site.usual else choice.options


def _example(scene: Scene, move: Move) -> Callable[[Position], Step | None]:
    def example(position: Position) -> Step | None:
        with scene.runtime.runner.manner(True, []):
            steps = scene.runtime.notation.steps(position, move, refused=True, narrow=_as_usual)
            for step in islice(steps, _MOST_OFFERS):
                if not (step.refusals or step.cut or any(map(is_skip, step.faults))):
                    return step
        return None

    return example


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
