"""Fuzzing towards one goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...grammar.core import Position, Space
from ...grammar.model import Game
from .fuzzer import Fuzzer
from .routes import Goal, Route
from .shrink import cheapest_listed, first_to_pass, shrink

_ROUNDS = 8
_MOVES_A_TEST = 1000
_LEAST_TESTS = 24
_FEW = 6  # in a place with more cards than this, none is likely to matter


def reach(fuzzer: Fuzzer, goal: Goal, moves: int) -> Route | None:
    """A short play whose last move passes the goal. None rules nothing out."""
    ways = [_way_to(fuzzer, guide) for guide in goal.guides]
    if listing := fuzzer.listed([*fuzzer.starts, *(s for way in ways for s in way[0])]):
        return cheapest_listed(listing, goal)
    found, share = None, moves // _ROUNDS
    for number in range(_ROUNDS):
        if found is not None or fuzzer.budget.spent():
            break
        starts, favour = ways[number // 2 % len(ways)] if ways else ([], [])
        with fuzzer.native.looking_for(goal.entries, goal.sites):
            # Without favourites, playouts go on from all that is known, the guide's cards included.
            finds = fuzzer.play(share, starts, [] if number % 2 else favour)
        wanted = [find for find in finds if fuzzer.native.move(find.move).wanted]
        found = first_to_pass(fuzzer, goal, wanted, max(_LEAST_TESTS, share // _MOVES_A_TEST))
    return None if found is None else shrink(fuzzer, found.route(), goal)


def _way_to(fuzzer: Fuzzer, guide: Position) -> tuple[list[Position], list[int]]:
    """A start with the guide's readings and decks that hold its cards, and those cards."""
    game = fuzzer.game
    cells = list(fuzzer.starts[0] if fuzzer.starts else game.program.blank())
    for ambiguity in game.ambiguities.values():
        cells[ambiguity.array.offset] = guide[ambiguity.array.offset]
    wanted: dict[int, Counter[int]] = {}
    for seat, kind in _few_cards(game, guide):
        wanted.setdefault(seat, Counter())[kind] += 1
    kinds = sorted({kind for cards in wanted.values() for kind in cards})
    start = tuple(cells) if fuzzer.given else fuzzer.decks.holding(tuple(cells), wanted, guide)
    return [start] if start else [], kinds


def _few_cards(game: Game, position: Position) -> Iterator[tuple[int, int]]:
    """The seat and the kind of each card in a field, a stack or a small pile."""
    for zone in game.zones.values():
        if zone.array.space is not Space.POSITION or zone.name == "decklist":
            continue
        owner = zone
        while owner.holder.form == "card":
            owner = game.zones[owner.holder.name]
        length = zone.array.size // owner.holder.count
        for holder in range(owner.holder.count):
            first = zone.array.offset + holder * length
            cells, seat = position[first : first + length], holder * (owner.holder.form == "player")
            if zone.form != "pile":
                yield from ((seat, kind) for kind in cells if kind)
            elif sum(cells) <= _FEW:
                yield from ((seat, kind) for kind, n in enumerate(cells, 1) for _ in range(n))
