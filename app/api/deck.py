"""Checking a deck list."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ...checker.ask.decklist import read_deck_file, read_deck_text
from ...checker.ask.kinds.decks import legal_deck
from ...checker.ask.questions import LegalDeck, Question
from ...checker.ask.situating.added import no_deck_rules
from ...checker.ask.situating.meter import WORK, Meter
from ...checker.ask.situating.scene import scene_for
from ...grammar.errors import NOWHERE
from .ask import AnswerSide, Because, answer_of
from .effort import USUAL_EFFORT, Effort, budget_of
from .load import Rules, game_of
from .result import Result


@dataclass(frozen=True, slots=True)
class DeckResult(Result):
    legal: bool  # on every reading; `answer` tells a plain no from an open one
    answer: str
    summary: str
    because: tuple[Because, ...]
    cites: tuple[str, ...]
    sides: tuple[AnswerSide, ...]
    notes: tuple[str, ...]
    cards: dict[str, int]  # the list as it was read


def deck(
    rules: Rules, cards: str | os.PathLike[str], *, effort: Effort = USUAL_EFFORT
) -> DeckResult:
    """`cards` is the list itself, or the `Path` of a text, CSV or XLSX file."""
    game = game_of(rules)
    if game.deck_rules is None:
        raise no_deck_rules(game, NOWHERE)
    if isinstance(cards, str):
        listed = read_deck_text(game, cards, "<deck>")
    else:
        listed = read_deck_file(game, Path(cards))
    question = Question(LegalDeck(()))
    with budget_of(effort) as budget:
        scene = scene_for(game, question, Meter(WORK, budget), roomy=game.options.roomy)
        found = answer_of(rules, question, legal_deck(scene, listed))
    return DeckResult(
        legal=found.answer == "yes",
        answer=str(found.answer),
        summary=found.summary,
        because=found.because,
        cites=found.cites,
        sides=found.sides,
        notes=found.notes,
        cards={game.cards[kind - 1].name: n for kind, n in listed.copies.items() if n},
    )
