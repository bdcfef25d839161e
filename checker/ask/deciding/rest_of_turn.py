"""What may be done in the rest of a turn, for a question about `this turn`."""

from __future__ import annotations

from ....grammar import tree as t
from ....grammar.core import Entry, Role
from ...positions.matching import argument_site
from ..expressions import texts_in
from ..situating.measure import Chooses, Measure
from ..situating.scene import Scene
from ..situating.stages import Stage


def rest_of_turn(scene: Scene, expression: Measure) -> Stage:
    """Out of turn, only the seats that the question names may act."""
    game, words = scene.game, set(texts_in(scene.question))
    actions = (entry for entry in game.program.entries if entry.kind == "action")
    if not words.issuperset(game.seats[1:]) and any(argument_site(e, "me") for e in actions):
        scene.assumed.append("nobody acts out of turn whom the question does not name")
    seats = tuple(n for n, seat in enumerate(game.seats) if seat in words)
    return Stage("free", seats=seats, idle=_closing_moves(scene, expression))


def _closing_moves(scene: Scene, expression: Measure) -> frozenset[Entry]:
    """The actions that only end the phase, where nothing that follows can bear on the question."""
    game, flow = scene.game, scene.runtime.flow
    phases = [each for each in game.signatures.values() if each.kind == "phase"]
    returns = any(step.word == "go to" for step in game.tree.nodes(t.Control))
    chooses = any(isinstance(look, Chooses) for look in expression.looks)
    ends = flow.endings & expression.words
    if sum(not each.automatic for each in phases) > 1 or returns or chooses or ends:
        return frozenset()
    closing = [
        entry
        for entry in game.program.entries
        if entry.kind == "action" and _only_ends(game.tree.definitions[entry.name])
    ]
    automatic = [entry for entry in game.program.entries if entry.kind == "phase"]
    for done in map(flow.of_body, closing + automatic):
        raised = {site.subject for site in done.sites if site.role is Role.RAISED}
        unwritten = any(site.fault == "todo" for site in done.sites)
        if done.writes & expression.reads or raised & expression.events or unwritten:
            return frozenset()
    return frozenset(each for each in closing if not game.signatures[each.name].rules)


def _only_ends(action: t.Definition) -> bool:
    words = [step.word if isinstance(step, t.Control) else "" for step in action.body]
    return words in (["end phase"], ["end turn"]) and not action.said
