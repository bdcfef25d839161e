"""Asking the solver: the scheduler of its questions, and what it needs from the rooms above it."""

from .contrast import contrast
from .proofs import WORK, Proofs

__all__ = ["WORK", "Proofs", "contrast"]
