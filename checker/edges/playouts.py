"""Plays from setup that bring a few chosen cards together, with the deals going their way."""

from __future__ import annotations

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ...grammar.core import Entry, Position, Role, Site
from ..engine.interpreter import Choice, Step
from ..steer.decks import Decks
from ..steer.goal import Node
from .lab import Lab
from .trials import cost

Watcher = Callable[[Node, Step], None]  # sees each move that is tried, refused ones too

_TRIES = 4  # paths of an action, before the next is turned to
_USES = 12  # paths of an action, where all its uses are tried
_CLIMB = 40  # groups that are tried in the search for a legal one


class Director:
    def __init__(self, lab: Lab, rng: random.Random, watch: Watcher) -> None:
        self._lab, self._rng, self._watch = lab, rng, watch
        self._decks = Decks(lab.game, lab.interpreter)
        self._start = lab.origin
        self._shared = {z.id for z in lab.game.zones.values() if z.holder.form == "game"}
        self._piles = {z.id for z in lab.game.zones.values() if z.form == "pile"}
        self._invented = {card.kind for card in lab.game.cards if card.origin != "game"}
        self._passes: Counter[Entry] = Counter()  # above 0 for an action that mostly ends a phase
        self._starts: dict[frozenset[int], Position | None] = {}
        self._focus: Sequence[int] = ()
        self._liking: dict[object, float] = {}
        self._dealt: Counter[tuple[int, ...]] = Counter()
        self._idle: set[int] = set()
        self._picky = self._sparing = True
        self._late = 0  # a card that is kept in hand until the others have been at work

    def root(self, focus: Sequence[int]) -> Position | None:
        """Before setup, with legal decks that hold the cards."""
        missing = (
            frozenset(k for k in focus if not self._lab.game.cards[k - 1].copies) & self._invented
        )
        if missing not in self._starts:
            wanted = dict.fromkeys(range(self._lab.game.players), dict.fromkeys(sorted(missing), 1))
            scoped = self._lab.game.options.scope is not None
            self._starts[missing] = (
                self._start if scoped else self._decks.holding(self._start, wanted, None)
            )
        return self._starts[missing] or (None if missing else self._start)

    def under_any_readings(self, start: Position) -> Node:
        """They are picked at random, but often all are the first."""
        cells, varied = list(start), self._rng.random() < 0.8
        for array in (each.array for each in self._lab.game.ambiguities.values()):
            cells[array.offset] = self._rng.randint(
                array.low[0], (array.high if varied else array.low)[0]
            )
        return Node(tuple(cells))

    def play(self, node: Node, focus: Sequence[int], moves: int, uses: int) -> Iterator[Node]:
        """Each position on the way, until the cards have been used so often."""
        rng, lab = self._rng, self._lab
        self._focus, self._liking, self._dealt = focus, {}, Counter()
        self._picky = bool(focus) and rng.random() < 0.85
        self._sparing = rng.random() < 0.7
        self._late = rng.choice(focus) if focus and moves > 20 and rng.random() < 0.6 else 0
        early = rng.randrange(2, 12)
        seats = range(lab.game.players)
        self._idle = (
            {rng.choice(seats)} if len(seats) > 1 and moves > 20 and rng.random() < 0.3 else set()
        )
        for _ in range(moves):
            step = self._move(node)
            if step is None or step.position is None:
                return
            passed = any(node.position[cell] != step.position[cell] for cell in lab.clock)
            self._passes[step.entry] += 1 if passed else -1
            node = node.then(step._replace(notes=()))
            yield node
            uses, early = uses - self.uses_focus(step), early - self.uses_focus(step)
            self._late *= early > 0
            if uses <= 0 or node.position[lab.over]:
                return

    def every_use(self, node: Node, focus: Sequence[int]) -> Iterator[Node]:
        """Each action that can be taken with the chosen cards, and with no others if possible."""
        lab, self._focus, self._late = self._lab, focus, 0

        def narrow(choice: Choice) -> list[int]:
            if choice.site.role is Role.CHANCE or choice.site.group or not _shows_card(choice.site):
                return self._narrow(choice, False)[:1]
            liked = [o for o in choice.options if choice.shows(o)[0] in focus]
            others = [
                o
                for o in choice.options
                if o not in liked and choice.shows(o)[1] not in self._piles
            ]
            return liked + others[:1] or choice.options[: choice.site.role is not Role.ARGUMENT]

        for entry in lab.interpreter.entries(node.position):
            paths = lab.interpreter.successors(
                node.position, entry, narrow=narrow, trace=True, refused=True
            )
            for step in itertools.islice(paths, _USES if self._passes[entry] <= 0 else 0):
                lab.trials.work += cost(step)
                if step.refusals and step.refusals[0].role is Role.NEED:
                    self._watch(node, step)
                elif step.position is not None:
                    self._watch(node, step)
                    yield node.then(step._replace(notes=()))

    def uses_focus(self, step: Step) -> bool:
        chosen = (p for p in step.picks if p.site.role is Role.ARGUMENT and _shows_card(p.site))
        return any(
            p.values[0] in self._focus
            and p.values[1] not in self._shared
            and (not p.site.group or p.values[-1])
            for p in chosen
        )

    def _likes(self, thing: object, noise: float = 1.0) -> float:
        if thing not in self._liking:
            self._liking[thing] = self._rng.gauss(0, 1)
        return self._liking[thing] + self._rng.gauss(0, noise)

    def _move(self, node: Node) -> Step | None:
        entries = self._lab.interpreter.entries(node.position)
        idle = node.position[self._lab.clock[1]] in self._idle and self._rng.random() < 0.8
        patience = -9 if idle else 9 * (self._rng.random() < 0.93)
        entries.sort(key=lambda e: patience * (self._passes[e] > 0) - self._likes(e))
        for picky in (self._picky, False):
            for entry in entries:
                if (step := self._try(node, entry, picky)) is not None:
                    return step
        every = self._lab.interpreter.successors(node.position, trace=True)
        return next(every, None)

    def _try(self, node: Node, entry: Entry, picky: bool) -> Step | None:
        interpreter = self._lab.interpreter
        paths = interpreter.successors(
            node.position,
            entry,
            narrow=lambda choice: self._narrow(choice, picky),
            trace=True,
            refused=True,
            all_needs=True,
        )
        for step in itertools.islice(paths, _TRIES):
            self._lab.trials.work += cost(step)
            if any(site.role is not Role.NEED for site in step.refusals):
                continue
            if step.refusals and any(pick.site.group for pick in step.picks):
                return self._climb(node, step)
            self._watch(node, step)
            if step.position is not None:
                return step
        return None

    def _climb(self, node: Node, step: Step) -> Step | None:
        """Changes a group card by card, towards one that fewer needs refuse."""
        for _ in range(_CLIMB):
            free = [n for n, p in enumerate(step.picks) if p.site.group and len(p.options) > 1]
            if not free:
                break
            choices = list(step.choices)
            for at in self._rng.sample(free, min(len(free), self._rng.choice((1, 1, 2)))):
                choices[at] = self._rng.choice(
                    [o for o in step.picks[at].options if o != choices[at]]
                )
            planned = iter(choices)

            def choose(choice: Choice, planned: Iterator[int] = planned) -> int:
                option = next(planned, None)
                return option if option in choice.options else self._narrow(choice, False)[0]

            other = self._lab.interpreter.run(
                node.position, step.entry, choose, trace=True, all_needs=True
            )
            self._lab.trials.work += cost(other)
            if len(other.refusals) <= 2:
                self._watch(node, other)
            if other.position is not None:
                return other
            if len(other.refusals) <= len(step.refusals):
                step = other
        return None

    def _narrow(self, choice: Choice, picky: bool) -> list[int]:
        """The options from best liked to least; of all but arguments, just the best."""
        site, options, rng = choice.site, choice.options, self._rng
        if site.group:
            liked = choice.shows(options[0])[0] in self._focus
            return [options[min(len(options) - 1, rng.random() < (0.8 if liked else 0.5))]]
        if _shows_card(site):
            ordered = self._cards(choice, picky)
        elif site.role in (Role.FORK, Role.REFEREE) and rng.random() < 0.6:
            ordered = options[:1]
        else:
            ordered = rng.sample(options, min(len(options), _TRIES))
            if len(options) > 2 and rng.random() < 0.6:  # the ends of a range are where rules meet
                ordered.insert(0, options[-1 if rng.random() < 0.8 else 0])
        return list(dict.fromkeys(ordered)) if site.role is Role.ARGUMENT else ordered[:1]

    def _cards(self, choice: Choice, picky: bool) -> list[int]:
        shown = {option: choice.shows(option)[:3] for option in choice.options}
        rng, focus = self._rng, self._focus
        if choice.site.role is Role.CHANCE:
            liked = [o for o, card in shown.items() if card[0] in focus]
            if not liked or rng.random() < 0.1:
                return [rng.choice(choice.options)]
            best = min(liked, key=lambda o: self._dealt[shown[o]] + rng.random())
            if self._dealt[shown[best]] >= 2 and rng.random() < 0.3:
                return [rng.choice(choice.options)]
            self._dealt[shown[best]] += 1
            return [best]
        options = choice.options
        if picky and choice.site.role is Role.ARGUMENT:
            # Cards from the common stock cost something, so only the chosen ones are taken.
            options = [
                o for o in options if shown[o][1] not in self._shared or shown[o][0] in focus
            ]
            held = (o for o in options if shown[o][1] in self._piles - self._shared)
            kept = {o for o in held if shown[o][0] == self._late and rng.random() < 0.97}
            options = [o for o in options if o not in kept]
            if self._sparing and rng.random() < 0.9 and not self._on_sale(choice.cells):
                options = [
                    o for o in options if shown[o][1] not in self._piles or shown[o][0] in focus
                ]
        return sorted(options, key=lambda o: -self._likes(shown[o][0]) - 3 * (shown[o][0] in focus))

    def _on_sale(self, cells: Sequence[int]) -> bool:
        """Until the chosen cards have been acquired, others may be needed to pay for them."""
        return any(
            cells[zone.array.offset + kind - 1] for zone in self._lab.stock for kind in self._focus
        )


def _shows_card(site: Site) -> bool:
    return bool(site.types) and site.types[0].form == "card"
