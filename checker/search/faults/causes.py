"""What a finding is about. One cause is one finding, however many positions show it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from .... import rules as shipped
from ....grammar import tree as t
from ....grammar.core import Position, Program, Role, Site
from ....grammar.model import Game, Rule
from ...engine.interpreter import Interpreter, Step

# From the gravest down, which is also how findings are ranked.
KINDS = (
    "conflict",
    "stuck",
    "endless",
    "false-claim",
    "gap",
    "order",
    "mismatch",
    "leak",
    "unverifiable",
    "ambiguity",
    "dead",
)
BOUND = "bound"  # not a finding: play passes a bound of the model
_TRIES = 200  # at moves, in a position that has none
TODO = "todo"  # not a finding: what it touches is unknown


@dataclass(frozen=True, slots=True, order=True)
class Cause:
    kind: str
    subject: str  # the term, event, phase, ambiguity, rule or card
    rules: tuple[str, ...] = ()
    step: str = ""  # which of a rule's gaps, for any but the first; or what leaves play stuck
    caller: str = ""  # the printed rule that comes to a gap in a helper with no citation

    @property
    def general(self) -> Cause:
        """Whatever the step and the caller. It is what an obligation is about."""
        return replace(self, step="", caller="") if self.step or self.caller else self

    def covers(self, other: Cause) -> bool:
        """A loop is the same one without its bystanders, and whichever event it is known by."""
        if self.kind == other.kind == "endless" and self.rules and other.rules:
            return set(other.rules) <= set(self.rules)
        return other == replace(self, caller="")

    @property
    def id(self) -> str:
        words = re.sub(r"\W+|_", "-", self.subject.lower()).strip("-")
        parts = self.subject, *self.rules, *filter(None, (self.step, self.caller))
        digest = hashlib.sha256("\n".join(parts).encode()).hexdigest()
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


def causes_of(program: Program) -> dict[Site, Cause]:
    """Of each FAULT and READING mark. Steps of one rule that fail differently are causes apart."""
    return _causes(program, len(program.sites))  # compiling a question adds sites


@lru_cache(maxsize=8)
def _causes(program: Program, _sites: int) -> dict[Site, Cause]:
    marks = {s: cause_of(s) for s in program.sites if s.role in (Role.FAULT, Role.READING)}
    first: dict[Cause, str] = {}
    for site in sorted(marks, key=_likeliest_first):
        if site.fault == "gap" and first.setdefault(marks[site], site.text) != site.text:
            marks[site] = replace(marks[site], step=site.text)
    return marks


def _likeliest_first(site: Site) -> tuple[bool, bool, bool, int, int]:
    """Most gaps are only a precaution, against a card that has gone or a zone that nobody has."""
    return (
        site.bound is not None,
        not site.forks,
        "nothing" not in site.text,
        site.where.line,
        site.id,
    )


def is_guess(game: Game, site: Site) -> bool:
    """Whether play gets past this mark only by making up a value for a term."""
    signature = game.signatures.get(site.subject)
    return site.fault == "gap" and site.forks and signature is not None and signature.kind == "term"


def is_stock(rule: Rule) -> bool:
    return Path(rule.where.file).parent == Path(shipped.__file__).with_name("stock")


def stuck_in(game: Game, position: Position) -> Cause:
    """Known by what bars each way to pass, or with none, by the rules that bar a move."""
    phase = game.variable("phase")
    paths = _interpreter(game).successors(position, refused=True, trace=True)
    tries = sorted(islice(paths, _TRIES), key=lambda step: len(step.notes))
    furthest = list({step.entry: step for step in tries if step.refusals}.values())
    ways = [step for step in furthest if is_a_pass(game, step.entry.name)] or furthest
    bars = {_bar(game, step, own_needs=len(ways) == 1) for step in ways} - {""}
    name = phase.type.values[position[phase.array.offset]]
    return Cause("stuck", name, step="\n".join(sorted(bars)))


def is_a_pass(game: Game, name: str) -> bool:
    action = game.tree.definitions.get(name)
    moves_on = action and any(isinstance(each, t.Control) for each in action.body)
    return bool(action and moves_on and not action.parameters)


def _bar(game: Game, step: Step, own_needs: bool) -> str:
    """The rule that refuses it, or else its own need, if that is not its first."""
    need = step.refusals[0]
    met = [n for n, note in enumerate(step.notes[:-1]) if note.site.role is Role.NEED]
    since = step.notes[met[-1] if met else 0 :]
    applied = (note.site.rules[0] for note in since if note.site.role is Role.APPLIED)
    rules = (name for name in (*need.rules, *applied) if name in game.rules)
    rule = next((name for name in rules if game.rules[name].kind == "rule"), "")
    return rule or need.text * (own_needs and bool(met))


@lru_cache(maxsize=8)
def _interpreter(game: Game) -> Interpreter:
    return Interpreter(game.program)


def is_skip(site: Site) -> bool:
    """Whether play gets past this mark only by leaving out a step that cannot be done."""
    return site.fault == "gap" and not site.forks and site.bound is None
