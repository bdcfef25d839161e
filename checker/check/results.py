"""What a check gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Evidence = Literal["reached", "proved", "possible", "latent"]
Grade = Literal["proved", "exhausted", "sampled", "unknown"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault of the rules. `position` is where it shows, and `play` how to get there."""

    id: str
    kind: str
    declared: bool  # it comes from an `ambiguity` or an `unstated` that the author wrote
    rules: tuple[str, ...]
    cites: tuple[str, ...]
    summary: str
    evidence: Evidence
    position: str | None = None
    play: str | None = None
    details: tuple[str, ...] = ()  # what happens on each side, and what the evidence rests on
    moves: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each move, with what it changes
    consequences: tuple[Finding, ...] = ()  # met only by going on past this gap
    accepted: str | None = None  # why it is intended
    _fingerprint: str = field(default="", repr=False)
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
