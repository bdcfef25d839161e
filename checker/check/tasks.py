"""The pieces of work that a check hands to its workers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...grammar.core import Position
from ...grammar.errors import RulesError
from ...grammar.model import Game, Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..search.faults.causes import Cause
from ..search.settings import settings_text
from .exhaust import Exhaustion
from .guessing import guess, loses_cards
from .leads import Lead
from .prove import Answer, Prover
from .pursuit import polish, pursue_all
from .survey import Survey, Surveyor
from .table import Table

BLANKS = 2  # how many cards the solver may invent
_SCOUTING = 300  # moves, which show whether a search is worth starting
_FIRST_LOOK = 60_000  # cells: positions in a first breadth-first search, times their size
_SMALL_POSITION = 200  # cells; a game with more is seldom worth a long search


@dataclass(frozen=True, slots=True)
class Play:
    """Search a version to the end if it is small, and otherwise sample `moves` of it."""

    options: Options
    seed: int
    moves: int
    positions: int  # the most in a long search; 0 for no search at all


@dataclass(frozen=True, slots=True)
class Prove:
    options: Options
    seed: int
    causes: tuple[Cause, ...]
    guesses: tuple[Cause, ...]  # to guess at, if the solver does not settle them
    unreachable: frozenset[Cause]
    samples: tuple[Position, ...]
    work: int  # the solver's, for all the causes
    moves: int  # for steering to the positions that the solver finds


@dataclass(frozen=True, slots=True)
class Pursue:
    guide: Lead
    seed: int
    moves: int


@dataclass(frozen=True, slots=True)
class Exhaust:
    options: Options
    causes: frozenset[Cause]
    positions: int


@dataclass(frozen=True, slots=True)
class Polish:
    leads: tuple[Lead, ...]  # all under the same options
    seed: int
    moves: int


def is_small(game: Game) -> bool:
    return len(game.program.blank()) <= _SMALL_POSITION


def play(book: Rulebook, task: Play, budget: Budget) -> Survey:
    try:
        game = book.compile(task.options)
    except RulesError as bad:
        under = f" (with {settings_text(task.options)})"
        raise RulesError(*(replace(p, message=p.message + under) for p in bad.problems)) from None
    surveyor = Surveyor(Table(game, budget, task.seed))
    survey = surveyor.survey
    surveyor.roam(_SCOUTING)
    if task.positions:
        size = len(surveyor.table.start)
        most = task.positions if size <= _SMALL_POSITION else max(50, _FIRST_LOOK // size)
        Exhaustion(surveyor, most).run()
    if not survey.within_limits:
        surveyor.roam(task.moves)
    if task.positions and game.printable is not None:
        # Lowering leaves out what no listed card can bring about.
        printable = Surveyor(Table(book.compile(replace(task.options, blanks=BLANKS)), budget, 0))
        survey.causes |= printable.survey.causes
        survey.mortal |= printable.survey.mortal
        survey.alive |= printable.survey.alive
    survey.cut_short = budget.stopped is not None and not survey.complete
    return survey


def prove(
    book: Rulebook, task: Prove, budget: Budget
) -> tuple[dict[Cause, Answer], list[Lead], list[Cause]]:
    """The solver's answers, the plays that steering then found, and what it looked for."""
    table, answers = Table(book.compile(task.options), budget, task.seed), {}
    if task.causes:
        answers = Prover(table, task.samples).answers(task.causes, task.unreachable, task.work)
    guides = [a.lead for a in answers.values() if a.lead and a.verdict == "may"]
    settled = {cause for cause, answer in answers.items() if answer.verdict != "unknown"}
    if task.samples and (left := [cause for cause in task.guesses if cause not in settled]):
        guides += guess(table, left, task.samples, task.moves // 60).values()
    tables = {task.options: table}
    for lead in guides:
        if lead.options not in tables:
            tables[lead.options] = Table(book.compile(lead.options), budget, task.seed)
    plays = pursue_all([(tables[lead.options], lead) for lead in guides], task.moves)
    for lead in guides:
        there, answer = tables[lead.options], answers.get(lead.cause)
        if answer and answer.lead is lead and lead.cause not in {each.cause for each in plays}:
            samples = task.samples if there is table else _sample(there)
            if samples and loses_cards(there, lead, samples):
                answers[lead.cause] = Answer("unknown", far_fetched=True)
    return answers, plays, [lead.cause for lead in guides]


def steer(book: Rulebook, task: Pursue, budget: Budget) -> list[Lead]:
    table = Table(book.compile(task.guide.options), budget, task.seed)
    return pursue_all([(table, task.guide)], task.moves)


def _sample(table: Table) -> list[Position]:
    surveyor = Surveyor(table)
    surveyor.roam(_SCOUTING * 4)
    return surveyor.survey.samples


def exhaust(book: Rulebook, task: Exhaust, budget: Budget) -> Survey | None:
    try:
        game = book.compile(task.options)
    except RulesError:  # the scope is not for these settings or readings
        return None
    surveyor = Surveyor(Table(game, budget, 0))
    surveyor.roam(_SCOUTING)
    Exhaustion(surveyor, task.positions, task.causes.__contains__).run()
    return surveyor.survey


def shorten(book: Rulebook, task: Polish, budget: Budget) -> list[Lead]:
    table = Table(book.compile(task.leads[0].options), budget, task.seed)
    return [polish(table, lead, task.moves) for lead in task.leads]
