from ..search.decks import Decks

__all__ = ["Decks"]
