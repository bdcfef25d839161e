"""A run as a game tree: who decides what, and at which odds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....grammar.core import Role
from .runs import REFUSED, Path

NOBODY, REFEREE, CHANCE = -1, -2, -3  # those who decide and have no seat

Odds = dict[Hashable, Fraction]


@dataclass(frozen=True, slots=True)
class End:
    result: Hashable


@dataclass(frozen=True, slots=True)
class Lottery:
    prizes: frozenset[tuple[Tree, Fraction]]  # at least two, none a lottery


@dataclass(frozen=True, slots=True)
class Decision:
    who: int
    options: frozenset[Tree]  # at least two, none a decision of the same seat


Tree = End | Lottery | Decision


def tree_of(paths: Sequence[Path], depth: int = 0) -> Tree:
    """Of all a run's paths. A choice that changes nothing leaves no trace in it."""
    if len(paths[0].turns) == depth:
        return End(paths[0].end)
    branches: dict[tuple[int, int], list[Path]] = {}
    for path in paths:
        branches.setdefault((path.turns[depth].option, path.turns[depth].weight), []).append(path)
    turn = paths[0].turns[depth]
    subtrees = [(tree_of(each, depth + 1), weight) for (_, weight), each in branches.items()]
    if turn.role is Role.CHANCE:
        return _lottery(subtrees)
    options = {tree for tree, _ in subtrees}
    if turn.role is Role.ARGUMENT:
        options = options - {End(REFUSED)} or options
    return _decision(REFEREE if turn.role is Role.REFEREE else turn.who, options)


def _lottery(weighted: list[tuple[Tree, int]]) -> Tree:
    total, prizes = sum(weight for _, weight in weighted), dict[Tree, Fraction]()
    for tree, weight in weighted:
        for prize, share in tree.prizes if isinstance(tree, Lottery) else [(tree, Fraction(1))]:
            prizes[prize] = prizes.get(prize, Fraction()) + share * Fraction(weight, total)
    return Lottery(frozenset(prizes.items())) if len(prizes) > 1 else next(iter(prizes))


def _decision(who: int, options: set[Tree]) -> Tree:
    flat: set[Tree] = set()
    for tree in options:
        flat |= tree.options if isinstance(tree, Decision) and tree.who == who else {tree}
    return Decision(who, frozenset(flat)) if len(flat) > 1 else flat.pop()


def facts_of(result: Hashable) -> Iterable[Hashable]:
    if isinstance(result, frozenset):
        return result
    return enumerate(result) if isinstance(result, tuple) else ()


def best_odds(tree: Tree) -> Odds:
    """Of each result, if all who decide work towards it."""
    return _odds(tree, lambda _: True, lambda result: (result,))


def rival_deciders(one: Tree, other: Tree) -> tuple[int, int] | None:
    """Who has the say in each tree, if anyone's power over some fact differs between them.

    Trees that differ only in the order of independent steps give everyone the same power.
    """
    ours, theirs = _deciders(one), _deciders(other)
    stronger: list[list[int]] = [[], []]
    for who in sorted({*ours, *theirs}, reverse=True):
        for helps, sign in ((who.__eq__, 1), (who.__ne__, -1)):  # to bring about, and to prevent
            left, right = (_odds(t, helps, lambda r: (r, *facts_of(r))) for t in (one, other))
            gaps = [sign * (left.get(fact, 0) - right.get(fact, 0)) for fact in left | right]
            stronger[0] += [who] * (max(gaps, default=0) > 0)
            stronger[1] += [who] * (min(gaps, default=0) < 0)
    if not any(stronger):
        return None
    first = min(stronger[0] or ours or [CHANCE], key=lambda who: who in stronger[1])
    return first, min(stronger[1] or theirs or [CHANCE], key=lambda who: who == first)


def _deciders(tree: Tree) -> list[int]:
    if isinstance(tree, End):
        return []
    if isinstance(tree, Lottery):
        return sorted({who for prize, _ in tree.prizes for who in _deciders(prize)})
    return sorted({tree.who, *(who for option in tree.options for who in _deciders(option))})


def _odds(
    tree: Tree, helps: Callable[[int], bool], facts: Callable[[Hashable], Iterable[Hashable]]
) -> Odds:
    """Of each fact, if those who help work towards it and the rest against. None is zero."""
    if isinstance(tree, End):
        return dict.fromkeys(facts(tree.result), Fraction(1))
    found: Odds = {}
    if isinstance(tree, Lottery):
        for prize, share in tree.prizes:
            for fact, odds in _odds(prize, helps, facts).items():
                found[fact] = found.get(fact, Fraction()) + share * odds
        return found
    keep, offered = max if helps(tree.who) else min, Counter[Hashable]()
    for option in tree.options:
        for fact, odds in _odds(option, helps, facts).items():
            found[fact] = keep(found.get(fact, odds), odds)
            offered[fact] += 1
    if keep is max:
        return found
    return {fact: odds for fact, odds in found.items() if offered[fact] == len(tree.options)}
