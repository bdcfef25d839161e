"""Drawing one card in place of all those that a question cannot tell apart.

At first all cards count as alike, but for those that are named. Whenever a column is read of a card
that was taken for another, that column tells cards apart from then on, and the work is done again.
So it is when the rules that ran could notice a card's name or its place in the card list.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable
from typing import Any

from ....grammar import tree as t
from ....grammar.core import Array, Call, Entry, Role, Site
from ....grammar.model import Game, Query, Zone
from ...engine.interpreter import Choice, Step
from ..situating.runtime import Runtime
from .likeness import Likeness, Tell

_Feature = tuple[Array, int, int]  # a table, its cells for each card, and which of those


class _Watched(list[int]):
    lumps: Lumps
    array: Array
    width: int

    def __getitem__(self, index: Any) -> Any:
        if self.lumps.stand_ins and index // self.width in self.lumps.stand_ins:
            self.lumps.read[self.array, self.width, index % self.width] = None
        return list.__getitem__(self, index)


class Lumps:
    """`apart` are never taken for other cards, and `shunned` never stand for others."""

    def __init__(
        self, runtime: Runtime, apart: Iterable[int], shunned: Iterable[int], exact: bool
    ) -> None:
        self._runtime, self._exact = runtime, exact
        self._apart, self._shunned = set(apart), set(shunned)
        self._classes: list[object] = []
        self._watching = False
        self._spoilt = False
        self._reached: set[int] = set()  # the zones that stand-ins came from or went to
        self._by_copies = False
        self._in_runs = False  # only neighbours in the card list are alike, which keeps its order
        self.read: dict[_Feature, None] = {}
        self.stand_ins: set[int] = set()  # the cards taken as alike so far in the line at hand

    def groups(self, choice: Choice) -> dict[int, list[int]] | None:
        """The options that each stands for; None unless it is a draw from a pile."""
        site = choice.site
        if self._exact or site.role is not Role.CHANCE or len(choice.options) < 2:
            return None
        if [kind.form for kind in site.types] != ["card"] or site.group:
            return None
        shown = [choice.shows(option) for option in choice.options]
        zone = self._runtime.notation.table.zones.get(shown[0][1])
        if zone is None or zone.form != "pile":
            return None
        if not self._classes:
            self._classify()
        alike: dict[object, list[int]] = {}
        cards = sorted(zip(choice.options, shown, strict=True), key=self._is_shunned)
        for option, (kind, *place) in cards:
            alike.setdefault((self._classes[kind], *place), []).append(option)
        return {options[0]: options for options in alike.values()}

    def drew(self, kinds: Iterable[int]) -> None:
        self.stand_ins.update(kinds)
        if not self._watching:
            self._watching = True
            columns = self._runtime.game.columns.values()
            self._runtime.runner.use_tables(
                {each.array: self._watch(each.array) for each in columns}
            )

    def consulted(self, code: Entry | Query, step: Step | None = None) -> None:
        """Its rules may tell apart some of the cards that were taken as alike."""
        if not self.stand_ins or self._spoilt:
            return
        if step is not None:
            self._follow(step)
        game, (named, tells) = self._runtime.game, _notices(self._runtime).of(code)
        self._apart |= named
        for what, name in tells:
            zone = game.zones.get(name)
            if zone is not None and zone.id not in self._reached:
                continue
            if what == "copies":
                self._by_copies = True
            elif what == "order" and zone is not None and not _has_state(game, zone):
                self._in_runs = True
            else:  # A field sorts copies by their state, so there order turns on names too.
                self._spoilt = True

    def spoil(self) -> None:
        """The answer shows which cards they are, if any were taken for others."""
        self._spoilt |= bool(self.stand_ins)

    def refined(self) -> bool:
        """Whether the work since the last call told apart cards that were taken as alike."""
        if self._exact or not self._classes:
            return False
        before, self._exact = len(set(self._classes)), self._spoilt
        self._classify()
        return self._exact or len(set(self._classes)) > before

    def close(self) -> None:
        self.stand_ins = set()
        if self._watching:
            self._runtime.runner.use_tables({})
            self._watching = False

    def _watch(self, array: Array) -> _Watched:
        cells = _Watched(array.initial)
        cells.lumps, cells.array = self, array
        cells.width = array.size // (len(self._runtime.game.cards) + 1)
        return cells

    def _follow(self, step: Step) -> None:
        """A card of the same name that was in a zone from the start stands for no other."""
        for site, values, _ in step.notes:
            if site.role is Role.MOVED:
                kind, zone = values[3:5]
            elif site.role is Role.CHANCE and [each.form for each in site.types] == ["card"]:
                kind, zone = values[:2]
            else:
                continue
            if kind in self.stand_ins:
                self._reached.add(zone)

    def _is_shunned(self, card: tuple[int, tuple[int, ...]]) -> bool:
        return card[1][0] in self._shunned

    def _classify(self) -> None:
        cards = self._runtime.game.cards
        apart = {0, *self._apart, *(card.kind for card in cards if card.todo)}
        self._classes = [
            kind
            if kind in apart
            else tuple(array.initial[kind * width + at] for array, width, at in self.read)
            for kind in range(len(cards) + 1)
        ]
        if self._by_copies:
            copies = [0, *(card.copies for card in cards)]
            self._classes = list(zip(self._classes, copies, strict=True))
        if self._in_runs:
            runs = itertools.groupby(self._classes)
            self._classes = [n for n, (_, run) in enumerate(runs) for _ in run]


def _sites_in(runtime: Runtime, code: Entry | Query) -> set[Site]:
    flow = runtime.flow
    if isinstance(code, Entry):
        return flow.of_offer(code).sites | flow.of_body(code).sites
    return flow.footprints.of(Call(name, ()) for name in code.functions).sites


def named_by(runtime: Runtime, rules: Iterable[str]) -> set[int]:
    """The cards that those rules name, or that an ability names for one of their phrases."""
    game, tree = runtime.game, runtime.game.tree
    own = [tree.definitions[rule] for rule in rules if rule in tree.definitions]
    names = tree.effects(*(node for each in own for node in each.nodes), deep=False).values
    filled = (
        use.fillings.get(blank.name, 0)
        for uses in tree.abilities
        for use in uses
        if use.phrase is not None and use.phrase in own
        for blank in use.phrase.parameters
        if blank.type.form in ("card", "kind")
    )
    return {card.kind for card in game.cards if card.name in names}.union(filled) - {0}


class _Notices:
    """The cards that each piece of code names, and its other ways of telling cards apart."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._likeness = runtime, Likeness(runtime.game)
        self._known: dict[Entry | Query, tuple[set[int], set[Tell]]] = {}

    def of(self, code: Entry | Query) -> tuple[set[int], set[Tell]]:
        if code not in self._known:
            game, sites, likeness = (
                self._runtime.game,
                _sites_in(self._runtime, code),
                self._likeness,
            )
            # A term that stands for cards is written out where it is used, and leaves no marks.
            rules = {s.name for s in game.signatures.values() if s.result and s.result.width > 1}
            rules |= {rule for site in sites for rule in site.rules}
            if isinstance(code, Query):
                likeness = likeness.asking(code.tree)
            loops = (site.node.find(t.Binder)[:1] for site in sites if site.unordered and site.node)
            zones = (
                zone for loop in loops for b in loop for zone in game.tree.effects.zones(b.domain)
            )
            tells = likeness.of(["", *rules]) | {Tell("order", zone) for zone in zones}
            self._known[code] = named_by(self._runtime, rules), tells
        return self._known[code]


_notices = functools.lru_cache(maxsize=32)(_Notices)


def _has_state(game: Game, zone: Zone) -> bool:
    holders = [each.holder for each in game.variables] + [z.holder for z in game.zones.values()]
    return any((holder.form, holder.name) == ("card", zone.name) for holder in holders)
