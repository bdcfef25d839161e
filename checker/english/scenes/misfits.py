"""Signs that a scene, once its cards are chosen, is not one that the player can have meant."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from ...ask.verdict import NO, YES, Reply
from ..meaning import PRINTED, UnclearError
from .traits import fits

if TYPE_CHECKING:
    from .scene import Figure, Scene


def misfits(scene: Scene, me: str) -> tuple[Reply, ...]:
    """The answers that are not to be trusted. Raises where none is."""
    spoken = [each for each in scene.figures if not each.filler]
    if any(_is_denied(scene, each, me) for each in spoken) or _could_share_no_deck(scene, me):
        raise UnclearError
    if any(each.first_use and each.name and _is_astray(scene, each) for each in spoken):
        raise UnclearError
    doubted: list[Reply] = []
    if any(_is_astray(scene, each) for each in spoken):
        doubted += [YES, *[NO] * (len(spoken) > 1)]  # another move may be meant
    if _has_too_many_copies(scene, me):
        doubted.append(YES)
    for figure, columns in scene.printed:
        if figure.card and all(figure.card.values.get(each) is None for each in columns):
            doubted += [0, NO]  # a blank shows that another number was meant
    return tuple(doubted)


def _is_astray(scene: Scene, figure: Figure) -> bool:
    """Whether a move takes it from somewhere that such a card never is."""
    if figure.side in scene.survey.automata and scene.survey.dealing():
        return figure.home == scene.survey.hand
    if figure.card is None or figure.zone or figure.placed:
        return False
    return not scene.survey.may_lie(figure.card, figure.home)


def _is_denied(scene: Scene, figure: Figure, me: str) -> bool:
    """Whether it lies where the question says that there is no such card."""
    card = figure.card
    return card is not None and any(
        (figure.side or me, scene.resting(figure)) == (seat, zone)
        and cards.name in ("", card.name)
        and all(each.kind in PRINTED and fits(scene.survey, each, card) for each in cards.traits)
        for seat, zone, cards in scene.absent
    )


def _could_share_no_deck(scene: Scene, me: str) -> bool:
    """Whether one player's cards are said to differ in something that deck rules speak of."""
    rules = [rule for rule in scene.game.rules.values() if "legal deck needs" in rule.source]
    ruled = {name for rule in rules for name in rule.mentions} - {scene.survey.sort}
    values = defaultdict(set)
    for figure in (each for each in scene.figures if each.home != "box"):
        for trait in figure.traits:
            if trait.kind == "column" and trait.name in ruled and isinstance(trait.value, str):
                values[figure.side or me, trait.name].add(trait.value)
    return any(len(each - ruled) > 1 for each in values.values())


def _has_too_many_copies(scene: Scene, me: str) -> bool:
    copies: Counter[tuple[str, str, int]] = Counter()
    for figure in scene.figures:
        if figure.card and figure.name and figure.home != "box" and not figure.had:
            copies[figure.side or me, figure.name, figure.card.copies] += figure.count
    return not scene.game.deck_rules and any(0 < key[2] < n for key, n in copies.items())
