"""What the rules did and why, as sentences in the game's own words, with no code in them."""

from .english import listed, sentence, spaced
from .words import Words

__all__ = ["Words", "listed", "sentence", "spaced"]
