"""Which faults of the rules a move really shows, and what each one is called."""

from .causes import Cause, cause_of
from .judge import Judge, Sighting

__all__ = ["Cause", "Judge", "Sighting", "cause_of"]
