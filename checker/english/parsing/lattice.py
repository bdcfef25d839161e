"""Every way to take a sentence's words: as typed, by a synonym, or with an unsaid noun put back.

A question word is also offered at each later place, where the answer would stand in a statement,
so that "how many cards do I draw" is parsed as "do I draw HOW-MANY cards".
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .words import FUNCTION_WORDS, LEAST, MOST, Word, listed, word

_QUESTION_WORDS = frozenset(listed("how what which where who whom"))
_AUXILIARIES = frozenset(
    word(text).stem for text in listed("do be can could may must will would should have")
)
_LONGEST_QUESTION_PHRASE = 9
_SUPERLATIVES = frozenset(MOST + LEAST)
_NEGATING = ("un", "non", "dis", "in", "im", "il")
_HOW_MANY = (word("how"), word("many"))
_SUBJECTS = frozenset(listed("i you we he she a an any"))


@dataclass(frozen=True, slots=True)
class Synonym:
    said: tuple[Word, ...]
    meant: tuple[Word, ...]
    cost: int = 0


@dataclass(eq=False, slots=True)
class Point:
    """A place between words. `edges` lead on, by stem: the word, the next place, and a cost."""

    edges: dict[str, list[tuple[Word, Point, int]]] = field(default_factory=dict)
    final: bool = False

    def link(self, path: Sequence[Word], end: Point, cost: int = 0) -> None:
        step = end if len(path) == 1 else Point()
        self.edges.setdefault(path[0].stem, []).append((path[0], step, cost))
        if step is not end:
            step.link(path[1:], end)

    def join(self, other: Point, cost: int = 0) -> None:
        self.final |= other.final
        for stem, edges in other.edges.items():
            self.edges.setdefault(stem, []).extend((w, end, c + cost) for w, end, c in edges)


# From one place to another by those words, at a cost. With no words, it passes over some.
Span = tuple[int, int, tuple[Word, ...], int]


def lattice(
    typed: Sequence[Word], synonyms: Mapping[str, Sequence[Synonym]], more: Iterable[Span] = ()
) -> tuple[Point, set[str]]:
    """The first place, and every stem on any path."""
    spans = [*_spans(typed, synonyms), *more]
    plain = _layer(spans, 0, len(typed), Point(final=True))
    for cut, start, stop, resume in _question_phrases(typed):
        # After the phrase has been put back, what is left of the sentence is as typed.
        waiting = _layer(spans, resume, len(typed))
        plain[cut].join(waiting[resume])
        for place in range(resume + 1, len(typed) + 1):
            phrase = _layer(spans, start, stop, plain[place])[start]
            if typed[start].text in _QUESTION_WORDS:
                waiting[place].join(phrase)
            else:
                waiting[place].link(_HOW_MANY, phrase)
    stems = {each.stem for _, _, path, _ in spans for each in (*path, *_HOW_MANY)}
    return plain[0], stems


def _layer(
    spans: Sequence[Span], start: int, stop: int, end: Point | None = None
) -> dict[int, Point]:
    points = {index: Point() for index in range(start, stop + 1)}
    points[stop] = end or points[stop]
    for first, last, path, cost in sorted(spans, key=lambda span: -span[0]):
        if start <= first and last <= stop and path:
            points[first].link(path, points[last], cost)
        elif start <= first and last <= stop:
            points[first].join(points[last], cost)
    return points


def _spans(typed: Sequence[Word], synonyms: Mapping[str, Sequence[Synonym]]) -> Iterator[Span]:
    for index, each in enumerate(typed):
        yield index, index + 1, (each,), 0
        for synonym in synonyms.get(each.stem, ()):
            here = typed[index : index + len(synonym.said)]
            if [w.stem for w in here] == [w.stem for w in synonym.said]:
                yield index, index + len(here), _inflected(synonym, here), synonym.cost


def _inflected(synonym: Synonym, typed: Sequence[Word]) -> tuple[Word, ...]:
    """The synonym's meaning, with any ending that the player added to it."""
    for said, each in zip(synonym.said, typed, strict=True):
        if said.form != each.form and synonym.meant:
            return (synonym.meant[0]._replace(form=each.form), *synonym.meant[1:])
    return synonym.meant


def _question_phrases(typed: Sequence[Word]) -> Iterator[tuple[int, int, int, int]]:
    """Where each is cut out, its own first and last places, and where the sentence goes on."""
    texts = [each.text for each in typed]
    for start, text in enumerate(texts):
        stops = range(start + 1, min(len(typed), start + _LONGEST_QUESTION_PHRASE))
        if text in _QUESTION_WORDS:
            for stop in stops:
                if typed[stop].stem in _AUXILIARIES or texts[stop] == "to":
                    yield start, start, stop, stop
                    break
        elif start and texts[start - 1] in _SUPERLATIVES:
            first = start + (text == "possible")
            first += 2 * (texts[first : first + 2] in (["number", "of"], ["amount", "of"]))
            for stop in stops:
                if stop > first:
                    yield start, first, stop, stop + (texts[stop] == "that")
            if typed[first : first + 1] and texts[first] in _SUBJECTS:
                yield start, first, first, first


def mended(typed: Word, known: Collection[str]) -> list[Word]:
    """The known spellings that `typed` may be a slip for."""
    from rapidfuzz import process
    from rapidfuzz.distance import DamerauLevenshtein

    text = typed.text
    if len(text) < 3 or not text.isalpha() or text in FUNCTION_WORDS:
        return []
    near = process.extract(
        text, known, scorer=DamerauLevenshtein.distance, score_cutoff=1 + (len(text) > 8), limit=20
    )
    slips = sorted((distance, other) for other, distance, _ in near if _is_slip(text, other))
    return [word(other) for distance, other in slips if distance == slips[0][0]]


def _is_slip(text: str, other: str) -> bool:
    """A short word with one letter changed is as likely to be another word."""
    if sorted(text) == sorted(other):
        return True
    if text[0] != other[0] or len(text) < 4 or other in FUNCTION_WORDS:
        return False
    if text.startswith(_NEGATING) != other.startswith(_NEGATING):
        return False
    if text[:-1] == other[:-1] and {text[-2:], other[-2:]} == {"er", "ed"}:
        return False  # who does it, and to whom it is done
    return len(text) > 5 or len(text) != len(other)
