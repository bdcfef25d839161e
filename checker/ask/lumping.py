"""Drawing one card in place of all those that a question cannot tell apart.

At first all cards count as alike, but for those that are named. Whenever a column is read of a card
that was taken for another, that column tells cards apart from then on, and the work is done again.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from rulelawyer.checker.ask.desk import Desk
from rulelawyer.checker.interpreter import Choice
from rulelawyer.grammar.core import Array, Call, Entry, Role
from rulelawyer.grammar.model import Game, Query
from rulelawyer.grammar.syntax import Node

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
        self, desk: Desk, apart: Iterable[int], shunned: Iterable[int], exact: bool
    ) -> None:
        self._desk, self._exact = desk, exact
        self._apart, self._shunned = set(apart), set(shunned)
        self._classes: list[object] = []
        self._watching = False
        self._spoilt = False
        self._consulted: set[Entry | Query] = set()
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
        zone = self._desk.notation.table.zones.get(shown[0][1])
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
            columns = self._desk.game.columns.values()
            self._desk.runner.use_tables({each.array: self._watch(each.array) for each in columns})

    def consulted(self, code: Entry | Query) -> None:
        """Its rules may name some of the cards that were taken as alike."""
        if self.stand_ins and code not in self._consulted:
            self._consulted.add(code)
            rules = _rules_in(self._desk, code)
            self._apart |= named_by(self._desk, rules)
            self._spoilt |= not _comparing_rules(self._desk.game).isdisjoint(rules)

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
            self._desk.runner.use_tables({})
            self._watching = False

    def _watch(self, array: Array) -> _Watched:
        cells = _Watched(array.initial)
        cells.lumps, cells.array = self, array
        cells.width = array.size // (len(self._desk.game.cards) + 1)
        return cells

    def _is_shunned(self, card: tuple[int, tuple[int, ...]]) -> bool:
        return card[1][0] in self._shunned

    def _classify(self) -> None:
        cards = self._desk.game.cards
        apart = {0, *self._apart, *(card.kind for card in cards if card.todo)}
        self._classes = [
            kind
            if kind in apart
            else tuple(array.initial[kind * width + at] for array, width, at in self.read)
            for kind in range(len(cards) + 1)
        ]


def _rules_in(desk: Desk, code: Entry | Query) -> set[str]:
    game, flow = desk.game, desk.flow
    if isinstance(code, Entry):
        sites = flow.of_offer(code).sites | flow.of_body(code).sites
    else:
        sites = flow.footprints.of(Call(name, ()) for name in code.functions).sites
    # A term that stands for cards is written out where it is used, and leaves no marks.
    written_out = (s for s in game.signatures.values() if s.result and s.result.width > 1)
    return {rule for site in sites for rule in site.rules} | {each.name for each in written_out}


def named_by(desk: Desk, rules: Iterable[str]) -> set[int]:
    game = desk.game
    words = {word for rule in rules if rule in game.rules for word in game.rules[rule].mentions}
    own = {*game.zones, *game.columns, *game.rules, *(each.name for each in game.variables)}
    own |= {value for enum in game.enums.values() for value in enum.values}
    own -= {card.name for card in game.cards}
    wordings = (
        wording
        for column in game.columns.values()
        if column.type.form == "ability" and any("card}" in word for word in words)
        for wording in column.type.values
    )
    # A phrase's own wording names no card, though it may hold a card's name as a word.
    names = (word for word in words - own if "{" not in word)
    return set(desk.named_kinds(" ; ".join([*names, *wordings])))


@functools.lru_cache(maxsize=32)
def _comparing_rules(game: Game) -> frozenset[str]:
    """Cards that stand for others are often the same card, which these rules could notice."""
    nodes = (each.node for each in game.rulebook.declarations)
    names = {node.parts[0].text for node in nodes if node.parts and compares_cards(game, node)}
    return frozenset(name for name in game.rules if name.partition(".")[0] in names)


def compares_cards(game: Game, root: Node) -> bool:
    """Whether it asks if a card that may come from a pile is the same as some other."""
    loose, placed = set(_loose_cards(game, root)), set(_cards_in_slots(game, root))
    constants = {"none", *(card.name.replace(" ", "_") for card in game.cards)}
    for node in root.walk():
        if node.kind == "compare":
            sides = [node.parts[0], node.parts[2]]
        elif node.kind == "tested" and node.parts[1].parts[0].text in loose:
            sides = [node.parts[0], node.parts[1].parts[0]]
        else:
            continue
        names = {side.text for side in sides}
        quoted = any(side.kind == "STRING" for side in sides)
        if names & loose and not quoted and not names & (placed | constants):
            return True
    return False


def _loose_cards(game: Game, root: Node) -> Iterator[str]:
    others = {"players", "seats", *game.enums}
    for node in root.walk():
        if node.kind == "take" or (node.kind == "parameter" and node.parts[1].text == "card"):
            yield node.parts[0].text
        elif node.kind == "binder":
            domain = node.parts[2]
            players = domain.text in others or domain.text.endswith("opponents")
            if domain.kind != "span" and not players:
                yield node.parts[1].text


def _cards_in_slots(game: Game, root: Node) -> Iterator[str]:
    for node in root.walk():
        if node.kind == "binder":
            forms = {game.zones[n].form for n in node.parts[2].names() if n in game.zones}
            if forms and "pile" not in forms:
                yield node.parts[1].text
