"""What compiling gives: the core program, and the tables that name its cells and sites."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from .core import Array, Entry, Expr, Program
from .declared import Card, Holder, Options, Rule, Ruling, Scope, Setting
from .errors import Location
from .tree import Expression, Tree
from .types import Type


@dataclass(frozen=True, eq=False, slots=True)
class Variable:
    """One cell for each holder."""

    name: str
    holder: Holder
    type: Type
    array: Array
    reads: tuple[str, ...] = ()
    lasts: str = ""  # the period at whose end it is reset


@dataclass(eq=False, slots=True)
class Zone:
    """
    A pile's array holds a count at `holder * size + kind - 1`, where `size` is the number of
    kinds. A field's or stack's holds a kind at `holder * size + slot`; a stack's top is its last.
    `top` holds a pile's remembered cards at `holder * depth + n`: topmost first, 0 for none, and
    included in the counts.
    """

    id: int
    name: str
    form: Literal["pile", "field", "stack"]
    holder: Holder
    size: int
    array: Array
    shuffled: bool = False
    top: Array | None = None
    reads: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, slots=True)
class Column:
    """A table indexed by kind; for a set, by `kind * len(values) + member`."""

    name: str
    type: Type
    array: Array
    reads: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: Type
    domain: str = ""  # as written, such as "me.hand"
    zones: tuple[str, ...] = ()  # where a card or group may come from; empty for anywhere


@dataclass(frozen=True, slots=True)
class Signature:
    """A term, event, action or phase."""

    name: str
    kind: Literal["term", "event", "action", "phase"]
    parameters: tuple[Parameter, ...]
    result: Type | None = None
    reads: tuple[str, ...] = ()  # templates such as "{attacker} attacks {target}"
    rules: tuple[str, ...] = ()  # those with a case, need, trigger or replacement for it
    phases: tuple[str, ...] = ()  # in which an action is offered
    automatic: bool = False  # a phase that runs by itself
    response: bool = False  # an action offered only while another waits


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """Its reading is a position cell that no move writes. It starts at the first, or assumed."""

    name: str
    readings: tuple[str, ...]
    array: Array
    assumed: str | None = None


@dataclass(frozen=True, slots=True)
class Waiting:
    """The actions that wait for responses; entry 0 is the oldest.

    `action[d]` is 1 + an index into `actions`, or 0. `actor[d]` took it, in answer to entry
    `answers[d]` (or -1). With `cell = d * width + j`, its j-th value is `value[cell]`. For a card
    that is its kind, with `zone[cell]` and the holder in `holder[cell]`; if it is in a slot, the
    slot has `tags[zone name][place * depth * width + cell]` set, so that sorting carries it along.
    """

    actions: tuple[str, ...]
    parameters: Mapping[str, tuple[Parameter, ...]]
    depth: int
    width: int
    action: Array
    actor: Array
    answers: Array
    value: Array
    zone: Array
    holder: Array
    tags: Mapping[str, Array]


@dataclass(frozen=True, slots=True)
class Query:
    """A compiled expression: one function of no arguments for each integer of its type."""

    functions: tuple[str, ...]
    type: Type
    tree: Expression


@dataclass(eq=False)
class Compiled:
    """
    Built-in variables: `phase` (0 is setup), `turn` (whose), `over`, and each seat's `won` and
    `out`. A game that builds decks has the pile `decklist` for each seat, which no move writes.
    """

    options: Options
    tree: Tree
    program: Program
    seats: tuple[str, ...]  # the players' names, then the seats that the game adds
    players: int
    settings: dict[str, Setting]
    open_settings: dict[str, Array]  # the cell of each of `Options.open_settings`
    enums: dict[str, Type]
    columns: dict[str, Column]
    phrases: dict[str, tuple[str, ...]]  # the phrases in each ability's wording, inner ones too
    cards: list[Card]  # kind k is cards[k - 1]
    zones: dict[str, Zone]
    variables: list[Variable]
    rules: dict[str, Rule]
    signatures: dict[str, Signature]
    ambiguities: dict[str, Ambiguity]
    waiting: Waiting | None
    scopes: dict[str, Scope]
    rulings: list[Ruling]  # its own, not those of a game that it extends
    synonyms: list[tuple[str, str]]  # (what players say, the game's word)
    no_rule: dict[str, str]  # citation -> why that line holds no rule
    sources: dict[str, Path]  # game id -> its printed text, where it names one
    me: Array  # the scratch cell that holds the acting seat
    # Each Require of this entry is one `legal deck` rule; its first choice is the seat.
    deck_rules: Entry | None
    # No move of the game: its offer notes which `whenever` conditions hold, and its body fires
    # those that have turned true since, and each `as long as`.
    settling: Entry | None
    # For each blank kind, a condition that holds when the card is printable; None when the game
    # has no `cards may`.
    printable: tuple[Expr, ...] | None
    # With `Options.switches`: a table with 1 for each of `rules`, in order. 0 silences its clauses.
    switches: Array | None
    # Compiles an expression of the language, with `me` as the seat whose turn it is.
    query: Callable[[str, Location], Query] = field(repr=False)
    # Compiles an expression of `tree` into functions that take the arguments of the term, event or
    # action that it is about, and leave `me` alone. None where it uses any other name.
    part: Callable[[Expression], Query | None] = field(repr=False)

    def variable(self, name: str, holder: str = "game") -> Variable:
        return next(v for v in self.variables if v.name == name and v.holder.form == holder)

    def zone(self, number: int) -> Zone:
        return next(zone for zone in self.zones.values() if zone.id == number)
