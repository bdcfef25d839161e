"""A question made ready: the game compiled for it, its start position and its stages."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ....grammar.core import Position
from ....grammar.errors import Location, error
from ....grammar.model import Game
from ...positions import Move, Situation
from ...positions.described import options_for
from ...positions.facts import Action, Equals, Holds, WrittenMove
from ...positions.text import located
from .. import questions as q
from ..expressions import Expr
from ..verdict import Enough
from .added import compiled, measuring, raising
from .measure import Measure
from .meter import Meter
from .runtime import ADDED, Runtime, any_of, runtime_of
from .settling import endings_watched, settling_stage
from .setups import idle_setups
from .stages import Stage


@dataclass(slots=True)
class Scene:
    runtime: Runtime
    question: q.Question
    meter: Meter
    situation: Situation
    start: Position
    stages: list[Stage] = field(default_factory=list)
    events: dict[str, Action] = field(default_factory=dict)  # by the action that raises each
    assumed: list[str] = field(default_factory=list)
    granted: list[Equals | Holds | Enough] = field(default_factory=list)
    quick: bool = False  # only the answer is wanted

    @property
    def game(self) -> Game:
        return self.runtime.game

    @property
    def where(self) -> Location:
        return Location(self.question.where.file, self.question.where.line)

    @property
    def from_setup(self) -> bool:
        return self.question.start == "setup"

    @property
    def exact(self) -> bool:
        """Whether nothing is left out of the situation, so that nothing is filled in or varied."""
        return self.question.start != "plain"

    def measure(self, expr: Expr) -> Measure:
        return Measure(self.runtime, expr, self.where)

    def move(self, move: WrittenMove) -> Move:
        with located(self.where):
            return self.runtime.notation.bind(move)


def scene_for(game: Game, question: q.Question, meter: Meter, roomy: bool = True) -> Scene:
    """With `roomy`, a pile may hold more copies of a card than the box has."""
    where = Location(question.where.file, question.where.line)
    with located(where):
        options = replace(options_for(game, question.given), roomy=roomy)
    runtime = runtime_of(compiled(game, options, "", where))
    asked, events, after = question.asked, dict[str, Action](), list[q.After]()
    declarations = measuring(runtime.game, asked, where) if isinstance(asked, q.Extreme) else ""
    for each in question.after:
        if isinstance(each, WrittenMove):
            actions = list(each.actions)
            for n, event in ((n, action) for n, action in enumerate(actions) if action.event):
                name = f"{ADDED}event_{len(events)}"
                declaration, actions[n] = raising(runtime, name, event, where)
                declarations, events[name] = declarations + declaration, event
            each = replace(each, actions=tuple(actions))
        after.append(each)

    idle = idle_setups(runtime.game, question)

    def situated(added: str) -> Scene:
        runtime = runtime_of(compiled(game, options, added, where, idle))
        with located(where):
            base = runtime.notation.start() if question.start == "setup" else None
            situation = runtime.notation.build(question.given, base)
        scene = Scene(runtime, question, meter, situation, situation.position, events=events)
        if scene.from_setup:
            setup = [each for each in runtime.runner.entries(scene.start) if each.kind == "setup"]
            scene.stages += [Stage("move", "setup", any_of(setup))] * bool(setup)
        elif not scene.exact and (settling := settling_stage(runtime, situation, where)):
            scene.stages.append(settling)
        return scene

    scene = situated(declarations)
    watching = "" if scene.exact or scene.stages else endings_watched(runtime.game, question)
    if watching and (ended := situated(declarations + watching)).stages:
        scene = ended
    scene.stages += (_stage(scene, *pair) for pair in zip(after, question.after, strict=True))
    return scene


def _stage(scene: Scene, after: q.After, written: q.After) -> Stage:
    match after:
        case q.RestOf(period):
            return Stage(period, str(after))
        case q.CountingStarts():
            return Stage("count")
        case q.Until(condition):
            measure = scene.measure(condition).expect("flag")
            if measure.looks:
                fix = "give a condition on the position"
                raise error("syntax", "`until` cannot look back on the moves", scene.where, fix)
            return Stage("until", str(after), condition=measure)
    return Stage("move", str(written), scene.move(after))
