"""Which few cards to bring together next."""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from .keywords import mentions, traits
from .lab import Lab
from .topics import Topic

T = TypeVar("T")

_CARDS = 3


class Foci:
    def __init__(self, lab: Lab, topics: Sequence[Topic], rng: random.Random) -> None:
        self._lab, self._rng, game = lab, rng, lab.game
        self._asked = [sorted(topic.kinds(lab)) for topic in topics]
        self._all_asked = set.intersection(*map(set, self._asked)) if topics else set()
        self._topics = topics
        self._invented = [card.kind for card in game.cards if card.origin != "game"]
        self._traits = {card.kind: traits(game, card) for card in game.cards}

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        """In turn: two keywords, two traits that rules speak of, and any feature of a card."""
        lab, rng = self._lab, self._rng
        if not lab.features:
            yield from itertools.repeat(())
        keywords = [name for name in lab.keywords if name in lab.features]
        spoken = [feature for feature in lab.spoken if feature not in keywords]
        paired: list[tuple[str, ...]] = list(itertools.combinations_with_replacement(keywords, 2))
        sources = [self._endlessly(paired) for _ in range(min(2, len(paired) // 6 + 1)) if paired]
        if spoken:
            sources.append(
                self._endlessly(list(itertools.combinations_with_replacement(spoken, 2)))
            )
        alone = [
            (feature, *rng.sample(keywords, min(len(keywords), n)))
            for feature in lab.features
            for n in (0, 1)
        ]
        sources.append(self._endlessly(alone))
        if near := self._spoken_of():
            sources += (
                [self._endlessly(list(itertools.permutations(near, min(2, len(near)))))]
                * len(sources)
                * 4
            )
        invented = self._endlessly(self._invented or [0])
        for source in itertools.cycle(sources):
            asked = [rng.choice(kinds) for kinds in self._asked if kinds]
            if len(asked) > 1 and self._all_asked and rng.random() < 0.4:
                asked[0] = rng.choice(sorted(self._all_asked))
            focus = asked + [
                new for new in [next(invented)] if new and (not asked or rng.random() < 0.5)
            ]
            for feature in next(source)[: _CARDS + (not asked) - len(focus)]:
                focus.append(self._card_with(feature, focus))
            while len(focus) < _CARDS:
                focus.append(self._partner(focus))
            yield tuple(focus)

    def _spoken_of(self) -> list[str]:
        """The features that a topic's rules mention, or the declarations next to them."""
        lab, graph = self._lab, self._lab.graph.graph
        own = {
            name
            for topic in self._topics
            if not topic.cards
            for name in topic.rules
            if name in graph
        }
        near = own | {other for name in own for other in (*graph.pred[name], *graph.succ[name])}
        near |= {
            other
            for name in near - own
            if name in lab.game.signatures
            for other in graph.succ[name]
        }
        rules = [rule for name, rule in lab.game.rules.items() if name in near]
        phrases = [
            re.sub(r"\{.*?\}.*|\(s\)", "", w.lower())
            for r in rules
            if r.kind == "phrase"
            for w in re.findall(r'"(.*?)"', r.source.partition("\n")[0])
        ]
        return [
            f
            for f in lab.features
            if any(mentions(r, f) for r in rules) or any(p and p in f for p in phrases)
        ]

    def _endlessly(self, some: Sequence[T]) -> Iterator[T]:
        while True:
            yield from self._rng.sample(some, len(some))

    def _card_with(self, feature: str, others: Sequence[int]) -> int:
        """Plain cards more often, and often one akin to the last, as many abilities ask."""
        game, rng = self._lab.game, self._rng
        every = self._lab.features[feature]
        kinds = [
            k for k in every if game.cards[k - 1].origin == "game" and k not in others
        ] or every
        if others and rng.random() < 0.6:
            shared = [t for t in self._traits[others[-1]] if t not in self._lab.keywords]
            rarest = min(
                shared, key=lambda t: len(self._lab.features[t]) * (0.5 + rng.random()), default=""
            )
            kinds = [kind for kind in kinds if rarest in self._traits[kind]] or kinds
        return kinds[int(len(kinds) * rng.random() ** 1.5)]

    def _partner(self, focus: Sequence[int]) -> int:
        shared = self._traits[self._rng.choice(focus)] if focus else []
        kindred = [trait for trait in shared if trait not in self._lab.keywords]
        features = kindred if kindred and self._rng.random() < 0.6 else list(self._lab.features)
        return self._card_with(self._rng.choice(features), focus)
