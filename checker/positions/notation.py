"""One game's notation: all its readers and writers behind one object."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from ...grammar.core import Position, Role, Site
from ...grammar.errors import NOWHERE, Location
from ...grammar.model import Game, Line
from ...grammar.types import Type
from ..engine.interpreter import Choice, Interpreter, Narrower, Step
from . import writing
from .building import PositionBuilder, Situation
from .described import without_descriptions
from .facts import Fact, Holds, WrittenMove
from .matching import Matcher
from .move_parsing import MoveParser
from .moves import Move, MoveBinder
from .names import Names
from .plain import plain_position
from .refs import Refs
from .table import DECKLIST, Table
from .text import Unreadable, located, scan
from .wording import MoveWriter

_REMEMBERED = 4096  # moves


class Notation:
    def __init__(self, game: Game, interpreter: Interpreter | None = None) -> None:
        self.game = game
        self.interpreter = interpreter or Interpreter(game.program)
        self.names = Names(game)
        self.table = Table(self.names)
        self.refs = Refs(self.table)
        self._binder = MoveBinder(self.table, self.refs)
        self._matcher = Matcher(self.table, self.refs, self._binder, self.interpreter)
        self._move = lru_cache(maxsize=_REMEMBERED)(self._parsed_move)
        self._writer = MoveWriter(
            self.table, self.refs, self._move, self._matcher, self.interpreter
        )

    @cached_property
    def parser(self) -> MoveParser:
        return MoveParser(self.names)

    def start(self) -> Position:
        """The position before setup, or the one that the scope gives in its place."""
        scope = self.game.scopes.get(self.game.options.scope or "")
        if scope and scope.given:
            return self.read_position(scope.given).position
        return self.game.program.blank()

    def plain(self) -> Position:
        return self._plain

    @cached_property
    def _plain(self) -> Position:
        return plain_position(self.table, self.interpreter)

    def read_position(
        self, text: str | Iterable[Line], where: Location = NOWHERE, base: Position | None = None
    ) -> Situation:
        lines = [Line("given", text, where)] if isinstance(text, str) else list(text)
        facts: list[Fact] = []
        for line in lines:
            with located(line.where):
                run = without_descriptions(scan(line.text))
                run = run[1:] if run[1:] and run[0].text == "given" else run
                facts += self.parser.parse(run, "facts") if run else ()
        with located(lines[-1].where if lines else where):
            return self.build(facts, base)

    def build(self, facts: Iterable[Fact], base: Position | None = None) -> Situation:
        """The facts, laid over the plain position or over `base`. Raises `Unreadable`."""
        builder = PositionBuilder(self.table, self.refs, base or self._plain)
        return builder.build(facts, self.interpreter.tidy)

    def facts(self, position: Position, cells: Collection[int] | None = None) -> list[str]:
        """How it differs from the plain position; with `cells`, only where those are concerned."""

        def build(facts: list[Holds]) -> Position:
            return self.build(facts).position

        chosen = None if cells is None else set(cells)
        return writing.position_facts(self.table, self.refs, position, self._plain, build, chosen)

    def write_position(self, position: Position, readings: Collection[str] = ()) -> str:
        facts = self.facts(position) or [f"turn = {self.game.seats[0]}"]
        options = writing.option_facts(self.game, every_setting=False)
        cards = writing.card_facts(self.game, lambda name: any(name in fact for fact in facts))
        return "; ".join(
            options + writing.reading_facts(self.game, position, readings) + cards + facts
        )

    def read_move(self, text: str, where: Location = NOWHERE) -> Move:
        with located(where):
            return self._move(text)

    def bind(self, move: WrittenMove) -> Move:
        """Raises `Unreadable`."""
        return self._binder.bind(move)

    def _parsed_move(self, text: str) -> Move:
        if not (run := without_descriptions(scan(text))):
            raise Unreadable("a move is missing", fix="write an action, as in `action(CARD)`")
        return self._binder.bind(self.parser.parse(run, "move"), text)

    def steps(
        self,
        position: Position,
        move: Move,
        *,
        trace: bool = False,
        refused: bool = False,
        all_needs: bool = False,
        narrow: Narrower | None = None,
    ) -> Iterator[Step]:
        """Every path that fits the move. `narrow` limits the choices that it leaves open."""
        return self._matcher.steps(position, move, trace, refused, all_needs, narrow)

    def write_move(self, position: Position, step: Step) -> str:
        return self._writer.move(position, step)

    def write_action(self, position: Position, step: Step) -> str:
        return self._writer.action(position, step)

    def options(self, choice: Choice) -> list[str]:
        me = self._writer.unsaid_owner(choice)
        return [self._writer.label(choice, option, me) for option in choice.options]

    def value(self, kind: Type, values: Sequence[int], position: Position | None = None) -> str:
        """With `position`, a zone or group is given as its cards."""
        zone = self.table.zones.get(values[0]) if kind.form == "cards" else None
        if position is not None and zone is not None:
            return (
                f"[{', '.join(self.refs.write_held(self.table.cards(position, zone, values[1])))}]"
            )
        return self.refs.write(kind, tuple(values))

    def values(
        self, site: Site, values: Sequence[int], position: Position | None = None
    ) -> list[str]:
        texts, start = [], 0
        for kind in site.types:
            if start + kind.width <= len(values):
                texts.append(self.value(kind, values[start : start + kind.width], position))
            start += kind.width
        return texts

    def changes(self, before: Position, after: Position) -> list[str]:
        return writing.changes(self.table, self.refs, before, after)

    def carry(self, position: Position, other: Notation) -> Position | None:
        """The same position in another version of the game; None if it has no such position."""
        cells = writing.carried(self.table, position, other.table)
        return None if cells is None else other.interpreter.tidy(cells)

    def describe_play(self, start: Position, steps: Sequence[Step]) -> list[tuple[str, list[str]]]:
        """Each move, with what it changes besides the phase."""
        described = []
        for before, step in self._moves(start, steps):
            changes = self.changes(before, step.position) if step.position else []
            changes = [each for each in changes if not each.startswith("phase = ")]
            if step.cut is not None:
                changes = [f"the model stops here: {step.cut.text}"]
            described.append((self.write_move(before, step), changes))
        return described

    def write_play(self, start: Position, steps: Sequence[Step]) -> str:
        game = self.game
        consulted = {n.site.subject for s in steps for n in s.notes if n.site.role is Role.READING}
        lines = ["errata"] * game.rulebook.errata + writing.option_facts(game, every_setting=True)
        lines += writing.reading_facts(game, start, consulted)
        rest = self._origin(start) + [self.write_move(*move) for move in self._moves(start, steps)]
        lines += writing.card_facts(game, lambda name: any(name in line for line in rest))
        return "\n".join(lines + rest or ["setup"])

    def _moves(self, start: Position, steps: Sequence[Step]) -> Iterator[tuple[Position, Step]]:
        """A setup that leaves nothing open is no move."""
        for step in steps:
            if step.entry.kind != "setup" or self.interpreter.start(start) == start:
                yield start, step
            start = step.position or start

    def _origin(self, start: Position) -> list[str]:
        """The deck lists, or the whole position where play does not start from setup."""
        usual = self.start()
        cells, lines = list(usual), []
        for ambiguity in self.game.ambiguities.values():
            cells[ambiguity.array.offset] = start[ambiguity.array.offset]
        for zone, seat in self.table.places:
            cards = self.table.cards(start, zone, seat) if zone.name == DECKLIST else None
            if cards is not None and cards != self.table.cards(usual, zone, seat):
                self.table.put(cells, zone, seat, cards)
                lines.append(
                    f"deck {self.game.seats[seat]}: {', '.join(self.refs.write_held(cards))}"
                )
        if start in (tuple(cells), self.interpreter.start(tuple(cells))):
            return lines
        return [f"given {'; '.join(self.facts(start) or [f'turn = {self.game.seats[0]}'])}"]
