"""Answers a formal question of any kind."""

from __future__ import annotations

from dataclasses import replace

from rulelawyer.checker.ask import amounts, permission
from rulelawyer.checker.ask import question as q
from rulelawyer.checker.ask.measures import declarations_for
from rulelawyer.checker.ask.scene import Scene, scene_for
from rulelawyer.checker.ask.verdict import NO, UNKNOWN, YES, Verdict
from rulelawyer.checker.budget import Budget
from rulelawyer.checker.notation import without_descriptions
from rulelawyer.grammar.errors import RulesError, did_you_mean, error
from rulelawyer.grammar.model import Game

_MOST_VALUES = 1_000


def answer(
    game: Game,
    question: q.Question,
    budget: Budget | None = None,
    quick: bool = False,
    seed: int = 0,
    vary: bool = True,
) -> Verdict:
    """With `quick`, only the answer is filled in. With no `vary`, what would change it is not."""
    asked = question.asked
    if isinstance(asked, q.Needed):
        return _needed(game, question, asked, budget, quick)
    # A proof is about the cards in the box, and no more of them.
    in_the_box = isinstance(asked, q.Ever) or (isinstance(asked, q.Extreme) and asked.over == "any")
    roomy = not in_the_box or bool(set(question.given) - {"setup"})
    scene = scene_for(game, question, roomy=roomy)
    if isinstance(asked, q.Extreme) and (added := declarations_for(scene, asked)):
        scene = scene_for(game, question, added, roomy)
    scene.vary = vary and not quick
    verdict = _of_kind(scene, budget, quick, seed)
    verdict.assumed = list(dict.fromkeys([*question.assumed, *verdict.assumed]))
    return verdict


def _of_kind(scene: Scene, budget: Budget | None, quick: bool, seed: int) -> Verdict:
    """z3 and the searches are imported only for the kinds that use them."""
    match asked := scene.question.asked:
        case q.Value():
            return amounts.value(scene, asked, budget, quick)
        case q.Can():
            return permission.may(scene, asked, budget, quick)
        case q.Moves():
            return permission.moves(scene, asked, budget, quick)
        case q.WhatHappens():
            return amounts.what_happens(scene, budget, quick)
        case q.Possibly():
            return amounts.possibly(scene, asked, budget, quick)
        case q.Chance():
            return amounts.odds(scene, asked, budget, quick)
        case q.Extreme(over="any" | "deck"):
            from rulelawyer.checker.ask.optima import optimum

            _refuse_situation(scene, "`for any` ranges over every position", "say it after `where`")
            return optimum(scene, asked, budget)
        case q.Extreme():
            return amounts.extreme(scene, asked, budget, quick)
        case q.Ever():
            from rulelawyer.checker.ask.ever import ever

            return ever(scene, asked, budget, seed)
        case q.Explain():
            from rulelawyer.checker.ask.explain import explain

            return explain(scene.game, without_descriptions(asked.name), scene.where)
    from rulelawyer.checker.ask.decklist import read_deck_text
    from rulelawyer.checker.ask.decks import legal_deck

    assert isinstance(asked, q.LegalDeck)
    return legal_deck(scene, read_deck_text(scene.game, without_descriptions(asked.cards)), budget)


def _refuse_situation(scene: Scene, why: str, fix: str) -> None:
    if scene.situation.stated or scene.stages:
        raise error("syntax", f"{why}, so it takes no `given` or `after`", scene.where, fix)


def _needed(
    game: Game, question: q.Question, asked: q.Needed, budget: Budget | None, quick: bool
) -> Verdict:
    """Every value is tried in turn, since more is not always better."""
    inner = replace(question, asked=asked.asked)
    notation = scene_for(game, inner).desk.notation
    numbers = {
        notation.names.variable(variable, holder): (variable.array, holder)
        for variable, holder in notation.table.variables()
        if variable.type.form == "number"
    }
    name = asked.variable.replace("'s ", ".")
    name = f"{notation.game.seats[0]}.{name[3:]}" if name.startswith("me.") else name
    if name not in numbers:
        fix = did_you_mean(name, numbers, f"there are {', '.join(list(numbers)[:8])}")
        raise error("name", f"`{name}` is not a number that a position holds", question.where, fix)
    array, holder = numbers[name]
    values = range(array.low[holder], array.high[holder] + 1)[
        :: 1 if asked.direction == "least" else -1
    ]

    def at(value: int, quick: bool) -> Verdict:
        return answer(
            game, replace(inner, given=(*inner.given, f"{name} = {value}")), budget, quick
        )

    refusal: RulesError | None = None
    asked_at = None
    for value in values[:_MOST_VALUES]:
        try:
            found = at(value, True).answer
        except RulesError as failure:
            if failure.problems[0].code != "illegal-move":
                raise
            refusal = failure
            continue
        asked_at = value
        if found == NO:
            continue
        verdict = at(value, quick)
        if found != YES:
            verdict.summary = f"With {name} = {value}, it is open. {verdict.summary}"
        elif value == values[0] and asked.direction == "most":
            verdict.answer, verdict.summary = (
                UNKNOWN,
                f"It holds up to the model's limit of {value}.",
            )
        else:
            verdict.answer, verdict.summary = value, ""
        return verdict
    if asked_at is None and refusal is not None:
        raise refusal
    verdict = at(values[0] if asked_at is None else asked_at, quick)
    verdict.answer = NO if len(values) <= _MOST_VALUES else UNKNOWN
    verdict.summary = (
        f"No value of {name} up to {max(values[:_MOST_VALUES])} will do. {verdict.summary}".strip()
    )
    return verdict
