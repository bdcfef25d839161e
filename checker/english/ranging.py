"""The answer to one reading, over every card that its descriptions and open slots can stand for."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

from ...grammar.errors import RulesError
from ...grammar.model import Game
from ..ask import questions as q
from ..ask.asking import answer
from ..ask.homes import homes
from ..ask.situating.meter import WORK
from ..ask.verdict import DEPENDS, NO, OPEN, UNKNOWN, YES, Enough, Reply, Side, Unless
from ..engine.budget import Budget
from ..positions import facts as f
from .asking import Plan, plan_of
from .meaning import Card, Clause, Query
from .placing import DESCRIPTIONS, candidates, in_play, oddness
from .references import mapped
from .roles import fits, implied_owner, is_card, parameters
from .scene import Table, Undecided, all_of
from .sorts import BOUNDS, telling_apart
from .staging import Stage
from .unfolding import Senseless

_MOST_QUESTIONS = 600  # for one sentence
_FEW = 2
_MOST_CASES = 3  # with more answers than that, the rule says it better
_MOST_STARTS = 60  # choices of cards that are tried for one with which the told moves are legal


@dataclass(frozen=True, slots=True)
class Outcome:
    query: Query  # with the places that its cards were given
    plan: Plan  # for the plainest of its cards
    answer: Reply
    names: Mapping[Card, str]  # of those cards
    exceptions: Mapping[Card, Sequence[tuple[str, Reply]]] = field(default_factory=dict)
    sides: tuple[Side, ...] = ()
    granted: Unless | None = None  # what a move that is told needs, and is taken to be so
    funds: tuple[str, ...] = ()  # the numbers of which there is enough for several moves
    is_dealt: bool = False  # the hands and piles are taken to be as after setup
    is_whole: bool = True  # else it is shown for the plain situation only


class _Untrue(Undecided):
    """Something that was told is not so with these cards, or is so no longer after the moves."""


class _Unsettled(Undecided):
    """With these cards, the formal answer settles nothing."""


class Ranger:
    def __init__(
        self, table: Table, budget: Budget | None, seed: int, most: int = _MOST_QUESTIONS
    ) -> None:
        self._most = most
        self.table, self._game, self._budget, self._seed = table, table.game, budget, seed
        self._known: dict[q.Question, Reply | None] = {}
        self.grants = 0  # how many more times it may look for what a move that is told needs

    def reply(self, question: q.Question, work: int = WORK) -> Reply:
        """Raises `Senseless` if what it takes for granted cannot be."""
        if question not in self._known:
            if len(self._known) > self._most or (self._budget and self._budget.spent()):
                raise Undecided
            try:
                game, budget, seed = self._game, self._budget, self._seed
                verdict = answer(
                    game, question, budget, quick=True, plain=True, seed=seed, work=work
                )
                # What nobody holds is no means to pay with: it is a fact, added to make a yes.
                is_added = any(isinstance(x, Enough) and not x.owner for x in verdict.granted)
                asked = question.asked
                is_event = isinstance(asked, q.Can) and asked.move.actions[0].event
                self._known[question] = UNKNOWN if is_added and is_event else verdict.answer
            except RulesError as failure:
                if failure.problems[0].code == "incomplete":
                    raise
                # A choice that the move does not offer is an error of notation.
                moves = [each for each in question.after if isinstance(each, f.WrittenMove)]
                absurd = ["illegal-move", "contradiction"] + ["notation"] * any(
                    m.picks for m in moves
                )
                if failure.problems[0].code not in absurd:
                    raise Undecided from failure
                self._known[question] = None
        if (found := self._known[question]) is None:
            raise Senseless
        return found

    def outcome(self, query: Query, usual: Mapping[int, list[str]] | None = None) -> Outcome:
        """`usual` has, for a card's number, the names to try first in place of the plainest."""
        sorts = {c for each in query.clauses if each.kind in DESCRIPTIONS for c in each.cards}
        unnamed = [c for c in query.cards if not c.name and c.count and c not in sorts]
        choices = {card.number: self._candidates(query, card) for card in unnamed}
        names, base = self._plainest(query, {**choices, **(usual or {})})
        exceptions, sides = {}, []
        for card in unnamed:
            if query.form == "can" and card in _idle(query):
                continue  # the verdict is for the plain situation, and says so
            groups = self._varied(query, names, card, choices[card.number])
            if len(groups) == 1:
                continue
            plain = min(oddness(self._game, name) for _, each in groups for name in each)
            told = [(self._apart(each, groups), reply) for reply, each in groups]
            unsettled = [name for reply, each in groups if reply == UNKNOWN for name in each]
            others = (name for _, each in groups[1:] for name in each if name not in unsettled)
            if len(unsettled) > _FEW:
                raise Undecided
            # A number that tells the cards apart is no exception, however few the plain ones are.
            by_number = any(test.endswith(BOUNDS) for test, _ in told[1:])
            # Nor is "can I play a card" a no because the plainest card cannot be played.
            is_any = (query.form, base.answer) == ("can", NO) and not card.traits
            most = max(groups, key=lambda group: len(group[1]))
            if is_any and most[0] == YES and not usual and not query.cards[2:]:
                return self.outcome(query, {card.number: most[1]})
            is_odd = card.number in (usual or ()) or all(
                oddness(self._game, x) > plain for x in others
            )
            if is_odd and not by_number and not is_any:
                exceptions[card] = told[1:]
            elif card in _idle(query) or len(groups) > _MOST_CASES:
                raise Undecided
            else:
                sides.append((card, told))
        # z3 is asked of the plainest cards alone, and the others are tried one at a time.
        is_printed = bool(query.clause and query.clause.kind in ("column", "is"))
        is_whole = is_printed or all(len(each) == 1 for each in choices.values())
        if sides[1:]:
            raise Undecided  # each was varied with the others held still, so the cases mislead
        if sides:
            cases = {sides[0][0]: sides[0][1]}
            return replace(base, answer=DEPENDS, exceptions=cases, is_whole=False)
        exceptions = {} if base.answer in OPEN else exceptions
        return replace(base, exceptions=exceptions, is_whole=base.is_whole and is_whole)

    def _candidates(self, query: Query, card: Card) -> list[str]:
        found = candidates(self._game, query, card)
        holdings = [each for each in self.table.given if isinstance(each, f.Holds)]
        if self.table.is_exact or (holdings and not any(each.kind == "has" for each in query.told)):
            given = {ref.name for each in holdings for ref in each.cards}
            found = [name for name in found if name in given] or found * (not self.table.is_exact)
        return found

    def _plainest(
        self, query: Query, choices: Mapping[int, list[str]]
    ) -> tuple[dict[int, str], Outcome]:
        failure: Exception = Senseless()
        unsure = None
        spread = max(2, round(4000 ** (1 / max(1, len(choices)))))
        ranks = product(*(range(min(spread, len(each))) for each in choices.values()))
        rows = (
            {number: each[n] for (number, each), n in zip(choices.items(), row, strict=True)}
            for row in sorted(ranks, key=sum)
        )
        for names in islice(
            (row for row in rows if not _has_twins(self._game, query, row)), _MOST_STARTS
        ):
            try:
                found = self._ground(query, names)
                if found.answer not in OPEN or not _idle(query):
                    return names, found
                unsure = unsure or (names, found)
            except Senseless:
                continue
            except _Untrue as untrue:
                # A term cannot be stated. If it is not so already, other words may do.
                failure = failure if any(each.kind == "term" for each in query.told) else untrue
        if unsure:
            return unsure
        raise failure

    def _varied(
        self, query: Query, names: dict[int, str], card: Card, choices: list[str]
    ) -> list[tuple[Reply, list[str]]]:
        """The cards by the answer that they give, beginning with that of `names`."""
        groups: dict[str, list[str]] = defaultdict(list)
        replies: dict[str, Reply] = {}
        for name in dict.fromkeys([names[card.number], *choices]):
            try:
                is_first = not groups
                reply = self._ground(query, {**names, card.number: name}, is_first).answer
            except _Unsettled:
                reply = UNKNOWN
            except (Senseless, _Untrue):
                continue
            if groups and reply in OPEN and card in _idle(query):
                continue
            groups[str(reply)].append(name)
            replies[str(reply)] = reply
        return [(replies[key], each) for key, each in groups.items()]

    def _apart(self, some: list[str], groups: list[tuple[Reply, list[str]]]) -> str:
        others = [name for _, each in groups if each is not some for name in each]
        return telling_apart(self._game, some, others)

    def _ground(self, query: Query, names: Mapping[int, str], thorough: bool = True) -> Outcome:
        if _has_twins(self._game, query, names):
            raise Senseless
        stage = Stage(self.table, query, names)
        if self.grants and (needs := self._needs(stage)):
            return self._granting(query, names, needs)
        found = self._settled(stage)
        if found.answer == NO and query.form == "can" and not self.table.is_exact:
            return self._with_something(stage, names, thorough) or found
        return found

    def _needs(self, stage: Stage) -> list[Unless]:
        """The ways to make legal the first move that is told, and is not legal as things are."""
        for at, move in enumerate(stage.after):
            if isinstance(move, f.WrittenMove) and not move.actions[0].event:
                can = replace(stage.question(q.Can(move)), after=tuple(stage.after[:at]))
                if self.reply(can) != NO:
                    continue
                self.grants -= 1
                if not self.grants:
                    raise Undecided
                found = answer(self._game, can, self._budget, seed=self._seed).exceptions
                return [each for each in found if each.answer == YES][:_MOST_CASES]
        return []

    def _granting(self, query: Query, names: Mapping[int, str], needs: list[Unless]) -> Outcome:
        """To tell of a move is to say that it was legal. How it was must make no difference."""
        asked = query.clause
        if asked and any(asked[p.name] is None for p in parameters(self._game, asked) if p.zones):
            raise Undecided  # a card that is granted might fill that place
        first, *others = (self._settled(Stage(self.table, query, names, x.facts)) for x in needs)
        spoken_of = {*names.values(), *(card.name for card in query.cards)}
        for more in (x for each in needs for x in _examples(self._game, each.facts, spoken_of)):
            with contextlib.suppress(Senseless, _Untrue):
                others.append(self._settled(Stage(self.table, query, names, more)))
        if any(each.answer != first.answer for each in others) or first.answer in OPEN:
            raise Undecided
        return replace(first, granted=needs[0], is_whole=False)

    def _settled(self, stage: Stage) -> Outcome:
        for needed, moves in stage.left:
            before = self.reply(replace(stage.question(needed), after=moves))
            if not isinstance(before, int):
                raise _Untrue
            stage.facts.append(f.Equals(needed.owner, needed.variable, before))
        plan = plan_of(stage)
        for tests, after in ((stage.absences, ()), (stage.checks, tuple(stage.after))):
            if (
                tests
                and self.reply(replace(stage.question(q.Value(all_of(tests))), after=after)) != YES
            ):
                raise _Untrue
        if any(self.reply(replace(stage.question(x), after=a)) != YES for x, a in stage.passes):
            raise Undecided
        if any(self.reply(each) != YES for each in filter(None, [plan.premise, *stage.premises])):
            raise Senseless
        found = plan.answer(self.reply)
        if found is None or found == UNKNOWN:
            raise _Unsettled
        had = {c for each in stage.query.told if each.kind == "has" for c in each.cards}
        # Where an event takes its card from a pile, the first line says that the card is there.
        asked = stage.query.clause
        for card in asked.cards if asked and asked.kind == "event" else ():
            is_told = any(card in each.cards for each in stage.query.told)
            if not is_told and stage.zones.get(card) not in (
                "",
                None,
                in_play(self._game, stage.name(card)),
            ):
                had.add(card)

        def placed(card: Card) -> Card:
            if card in had:
                return replace(card, zone=stage.zones.get(card) or card.zone)
            is_loose = card in stage.zones and stage.is_nobodys(card)
            return replace(card, owner=None) if is_loose else card

        names = {placed(card): stage.name(card) for card in stage.zones}
        funds = tuple(each.name for each in stage.funds)
        return Outcome(mapped(stage.query, placed), plan, found, names, funds=funds)

    def _with_something(
        self, stage: Stage, names: Mapping[int, str], thorough: bool
    ) -> Outcome | None:
        """ "Can I attack" takes for granted something to attack with, unless it speaks of some."""
        query, clause = stage.query, stage.query.clause
        assert clause is not None
        slots = [p for p in parameters(self._game, clause) if clause[p.name] is None and p.zones]
        if clause.kind != "action" or not slots:
            return None
        if not all(map(is_card, slots)):
            raise Senseless
        held = {
            (h.owner, h.zone) for h in (*stage.facts, *self.table.given) if isinstance(h, f.Holds)
        }
        had = [c for each in query.told if each.kind == "has" for c in each.cards]
        options: list[list[f.Holds]] = []
        is_another = False
        for slot in slots:
            owner = implied_owner(self._game, clause, slot.name)
            places = [(stage.holder(zone, owner), zone) for zone in slot.zones]
            mine = [c for c in query.cards if stage.seat(c.owner) == places[0][0] and c.count]
            stated = [c for c in mine if c in had and stage.zones.get(c) in slot.zones]
            if stated or any(h in held and h[0] for h in places if not mine):
                continue
            from_hand = slot.zones == ("hand",)
            rivals = [c for c in mine if not from_hand or stage.zones.get(c) == "hand"]
            is_another |= bool(rivals) and slot is slots[0]
            options.append(
                list(self._fillers(places, [c for c in had if not c.count], stage, mine))
            )
        if not options or not all(options):
            return None
        for extra in islice(_one_at_a_time(options), None if thorough else _FEW):
            try:
                found = self._settled(Stage(self.table, query, names, extra))
            except Senseless:
                continue
            if found.answer == NO:
                continue
            odd = [
                holds.cards[0].name
                for holds, each in zip(extra, options, strict=True)
                if oddness(self._game, holds.cards[0].name)
                > oddness(self._game, each[0].cards[0].name)
            ]
            if found.answer != YES or not (odd or is_another):
                return replace(found, is_whole=False)
            means = f"it is done with another card, such as {(odd or [extra[0].cards[0].name])[0]}"
            sides = Side(means, YES), Side("there is no such card", NO)
            return replace(found, answer=DEPENDS, sides=sides, is_whole=False)
        return None

    def _fillers(
        self, places: list[tuple[str, str]], absent: list[Card], stage: Stage, mine: list[Card]
    ) -> Iterator[f.Holds]:
        taken = {stage.name(card) for card in mine}
        names = (each.name for each in self._game.cards if each.name not in taken and not each.todo)
        for name in sorted(names, key=lambda name: oddness(self._game, name)):
            for owner, zone in places:
                lacking = (c for c in absent if not owner or stage.seat(c.owner) == owner)
                if zone in homes(self._game, name) and not any(
                    fits(self._game, name, c) for c in lacking
                ):
                    yield f.Holds(owner, zone, (f.CardRef(name),))


def _has_twins(game: Game, query: Query, names: Mapping[int, str]) -> bool:
    """Whether a move could not tell two cards apart. It need not, if it takes each just once."""
    alike = defaultdict(list)
    for card in (each for each in query.cards if each.number in names or each.name):
        alike[card.name or names[card.number], card.owner].append(card)
    for cards in (each for each in alike.values() if each[1:] and not all(c.name for c in each)):
        uses = [each for card in cards for each in query.clauses if card in each.cards]
        deeds = {(each.kind, each.name) for each in uses if each.kind == "action"}
        placed = [c for c in cards if c.zone not in ("", "hand") and len(cards) == 2]
        played = [x for x in uses if x.kind == "action" and not set(placed) & set(x.cards)]
        if len(placed) == len(played) == 1 and len(uses) == 2 and _is_from_hand(game, played[0]):
            continue  # one lies in play, and the move takes the other from the hand
        is_a_run = len(uses) == len(cards) and all(each.kind == "action" for each in uses)
        if not is_a_run or len(deeds) > 1 or any(list(each.cards)[1:] for each in uses):
            return True
    return False


def _is_from_hand(game: Game, deed: Clause) -> bool:
    return [each.zones for each in parameters(game, deed)] == [("hand",)]


def _examples(game: Game, facts: Sequence[f.Fact], kept: set[str]) -> Iterator[list[f.Fact]]:
    """The facts are but one example: others have more of an amount, or another card."""
    for at, fact in enumerate(facts):
        others: list[f.Fact] = []
        if isinstance(fact, f.Equals) and type(fact.value) is int:
            others = [replace(fact, value=fact.value + 2)]
        elif isinstance(fact, f.Holds):
            names = [x.name for x in game.cards if fact.zone in homes(game, x.name)]
            others = [
                replace(
                    fact,
                    cards=tuple(x if x.name in kept else replace(x, name=name) for x in fact.cards),
                )
                for name in names
                if name not in kept
            ]
        yield from ([*facts[:at], other, *facts[at + 1 :]] for other in others)


def _idle(query: Query) -> list[Card]:
    """The cards of which nothing is said or asked. A doubt that one raises is beside the point."""
    asked = list(query.clause.cards) if query.clause else []
    return [c for c in query.cards if not c.name and not c.traits and c not in asked]


def _one_at_a_time(options: Sequence[Sequence[f.Holds]]) -> Iterator[tuple[f.Holds, ...]]:
    """The first of each, and then each other in its place."""
    firsts = tuple(each[0] for each in options)
    yield firsts
    for n, each in enumerate(options):
        yield from ((*firsts[:n], other, *firsts[n + 1 :]) for other in each[1:])
