"""The decisions that a file makes and its text does not, where they change an outcome."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game, Options
from ....grammar.rulebook import Rulebook
from ...engine.budget import Budget
from ...engine.interpreter import Step
from ...engine.workers import Workers
from ...search.decisions import (
    KIND,
    Decision,
    Variations,
    cards_for_timing,
    choosing_as,
    decisions_of,
    probed,
)
from ...search.faults import Cause
from ...search.fuzzer import Find, Fuzzer
from ...search.reach import reach
from ...search.routes import Goal, Route
from ...search.settings import settings_text
from ...search.shrink import shrink
from ..knowledge import Knowledge
from ..results import Finding
from ..variant import Variant, is_small
from .questioning import of_a_bound, questioned
from .rates import rates_of

__all__ = ["KIND", "assumptions_of"]

_SHARES = 2  # tasks, whatever the number of jobs
_FIRST_MOVES, _MOVES = 400_000, 80_000  # of the fuzzer: to learn the game, and for each decision
_FAVOURED_MOVES, _HELPERS = 200_000, 2  # with a card, and so many others, dealt before the rest
_KNOWN = 40  # plays that are tested, of those that the fuzzer has kept
_OTHER_SETTINGS = 7  # combinations that a small game is also tried under

_Rated = tuple[float, Finding]  # with the share of games whose winner it changes


@dataclass(frozen=True, slots=True)
class _Share:
    options: Options
    seed: int
    causes: tuple[Cause, ...]


def assumptions_of(known: Knowledge, budget: Budget, workers: Workers, seed: int) -> list[Finding]:
    """Those that decide who wins most often come first, and then those that matter most often.

    Under other settings, only the decisions that play has not yet come to are tried.
    """
    book, (own, *others) = known.game.rulebook, known.versions
    # The last combination is the furthest from the usual one.
    others = others[:-1][: _OTHER_SETTINGS * is_small(known.game)] + others[-1:]
    found, met = [(0.0, each) for each in of_a_bound(known)], set[Cause]()
    for version in (own, *others):
        options, timing, rest = replace(version, switches=True), list[Cause](), list[Cause]()
        for each in () if budget.spent() else decisions_of(book.compile(options)):
            if each.cause not in met and (version == own or each.form != "timing"):
                (timing if each.form == "timing" else rest).append(each.cause)
        shares = min(_SHARES, 1 + len(rest) // 12)
        parts = [*(rest[n::shares] for n in range(shares)), timing]
        work = [_Share(options, seed, tuple(part)) for part in parts if part]
        shown = (f"Shown with {settings_text(version)}.",) * (version != own)
        for rated, passed in filter(None, workers.map(_vary, book, work, budget, "varying")):
            found += [(rate, replace(f, details=(*f.details, *shown))) for rate, f in rated]
            met |= passed
    found.sort(key=lambda each: (-each[0], -(each[1].rate or 0), len(each[1].moves), each[1].id))
    return [finding for _, finding in found]


def _vary(book: Rulebook, share: _Share, budget: Budget) -> tuple[list[_Rated], set[Cause]]:
    """Also gives the decisions that play came to."""
    game, timing = book.compile(share.options), share.causes[0].rules == ("timing",)
    if timing and (cards := cards_for_timing(game)):
        game = book.compile(replace(share.options, cards=(*share.options.cards, *cards)))
    decisions = [each for each in decisions_of(game) if each.cause in share.causes]
    watched = frozenset(site for each in decisions for site in each.sites)
    variant, variations = Variant(game, budget, share.seed, watched), Variations(game, decisions)
    search = _timing_routes if timing else _routes
    routes = dict(search(variant, variations))
    shown = {decision: route for decision, route in routes.items() if route}
    rates = rates_of(variant, variations, list(shown))
    found = [
        (decides, replace(questioned(variant, variations, *each), rate=changes))
        for each, (changes, decides) in zip(shown.items(), rates, strict=True)
    ]
    return found, {each.cause for each in routes}


def _routes(variant: Variant, variations: Variations) -> Iterator[tuple[Decision, Route | None]]:
    def matters(decision: Decision, before: Position, step: Step) -> bool:
        # A standing rule whose own condition is in dispute says nothing of when it acts.
        disputed = decision.form == "wait" and any(site.forks for site in step.faults)
        return not disputed and variations.difference(decision, before, step) is not None

    fuzzer = variant.fuzzer
    passed = {find.site for find in fuzzer.run(_FIRST_MOVES)}
    for each in variations.decisions:
        goal = Goal(partial(matters, each), refused=True, sites=each.sites)
        route = reach(fuzzer, goal, _MOVES) or _among_finds(fuzzer, goal)
        if route or not passed.isdisjoint(each.sites):
            yield each, route


def _timing_routes(
    variant: Variant, variations: Variations
) -> Iterator[tuple[Decision, Route | None]]:
    """A doubt that shows at several points of one move is raised once."""
    game, probes = probed(variant.game, variations.decisions)
    decisions, kept = dict(zip(probes, variations.decisions, strict=True)), list[Decision]()

    def as_written(before: Position, step: Step) -> Step:
        entry = variant.game.program.entries[game.program.entries.index(step.entry)]
        return variant.interpreter.run(before, entry, choosing_as(game, step))

    def is_new(decision: Decision, before: Position, step: Step) -> bool:
        step = as_written(before, step)
        strays = (variations.strays(each, before, step) is not None for each in (decision, *kept))
        new = next(strays) and not any(strays)
        return new and variations.difference(decision, before, step) is not None

    pursued: set[Site] = set()
    for fuzzer in _campaigns(variant, game, decisions):
        hit = dict.fromkeys(find.site for find in fuzzer.finds() if find.site)
        for probe in (each for each in hit if each in decisions and decisions[each] not in kept):
            goal = Goal(partial(is_new, decisions[probe]), sites=(probe,))
            route = None if probe in pursued else reach(fuzzer, goal, _MOVES)
            pursued.add(probe)
            if route := route or _among_finds(fuzzer, goal):
                steps = tuple(map(as_written, route.positions, route.steps))
                if [step.position for step in steps[:-1]] == route.positions[1:]:
                    kept.append(decisions[probe])
                    yield decisions[probe], Route(route.start, steps)


def _campaigns(variant: Variant, game: Game, probes: dict[Site, Decision]) -> Iterator[Fuzzer]:
    """Play with the listed cards, and then with each invented one beside the cards that brought a
    standing rule to act. Each starts afresh, since a fuzzer plays on only from what is new."""
    watched = frozenset(probes).union(*(each.sites for each in probes.values()))
    fuzzer = Variant(game, variant.budget, variant.seed, watched).fuzzer
    helpers = _cards_that_lead_to(fuzzer.run(_FIRST_MOVES), list(probes))
    yield fuzzer
    for card in (each for each in game.cards if each.origin != "game"):
        fuzzer = Variant(game, variant.budget, variant.seed, frozenset(probes)).fuzzer
        fuzzer.run(_FAVOURED_MOVES, _starts_with(fuzzer, card.kind), [card.kind, *helpers])
        yield fuzzer


def _cards_that_lead_to(finds: list[Find], sites: list[Site]) -> list[int]:
    """Those of the last moves of the shortest plays that pass one of the sites."""
    last = (each.step() for each in finds if not each.sites.isdisjoint(sites))
    picks = (pick for step in islice(last, 20) for pick in step.picks[:2])
    cards = (p for p in picks if p.site.role is Role.ARGUMENT and p.site.types[0].form == "card")
    return list(dict.fromkeys(pick.values[0] for pick in cards))[:_HELPERS]


def _starts_with(fuzzer: Fuzzer, kind: int) -> list[Position]:
    """Under each reading, with deck lists that hold the card."""
    for copies, usual in product((2, 1), fuzzer.starts[:1]):
        wanted = {seat: {kind: copies} for seat in range(fuzzer.game.players)}
        if held := fuzzer.decks.holding(usual, wanted, None):
            cells = (zip(start, usual, held, strict=True) for start in fuzzer.starts)
            return [tuple(own + new - old for own, old, new in each) for each in cells]
    return []


def _among_finds(fuzzer: Fuzzer, goal: Goal) -> Route | None:
    """What is too rare to come again may be among the plays that the fuzzer has kept."""
    known = (find for find in fuzzer.finds() if not find.sites.isdisjoint(goal.sites))
    find = next(
        (each for each in islice(known, _KNOWN) if goal.passes(each.before, each.step())), None
    )
    return shrink(fuzzer, find.route(), goal) if find else None
