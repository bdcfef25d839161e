"""The index that the page searches with no server: the scores of `ask`'s own ranking."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ...checker.english.passages import STOP_WORDS, Index, Passage, stems
from ...checker.explain import spaced
from ..api.ask import index_of
from ..api.load import Rules, game_of
from ..kinds import KINDS
from .cases import Case

_CASE_WEIGHT = 0.5  # a game has many findings and edge cases, which would bury its rules


def search_index(rules: Rules, cases: Sequence[Case], anchors: Collection[str]) -> dict[str, Any]:
    """Only passages that have a place on the page, one of `anchors`, can be found."""
    hits: list[tuple[str, str, str, bool, list[str]]] = []
    weights: dict[str, dict[int, float]] = {}

    def add(index: Index, places: Mapping[int, tuple[str, str]], weight: float) -> None:
        numbers = {}
        for at, (anchor, label) in places.items():
            if anchor in anchors:
                numbers[at], passage = len(hits), index.passages[at]
                name = stems(passage.rule.partition(",")[0]) if passage.kind == "card" else []
                hits.append((anchor, label, passage.text, passage.kind in ("ruling", "faq"), name))
        for stem, scores in index.weights().items():
            for at in scores.keys() & numbers.keys():
                weights.setdefault(stem, {})[numbers[at]] = float(f"{scores[at] * weight:.4g}")

    index = index_of(rules)
    cards = {card.name: card.kind for card in game_of(rules).cards}
    add(index, {at: _place(each, cards) for at, each in enumerate(index.passages)}, 1)
    if cases:
        more = index_of(rules, tuple(Passage(c.id, c.headline, (), "finding") for c in cases))
        labels = {case.id: "finding" if case.kind in KINDS else "edge case" for case in cases}
        own = {at: p.rule for at, p in enumerate(more.passages) if p.rule in labels and not p.cites}
        add(more, {at: (name, labels[name]) for at, name in own.items()}, _CASE_WEIGHT)
    stop_words = sorted(STOP_WORDS)
    return {"hits": hits, "weights": weights, "synonyms": index.synonyms, "stopWords": stop_words}


def _place(passage: Passage, cards: Mapping[str, int]) -> tuple[str, str]:
    """Its anchor and its label."""
    line = passage.cites[0].rpartition(":")[2] if passage.cites else ""
    return {
        "rule": (f"rule-{passage.rule}", f"rule: {spaced(passage.rule)}"),
        "ruling": (f"ruling-{passage.rule}", "FAQ"),
        "card": (f"card-{cards.get(passage.rule)}", "card"),
        "finding": ("", ""),
    }.get(passage.kind, (f"line-{line}", f"line {line}"))
