"""A temperament for one playout: which moves it likes, and which cards.

Uniformly random play wanders. A playout that keeps to a few habits goes a long way in one
direction, and many such playouts go in many directions.
"""

from __future__ import annotations

import random
from collections.abc import Sequence

from ...grammar.core import Entry, Role, Site
from ..engine.interpreter import Choice, Pick
from .flow import Flow
from .layout import Layout, shows_card
from .target import Target


def gist(site: Site, values: Sequence[int]) -> tuple[int, ...]:
    """An option without its card's slot, which changes as other cards come and go."""
    if shows_card(site):
        return (*values[:2], *values[3:])
    return tuple(values)


def remembered(picks: Sequence[Pick]) -> dict[int, list[tuple[int, ...]]]:
    found: dict[int, list[tuple[int, ...]]] = {}
    for pick in picks:
        found.setdefault(pick.site.id, []).append(gist(pick.site, pick.values))
    return found


def like(picks: dict[int, list[tuple[int, ...]]], choice: Choice) -> list[int]:
    """The options, with those first that were picked at this site before."""
    if len(choice.options) == 1:
        return choice.options
    known, site = picks.get(choice.site.id, ()), choice.site
    ordered = sorted(choice.options, key=lambda o: gist(site, choice.shows(o)) not in known)
    return ordered[:2] if site.role is Role.CHANCE else ordered


class Policy:
    def __init__(
        self, layout: Layout, flow: Flow, rng: random.Random, target: Target | None = None
    ) -> None:
        self._layout, self._flow, self._rng, self._target = layout, flow, rng, target
        self._liking: dict[object, float] = {}
        self._noise = rng.choice((0.2, 0.6, 2.0))
        self._busy = rng.random() < 0.75  # it does all that it can before it ends a phase
        self.looks = rng.choice((1, 1, 2, 4))  # how many moves it weighs before it takes one
        self.thrifty = rng.random() < 0.8  # whether `Target.pressure` counts
        self.bold = rng.random() < 0.25  # it makes moves that rest on a guess, though it need not
        self.favourites = self._pick_favourites()

    def _pick_favourites(self) -> frozenset[int]:
        rng, kinds = self._rng, len(self._layout.game.cards)
        if self._target and rng.random() < 0.75 and (helpers := self._target.helpers()):
            return frozenset(rng.choice(g) for g in helpers for _ in range(rng.randint(1, 3)))
        if self._flow.doers and rng.random() < 0.6:
            groups = list(self._flow.doers.values())
            return frozenset(rng.choices(groups, [1 / len(group) for group in groups])[0])
        return frozenset(rng.sample(range(1, kinds + 1), min(kinds, rng.randrange(4))))

    def _likes(self, key: object) -> float:
        if key not in self._liking:
            self._liking[key] = self._rng.gauss(0, 1)
        return self._liking[key] + self._rng.gauss(0, self._noise)

    def order(self, entries: list[Entry]) -> list[Entry]:
        passes, late = self._flow.passes, 6.0 if self._busy else 0.5
        return sorted(entries, key=lambda e: late * (passes[e.name] > 0) - self._likes(e.name))

    def favours(self, picks: Sequence[Pick]) -> bool:
        return any(
            pick.site.role is Role.ARGUMENT
            and shows_card(pick.site)
            and pick.values[0] in self.favourites
            for pick in picks
        )

    def narrow(self, choice: Choice) -> list[int]:
        """The options from best liked to least; of chance, only the best."""
        site, options = choice.site, choice.options
        if len(options) == 1:
            return options
        if site.group:
            return self._rng.sample(options, len(options)) if self._rng.random() < 0.4 else options
        if shows_card(site):
            ordered = self._order_cards(choice)
        else:
            ordered = sorted(options, key=lambda option: -self._likes((site.id, option)))
            if self._rng.random() < 0.15:  # the extremes of a range are where rules give out
                ordered.sort(key=lambda option: option not in (options[0], options[-1]))
        return ordered[:1] if site.role is Role.CHANCE else ordered

    def _order_cards(self, choice: Choice) -> list[int]:
        pulls = self._target.pulls(choice.cells) if self._target and self._target.cards else {}
        scores = {}
        for option in choice.options:
            kind, zone, where = choice.shows(option)[:3]
            score = self._likes((choice.site.id, kind)) + 3 * (kind in self.favourites)
            if pulls and (place := self._layout.place_of(zone, where)):
                pull = pulls.get((kind, place.number), 0)
                # A wanted card that stands in a field may well have to act, or be acted on.
                score += 20 * pull if pull > 0 or place.zone.form == "pile" else -2 * pull
            scores[option] = -score
        return sorted(choice.options, key=scores.__getitem__)
