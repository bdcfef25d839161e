"""Fingerprints of a text's lines, and where those lines are in a later version of the text."""

from __future__ import annotations

import difflib
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...grammar.cells import plain

_SKETCH_BYTES = 24
_ALIKE = 0.35  # the share of their words that two versions of a line have in common, at least
_MOST_COMPARED = 250_000  # pairs of lines


class Print(NamedTuple):
    """Enough to know a line again, or one like it, and too little to read it from."""

    words: int
    digest: str
    sketch: str  # a MinHash of its words


@dataclass(frozen=True, slots=True)
class Fate:
    lines: tuple[int, ...]  # in the later text; none if the line is gone
    changed: bool = False


def words_of(line: str) -> list[str]:
    """Letter case, spacing, typographic marks and Markdown's stars make no difference."""
    return re.sub(r"(?<![\w*])[*_]+(?=\w)|(?<=[\w.,:!?])[*_]+(?![\w*])", "", plain(line)).split()


def prints_of(lines: Sequence[str]) -> dict[int, Print]:
    """By line number, for the lines that are not blank."""
    split = ((number, words_of(line)) for number, line in enumerate(lines, 1))
    return {n: Print(len(words), _digest(words), _sketch(words)) for n, words in split if words}


def align(old: Mapping[int, Print], lines: Sequence[str]) -> dict[int, Fate]:
    """What became of each old line: kept, moved, wrapped differently, reworded or deleted."""
    new = prints_of(lines)
    before, after = list(old), list(new)
    digests = [old[n].digest for n in before], [new[n].digest for n in after]
    fates: dict[int, Fate] = {}
    edits = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, *digests).get_opcodes():
        if kind == "equal":
            fates |= {x: Fate((y,)) for x, y in zip(before[a:b], after[c:d], strict=True)}
        else:
            edits.append((before[a:b], after[c:d]))
    free = {n: new[n] for _, added in edits for n in added}

    def settle(found: Mapping[int, Fate]) -> dict[int, Print]:
        fates.update(found)
        for fate in found.values():
            for number in fate.lines:
                free.pop(number, None)
        return {number: each for number, each in old.items() if number not in fates}

    lost = settle({})
    lost = settle(dict(_same_words(lost, {n: words_of(lines[n - 1]) for n in free})))
    lost = settle(dict(_reworded(lost, free)))
    for removed, added in edits:  # rewritten from scratch, in the same place
        removed, added = [n for n in removed if n in lost], [n for n in added if n in free]
        if len(removed) == len(added):
            fates |= {x: Fate((y,), True) for x, y in zip(removed, added, strict=True)}
    return {number: fates.get(number, Fate((), True)) for number in old}


def _same_words(
    lost: Mapping[int, Print], free: Mapping[int, list[str]]
) -> Iterator[tuple[int, Fate]]:
    """Runs of new lines that are made of old lines exactly, wherever the breaks now fall."""
    waiting: dict[str, list[int]] = {}
    for number, each in lost.items():
        waiting.setdefault(each.digest, []).append(number)
    sizes = sorted({each.words for each in lost.values()}, reverse=True)
    words = [word for line in free.values() for word in line]
    homes = [number for number, line in free.items() for _ in line]
    starts = [at for at in range(len(words)) if not at or homes[at] != homes[at - 1]]
    breaks, done = {*starts, len(words)}, 0
    for start in starts:
        at, run = start, list[tuple[str, int, int]]()
        while start >= done and (not run or at not in breaks):
            pieces = ((_digest(words[at : at + n]), n) for n in sizes if at + n <= len(words))
            taken = [digest for digest, _, _ in run]
            piece = next(
                (p for p in pieces if len(waiting.get(p[0], ())) > taken.count(p[0])), None
            )
            if piece is None:
                run = []
                break
            run.append((piece[0], at, at + piece[1]))
            at += piece[1]
        for digest, first, done in run:
            yield waiting[digest].pop(0), Fate(tuple(dict.fromkeys(homes[first:done])))


def _reworded(lost: Mapping[int, Print], free: Mapping[int, Print]) -> Iterator[tuple[int, Fate]]:
    if len(lost) * len(free) > _MOST_COMPARED:
        return
    sketches = {each: bytes.fromhex(each.sketch) for each in (*lost.values(), *free.values())}
    pairs = sorted(
        (-sum(map(int.__eq__, sketches[lost[x]], sketches[free[y]])), abs(x - y), x, y)
        for x in lost
        for y in free
    )
    paired_old, paired_new = set(), set()
    for agreeing, _, x, y in pairs:
        if -agreeing >= _ALIKE * _SKETCH_BYTES and x not in paired_old and y not in paired_new:
            paired_old.add(x)
            paired_new.add(y)
            yield x, Fate((y,), True)


def _digest(words: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:12]


def _sketch(words: Sequence[str]) -> str:
    bare = {word.strip(".,:;!?()\"'") for word in words}
    hashes = [hashlib.shake_128(word.encode()).digest(4 * _SKETCH_BYTES) for word in bare]
    least = (min(each[at : at + 4] for each in hashes) for at in range(0, 4 * _SKETCH_BYTES, 4))
    return bytes(each[-1] for each in least).hex()
