"""The pieces of work that the search for edge cases hands to its workers."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace

from ...grammar.core import Position
from ...grammar.model import Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..steer import Goal, Route
from .combos import Loops, lap_name
from .finishing import Finisher, described
from .lab import Lab, lab_of
from .meeting import Key, Level
from .proofs import Prover, Question, Reply
from .results import Combo, EarliestWin, Edge
from .survey import Lead, Survey, Surveyor
from .topics import Topic
from .wins import earliest_win

_SHORTENING, _STEERING = 600, 8000
_HURRIED = 3  # edges that a task still writes up when time has run out


@dataclass(frozen=True, slots=True)
class Job:
    """What all the tasks of one search share."""

    book: Rulebook
    topics: tuple[Topic, ...]
    seed: int

    def lab(self, options: Options) -> Lab:
        return lab_of(self.book.compile(options))


@dataclass(frozen=True, slots=True)
class Play:
    options: Options
    topics: tuple[Topic, ...]
    number: int
    effort: int
    only: Level | None = None  # it is for one question of this level, and ends at an answer
    staging: bool = True


def play(job: Job, task: Play, budget: Budget) -> Survey:
    lab, seed = job.lab(task.options), job.seed * 1000 + task.number
    return Surveyor(lab, task.topics, seed, budget, task.only).run(task.effort, task.staging)


def prove(
    job: Job, task: tuple[Options, list[Question], float], budget: Budget
) -> dict[Question, Reply]:
    options, questions, effort = task
    lab = job.lab(options)
    prover = Prover(lab, budget, effort, every_pair=bool(job.topics) or lab.is_small)
    return {question: prover.answer(question) for question in questions if not budget.spent()}


def finish(job: Job, task: list[tuple[Key, Lead, Lead | None]], budget: Budget) -> dict[Key, Edge]:
    """For each meeting, its plainest lead and its shortest from setup, if any."""
    finishers: dict[Options, Finisher] = {}

    def finisher(lead: Lead) -> Finisher:
        if lead.options not in finishers:
            finishers[lead.options] = Finisher(job.lab(lead.options), job.topics, job.seed, budget)
        return finishers[lead.options]

    edges = {}
    for number, (key, plainest, played) in enumerate(task):
        if budget.spent() and (number >= _HURRIED or played is None):
            continue
        edge = finisher(plainest).edge(
            key, plainest, played if played and played.options == plainest.options else None
        )
        if played and (edge is None or edge.play is None):
            edge = finisher(played).edge(key, played, played)
        if edge is not None:
            edges[key] = edge
    return edges


def win(job: Job, task: tuple[Options, list[Lead]], budget: Budget) -> EarliestWin:
    return earliest_win(job.lab(task[0]), task[1], job.seed, budget)


def combo(job: Job, task: tuple[Lead, int], budget: Budget) -> Combo | None:
    """The lead's last moves are one lap."""
    lead, length = task
    lab = job.lab(lead.options)
    route, loops, notation = lead.route(lab), Loops(lab), lab.notation
    start, lap = route.positions[-length], list(route.steps[-length:])
    if (laps := loops.repeat(start, lap)) is None:
        return None
    for step in reversed(lap):
        rest = [each for each in lap if each is not step]
        fewer = loops.repeat(start, rest) if len(rest) > (not laps.endless) else None
        if fewer and (fewer.endless or not laps.endless):
            lap, laps = rest, fewer

    least = min(3, laps.count)

    def begins_it(before: Position, step: Step) -> bool:
        if lap_name([step]) != lap_name(lap[:1]):
            return False
        again = loops.repeat(before, lap, most=3)
        return again is not None and again.count >= least

    long = Route(route.start, (*route.steps[:-length], laps.first[0]))
    goal = Goal(begins_it, entries=(lap[0].entry.name,))
    steering = lab.steering(job.seed, budget)
    if lead.staged:
        guided = replace(goal, guides=(start,), choices=(laps.first[0].choices,))
        short = steering.reach(guided, _STEERING)
    else:
        short = steering.shorten(long, goal, _SHORTENING)
    again = loops.repeat(short.positions[-1], lap) if short else None
    if short and again and again.endless == laps.endless:
        route, laps = short, again
    elif lead.staged:  # a position that no play was found for may be one that cannot arise
        return None
    else:
        route = long
    start, steps = route.positions[-1], [*route.steps[:-1], *laps.first]
    moves = tuple(move for move, _ in described(lab, start, list(laps.first)))
    gains = tuple(notation.changes(start, Route(start, laps.first).end))
    if not laps.endless:
        ending = f"It runs out: here after {laps.count} laps."
    elif laps.stop:
        ending = f"Nothing is used up, and no rule ended it in {laps.count} laps ({laps.stop})."
    else:
        ending = (
            f"Nothing is used up, and it goes on until the game ends, here after {laps.count} laps."
        )
    lucky = any(p.site.role == "chance" and len(p.options) > 1 for s in laps.first for p in s.picks)
    ending += " Each lap needs the same luck." * lucky
    digest = hashlib.sha256(
        repr(sorted((name, notation.names.card(k)) for name, k in lap_name(lap))).encode()
    )
    return Combo(
        id=f"{'combo' if laps.endless else 'loop'}-{digest.hexdigest()[:4]}",
        endless=laps.endless,
        laps=laps.count,
        summary=f"{', then '.join(moves)}: each lap gives {'; '.join(gains)}. {ending}",
        lap=moves,
        gains=gains,
        position=notation.write_position(start),
        play=notation.write_play(route.start, steps),
        _moves=described(lab, route.start, steps),
    )
