"""From a sentence to every typed question that it can mean."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from .parsing import parses
from .phrases import Draft
from .references import resolved
from .unfolding import Reading, Senseless, unfolded
from .vocabulary import Vocabulary
from .words import tokens


def readings(vocabulary: Vocabulary, text: str, before: Sequence[str] = ()) -> list[Reading]:
    """`before` are statements that were made earlier. Those that borrow least come first."""
    words = tokens(", ".join([*(each.rstrip(". ") for each in before), text]))
    return _read(vocabulary, parses(vocabulary, words))


def is_statement(vocabulary: Vocabulary, text: str) -> bool:
    stories = parses(vocabulary, tokens(text), "<story>")
    return bool(_read(vocabulary, [Draft("what happens", told=story) for story in stories]))


def _is_defined(reading: Reading) -> bool:
    """Where the game has a term for the very amount that is asked, that is what is meant."""
    query = reading.query
    return query.form == "amount" and query.clause is not None and query.clause.kind == "term"


def _read(vocabulary: Vocabulary, drafts: Sequence[Draft]) -> list[Reading]:
    game, found = vocabulary.game, []
    for draft in drafts:
        with contextlib.suppress(Senseless):
            found += [each for row in unfolded(game, draft) for each in resolved(game, row)]
    found = [replace(each, borrowed=each.borrowed - _is_defined(each)) for each in found]
    least: dict[Reading, Reading] = {}
    for each in sorted(found, key=lambda each: each.borrowed):
        least.setdefault(replace(each, borrowed=0), each)
    return list(least.values())
