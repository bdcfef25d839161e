"""A whole rulebook, resolved under one set of options."""

from __future__ import annotations

from dataclasses import field
from functools import cached_property
from pathlib import Path

from ..declared import Card, Options, Ruling, Scope, Setting
from ..errors import Location
from ..types import Type
from .base import Area, Heading, Kind, Node, State, Symbol, record
from .definitions import Definition, Directive, Needs, Use, Watcher
from .effects import Analysis

PHASE_ORDER = "order_of_phases"  # the built-in term of which `phases` clauses are cases
ORIGIN = "brought_by"  # the variable behind `original_owner`


@record
class Tree:
    options: Options
    settings: dict[str, Setting] = field(default_factory=dict)
    seats: tuple[str, ...] = ()  # the players' names, then the seats that the game adds
    players: int = 0
    enums: dict[str, Type] = field(default_factory=dict)
    widths: dict[str, int] = field(default_factory=dict)  # of each grid and row
    assumed: dict[str, str] = field(default_factory=dict)  # the reading of an ambiguity
    columns: dict[str, Heading] = field(default_factory=dict)
    cards: list[Card] = field(default_factory=list)  # kind k is cards[k - 1]
    abilities: list[tuple[Use, ...]] = field(default_factory=list)  # by number; 0 is none
    wordings: dict[str, int] = field(default_factory=dict)  # the number of each ability
    state: list[State | Area] = field(default_factory=list)  # in the order declared
    zones: dict[str, Area] = field(default_factory=dict)
    phases: tuple[str, ...] = ()
    phase_orders: list[list[int]] = field(default_factory=list)  # of phases numbered from 1
    definitions: dict[str, Definition] = field(default_factory=dict)
    keeps_origins: bool = False
    responses_nest: int | None = None
    # What `cards may` allows: the abilities of each column, and the needs. None if it is absent.
    printable: tuple[dict[str, list[int]], list[Needs]] | None = None
    scopes: dict[str, Scope] = field(default_factory=dict)
    rulings: list[Ruling] = field(default_factory=list)
    synonyms: list[tuple[str, str]] = field(default_factory=list)
    no_rule: dict[str, str] = field(default_factory=dict)
    sources: dict[str, Path] = field(default_factory=dict)
    symbols: list[Symbol] = field(default_factory=list)  # every name that is declared
    uses: dict[Location, Symbol] = field(default_factory=dict)  # every place where one is used
    sealed: bool = False  # what is resolved from now on is a question, and no part of it

    def of_kind(self, *kinds: str) -> list[Definition]:
        return [each for each in self.definitions.values() if each.kind in kinds]

    def is_open(self, symbol: Symbol) -> bool:
        """Whether it is a setting whose value is left to the position."""
        return symbol.kind == "setting" and symbol.name in self.options.open_settings

    @cached_property
    def _nodes(self) -> dict[type, list[Node]]:
        roots = [node for each in self.definitions.values() for node in each.nodes]
        found: dict[type, list[Node]] = {}
        for root in (*roots, *(self.printable[1] if self.printable else ())):
            for node in root.walk():
                found.setdefault(type(node), []).append(node)
        return found

    def nodes(self, kind: type[Kind]) -> list[Kind]:
        """Every node of just this class, in the order of the definitions."""
        return self._nodes.get(kind, [])  # type: ignore[return-value]

    @cached_property
    def effects(self) -> Analysis:
        """`tree.effects(node)` says what a node or a definition reads and changes."""
        phrases = {"": frozenset(each.name for each in self.of_kind("phrase"))}
        for name, column in self.columns.items():
            if column.type.form == "ability":
                free = self.options.blanks or self.options.switches
                numbers = self.wordings.values() if free else {row[0] for row in column.cells}
                uses = (use for number in numbers for use in self.uses_in(number))
                phrases[name] = frozenset(use.phrase.name for use in uses if use.phrase)
        return Analysis(self.definitions, self.zones, phrases)

    def holding(self, name: str) -> frozenset[str]:
        """The fields whose cards have that variable or stack."""
        holders = (each.holder for each in self.state if each.name == name)
        return frozenset(each.name for each in holders if each.form == "card")

    def leads_to_itself(self, item: Definition) -> bool:
        """Whether an event, action or phrase can come about again before it is over."""
        effects = self.effects(item)
        if self.directives("interrupts other events") and effects.raises:
            effects |= self.effects(*self.nodes(Watcher))
        return item.name in effects.raises | effects.phrases

    def directives(self, words: str) -> list[Directive]:
        return [each for each in self.nodes(Directive) if each.words == words]

    def unwritten(self, subject: str) -> list[str]:
        """The `todo` declarations that may bear on a term, event or action."""
        affecting = [each.rule for each in self.directives("affects") if subject in each.names]
        return [each.name for each in [self.definitions[subject], *affecting] if each.rule.todo]

    def uses_in(self, ability: int) -> list[Use]:
        """Its phrases, and those in their blanks."""
        found = []
        for use in self.abilities[ability]:
            found.append(use)
            for blank in use.phrase.parameters if use.phrase else ():
                if blank.type.form == "ability":
                    found += self.uses_in(use.fillings[blank.name])
        return found
