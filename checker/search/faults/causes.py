"""What a finding is about. One cause is one finding, however many positions show it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game

# From the gravest down, which is also how findings are ranked.
KINDS = (
    "conflict",
    "stuck",
    "endless",
    "false-claim",
    "gap",
    "order",
    "mismatch",
    "ambiguity",
    "dead",
)
TODO = "todo"  # not a finding: what it touches is unknown


@dataclass(frozen=True, slots=True, order=True)
class Cause:
    kind: str
    subject: str  # the term, event, phase, ambiguity, rule or card
    rules: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        words = re.sub(r"\W+|_", "-", self.subject.lower()).strip("-")
        digest = hashlib.sha256("\n".join((self.subject, *self.rules)).encode()).hexdigest()
        return "-".join(filter(None, (self.kind, words, digest[:4])))


NO_END = Cause("endless", "play")
# A question for the solver. What it finds has a cause of its own.
ANY_CASCADE = Cause("endless", "")


def cause_of(site: Site) -> Cause:
    """The cause that a FAULT or READING mark may show."""
    if site.role is Role.READING:
        return Cause("ambiguity", site.subject)
    assert site.fault is not None
    return Cause(site.fault, site.subject, tuple(sorted(set(site.rules))))


def stuck_in(game: Game, position: Position) -> Cause:
    phase = game.variable("phase")
    return Cause("stuck", phase.type.values[position[phase.array.offset]])


def is_skip(site: Site) -> bool:
    """Whether play gets past this mark only by leaving out a step that cannot be done."""
    return site.fault == "gap" and not site.forks
