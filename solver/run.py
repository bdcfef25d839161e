"""What a symbolic execution leaves: every path at once, each part under its own condition."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..grammar.core import Array, Program, Site
from .logic import Term, Value
from .memory import Contents, State
from .terms import Terms


class Ending(Enum):
    REFUSED = auto()
    CUT = auto()
    UNREAL = auto()  # no path at all: an option that is not there, or more laps than were unrolled


class Event(NamedTuple):
    """A site is passed if the path takes the branches `guard`, and has not ended (`alive`)."""

    site: Site
    guard: Value
    alive: Value
    values: tuple[Value, ...]
    times: Value = 1


class Group(NamedTuple):
    """The events of a call, whose guards are relative to it so that other calls can share them."""

    sites: Set[Site]
    guard: Value
    alive: Value
    events: list[Event | Group]


class Stop(NamedTuple):
    ending: Ending
    sites: Set[Site]
    guard: Value
    alive: Value


class Chosen(NamedTuple):
    site: Site
    reached: Value
    option: Value
    valid: Callable[[Value], Value]
    share: Callable[[Value], Value]  # an option's weight by chance; 1 for any other that is valid
    who: Value


class Skipped(NamedTuple):
    """Code whose effect was taken to be anything. If `sampled`, any one lap of it was executed."""

    sites: Set[Site]
    reached: Value
    sampled: bool


@dataclass(slots=True, eq=False)
class Run:
    terms: Terms
    start: State
    end: State
    name: Hashable = None
    program: Program | None = None
    enabled: Value = 1
    offered: Value = 1
    unrefused: Value = 1  # offered, or else cut on the way to that
    completes: Value = 1
    value: Value = 0
    events: list[Event | Group] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    choices: dict[Hashable, Chosen] = field(default_factory=dict)  # in the order they are made
    skipped: list[Skipped] = field(default_factory=list)
    aside: list[tuple[Array, Contents]] = field(default_factory=list)  # what code set aside wrote
    limits: set[Value] = field(default_factory=set)  # conditions that only keep within the model
    read: set[Array] = field(default_factory=set)
    cuts: set[Site] = field(default_factory=set)  # that some path may come to
    guessed: bool = False  # some test was taken to go either way
    whole: bool = True  # it leaves out no path

    def passed(self, sites: Set[Site]) -> list[Event]:
        return list(self._passed(sites, self.events, 1, None))

    def _passed(
        self, sites: Set[Site], events: list[Event | Group], guard: Value, alive: Value | None
    ) -> Iterator[Event]:
        for each in events:
            if not sites.isdisjoint(each.sites) if isinstance(each, Group) else each.site in sites:
                inner = self.terms.both(guard, each.guard), each.alive if alive is None else alive
                if isinstance(each, Group):
                    yield from self._passed(sites, each.events, *inner)
                else:
                    yield Event(each.site, *inner, each.values, each.times)

    def ends(self, ending: Ending, sites: Set[Site] | None = None) -> Value:
        return self.terms.any(
            self.terms.both(stop.guard, stop.alive)
            for stop in self.stops
            if stop.ending is ending and (sites is None or not sites.isdisjoint(stop.sites))
        )

    def blamed(self, reasons: Set[Term]) -> set[Array]:
        """Arrays that code set aside has written, and that some of these terms were read from."""
        guessed = [(array, contents) for array, contents in self.aside if not contents.pile]
        return {
            array for array, contents in guessed if not reasons.isdisjoint(contents.read_so_far())
        }

    @property
    def real(self) -> Value:
        """The variables spell a whole path."""
        return self.terms.negate(self.ends(Ending.UNREAL))

    @property
    def exact(self) -> Value:
        """The path goes through nothing that was skipped."""
        return self.terms.negate(self.terms.any(each.reached for each in self.skipped))
