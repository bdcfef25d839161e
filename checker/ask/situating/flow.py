"""The arrays of a position that each rule and each move reads and changes."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ....grammar import tree as t
from ....grammar.core import Array, Entry, Role, Site, Space
from ....grammar.model import Game
from ....grammar.walk import Footprint, Footprints

NEW_TURN = "turn_begins"

MOVING_ON = frozenset({"end phase", "end turn", "go to", "pass turn to"})
ENDING = frozenset({"wins", "loses", "end game"})


class Touch(NamedTuple):
    reads: set[Array]
    writes: set[Array]
    raises: frozenset[str]


class Flow:
    def __init__(self, game: Game) -> None:
        self._game, self._tree = game, game.tree
        self.footprints = Footprints(game.program)
        self._entries: dict[tuple[Entry, bool], Footprint] = {}
        self._rules: dict[tuple[str, bool], Touch] = {}

    def of_offer(self, entry: Entry) -> Footprint:
        if (entry, False) not in self._entries:
            self._entries[entry, False] = self.footprints.of([entry.enabled, *entry.offer])
        return self._entries[entry, False]

    def of_body(self, entry: Entry) -> Footprint:
        """With all that the end of a phase or a turn brings."""
        if (entry, True) not in self._entries:
            self._entries[entry, True] = self.footprints.of(entry.body)
        return self._entries[entry, True]

    def of_rule(self, rule: str, deep: bool = False) -> Touch:
        """Unless `deep`, it leaves out the events that it raises, which have rules of their own."""
        if (rule, deep) not in self._rules:
            own = self._effects(rule, deep)
            terms = self._tree.effects(*(self._tree.definitions[term] for term in own.terms))
            writes = self.changed_by(own) | self.arrays(["turn", "phase"] * (rule == NEW_TURN))
            self._rules[rule, deep] = Touch(
                self.arrays(own.reads | terms.reads), writes, own.raises
            )
        return self._rules[rule, deep]

    def changed_by(self, effects: t.Effects) -> set[Array]:
        """A card that moves takes its state along, and one who asks to move on changes the turn."""
        variables = (each for each in self._game.variables if each.holder.form == "card")
        state = {each.array for each in variables if each.holder.name in effects.writes}
        clock = ["turn", "phase"] * bool(MOVING_ON & effects.controls)
        return state | self.arrays([*effects.writes, *clock])

    def arrays(self, names: Iterable[str]) -> set[Array]:
        """Those of the variables and zones of these names."""
        wanted, game = set(names), self._game
        families = (s for s in self._tree.state if isinstance(s, t.State) and s.name in wanted)
        wanted.update([name for family in families for name in family.names])
        zones = {zone.array for zone in game.zones.values() if zone.name in wanted}
        return zones | {each.array for each in game.variables if each.name in wanted}

    def spent_by(self, entry: Entry) -> set[Array]:
        """The numbers that it may lower, and the flags that it may set."""
        action = self._tree.definitions.get(entry.name)
        effects = self._tree.effects(*[action] if action else [])
        return self.arrays(effects.spends | effects.sets)

    @cached_property
    def ever_written(self) -> set[Array]:
        return self.footprints.of(s for e in self._game.program.entries for s in e.body).writes

    @cached_property
    def empty_events(self) -> frozenset[str]:
        """Those that the text names and gives no effect, and that no rule answers."""
        return frozenset(
            event.name
            for event in self._tree.of_kind("event")
            if not (event.rule.builtin or event.rule.implied or event.said)
            and self._tree.effects(event) == t.Effects()
        )

    @cached_property
    def endings(self) -> frozenset[str]:
        """The words with which one asks who has won or lost."""
        definitions = self._tree.definitions
        effects = (self._effects(rule, False) for rule in definitions)
        terms = (
            definitions[term] for own in effects if ENDING & own.controls for term in own.terms
        )
        flags = (term.name for term in terms if term.result and term.result.form == "flag")
        return frozenset({"out", "won", "over", *flags})

    def _effects(self, rule: str, deep: bool) -> t.Effects:
        definition = self._tree.definitions.get(rule)
        effects = self._tree.effects(*definition.nodes if definition else (), deep=deep)
        for watcher in self._tree.nodes(t.Watcher) if deep else ():
            if effects.writes & self._tree.effects(watcher.condition).reads:
                effects |= self._tree.effects(watcher)
        return effects


def is_skip(site: Site) -> bool:
    """Whether it marks a step that could not be done, or that is not written yet."""
    return site.role is Role.FAULT and not site.forks and site.fault in ("gap", "todo")


def in_position(arrays: Iterable[Array]) -> set[Array]:
    return {array for array in arrays if array.space is Space.POSITION}


def is_out_of_turn(game: Game, action: str) -> bool:
    """Whether only the opponents of the player whose turn it is may take it, as a defender does."""
    found = game.tree.definitions.get(action)
    by = found.by if found and not found.response else ()
    return bool(by) and all(_is_the_others(each) for each in by)


def _is_the_others(who: t.Domain) -> bool:
    is_one = isinstance(who, t.Single) and getattr(who.value, "name", "") == "opponent"
    return is_one or isinstance(who, t.Opponents)
