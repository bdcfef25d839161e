"""Which choices are of cards."""

from __future__ import annotations

from ...grammar.core import Role, Site
from .interpreter import Pick

LABELLED = ("kind", "zone", "place")  # the locals of an expression that labels a chosen card


def shows_card(site: Site) -> bool:
    """Whether its first value is a card, and so starts with the card's kind."""
    return bool(site.types) and site.types[0].form in ("card", "kind")


def is_labelled(site: Site) -> bool:
    return _by_a_player(site) and site.types[0].form == "card"


def named_kind(pick: Pick) -> int:
    """The kind of card that a player chose, or 0."""
    taken = _by_a_player(pick.site) and (pick.option or not pick.site.group)
    return pick.values[0] if taken else 0


def _by_a_player(site: Site) -> bool:
    return site.role in (Role.ARGUMENT, Role.PLAYER) and shows_card(site)
