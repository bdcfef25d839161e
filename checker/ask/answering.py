"""Answers a formal question of any kind."""

from __future__ import annotations

from ...grammar.errors import error
from ...grammar.model import Game
from ..engine.budget import Budget
from ..positions import without_descriptions
from . import amounts, permission
from . import question as q
from .measures import declarations_for
from .meter import WORK, Meter
from .needed import needed
from .scene import Scene, scene_for
from .verdict import Verdict


def answer(
    game: Game,
    question: q.Question,
    budget: Budget | None = None,
    quick: bool = False,
    seed: int = 0,
    vary: bool = True,
) -> Verdict:
    """With `quick`, only the answer is filled in. With no `vary`, what would change it is not."""
    meter = Meter(WORK, budget)
    if isinstance(asked := question.asked, q.Needed):

        def inner(question: q.Question, brief: bool) -> Verdict:
            return _answer(game, question, meter, quick or brief, seed, vary=False)

        return needed(scene_for(game, question, meter), asked, inner)
    return _answer(game, question, meter, quick, seed, vary)


def _answer(
    game: Game, question: q.Question, meter: Meter, quick: bool, seed: int, vary: bool
) -> Verdict:
    asked = question.asked
    # A proof is about the cards in the box, and no more of them.
    in_the_box = isinstance(asked, q.Ever) or (isinstance(asked, q.Extreme) and asked.over == "any")
    roomy = not in_the_box or bool(set(question.given) - {"setup"})
    scene = scene_for(game, question, meter, roomy=roomy)
    if isinstance(asked, q.Extreme) and (added := declarations_for(scene, asked)):
        scene = scene_for(game, question, meter, added, roomy)
    scene.quick, scene.vary = quick, vary and not quick
    verdict = _of_kind(scene, seed)
    verdict.assumed = list(dict.fromkeys([*question.assumed, *verdict.assumed]))
    return verdict


def _of_kind(scene: Scene, seed: int) -> Verdict:
    """z3 and the searches are imported only for the kinds that use them."""
    match asked := scene.question.asked:
        case q.Value():
            return amounts.value(scene, asked)
        case q.Can():
            return permission.may(scene, asked)
        case q.Moves():
            return permission.moves(scene, asked)
        case q.WhatHappens():
            return amounts.what_happens(scene)
        case q.Possibly():
            return amounts.possibly(scene, asked)
        case q.Chance():
            return amounts.odds(scene, asked)
        case q.Extreme(over="any" | "deck"):
            from .optima import optimum

            _refuse_situation(scene, "`for any` ranges over every position", "say it after `where`")
            return optimum(scene, asked)
        case q.Extreme():
            return amounts.extreme(scene, asked)
        case q.Ever():
            from .ever import ever

            return ever(scene, asked, seed)
        case q.Explain():
            from .explain import explain

            return explain(scene.game, without_descriptions(asked.name), scene.where)
    from .decklist import read_deck_text
    from .decks import legal_deck

    assert isinstance(asked, q.LegalDeck)
    return legal_deck(scene, read_deck_text(scene.game, without_descriptions(asked.cards)))


def _refuse_situation(scene: Scene, why: str, fix: str) -> None:
    if scene.situation.stated or scene.stages:
        raise error("syntax", f"{why}, so it takes no `given` or `after`", scene.where, fix)
