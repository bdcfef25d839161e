"""What the parts of a sentence are worth while it is parsed, before references are resolved."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from .meaning import Card, Clause, Form, Player
from .words import Symbols, expansions

THEY, SOMEONE = Player("they"), Player("someone")
SUBJECT = Player("subject")  # of the question, as in "after attacking"
DOER = Player("doer")  # whoever a question with no subject is about

PERHAPS = "?"  # before a zone that was said of the next card, and may be meant of this one

DO, BE, CAN = "do|does|did|will|would", "is|are|am|was|were", "can|could|may"
WHAT_IS = "( what is|are|'s|was / whats )"


@dataclass(frozen=True, slots=True)
class Mention(Card):
    """A card as one place in the sentence has it. `number` is that place."""

    article: str = "the"  # "a" is a new card, "another" is besides an earlier one, "it" is one
    about: tuple[Said, ...] = ()  # with its slot left open
    like: bool = False  # it has no noun, and is of the sort that came before: "another", "mine"


@dataclass(frozen=True, slots=True)
class Person(Player):
    """As in "a player who has a guard"."""

    about: tuple[Said, ...] = ()


@dataclass(frozen=True, slots=True)
class Said:
    clause: Clause
    open: str = ""  # the slot that the subject is to fill
    modal: str = ""
    gap: str = ""  # the slot that a question word is to fill
    units: frozenset[str] = frozenset()  # the words that may ask for it
    borrowed: int = 0  # how many general ways to speak it uses
    times: int = 1
    instrument: bool = False  # after "with", which may name a means and not a fact

    def about(self, subject: Any) -> Said:
        return replace(self, clause=self.clause.having(**{self.open: subject}), open="")

    def through(self, card: Card) -> Said | None:
        """As in "Ruby lets me draw"."""
        fits = self.clause.kind in ("event", "gain", "loss") and not self.modal
        return replace(self, clause=self.clause.having(by=card)) if fits else None

    def where(self, **changes: Any) -> Said:
        return replace(self, clause=replace(self.clause, **changes))


Story = tuple[Said, ...]


@dataclass(frozen=True, slots=True)
class Draft:
    form: Form
    said: Said | None = None
    told: Story = ()
    first: Story = ()  # deeds inside the question itself, as in "can I draw and then attack"
    name: str = ""
    bare: bool = False  # it does not say what it counts, as in "how much is left"


class Production(NamedTuple):
    """`build` takes the worth of each nonterminal and number, and gives None for nonsense."""

    head: str
    symbols: Symbols
    build: Callable[..., Any]


class Rules:
    """Collects the productions whose words all fit."""

    def __init__(self, fits: Callable[[str], bool]) -> None:
        self.fits = fits
        self.productions: list[Production] = []

    def add(self, head: str, pattern: str, build: Callable[..., Any] = lambda only: only) -> None:
        for row in filter(None, expansions(pattern, self.fits)):
            self.add_row(head, row, build)

    def add_row(self, head: str, row: Symbols, build: Callable[..., Any]) -> None:
        self.productions.append(Production(f"<{head}>", row, build))

    def means(self, head: str, pattern: str, worth: Any) -> None:
        self.add(head, pattern, lambda: worth)

    def __iter__(self) -> Iterator[Production]:
        return iter(self.productions)
