"""Fuzzing a game, and making trials of each new sort of move to see which rules meet in it."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...grammar.core import Entry, Position, Role
from ...grammar.model import Options
from ..engine.budget import Budget
from ..engine.cards import named_kind
from ..engine.interpreter import Step
from ..positions.table import kinds_in
from ..search.fuzzer import Find, Fuzzer
from ..search.mimic import first_option
from ..search.routes import Play, Route
from .analysis import Analysis
from .combos import LapName, Loops
from .head_starts import head_starts
from .labels import keyword_labels, text_labels
from .meetings import Key, Level, Meeting, meetings
from .trials import AT_WORK, cost, named_cards, text_begun

# Together these would have too many sorts of move to try.
Aim = Literal["keywords", "gained cards", "rules"]

# Of the interpreter's work. What one level leaves goes to the next.
_SHARES: dict[Level, float] = {"readings": 0.1, "rules": 0.25, "cards": 0.1, "moves": 0.3}
_LOOPS, _LEAST_FOR_LOOPS = 0.1, 150_000
_STALE: dict[Level, int] = {"keywords": 25, "cards": 2, "rules": 4, "moves": 8}
_RIVALS, _RIVALS_SHARE = 12, 0.2  # moves in which two rival rules are tried
_AGAIN = 3  # moves that look alike, and are tried all the same
_LAP_MOVES = 60  # tried from one position in search of a lap
_COMPANY = 4  # other cards with text on the table, which a lap may use too
_HEAD_START_MOVES = 10
_SAMPLES, _TRAP_SAMPLES = 100, 300


@dataclass(frozen=True, slots=True)
class Lead:
    """A play whose last move, which may be a refused one, shows something."""

    options: Options
    play: Play
    oddness: int = 0  # how much a reader must take in besides
    staged: bool = False  # it starts from a position that was made up

    @property
    def cost(self) -> tuple[int, ...]:
        return self.staged, len(self.options.cards), self.oddness + len(self.play.moves) // 4


@dataclass(slots=True)
class Survey:
    leads: dict[Key, Lead] = field(default_factory=dict)
    seen: Counter[Key] = field(default_factory=Counter)  # in how many moves
    loops: dict[tuple[LapName, bool], tuple[Lead, int]] = field(default_factory=dict)
    wins: list[Lead] = field(default_factory=list)
    samples: list[Position] = field(default_factory=list)
    moves: int = 0

    def keep(self, key: Key, lead: Lead) -> None:
        if key not in self.leads or lead.cost < self.leads[key].cost:
            self.leads[key] = lead

    def add(self, other: Survey) -> None:
        for key, lead in other.leads.items():
            self.keep(key, lead)
        self.seen += other.seen
        self.loops = other.loops | self.loops
        self.wins += other.wins
        self.samples += other.samples
        self.moves += other.moves


def fuzzer_of(analysis: Analysis, seed: int, budget: Budget, of_keywords: bool = False) -> Fuzzer:
    """It tells moves apart by the rules and card texts at work, or just by what keywords do."""
    game, start = analysis.game, analysis.notation.start()
    names = {name for name, rule in game.rules.items() if rule.kind in ("rule", "phrase")}
    names = analysis.rules_of(analysis.keywords) if of_keywords else names
    watch = [
        site
        for site in game.program.sites
        if site.role in (*AT_WORK, Role.BEGIN) and site.rules[0] in names
        if site.role is not Role.BEGIN or game.rules[site.rules[0]].kind != "rule"
    ]
    labels = keyword_labels(analysis) if of_keywords else text_labels(analysis)
    given = None if start == game.program.blank() else start
    return Fuzzer(game, seed, budget, given, watch, labels, None, analysis.interpreter)


class Surveyor:
    def __init__(self, analysis: Analysis, aim: Aim, seed: int, budget: Budget) -> None:
        self._analysis, self._aim, self._budget = analysis, aim, budget
        self._of_keywords = aim == "keywords"
        self._fuzzer = fuzzer_of(analysis, seed, budget, self._of_keywords)
        self._survey = Survey()
        self._steps: dict[int, Step] = {}
        self._shortest: dict[frozenset[str], int] = {}  # the play that shows a pair
        self._tries: Counter[Hashable] = Counter()
        self._stale: Counter[Hashable] = Counter()  # meetings of a pair since its last new one

    def run(self, groups: Sequence[Sequence[int]], moves: int, work: int) -> Survey:
        """`moves` are the fuzzer's, and `work` is the interpreter's, as `cost` counts it."""
        analysis, fuzzer, survey = self._analysis, self._fuzzer, self._survey
        if self._aim == "gained cards":
            self._look_at_gained_cards(moves, work)
            return survey
        fuzzer.run(moves // 4 if groups else moves)
        for number, group in enumerate(groups if not fuzzer.complete else ()):
            self._budget.report("playing", number, len(groups))
            fuzzer.run(moves * 3 // 4 // len(groups), self._starts(group), group)
        finds = fuzzer.finds()
        survey.moves, survey.samples = fuzzer.moves, fuzzer.samples(_SAMPLES)
        survey.wins = [Lead(analysis.game.options, f.play) for f in finds if f.what == "win"][:1]
        doubts = [find for find in finds if find.site in analysis.judge.causes]
        doubts.sort(key=lambda find: find.what != "fork")
        shares: dict[Level, float] = {"keywords": 1.0} if self._of_keywords else _SHARES
        ordered = varied(find for find in finds if find.what == "signature")
        for find in (each for each in finds if each.what == "stuck"):
            self._look_at_refusals(find)
        self._look_for_traps(shares)
        end = analysis.trials.work + int(work * _RIVALS_SHARE) * (not self._of_keywords)
        self._look_at_rivals(ordered, end)
        end = 0
        for level, share in shares.items():
            end = max(end, analysis.trials.work) + int(work * share)
            for find in self._until(end, self._due(level, doubts, ordered)):
                self._look(level, find)
        if len(analysis.topics) < 2 and not self._of_keywords:
            # A lap more often starts by using a card on the table than by putting one there.
            fields = {name for name, zone in analysis.game.zones.items() if zone.form == "field"}
            ordered.sort(key=lambda find: bool(fields & analysis.influence.writes(find.entry.name)))
            end = max(end, analysis.trials.work) + max(_LEAST_FOR_LOOPS, int(work * _LOOPS))
            self._look_for_loops(self._until(end, ordered))
        return survey

    def _look_at_gained_cards(self, moves: int, work: int) -> None:
        """Play is slow to bring together cards that must first be gained, so they are dealt."""
        analysis, fuzzer = self._analysis, self._fuzzer
        deals = head_starts(analysis, fuzzer.starts)
        for group, start in deals:
            fuzzer.run(moves // len(deals), [start], group, _HEAD_START_MOVES)
        self._survey.moves = fuzzer.moves
        finds = [(find.sites, find) for find in fuzzer.finds() if find.what == "signature"]
        finds.sort(key=lambda each: len(each[0]))
        simplest = (find for sites, find in finds if self._is_due(sites, 2 * _AGAIN))
        for find in self._until(analysis.trials.work + work, simplest):
            cards = {card[0] for card in named_cards(self._step(find))} & analysis.texts.keys()
            if len(cards) > 1 and self._is_due(frozenset(cards), 2 * _AGAIN):
                self._look("cards", find)

    def _starts(self, group: Sequence[int]) -> list[Position]:
        """With legal decks that hold those of the cards that no list has of itself."""
        game, fuzzer = self._analysis.game, self._fuzzer
        new = {kind: 1 for kind in group if game.cards[kind - 1].origin != "game"}
        wanted = dict.fromkeys(range(game.players), new)
        starts = (
            fuzzer.decks.holding(start, wanted, None) for start in fuzzer.starts[: 2 * bool(new)]
        )
        return [start for start in starts if start]

    def _until(self, end: int, finds: Iterable[Find]) -> Iterator[Find]:
        trials = self._analysis.trials
        return itertools.takewhile(lambda _: trials.work < end and not self._budget.spent(), finds)

    def _step(self, find: Find) -> Step:
        if find.move not in self._steps:
            self._steps[find.move] = step = find.step(trace=True)
            self._analysis.trials.work += cost(step)
        return self._steps[find.move]

    def _due(self, level: Level, doubts: list[Find], signatures: list[Find]) -> Iterator[Find]:
        """The moves that are worth trials at this level."""
        analysis = self._analysis
        role = Role.READING if level == "readings" else Role.FAULT
        for find in doubts if level != "moves" else ():
            site = find.site
            if level == "readings" and site and frozenset([site.subject]) in self._shortest:
                continue  # or the ambiguities that come up first would take all the work
            rivals = site and site.role is role and (level != "rules" or len(set(site.rules)) > 1)
            yield from [find] * bool(rivals and self._is_due((level, site, find.what), 4))
        if level == "readings" or (level == "cards" and not analysis.texts and not analysis.topics):
            return
        for find in signatures:
            sites = find.sites
            refused = any(site.role is Role.NEED for site in sites)
            rules = frozenset(s for s in sites if s.role in AT_WORK or s.role is Role.NEED)
            if analysis.topics:
                due = self._has_asked_cards(find)
            elif level == "rules":
                due = self._is_due((level, rules), 2 * _AGAIN)
            else:
                due = not refused or level != "moves"
            yield from [find] * due

    def _has_asked_cards(self, find: Find) -> bool:
        analysis = self._analysis
        present = {*analysis.in_play(find.before), *map(named_kind, self._step(find).picks)}
        return all(
            party.kinds & present for party in analysis.asked if party.kinds and not party.own
        )

    def _is_due(self, sort: Hashable, most: int) -> bool:
        self._tries[sort] += 1
        return self._tries[sort] <= most

    def _look(
        self,
        level: Level,
        find: Find,
        refused: Step | None = None,
        only: frozenset[str] | None = None,
    ) -> None:
        """At the find's last move, or at a move that is refused after it."""
        analysis, survey, step = self._analysis, self._survey, refused or self._step(find)
        before = self._step(find).position if refused else find.before
        assert before is not None

        def wanted(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
            names, site = frozenset(first + second), find.site
            if only is not None:
                return names <= only
            if site is not None and level in ("rules", "readings"):
                return names <= {site.subject, *site.rules} and self._stale[names, None] < _AGAIN
            sooner = 3 * find.length < 2 * self._shortest.get(names, 0)
            return bool(refused) or sooner or self._stale[names, step.entry] < _STALE[level]

        judged = analysis.judge.spent
        for meeting in meetings(analysis, before, step, (level,), wanted):
            names = frozenset(meeting.key.first + meeting.key.second)
            for pair in ((names, step.entry), (names, None)):
                self._stale[pair] = self._stale[pair] + 1 if meeting.key in survey.seen else 0
            self._shortest[names] = min(find.length, self._shortest.get(names, find.length))
            survey.seen[meeting.key] += find.hits
            play, last = find.play, meeting.outcome.steps[0]
            moves = play.moves if refused else play.moves[:-1]
            ending = analysis.game.program.entries.index(last.entry), last.choices
            odd = _oddness(analysis, meeting) + 10 * (not find.clean)
            play, staged = Play(play.start, (*moves, ending)), self._aim == "gained cards"
            survey.keep(meeting.key, Lead(analysis.game.options, play, odd, staged))
        analysis.trials.work += (analysis.judge.spent - judged) * cost(step) // 2

    def _look_at_rivals(self, finds: Iterable[Find], end: int) -> None:
        """Some are both at work only in busy moves, so the pairs take turns, the rarest first."""
        moves: dict[frozenset[str], list[Find]] = {}
        for find in finds:
            names = {site.rules[0] for site in find.sites if site.role in AT_WORK}
            for rivals in filter(names.issuperset, self._analysis.rivals):
                moves.setdefault(frozenset(rivals), []).append(find)
        for turn in range(_RIVALS):
            for pair in sorted(
                moves.keys() - self._shortest, key=lambda p: (len(moves[p]), sorted(p))
            ):
                for find in self._until(end, moves[pair][turn : turn + 1]):
                    self._look("rules", find, only=pair)

    def _look_at_refusals(self, find: Find) -> None:
        stuck = self._step(find).position
        for step in self._analysis.trials.moves(stuck, 3)[0] if stuck else ():
            for level in ("keywords", "cards", "rules") if step.refusals else ():
                self._look(level, find, step)

    def _look_for_traps(self, levels: Collection[Level]) -> None:
        """A trap is in a position and not in one move, so no signature tells of it."""
        analysis, game = self._analysis, self._analysis.game
        actions = (entry for entry in game.program.entries if entry.kind == "action")
        passes = {
            e for e in actions if not game.signatures[e.name].parameters
        } - analysis.free_moves
        for position in self._fuzzer.samples(_TRAP_SAMPLES) if passes else ():
            for entry in filter(passes.__contains__, analysis.interpreter.entries(position)):
                step = analysis.interpreter.run(position, entry, first_option)
                cards = frozenset(analysis.in_play(position)), position[analysis.turn]
                if not step.refusals or not self._is_due((step.refusals, cards), 2):
                    continue
                play = Route(position, (step,)).play(analysis.interpreter)
                for meeting in meetings(
                    analysis,
                    position,
                    step,
                    [each for each in levels if each != "moves"],
                    lambda *_: True,
                ):
                    if meeting.key.relation == "traps":
                        self._survey.keep(meeting.key, Lead(game.options, play, staged=True))

    def _look_for_loops(self, finds: Iterable[Find]) -> None:
        analysis, found, loops = self._analysis, self._survey.loops, Loops(self._analysis)
        for find in finds:
            step = self._step(find)
            kinds = frozenset(kinds_in(list(analysis.held(find.before, step).values())))
            if not step.position or step.entry.kind != "action" or not self._has_asked_cards(find):
                continue
            if not self._is_due(("lap", step.entry, kinds), 2):
                continue
            company = set(analysis.in_play(find.before)) & analysis.texts.keys()
            kinds |= company if len(company) <= _COMPANY else set()
            for route, length in loops.candidates(find.before, kinds, _LAP_MOVES):
                start, lap = route.positions[-length], route.steps[-length:]
                name = loops.name(lap)
                known = (name, False) in found or any(n <= name and endless for n, endless in found)
                if known or not self._is_due(name, 4) or not loops.repeat(start, lap, 3):
                    continue
                if laps := loops.tightened(start, lap):
                    steps = (*route.steps[:-length], *laps.first)
                    moves = Route(route.start, steps).play(analysis.interpreter).moves
                    play = Play(find.play.start, (*find.play.moves[:-1], *moves))
                    lead = Lead(analysis.game.options, play), len(laps.first)
                    found.setdefault((loops.name(laps.first), laps.endless), lead)


def varied(finds: Iterable[Find]) -> list[Find]:
    """The actions take turns, each with new marks first, then new pairs, then the simplest."""
    met: set[Hashable] = set()
    times: Counter[Hashable] = Counter()
    ranks: dict[Entry, list[tuple[int, Find]]] = {}
    for find, sites in sorted(
        ((find, find.sites) for find in finds), key=lambda pair: len(pair[1])
    ):
        pairs = set() if times[sites] else {(a.id, b.id) for a in sites for b in sites}
        times[sites] += 1
        news = (not pairs <= met) + any(a == b for a, b in pairs - met)
        ranks.setdefault(find.entry, []).append((-news or times[sites] * (1 + len(sites)), find))
        met |= pairs
    turns = [
        (min(rank, 0), turn, find)
        for each in ranks.values()
        for turn, (rank, find) in enumerate(sorted(each, key=lambda pair: pair[0]))
    ]
    return [find for *_, find in sorted(turns, key=lambda each: (each[0] > -2, each[1]))]


def _oddness(analysis: Analysis, meeting: Meeting) -> int:
    outcome, game = meeting.outcome, analysis.game
    step, before = outcome.steps[0], outcome.before
    read = {note.site.subject for note in step.notes if note.site.role is Role.READING}
    readings = sum(bool(before[game.ambiguities[name].array.offset]) for name in read)
    forks = sum(
        pick.site.role is Role.FORK and pick.option != pick.options[0] for pick in step.picks
    )
    cards = kinds_in(list(analysis.held(before, step).values()))
    waits = outcome.waited or step.entry.kind == "resolve"
    events = sum(note.site.role is Role.RAISED for note in step.notes)
    texts = 2 * len(text_begun(outcome))
    return 2 * readings + forks + 3 * waits + 2 * cards.total() - len(cards) + events // 3 + texts
