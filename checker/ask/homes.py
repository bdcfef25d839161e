"""The zones that some rule can put a card in."""

from __future__ import annotations

from ...grammar.model import Game


def homes(game: Game, card: str) -> list[str]:
    kind = next(each.kind for each in game.cards if each.name == card)
    return [zone for zone, kinds in homes_of(game).items() if kind in kinds]


def homes_of(game: Game) -> dict[str, frozenset[int]]:
    """The kinds that each zone may come to hold. It errs on the side of too many."""
    return dict.fromkeys(game.zones, frozenset(card.kind for card in game.cards))
