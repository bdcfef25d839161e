"""The groups of cards that could meet, and small games in which to search them."""

from .carrying import carry_play
from .influence import Influence
from .packing import SmallGame, is_a_pool, small_games
from .traits import Trait, stand_ins, traits_of

__all__ = [
    "Influence",
    "SmallGame",
    "Trait",
    "carry_play",
    "is_a_pool",
    "small_games",
    "stand_ins",
    "traits_of",
]
