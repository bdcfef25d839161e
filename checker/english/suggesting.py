"""Questions that are understood: some close to one that was not, and the next word of any."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ...grammar.model import Game
from ..explain.english import spaced
from .deciding import is_answered
from .meaning import ASKED, ME, OPPONENT, Card, Clause, Query, Thing
from .parsing import LONGEST, next_words
from .passages import stems
from .placing import candidates
from .printing import Printer
from .reading import readings
from .references import numbered
from .roles import implied_owner, is_card, side_of
from .vocabulary import Vocabulary, vocabulary_of
from .wordings import LINKS
from .words import NUMBER, tokens

_TRIED = 8  # questions that are put to the game, of which some may have no answer
_CUTS = LINKS | {",", "if", "while", "before", "that", "but", "or", "unless"}
_LIKE = 0.8  # how near a slip is to the word that was meant


def suggestions(game: Game, text: str, count: int = 3) -> list[str]:
    vocabulary, words = vocabulary_of(game), tokens(text)[:LONGEST]
    words = _respelt(vocabulary, words)
    found: dict[str, None] = {}
    for query in islice(chain(_parts(vocabulary, words), _nearest(vocabulary, words)), _TRIED):
        question = Printer(vocabulary, query).question()
        if question not in found and is_answered(game, question):
            found[question] = None
        if len(found) == count:
            break
    return list(found)


def completions(game: Game, typed: str) -> list[str]:
    """The words that may follow, or finish the last one if no space has ended it."""
    begun = re.search(r"\w*$", typed)
    assert begun is not None
    before, start = tokens(f"{typed[: begun.start()]} x")[:-1], begun[0].casefold()
    if typed[: begun.start()].endswith("'"):
        before, start = before[:-1], f"'{start}"
    spelt = {word.casefold(): word for card in game.cards for word in re.findall(r"\w+", card.name)}
    spelt |= {"i": "I", **{seat.casefold(): seat for seat in game.seats}}
    general = _words_of(vocabulary_of(game), cards=False)
    found = set()
    for forms in next_words(vocabulary_of(game), before):
        fitting = [word for word in forms if word.startswith(start) and word != NUMBER]
        found.update(fitting[:1])
    shown = (word if word in general and word != "i" else spelt.get(word, word) for word in found)
    return sorted(shown, key=str.casefold)


def _words_of(vocabulary: Vocabulary, cards: bool = True) -> set[str]:
    patterns = (f"{w.subject} {' '.join(w.verbs)} {w.rest} {w.unit}" for w in vocabulary.wordings)
    text = " ".join([*patterns, *vocabulary.names.traits.values()])
    names = (word for rows in vocabulary.names.cards.values() for word in rows[0] if cards)
    return {*re.findall(r"\w+", re.sub(r"\{[^}]*\}", "", text)), *names}


def _respelt(vocabulary: Vocabulary, words: list[str]) -> list[str]:
    known = _words_of(vocabulary)
    stemmed = set(stems(" ".join(known)))

    def mended(word: str) -> str:
        if len(word) < 4 or stemmed.issuperset(stems(word)):
            return word
        near = difflib.get_close_matches(word, sorted(known), 1, _LIKE)
        return near[0] if near else word

    return list(map(mended, words))


def _parts(vocabulary: Vocabulary, words: list[str]) -> Iterator[Query]:
    """The longest part of the sentence that is a question by itself."""
    starts = [0, *(n + 1 for n, word in enumerate(words) if word == ",")][:3]
    ends = [len(words), *(n for n in range(len(words) - 1, 2, -1) if words[n] in _CUTS)][:4]
    spans = sorted(((a, b) for a in starts for b in ends if b - a > 2), key=lambda s: s[0] - s[1])
    for start, end in spans[:5]:
        if found := readings(vocabulary, " ".join(words[start:end])):
            yield found[0].query
            return


def _nearest(vocabulary: Vocabulary, words: Sequence[str]) -> list[Query]:
    text = f" {' '.join(words)} "
    named = [
        name
        for name, rows in vocabulary.names.cards.items()
        if any(f" {' '.join(row)} " in text for row in rows)
    ]
    typed = set(stems(text))
    for said, meant in vocabulary.game.synonyms:
        typed |= set(stems(meant)) if f" {' '.join(tokens(said))} " in text else set()
    scored = []
    for number, query in enumerate(examples(vocabulary, named[:2], typed)):
        own = set(stems(Printer(vocabulary, query).question()))
        if own & typed:
            scored.append((-(len(own & typed) ** 2) / len(own), number, query))
    return [query for *_, query in sorted(scored)]


def examples(
    vocabulary: Vocabulary, named: Sequence[str] = (), typed: set[str] | None = None
) -> Iterator[Query]:
    """Simple questions, of the `named` cards where they fit. With `typed`, of those stems only."""
    game = vocabulary.game

    def matters(clause: Clause) -> bool:
        wordings = vocabulary.wordings_for(clause)[:3]
        said = " ".join([spaced(clause.name), *(f"{w.verbs} {w.rest} {w.unit}" for w in wordings)])
        return typed is None or not typed.isdisjoint(stems(said))

    for name in named:
        yield Query("explain", name=name)
        for column in (name for name, each in game.columns.items() if each.type.form == "number"):
            yield numbered(
                Query("amount", Clause("column", column).having(c=Card(name), value=ASKED))
            )
    for name, signature in game.signatures.items():
        kind = "action" if signature.kind == "action" else "term"
        clause = Clause(kind, name).having(me=ME if kind == "action" else None)  # type: ignore[arg-type]
        if signature.kind == kind and game.rules.get(name) and matters(clause):
            yield from _of_signature(vocabulary, clause, named)
    for variable in vocabulary.names.variables("player", "number"):
        yield Query("amount", Clause("start", variable.name).having(p=ME, value=ASKED))
    for trait in vocabulary.names.traits:
        if game.columns[trait.column].type.form in ("set", "flag"):
            yield Query("explain", name=trait.column if trait.value is True else str(trait.value))


def _of_signature(vocabulary: Vocabulary, clause: Clause, named: Sequence[str]) -> Iterator[Query]:
    game, left = vocabulary.game, list(named)
    signature = game.signatures[clause.name]
    for each in signature.parameters:
        thing: Thing | None = None
        if is_card(each):
            thing = Card(owner=implied_owner(game, clause, each.name), number=len(clause.arguments))
            fitting = candidates(game, Query("can", clause.having(**{each.name: thing})), thing)
            name = next((name for name in left if name in fitting), "")
            left = [other for other in left if other != name]
            thing = Card(name, owner=thing.owner, number=thing.number) if name else None
        elif each.type.form == "player":
            thing = OPPONENT if side_of(game, clause, each.name) == "theirs" else ME
        if thing is None and clause.kind == "term":
            return
        clause = clause.having(**{each.name: thing})
    if signature.result is None:
        yield numbered(Query("can", clause))
    elif signature.result.form == "number":
        yield numbered(Query("amount", clause.having(value=ASKED)))
    elif signature.result.form == "flag" and (wordings := vocabulary.wordings_for(clause)):
        modal = wordings[0].modal
        yield numbered(Query("can" if modal == "can" else "must" if modal else "whether", clause))
