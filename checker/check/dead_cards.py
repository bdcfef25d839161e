"""Cards that the action meant for them always refuses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from ...grammar import core
from ...grammar.core import Expr, Position, Role, Site, Space
from ...grammar.model import Game
from ...grammar.tree import Choose
from ...grammar.walk import Footprints, nodes
from ..engine.cards import shows_card
from ..engine.interpreter import Choice, Interpreter, Step
from ..search.faults.rewriting import rewritten

_PATHS = 200  # of one action from one position
_TRIES = 3  # refusals of one card by one action that are looked into


@dataclass(slots=True)
class CardUse:
    used: set[str] = field(default_factory=set)
    refused: dict[str, set[str]] = field(default_factory=dict)  # the rules that turn it away
    meant: dict[str, set[str]] = field(default_factory=dict)  # the actions in which they do

    def refuse(self, card: str, actions: Iterable[str], rules: Iterable[str]) -> None:
        self.meant.setdefault(card, set()).update(actions)
        self.refused.setdefault(card, set()).update(rules)

    def add(self, other: CardUse) -> None:
        self.used |= other.used
        for name, rules in other.refused.items():
            self.refuse(name, other.meant[name], rules)

    def never_used(self, game: Game) -> set[str]:
        """Apart from cards that another rule names, or that are there to be counted."""
        counted, cards = _counted_columns(game), {card.name: card for card in game.cards}
        shared = {c for name in self.used & set(cards) for c, v in cards[name].values.items() if v}
        return {
            name
            for name, refusers in self.refused.items()
            if name in cards and name not in self.used
            if not any(name in r.mentions for r in game.rules.values() if r.name not in refusers)
            if not any(cards[name].values.get(column) for column in counted - shared)
        }


class CardWatcher:
    def __init__(self, game: Game, sites: Iterable[Site]) -> None:
        self._game, self.use = game, CardUse()
        naming = (s for s in sites if s.role in (Role.ARGUMENT, Role.PLAYER) and shows_card(s))
        # A rule that would take any card and put it in a pile, as discarding does, is no use of it.
        self.using = dict.fromkeys(site for site in naming if self._tells_cards_apart(site))
        self._tries: Counter[object] = Counter()

    def ways_in(self, meant: Container[str]) -> list[Site]:
        """Where a card could first be used: by those actions, or by any that takes it from a pile.

        What is done with a card on the table comes only after one of these.
        """
        signatures, zones = self._game.signatures, self._game.zones

        def is_of_the_table(site: Site) -> bool:
            own = signatures[site.subject].parameters if site.role is Role.ARGUMENT else ()
            places = [name for each in own for name in each.zones]
            if isinstance(site.node, Choose):
                places += self._game.tree.effects.zones(site.node.binder.domain)
            return bool(places) and all(zones[name].form != "pile" for name in places)

        return [site for site in self.using if site.subject in meant or not is_of_the_table(site)]

    def named(self, site: Site, kind: int) -> None:
        if site in self.using:
            self.use.used.add(self._game.cards[kind - 1].name)

    def is_unused(self, kind: int) -> bool:
        return self._game.cards[kind - 1].name not in self.use.used

    def see(self, before: Position, step: Step) -> None:
        picks = [pick for pick in step.picks if pick.site in self.using and pick.values[0]]
        names = [self._game.cards[pick.values[0] - 1].name for pick in picks]
        if not step.refusals:
            taken = (not pick.site.group or pick.values[-1] for pick in picks)
            self.use.used.update(name for name, real in zip(names, taken, strict=True) if real)
        elif names and names[-1] not in self.use.used and step.refusals[0].role is Role.NEED:
            self._tries[key := (names[-1], step.refusals[0])] += 1
            if self._tries[key] <= _TRIES and self._is_meant(before, step):
                self.use.refuse(names[-1], [step.entry.name], step.refusals[0].rules)

    def look(self, position: Position) -> None:
        """For the cards that an action's own `where` leaves out for an amount, such as a cost."""
        for entry in self._filtered:
            if entry in self._lenient.entries(position):
                for step in islice(self._lenient.successors(position, entry), _PATHS):
                    for pick in (pick for pick in step.picks if pick.site in self.using):
                        if pick.values[0] and not pick.site.group:
                            name = self._game.cards[pick.values[0] - 1].name
                            self.use.refuse(name, [entry.name], [entry.name])

    @cached_property
    def _filtered(self) -> list[core.Entry]:
        own = self._game.program.entries
        choices = ((n, each) for n, entry in enumerate(own) for each in nodes(entry.offer))
        numbers = {
            number
            for number, each in choices
            if isinstance(each, core.Choose) and each.site in self.using
            if _without_thresholds(each.weight) != each.weight
        }
        return [self._lenient.program.entries[number] for number in sorted(numbers)]

    def _tells_cards_apart(self, site: Site) -> bool:
        game, tree = self._game, self._game.tree
        chooser = tree.definitions.get(site.subject) if site.role is Role.ARGUMENT else site.node
        if chooser is None:
            return True
        effects = tree.effects(chooser)
        slots = (
            to for _, to in effects.moves if to in game.zones and game.zones[to].form != "pile"
        )
        named = any(card.name in effects.values for card in game.cards)
        return bool(effects.columns or effects.phrases or named or any(slots))

    def _is_meant(self, before: Position, step: Step) -> bool:
        """Whether it is the right sort of card, refused only for an amount or the state of play."""
        lenient, made = self._lenient, {pick.site: pick.option for pick in step.picks}
        entry = lenient.program.entries[self._game.program.entries.index(step.entry)]

        def narrow(choice: Choice) -> list[int]:
            option = None if choice.site.group else made.get(choice.site)
            return (
                [option] if option is not None and option in choice.options else choice.options[:1]
            )

        return next(lenient.successors(before, entry, narrow=narrow), None) is not None

    @cached_property
    def _lenient(self) -> Interpreter:
        program = self._game.program
        footprints = Footprints(program)

        def lenient(test: Expr, wanted: bool = True) -> Expr:
            if isinstance(test, core.Not):
                return core.Not(lenient(test.operand, not wanted))
            if isinstance(test, core.And | core.Or):
                return type(test)(tuple(lenient(each, wanted) for each in test.operands))
            varies = any(array.space is not Space.TABLE for array in footprints.of([test]).reads)
            excused = varies or isinstance(test, core.Local) or _is_a_threshold(test)
            return core.Const(wanted) if excused else test

        def change(statement: core.Statement) -> core.Block:
            if isinstance(statement, core.Require):
                return (replace(statement, condition=lenient(statement.condition)),)
            if isinstance(statement, core.Choose) and statement.site.role is Role.ARGUMENT:
                return (replace(statement, weight=_without_thresholds(statement.weight)),)
            return (statement,)

        offers = replace(
            program, functions={}, entries=[replace(e, body=()) for e in program.entries]
        )
        return Interpreter(replace(rewritten(offers, change), functions=program.functions))


def _without_thresholds(weight: Expr) -> Expr:
    if isinstance(weight, core.And):
        return core.And(tuple(map(_without_thresholds, weight.operands)))
    if isinstance(weight, core.IfElse) and weight.otherwise == core.Const(0):
        return replace(weight, condition=_without_thresholds(weight.condition))
    printed = (
        n for n in nodes([weight]) if isinstance(n, core.Load) and n.array.space is Space.TABLE
    )
    return core.Const(1) if _is_a_threshold(weight) and any(printed) else weight


def _is_a_threshold(test: Expr) -> bool:
    """A comparison of amounts, other than one that only asks whether there is any."""
    if not isinstance(test, core.Binary) or test.op not in ("<", "<="):
        return False
    return test.left != core.Const(test.op == "<=")


def _counted_columns(game: Game) -> set[str]:
    program, columns = game.program, {column.array: name for name, column in game.columns.items()}
    code = [node for entry in program.entries for node in entry.body]
    code += [node for function in program.functions.values() for node in function.body]
    sums = [node for node in nodes(code) if isinstance(node, core.Fold) and node.op == "sum"]
    read = Footprints(program).of(sums).reads
    return {name for array, name in columns.items() if array in read}
