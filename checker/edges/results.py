"""What the search for edge cases, and the comparison of two versions, give back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Described = tuple[tuple[str, tuple[str, ...]], ...]  # each move of a play, with what it changes


@dataclass(frozen=True, slots=True)
class Contrast:
    """What the same move does in another case: without one rule, or on another side of a doubt."""

    case: str
    happens: str
    position: str | None = None  # after the move; None if it is refused


@dataclass(frozen=True, slots=True)
class Edge:
    """A situation in which rules meet. `play` gets to one like it, and makes `move` if legal."""

    id: str
    between: tuple[str, ...]  # the keywords, cards, rules or ambiguity that it is about
    relation: str
    rules: tuple[str, ...]
    cites: tuple[str, ...]
    verdict: Literal["settled", "open"]
    findings: tuple[str, ...]  # what leaves it open, by the ids that `check` gives
    title: str
    summary: str
    evidence: Literal["reached", "possible"]
    position: str  # the smallest that was found
    move: str
    happens: str
    after: str | None  # the position after the move; None if it is refused or unsettled
    contrasts: tuple[Contrast, ...]
    alike: dict[str, tuple[str, ...]]  # for a card of the position, others that do the same
    invented: tuple[str, ...]  # cards that the rules allow and the sheet does not have
    play: str | None
    texts: dict[str, str] = field(default_factory=dict)  # of the cards that it is about
    # What it rests on that no line says, in words, by the ids that `check --assumptions` gives.
    assumptions: dict[str, str] = field(default_factory=dict)
    _said: str = field(default="", repr=False)  # `move`, in words
    _moves: Described = field(default=(), repr=False)
    _ruling: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Pair:
    """Whether two keywords, cards or rules meet, or whether the readings of one ambiguity part."""

    between: tuple[str, ...]
    kind: Literal["keywords", "cards", "rules", "readings"]
    status: Literal["meet", "never", "undecided"]
    edges: tuple[str, ...] = ()
    basis: str = ""  # what the proof rests on, or why there is none


@dataclass(frozen=True, slots=True)
class Combo:
    """Moves that can be repeated. `play` ends with their first lap."""

    id: str
    endless: bool
    laps: int  # how many were played
    turns: int  # how many end in one lap
    title: str
    summary: str
    lap: tuple[str, ...]
    gains: tuple[str, ...]  # what one lap changes
    position: str
    play: str
    _moves: Described = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class EarliestWin:
    moves: int | None  # None if no win was found
    turn: int | None
    proved: bool  # no play is shorter
    bound: int  # every play of up to so many moves was searched
    summary: str
    play: str | None
    _moves: Described = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Change:
    """A move that goes differently in two versions. `play` gets to it in `played_in`."""

    rules: tuple[str, ...]
    cards: tuple[str, ...]
    summary: str
    position: str
    move: str
    old: str
    new: str
    evidence: Literal["reached", "possible"]
    played_in: Literal["old", "new"]
    play: str | None
