"""Two versions of a game: what differs in their text, and whether one move goes differently."""

from __future__ import annotations

import dataclasses
import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...grammar import core
from ...grammar.core import Array, Position, Role, Site, Space
from ...grammar.errors import RulesError
from ...grammar.model import Game
from ..engine.interpreter import Choice, Step
from ..positions import Move
from ..positions.table import Held
from ..positions.waiting import waiting_facts
from .keyword_meetings import cards_in_play
from .lab import Lab
from .trials import named_cards

_PATHS, _ALL_PATHS = 48, 1500


def same_program(old: Game, new: Game) -> bool:
    """Whether they compile to the same code, whatever their rules are called."""
    names = [([card.name for card in game.cards], game.seats) for game in (old, new)]
    return names[0] == names[1] and _bare(old.program) == _bare(new.program)


def _bare(thing: Any) -> Any:
    if isinstance(thing, core.Program):
        return _bare((thing.arrays, thing.entries, sorted(thing.functions.items())))
    if isinstance(thing, Site):
        return thing.role, thing.fault
    if isinstance(thing, tuple | list):
        return [_bare(each) for each in thing]
    if isinstance(thing, core.Load | core.Store):
        rest = (getattr(thing, each.name) for each in dataclasses.fields(thing)[1:])
        return thing.array.space, thing.array.offset, thing.array.name, _bare(list(rest))
    if isinstance(thing, Array):
        return thing.name, thing.initial, thing.low, thing.high
    if dataclasses.is_dataclass(thing):
        return type(thing), [_bare(getattr(thing, each.name)) for each in dataclasses.fields(thing)]
    return thing


def changed_rules(old: Game, new: Game) -> list[str]:
    """Those that were added, dropped or rewritten, and ambiguities that are settled otherwise."""

    def texts(game: Game) -> dict[str, object]:
        own = (r for r in game.rules.values() if r.kind not in ("scope", "state", "claim"))
        found: dict[str, object] = {rule.name: _wording(rule.source, rule.text) for rule in own}
        return found | {n: (found.get(n), each.assumed) for n, each in game.ambiguities.items()}

    before, after = texts(old), texts(new)
    return [name for name in before | after if before.get(name) != after.get(name)]


def _wording(source: str, sentence: str) -> list[str]:
    """Without its sentence, citation, comments and layout."""
    source = re.sub(r"\[[^\]\n]*\]", "", source.replace(f'"{sentence}"', ""), count=1)
    return re.sub(r'("[^"\n]*")|#.*', r"\1", source).split()


def changed_cards(old: Game, new: Game) -> list[str]:
    before, after = (
        {
            card.name: (card.copies, {k: v for k, v in card.values.items() if v})
            for card in game.cards
        }
        for game in (old, new)
    )
    return [name for name in before | after if before.get(name) != after.get(name)]


@dataclass(frozen=True, slots=True)
class Parting:
    """The paths of one move in each version. A version that refuses it has no legal one."""

    rules: tuple[str, ...]
    cards: tuple[str, ...]
    move: str
    here: tuple[Position, list[Step]]
    there: tuple[Position, list[Step]]

    @property
    def cause(self) -> frozenset[str]:
        return frozenset(self.rules + self.cards or [self.here[1][0].entry.name])


class Comparer:
    """Takes moves of one version, `here`, and makes them in the other."""

    def __init__(self, here: Lab, there: Lab) -> None:
        self.here, self.there = here, there
        self.rules = changed_rules(here.game, there.game)
        self.cards = changed_cards(here.game, there.game)
        ours, theirs = (
            {(v.name, v.holder.name) for v in lab.game.variables} for lab in (here, there)
        )
        self._shared = ours & theirs

    @cached_property
    def same_layout(self) -> bool:
        """Then a position of one is a position of the other, cell for cell."""

        def layout(game: Game) -> object:
            arrays = [(a.name, a.size) for a in game.program.arrays if a.space is Space.POSITION]
            values = [each.type.values for each in game.variables]
            readings = [(each.readings, each.assumed) for each in game.ambiguities.values()]
            return arrays, values, readings, [card.name for card in game.cards]

        return layout(self.here.game) == layout(self.there.game)

    def strays(self, before: Position, step: Step) -> bool:
        """A quick test, for the same layout: whether the same choices lead elsewhere there."""
        interpreter = self.there.interpreter
        entry = next((e for e in interpreter.entries(before) if e.name == step.entry.name), None)
        return (
            entry is None
            or interpreter.replay(before, entry, step.choices).position != step.position
        )

    def unmatched(self, before: Position, steps: list[Step]) -> list[Step]:
        """For the same layout: those of a position's moves that do not end so in the other."""

        def gist(step: Step) -> object:
            given = (p.values for p in step.picks if p.site.role in (Role.ARGUMENT, Role.CHANCE))
            return step.entry.name, tuple(given), step.position

        theirs = {gist(step) for step in self.there.interpreter.successors(before)}
        return [step for step in steps if step.position is not None and gist(step) not in theirs]

    def parting(self, before: Position, step: Step, thorough: bool = False) -> Parting | None:
        """None if the move can end in the same ways in both, or if that cannot be told."""
        here, there = self.here, self.there
        other = here.notation.carry(before, there.notation)
        if step.entry.kind == "setup":
            other = self._setup(other)
        if other is None:
            return None
        text = here.notation.write_action(before, step)
        try:
            moves = here.notation.read_move(text), there.notation.read_move(text)
        except RulesError:
            return Parting(*self._blame(before, [step], []), text, (before, [step]), (other, []))
        luck = [
            here.notation.values(p.site, p.values) for p in step.picks if p.site.role is Role.CHANCE
        ]
        ours = self._paths(here, before, moves[0], luck, _PATHS)
        theirs = self._paths(there, other, moves[1], luck, _PATHS)
        if not ours or theirs is None:
            return None
        ends = [
            {self._end(lab, s) for s in steps} - {None}
            for lab, steps in ((here, ours), (there, theirs))
        ]
        if ends[0] == ends[1]:
            return None
        if thorough and luck:  # with all the luck that there is, they may yet come to the same
            whole = [
                self._paths(lab, p, m, None, _ALL_PATHS)
                for lab, p, m in zip((here, there), (before, other), moves, strict=True)
            ]
            if (
                whole[0]
                and whole[1]
                and {self._end(here, s) for s in whole[0]}
                == {self._end(there, s) for s in whole[1]}
            ):
                return None
        if luck and step.entry.kind != "setup":
            text += f"; chance picks {', '.join(self._luck(step))}"
        return Parting(*self._blame(before, ours, theirs), text, (before, ours), (other, theirs))

    def _ousts(self, name: str, others: tuple[str, ...]) -> bool:
        """Whether the rule takes the place of one of the others, even where it does not apply."""
        rule = self.here.game.rules.get(name) or self.there.game.rules[name]
        found = re.search(r"\breplaces +([\w, ]+)", rule.source.partition("\n")[0])
        return found is not None and not set(re.findall(r"\w+", found[1])).isdisjoint(others)

    def _luck(self, step: Step) -> list[str]:
        notation, picks = self.here.notation, (p for p in step.picks if p.site.role is Role.CHANCE)
        return [
            notation.names.card(p.values[0])
            if p.site.types[0].form == "card"
            else notation.value(p.site.types[0], p.values)
            for p in picks
        ]

    def _setup(self, carried: Position | None) -> Position:
        """Each version starts from its own first values and deck lists."""
        cells = list(self.there.origin)
        for each in self.there.game.ambiguities.values() if carried else ():
            cells[each.array.offset] = (carried or cells)[each.array.offset]
        return tuple(cells)

    def _paths(
        self, lab: Lab, position: Position, move: Move, luck: list[list[str]] | None, most: int
    ) -> list[Step] | None:
        """Every path with the same luck, or with any. None if there are too many, or one is cut."""

        def narrow(choice: Choice) -> list[int]:
            if luck is None or choice.site.role is not Role.CHANCE:
                return choice.options
            shown = {o: lab.notation.values(choice.site, choice.shows(o)) for o in choice.options}
            return [
                min(
                    shown,
                    key=lambda o: (
                        luck.index(shown[o]) if shown[o] in luck else len(luck),
                        shown[o],
                    ),
                )
            ]

        found = lab.notation.steps(
            position, move, trace=luck is not None, refused=True, narrow=narrow
        )
        steps = list(itertools.islice(found, most + 1))
        limited = any(step.cut and step.cut.role is Role.LIMIT for step in steps)
        return None if len(steps) > most or limited else steps

    def _end(self, lab: Lab, step: Step) -> object:
        """Where a path ends, in the names that both versions have; None if it is refused."""
        if step.position is None:
            return None if step.refusals else "endless"
        table, names, position = lab.notation.table, lab.notation.names, step.position

        def named(card: Held) -> object:
            state = (
                (v.name, names.write(v.type, n))
                for v, n in card.state
                if (v.name, v.holder.name) in self._shared
            )
            stacks = ((zone.name, tuple(map(named, cards))) for zone, cards in card.stacks)
            return lab.game.cards[card.kind - 1].name, tuple(sorted(state)), tuple(stacks)

        facts: list[object] = [
            (
                names.variable(each, holder),
                names.write(each.type, position[each.array.offset + holder]),
            )
            for each, holder in table.variables()
            if (each.name, each.holder.name) in self._shared
        ]
        for zone, holder in table.places:
            if cards := [repr(named(card)) for card in table.cards(position, zone, holder)]:
                top = tuple(map(names.card, table.top(position, zone, holder)))
                facts.append(
                    (zone.name, holder, top, *(cards if zone.form == "stack" else sorted(cards)))
                )
        return frozenset([*facts, *waiting_facts(table, lab.notation.refs, position)])

    def _blame(
        self, before: Position, ours: list[Step], theirs: list[Step]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The changed rules and cards that have a part in either version's paths."""
        said = {rule for step in ours + theirs for note in step.notes for rule in note.site.rules}
        said |= {step.entry.name for step in ours + theirs}
        rules = tuple(
            name
            for name in self.rules
            if name in said and not ("." in name and name.partition(".")[0] in self.rules)
        )
        rules = (
            tuple(
                name
                for name in rules
                if _told(name, ours) != _told(name, theirs) or _ran(name, ours + theirs)
            )
            or rules
        )
        rules += tuple(
            name for name in self.rules if name not in rules and self._ousts(name, rules)
        )
        kinds = {card[0] for step in ours for card in named_cards(step)}
        if ours[0].entry.kind == "setup":
            copies = [
                {card.name: card.copies for card in lab.game.cards}
                for lab in (self.here, self.there)
            ]
            return rules, tuple(
                name for name in self.cards if copies[0].get(name) != copies[1].get(name)
            )
        for near in (kinds, set(cards_in_play(self.here, before)) if not rules else set()):
            if cards := [
                c.name for c in self.here.game.cards if c.kind in near and c.name in self.cards
            ]:
                return rules, tuple(cards)
        return rules, ()


def _told(rule: str, steps: list[Step]) -> set[object]:
    """What the traces say of a rule. Where that is the same in both, it is not the cause."""
    notes = (note for step in steps for note in step.notes if rule in note.site.rules)
    return {(note.site.role, note.site.subject, note.values) for note in notes}


def _ran(rule: str, steps: list[Step]) -> bool:
    marks = (note.site for step in steps for note in step.notes if note.site.role is Role.BEGIN)
    return any(rule in site.rules for site in marks)
