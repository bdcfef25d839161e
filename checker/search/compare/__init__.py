"""The one comparison of two runs of a move.

They are the same only if each result has the same odds and the same seats decide it. The runs
may be two sides of a fork, two readings, a game with and without a rule, or two versions.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ....grammar.core import Site
from ...engine.interpreter import Pick, Step
from .runs import Path, Run, Walker
from .sampling import differ_in_samples, out_of_reach
from .trees import CHANCE, NOBODY, REFEREE, best_odds, rival_deciders, tree_of

__all__ = [
    "CHANCE",
    "NOBODY",
    "QUICK",
    "REFEREE",
    "THOROUGH",
    "Comparison",
    "Difference",
    "Run",
    "compare",
]

QUICK, THOROUGH = 12, 1500  # the most paths to list of each run
_CELLS = 2_000_000  # in the positions of those paths, which a large pool makes long


@dataclass(frozen=True, slots=True)
class Difference:
    """A path of each run, chosen to show how they differ.

    They differ in `result` if one can end as the other cannot (a refusal is an end), in `odds`
    if an end is likelier in one, in `decider` if someone else settles it, and in `cut` if a
    bound of the model stops just one of them.
    """

    how: Literal["result", "odds", "decider", "cut"]
    one: Step
    other: Step
    lacking: Literal["one", "other"] = "other"  # the run that cannot end as the other path does
    odds: tuple[Fraction, Fraction] | None = None  # of the end of `one` in each run, if listed
    deciders: tuple[int, int] | None = None  # seats, or NOBODY, REFEREE or CHANCE


@dataclass(frozen=True, slots=True)
class Comparison:
    verdict: Literal["same", "different", "undecided"]
    difference: Difference | None
    cuts: frozenset[Site]  # the bounds that any path of either run met
    paths: int  # how many were run, as a measure of the work

    @property
    def same(self) -> bool:
        return self.verdict == "same"


_Found = Difference | Literal["same", "undecided"]


def compare(one: Run, other: Run, most: int = THOROUGH, like: Sequence[Pick] = ()) -> Comparison:
    """Paths with the choices in `like` go first, so that a difference along them is not missed."""
    ours, theirs = Walker(one), Walker(other)
    found = _compare(ours, theirs, most, like)
    cuts, paths = frozenset(ours.cuts | theirs.cuts), ours.runs + theirs.runs
    if isinstance(found, Difference):
        return Comparison("different", found, cuts, paths)
    return Comparison(found, None, cuts, paths)


def _compare(ours: Walker, theirs: Walker, most: int, like: Sequence[Pick]) -> _Found:
    model = ours.first(ours.labels(like))
    listable = math.prod(turn.options for turn in model.turns) <= 4 * THOROUGH
    room = _CELLS // len(model.step.position or [0]) if listable else 0
    each = min(most, max(QUICK, room))
    # Once both runs have a cut, nothing more can be known, and each such path is a long one.
    right, all_right = theirs.listed(model.labels, each, until_cut=True)
    if all_right and (stray := _stray([model], right)):
        return _parted(stray, theirs.first(stray.labels))
    left, all_left = ours.listed(model.labels, each, until_cut=bool(theirs.cuts))
    if all_left and theirs.cuts and not ours.cuts:
        right, all_right = theirs.listed(model.labels, each)
    if all_right and (stray := _stray(left, right)):
        return _parted(stray, theirs.first(stray.labels))
    if all_left and (stray := _stray(right, left)):
        return replace(_parted(ours.first(stray.labels), stray), lacking="one")
    if all_left and all_right:
        return "undecided" if ours.cuts or theirs.cuts else _weighed(left, right)
    if ours.cuts or theirs.cuts:
        return "undecided"
    guess = _estimated(ours, theirs, model, right, most)
    if isinstance(guess, Difference) and listable and most < THOROUGH:  # worth being sure of
        return _compare(ours, theirs, THOROUGH, like)
    return guess


def _stray(paths: list[Path], whole: list[Path]) -> Path | None:
    """One of `paths` that ends as no path of the other run does, or could past a cut."""
    if any(path.step.cut for path in whole):
        return None
    ends = {path.end for path in whole}
    strays = [path for path in paths if path.counts and path.end not in ends]
    return min(strays, key=lambda path: path.step.cut is not None, default=None)


def _parted(one: Path, other: Path) -> Difference:
    how: Literal["cut", "result"] = "cut" if one.step.cut or other.step.cut else "result"
    return Difference(how, one.step, other.step)


def _weighed(left: list[Path], right: list[Path]) -> _Found:
    """Both runs are listed whole, and can end in the same ways."""
    trees = tree_of(left), tree_of(right)
    if trees[0] == trees[1]:
        return "same"
    twins = {path.labels: path for path in right}
    pairs = [(path, twins.get(path.labels, right[0])) for path in left if path.counts]
    pairs.sort(key=lambda pair: pair[0].end == pair[1].end)
    ours, theirs = map(best_odds, trees)
    deciders = rival_deciders(*trees)
    for one, other in pairs:
        odds = ours.get(one.end, Fraction()), theirs.get(one.end, Fraction())
        if odds[0] != odds[1] and not (deciders and deciders[0] != deciders[1]):
            return Difference("odds", one.step, other.step, odds=odds)
    if deciders is None:
        return "same"  # independent steps, in another order
    one, other = pairs[0]
    return Difference("decider", one.step, other.step, deciders=deciders)


def _estimated(ours: Walker, theirs: Walker, model: Path, right: list[Path], most: int) -> _Found:
    """For runs with too many paths to list. They are never found the same."""
    reached = any(path.end == model.end for path in right)
    if model.counts and not reached and out_of_reach(theirs, model):
        return _parted(model, theirs.first(model.labels))
    if reached and most < THOROUGH:
        return "undecided"
    if (found := differ_in_samples(ours, theirs, model, most >= THOROUGH)) is None:
        return "undecided"
    one, other, always = found
    return Difference("result" if always else "odds", one.step, other.step)
