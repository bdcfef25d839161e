"""The order of the search: fuzz, ask the solver about what play missed, and write up the rest."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ...grammar.model import Game, Options
from ..engine.budget import Budget
from ..engine.workers import Workers
from ..search.groups import SmallGame, small_games
from . import tasks
from .analysis import Analysis, analysis_of
from .invented import invented_cards
from .meetings import Key
from .proofs import Question, Reply
from .ranking import surprise, worth_showing
from .results import Combo, EarliestWin, Edge, Pair
from .survey import Aim, Survey
from .topics import card_topic, topic_of

T = TypeVar("T")

# Budgets are counts, so that results repeat. Each pair is for one rule or action, and for all.
_MOVES = 20_000, 700_000  # the fuzzer's
_WORK = 80_000, 2_400_000  # the interpreter's, in the units of `trials.cost`
_DECLARATIONS = "rule", "action", "phrase", "ambiguity"
_MANY_KEYWORDS = 8  # with nearly so many, their pairs get as much work as all else
_PROVING = 50_000
_SHARES = 2  # how many tasks a stage is split into, whatever the number of jobs
_MOST_LOOPS = 6
_HURRIED = 3  # edges that are still written up when time has run out


@dataclass(frozen=True, slots=True)
class Found:
    edges: tuple[Edge, ...]
    keywords: tuple[str, ...]
    pairs: tuple[Pair, ...]
    combos: tuple[Combo, ...]
    earliest_win: EarliestWin | None
    moves: int


class Search:
    def __init__(
        self,
        game: Game,
        between: Sequence[str],
        card: str | None,
        seed: int,
        budget: Budget,
        workers: Workers,
    ) -> None:
        self._options = replace(game.options, switches=True)
        topics = tuple(topic_of(game, text) for text in between)
        topics += (card_topic(game, card),) if card is not None else ()
        self._analysis = analysis_of(game.rulebook.compile(self._options), topics)
        self._job = tasks.Job(game.rulebook, self._options, topics, seed)
        self._budget, self._workers, self._survey = budget, workers, Survey()

    def run(self) -> Found:
        survey, win = self._survey, None
        self._fuzz()
        replies = self._prove()
        edges, combos = self._edges(), self._combos()
        if not self._job.topics:
            wins = (lead for lead in survey.wins if lead.options.cards == self._options.cards)
            best = min(wins, key=lambda lead: len(lead.play.moves), default=None)
            win = next(iter(self._map(tasks.win, [best], "winning")), None)
        pairs = tuple(self._pair(question, edges, replies) for question in self._questions())
        keywords = tuple(self._analysis.keywords)
        return Found(tuple(edges.values()), keywords, pairs, combos, win, survey.moves)

    def _map(self, function: Callable[..., T], work: Sequence[object], label: str) -> list[T]:
        """A task that was cut short gives nothing, and the budget says that it was."""
        done = self._workers.map(function, self._job, work, self._budget, label)
        return [result for result in done if result is not None]

    def _fuzz(self) -> None:
        analysis, game = self._analysis, self._analysis.game
        size = sum(rule.kind in _DECLARATIONS for rule in game.rules.values())
        moves, work = (min(each * size, most) for each, most in (_MOVES, _WORK))
        asked, plan = analysis.asked, list[tasks.Fuzz]()
        games = small_games(game, [sorted(party.kinds) for party in asked if party.kinds])
        keywords = bool(analysis.keywords) and (len(asked) < 2 or all(p.column for p in asked))
        # Two keywords with rules of their own are tried against each other, and nothing else is.
        others = sum(bool(party.own) for party in asked) < 2

        def add(small: SmallGame, aim: Aim, share: float) -> None:
            plan.append(tasks.Fuzz(small, aim, len(plan), int(moves * share), int(work * share)))

        for each in games:
            share = (1 + len(each.groups)) / sum(1 + len(other.groups) for other in games)
            if keywords:
                few = 1 if asked else min(1, (2 + len(analysis.keywords)) / _MANY_KEYWORDS)
                add(_keyword_groups(analysis, each), "keywords", share * few)
            if others:
                add(each, "rules", share)
            if others and analysis.texts:
                add(each, "gained cards", share / 2)
        if keywords and (cards := invented_cards(analysis)):
            wider = replace(games[0].options, cards=(*self._options.cards, *cards))
            partners = itertools.cycle(_keyword_groups(analysis, games[0]).groups or [()])
            groups = tuple((card.name, *next(partners)[:2]) for card in cards)
            add(SmallGame(wider, groups), "keywords", 1 / 5)
        for survey in self._map(tasks.fuzz, plan, "playing"):
            self._survey.add(survey)

    def _questions(self) -> list[Question]:
        """Every pair that is worth an answer, or the one that the user asked about."""
        analysis, topics = self._analysis, self._job.topics
        if len(topics) == 2:
            names = topics[0].name, topics[1].name
            if all(party.column for party in analysis.asked):
                return [Question("keywords", names)]
            return [Question("rules" if any(t.form == "rule" for t in topics) else "cards", names)]
        asked = [
            Question("keywords", pair) for pair in itertools.combinations(analysis.keywords, 2)
        ]
        asked += [Question("rules", pair) for pair in analysis.rivals]
        ambiguities = analysis.game.ambiguities.items()
        asked += [Question("readings", (name,)) for name, each in ambiguities if not each.assumed]
        return [] if topics else asked

    def _answers(self, question: Question, keys: Iterable[Key]) -> list[Key]:
        return [key for key in keys if self._job.topics or question.is_answered_by(key)]

    def _prove(self) -> dict[Question, Reply]:
        survey, replies = self._survey, dict[Question, Reply]()
        unmet = [each for each in self._questions() if not self._answers(each, survey.leads)]
        samples = [
            each for each in survey.samples if len(each) == len(self._analysis.notation.start())
        ]
        for answered, leads in self._map(
            tasks.prove, [(unmet, samples, _PROVING)] * bool(unmet), "proving"
        ):
            replies |= answered
            for key, lead in leads.items():
                survey.keep(key, lead)
        return replies

    def _edges(self) -> dict[Key, Edge]:
        analysis, survey, edges = self._analysis, self._survey, dict[Key, Edge]()
        keys = worth_showing(analysis, survey)
        shares = _by_game([(key, survey.leads[key]) for key in keys], lambda each: each[1].options)
        for written in self._map(tasks.write_edges, shares, "writing up"):
            edges |= written
        if self._budget.stopped and not edges and shares:
            edges = tasks.write_edges(self._job, shares[0][:_HURRIED], Budget(1))

        def rank(key: Key) -> tuple[bool, float]:
            doubt = edges[key].verdict == "open" and key.relation not in ("parts", "clashes")
            return edges[key].evidence != "reached", -surprise(analysis, survey, key) - doubt / 2

        return {key: edges[key] for key in sorted((key for key in keys if key in edges), key=rank)}

    def _combos(self) -> tuple[Combo, ...]:
        loops = self._survey.loops
        names = [
            (n, e) for n, e in loops if not any(o < n and endless >= e for o, endless in loops)
        ]
        names.sort(key=lambda name: (not name[1], loops[name][1], loops[name][0].cost))
        most = max(_MOST_LOOPS, sum(endless for _, endless in names[: 2 * _MOST_LOOPS]))
        shares = _by_game([loops[name] for name in names[:most]], lambda each: each[0].options)
        found = {c.id: c for each in self._map(tasks.write_combos, shares, "combos") for c in each}
        cards = [topic.name for topic in self._job.topics if topic.form == "card"]
        own = (c for c in found.values() if all(card in " ".join(c.lap) for card in cards))
        return tuple(sorted(own, key=lambda combo: not combo.endless))

    def _pair(
        self, question: Question, edges: dict[Key, Edge], replies: dict[Question, Reply]
    ) -> Pair:
        leads, shown = self._survey.leads, self._answers(question, edges)
        ids = tuple(edges[key].id for key in shown)
        # What a small game showed counts only once it is confirmed, as each edge is.
        played = (
            key
            for key, lead in leads.items()
            if not lead.staged and lead.options.only == self._options.only
        )
        if self._answers(question, played) or any(edges[key].play for key in shown):
            return Pair(question.names, question.kind, "meet", ids)
        reply = replies.get(
            question, Reply(False, "the work was cut short" * bool(self._budget.stopped))
        )
        return Pair(
            question.names, question.kind, "never" if reply.never else "undecided", ids, reply.basis
        )


def _keyword_groups(analysis: Analysis, small: SmallGame) -> SmallGame:
    """Those of its groups in which two cards have keywords, or failing that all of them."""
    cards = analysis.game.cards
    bearers = {cards[kind - 1].name for each in analysis.keywords.values() for kind in each.kinds}
    groups = tuple(group for group in small.groups if len(bearers.intersection(group)) > 1)
    return replace(small, groups=groups if groups and not analysis.topics else small.groups)


def _by_game(items: Sequence[T], options: Callable[[T], Options]) -> list[list[T]]:
    """Each share compiles its game afresh, so only long lists are split."""
    games: dict[Options, list[T]] = {}
    for item in items:
        games.setdefault(options(item), []).append(item)
    return [
        each[share :: _SHARES if len(each) > 12 else 1]
        for each in games.values()
        for share in range(_SHARES if len(each) > 12 else 1)
    ]
