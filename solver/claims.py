"""Conditions in the game's own words as candidate invariants: its `always` claims, or a user's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ..grammar import core
from ..grammar.core import Expr, Position, Space
from .code import in_order
from .context import Context
from .formula import settled_value
from .replaying import Replayer
from .scales import FULL
from .traits import Trait
from .work import Undecided


def trait_of(context: Context, text: str, condition: Expr) -> Trait:
    reads = in_order(
        a for a in context.code.footprint(condition).reads if a.space is Space.POSITION
    )
    return Trait(text, False, reads, lambda state, _: settled_value(context, condition, state))


def broken_claims(
    context: Context, replayer: Replayer
) -> Iterator[tuple[Trait, Callable[[Position], bool]]]:
    """Each move ends by testing the claims. Those about whoever acted say nothing of a position."""
    game = context.game
    for step in next((e.body for e in game.program.entries if e.kind == "setup"), ()):
        match step:
            case core.If(
                held, (core.Mark(),), (core.Mark(core.Site(fault="false-claim") as site),)
            ):
                touched, broken = context.code.footprint(held), core.Not(held)
                if game.me in touched.reads:
                    continue
                with suppress(Undecided):
                    settled_value(context, broken, context.board(FULL).state)
                    trait = trait_of(context, f"the claim {site.rules[0]} fails", broken)
                    yield trait, partial(replayer.can_hold, broken)
