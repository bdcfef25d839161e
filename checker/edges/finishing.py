"""From a meeting that was stumbled on to an edge case that is fit to show."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...grammar.core import Position, Role
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..positions.table import kinds_in
from ..steer.goal import Goal, Node, Route
from .detect import meeting_of
from .keyword_meetings import cards_in_play, held_cards
from .keywords import mentions, traits
from .lab import Lab
from .meeting import Key, Meeting
from .plainness import Scene, plainer, swapped
from .playouts import Director
from .results import Described, Edge
from .rulings import ruling_lines
from .situation import smallest
from .survey import Lead
from .telling import Teller, cites_of, edge_id
from .topics import Topic, concerns_all

# Budgets, in moves played.
_SHORTENING = 300
_SHORT_WAY, _LONG_WAY = 1000, 7500
_STUMBLING = 200_000  # in the units of `trials.cost`
_LONG = 25  # moves, beyond which a straighter way is looked for
_STAND_INS = 8


class Finisher:
    def __init__(self, lab: Lab, topics: tuple[Topic, ...], seed: int, budget: Budget) -> None:
        self._lab, self._topics = lab, topics
        self._steering, self._budget = lab.steering(seed, budget), budget
        self._rng = random.Random(seed)
        self._verdicts: dict[object, bool] = {}
        numbers = (pair for pair in lab.notation.table.variables() if pair[0].type.form == "number")
        self._amounts = [variable.array.offset + holder for variable, holder in numbers]

    def edge(self, key: Key, plainest: Lead, played: Lead | None) -> Edge | None:
        self._verdicts.clear()
        lab = self._lab
        route = self._shortened(key, played.route(lab)) if played else None
        scene = _last(plainest.route(lab))
        odd = played is not None and played.oddness > plainest.oddness and not key.weak
        if route is None or odd or len(route.steps) > _LONG:
            scene = self._plain(key, scene)
            strictly, effort = (False, _LONG_WAY) if lab.stock else (True, _SHORT_WAY)
            steered = self._steer(key, scene, strictly, effort // (3 if route and lab.stock else 1))
            if steered and (route is None or strictly or len(steered.steps) < len(route.steps)):
                route = steered
        if route is None or (len(route.steps) > _LONG and not lab.stock):
            routes = filter(None, (route, self._stumble(key, scene)))
            route = min(routes, key=lambda each: len(each.steps), default=None)
        route = route or self._steer(
            key, scene, False, _LONG_WAY * 2 if key.level == "readings" else _LONG_WAY // 3
        )
        return self._written(key, route or Route(scene[0], (scene[1],)), route is not None)

    def _find(self, key: Key, before: Position, step: Step) -> Meeting | None:
        meeting = meeting_of(self._lab, key, before, step)
        wanted = meeting is not None and concerns_all(self._lab, self._topics, before, meeting)
        return meeting if wanted else None

    def _seems(self, key: Key, before: Position, model: Step) -> bool:
        """A guess from the last move with the same trace and cards, which spares most trials."""
        lab = self._lab
        if model.entry not in lab.interpreter.entries(before):
            return False
        step = lab.trials.follow(before, model)
        if any(site.role is not Role.NEED for site in step.refusals):
            return False
        if key.level == "moves":  # the later move may turn on anything
            return self._find(key, before, step) is not None
        held = held_cards(lab, before, step).values()
        sort = (
            frozenset(note.site.id for note in step.notes),
            tuple(held),
            tuple(sorted(cards_in_play(lab, before))),
            tuple(before[each.array.offset] for each in lab.game.ambiguities.values()),
            tuple(len(pick.options) for pick in step.picks if pick.site.role is Role.PLAYER),
            step.position is not None and before[lab.clock[1]] == step.position[lab.clock[1]],
        )
        # What a move does with a rule switched off may turn on numbers that its own trace hides.
        amounts = tuple(before[cell] for cell in self._amounts) if key.level == "readings" else ()
        if (sort, amounts) not in self._verdicts:
            self._verdicts[sort, amounts] = self._find(key, before, step) is not None
        return self._verdicts[sort, amounts]

    def _smallest(self, key: Key, scene: Scene) -> Scene:
        lab, (before, step) = self._lab, scene
        if step.entry.kind == "setup":
            return scene
        whole = [flag for flag in lab.flags if flag.name in key.second[1:]]

        def ends_game(position: Position) -> bool:
            after = lab.trials.follow(position, step).position
            return after is not None and bool(after[lab.over])

        ending = ends_game(before)
        for test in (self._seems, self._find):

            def shows(at: Position, test: Callable[[Key, Position, Step], object] = test) -> bool:
                return bool(test(key, at, step)) and ends_game(at) <= ending

            small = smallest(lab.notation, before, shows, whole)
            if self._find(key, small, step):
                return small, lab.trials.follow(small, step)
        return scene

    def _stumble(self, key: Key, scene: Scene) -> Route | None:
        """Directed plays with the scene's cards, where steering sees no way to their state."""
        lab, goal = self._lab, self._goal(key, scene, strictly=False)
        found: list[Route] = []

        def watch(node: Node, step: Step) -> None:
            if not found and goal.passes(node.position, step):
                route = node.then(step).route()
                found.extend([route] if self._find(key, *_last(route)) else [])

        fixtures = cards_in_play(lab, lab.notation.plain())
        hands = (
            p for p in lab.notation.table.places if p[0] in lab.sources and p[0] not in lab.stock
        )
        held = [card.kind for place in hands for card in lab.notation.table.cards(scene[0], *place)]
        cast = dict.fromkeys([*_cards(lab, *scene), *cards_in_play(lab, scene[0]), *held])
        focus = [kind for kind in cast if kind not in fixtures]
        director, limit = (
            Director(lab, self._rng, watch),
            lab.trials.work + _STUMBLING * (1 if key.level == "moves" else 2),
        )
        cells = list(director.root(focus) or ())
        for each in lab.game.ambiguities.values() if cells else ():
            cells[each.array.offset] = scene[0][each.array.offset]
        while cells and not found and lab.trials.work < limit and not self._budget.spent():
            lab.trials.work += 100
            extra = [self._rng.randint(1, len(lab.game.cards))] if lab.game.cards else []
            for _ in director.play(Node(tuple(cells)), focus + extra, 120 if lab.stock else 60, 16):
                if found:
                    return self._shortened(key, found[0])
        return self._shortened(key, found[0]) if found else None

    def _plain(self, key: Key, scene: Scene) -> Scene:
        return plainer(self._lab, self._smallest(key, scene), partial(self._find, key))

    def _goal(self, key: Key, scene: Scene, strictly: bool) -> Goal:
        """`strictly` asks for the very cards of the scene, and the same sides of its forks."""
        lab, model = self._lab, scene[1]
        cast, forks = _cards(lab, *scene), _forks(model)

        def test(before: Position, step: Step) -> bool:
            if bool(step.refusals) != bool(model.refusals):
                return False
            # The trials cost many moves, so most steps are turned away by their cards.
            ours, theirs = _picked(step), _picked(model)
            if not step.refusals and (ours != theirs if strictly else theirs and not ours & theirs):
                return False
            if strictly and not step.refusals and _forks(step) > forks:
                return False
            if step.refusals and (step.refusals[0] not in model.refusals or not ours <= theirs):
                return False
            step = model if step.refusals else step
            if not self._seems(key, before, step):
                return False
            return not strictly or _cards(lab, before, lab.trials.follow(before, step)) == cast

        return Goal(test, entries=(model.entry.name,), refused=bool(model.refusals))

    def _steer(self, key: Key, scene: Scene, strictly: bool, effort: int) -> Route | None:
        goal = self._goal(key, scene, strictly)
        guided = replace(goal, guides=scene[:1], choices=(scene[1].choices,))
        route = self._steering.reach(guided, effort)
        return route and self._checked(key, route, goal, scene[1])

    def _shortened(self, key: Key, route: Route) -> Route:
        goal = self._goal(key, _last(route), strictly=False)
        shorter = self._steering.shorten(route, goal, _SHORTENING)
        return self._checked(key, shorter, goal, route.steps[-1]) or route

    def _checked(self, key: Key, route: Route, goal: Goal, model: Step) -> Route | None:
        route = self._steering.plainer(route, goal)
        if model.refusals:  # steering stops at the first need that fails, before all is chosen
            whole = self._lab.trials.follow(route.positions[-1], model)
            route = Route(route.start, (*route.steps[:-1], whole))
        return route if self._find(key, *_last(route)) else None

    def _written(self, key: Key, route: Route, reached: bool) -> Edge | None:
        lab, notation, game = self._lab, self._lab.notation, self._lab.game
        before, step = self._smallest(key, _last(route))
        played, meeting = self._find(key, *_last(route)), self._find(key, before, step)
        if played is None or meeting is None:
            return None
        teller = Teller(lab, before, meeting)
        title, rules = teller.title, teller.rules()
        steps = [*route.steps[:-1], *(played.outcome.steps if played.outcome.legal else ())]
        steps += [played.sequel[1]] if played.sequel and played.sequel[1].position else []
        in_setup = step.entry.kind == "setup"
        position = "setup" if in_setup else notation.write_position(before, teller.readings)
        cases = "".join(f" {c.case[0].upper()}{c.case[1:]}: {c.happens}." for c in teller.contrasts)
        return Edge(
            id=edge_id(key),
            between=tuple(part[0] for part in (key.first, key.second) if part),
            relation=key.relation,
            rules=tuple(rules),
            cites=cites_of(game, rules),
            verdict="open" if teller.findings else "settled",
            findings=tuple(teller.findings),
            title=title,
            summary=f"{title} {teller.move}: {teller.happens}.{cases}",
            evidence="reached" if reached else "possible",
            position=position,
            move=teller.move,
            happens=teller.happens,
            contrasts=tuple(teller.contrasts),
            alike={}
            if in_setup or key.level == "readings"
            else self._alike(key, (before, step), rules),
            invented=tuple(c.name for c in game.cards if c.origin != "game" and c.name in position),
            play=notation.write_play(route.start, steps) if reached else None,
            _moves=described(lab, route.start, steps) if reached else (),
            _ruling=() if in_setup else ruling_lines(lab, before, meeting),
        )

    def _alike(self, key: Key, scene: Scene, rules: list[str]) -> dict[str, tuple[str, ...]]:
        """For each card that the rules single out, the others that do just as it does."""
        lab, game = self._lab, self._lab.game
        kinds = list(dict.fromkeys([*_cards(lab, *scene), *cards_in_play(lab, scene[0])]))
        found = {}
        for card in (game.cards[kind - 1] for kind in kinds[:3]):
            spoken = {
                t for t in traits(game, card) if any(mentions(game.rules[r], t) for r in rules)
            }
            others = [c for c in game.cards if c.kind not in kinds and c.origin == "game"]
            others = [other for other in others if spoken and spoken <= set(traits(game, other))]
            same = [
                other.name
                for other in (others if len(others) <= _STAND_INS * 2 else ())
                if (trial := swapped(lab, scene, card.kind, other.kind))
                and meeting_of(lab, key, *trial)
            ]
            if same:
                found[card.name] = tuple(same)
        return found


def described(lab: Lab, start: Position, steps: Sequence[Step]) -> Described:
    return tuple(
        (move, tuple(changes)) for move, changes in lab.notation.describe_play(start, steps)
    )


def _last(route: Route) -> Scene:
    return route.positions[-1], route.steps[-1]


def _cards(lab: Lab, before: Position, step: Step) -> Counter[int]:
    return kinds_in(list(held_cards(lab, before, step).values()))


def _picked(step: Step) -> set[int]:
    """The kinds of card that players choose in it."""
    picks = (p for p in step.picks if p.site.role in (Role.ARGUMENT, Role.PLAYER) and p.site.types)
    cards = (
        p for p in picks if p.site.types[0].form == "card" and (not p.site.group or p.values[-1])
    )
    return {pick.values[0] for pick in cards}


def _forks(step: Step) -> int:
    return sum(
        pick.site.role is Role.FORK and pick.option != pick.options[0] for pick in step.picks
    )
