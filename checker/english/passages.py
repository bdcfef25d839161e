"""The passages of a game that best match some words, by SQLite's BM25 over their stems."""

from __future__ import annotations

import re
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import Stemmer

from ...grammar.model import Game, Rule
from ..explain import Words

Kind = Literal["rule", "ruling", "faq", "finding", "card", "text"]

# They carry a question's form, and say nothing of its subject.
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about am an and any are as at be been by can could did do does for from get gets had
        happen happens has have he her him his how i if in into is it its many may me mean means
        much my of on or our s she should so some still t than that the their them then there
        these they this those to us was we were what when where which while who why will with work
        works would you your""",
    )
)

_OWN_ANSWERS = ("faq", "ruling")
_CLOSE = 0.75  # the share of a question's words that a ruling or FAQ entry needs, to come first
_CANDIDATES = 60
_NAME_WEIGHT = 2.0  # of a word in a name or wording, against one in a sentence


@dataclass(frozen=True, slots=True)
class Passage:
    rule: str  # the name of the rule, ruling, finding or card; empty for a printed line
    text: str
    cites: tuple[str, ...]
    kind: Kind


def stems(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    found: list[str] = Stemmer.Stemmer("english").stemWords(
        [word for word in words if word not in STOP_WORDS]
    )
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
        self.synonyms = [(stems(said), stems(meant)) for said, meant in game.synonyms]
        self.passages: list[Passage] = []
        self._stems: list[set[str]] = []
        self._lock = threading.Lock()
        self._table = sqlite3.connect(":memory:", check_same_thread=False)
        self._table.execute("create virtual table passage using fts5(name, body)")
        labels = set(stems(" ".join(game.columns)))
        for passage in (*_passages(game, printed, quote), *more):
            signature = game.signatures.get(passage.rule) if passage.kind == "rule" else None
            wordings = re.sub(r"\{\w+\}", "", " ".join(signature.reads if signature else ()))
            named = passage.rule if passage.kind != "ruling" else ""
            quoted = (quote(cite) or "" for cite in passage.cites if passage.kind == "rule")
            name = list(dict.fromkeys(stems(f"{named} {wordings}")))
            body = stems(" ".join(dict.fromkeys([passage.text, *quoted])))
            if passage.kind == "card":  # every card has the names of the columns
                body = [stem for stem in body if stem not in labels]
            row = len(self.passages), " ".join(name), " ".join(body)
            self._table.execute("insert into passage(rowid, name, body) values (?, ?, ?)", row)
            self.passages.append(passage)
            self._stems.append({*name, *body})

    def best(self, text: str, count: int = 3) -> list[Passage]:
        """Best first. One that cites only what a better one cites is left for last."""
        typed = stems(text)
        meant = self._meanings(typed)
        ranked = list(self.scores({stem for each in meant.values() for stem in each}))

        def is_own_answer(number: int) -> bool:
            met = sum(not each.isdisjoint(self._stems[number]) for each in meant.values())
            return self.passages[number].kind in _OWN_ANSWERS and met >= _CLOSE * len(meant)

        first = [n for n in ranked[:count] if len(meant) > 1 and is_own_answer(n)][:1]
        fresh: list[Passage] = []
        repeats: list[Passage] = []
        for number in dict.fromkeys([*first, *ranked[: max(count, _CANDIDATES)]]):
            passage, shown = self.passages[number], {c for each in fresh for c in each.cites}
            is_repeat = bool(passage.cites) and shown.issuperset(passage.cites)
            (repeats if is_repeat else fresh).append(passage)
        return [*fresh, *repeats][:count]

    def scores(self, wanted: Iterable[str]) -> dict[int, float]:
        """By place in `passages`, best first. A score is the sum of those of its stems."""
        match = " OR ".join(f'"{stem}"' for stem in sorted(wanted))
        query = (
            f"select rowid, -bm25(passage, {_NAME_WEIGHT}, 1) as score from passage"
            " where passage match ? order by score desc, rowid"
        )
        with self._lock:
            return dict(self._table.execute(query, [match])) if match else {}

    def weights(self) -> dict[str, dict[int, float]]:
        """Every stem's score in each passage that has it: enough to rank with no SQLite."""
        return {stem: self.scores([stem]) for stem in sorted(set().union(*self._stems))}

    def _meanings(self, typed: list[str]) -> dict[str, set[str]]:
        meant = {stem: {stem} for stem in typed}
        for said, word in self.synonyms:
            if said and any(typed[at : at + len(said)] == said for at in range(len(typed))):
                for stem in said:
                    meant[stem].update(word)
        return meant


def _passages(
    game: Game, printed: Sequence[tuple[str, str]], quote: Callable[[str], str | None]
) -> Iterator[Passage]:
    said: set[str] = set()
    for rule in game.rules.values():
        if not rule.builtin and not rule.name.startswith("scope.") and (text := _text(rule, quote)):
            said.update(rule.cites)
            yield Passage(rule.name, text, rule.cites, "rule")
    for ruling in game.rulings:
        if ruling.text:
            yield Passage(ruling.id, ruling.text, ruling.cites, "ruling")
    for card in game.cards:
        if card.origin == "game":
            said.update(card.cites)
            yield Passage(
                card.name, f"{card.name}: {Words(game).printed(card)}", card.cites, "card"
            )
    for (cite, line), (next_cite, next_line) in pairwise(printed):
        if re.search(r"^\W*Q[:.]|\?\W*$", line):
            said.update((cite, next_cite))
            yield Passage("", f"{line} {next_line}", (cite, next_cite), "faq")
    for cite, line in printed:
        if cite not in said and not _is_heading(line):
            yield Passage("", line, (cite,), "faq" if re.match(r"\W*Q[:.]", line) else "text")


def _text(rule: Rule, quote: Callable[[str], str | None]) -> str:
    return rule.text or " ".join(filter(None, map(quote, rule.cites)))


def _is_heading(line: str) -> bool:
    return len(line.split()) < 6 and not line.endswith(".")
