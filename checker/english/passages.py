"""The passages of a game that best match some words, by SQLite's BM25 over their stems."""

from __future__ import annotations

import re
import sqlite3
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import Stemmer

from ...grammar.model import Card, Game
from ..explain import Words
from .words import NUMBERS

Kind = Literal["rule", "ruling", "faq", "finding", "card", "text"]

# They carry a question's form, and say nothing of its subject.
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be been both by can could did do does for from get
        gets had happen happens has have he her him his how i if in into is it its just let lets m
        many may me mean means much my of on or our s she should so some still t than that the
        their them then there these they this those to up us was we were what when where which
        while who why will with work works would you your""",
    )
)
# What players say, and what a rulebook may say for it.
_PLAIN_SYNONYMS = {
    "die dead kill": "destroy dies dead death killed",
    "hit": "attack damage",
    "keep save carry leftover unused stay": "unspent lost remain stay",
    "max maximum limit most": "limit maximum",
    "start": "begin opening",
    "pay": "cost spend",
    "twice again": "once second",
}

_OWN_ANSWERS = ("faq", "ruling")
_CLOSE = 0.75  # the share of a question's words that a ruling or FAQ entry needs, to come first
_NAME_WEIGHT = 2.0  # of a word in a name or wording, against one in a sentence
_OWN_WORD = 1.5  # the weight of a word that the game has a name for, against any other
_HINT = 0.6  # of a word that stands in for one that was typed


@dataclass(frozen=True, slots=True)
class Passage:
    rule: str  # the name of the rule, ruling, finding or card; empty for a printed line
    text: str
    cites: tuple[str, ...]
    kind: Kind


def stems(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    words = [str(NUMBERS.index(w)) if w in NUMBERS else w for w in words if w not in STOP_WORDS]
    found: list[str] = Stemmer.Stemmer("english").stemWords(words)
    return found


class Index:
    """`printed` is the game's own text by citation, and `quote` gives any cited line."""

    def __init__(
        self,
        game: Game,
        printed: Sequence[tuple[str, str]],
        quote: Callable[[str], str | None],
        more: Iterable[Passage] = (),
    ) -> None:
        plain = [(w, meant) for said, meant in _PLAIN_SYNONYMS.items() for w in said.split()]
        self.synonyms = [(stems(said), stems(meant)) for said, meant in (*game.synonyms, *plain)]
        self.passages = [*_passages(game, printed, quote), *more]
        values = [value for enum in game.enums.values() for value in enum.values]
        names = [*game.signatures, *game.columns, *(each.name for each in game.variables), *values]
        self._own = set(stems(" ".join(names)))
        self._cards = {card.name: _name_and_traits(game, card) for card in game.cards}
        self._stems: set[str] = set()
        self._lock = threading.Lock()
        self._table = sqlite3.connect(":memory:", check_same_thread=False)
        self._table.execute("create virtual table passage using fts5(name, body)")
        for number, passage in enumerate(self.passages):
            name, body = _fields(game, passage)
            row = number, " ".join(name), " ".join(body)
            self._table.execute("insert into passage(rowid, name, body) values (?, ?, ?)", row)
            self._stems.update(name, body)

    def best(self, text: str, count: int = 3) -> list[Passage]:
        """Best first. A second card, and what cites only lines already cited, are left for last."""
        typed = stems(text)
        groups = self._meanings(typed)
        scores, met = defaultdict[int, float](float), Counter[int]()
        for group in groups:
            found: dict[int, float] = {}
            for stem, weight in group.items():
                for number, score in self.scores(stem).items():
                    found[number] = max(found.get(number, 0), score * weight)
            for number, score in found.items():
                scores[number] += score
            met.update(found.keys())
        for number in scores:
            each = self.passages[number]
            if each.kind == "card" and not _has(typed, self._cards[each.rule][0]):
                scores[number] *= _HINT**2
        # BM25 alone favours a short sentence that has one rare word.
        ranked = sorted(scores, key=lambda n: (-scores[n] * met[n] ** 0.5, n))
        close = max(2, _CLOSE * len(groups))
        own = [
            n for n in ranked[:count] if self.passages[n].kind in _OWN_ANSWERS and met[n] >= close
        ]
        fresh: list[Passage] = []
        repeats: list[Passage] = []
        for passage in (self.passages[n] for n in dict.fromkeys([*own[:1], *ranked])):
            shown = {cite for each in fresh for cite in each.cites}
            is_repeat = bool(passage.cites) and shown.issuperset(passage.cites)
            is_repeat |= passage.kind == "card" and any(each.kind == "card" for each in fresh)
            (repeats if is_repeat else fresh).append(passage)
        return [*fresh, *repeats][:count]

    def scores(self, stem: str) -> dict[int, float]:
        """By place in `passages`."""
        query = (
            f"select rowid, -bm25(passage, {_NAME_WEIGHT}, 1) from passage where passage match ?"
        )
        with self._lock:
            found = self._table.execute(query, [f'"{stem}"']).fetchall()
        return {number: score * (_OWN_WORD if stem in self._own else 1) for number, score in found}

    def weights(self) -> dict[str, dict[int, float]]:
        """Every stem's score in each passage that has it: enough to rank with no SQLite."""
        return {stem: self.scores(stem) for stem in sorted(self._stems)}

    def _meanings(self, typed: list[str]) -> list[dict[str, float]]:
        """For each word, the stems that may stand for it. A card stands for its traits too."""
        groups = {stem: {stem: 1.0} for stem in typed}
        hints = [(said, meant, 1.0 if meant[1:] == [] else _HINT) for said, meant in self.synonyms]
        hints += [(name, traits, _HINT) for name, traits in self._cards.values()]
        for said, meant, weight in hints:
            if _has(typed, said):
                for stem in said:
                    groups[stem] = dict.fromkeys(meant, weight) | groups[stem]
        return list(groups.values())


def _has(typed: list[str], said: list[str]) -> bool:
    return bool(said) and any(typed[at : at + len(said)] == said for at in range(len(typed)))


def _name_and_traits(game: Game, card: Card) -> tuple[list[str], list[str]]:
    forms = {name: column.type.form for name, column in game.columns.items()}
    said = [name for name, value in card.values.items() if value is True]
    said += [str(v) for name, v in card.values.items() if v and forms.get(name) in ("enum", "set")]
    return stems(card.name.partition(",")[0]), stems(" ".join(said))


def _fields(game: Game, passage: Passage) -> tuple[list[str], list[str]]:
    """The stems of what it is called, and of what it says."""
    name, body = passage.rule * (passage.kind != "ruling"), stems(passage.text)
    if passage.kind == "card":
        labels = stems(" ".join(game.columns))  # every card has those
        return stems(name), [stem for stem in body if stem not in labels]
    if passage.kind == "rule" and name in game.rules:
        signature, rule = game.signatures.get(name), game.rules[name]
        sides = (each.text for key, each in game.rules.items() if key.startswith(f"{name}."))
        unsaid = set(stems(" ".join([*(word for word in rule.mentions if word[2:]), *sides])))
        name += re.sub(r"\{\w+\}", "", " ".join(["", *(signature.reads if signature else ())]))
        body += sorted(unsaid.difference(body))
    return list(dict.fromkeys(stems(name))), body


def _passages(
    game: Game, printed: Sequence[tuple[str, str]], quote: Callable[[str], str | None]
) -> Iterator[Passage]:
    for rule in game.rules.values():
        text = rule.text or " ".join(filter(None, map(quote, rule.cites[:1])))
        if text and not rule.builtin and "." not in rule.name:
            yield Passage(rule.name, text, rule.cites, "rule")
    for ruling in game.rulings:
        if ruling.text:
            yield Passage(ruling.id, ruling.text, ruling.cites, "ruling")
    for card in game.cards:
        if card.origin == "game":
            text = f"{card.name}: {Words(game).printed(card)}"
            yield Passage(card.name, text, card.cites, "card")
    asked: set[str] = set()
    for (cite, line), (next_cite, next_line) in pairwise(printed):
        if re.search(r"\?\W*$", line):
            asked.update((cite, next_cite))
            yield Passage("", f"{line} {next_line}", (cite, next_cite), "faq")
    for cite, line in printed:
        is_a_heading = len(line.split()) < 6 and not line.endswith(".")
        if cite not in asked and not is_a_heading:
            yield Passage("", line, (cite,), "faq" if re.match(r"\W*Q[:.]", line) else "text")
