"""Drawing one card in place of all those that a question cannot tell apart.

At first all cards count as alike, but for those that are named. Whenever a column is read of a card
that was taken for another, that column tells cards apart from then on, and the work is done again.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rulelawyer.checker.ask.desk import Desk
from rulelawyer.checker.interpreter import Choice, Note
from rulelawyer.grammar.core import Array, Role
from rulelawyer.grammar.model import Game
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
    def __init__(self, desk: Desk, named: Iterable[int], exact: bool) -> None:
        self._desk, self._exact = desk, exact
        self._named = set(named)
        self._features: list[_Feature] = []
        self._classes: list[object] = []
        self._watching = False
        self._spoilt = False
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
        for option, (kind, *place) in zip(choice.options, shown, strict=True):
            alike.setdefault((self._classes[kind], *place), []).append(option)
        return {options[0]: options for options in alike.values()}

    def drew(self, kinds: Iterable[int]) -> None:
        self.stand_ins.update(kinds)
        if not self._watching:
            self._watching = True
            columns = self._desk.game.columns.values()
            self._desk.runner.use_tables({each.array: self._watch(each.array) for each in columns})

    def absorb(self, notes: Sequence[Note]) -> None:
        if self.stand_ins and (risky := _comparing_rules(self._desk.game)):
            self._spoilt |= any(rule in risky for note in notes for rule in note.site.rules)

    def refined(self) -> bool:
        """Whether the work since the last call told apart cards that were taken as alike."""
        if self._spoilt:
            self._exact, self._spoilt = True, False
            return True
        if len(self.read) == len(self._features) or self._exact:
            return False
        before, self._features = len(set(self._classes)), list(self.read)
        self._classify()
        return len(set(self._classes)) > before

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

    def _classify(self) -> None:
        named = self._named | _named_by_rules(self._desk)
        self._classes = [
            kind
            if kind in named or not kind
            else tuple(array.initial[kind * width + at] for array, width, at in self._features)
            for kind in range(len(self._desk.game.cards) + 1)
        ]


@functools.lru_cache(maxsize=32)
def _named_by_rules(desk: Desk) -> set[int]:
    game = desk.game
    words = {word for rule in game.rules.values() for word in rule.mentions}
    own = {*game.zones, *game.columns, *game.rules, *(each.name for each in game.variables)}
    wordings = (
        wording
        for column in game.columns.values()
        if column.type.form == "ability" and any("card}" in word for word in words)
        for wording in column.type.values
    )
    # A phrase's own wording names no card, though it may hold a card's name as a word.
    names = (word for word in words - own if "{" not in word)
    named = set(desk.named_kinds(" ; ".join([*names, *wordings])))
    return named | {card.kind for card in game.cards if card.todo}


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
