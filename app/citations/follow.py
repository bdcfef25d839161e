"""Works out which lines of today's text each citation means."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...grammar.model import Game
from .citing import Citing, citings
from .prints import Fate, align, prints_of
from .record import Lines, Record, read_record, record_path

_SAME_TEXT = 0.2  # with fewer of its lines kept than this, it is another text altogether


@dataclass(frozen=True, slots=True)
class Followed:
    citing: Citing
    lines: Lines
    changed: Mapping[int, Lines] = field(default_factory=dict)  # old line -> where it is now
    or_else: Lines | None = None  # what it means if it was written before the text was edited
    moves: Mapping[int, Lines] = field(default_factory=dict)  # by the line as written


@dataclass(frozen=True, slots=True)
class Following:
    citations: list[Followed]
    unrelated: bool = False


def follow(cited: Sequence[Citing], record: Record | None, text: Sequence[str]) -> Following:
    as_written = [Followed(each, each.lines) for each in cited]
    if record is None:
        return Following(as_written)
    edited = record.prints != prints_of(text)
    fates = align(record.prints, text) if edited else {n: Fate((n,)) for n in record.prints}
    kept = sum(not fate.changed for fate in fates.values())
    if len(fates) > 5 and kept < _SAME_TEXT * len(fates):
        return Following(as_written, unrelated=True)
    present = {(each.owner, each.lines) for each in cited}
    renamed = {key[1] for key in record.citations if key not in present}
    followed = []
    for each in cited:
        meant = record.citations.get((each.owner, each.lines))
        if meant is not None:
            followed.append(_moved(each, meant, fates, edited))
        elif edited:
            moved = _moved(each, each.lines, fates, edited)
            followed.append(_unrecorded(moved, each.lines in renamed, record, text))
        else:
            followed.append(Followed(each, each.lines))
    return Following(followed)


def moves_of(game: Game, text: Sequence[str]) -> dict[int, Lines]:
    """Where each cited line is now. It is nowhere if two citations of it have come to differ."""
    record = read_record(record_path(game.path))
    moves: dict[int, Lines] = {}
    for each in follow(citings(game), record, text).citations if record else ():
        for line in each.citing.lines:
            now = each.moves.get(line, (line,) if each.lines == each.citing.lines else ())
            moves[line] = now if moves.get(line, now) == now else ()
    return moves


def _moved(citing: Citing, meant: Lines, fates: Mapping[int, Fate], edited: bool) -> Followed:
    known = {number: fates[number] for number in meant if number in fates}
    if not known or (not edited and meant == citing.lines):
        return Followed(citing, citing.lines)
    lines = tuple(dict.fromkeys(line for fate in known.values() for line in fate.lines))
    changed = {number: fate.lines for number, fate in known.items() if fate.changed}
    if all(fate.lines == (number,) for number, fate in known.items()) and meant == citing.lines:
        return Followed(citing, citing.lines, changed)  # with the blank lines in its ranges
    pairs = zip(citing.lines, meant, strict=False)
    moves = {written: known[number].lines for written, number in pairs if number in known}
    return Followed(citing, lines, changed, moves=moves)


def _unrecorded(moved: Followed, renamed: bool, record: Record, text: Sequence[str]) -> Followed:
    """A citation written since the record may count the lines of either version of the text."""
    citing = moved.citing
    stays = Followed(citing, citing.lines)
    ends = citing.lines[0], citing.lines[-1]
    if not all(number in record.prints for number in ends):
        return stays
    if moved.lines == citing.lines or not all(n <= len(text) and text[n - 1].strip() for n in ends):
        return moved
    own = _stems(f"{citing.owner} {citing.said}")
    before, now = (
        len(own & _stems(" ".join(text[n - 1] for n in lines if n <= len(text))))
        for lines in (moved.lines, citing.lines)
    )
    if before >= now + 2 or (renamed and before >= now):
        return moved
    return stays if now >= before + 2 else Followed(citing, citing.lines, or_else=moved.lines)


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[^\W_]{4,}|\d+", text.casefold())}
