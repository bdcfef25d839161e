"""The order of the search: play, ask the solver about what play missed, and write up the rest."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...grammar.model import Game
from ..engine.budget import Budget
from ..engine.workers import Workers
from . import tasks
from .invented import invented_cards
from .lab import lab_of
from .meeting import Key
from .proofs import Question, Reply
from .ranking import surprise, worth_showing
from .results import Combo, EarliestWin, Edge, Pair
from .survey import Survey
from .topics import card_topic, topic_of

# Budgets are counts, in the units of `trials.cost`, so that results repeat.
_MOST_WORK, _WORK_PER_RULE = 5_000_000, 150_000
_SHARES = 2  # how many tasks a stage is split into, whatever the number of jobs
_SOLVER_EFFORT = 0.25
_WRITERS = 4
_MOST_LOOPS = 12
_PAIR_WORK, _MOST_PAIRS = 300_000, 40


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
        self._lab = lab = lab_of(game.rulebook.compile(self._options))
        self._topics = tuple(topic_of(lab, text) for text in between)
        self._topics += (card_topic(lab, card),) if card is not None else ()
        self._between = bool(between)
        self._job = tasks.Job(game.rulebook, self._topics, seed)
        self._budget, self._workers = budget, workers
        self._survey = Survey()

    def run(self) -> Found:
        self._play()
        replies = self._prove()
        edges = self._finish(worth_showing(self._lab, self._survey, bool(self._topics)))
        edges = self._settle(edges)
        combos = self._combos() if not self._between else ()
        win = None
        if not self._topics:
            seen = [lead for lead in self._survey.wins if lead.options == self._options]
            (win,) = self._workers.map(
                tasks.win, self._job, [(self._options, seen)], self._budget, "winning"
            )
        pairs = tuple(self._pair(question, edges, replies) for question in self._questions())
        keywords = tuple(self._lab.keywords)
        return Found(tuple(edges.values()), keywords, pairs, combos, win, self._survey.moves)

    def _play(self) -> None:
        lab, options = self._lab, self._options
        size = len(lab.graph.rules) + len(lab.offers) + len(lab.game.ambiguities)
        moves = min(_MOST_WORK, _WORK_PER_RULE * size) // (1 + bool(self._topics))
        work = [
            tasks.Play(options, self._topics, number, moves // _SHARES) for number in range(_SHARES)
        ]
        if cards := invented_cards(lab):
            wider = replace(options, cards=(*options.cards, *cards))
            work += [
                tasks.Play(wider, self._topics, _SHARES + number, moves // _SHARES // 5)
                for number in range(_SHARES)
            ]
        self._add(work)
        # A rule on what an ability may pick shows only with the few cards that have the ability.
        picked = {w for r in lab.game.rules.values() if r.kind == "phrase" for w in r.mentions}
        shown = {name for key in self._survey.played for name in key.first + key.second}
        terms = {name for name, each in lab.game.signatures.items() if each.kind == "term"}
        silent = [n for n in lab.graph.rules if n not in shown and not self._topics]
        silent = [n for n in silent if picked & terms & lab.graph.speaks_of.get(n, {}).keys()]
        self._add(
            [
                tasks.Play(options, (topic_of(lab, n),), 0, 5 * _PAIR_WORK, "rules")
                for n in silent[:_WRITERS]
            ]
        )
        # What has not shown gets plays of its own, at last with cards that the sheet lacks.
        for version in dict.fromkeys(task.options for task in work):
            levels = ("keywords", "readings") if version == options else ("keywords",)
            unmet = [q for q in self._questions() if q[0] in levels and not self._met(q)]
            work = [
                tasks.Play(
                    version,
                    tuple(topic_of(lab, n) for n in names),
                    0,
                    min(moves, _PAIR_WORK * (1 + (level == "readings"))),
                    level,
                )
                for level, names in unmet[:_MOST_PAIRS]
            ]
            self._add(work)

    def _add(self, work: list[tasks.Play]) -> None:
        for survey in self._workers.map(tasks.play, self._job, work, self._budget, "playing"):
            if survey is not None:
                self._survey.add(survey)

    def _met(self, question: Question) -> bool:
        return any(_answers(key, question) for key in self._survey.leads)

    def _questions(self) -> list[Question]:
        """Every pair that is worth an answer, of those that the user asked about."""
        lab, topics = self._lab, self._topics
        asked: list[Question] = [
            ("keywords", pair) for pair in itertools.combinations(lab.keywords, 2)
        ]
        asked += [("rules", pair) for pair in lab.graph.rivals]
        asked += [
            ("readings", (name,)) for name, each in lab.game.ambiguities.items() if not each.assumed
        ]
        if not topics:
            return asked
        if len(topics) != 2:
            return []
        one, other = topics
        if one.keyword and other.keyword:
            return [q for q in asked if q[0] == "keywords" and set(q[1]) == {one.name, other.name}]
        return [
            (level, names)
            for level, names in asked
            if level == "rules"
            and any(a in one.rules and b in other.rules for a, b in (names, names[::-1]))
        ]

    def _prove(self) -> dict[Question, Reply]:
        open_ones = [q for q in self._questions() if not self._met(q)]
        shares = [open_ones[number::_SHARES] for number in range(_SHARES)]
        work = [(self._options, share, _SOLVER_EFFORT) for share in shares if share]
        replies: dict[Question, Reply] = {}
        for answered in self._workers.map(tasks.prove, self._job, work, self._budget, "proving"):
            replies |= answered or {}
        for reply in replies.values():
            for key, lead in reply.leads.items():
                self._survey.keep(key, lead)
        return replies

    def _finish(self, keys: list[Key]) -> dict[Key, Edge]:
        """The best that was found is written up even when time has run out."""
        lab, survey = self._lab, self._survey
        work = [(key, survey.leads[key], survey.played.get(key)) for key in keys]
        shares = [share for number in range(_WRITERS) if (share := work[number::_WRITERS])]
        edges: dict[Key, Edge] = {}
        done = self._workers.map(tasks.finish, self._job, shares, self._budget, "writing up")
        for share, written in zip(shares, done, strict=True):
            edges |= tasks.finish(self._job, share, self._budget) if written is None else written
        edges = {key: edges[key] for key in keys if key in edges}
        # A position that no play was found for is worth showing only for want of any other.
        sure = [key for key, edge in edges.items() if edge.evidence == "reached"]
        for key in [key for key in edges if key not in sure]:
            minor = key.level in ("rules", "moves") and not self._topics
            if minor or any(
                _answers(each, (key.level, key.first[:1] + key.second[:1])) for each in sure
            ):
                del edges[key]

        def rank(key: Key) -> tuple[bool, float]:
            doubt = edges[key].verdict == "open" and key.relation not in ("parts", "clashes")
            return edges[key].evidence != "reached", -surprise(lab, survey, key) - doubt / 2

        return {key: edges[key] for key in sorted(edges, key=rank)}

    def _settle(self, edges: dict[Key, Edge]) -> dict[Key, Edge]:
        """Keywords that met only in a staged position get plays from setup to meet in."""
        lab, survey = self._lab, self._survey
        asked = [q for q in self._questions() if q[0] == "keywords" and self._met(q)]
        unsure = [q for q in asked if self._pair(q, edges, {}).status == "undecided"]
        topics = [tuple(topic_of(lab, name) for name in names) for _, names in unsure]
        self._add(
            [
                tasks.Play(self._options, pair, 1, 7 * _PAIR_WORK, "keywords", False)
                for pair in topics
            ]
        )
        found = (next((key for key in survey.played if _answers(key, q)), None) for q in unsure)
        keys = [key for key in found if key is not None]
        survey.leads.update({key: survey.played[key] for key in keys})
        late = self._finish(keys)
        pairs = [{key.first[0], key.second[0]} for key in late]
        return {
            k: e for k, e in edges.items() if k.level != "keywords" or set(e.between) not in pairs
        } | late

    def _combos(self) -> tuple[Combo, ...]:
        loops, endless = self._survey.loops, self._survey.endless
        # A staged loop may prove out of reach, so it stands in for no other.
        sure = [name for name, (lead, _) in loops.items() if not lead.staged]
        names = [
            n for n in loops if not any(o < n and (o in endless) >= (n in endless) for o in sure)
        ]
        names.sort(key=lambda name: (name not in endless, loops[name][1], loops[name][0].cost))
        work = [loops[name] for name in names]
        found = self._workers.map(
            tasks.combo, self._job, work[:_MOST_LOOPS], self._budget, "combos"
        )
        cards = [name for topic in self._topics for name in topic.cards]
        own = {
            c.id: c
            for c in found
            if c and all(any(name in move for move in c.lap) for name in cards)
        }
        return tuple(sorted(own.values(), key=lambda combo: not combo.endless))

    def _pair(
        self, question: Question, edges: dict[Key, Edge], replies: dict[Question, Reply]
    ) -> Pair:
        level, names = question
        assert level != "moves"
        shown = tuple(edge.id for key, edge in edges.items() if _answers(key, question))
        played = self._survey.played
        steered = (key for key, edge in edges.items() if edge.evidence == "reached")
        if any(_answers(key, question) for key in (*played, *steered)):
            return Pair(names, level, "meet", shown)
        if (reply := replies.get(question)) and reply.never:
            return Pair(names, level, "never", basis=reply.never)
        return Pair(names, level, "undecided", shown)


def _answers(key: Key, question: Question) -> bool:
    return key.level == question[0] and set(question[1]) <= {*key.first, *key.second}
