"""Reading a play and running it: what it is played under, and then one move a line."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, replace

from ...grammar import rulebook
from ...grammar.core import Position, Role, Site
from ...grammar.errors import Location, Problem, error
from ...grammar.files import split_lines
from ...grammar.model import Game, Line
from ..engine.interpreter import Choice, Step
from .described import (
    described_cards,
    recompiled,
    with_cards,
    with_option,
    without_descriptions,
)
from .moves import Move
from .notation import Notation
from .reading import set_reading
from .table import DECKLIST
from .text import Unreadable, clean, located, match, without_comment

_HEADER = re.compile(
    r"(errata$|(?:set|assume) (?=\w+ ?=)|scope (?=\w+$)|card (?=.*\}$)|given |deck (?=[^:]+:))"
)
_COMPARED = 64  # paths that are looked at to see whether a move leaves anything open
_AUTOMATIC = 1000  # phases that may go by unwritten before one move


@dataclass(frozen=True, slots=True)
class Play:
    """`steps` are traced, and stop short of the move that is `illegal`."""

    notation: Notation
    start: Position
    steps: tuple[Step, ...]
    illegal: Problem | None = None
    from_setup: bool = True

    @property
    def end(self) -> Position:
        reached = (step.position for step in reversed(self.steps) if step.position is not None)
        return next(reached, self.start)


def read_play(game: Game, text: str, file: str = "") -> Play:
    header, moves = _lines(text, file)
    notation = Notation(_game(game, header, moves))
    parsed = [(line, notation.read_move(line.text, line.where)) for line in moves]
    before = _start(notation, header)
    given = any(line.word == "given" for line in header)
    play = Play(notation, notation.interpreter.start(before), (), None, not given)
    if problem := _illegal_deck(notation, before, header):
        return replace(play, illegal=problem)
    if play.start != before and parsed and parsed[0][1].forms[0].entry.kind == "setup":
        del parsed[0]
    steps: list[Step] = []
    position, problem = play.start, None
    for line, move in parsed:
        if steps and steps[-1].cut is not None:
            message = f"the model stops before this move: {steps[-1].cut.text}"
            problem = Problem("illegal", message, line.where, "end the play, or raise the limit")
            break
        position = _skip_automatic(notation, position, move, line, steps)
        if (step := _only_step(notation, position, move, line)) is None:
            message = f"`{line.text}` is not legal: {why_not(notation, position, move)}"
            problem = Problem("illegal", message, line.where)
            break
        steps.append(step)
        position = step.position or position
    return replace(play, steps=tuple(steps), illegal=problem)


def why_not(notation: Notation, position: Position, move: Move) -> str:
    """Why no path fits the move."""
    game, interpreter = notation.game, notation.interpreter
    enabled = interpreter.entries(position)
    if position[game.variable("over").array.offset]:
        return "the game is over"
    if not any(form.entry in enabled for form in move.forms):
        phase = game.variable("phase")
        if any(entry.kind == "resolve" for entry in enabled):
            return "an action is waiting for responses, or for `resolve`"
        return f"it is not offered now, in {phase.type.values[position[phase.array.offset]]}"
    bare = replace(move, answers=())
    if (step := next(notation.steps(position, bare), None)) is not None:
        return (
            f"its choices do not fit. One way to take it is `{notation.write_move(position, step)}`"
        )
    paths = notation.steps(position, bare, refused=True, all_needs=True)
    best = max(itertools.islice(paths, _COMPARED), key=lambda s: len(s.picks), default=None)
    if best is None:
        return "it is somebody else's turn"
    return "; ".join(dict.fromkeys(_refusal(site, move) for site in best.refusals))


def _refusal(site: Site, move: Move) -> str:
    if site.role is Role.NEED:
        return f"it needs `{site.text}`" + (f" ({site.rules[0]})" if site.rules else "")
    name = site.names[0] if site.names else ""
    if name == "me":
        return site.text if site.id < 0 else "that player may not take it now"
    for form in move.forms:
        if form.entry.name == site.subject and (given := form.arguments.get(name)):
            text = ", ".join(r.text for r in given) if isinstance(given, tuple) else given.text
            return f"`{text}` is not on offer as `{name}`"
    return f"there is nothing to pick as `{name}`"


def _lines(text: str, file: str) -> tuple[list[Line], list[Line]]:
    header: list[Line] = []
    moves: list[Line] = []
    for number, whole in enumerate(split_lines(text), 1):
        line = re.sub(r"^\d+\. |^after ", "", without_comment(clean(whole)).strip())
        where = Location(file, number, len(whole) - len(whole.lstrip()) + 1, len(line), whole)
        if found := _HEADER.match(line):
            if moves:
                fix = "move it above the first move"
                raise error("notation", f"`{found[1].strip()}` comes too late", where, fix)
            header.append(Line(found[1].strip(), line, where))
        elif line:
            moves.append(Line("move", line, where))
    if not header and not moves:
        raise error("notation", "the play is empty", Location(file), "write one move a line")
    return header, moves


def _game(game: Game, header: list[Line], moves: list[Line]) -> Game:
    options = game.options
    if any(line.word == "errata" for line in header) and not game.rulebook.errata:
        game = rulebook.load(game.rulebook.path, errata=True).compile(options)
    for line in header + moves:
        with located(line.where):
            options = with_cards(game, options, described_cards(game, line.text, line.where))
            for fact in (
                line.text.removeprefix("given ").split(";") if line.word == "given" else [line.text]
            ):
                if re.match(r" ?(set|scope) ", fact) and line.word != "move":
                    options = with_option(options, fact.strip()) or options
            # The play's own reading wins over one that the command line assumed.
            if found := match(r"assume (\w+) ?= ?(\w+)", line.text):
                kept = tuple(
                    pair for pair in options.assume if pair[0] != found[0] or pair[1] == found[1]
                )
                options = replace(options, assume=kept)
            if line.word == "given":
                options = replace(options, roomy=True)
    return recompiled(game, options)


def _start(notation: Notation, header: list[Line]) -> Position:
    given = [line for line in header if line.word == "given"]
    cells = list(notation.read_position(given).position if given else notation.start())
    for line in header:
        with located(line.where):
            if line.word in ("assume", "set"):
                if not (found := match(r"\w+ (\w+) ?= ?(\S+)", line.text)):
                    raise Unreadable(
                        "this is not one choice", fix=f"write `{line.word} NAME = VALUE`"
                    )
                if line.word == "assume":
                    set_reading(notation.game, cells, *found)
            elif line.word == "deck":
                if (zone := notation.game.zones.get(DECKLIST)) is None:
                    raise Unreadable("players of this game build no decks", "deck", "drop the line")
                seat, listed = _deck(notation, line)
                items = notation.refs.items(listed)
                cards = [card for item in items for card in notation.refs.read_held(item, zone)]
                notation.table.put(cells, zone, seat, cards)
    return tuple(cells)


def _deck(notation: Notation, line: Line) -> tuple[int, str]:
    seat, _, listed = without_descriptions(line.text).removeprefix("deck ").partition(":")
    return notation.names.seats.get(seat.strip()), listed


def _illegal_deck(notation: Notation, start: Position, header: list[Line]) -> Problem | None:
    rules = notation.game.deck_rules
    for line in header:
        if line.word == "deck" and rules is not None and not notation.game.options.scope:
            seat = _deck(notation, line)[0]

            def pick(choice: Choice, seat: int = seat) -> int:
                return seat if seat in choice.options else choice.options[0]

            if broken := notation.interpreter.run(start, rules, pick, all_needs=True).refusals:
                names = ", ".join(dict.fromkeys(name for site in broken for name in site.rules))
                return Problem("illegal", f"the deck is not legal: it breaks {names}", line.where)
    return None


def _skip_automatic(
    notation: Notation, position: Position, move: Move, line: Line, steps: list[Step]
) -> Position:
    """Phases that run by themselves need no line, as long as they leave nothing open."""
    for _ in range(_AUTOMATIC):
        entries = notation.interpreter.entries(position)
        if len(entries) != 1 or entries[0].kind not in ("setup", "phase"):
            break
        if any(form.entry is entries[0] for form in move.forms):
            break
        step = _only_step(notation, position, notation.read_move(entries[0].name), line)
        if step is None or step.position is None:
            break
        steps.append(step)
        position = step.position
    return position


def _only_step(notation: Notation, position: Position, move: Move, line: Line) -> Step | None:
    paths = itertools.islice(notation.steps(position, move, trace=True), _COMPARED)
    first = next(paths, None)
    for other in paths:
        if first is not None and other.position != first.position:
            ways = [notation.write_move(position, step) for step in (first, other)]
            due = "" if move.text == line.text else ", which comes first,"
            fix = f"say which way it goes, such as `{ways[0]}` or `{ways[1]}`"
            raise error("notation", f"`{move.text}`{due} can go more than one way", line.where, fix)
    return first
