"""A question's answer, put as something that the solver can try to break."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from ...grammar.core import Call, Position
from ...solver.standing import Equal, Fit, Illegal, Legal, Way
from ..engine.interpreter import Choice, Step
from ..positions import Form, Move, Ref
from ..positions.matching import argument_site
from .expression import Expression
from .flow import is_skip
from .scene import Scene

_MOST_OFFERS = 20_000


class BeyondError(Exception):
    """The solver does not take such a question. Its argument says which."""


def legality(scene: Scene, move: Move, legal: bool) -> Legal | Illegal:
    if move.answers:
        raise BeyondError("a move with its own choices given")
    turn = scene.start[scene.desk.turn]
    ways = tuple(
        _way(scene, form)
        for form in move.forms
        if form.actor in (None, turn)
        or form.entry.kind == "resolve"
        or argument_site(form.entry, "me")
    )
    return Legal(ways, _example(scene, move)) if legal else Illegal(ways)


def equality(scene: Scene, expression: Expression) -> Equal:
    if expression.looks:
        raise BeyondError("a question that looks back on moves")
    if expression.type.form == "cards":
        raise BeyondError("a list of cards")
    # Of a card, the answer gives only the name.
    call = Call(expression.query.functions[0], ())
    value, _, _ = next(scene.desk.runner.evaluate(scene.start, call, narrow=_as_usual))
    return Equal(((call, value),))


def _as_usual(choice: Choice) -> list[int]:
    return choice.options[:1] if choice.site.usual else choice.options


def _example(scene: Scene, move: Move) -> Callable[[Position], Step | None]:
    def example(position: Position) -> Step | None:
        with scene.desk.runner.manner(True, []):
            steps = scene.desk.notation.steps(position, move, refused=True, narrow=_as_usual)
            for step in islice(steps, _MOST_OFFERS):
                if not (step.refusals or step.cut or any(map(is_skip, step.faults))):
                    return step
        return None

    return example


def _way(scene: Scene, form: Form) -> Way:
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
    return frozenset(cards[n] for n in scene.desk.notation.refs.fitting(ref, cards, scene.start))
