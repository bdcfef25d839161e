"""What the rules did and why, as sentences in the game's own words, with no code in them."""

from .english import listed, sentence, spaced
from .narrator import Narrator
from .phrasing import Phrasing
from .reasons import Reason, reasons
from .words import Words

__all__ = ["Narrator", "Phrasing", "Reason", "Words", "listed", "reasons", "sentence", "spaced"]
