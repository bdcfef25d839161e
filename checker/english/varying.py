"""What the plain situation holds still, and no player means to: the settings, and the deal.

It has the default settings, no trump suit, and empty hands. So the question is put again with each
setting that its rules read, with each value that setup may give, and with the piles dealt.
"""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product, repeat
from typing import NamedTuple

from ...grammar import tree as t
from ...grammar.model import Game, Setting, Variable
from ..ask import questions as q
from ..ask.homes import homes
from ..ask.situating.meter import WORK
from ..ask.situating.runtime import runtime_of
from ..ask.verdict import DEPENDS, NO, OPEN, UNKNOWN, UNSPECIFIED, Reply, Side, Verdict
from ..explain.english import agreeing, listed, spaced
from ..positions import facts as f
from .meaning import ME, OPPONENT, Card, Query
from .placing import oddness
from .ranging import Outcome, Ranger
from .roles import fits
from .scene import Undecided
from .unfolding import Senseless

_WORK = WORK // 20  # for each of these questions
_MOST_VALUES = 4  # of a setting, before only the nearest and the furthest are tried
_MOST_DEALS = 64  # ways for setup to fill the variables that the question reads
_OF_THE_TABLE = ("opposes", "next_player")  # who my opponent is, the sentence takes as given
_OF_CARDS = ("column", "exceeds", "alike", "is", "best", "setting")

_Change = Callable[[q.Question], q.Question]


class _Hands(NamedTuple):
    times: int  # the size of a hand that is dealt
    picks: tuple[int, int]  # which of the plainest cards fills the first seat's, and the others'


_PLAIN = _Hands(1, (0, 0))


def varied(ranger: Ranger, outcome: Outcome, verdict: Verdict) -> Outcome:
    """With the cases in which the answer is another. Raises `Undecided` if they cannot be said."""
    query, game = outcome.query, ranger.table.game
    if query.clause is None or query.clause.kind in _OF_CARDS or ranger.table.is_exact:
        return outcome
    again = _Again(ranger, outcome)
    rules = _bearing(game, query, verdict)
    table = _told()
    if outcome.plan.question.start == "plain":
        deals: list[_Change] = [
            functools.partial(_dealt, game, query, verdict.granted, x) for x in _hands(outcome)
        ]
        # Whether 5 combat can do it this turn is asked of that combat alone.
        is_of_means = isinstance(outcome.plan.question.asked, q.Possibly | q.Needed)
        table = deals[0] if deals and not is_of_means else table  # with enough for more players
        unset = list(_unset(game, outcome.plan.question, rules))
        if sides := _by_values(again, unset):
            return replace(outcome, answer=DEPENDS, sides=sides, exceptions={})
        for told, dealt in product(_fillings(unset).values(), deals * (not is_of_means)):
            if again.differs(_both(told, dealt)):
                raise Undecided
    if outcome.answer in OPEN:
        return outcome
    for setting in _settings(game, outcome.plan.question, rules):
        outcome = _by_setting(again, outcome, setting, table)
    return outcome


def on_a_dealt_table(ranger: Ranger, outcome: Outcome) -> Outcome:
    """Where a move does nothing only because the hands are empty, what it does with them dealt."""
    query, game, plan = outcome.query, ranger.table.game, outcome.plan
    is_named = all(card.name for card in query.cards) and not ranger.table.given
    is_an_effect = (
        query.clause and query.clause.kind in ("event", "discards") and plan.question.after
    )
    if not (is_named and is_an_effect and outcome.answer in (0, NO, UNSPECIFIED)):
        return outcome
    change = functools.partial(_dealt, game, query, (), _PLAIN)
    found = _Again(ranger, outcome).answer(change)
    if found in (None, outcome.answer, *OPEN) or plan.question.start != "plain":
        return outcome
    dealt = replace(plan, question=change(plan.question), others=tuple(map(change, plan.others)))
    return replace(outcome, plan=dealt, answer=found or 0, is_dealt=True, is_whole=False)


class _Again:
    def __init__(self, ranger: Ranger, outcome: Outcome) -> None:
        self._ranger, self.outcome, self.game = ranger, outcome, ranger.table.game
        self.first = outcome.plan.answer(ranger.reply)

    def answer(self, change: _Change) -> Reply | None:
        """None where the question then makes no sense, or is too much work."""

        def reply(question: q.Question) -> Reply:
            if (found := self._ranger.reply(change(question), _WORK)) == UNKNOWN:
                raise Undecided
            return found

        try:
            found = self.outcome.plan.answer(reply)
        except (Senseless, Undecided):
            return None
        return DEPENDS if found is None else found

    def differs(self, change: _Change) -> bool:
        return self.answer(change) not in (None, self.first)


def _both(outer: _Change, inner: _Change) -> _Change:
    return lambda question: outer(inner(question))


def _hands(outcome: Outcome) -> list[_Hands]:
    """Who wins may turn on whose cards are better, and what a turn's end takes on how many."""
    clause, after = outcome.query.clause, outcome.plan.question.after
    if clause is None or outcome.is_dealt:
        return []
    is_ending = clause.kind == "loses" or clause.name in ("won", "out")
    is_timed = any(isinstance(each, q.RestOf) for each in after)
    is_spared = is_timed and clause.kind in ("event", "discards") and outcome.answer in (0, NO)
    uneven = [_Hands(1, (0, -1)), _Hands(1, (-1, 0))] * is_ending
    return [_PLAIN, *uneven, *[_Hands(3, (0, 0))] * is_spared]


def _told(*facts: f.Fact) -> _Change:
    return lambda question: replace(question, given=(*facts, *question.given))


def _bearing(game: Game, query: Query, verdict: Verdict) -> list[t.Node]:
    """All that is said by the rules that played a part, and by the terms that those use."""
    tree = game.tree
    names = [*(each.rule for each in verdict.because), *(each.name for each in query.clauses)]
    names = list(dict.fromkeys(name for name in names if name in tree.definitions))
    nodes: list[t.Node] = []
    for name in names:
        own = tree.definitions[name]
        said = [*own.nodes, *(x for x in own.said if isinstance(x, t.Needs) or own.kind == "term")]
        nodes += said
        names += sorted(tree.effects(*said, deep=False).terms.difference(names, _OF_THE_TABLE))
    return nodes


def _settings(game: Game, question: q.Question, rules: list[t.Node]) -> Iterator[Setting]:
    reads = set(game.tree.effects(*rules, deep=False).reads)
    sums = (x for node in rules for x in node.find(t.Quantified) if x.word in ("count", "total"))
    if any(isinstance(each.binder.domain, t.Seats | t.Opponents) for each in sums):
        reads.add("players")
    if question.start != "plain":  # what is left after a deal, and what a setting puts in the box
        is_shared = not any(seat in str(question.asked) for seat in game.seats)
        reads |= set(game.settings) - (set() if is_shared else {"players"})
    elif "box" in str(question.asked):
        reads |= set(game.settings) - {"players"}
    stated = {each.name for each in question.given if isinstance(each, f.Option)}
    yield from (each for name, each in game.settings.items() if name in reads - stated)


def _by_setting(again: _Again, outcome: Outcome, setting: Setting, table: _Change) -> Outcome:
    """A number that the count of players changes depends on it. Otherwise the default stands."""
    values = [each for each in setting.choices if each != setting.value]
    is_long = len(values) > _MOST_VALUES and isinstance(setting.value, int)
    tried = [values[0], values[-1]] if is_long else values
    found = {
        value: again.answer(_both(_told(f.Option("set", setting.name, value)), table))
        for value in tried
    }
    others = {value: reply for value, reply in found.items() if reply not in (None, again.first)}
    if not others or outcome.answer == DEPENDS:
        return outcome
    name, query = spaced(setting.name), outcome.query

    def under(*values: int | str) -> str:
        said = listed((spaced(str(each)) for each in sorted(values, key=str)), "or")
        if name != "players":
            return f"the setting for {name} is {said}"
        return "there is 1 player" if said == "1" else f"there are {said} players"

    is_a_duel = any(
        OPPONENT in (thing, getattr(thing, "owner", None))
        for clause in query.clauses
        for _, thing in clause.arguments
    )
    is_asked = again.first == outcome.answer and query.form == "amount" and not is_a_duel
    modes = (x for x in query.told if x.kind == "setting" and x.name in again.game.settings)
    is_solo = again.game.players == 1 and all(
        x["value"] == again.game.settings[x.name].value for x in modes
    )
    is_asked &= not is_solo  # that is a mode of its own
    if name == "players" and is_asked and not any(each in OPEN for each in others.values()):
        cases = defaultdict(list, {str(again.first): [setting.value]})
        replies = {str(each): each for each in (again.first, *found.values()) if each is not None}
        for value in (each for each in found if found[each] is not None):
            cases[str(found[value])].append(value)
        sides = tuple(Side(under(*cases[key]), reply) for key, reply in replies.items())
        return replace(outcome, answer=DEPENDS, sides=sides, exceptions={})
    when = under(f"other than {setting.value}") if is_long else under(*others)
    side = Side(when, next(iter(others.values())) or UNKNOWN)
    return replace(outcome, sides=(side, *outcome.sides))


def _unset(game: Game, question: q.Question, rules: list[t.Node]) -> Iterator[Variable]:
    """The game's variables that setup fills as the cards fall, and the question reads."""
    tree, notation = game.tree, runtime_of(game).notation
    stated = {each.name for each in question.given if isinstance(each, f.Equals)}
    reads = tree.effects(*rules, deep=False).reads
    if any(isinstance(each, q.RestOf) for each in question.after):  # any move may then be forced
        reads |= tree.effects(*tree.of_kind("action")).reads
    names = tree.effects(*tree.of_kind("setup")).sets & reads
    for each in (x for x in game.variables if x.name in names - stated - {"phase"}):
        is_shared = (each.holder.form, each.type.form) == ("game", "enum")
        if is_shared and notation.value(each.type, [notation.plain()[each.array.offset]]) == "none":
            yield each


def _fillings(variables: Sequence[Variable]) -> dict[tuple[str, ...], _Change]:
    rows = list(product(*(each.type.values for each in variables)))
    if len(rows) > _MOST_DEALS:
        raise Undecided
    names = [each.name for each in variables]
    return {row: _told(*map(f.Equals, repeat(""), names, row)) for row in rows}


def _by_values(again: _Again, variables: Sequence[Variable]) -> tuple[Side, ...]:
    """As in "yes if the trumps are hearts". None if every value gives the plain answer."""
    rows = _fillings(variables) if variables else {}
    found = {row: again.answer(told) for row, told in rows.items()}
    if None in found.values() and not again.outcome.plan.question.after:
        raise Undecided
    found = {row: reply for row, reply in found.items() if reply is not None}  # the moves are legal
    counts = Counter(map(str, found.values()))
    if set(counts) <= {str(again.first)}:
        return ()
    is_named = all(card.name for card in again.outcome.query.cards)
    if len(counts) != 2 or not is_named or again.first != again.outcome.answer:
        raise Undecided
    usual, rare = ({str(x): x for x in found.values()}[key] for key, _ in counts.most_common())
    deciding = [
        (at, value)
        for at, each in enumerate(variables)
        for value in each.type.values
        if {str(reply) for row, reply in found.items() if row[at] == value} == {str(rare)}
    ]
    covered = {row for row in found if any(row[at] == value for at, value in deciding)}
    if usual is None or rare is None or len(covered) != counts[str(rare)]:
        raise Undecided
    words = runtime_of(again.game).words
    nouns = [(words.state(variables[at], None), spaced(value)) for at, value in deciding]
    when = listed((f"{noun} {agreeing(noun, 'is')} {value}" for noun, value in nouns), "or")
    return Side(when, rare), Side("not", usual)


def _dealt(
    game: Game, query: Query, granted: Sequence[object], hands: _Hands, question: q.Question
) -> q.Question:
    """With cards in the piles that setup fills, but for those that the sentence speaks of."""
    held: dict[tuple[str, str], list[f.CardRef]] = defaultdict(list)
    for each in (x for x in (*question.given, *granted) if isinstance(x, f.Holds)):
        held[each.owner, each.zone] += each.cards
    spoken_of = {card.zone or "hand" for card in query.cards if _is_all(query, card)}
    named = {ref.name for refs in held.values() for ref in refs}
    absent = [card for card in query.cards if not card.count]
    facts = list(question.given)
    # A pile that a move's card was put in may hold another, though setup leaves it empty.
    piles = (
        key for key, refs in held.items() if refs and key[0] and game.zones[key[1]].form == "pile"
    )
    besides = {
        key: Counter({"": len(held[key]) + 1}) for key in piles if not game.zones[key[1]].shuffled
    }
    for (owner, zone), cards in (besides | _deal(game)).items():
        if zone in spoken_of or any(
            x.only for x in facts if isinstance(x, f.Holds) and x.zone == zone
        ):
            continue
        names = [x.name for x in game.cards if zone in homes(game, x.name) and not x.todo]
        names = [x for x in names if x not in named and not any(fits(game, x, c) for c in absent)]
        there = held[owner, zone]
        if owner:  # so that no card's own text has a say
            least = min((oddness(game, name) for name in names), default=None)
            names = [name for name in names if oddness(game, name) == least]
            pick = hands.picks[owner != game.seats[0]]
            more = {names[pick]: cards.total() * hands.times - len(there)} if names else {}
        else:
            more = {name: count for name, count in cards.items() if name in names}
            more |= {x.name: cards[x.name] - x.count for x in there}
        refs = [f.CardRef(name, count=count) for name, count in more.items() if count > 0]
        facts = [
            x for x in facts if not isinstance(x, f.Holds) or (x.owner, x.zone) != (owner, zone)
        ]
        facts += [f.Holds(owner, zone, (*there, *refs))] * bool(there or refs)
    return replace(question, given=tuple(facts))


def _is_all(query: Query, card: Card) -> bool:
    """Whether it is said as all that its pile holds. That "he has a Moat" is not."""
    clauses = [each for each in query.clauses if card in each.cards]
    movers = {each["me"] for each in query.clauses if each.kind == "action"} or {ME}
    is_listed = card.count != 1 or card.owner in (None, *movers) or not (card.name or card.traits)
    return any(
        (each.kind == "has" and is_listed)
        or each.kind in ("count", "room")
        or (each.kind == "term" and any(isinstance(thing, tuple) for _, thing in each.arguments))
        for each in clauses
    )


@functools.lru_cache(maxsize=16)
def _deal(game: Game) -> dict[tuple[str, str], Counter[str]]:
    """The open piles after one setup."""
    runtime = runtime_of(game)
    notation, found = runtime.notation, {}
    start, table = notation.start(), notation.table
    setups = [each for each in runtime.runner.entries(start) if each.kind == "setup"]
    step = next(runtime.runner.successors(start, setups[0]), None) if setups else None
    for zone in game.zones.values() if step and step.position else ():
        assert step and step.position
        is_open = (
            zone.form == "pile" and not zone.shuffled and zone.holder.form in ("game", "player")
        )
        for holder in range(zone.holder.count * is_open):
            cards = table.cards(step.position, zone, holder)
            if cards:
                owner = notation.names.holder(zone.holder, holder)
                found[owner, zone.name] = Counter(game.cards[x.kind - 1].name for x in cards)
    return found
