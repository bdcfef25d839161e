"""Small changes that would make a refused move legal. They may undo what the question states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....grammar.core import Position
from ...positions import Move, Ref
from ...search.fewest import fewest
from ..deciding.doubts import Trial
from ..deciding.inquiry import Inquiry, Outcome
from ..deciding.judges import agreeing
from ..deciding.legality import legal_at, nearness, offer_reads
from ..explaining.composing import reply_of
from ..situating.runtime import with_cell
from ..situating.scene import Scene
from ..verdict import NO, YES
from .clauses import Clauses, sort_of
from .departures import Departure, Departures, More
from .freedom import CLOCK
from .minimising import minimal, widened

_WORK = 1_000
_FARTHEST = 6  # changes
_MOST_WAYS = 6


def remedies(scene: Scene, move: Move, position: Position) -> list[str]:
    search = _Search(scene, move, position)
    return (search.regrouped() or search.changed())[:_MOST_WAYS]


class _Search:
    def __init__(self, scene: Scene, move: Move, position: Position) -> None:
        self._scene, self._move, self._position = scene, move, position
        self._inquiry, table = Inquiry(scene, work=_WORK), scene.runtime.notation.table
        given = (each for form in move.forms for each in form.arguments.values())
        refs = (ref for each in given for ref in ([each] if isinstance(each, Ref) else each))
        fields = {p: len(table.cards(position, *p)) for p in table.places if p[0].form == "field"}
        self._departures = Departures(scene, position, fields, {ref.kind for ref in refs})

    def changed(self) -> list[str]:
        """Any single changes that will do, or else one short run of them."""
        departures, made = self._departures, list[Departure]()
        # With no mover named, another seat's turn would make it another seat's move.
        fixed = set(CLOCK) - {"phase", "turn" if self._move.forms[0].actor is not None else ""}
        arrays = [each.array for each in self._scene.game.variables if each.name in fixed]
        reads = offer_reads(self._scene, self._move).difference(arrays)
        free = range(len(self._position))
        singles = [*departures.singles(reads, free, False), *departures.losses(reads)]
        now = self._faults(made)
        for _ in range(_FARTHEST if now else 0):
            tried = [(n, one) for one in singles if (n := self._faults([*made, one])) is not None]
            least = min((count for count, _ in tried), default=now)
            if now is None or least is None or least >= now:
                break
            if least == 0:
                return [self._told([*made, one]) for one in _joined([f for n, f in tried if not n])]
            made.append(next(fact for count, fact in tried if count == least))
            now = least
        # Where several cards each stand in the way, no one change helps: all go, and some return.
        losses = [*made, *departures.losses(reads, every_copy=True)]
        return [self._told(fewest(losses, self._mends))] if now and self._mends(losses) else []

    def _told(self, facts: list[Departure]) -> str:
        departures, self._inquiry.meter.left = self._departures, _WORK
        least = minimal(facts, self._position, self._mends)
        wide = widened(least, self._position, lambda _: (), self._mends)
        return Clauses(self._scene, departures).of(wide)

    def _mends(self, facts: Sequence[Departure]) -> bool:
        return self._faults(facts) == 0

    def _faults(self, facts: Sequence[Departure]) -> int | None:
        """How far the move is from legal, on the side of any doubt that is worst for it."""
        position, worst = self._departures.made(facts), 0
        if position is None or self._inquiry.meter.spent():
            return None
        for trial in self._trials(self._scene.runtime.runner.tidy(position), self._move, True):
            if trial.answer not in (YES, NO):
                return None
            steps = trial.found.ends[0].offers
            if trial.answer == NO:
                depth, fewer = nearness(steps[0]) if steps else (-1, 0)
                worst = max(worst, max(0, 100 - depth) * 100 - fewer, 1)
        return None if self._inquiry.meter.spent() else worst

    def _trials(self, position: Position, move: Move, why: bool) -> list[Trial[Outcome]]:
        judge = agreeing(self._scene, (), None, legal_at(self._scene, move, why))
        return self._inquiry.trials(judge, position)

    def regrouped(self) -> list[str]:
        """For a group of cards: one card fewer, one more, or one in place of another."""
        form, game = self._move.forms[0], self._scene.game
        groups = [(name, refs) for name, refs in form.arguments.items() if isinstance(refs, tuple)]
        if len(groups) != 1:
            return []
        ((name, refs),) = groups

        def legal(group: tuple[Ref, ...], position: Position) -> bool:
            changed = replace(form, arguments={**form.arguments, name: group})
            move = replace(self._move, forms=(changed,))
            spent = self._inquiry.meter.spent()
            return not spent and reply_of(self._trials(position, move, False)) == YES

        def fitting(group: tuple[Ref, ...]) -> str:
            more = self._with_one_more(name)
            kinds = [kind for kind, at in more if legal((*group, Ref("", kind=kind)), at)]
            return sort_of(game, kinds, [card.kind for card in game.cards]) if kinds else ""

        fewer = {game.cards[r.kind - 1].name: refs[:n] + refs[n + 1 :] for n, r in enumerate(refs)}
        ways = [
            f"{card} is left out" for card, rest in fewer.items() if legal(rest, self._position)
        ]
        ways += [f"{added} is added" for added in [fitting(refs)] if added]
        swaps = ((card, fitting(rest)) for card, rest in fewer.items())
        return ways or next(([f"{card} gives way to {new}"] for card, new in swaps if new), [])

    def _with_one_more(self, name: str) -> Iterator[tuple[int, Position]]:
        game, form, position = self._scene.game, self._move.forms[0], self._position
        parameter = next(p for p in game.signatures[form.entry.name].parameters if p.name == name)
        zone = game.zones[parameter.zones[0]]
        actor = position[self._scene.runtime.turn] if form.actor is None else form.actor
        first = zone.array.offset + (actor if zone.holder.form == "player" else 0) * zone.size
        for card in game.cards if zone.form == "pile" else ():
            cell = first + card.kind - 1
            yield card.kind, with_cell(position, cell, position[cell] + 1)


def _joined(facts: list[Departure]) -> list[Departure]:
    """New cards that go to one place are told together."""
    joined: dict[object, Departure] = {}
    for fact in facts:
        if isinstance(fact, More) and isinstance(known := joined.get(fact.place), More):
            fact = replace(fact, kinds=known.kinds + fact.kinds)
        joined[fact.place if isinstance(fact, More) else fact] = fact
    return list(joined.values())
