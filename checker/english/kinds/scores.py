"""Questions of what a group of cards is worth, and of the most or least that one can be."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from ....grammar.model import Signature
from ...ask.question import Asked, Can, Extreme, Value
from ..meaning import (
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Quantity,
    Trait,
    UnclearError,
    What,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from ..scenes.traits import compares
from .collections import (
    FEWEST_LISTED,
    Contents,
    counting,
    group_call,
    hear_goal,
    lay_out,
    number_in,
)


def worth(teller: Teller, contents: Contents, clause: Clause, extras: Extras) -> Asked:
    """What a group scores, or the most or least that one can."""
    scene = teller.scene
    things = (clause.subject, *clause.objects)
    about = next(
        e for e in things if isinstance(e, Amount | Quantity) and scene.survey.group_term(e.measure)
    )
    term = scene.survey.group_term(about.measure)
    count = about.count if isinstance(about, Amount) else clause.first
    owners = [*(value for _, value in getattr(about, "arguments", ())), getattr(about, "of", None)]
    contents.add(
        *(
            e
            for e in (*things, *owners)
            if e not in (None, ME, about, What()) and not isinstance(e, Count)
        )
    )
    said = extras.take("extreme")
    extreme = (
        said.value if said else getattr(about, "extreme", "") or "most" * (clause.mode == "can")
    )
    assert term is not None and contents.action is not None
    if isinstance(count, Count) and count.value is not None:
        if extreme:
            raise UnclearError
        scene.convert = lambda n: (
            ("yes" if compares(n, count) else "no") if isinstance(n, int) else n
        )
    if not extreme:
        return _value_of(teller, contents, term)
    expression, cards = f"{term.name}({contents.name})", contents.held + contents.cards
    direction: Any = extreme
    if not cards and not scene.given:
        extras.done()
        return contents.extreme(direction, expression, contents.tests)
    if contents.tests or (sum(map(number_in, cards)) < FEWEST_LISTED and not scene.given):
        raise UnclearError("list all the cards that there are to choose from")
    lay_out(teller, contents, cards)
    return Extreme(direction, expression, "move", contents.action.name)


def _value_of(teller: Teller, contents: Contents, term: Signature) -> Asked:
    """Of the listed cards or, if some are only described, of every legal group like that."""
    scene, cards = teller.scene, contents.cards
    if contents.held or not (cards or contents.tests):
        raise UnclearError
    if all(each.name for each in cards) and not contents.tests and not contents.among_others:
        call = group_call(teller, contents)
        for figure in call.figures():
            figure.zone, figure.owner = scene.survey.hand, teller.cast.me
        if scene.pick(
            "complete", "else", [True, False][: 1 + (contents.made or _one_sort(teller, cards))]
        ):
            scene.premises += [Can(call.move())] * (term.name in scene.survey.scoring_terms())
            return Value(f"{term.name}({teller.cast.me}.{scene.survey.hand})")
        scene.figures.clear()
    totals: Counter[Trait] = Counter()
    for each in cards:
        totals[scene.survey.sorts_of(each)] += number_in(each)
    tests = [f"{counting(Cards(traits=(t,)), contents.name)} = {n}" for t, n in totals.items()]
    scene.doubted += (0,)
    direction = scene.pick("bound", "reading", ["least", "most"], ["at least", "at most"])
    return contents.extreme(
        direction, f"{term.name}({contents.name})", [*contents.conditions(), *tests]
    )


def _one_sort(teller: Teller, cards: list[Cards]) -> bool:
    """Cards that are all of a sort may be just that part of a group."""
    game = teller.scene.game
    named = [card for card in game.cards if any(card.name == each.name for each in cards)]
    sorts = (each.name for each in game.columns.values() if each.type.form == "enum")
    values = ({card.values.get(sort) for card in named} for sort in sorts)
    return any(len(each) == 1 and None not in each for each in values)


def needed(teller: Teller, contents: Contents, clause: Clause, extras: Extras) -> Asked:
    """Where one number of a group has to reach another, what is needed is that other."""
    survey, action = teller.scene.survey, contents.action
    assert action is not None
    hear_goal(contents, extras)
    extras.left = [each for each in extras.left if each != Extra("extreme", "least")]
    term = survey.group_term(clause.first.measure)
    pattern = rf"needs {term.name if term else ''}\(\w+\) (?:is at least|>=) (\w+)\(\w+\)$"
    sources = "\n".join(survey.source(name) for name in (action.name, *action.rules))
    bound = re.search(pattern, sources, re.MULTILINE)
    if bound is None or clause.first.count != HOW_MANY or clause.mode != "is":
        raise UnclearError
    contents.among_others = True
    return _value_of(teller, contents, survey.game.signatures[bound[1]])
