"""An answer, with what it rests on."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ..positions.facts import Equals, Holds

# "yes", "no", a number, a chance, a list, the name of a player, card or enum's value, or one of
# OPEN.
Reply = str | int | Fraction | list[str]

YES, NO = "yes", "no"
DEPENDS, UNSPECIFIED, DISCRETION, UNKNOWN = "depends", "unspecified", "discretion", "unknown"
OPEN = (DEPENDS, UNSPECIFIED, DISCRETION, UNKNOWN)


class Reason(NamedTuple):
    rule: str
    note: str = ""  # the part that it played
    decisive: bool = True  # else it lies behind those that are, or was looked at and did not apply


@dataclass(frozen=True, slots=True)
class Side:
    when: str
    answer: Reply
    settle: str = ""  # the flags that pick this side


@dataclass(frozen=True, slots=True)
class Enough:
    """A number that was raised until the move could be paid for."""

    owner: str
    name: str
    amount: int


@dataclass(frozen=True, slots=True)
class Unless:
    """Facts that the question leaves unsaid, under which the interpreter gave another answer."""

    clause: str  # fits after "unless" and "only if": "Bob has a guard in play"
    facts: tuple[Equals | Holds, ...]  # one example of it
    answer: Reply


@dataclass(frozen=True, slots=True)
class Proof:
    """What z3 says of the facts that a question leaves out."""

    proved: bool  # that the answer holds whatever they are, but for `unless`
    unless: tuple[str, ...] = ()  # each gave another answer in the interpreter
    kept: tuple[str, ...] = ()  # what was not free, besides the stated facts
    invariants: tuple[str, ...] = ()  # that the proof uses
    reason: str = ""  # why it is not proved


@dataclass(slots=True)
class Verdict:
    answer: Reply
    summary: str = ""  # what the bare answer leaves out, in a sentence
    because: list[Reason] = field(default_factory=list)  # the most telling first
    cites: list[str] = field(default_factory=list)
    sides: list[Side] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    unless: list[str] = field(default_factory=list)  # changes that would give another answer
    notes: list[str] = field(default_factory=list)
    moves: list[tuple[str, list[str]]] = field(default_factory=list)  # each with what it changes
    position: str | None = None  # where `moves` start, if the question did not give it
    play: str | None = None  # from setup, as `replay` takes it
    evidence: str | None = None  # where it is about all play: reached, proved or exhausted
    granted: list[Equals | Holds | Enough] = field(default_factory=list)  # what was filled in
    exceptions: list[Unless] = field(default_factory=list)
    proof: Proof | None = None  # None for an open answer, or one that is about no one situation
    cut_short: bool = False  # the work ran out, so the answer is `unknown`


def spelt(reply: Reply) -> str:
    if isinstance(reply, list):
        return f"[{'; '.join(reply)}]"
    is_fraction = isinstance(reply, Fraction) and reply.denominator > 1
    return f"{reply} ({float(reply) * 100:.3g}%)" if is_fraction else str(reply)
