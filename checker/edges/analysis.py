"""One compiled game, with all that is worked out once for the search of its edge cases."""

from __future__ import annotations

import itertools
from collections import ChainMap
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import cast

from ...grammar import core, walk
from ...grammar import tree as t
from ...grammar.core import Block, Entry, Position, Program, Role
from ...grammar.model import Game
from ..engine.interpreter import Interpreter, Step
from ..explain import Narrator
from ..positions import Notation
from ..positions.table import Held
from ..search.decisions import Variations, decisions_of
from ..search.faults import Judge
from ..search.faults.rewriting import rewritten
from ..search.groups import Influence
from .parties import Party, card_party, keyword_flags, keywords_of, party_of, phrases_of
from .topics import Topic
from .trials import Trials, named_cards

_SMALL_POSITION = 200  # cells; a game with more is slow to search in full, and for the solver
_NEAR = 3  # arrows: a rule raises an event, which raises another, which a second rule follows


class Analysis:
    """It learns nothing as it is used, so no result depends on which tasks share a process."""

    def __init__(self, game: Game, topics: tuple[Topic, ...] = ()) -> None:
        self.game, self.topics = game, topics
        self.notation = Notation(
            game, Interpreter(_with_fewer_marks(game) if game.switches else game.program)
        )
        self.interpreter, self.narrator = self.notation.interpreter, Narrator(self.notation)
        self.trials = Trials(game, self.interpreter)
        self.judge = Judge(game, self.interpreter)
        self.keywords = {each.name[0]: each for each in keywords_of(game)}
        self.flags = keyword_flags(game, list(self.keywords.values()))
        self.asked = [party_of(game, topic, self.keywords) for topic in topics]
        self.is_small = len(game.program.blank()) <= _SMALL_POSITION
        self.phase, self.turn, self.over = (
            game.variable(name).array.offset for name in ("phase", "turn", "over")
        )

    @cached_property
    def texts(self) -> dict[int, Party]:
        """For each card that has any, its own text besides its keywords."""
        keywords = list(self.keywords.values())
        parties = (card_party(self.game, card, keywords) for card in self.game.cards)
        return {min(party.kinds): party for party in parties if party.factor}

    @cached_property
    def relays(self) -> set[int]:
        """The cards whose text may carry out another's."""
        game = self.game
        abilities = {name for name, column in game.columns.items() if column.type.form == "ability"}
        return {
            kind
            for kind, party in self.texts.items()
            if game.tree.effects(*phrases_of(game, party)).columns & abilities
        }

    @cached_property
    def free_moves(self) -> set[Entry]:
        """Those that can never be refused."""
        return {
            entry
            for entry in self.game.program.entries
            if not any(isinstance(n, core.Require | core.Choose) for n in walk.nodes(entry.offer))
        }

    @cached_property
    def variations(self) -> Variations:
        return Variations(self.game, decisions_of(self.game) if self.game.switches else ())

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.game)

    @cached_property
    def neighbours(self) -> dict[str, set[str]]:
        """For each rule, those that speak of the same term or event, or that it soon bears on."""
        rules = [name for name, rule in self.game.rules.items() if rule.kind == "rule"]
        near = {
            name: set(rules).intersection(self.influence.reach([name], _NEAR)) for name in rules
        }
        for one, other in self._sharing(lambda clause: not isinstance(clause, t.Needs)):
            near[one].add(other)
        for one, other in [(a, b) for a in rules for b in near[a]]:
            near[other].add(one)
        return {name: others - {name} for name, others in near.items()}

    @cached_property
    def rivals(self) -> list[tuple[str, str]]:
        """Rules that decide the same term, or replace the same event."""
        return self._sharing(lambda each: isinstance(each, t.Case | t.Modifier) or replaces(each))

    def _sharing(self, counts: Callable[[t.Clause], bool]) -> list[tuple[str, str]]:
        pairs: dict[tuple[str, str], None] = {}
        for subject in self.game.tree.definitions.values():
            names = (
                each.rule.name for each in subject.said if each.rule.kind == "rule" and counts(each)
            )
            pairs |= dict.fromkeys(itertools.combinations(dict.fromkeys(names), 2))
        return list(pairs)

    def party(self, name: str) -> Party | None:
        parties = (*self.keywords.values(), *self.asked, *self.texts.values())
        return next((party for party in parties if party.name[0] == name), None)

    def rules_of(self, names: Iterable[str]) -> set[str]:
        """The declarations that these rules, keywords or cards stand for."""
        parties = {name: self.party(name) for name in names}
        return {*parties, *(rule for party in parties.values() if party for rule in party.rules)}

    def in_play(self, position: Position, forms: tuple[str, ...] = ("field", "stack")) -> list[int]:
        slotted = (zone.array for zone in self.game.zones.values() if zone.form in forms)
        return [kind for a in slotted for kind in position[a.offset : a.offset + a.size] if kind]

    def held(self, before: Position, step: Step) -> dict[tuple[int, ...], Held]:
        """The cards that a traced move names, as they were before it."""
        table, held = self.notation.table, {}
        for card in named_cards(step):
            kind, number, place = card
            zone = table.zones.get(number)
            if zone and zone.form != "pile" and before[zone.array.offset + place] == kind:
                held[card] = table.at(before, zone, place)
            elif zone and zone.form == "pile":
                there = before[zone.array.offset + place * zone.size + kind - 1]
                held.update({card: Held(kind)} if there else {})
        return held


def _with_fewer_marks(game: Game) -> Program:
    """Most of a trace says what did not apply, which no trial asks."""

    def thinned(each: core.Statement) -> Block:
        if isinstance(each, core.Mark) and each.site.role in (
            Role.FAILED,
            Role.DEFAULT,
            Role.VALUE,
        ):
            return ()
        if isinstance(each, core.If) and not (each.then or each.otherwise):
            return (each,) * walk.has_call(each.condition)
        return (each,)

    # Explaining a refusal adds functions to the game, which must be found here too.
    functions = ChainMap(rewritten(game.program, thinned).functions, game.program.functions)
    return replace(game.program, functions=cast("dict[str, core.Function]", functions))


def replaces(clause: t.Clause) -> bool:
    return isinstance(clause, t.Trigger) and clause.timing == "instead"


@lru_cache(maxsize=4)
def analysis_of(game: Game, topics: tuple[Topic, ...] = ()) -> Analysis:
    return Analysis(game, topics)
