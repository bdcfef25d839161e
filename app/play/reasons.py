"""Reads, out of a traced move, what happened and which rules made it so."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ...checker.engine.interpreter import Step
from ...checker.positions import Notation
from ...checker.positions.moves import Move
from ...grammar.core import Position, Role

_PATHS = 64


class Reason(NamedTuple):
    said: str
    rule: str
    applied: bool = True


def reasons(notation: Notation, step: Step, *, failed: bool = False) -> Iterator[Reason]:
    """In the order of play. With `failed`, also the cases whose condition did not hold."""
    game = notation.game
    for site, values, _ in step.notes:
        rule = site.rules[0] if site.rules else site.subject
        texts = notation.values(site, values)
        term = site.subject in game.signatures and game.signatures[site.subject].kind == "term"
        if site.role is Role.RAISED and site.subject != step.entry.name:
            yield Reason(notation.say(site.subject, texts), site.subject)
        elif site.role in (Role.APPLIED, Role.DEFAULT) and term and texts:
            yield Reason(notation.say(site.subject, texts[:-1], texts[-1]), rule)
        elif site.role is Role.APPLIED:
            yield Reason(f"{rule} applies", rule)
        elif site.role is Role.DEFEATED:
            yield Reason(f"{site.rules[1]} defeats {rule}", site.rules[1])
        elif site.role is Role.REPLACED:
            yield Reason(f"{site.rules[1]} replaces {site.subject}", site.rules[1])
        elif site.role is Role.FAILED and failed and term:
            yield Reason(f"{rule} does not apply: it needs `{site.text}`", rule, False)


def refusal(notation: Notation, position: Position, move: Move) -> list[Reason]:
    """The reasons behind the needs that fail, on the path that comes nearest to being legal."""
    paths = notation.steps(position, move, trace=True, refused=True, all_needs=True)
    step = max(itertools.islice(paths, _PATHS), key=lambda path: len(path.picks), default=None)
    if step is None:
        return []
    found: list[Reason] = []
    start = 0
    for at, note in enumerate(step.notes):
        if note.site.role is Role.NEED:
            if note.values:
                found += reasons(notation, step._replace(notes=step.notes[start:at]), failed=True)
                found += [Reason("", rule) for rule in note.site.rules]  # whose need it is
            start = at + 1
    return sorted(dict.fromkeys(found), key=lambda reason: not reason.applied)
