"""What a check gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Evidence = Literal["reached", "proved", "possible", "latent"]
Grade = Literal["proved", "exhausted", "bounded", "sampled", "unknown"]
Moves = tuple[tuple[str, tuple[str, ...]], ...]  # each move in words, with what it changes


@dataclass(frozen=True, slots=True)
class Outcome:
    """One way in which a finding's move can go."""

    case: str  # such as "If the toll is 4"
    happens: str
    rules: tuple[str, ...] = ()  # those that would have it so
    position: str | None = None  # after the move, unless it is refused or cut


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault of the rules. `position` is where it shows, and `play` how to get there."""

    id: str
    kind: str
    declared: bool  # a mark of the author's pointed at it, such as `ambiguity` or `claim`
    rules: tuple[str, ...]
    cites: tuple[str, ...]
    summary: str
    evidence: Evidence
    position: str | None = None
    play: str | None = None
    details: tuple[str, ...] = ()  # what the evidence rests on, and anything else to say
    moves: Moves = ()
    consequences: tuple[Finding, ...] = ()  # met only by going on past this gap
    accepted: str | None = None  # why it is intended
    situation: tuple[str, ...] = ()  # what matters of `position`, in sentences
    move: str = ""  # the one that shows it, in words
    outcomes: tuple[Outcome, ...] = ()
    refused: tuple[str, ...] = ()  # where play is stuck: each move, and why it is not allowed
    inherited: bool = False  # from the game that this one extends
    rate: float | None = None  # the share of random games that come to it
    _fingerprint: str = field(default="", repr=False)
    # The id and fingerprint of each finding that it was split from or merged with.
    _formerly: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    _questions: tuple[tuple[str, ...], ...] = field(default=(), repr=False)

    @property
    def certain(self) -> bool:
        """Whether it is `reached` or `proved`, and so fails a check."""
        return self.evidence in ("reached", "proved")


@dataclass(frozen=True, slots=True)
class Obligation:
    """Something that might have gone wrong and was not seen to, with how sure that is."""

    id: str
    kind: str
    rules: tuple[str, ...]
    claim: str
    grade: Grade
    basis: str
    bounds: tuple[str, ...] = ()  # those within which a `bounded` one holds
    limits: tuple[str, ...] = ()  # the settings, cards or scope to which `claim` is narrowed


@dataclass(frozen=True, slots=True)
class PassedBound:
    """A bound of the model, and a play whose last move passes it."""

    bound: str
    play: str
    moves: Moves
