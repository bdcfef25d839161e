"""What each rule reads and writes by itself, and what a skipped step would have done."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ....grammar import core, walk
from ....grammar.core import Array, Block, Entry, Role, Site, Space
from ....grammar.model import Game
from ....grammar.walk import Footprint, Footprints

NEW_TURN = "turn_begins"

MOVING_ON = frozenset({"end phase", "end turn", "go to", "pass turn to"})
ENDING = frozenset({"wins", "loses", "end game"})


@dataclass(slots=True)
class Touch:
    reads: set[Array] = field(default_factory=set)
    writes: set[Array] = field(default_factory=set)
    code: list[core.Statement] = field(default_factory=list)


class Flow:
    def __init__(self, game: Game) -> None:
        self._game, self._program = game, game.program
        self.footprints = Footprints(game.program)
        self._lasting = in_position(game.program.arrays)
        self._loose: dict[str, Touch] = {}
        self._offers: dict[Entry, Footprint] = {}
        self._wholes: dict[object, Footprint] = {}

    def of_offer(self, entry: Entry) -> Footprint:
        if entry not in self._offers:
            self._offers[entry] = self.footprints.of([entry.enabled, *entry.offer])
        return self._offers[entry]

    def of_body(self, entry: Entry) -> Footprint:
        return self._whole(entry, entry.body)

    @cached_property
    def ever_written(self) -> set[Array]:
        return self.footprints.of(step for e in self._program.entries for step in e.body).writes

    def spent_by(self, entry: Entry) -> set[Array]:
        """The numbers that it may lower, and the flags that it may set."""
        action = self._game.tree.definitions.get(entry.name)
        effects = self._game.tree.effects(*[action] if action else [])
        spent = (
            each for each in self._game.tree.state if each.name in effects.spends | effects.sets
        )
        names = {name for each in spent for name in getattr(each, "names", ())}
        return {each.array for each in self._game.variables if each.name in names}

    def tested_by(self, rule: str) -> set[Array]:
        """What its conditions and steps read, through their terms."""
        tree, game = self._game.tree, self._game
        nodes = tree.definitions[rule].nodes if rule in tree.definitions else []
        own = tree.effects(*nodes, deep=False)
        names = own.reads | tree.effects(*(tree.definitions[term] for term in own.terms)).reads
        arrays = {each.array for each in game.variables if each.name in names}
        return (
            self.own(rule).reads
            | arrays
            | {z.array for z in game.zones.values() if z.name in names}
        )

    @cached_property
    def empty_events(self) -> frozenset[str]:
        """Those that the text names and gives no effect, and that no rule answers."""
        events = (each for each in self._game.signatures.values() if each.kind == "event")
        return frozenset(
            event.name
            for event in events
            if not ((rule := self._game.rules[event.name]).builtin or rule.implied or event.rules)
            and not self.own(event.name).code
        )

    def own(self, rule: str) -> Touch:
        """Leaves out the events that it raises, which have rules of their own."""
        return self._own.get(rule) or Touch()

    def of_control(self, rule: str) -> set[Array]:
        """The turn and the phase, if it asks for play to move on: that is done after its end."""
        tree = self._game.tree
        nodes = tree.definitions[rule].nodes if rule in tree.definitions else []
        if MOVING_ON.isdisjoint(tree.effects(*nodes, deep=False).controls) and rule != NEW_TURN:
            return set()
        return {self._game.variable(name).array for name in ("turn", "phase")}

    def of_rule(self, rule: str) -> Footprint:
        return self._whole(rule, self.own(rule).code)

    def of_skipped(self, gap: Site) -> Footprint:
        return self._whole(gap, self._skipped.get(gap, ()))

    @cached_property
    def endings(self) -> frozenset[str]:
        """The words with which one asks who has won or lost."""
        words = {"out", "won", "over"}
        tree = self._game.tree
        for definition in tree.definitions.values():
            if ENDING & (own := tree.effects(*definition.nodes, deep=False)).controls:
                results = ((name, tree.definitions[name].result) for name in own.terms)
                words |= {name for name, result in results if result and result.form == "flag"}
        return frozenset(words)

    def _whole(self, key: object, code: Iterable[core.Statement]) -> Footprint:
        if key not in self._wholes:
            self._wholes[key] = self.footprints.of(code)
        return self._wholes[key]

    def _blocks(self) -> Iterator[Block]:
        yield from (function.body for function in list(self._program.functions.values()))
        yield from (entry.body for entry in self._program.entries)

    @cached_property
    def _own(self) -> dict[str, Touch]:
        own: dict[str, Touch] = defaultdict(Touch)
        for block in self._blocks():
            self._visit(block, Touch(), own)
        return dict(own)

    def _visit(self, block: Block, outer: Touch, own: dict[str, Touch]) -> None:
        touches = [outer]
        for step in block:
            if type(step) is core.Mark:
                if step.site.role is Role.BEGIN:
                    touches.append(own[step.site.rules[0]] if step.site.rules else Touch())
                elif step.site.role is Role.END and len(touches) > 1:
                    touches.pop()
                continue
            if len(touches) > 1:
                touches[-1].code.append(step)
            match step:
                case core.If(condition, then, otherwise):
                    self._read([condition], touches[-1])
                    self._visit(then, touches[-1], own)
                    self._visit(otherwise, touches[-1], own)
                case core.For(_, head, body) | core.While(head, body):
                    self._read([head], touches[-1])
                    self._visit(body, touches[-1], own)
                case core.Do(call):
                    self._read(call.arguments, touches[-1])
                    called = self._outside_rules(call.function)
                    touches[-1].reads |= called.reads
                    touches[-1].writes |= called.writes
                case _:
                    self._read([step], touches[-1])

    def _outside_rules(self, function: str) -> Touch:
        if function not in self._loose:
            touch = self._loose[function] = Touch()
            self._visit(self._program.functions[function].body, touch, defaultdict(Touch))
        return self._loose[function]

    def _read(self, code: Iterable[walk.Node], touch: Touch) -> None:
        found = self.footprints.of(code)
        touch.reads |= found.reads & self._lasting
        touch.writes |= found.writes & self._lasting

    @cached_property
    def _skipped(self) -> dict[Site, list[core.Statement]]:
        skipped: dict[Site, list[core.Statement]] = defaultdict(list)
        for node in (node for block in self._blocks() for node in walk.nodes(block)):
            if type(node) is core.If:
                for one, other in ((node.then, node.otherwise), (node.otherwise, node.then)):
                    for step in one:
                        if type(step) is core.Mark and is_skip(step.site):
                            skipped[step.site] += other
        return skipped


def is_skip(site: Site) -> bool:
    """Whether it marks a step that could not be done, or that is not written yet."""
    return site.role is Role.FAULT and not site.forks and site.fault in ("gap", "todo")


def in_position(arrays: Iterable[Array]) -> set[Array]:
    return {array for array in arrays if array.space is Space.POSITION}
