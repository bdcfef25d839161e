"""Questions in English: parsed with the game's own words, and answered as formal ones."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from ...grammar.errors import RulesError, error
from ...grammar.model import Game
from ..ask.question import Question
from ..ask.verdict import NO, YES, Verdict
from ..engine.budget import Budget
from .asking import situation
from .deciding import Decider, DoubtError
from .kinds.permission import opposite
from .meaning import UnclearError
from .parsing.lexicon import lexicon_of
from .parsing.reading import LONGEST, Parsed, parse
from .parsing.rephrasing import OPPOSITE, rephrased
from .parsing.words import spaced
from .scenes.survey import survey_of
from .suggesting import examples, nearest

__all__ = ["answer_english", "examples", "read_situation", "vocabulary"]

_MOST_PARSES = 200
# A parse may have a shape that no kind of question expects. No other parse is then trusted.
_MISFITS = (AttributeError, LookupError, TypeError, ValueError, StopIteration)


def answer_english(
    game: Game, text: str, given: Sequence[str] = (), budget: Budget | None = None
) -> tuple[Question, Verdict]:
    """The formal question that the text was taken for, and its answer."""
    parsed = parse(lexicon_of(game), text)
    decider = Decider(game, given, budget)
    try:
        found, complaints = decider.decide(parsed.meanings), list(decider.complaints)
        if found is None and len(parsed.words) <= LONGEST:
            found, parsed = _in_other_words(game, decider, parsed) or (None, parsed)
    except DoubtError as doubt:
        sides = "".join(f"\n    {reply}: {when}" for when, reply in doubt.sides)
        message = f"the answer turns on what is meant{sides}"
        raise error("question", message, fix="say which, or name the cards") from None
    except _MISFITS as fault:
        raise _not_understood(game, parsed, ()) from fault
    if found is None:
        raise _not_understood(game, parsed, complaints)
    question, verdict = found
    verdict.assumed[:0] = parsed.slips
    return replace(question, assumed=(*parsed.slips, *question.assumed)), verdict


def _in_other_words(
    game: Game, decider: Decider, typed: Parsed
) -> tuple[tuple[Question, Verdict], Parsed] | None:
    """The nearest rephrasings that make a question. They must agree."""

    for texts in rephrased(typed.words):
        parses = {text: parse(lexicon_of(game), text.removeprefix(OPPOSITE)) for text in texts}
        found_for = ((t, decider.decide(p.meanings)) for t, p in parses.items())
        answered = [(t, found) for t, said in found_for if (found := _as_put(t, said))]
        if len({str(verdict.answer) for _, (_, verdict) in answered}) > 1:
            raise DoubtError([(_shown(text), verdict.answer) for text, (_, verdict) in answered])
        for text, found in answered:
            notes = (*typed.slips, *parses[text].slips, f'it is read as "{_shown(text)}"')
            return found, replace(typed, slips=notes)
    return None


def _as_put(text: str, found: tuple[Question, Verdict] | None) -> tuple[Question, Verdict] | None:
    if found is None or not text.startswith(OPPOSITE):
        return found
    question, verdict = found
    if verdict.answer not in (YES, NO):
        return None
    notes = [*verdict.notes, f"That other question's answer is: {verdict.answer}"]
    return question, replace(verdict, answer=opposite(verdict.answer), unless=[], notes=notes)


def _shown(text: str) -> str:
    return re.sub(r"\bi\b", "I", re.sub(r" (,|'s)", r"\1", text))


def read_situation(
    game: Game, statements: Sequence[str], given: Sequence[str] = ()
) -> Question | None:
    """The settings, facts and moves that the statements tell of; None if one is no statement."""
    parses = [parse(lexicon_of(game), each, "situation").meanings for each in statements]
    for said in itertools.islice(itertools.product(*parses), _MOST_PARSES):
        try:
            return situation(survey_of(game), [extra for _, extra in said], given)
        except UnclearError:
            continue
    return None


def vocabulary(game: Game) -> list[str]:
    """Words and names to complete: the game's own first."""
    own = [card.name for card in game.cards if card.origin == "game"]
    own += [spaced(name) for name in (*game.zones, *game.columns, *game.signatures, *game.rules)]
    own += [spaced(value) for enum in game.enums.values() for value in enum.values]
    return list(dict.fromkeys([*own, *game.seats, *lexicon_of(game).spellings]))


def _not_understood(game: Game, parsed: Parsed, complaints: Sequence[str]) -> RulesError:
    message = "that question is not understood"
    if len(parsed.words) > LONGEST:
        message = f"that question has more than {LONGEST} words"
    elif parsed.unknown:
        message += f": this game has no word {', '.join(f'`{w}`' for w in parsed.unknown[:5])}"
    elif complaints:
        message = f"that question cannot be answered: {complaints[0]}"
    questions, rules = nearest(game, parsed.words[:LONGEST])
    lines = ["put it another way; the nearest questions are", *questions]
    fix = "\n    ".join(lines) if questions else "put it another way"
    if rules:
        fix += "\n  nearest rules:"
        for rule in map(game.rules.__getitem__, rules):
            fix += f"\n    {rule.name}{f' [{rule.cites[0]}]' if rule.cites else ''}: {rule.text}"
    return error("question", message, fix=fix)
