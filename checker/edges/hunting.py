"""Looking for moves of one version that go differently in another."""

from __future__ import annotations

import itertools
import random
from collections import Counter, deque

from ...grammar.core import Role
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..search.settings import under_every_reading
from ..steer.goal import Node, Route
from .focus import Foci
from .playouts import Director
from .staging import Stage
from .topics import Topic
from .trials import named_cards
from .versions import Comparer

_COMPARISON = 1500  # in the units of `trials.cost`
_WIDEST = 300  # moves from one position, beyond which breadth first gets nowhere
_LOOKS = 3  # at moves with the same trace, when each is known to go differently


class Hunt:
    """Plays one version, and tries each new sort of move in the other."""

    def __init__(self, comparer: Comparer, seed: int) -> None:
        self._comparer, self._lab, self._rng = comparer, comparer.here, random.Random(seed)
        self._changed = {c.kind for c in self._lab.game.cards if c.name in comparer.cards}
        self._sorts: Counter[object] = Counter()
        self._staged = False
        self._leads: dict[frozenset[str], tuple[Route, bool]] = {}

    def run(self, effort: int, budget: Budget) -> dict[frozenset[str], tuple[Route, bool]]:
        """For each cause, the best play to it and whether that starts from a staged position."""
        lab, rng = self._lab, self._rng
        if lab.is_small and self._comparer.same_layout and self._sweep(effort // 10, budget):
            return self._leads
        director, stage = Director(lab, rng, self._watch), Stage(lab, rng)
        topics = [Topic("", cards=frozenset(self._comparer.cards))] * bool(self._changed)
        foci, began = [iter(Foci(lab, topics, rng)), iter(Foci(lab, (), rng))], lab.trials.work
        for number in range(effort // 500):
            if lab.trials.work - began >= effort // (6 if self._explained else 1) or budget.spent():
                break
            focus = next(foci[bool(self._comparer.rules) and number % 2])
            self._staged = stage.ready and number > 3 and number % 20 > 0
            start = stage.position(focus) if self._staged else director.root(focus)
            if start is None:
                continue
            root = director.under_any_readings(start)
            for node in director.every_use(root, focus) if self._staged else ():
                stage.observe(node.position, real=False)
            for node in director.play(root, focus, 5 if self._staged else 150, 40):
                stage.observe(node.position, real=not self._staged)
        return self._leads

    @property
    def _explained(self) -> bool:
        """Whether each change to the text has been seen to make a difference by itself."""
        alone = {name for cause in self._leads if len(cause) == 1 for name in cause}
        return bool(alone) and alone.issuperset(self._comparer.rules + self._comparer.cards)

    def _sweep(self, moves: int, budget: Budget) -> bool:
        """Breadth first through a small game. Whether that left nothing more to look for."""
        lab = self._lab
        starts = under_every_reading(lab.game, lab.origin)[0]
        waiting, seen = deque(map(Node, starts)), set(starts)
        while waiting and moves > 0 and not self._explained and not budget.spent():
            node = waiting.popleft()
            steps = list(itertools.islice(lab.interpreter.successors(node.position), _WIDEST + 1))
            if len(steps) > _WIDEST:
                return False
            moves -= len(steps) + 1
            for step in self._comparer.unmatched(node.position, steps):
                self._look(node, lab.trials.follow(node.position, step), differs=True)
            for step in steps:
                if step.position is not None and step.position not in seen:
                    seen.add(step.position)
                    waiting.append(node.then(step))
        return not waiting or self._explained

    def _watch(self, node: Node, step: Step) -> None:
        if step.position is not None:
            self._look(
                node,
                step,
                self._comparer.same_layout and self._comparer.strays(node.position, step),
            )

    def _look(self, node: Node, step: Step, differs: bool) -> None:
        """`differs` says that a quick comparison has already shown something."""
        sites = frozenset(note.site.id for note in step.notes if note.site.role is not Role.VALUE)
        read = (
            self._lab.game.ambiguities[n.site.subject]
            for n in step.notes
            if n.site.role is Role.READING
        )
        cards = self._changed.intersection(card[0] for card in named_cards(step))
        sort = (
            sites,
            frozenset(cards),
            frozenset((a.name, node.position[a.array.offset]) for a in read),
        )
        self._sorts[sort, differs] += 1
        if self._rng.random() * self._sorts[sort, differs] >= (
            _LOOKS if differs else 1 + len(cards)
        ):
            return
        self._lab.trials.work += _COMPARISON
        if parting := self._comparer.parting(node.position, step):
            known = self._leads.get(parting.cause)
            if known is None or (self._staged, node.depth + 1) < (known[1], len(known[0].steps)):
                self._leads[parting.cause] = node.then(step).route(), self._staged
