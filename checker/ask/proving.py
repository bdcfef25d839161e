"""Deleted once app/api/ask.py passes `prove` to `asking.answer`."""

from typing import Any

from . import asking
from .parsing import parse
from .verdict import Proof


def proof_of(game: Any, question: Any, _: Any, budget: Any) -> Proof:
    typed = parse(game, question.text, question.given)
    return asking.answer(game, typed, budget, prove=True).proof or Proof(False, reason="it is open")
