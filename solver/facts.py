"""Guesses at what is true of every position in play: that what was never seen never occurs.

A guess may shape a witness, but counts in a proof only once `invariants` has proved it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..grammar.core import Array, Position
from ..grammar.model import Game
from .classes import Classes
from .logic import Value
from .memory import State
from .results import Tables
from .supply import Supply
from .terms import Terms
from .traits import Family, Trait, Traits
from .waiting import waiting_families

_OVER = -1


class When(NamedTuple):
    """Part of play. None is no restriction."""

    phase: int | None = None  # or _OVER
    waiting: bool | None = None
    own_turn: bool | None = None


ALWAYS = When()


@dataclass(frozen=True, slots=True)
class Fact:
    """The trait never occurs then."""

    trait: Trait
    when: When = ALWAYS

    @property
    def doubt(self) -> int:
        """The narrower its part of play, the likelier that the samples merely missed the trait."""
        return 2 * (self.when.phase is not None) + (self.when.own_turn is not None)


class _View(NamedTuple):
    spans: list[slice]
    only_if: tuple[int, int] | None
    families: list[tuple[Family, int]]  # each with the number of its first trait
    memo: dict[object, int]


class Facts:
    def __init__(self, terms: Terms, game: Game) -> None:
        self._terms, self._game = terms, game
        self._classes = Classes(terms, game)
        self.supply = Supply(terms, game)
        happens = Family(
            [Trait("there is a position", False, (), lambda *_: 1)], lambda _: [], lambda _: 1
        )
        traits = Traits(terms, game, self._classes)
        self._traits: list[Trait] = []
        self._family_bits: list[int] = []
        # For each seat, and then the game: the families by the cells that they read.
        self._views: list[dict[object, _View]] = [{} for _ in range(len(game.seats) + 1)]
        for family in [happens, *traits.families(), *waiting_families(terms, game, self._classes)]:
            first, count = len(self._traits), len(family.traits)
            self._traits += family.traits
            self._family_bits += [((1 << count) - 1) << first] * count
            for seat in range(len(game.seats)) if count and family.traits[0].owned else [-1]:
                spans = family.spans(seat)
                key = family.only_if, *((span.start, span.stop) for span in spans)
                view = self._views[seat].setdefault(key, _View(spans, family.only_if, [], {}))
                view.families.append((family, first))
        self._numbers = {trait: n for n, trait in enumerate(self._traits)}
        self._timeless = sum(trait.timeless << n for n, trait in enumerate(self._traits))
        self._seen: dict[When, int] = {}
        self._refuted: set[Fact] = set()
        self.claims: dict[Trait, Callable[[Position], bool]] = {}  # with a test for each
        self._phase, self._turn, self._over = (game.variable(n) for n in ("phase", "turn", "over"))
        self._flags: dict[tuple[Fact, int], tuple[State, Value]] = {}

    def _noticed(self, position: Position, tables: Tables) -> Iterator[tuple[list[When], int]]:
        """For the game and each seat: parts of play it is in, widest first, and its traits."""
        if self._classes.print(tables):
            for view in (view for views in self._views for view in views.values()):
                view.memo.clear()
        waiting = self._game.waiting
        phase = _OVER if position[self._over.array.offset] else position[self._phase.array.offset]
        waits = bool(waiting and position[waiting.action.offset])
        for seat in range(-1, len(self._game.seats)):
            bits = 0
            for spans, only_if, families, memo in self._views[seat].values():
                if only_if and position[only_if[0]] != only_if[1]:
                    continue
                cells = tuple([position[span] for span in spans])
                seen = memo.get(cells)
                if seen is None:
                    seen = memo[cells] = sum(each.seen(cells) << first for each, first in families)
                bits |= seen
            own = None if seat < 0 else seat == position[self._turn.array.offset]
            yield [ALWAYS, When(None, None, own), When(phase, waits), When(phase, waits, own)], bits

    def observe(self, position: Position, tables: Tables = ()) -> bool:
        """Returns whether it showed anything new."""
        self.supply.observe(position)
        self._refuted.update(() if tables else self._failed_claims(position, ()))
        news = False
        for whens, bits in self._noticed(position, tables):
            for when in whens:
                if bits & ~(seen := self._seen.get(when, 0)):
                    self._seen[when] = seen | bits
                    news = news or when == ALWAYS or bool(bits & ~seen & ~self._timeless)
        return news

    def broken(self, position: Position, tables: Tables) -> list[Fact]:
        """Of each family of traits that should not be there, the one fact that says most."""
        found = [Fact(trait) for trait in self.supply.exceeded(position)]
        found += self._failed_claims(position, tables)
        for whens, bits in self._noticed(position, tables):
            for when in whens:
                bits &= ~self._timeless if when != ALWAYS else -1
                while new := bits & ~self._seen.get(when, 0):
                    number = (new & -new).bit_length() - 1
                    found.append(Fact(self._traits[number], when))
                    bits &= ~self._family_bits[number]
                    if number == 0:
                        return [fact for fact in found if self.stands(fact)]
        return [fact for fact in found if self.stands(fact)]

    def _failed_claims(self, position: Position, tables: Tables) -> list[Fact]:
        """The interpreter holds the printed cards, so with blank ones each claim is in doubt."""
        standing = [trait for trait in self.claims if Fact(trait) not in self._refuted]
        return [Fact(trait) for trait in standing if tables or self.claims[trait](position)]

    def stands(self, fact: Fact) -> bool:
        number = self._numbers.get(fact.trait)
        if fact.trait in self.supply:
            return self.supply.stands(fact.trait)
        if number is None:
            return fact not in self._refuted
        return not self._seen.get(fact.when, 0) >> number & 1

    def give_up(self, fact: Fact) -> None:
        number = self._numbers.get(fact.trait)
        if fact.trait in self.supply:
            self.supply.give_up(fact.trait)
        if number is None:
            self._refuted.add(fact)
            return
        phase, waits, own = fact.when
        for when in ALWAYS, When(None, None, own), When(phase, waits), fact.when:
            self._seen[when] = self._seen.get(when, 0) | 1 << number

    def flag(self, fact: Fact, state: State) -> Value:
        if (fact, id(state)) not in self._flags:
            terms, kept = self._terms, []
            for seat in range(len(self._game.seats)) if fact.trait.owned else [-1]:
                if (applies := self._applies(fact.when, state, seat)) != 0:
                    kept.append(terms.negate(terms.both(applies, fact.trait.occurs(state, seat))))
            self._flags[fact, id(state)] = state, terms.all(kept)
        return self._flags[fact, id(state)][1]

    def _applies(self, when: When, state: State, seat: int) -> Value:
        terms, waiting = self._terms, self._game.waiting
        phase, turn, over = (state[v.array].load(0) for v in (self._phase, self._turn, self._over))
        tests = []
        if when.phase is not None:
            tests.append(terms.equal(over, int(when.phase == _OVER)))
            tests.append(1 if when.phase == _OVER else terms.equal(phase, when.phase))
            waits = terms.truth(state[waiting.action].load(0)) if waiting else 0
            tests.append(waits if when.waiting else terms.negate(waits))
        if when.own_turn is not None:
            own = terms.equal(turn, seat)
            tests.append(own if when.own_turn else terms.negate(own))
        return terms.all(tests)

    def reads(self, fact: Fact) -> set[Array]:
        arrays = set(fact.trait.reads)
        if fact.when.phase is not None:
            arrays |= {self._phase.array, self._over.array}
            arrays |= {self._game.waiting.action} if self._game.waiting else set()
        return arrays | ({self._turn.array} if fact.when.own_turn is not None else set())

    def text(self, fact: Fact) -> str:
        phase, waiting, own = fact.when
        parts = ["never", fact.trait.text]
        if own is not None:
            parts.append("for the seat whose turn it is" if own else "for a seat out of turn")
        if phase is not None:
            parts.append("at the end" if phase == _OVER else f"in {self._phase.type.values[phase]}")
            if self._game.waiting:
                parts.append("while an action waits" if waiting else "while no action waits")
        return f"{parts[0]}: {' '.join(parts[1:])}"
