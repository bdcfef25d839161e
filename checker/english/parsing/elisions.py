"""Nouns that a sentence leaves unsaid: "I have 9 coins, how many are left?", "a fourth"."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from .lattice import Span
from .words import FUNCTION_WORDS, ORDINALS, Word, stems, word

_VERBS = frozenset(stems("do be have need go get come stay remain actually short"))
_LONGEST_NOUN = 2
_Noun = tuple[Word, ...]


def restored(
    typed: Sequence[Word], kinds: Collection[str], units: Sequence[_Noun], numbers: Sequence[_Noun]
) -> Iterator[Span]:
    """`kinds` are stems of words for cards, `units` what events count in, `numbers` a player's."""
    counted = list(_counted(typed))
    for index, each in enumerate(typed):
        before = typed[index - 1].text if index else ""
        after = typed[index + 1] if index + 1 < len(typed) else word(",")
        bare = (after.text in FUNCTION_WORDS or after.stem in _VERBS) and after.text != "of"
        cards: list[_Noun] = [(w,) for w in dict.fromkeys(typed[:index]) if w.stem in kinds]
        asks = (before, each.text) in (("how", "many"), ("how", "much"))
        asks |= each.text == "more" and before in ("many", "much")
        if asks and bare and after.text != "more":
            named = [u for u in units if {w.stem for w in u} <= {w.stem for w in typed}]
            near = dict.fromkeys([*counted, *(cards if "many" in (before, each.text) else named)])
            far = [(word("cards"),)] if "many" in (before, each.text) else units
            yield from ((index, index + 1, (each, *noun), 1) for noun in near)
            yield from ((index, index + 1, (each, *noun), 3) for noun in far if noun not in near)
        elif bare and (each.text == "another" or (each.text in ORDINALS[1:] and before == "a")):
            yield from ((index, index + 1, (each, *_singular(noun)), 1) for noun in cards)
        elif each.text in ("one", "ones") and before not in FUNCTION_WORDS and bare:
            yield from ((index, index + 1, _singular(noun), 1) for noun in cards)
        elif each.text == "none" and bare:
            said = [each.stem for each in typed[:index]]
            named = [u for u in (*units, *numbers) if u[0].stem in said]
            nouns = counted or [*cards, *named]
            yield from ((index, index + 1, (word("no"), *noun), 1) for noun in nouns)
        elif each.number is not None and bare and before not in ("a", "turn"):
            nouns = counted or cards
            yield from ((index, index + 1, (each, *noun), 2) for noun in nouns)


def _counted(typed: Sequence[Word]) -> Iterator[_Noun]:
    """What follows each number, as far as it may be a noun."""
    for index, each in enumerate(typed):
        if each.number is not None or each.text in ("many", "much"):
            for stop in range(index + 2, min(index + 1 + _LONGEST_NOUN, len(typed)) + 1):
                if typed[stop - 1].text in FUNCTION_WORDS or typed[stop - 1].stem in _VERBS:
                    break
                yield tuple(typed[index + 1 : stop])


def _singular(noun: _Noun) -> _Noun:
    return (*noun[:-1], noun[-1]._replace(form=""))
