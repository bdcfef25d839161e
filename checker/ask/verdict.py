"""An answer, with what it rests on."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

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
