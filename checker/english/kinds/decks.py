"""Questions of what a deck that a player builds may hold, or must."""

from __future__ import annotations

from dataclasses import replace

from ...ask.question import Asked, LegalDeck, Value
from ..meaning import (
    ANY,
    Cards,
    Clause,
    Count,
    Mode,
    Place,
    Seat,
    UnclearError,
    parts,
)
from ..scenes.calls import Extras
from ..scenes.samples import variants
from ..scenes.telling import Teller
from ..scenes.traits import quoted
from .collections import FEWEST_LISTED, Contents
from .limits import limit_term
from .permission import opposite

_VERBS = (
    "have",
    "exist",
    "be",
    "put",
    "include",
    "belong",
    "legal",
    "need",
    "used",
    "too",
    "fit",
    "enough",
)


def about_a_deck(teller: Teller, clause: Clause, extras: Extras) -> Asked | None:
    """None if it is not about building one."""
    survey = teller.scene.survey
    contents = Contents(survey)
    said = parts((clause, tuple(extras.left)))
    named = any(isinstance(each, Place) and contents.is_itself(each) for each in said)
    named |= clause.verb == "include" and not extras.has("in")
    if (
        not survey.game.deck_rules
        or not named
        or clause.verb not in _VERBS
        or "not" in clause.marks
    ):
        return None
    mode = _mode(teller, clause, extras)
    if mode == "is":
        return None
    contents.hear(extras)
    if (purpose := extras.take("purpose")) and not contents.is_itself(purpose.value.subject):
        raise UnclearError
    around, contents.cards = contents.cards, []
    things = [e for e in (clause.subject, *clause.objects) if not isinstance(e, Seat | None)]
    things = [each for each in things if each not in (">=", "<=")]
    for each in things:
        if isinstance(each, Place) and each.holding:
            around.append(each.holding)
        contents.add(replace(each, holding=None) if isinstance(each, Place) else each)
    cards, contents.cards = contents.cards, around
    if clause.verb == "too":
        if len(cards) != 1 or not cards[0].count or cards[0].count.compare != "=":
            raise UnclearError
        cards = [replace(cards[0], count=Count(cards[0].count.value, clause.first))]
    if clause.verb == "enough":
        if len(cards) != 1 or not cards[0].count or cards[0].traits or cards[0].name:
            raise UnclearError
        cards = [replace(cards[0], count=Count(cards[0].count.value, "<="))]
    found = _size(teller, contents, cards, mode) or _holding(teller, contents, cards, mode)
    if clause.verb == "too":
        teller.scene.then(opposite)
    return found


def _mode(teller: Teller, clause: Clause, extras: Extras) -> Mode:
    mode = {"legal": "can", "too": "can", "enough": "can", "need": "must"}.get(
        clause.verb, clause.mode
    )
    any_deck = clause.verb == "have" and clause.subject == Place(teller.scene.survey.deck)
    if (
        clause.verb == "belong" or (any_deck and not extras.left and not teller.scene.given)
    ) and mode == "is":
        mode = teller.scene.pick("bound", "reading", ["can", "must"], ["at most", "at least"])
    bound = extras.take("extreme") if mode != "is" else None
    if bound and bound.value == "most" and mode == "must":
        raise UnclearError
    return (
        "must"
        if mode == "must" or (bound and bound.value == "least")
        else "can"
        if mode == "can"
        else "is"
    )


def _size(teller: Teller, contents: Contents, cards: list[Cards], mode: Mode) -> Asked | None:
    """The game's own terms for the size, since they know which cards count towards it."""
    if len(cards) != 1 or cards[0].traits or contents.cards or contents.tests:
        return None
    count, survey = cards[0].count, teller.scene.survey
    most, least = (limit_term(survey, cards[0], survey.deck, each) for each in ("can", "must"))
    if not (count and most and least):
        return None
    if count.value is None:
        return Value(most if mode == "can" else least)
    low, high = (f"{least} <= {count.value}", f"{most} >= {count.value}")
    if mode == "must":
        low, high = (f"{most} <= {count.value}", f"{least} >= {count.value}")
    return Value({"=": f"{low} and {high}", ">=": high, "<=": low}[count.compare])


def _holding(teller: Teller, contents: Contents, cards: list[Cards], mode: Mode) -> Asked:
    scene, survey = teller.scene, teller.scene.survey
    if len(cards) >= FEWEST_LISTED and all(each.name for each in cards) and mode == "can":
        counts = [(each.count or ANY).value for each in cards]
        return LegalDeck(
            ", ".join(f"{n} {quoted(c.name)}" for n, c in zip(counts, cards, strict=True))
        )
    spoken = [*contents.cards, *cards]
    for each in (each for each in spoken if not survey.fitting(each.traits)):
        if each in contents.cards:  # a deck for it may need others like it, which this list lacks
            scene.described += variants(survey, each.traits)
        else:
            scene.invented.append(scene.add(traits=list(each.traits), zone="box"))
            scene.doubted += () if contents.cards else (0,)
    if contents.cards or contents.tests:
        scene.premises.append(contents.extreme("most", "1", contents.conditions()))
    count = cards[0].count if len(cards) == 1 and mode == "can" else None
    if count and count.value and count.compare == "=" and cards[0].traits:
        # The game's list may have too few other cards to fill a deck, which is no rule's doing.
        if scene.pick("exactly", "also", [False, True]):
            scene.doubted += (0,)
        else:
            cards = [replace(cards[0], count=Count(count.value, ">="))]
    found, scene.convert = contents.limit(cards, mode)
    return found
