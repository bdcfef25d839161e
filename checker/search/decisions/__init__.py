"""What a file decides with no text behind it, and how a move goes if it is decided otherwise."""

from .finding import KIND, Decision, decisions_of
from .inventing import cards_for_timing, with_keyword
from .varying import Variations, choosing_as, probed

__all__ = [
    "KIND",
    "Decision",
    "Variations",
    "cards_for_timing",
    "choosing_as",
    "decisions_of",
    "probed",
    "with_keyword",
]
