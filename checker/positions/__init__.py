"""One notation for positions, moves and plays, for input and for output."""

from .building import Situation
from .described import game_for
from .moves import Form, Move
from .notation import Notation
from .plays import Play, read_play, why_not
from .refs import Ref

__all__ = [
    "Form",
    "Move",
    "Notation",
    "Play",
    "Ref",
    "Situation",
    "game_for",
    "read_play",
    "why_not",
]
