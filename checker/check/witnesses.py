"""The solver's positions as examples, once the judge has seen the cause in them too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ...grammar.core import Position, Space
from ...grammar.model import CardSpec, Game, Zone
from ...solver.results import Witness
from ..search.compare import THOROUGH
from ..search.faults.causes import ANY_CASCADE, Cause
from ..search.mimic import Mimic
from ..search.routes import Route
from .counterexamples import Counterexample, example_of
from .variant import Variant


def example_from(
    variant: Variant,
    cause: Cause,
    witnesses: Sequence[Witness],
    evidence: Literal["possible", "latent"],
) -> Counterexample | None:
    def wanted(seen: Cause) -> bool:
        return seen.kind == "endless" if cause == ANY_CASCADE else seen.general == cause

    for witness in witnesses:
        there = _with_cards(variant, witness)
        game, before = there.game, witness.position
        if cause.kind == "stuck":
            if there.judge.traps.is_stuck(before):
                return Counterexample(cause, game.options, before, (), evidence)
        elif witness.entry is not None:
            entry = game.program.entries[variant.game.program.entries.index(witness.entry)]
            step = there.interpreter.replay(before, entry, witness.choices)
            for seen in there.judge.sightings(before, step, wanted, THOROUGH):
                example = example_of(game, seen.cause, Route(before, (step,)), seen.note)
                return replace(example, evidence=evidence)
    return None


def _with_cards(variant: Variant, witness: Witness) -> Variant:
    """The game in which the blank cards are those that the solver printed."""
    game, options = variant.game, variant.game.options
    if not options.blanks:
        return variant
    used = {k for end in (witness.position, witness.after) if end for k in _cards(game, end)}
    numbered = enumerate(witness.cards, len(game.cards) - options.blanks + 1)
    cards = (card if kind in used else CardSpec(card.name) for kind, card in numbered)
    printed = replace(options, blanks=0, cards=(*options.cards, *cards))
    return Variant(game.rulebook.compile(printed), variant.budget, variant.seed)


def loses_cards(variant: Variant, example: Counterexample, samples: Sequence[Position]) -> bool:
    """Whether the position shows its cause only with cards gone, in a game where none ever goes.

    The solver knows that cards do not multiply, but not that they do not vanish. So the missing
    ones are put back, into each pile in turn.
    """
    game = variant.game
    usual = _cards(game, samples[0])
    missing = usual - _cards(game, example.start)
    if not missing or any(_cards(game, sample) != usual for sample in samples):
        return False
    for zone in (zone for zone in _zones(game) if zone.form == "pile"):
        for holder in range(zone.holder.count):
            cells = list(example.start)
            for kind, count in missing.items():
                cells[zone.array.offset + holder * zone.size + kind - 1] += count
            if _shows(variant, example, tuple(cells)):
                return False
    return True


def _shows(variant: Variant, example: Counterexample, position: Position) -> bool:
    if not example.moves:
        return variant.judge.traps.is_stuck(position)
    (model,) = example.route(variant.interpreter).steps
    step = variant.interpreter.run(position, model.entry, Mimic(variant.game, model.picks).choose)
    return bool(step.cut or variant.judge.shows(example.cause, position, step))


def _zones(game: Game) -> list[Zone]:
    in_play = (zone for zone in game.zones.values() if zone.name != "decklist")
    return [zone for zone in in_play if zone.array.space is Space.POSITION]


def _cards(game: Game, position: Position) -> Counter[int]:
    """How many of each kind there are, in all zones."""
    found: Counter[int] = Counter()
    for zone in _zones(game):
        for at, cell in enumerate(position[zone.array.offset :][: zone.array.size]):
            if cell and zone.form == "pile":
                found[at % zone.size + 1] += cell
            elif cell:
                found[cell] += 1
    return found
