"""Parsing one line of English against a game's lexicon."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .chart import Chart, TooTangledError
from .elisions import restored
from .lattice import lattice, mended
from .lexicon import Lexicon
from .words import Word, word, words

LONGEST = 90  # words
_MOST_MENDINGS = 24


@dataclass(frozen=True, slots=True)
class Parsed:
    words: tuple[Word, ...]
    meanings: list[tuple[int, Any]]
    slips: tuple[str, ...]  # a note on each word that was taken for another
    unknown: tuple[str, ...]


def parse(lexicon: Lexicon, text: str, category: str = "question") -> Parsed:
    typed = tuple(part for each in words(text) for part in _opened(each, lexicon))
    known = [each.stem in lexicon.stems or each.number is not None for each in typed[:LONGEST]]
    options = [
        [each] if is_known else mended(each, lexicon.spellings)
        for each, is_known in zip(typed, known, strict=False)
    ]
    unknown = tuple(dict.fromkeys(w.text for w, o in zip(typed, options, strict=False) if not o))
    if unknown or len(typed) > LONGEST or math.prod(map(len, options)) > _MOST_MENDINGS:
        return Parsed(typed, [], (), unknown)
    tried = {said: _meanings(lexicon, said, category) for said in itertools.product(*options)}
    said = min(tried, key=lambda each: tried[each][0][0] if tried[each] else math.inf)
    meanings = sorted((each for found in tried.values() for each in found), key=lambda m: m[0])
    pairs = zip(typed, said, strict=True)
    slips = tuple(f"`{one.text}` is read as `{other.text}`" for one, other in pairs if one != other)
    return Parsed(said, list(dict.fromkeys(meanings)), slips, ())


def _opened(typed: Word, lexicon: Lexicon) -> tuple[Word, ...]:
    """ "Playable" is "able to be played"."""
    if typed.text.endswith("able") and typed.stem not in lexicon.stems and len(typed.text) > 6:
        verb = word(typed.text.removesuffix("able") + "ed")
        if verb.stem in lexicon.stems:
            return (*words("able to be"), verb)
    return (typed,)


def _meanings(lexicon: Lexicon, typed: Sequence[Word], category: str) -> list[tuple[int, Any]]:
    unsaid = restored(typed, lexicon.nouns, lexicon.units, lexicon.numbers)
    start, stems = lattice(typed, lexicon.synonyms, unsaid)
    try:
        return Chart(lexicon.productions(stems), stems).meanings(category, start)
    except (TooTangledError, RecursionError):
        return []
