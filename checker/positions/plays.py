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
from .building import set_reading
from .described import declared, options_for, recompiled, without_descriptions
from .facts import Described, Option, argument
from .moves import Move
from .notation import Notation
from .table import DECKLIST
from .text import Run, Unreadable, clean, located, scan, without_comment

_HEADER = re.compile(
    r"(errata$|(?:set|assume) (?=\w+ ?=)|scope (?=\w+$)|card (?=.*\}$)|given |deck (?=\w+ ?:))"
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
        if overruled := _overruled(notation, move, step):
            problem = Problem("illegal", overruled, line.where, "drop what it supposes")
            break
        steps.append(step)
        position = step.position or position
    return replace(play, steps=tuple(steps), illegal=problem)


def _overruled(notation: Notation, move: Move, step: Step) -> str:
    """What the move supposes of a term that the rules now settle otherwise."""
    for pick in move.settled:
        marks = [
            n for n in step.notes if (n.site.role, n.site.subject) == (Role.VALUE, pick.subject)
        ]
        values = {notation.values(mark.site, mark.values)[-1] for mark in marks}
        if values and pick.values and argument(pick.values[-1]) not in values:
            return f"the rules have settled `{pick.subject}` otherwise: it is {min(values)}"
    return ""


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
    facts: list[Described | Option] = []
    for line in header + moves:
        with located(line.where):
            found = declared(game, scan(line.text))
            facts += [each for each in found if line.word != "move" or isinstance(each, Described)]
            options_for(game, facts if found else ())  # so that a clash is put down to its line
    readings = {f.name: f.value for f in facts if isinstance(f, Option) and f.form == "assume"}
    # The play's own reading wins over one that the command line assumed.
    kept = tuple(pair for pair in options.assume if readings.get(pair[0], pair[1]) == pair[1])
    roomy = options.roomy or any(line.word == "given" for line in header)
    return recompiled(game, replace(options_for(game, facts), assume=kept, roomy=roomy))


def _start(notation: Notation, header: list[Line]) -> Position:
    given = [line for line in header if line.word == "given"]
    cells = list(notation.read_position(given).position if given else notation.start())
    for line in header:
        with located(line.where):
            if line.word in ("assume", "set"):
                for fact in notation.parser.parse(scan(line.text), "facts"):
                    if not isinstance(fact, Option):
                        fix = f"write `{line.word} NAME = VALUE`"
                        raise Unreadable("this is not one choice", fix=fix)
                    if fact.form == "assume":
                        set_reading(notation.game, cells, fact.name, str(fact.value))
            elif line.word == "deck":
                if (zone := notation.game.zones.get(DECKLIST)) is None:
                    raise Unreadable("players of this game build no decks", "deck", "drop the line")
                seat, listed = _deck(notation, line)
                named = notation.parser.parse(listed, "cards") if listed else ()
                cards = [card for each in named for card in notation.refs.held(each, zone)]
                notation.table.put(cells, zone, seat, cards)
    return tuple(cells)


def _deck(notation: Notation, line: Line) -> tuple[int, Run]:
    """The seat and cards of `deck Ann: 4 Imp`."""
    run = without_descriptions(scan(line.text))
    return notation.names.seats.get(run[1].text), run[3:]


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


def _as_stored(choice: Choice) -> list[int]:
    """Cards that a rule takes in no stated order go as they are stored, unless the play says."""
    return choice.options[:1] if choice.site.unordered else choice.options


def _only_step(notation: Notation, position: Position, move: Move, line: Line) -> Step | None:
    paths = itertools.islice(
        notation.steps(position, move, trace=True, narrow=_as_stored), _COMPARED
    )
    first = next(paths, None)
    for other in paths:
        if first is not None and other.position != first.position:
            ways = [notation.write_move(position, step) for step in (first, other)]
            due = "" if move.text == line.text else ", which comes first,"
            fix = f"say which way it goes, such as `{ways[0]}` or `{ways[1]}`"
            raise error("notation", f"`{move.text}`{due} can go more than one way", line.where, fix)
    return first
