"""Deleted once app/api/ask.py imports `questions`."""

from .questions import Question

__all__ = ["Question"]
