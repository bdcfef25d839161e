"""The pieces of work that a check hands to its workers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...grammar.core import Position, Role, Site
from ...grammar.errors import RulesError
from ...grammar.model import Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..search.faults.causes import Cause
from ..search.settings import settings_text
from .dead_cards import CardWatcher
from .exhaust import Exhaustion
from .guessing import guess, loses_cards
from .leads import Lead
from .life import signs_of_life
from .prove import Answer
from .prove import prove as ask_solver
from .pursuit import polish, pursue_all
from .survey import Survey, Surveyor
from .table import Table, is_small
from .witnesses import lead_from

BLANKS = 2  # how many cards the solver may invent
_UNCONFIRMED = "the solver's position does not show it"
_FAR_FETCHED = "the solver's position needs cards to have left the game, as none did in play"
_SCOUTING = 300  # moves, which show whether a search is worth starting
_FIRST_LOOK = 60_000  # cells: positions in a first breadth-first search, times their size
_TINY = 400  # positions, which are searched before any are sampled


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
    searched: frozenset[Cause]  # which no play within the model's bounds meets
    passed: frozenset[str] | None  # the bounds that play passes; None if it is known to pass none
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


def play(book: Rulebook, task: Play, budget: Budget) -> Survey:
    try:
        game = book.compile(task.options)
    except RulesError as bad:
        under = f" (with {settings_text(task.options)})"
        raise RulesError(*(replace(p, message=p.message + under) for p in bad.problems)) from None
    surveyor = Surveyor(Table(game, budget, task.seed))
    survey = surveyor.survey
    if task.positions and is_small(game):
        Exhaustion(surveyor, _TINY).run()
    if task.positions and not survey.within_limits:
        surveyor.roam(_SCOUTING)
        first_look = max(50, _FIRST_LOOK // len(surveyor.table.start))
        Exhaustion(surveyor, task.positions if is_small(game) else first_look).run()
    if not survey.within_limits:
        surveyor.roam(task.moves)
    if task.positions and game.printable is not None:
        # Lowering leaves out what no listed card can bring about.
        printable = Surveyor(Table(book.compile(replace(task.options, blanks=BLANKS)), budget, 0))
        survey.causes |= printable.survey.causes
        survey.mortal |= printable.survey.mortal
        survey.alive |= printable.survey.alive
    survey.cut_short = budget.stopped is not None and not survey.within_limits
    return survey


def prove(
    book: Rulebook, task: Prove, budget: Budget
) -> tuple[dict[Cause, Answer], list[Lead], list[Cause]]:
    """The solver's answers, the plays that steering then found, and what it looked for."""
    table, answers = Table(book.compile(task.options), budget, task.seed), {}
    if task.causes:
        answers = ask_solver(
            table.game,
            table.interpreter,
            budget,
            task.causes,
            signs=_signs(table, task.causes),
            samples=task.samples,
            unreachable=task.searched,
            passed=task.passed,
            work=task.work,
        )
    found: dict[Cause, Lead] = {}
    for cause, answer in answers.items():
        may = answer.verdict == "may"
        if cause.kind != "dead" and (may or cause.kind in ("conflict", "mismatch")):
            if lead := lead_from(table, cause, answer.witnesses, "possible" if may else "latent"):
                found[cause] = lead
            elif may:
                answers[cause] = Answer("unknown", reason=_UNCONFIRMED)
        answers[cause] = replace(answers[cause], witnesses=())
    guides = [lead for lead in found.values() if lead.evidence == "possible"]
    settled = {cause for cause, answer in answers.items() if answer.verdict != "unknown"}
    if task.samples and (left := [cause for cause in task.guesses if cause not in settled]):
        guides += guess(table, left, task.samples, task.moves // 60).values()
    tables = {task.options: table}
    for lead in guides:
        if lead.options not in tables:
            tables[lead.options] = Table(book.compile(lead.options), budget, task.seed)
    plays = pursue_all([(tables[lead.options], lead) for lead in guides], task.moves)
    for lead in guides:
        there = tables[lead.options]
        if found.get(lead.cause) is lead and lead.cause not in {each.cause for each in plays}:
            samples = task.samples if there is table else _sample(there)
            if samples and loses_cards(there, lead, samples):
                answers[lead.cause] = Answer("unknown", reason=_FAR_FETCHED)
                del found[lead.cause]
    return answers, [*found.values(), *plays], [lead.cause for lead in guides]


def _signs(table: Table, causes: tuple[Cause, ...]) -> dict[Cause, list[Site]]:
    """The sites of each fault, and those that show a rule or card at work."""
    signs = signs_of_life(table)
    for site in table.sites_of(Role.FAULT):
        signs.setdefault(table.judge.causes[site], []).append(site)
    if cards := [cause for cause in causes if cause.kind == "dead" and not cause.rules]:
        using = CardWatcher(table.game, table.sites).using
        signs |= {card: list(using) for card in cards}
    return signs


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
