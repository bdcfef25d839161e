"""Telling two runs apart when they have too many paths to list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from itertools import islice

from ....grammar.core import Role, Space
from .runs import Path, Run, Walker
from .trees import facts_of

_SAME_CARDS_PATHS = 150
_FEW, _MANY = 24, 200  # samples of each run
# By Hoeffding's bound, n samples of two like runs differ on a fact by a share d with a chance
# below 2 exp(-n d²). This is the least n d² that counts, for a chance below 1e-10.
_EVIDENCE = 24


def out_of_reach(walker: Walker, model: Path) -> bool:
    """Whether no path ends as `model` does. To end alike, it must turn up the same cards."""
    if not any(label.turned_up for label in model.labels):
        return False
    paths, whole = walker.listed(model.labels, _SAME_CARDS_PATHS, same_cards=True)
    return whole and not any(path.end == model.end or path.step.cut for path in paths)


def differ_in_samples(
    ours: Walker, theirs: Walker, model: Path, thorough: bool
) -> tuple[Path, Path, bool] | None:
    """A path of each that differ on a fact, and whether all the samples differ so."""
    streams = ours.samples(), theirs.samples()
    samples: list[list[Path]] = [[], []]
    for size in (_FEW, _MANY):
        for stream, paths in zip(streams, samples, strict=True):
            paths += islice(stream, size - len(paths))
        if ours.cuts or theirs.cuts:
            return None
        left = Counter(fact for path in samples[0] for fact in _facts(ours.run, path))
        right = Counter(fact for path in samples[1] for fact in _facts(theirs.run, path))
        fact = max(left, key=lambda fact: (left[fact] - right[fact], repr(fact)))
        gap = left[fact] - right[fact]
        if gap > 0 and gap * gap >= _EVIDENCE * size:
            one = next(path for path in (model, *samples[0]) if fact in _facts(ours.run, path))
            others = (theirs.first(one.labels), *samples[1])
            other = next(path for path in others if fact not in _facts(theirs.run, path))
            return one, other, gap == size
        # How often a random choice leads somewhere says nothing of the odds.
        chosen = (turn.role is not Role.CHANCE for path in samples[0] for turn in path.turns)
        if not thorough or any(chosen):
            break
    return None


def _facts(run: Run, path: Path) -> set[Hashable]:
    facts = {path.end, *facts_of(path.end)}
    if run.result is None and (position := path.step.position) is not None:
        for zone in run.game.zones.values():
            for holder in range(zone.holder.count * (zone.array.space is Space.POSITION)):
                start = zone.array.offset + holder * zone.size
                cells = position[start : start + zone.size]
                size = sum(cells) if zone.form == "pile" else sum(map(bool, cells))
                facts.add((zone.name, holder, size))
    return facts
