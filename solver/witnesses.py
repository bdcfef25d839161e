"""From a model to a witness that the interpreter has replayed."""

from __future__ import annotations

from itertools import islice

from ..grammar.core import Entry
from ..grammar.model import CardSpec, Cell, Column, Game
from .board import Board
from .code import Subject
from .goals import Goal
from .logic import Term, Value
from .model import Model
from .replaying import Path, Replayer
from .results import Tables, Witness
from .run import Run

_ENDINGS = 200  # ways to finish a path whose later choices the goal did not pin


def choices_in(run: Run, model: Model) -> list[int]:
    """As far as they spell a path."""
    made = []
    for chosen in run.choices.values():
        if model.value(chosen.reached):
            if not model.value(chosen.valid(chosen.option)):
                break
            made.append(model.value(chosen.option))
    return made


def path_in(
    replayer: Replayer, board: Board, subject: Subject, run: Run, model: Model, goal: Goal
) -> Path | None:
    """One that completes is the better witness, where the goal leaves that open."""
    position, found = board.position(model), None
    for path in islice(replayer.paths(position, subject, choices_in(run, model)), _ENDINGS):
        if (found is None or path.after is not None) and replayer.meets(goal, position, path):
            found = path
            if path.after is not None:
                break
    return found


def witness(
    board: Board, subject: Subject, model: Model, path: Path, flag: Value, limits: set[Value]
) -> Witness:
    reasons, tables = model.reasons([flag], limits), board.printed(model)
    return Witness(
        board.position(model),
        subject if isinstance(subject, Entry) else None,
        path.choices,
        path.after,
        tuple(sorted(offset for cell, offset in board.offsets.items() if cell in reasons)),
        _invented(board.game, tables),
        tables,
        path.value,
    )


def other_than(board: Board, model: Model, run: Run) -> Value:
    """Rules out the model's cards together with its choices."""
    terms, zones = board.terms, board.game.zones.values()
    cells = [cell for zone in zones if zone.form != "pile" for cell in board.read(zone.array)]
    cells = cells or [
        cell for cell in board.cells if isinstance(cell, Term) and cell in model.chosen
    ]
    cells += [chosen.option for chosen in run.choices.values() if model.value(chosen.reached)]
    return terms.negate(terms.all(terms.equal(cell, model.value(cell)) for cell in cells))


def _invented(game: Game, tables: Tables) -> tuple[CardSpec, ...]:
    printed, cards = dict(tables), []
    for card in (card for card in game.cards if card.origin == "blank"):
        cells = [
            (name, _cell(c, printed.get(c.array, c.array.initial), card.kind))
            for name, c in game.columns.items()
        ]
        cards.append(CardSpec(card.name, tuple(cell for cell in cells if cell[1]), card.copies))
    return tuple(cards)


def _cell(column: Column, table: tuple[int, ...], kind: int) -> Cell:
    form, values = column.type.form, column.type.values
    if form == "set":
        return tuple(value for n, value in enumerate(values) if table[kind * len(values) + n])
    if form in ("enum", "ability"):
        return values[table[kind]] if table[kind] >= (form == "ability") else None
    return bool(table[kind]) if form == "flag" else table[kind]
