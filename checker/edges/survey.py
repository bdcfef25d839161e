"""Watching directed plays, and keeping the shortest for each way in which rules meet."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...grammar.core import Position, Role
from ...grammar.model import Options
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..positions.table import kinds_in
from ..steer.goal import Node, Route
from .combos import Loops, lap_name
from .detect import meetings
from .focus import Foci
from .graph import ACTIVE
from .keyword_meetings import cards_in_play, held_cards
from .lab import Lab
from .meeting import Key, Level
from .plainness import oddness
from .playouts import Director
from .staging import Stage
from .topics import Topic, concerns_all
from .trials import cost

Moves = tuple[tuple[int, tuple[int, ...]], ...]  # each move's entry, and its choices

_MOVES, _USES = 70, 14  # a play ends after so many moves, or so many with its chosen cards
_LONG_MOVES, _LONG_EVERY = 300, 12
_PATIENCE = (
    100_000,
    3,
)  # a small game is left after so much work, plus so many times that to its last news
_BRANCHES = 1
_SCENES, _SCENE = 4, 8  # staged positions for each choice of cards, and moves from each
_REAL = 0.25  # the share of the work that goes to plays from setup
# A sort of move is looked into again only while its level is within its share of the work.
_SHARES: dict[Level, float] = {"keywords": 0.3, "rules": 0.15, "moves": 0.15, "readings": 0.03}
_AGAIN: dict[Level, int] = {"keywords": 2, "rules": 2, "moves": 30, "readings": 3}
_TRIES = 40  # moves in which a pair of rules is tried, after which it is tried less and less


@dataclass(frozen=True, slots=True)
class Lead:
    """A play, in a form that can pass between processes. Its last move may be a refused one."""

    options: Options
    start: Position
    moves: Moves
    staged: bool = False  # it starts from a position that was made up
    oddness: int = 0

    def route(self, lab: Lab) -> Route:
        position, steps = self.start, []
        for entry, choices in self.moves:
            planned = iter(choices)
            step = lab.interpreter.run(
                position,
                lab.game.program.entries[entry],
                lambda choice, planned=planned: next(planned, choice.options[0]),  # type: ignore[misc]
                all_needs=True,
            )
            steps.append(step)
            position = step.position or position
        return Route(self.start, tuple(steps))

    @property
    def cost(self) -> tuple[int, ...]:
        return len(self.options.cards), self.oddness, self.staged, len(self.moves)


def lead_of(lab: Lab, route: Route, staged: bool = False) -> Lead:
    entries = lab.game.program.entries
    moves = tuple((entries.index(step.entry), step.choices) for step in route.steps)
    return Lead(lab.game.options, route.start, moves, staged)


@dataclass(slots=True)
class Survey:
    leads: dict[Key, Lead] = field(default_factory=dict)  # the plainest
    played: dict[Key, Lead] = field(default_factory=dict)  # the shortest from setup
    seen: Counter[Key] = field(default_factory=Counter)  # in how many moves
    at_work: Counter[frozenset[str]] = field(default_factory=Counter)  # moves, by their rules
    loops: dict[frozenset[tuple[str, int]], tuple[Lead, int]] = field(default_factory=dict)
    endless: set[frozenset[tuple[str, int]]] = field(default_factory=set)  # of those loops
    wins: list[Lead] = field(default_factory=list)
    moves: int = 0

    def keep(self, key: Key, lead: Lead) -> None:
        if key not in self.leads or lead.cost < self.leads[key].cost:
            self.leads[key] = lead
        known = self.played.get(key)
        if not lead.staged and (known is None or len(lead.moves) < len(known.moves)):
            self.played[key] = lead

    def add(self, other: Survey) -> None:
        for key, lead in (*other.leads.items(), *other.played.items()):
            self.keep(key, lead)
        self.seen += other.seen
        self.at_work += other.at_work
        for name, loop in other.loops.items():
            if name not in self.loops or loop[0].staged < self.loops[name][0].staged:
                self.loops[name] = loop
        self.endless |= other.endless
        self.wins += other.wins
        self.moves += other.moves


@dataclass(slots=True)
class _Sort:
    """Moves that look alike: the same rules at work, and the same keywords at hand."""

    times: int = 0
    depth: tuple[bool, int] = (True, 10**9)  # of the shortest play whose last move was looked into
    keys: set[Key] = field(default_factory=set)


class Surveyor:
    def __init__(
        self, lab: Lab, topics: tuple[Topic, ...], seed: int, budget: Budget, only: Level | None
    ) -> None:
        self._lab, self._topics, self._budget = lab, topics, budget
        self._one_will_do = only is not None
        with_rules = [topic.keyword and lab.keywords[topic.name].own for topic in topics]
        self._only = only or ("keywords" if len(topics) == 2 and all(with_rules) else None)
        self._rng = random.Random(seed)
        self._director = Director(lab, self._rng, self._watch)
        self._loops = Loops(lab)
        self._survey = Survey()
        self._sorts: dict[object, _Sort] = {}
        self._tries: Counter[object] = Counter()
        self._stage, self._staged = Stage(lab, self._rng, topics), False
        self._spent: Counter[str] = Counter()
        self._began = 0
        self._keyworded = {name for keyword in lab.keywords.values() for name in keyword.rules}
        self._asked = {kind for topic in topics if topic.by_card for kind in topic.kinds(lab)}

    def run(self, effort: int, staging: bool) -> Survey:
        """`effort` is in the units of `trials.cost`."""
        lab, survey = self._lab, self._survey
        self._began, last_news, rich = lab.trials.work, 0, list[tuple[int, ...]]()
        for number, focus in enumerate(Foci(lab, self._topics, self._rng)):
            spent = lab.trials.work - self._began + 200 * number
            if spent >= effort or (self._one_will_do and survey.leads) or self._budget.spent():
                break
            if spent > _PATIENCE[0] + _PATIENCE[1] * last_news and lab.is_small:
                break
            self._budget.report("playing", spent, effort)
            if rich and number % 3 == 0:  # cards that showed something new may show more
                focus = rich.pop()
            known, work = len(survey.leads) + len(survey.loops), lab.trials.work
            self._staged = (
                staging
                and self._stage.ready
                and self._spent["real"] > _REAL * (1 + (self._only == "readings")) * spent
            )
            if self._staged:
                self._act_out(focus)
            else:
                self._play(focus, brief=not staging and number % 3 > 0)
                self._spent["real"] += lab.trials.work - work
            if len(survey.leads) + len(survey.loops) > known:
                rich.append(focus)
                last_news = spent
        for sort in self._sorts.values():
            survey.seen.update(dict.fromkeys(sort.keys, sort.times))
        return survey

    def _play(self, focus: tuple[int, ...], brief: bool) -> None:
        """From setup, and then on again from a few places where the cards were in use."""
        if self._only == "readings" and self._tries["plays"] % 2:
            focus = ()  # the chosen cards may crowd out the variety that a rule asks for
        director, start = self._director, self._director.root(focus)
        self._tries["plays"] += 1
        long = self._tries["plays"] % _LONG_EVERY == 0 and self._only != "keywords"
        moves, uses = (_LONG_MOVES, _LONG_MOVES) if long else (_MOVES // (1 + 2 * brief), _USES)
        lively = (
            self._follow(
                director.play(self._director.under_any_readings(start), focus, moves, uses)
            )
            if start
            else []
        )
        for node in self._rng.sample(lively, min(_BRANCHES, len(lively))):
            self._follow(director.play(node, focus, _SCENE, _USES))

    def _act_out(self, focus: tuple[int, ...]) -> None:
        for scene in range(_SCENES):
            if (start := self._stage.position(focus)) is not None:
                root = self._director.under_any_readings(start)
                after = self._follow(self._director.every_use(root, focus), own=True)
                node = self._rng.choice(after or [root])
                self._follow(self._director.play(node, focus, 2 if after else _SCENE // 2, _SCENE))
                for node in (
                    self._loops.search(root, focus)
                    if len(after) > 1 and (scene == 0 or self._lab.is_small or self._topics)
                    else ()
                ):
                    self._lab.trials.work += 60
                    self._arrive(node)

    def _follow(self, play: Iterator[Node], own: bool = False) -> list[Node]:
        """The positions before each use of the chosen cards, or with `own` those after."""
        lively = []
        for node in play:
            self._arrive(node)
            self._stage.observe(node.position, real=not self._staged)
            if node.parent and node.step and self._director.uses_focus(node.step):
                lively.append(node if own else node.parent)
        return lively

    def _arrive(self, node: Node) -> None:
        lab, survey = self._lab, self._survey
        won = lab.game.variable("won", "player").array
        if any(node.position[won.offset : won.offset + won.size]):
            if not self._staged and (not survey.wins or node.depth < len(survey.wins[0].moves)):
                survey.wins[:] = [lead_of(lab, node.route())]
        elif found := self._loops.lap_ending_at(node):
            start, lap = found
            name = lap_name(lap)
            self._tries[name, self._staged] += 1
            if self._tries[name, self._staged] <= 3 and not any(
                (known == name or (known < name and known in survey.endless))
                and lead.staged <= self._staged
                for known, (lead, _) in survey.loops.items()
            ):
                laps = self._loops.repeat(start.position, lap)
                if laps and (laps.endless or len(lap) > 1):
                    survey.endless |= {name} if laps.endless else set()
                    survey.loops[name] = lead_of(lab, node.route(), self._staged), len(lap)

    def _watch(self, node: Node, step: Step) -> None:
        lab, survey, before = self._lab, self._survey, node.position
        survey.moves += 1
        if step.cut is not None or len(step.refusals) > 2:
            return
        rules = frozenset(n.site.rules[0] for n in step.notes if n.site.role in ACTIVE)
        survey.at_work[rules.union(*(site.rules for site in step.refusals))] += 1
        for level, signature in self._signatures(before, step, rules):
            if self._only not in (None, level):
                continue
            sort = self._sorts.setdefault((level, signature), _Sort())
            sort.times += 1
            room = self._only is not None or self._spent[level] <= _SHARES[level] * (
                lab.trials.work - self._began
            )
            nearer = bool(sort.keys) and (self._staged, node.depth + 2) < sort.depth
            fresh = sort.times == 1 and (room or step.position is not None)
            if fresh or (room and (nearer or self._rng.random() * sort.times < _AGAIN[level])):
                sort.depth = min(sort.depth, (self._staged, node.depth))
                work, judged = lab.trials.work, lab.judge.spent
                sort.keys.update(self._look_into(node, step, level))
                lab.trials.work += (lab.judge.spent - judged) * cost(step)
                self._spent[level] += lab.trials.work - work

    def _look_into(self, node: Node, step: Step, level: Level) -> Iterator[Key]:
        lab, survey = self._lab, self._survey

        def wanted(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
            if level == "readings" and self._one_will_do:
                return first[0] == self._topics[0].name
            return level != "rules" or self._is_due((first, second, step.entry.name), _TRIES)

        for meeting in meetings(lab, node.position, step, (level,), wanted):
            if concerns_all(lab, self._topics, node.position, meeting):
                lead = lead_of(lab, node.then(meeting.outcome.steps[0]).route(), self._staged)
                survey.keep(
                    meeting.key, replace(lead, oddness=oddness(lab, node.position, meeting))
                )
                yield meeting.key

    def _is_due(self, thing: object, always: int) -> bool:
        self._tries[thing] += 1
        return self._rng.random() * self._tries[thing] < always * (1 + 3 * bool(self._topics))

    def _signatures(
        self, before: Position, step: Step, rules: frozenset[str]
    ) -> Iterator[tuple[Level, object]]:
        """For each sort of meeting, what makes this move like another."""
        lab, name = self._lab, step.entry.name
        held = held_cards(lab, before, step).values()
        asked = self._asked.intersection([*cards_in_play(lab, before), *(c.kind for c in held)])
        base = name, tuple(site.id for site in step.refusals), frozenset(asked)
        faults = frozenset(n.site.id for n in step.notes if n.site.role is Role.FAULT)
        cards = frozenset(
            (
                lab.keywords_on[card.kind],
                frozenset(lab.keywords_on[kind] for kind in kinds_in([card])),
                frozenset(variable.name for variable, _ in card.state if variable in lab.flags),
            )
            for card in held
            if card.stacks
            or lab.keywords_on[card.kind]
            or any(v in lab.flags for v, _ in card.state)
        )
        borne = Counter(
            k for kind in set(cards_in_play(lab, before)) for k in lab.keywords_on[kind]
        )
        twins = any(count > 1 for count in borne.values())
        if cards or twins or rules & self._keyworded:
            yield "keywords", (base, rules & self._keyworded, cards, twins)
        if len(step.refusals) < 2:
            yield "rules", (base, rules, faults)
        if step.position is not None:
            marks = (n.site for n in step.notes if n.site.role in (Role.RAISED, Role.READING))
            subjects = frozenset(site.subject for site in marks)
            crowd = min(3, len(cards_in_play(lab, before)))
            self._tries[name] += 1
            rare = self._tries[name] * 20 < self._survey.moves  # so each card is worth a look
            first = [card.kind for card in held][:rare]
            yield "moves", (base, subjects.difference(lab.game.ambiguities), crowd, *first)
            if not subjects.isdisjoint(lab.game.ambiguities):
                yield "readings", (base, subjects, rules)
