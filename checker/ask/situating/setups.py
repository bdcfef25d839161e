"""The parts of setup that a question about the start of play can do without.

To count a hand, nobody need try every way to pick the market, or see who holds the lowest trump.
"""

from __future__ import annotations

from ....grammar import tree as t
from ....grammar.model import Game
from .. import expressions as e
from .. import questions as q
from .flow import NEW_TURN

_CLOCK = frozenset({"turn", "phase", "over", "won", "out"})


def idle_setups(game: Game, question: q.Question) -> tuple[t.Definition, ...]:
    """Those whose work the answer never reads. None, unless they would make the search wider."""
    asked, tree = question.asked, game.tree
    if question.start != "setup" or question.after or not isinstance(asked, q.Value | q.Chance):
        return ()
    expression = asked.expression if isinstance(asked, q.Value) else asked.condition
    names = e.names_in(expression)
    terms = [tree.definitions[name] for name in names if name in tree.definitions]
    needed = names | tree.effects(*terms).reads
    afterwards = tree.effects(tree.definitions[NEW_TURN], *tree.nodes(t.Watcher))
    looks = any(isinstance(part, e.Look | e.Could) for part in e.parts(expression))
    if looks or needed & (_CLOCK | afterwards.writes):
        return ()
    mentioned = {name for rule in game.rules.values() for name in rule.mentions - {rule.name}}
    idle = []
    for setup in reversed(tree.of_kind("setup")):
        effects = tree.effects(setup)
        if effects.writes & needed or effects.controls or effects.grants or setup.name in mentioned:
            needed |= effects.reads
        else:
            idle.append(setup)
    spared = tree.effects(*idle)
    return tuple(idle) if "player" in spared.chooses or (spared.columns and spared.sets) else ()
