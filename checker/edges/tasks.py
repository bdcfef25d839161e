"""The pieces of work that the search for edge cases hands to its workers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...grammar.core import Position
from ...grammar.model import Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..search.groups import SmallGame
from ..search.routes import Route
from .analysis import Analysis, analysis_of
from .examples import Examples
from .meetings import Key, Level, meetings
from .proofs import Question, Reply, replies
from .results import Combo, EarliestWin, Edge
from .survey import Aim, Lead, Survey, Surveyor
from .topics import Topic
from .wins import earliest_win

_WIN_TRIES = 300


@dataclass(frozen=True, slots=True)
class Job:
    """What all the tasks of one search share."""

    book: Rulebook
    options: Options
    topics: tuple[Topic, ...]
    seed: int

    def analysis(self, options: Options) -> Analysis:
        return analysis_of(self.book.compile(options), self.topics)

    def examples(self, options: Options, budget: Budget) -> Examples:
        full = self.analysis(replace(options, only=self.options.only))
        return Examples(self.analysis(options), full, self.seed, budget)


@dataclass(frozen=True, slots=True)
class Fuzz:
    game: SmallGame
    aim: Aim
    number: int
    moves: int
    work: int


def fuzz(job: Job, task: Fuzz, budget: Budget) -> Survey:
    analysis = job.analysis(task.game.options)
    surveyor = Surveyor(analysis, task.aim, job.seed * 1000 + task.number, budget)
    return surveyor.run(task.game.kinds(analysis.game), task.moves, task.work)


def prove(
    job: Job, task: tuple[list[Question], list[Position], int], budget: Budget
) -> tuple[dict[Question, Reply], dict[Key, Lead]]:
    """With the meetings that the solver's positions show."""
    analysis, leads = job.analysis(job.options), {}
    answered = replies(analysis, *task, budget)
    for question, reply in answered.items():
        levels: tuple[Level, ...] = ("readings",) if question.kind == "readings" else ("rules",)
        for play in reply.guides:
            step = play.route(analysis.interpreter).steps[0]
            for meeting in meetings(analysis, play.start, step, levels, lambda *_: True):
                if job.topics or question.is_answered_by(meeting.key):
                    leads[meeting.key] = Lead(job.options, play, staged=True)
    return answered, leads


def write_edges(job: Job, task: list[tuple[Key, Lead]], budget: Budget) -> dict[Key, Edge]:
    """All the leads are under the same options."""
    examples = job.examples(task[0][1].options, budget)
    edges = ((key, examples.edge(key, lead)) for key, lead in task if not budget.spent())
    return {key: edge for key, edge in edges if edge is not None}


def write_combos(job: Job, task: list[tuple[Lead, int]], budget: Budget) -> list[Combo]:
    examples = job.examples(task[0][0].options, budget)
    return [combo for lead, length in task if (combo := examples.combo(lead, length))]


def win(job: Job, lead: Lead | None, budget: Budget) -> EarliestWin:
    def played() -> Route | None:
        return job.examples(lead.options, budget).win(lead, _WIN_TRIES) if lead else None

    return earliest_win(job.analysis(job.options), played, budget)
