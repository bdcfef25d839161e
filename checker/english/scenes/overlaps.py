"""Whether two mentions are of the same cards: "I have 5 cards and sell one"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..meaning import PRINTED, UnclearError
from .traits import fits

if TYPE_CHECKING:
    from .scene import Figure, Scene


def merge(scene: Scene, me: str) -> None:
    """A card that is spoken of where some are said to be is taken to be one of those."""
    for whole in [each for each in scene.figures if each.counted or each.alone]:
        for part in scene.figures:
            beside = (part.side or me, scene.resting(part)) == (
                whole.side or me,
                scene.resting(whole),
            )
            if part is whole or not beside or part.placed or part.aside or part.top:
                continue
            if whole.alone and not (part.had or part.name):
                _is_the_same(scene, whole, part)
            elif (
                whole.counted
                and not whole.name
                and not (part.other or whole.other)
                and _fits(scene, whole, part)
            ):
                _is_among(scene, whole, part)


def _fits(scene: Scene, described: Figure, other: Figure) -> bool:
    traits = (each for each in described.traits if each.kind in PRINTED)
    return other.card is not None and all(fits(scene.survey, each, other.card) for each in traits)


def _is_the_same(scene: Scene, only: Figure, part: Figure) -> None:
    if not _fits(scene, part, only) or part.state or part.other:
        raise UnclearError
    part.card, part.placed = only.card, True


def _is_among(scene: Scene, whole: Figure, part: Figure) -> None:
    if part.filler or whole.state or (part.counted and not part.name and part.count >= whole.count):
        return
    labels = ["it is one of those", "it is there besides"]
    unsure = part.had or (part.name and part.index < whole.index)
    if not unsure or scene.pick(scene.key("among"), "reading", [True, False], labels):
        whole.count = max(0, whole.count - part.count)
        if not whole.count:
            whole.card, whole.placed, whole.count = part.card, True, 1
