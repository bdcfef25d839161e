"""Deleted once app/api/ask.py and check/questions.py call `asking.answer`."""

from typing import Any

from . import asking
from .parsing import parse


def answer(game: Any, question: Any, budget: Any = None, seed: int = 0) -> Any:
    return asking.answer(game, parse(game, question.text, question.given), budget, seed=seed)
