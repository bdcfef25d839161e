"""What playing a version of the game shows."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...grammar.core import Position, Role, Site
from ...grammar.model import Options
from ..search.faults.causes import ANY_CASCADE, NO_END, Cause
from .counterexamples import Counterexample
from .dead_cards import CardUse, CardWatcher
from .dead_rules import signs_of_life
from .variant import Variant


@dataclass(slots=True)
class Survey:
    options: Options
    examples: dict[Cause, Counterexample] = field(default_factory=dict)
    causes: set[Cause] = field(default_factory=set)  # all that the version's marks could show
    mortal: set[Cause] = field(default_factory=set)  # the rules and actions that could be dead
    alive: set[Cause] = field(default_factory=set)
    cards: CardUse = field(default_factory=CardUse)
    complete: bool = False  # every position was visited, and no limit was in the way
    unsettled: set[Cause] = field(default_factory=set)  # which even a complete search left open
    within_limits: bool = False  # every position was visited, but perhaps for those past a limit
    cut_short: bool = False  # by the clock, memory or Ctrl-C
    positions: int = 0  # visited by the breadth-first search
    moves: int = 0  # sampled
    ended: bool = False  # some sampled play came to the end of the game
    bounds: dict[str, str] = field(default_factory=dict)  # the text of each cut -> its bound
    limits: dict[str, Counterexample | None] = field(
        default_factory=dict
    )  # the cuts met, with a play to each
    samples: list[Position] = field(default_factory=list)


class Surveyor:
    """A survey under way, with what both searching and sampling need to fill it in."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        signs = signs_of_life(variant)
        self.signs: dict[Site, list[Cause]] = {}
        for cause, sites in signs.items():
            for site in sites:
                self.signs.setdefault(site, []).append(cause)
        causes = {
            variant.judge.causes[site].general
            for site in variant.sites_of(Role.FAULT, Role.READING)
        }
        if variant.sites_of(Role.CASCADE):
            causes.add(ANY_CASCADE)
        if variant.has_an_ending:
            causes.add(NO_END)
        automatic = {name for name, each in variant.game.signatures.items() if each.automatic}
        phases = variant.game.variable("phase").type.values[1:]
        causes |= {Cause("stuck", phase) for phase in phases if phase not in automatic}
        self.survey = Survey(variant.game.options, causes=causes, mortal=set(signs))
        for site in variant.sites_of(Role.NEED):  # a need is at work even where it is always met
            self.survey.alive.update(self.signs.pop(site, ()))
        self.cards = CardWatcher(variant.game, variant.sites)
        self.survey.cards = self.cards.use
        cuts = (site for site in variant.game.program.sites if site.bound and not site.fault)
        self.survey.bounds = {site.text: _bound_text(site) for site in cuts}


def _bound_text(site: Site) -> str:
    assert site.bound is not None
    if site.role is not Role.CASCADE:
        return site.text
    most = f"{site.bound.high} {'deep' if site.bound.kind == 'depth' else 'laps'}"
    return f"a loop or chain in {site.subject} is followed for {most}"
