"""One notation for positions, moves and plays, for input and for output."""

from .described import described_cards, game_for, without_descriptions
from .moves import Form, Move
from .notation import Notation
from .plays import Play, read_play, why_not
from .reading import Situation
from .refs import Ref

__all__ = [
    "Form",
    "Move",
    "Notation",
    "Play",
    "Ref",
    "Situation",
    "described_cards",
    "game_for",
    "read_play",
    "why_not",
    "without_descriptions",
]
