"""One notation for positions, moves and plays, for input and for output."""

from rulelawyer.checker.notation.described import described_cards, game_for, without_descriptions
from rulelawyer.checker.notation.moves import Form, Move
from rulelawyer.checker.notation.notation import Notation
from rulelawyer.checker.notation.plays import Play, read_play, why_not
from rulelawyer.checker.notation.reading import Situation
from rulelawyer.checker.notation.refs import Ref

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
