"""Answers a typed question of any kind."""

from __future__ import annotations

from ...grammar.model import Game
from ..engine.budget import Budget
from . import answering
from .formal import read_question
from .questions import Question
from .verdict import Verdict


def answer(
    game: Game,
    question: Question,
    budget: Budget | None = None,
    *,
    quick: bool = False,
    seed: int = 0,
) -> Verdict:
    """With `quick`, only the answer is filled in."""
    return answering.answer(game, read_question(str(question), question.where), budget, quick, seed)
