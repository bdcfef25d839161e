"""The solver's positions as leads, once the judge has seen the cause in them too."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ...grammar.model import CardSpec
from ...solver.results import Witness
from ..search.compare import THOROUGH
from ..search.faults.causes import ANY_CASCADE, Cause
from ..steer import Route
from ..steer.layout import Layout
from .leads import Lead, lead_of
from .table import Table


def lead_from(
    table: Table,
    cause: Cause,
    witnesses: Sequence[Witness],
    evidence: Literal["possible", "latent"],
) -> Lead | None:
    for witness in witnesses:
        there = _with_cards(table, witness)
        game, before = there.game, witness.position
        if cause.kind == "stuck":
            if there.judge.traps.is_stuck(before):
                return Lead(cause, game.options, before, (), evidence)
        elif witness.entry is not None:
            entry = game.program.entries[table.game.program.entries.index(witness.entry)]
            step = there.interpreter.replay(before, entry, witness.choices)
            wanted = (lambda c: c.kind == "endless") if cause == ANY_CASCADE else cause.__eq__
            for seen in there.judge.sightings(before, step, wanted, THOROUGH):
                lead = lead_of(game, seen.cause, Route(before, (step,)), seen.note)
                return replace(lead, evidence=evidence)
    return None


def _with_cards(table: Table, witness: Witness) -> Table:
    """The game in which the blank cards are those that the solver printed."""
    game, options = table.game, table.game.options
    if not options.blanks:
        return table
    places, first = Layout(game).places, len(game.cards) - options.blanks + 1
    ends = [end for end in (witness.position, witness.after) if end is not None]
    cards = (
        card if any(p.count(end, kind) for p in places for end in ends) else CardSpec(card.name)
        for kind, card in enumerate(witness.cards, first)
    )
    printed = replace(options, blanks=0, cards=(*options.cards, *cards))
    return Table(game.rulebook.compile(printed), table.budget, table.seed)
