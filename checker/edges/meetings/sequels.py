"""Where one move changes what is allowed next in the same turn."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ....grammar.core import Entry, Position, Role, Site
from ....grammar.model import Game
from ...engine.cards import shows_card
from ...engine.interpreter import Choice, Step
from ...search.mimic import gist
from ..analysis import Analysis
from ..trials import Outcome, cost
from .relations import Key, Meeting, Relation, Wanted, refusers
from .rules import agreeing

_OFFERS = 40  # of each action that are compared


def sequel_meetings(
    analysis: Analysis, both: Outcome, wanted: Wanted, only: str = ""
) -> Iterator[Meeting]:
    """`only` names the one later action that is of interest."""
    before, step = both.before, both.steps[0]
    after, clock = step.position, (analysis.phase, analysis.turn)
    if after is None or both.waited or any(before[cell] != after[cell] for cell in clock):
        return
    enabled = analysis.interpreter.entries(before)
    for entry in analysis.interpreter.entries(after):
        if entry.kind != "action" or entry not in enabled or only not in ("", entry.name):
            continue
        was, now = _offers(analysis, before, entry), _offers(analysis, after, entry)
        found: set[Key] = set()
        for arguments, old in was.items():
            new = now.get(arguments)
            if new is None or len(old.refusals + new.refusals) != 1:
                continue
            (need,) = old.refusals + new.refusals
            if (new.refusals and entry is step.entry) or not _same_cards(
                analysis, old, before, after
            ):
                continue  # an action that uses up its own chance
            if (cause := _cause(analysis, step, old, need, before, after)) is None:
                continue
            old = analysis.trials.follow(before, old, entry)
            new = analysis.trials.follow(after, new, entry)
            relation: Relation = "opens" if old.refusals else "closes"
            refused = old if old.refusals else new
            rules = [rule for rule in refusers(refused) if rule in analysis.neighbours]
            twins = agreeing(refused.notes, analysis.neighbours)
            named = twins.get(rules[0], (rules[0],)) if rules else (entry.name,)
            key = Key("moves", relation, (cause,), named, (entry.name,))
            if key not in found and new.cut is None and wanted(key.first, key.second):
                found.add(key)
                yield Meeting(key, both, sequel=(old, new))


def _offers(analysis: Analysis, position: Position, entry: Entry) -> dict[object, Step]:
    """By arguments: the path that comes nearest to being allowed."""
    paths = analysis.interpreter.successors(
        position, _offer_alone(entry), narrow=_few_options, refused=True, all_needs=True
    )
    offers: dict[object, Step] = {}
    for step in itertools.islice(paths, _OFFERS):
        analysis.trials.work += cost(step) // 3  # an offer alone, and untraced
        if any(site.role is not Role.NEED for site in step.refusals) or step.cut is not None:
            continue
        arguments = tuple(
            gist(analysis.game, p.site, p.values)
            for p in step.picks
            if p.site.role is Role.ARGUMENT
        )
        if arguments not in offers or len(step.refusals) < len(offers[arguments].refusals):
            offers[arguments] = step
    return offers


@lru_cache(maxsize=256)
def _offer_alone(entry: Entry) -> Entry:
    """Its arguments and needs, which are far quicker than the whole move."""
    return replace(entry, body=())


def need_reads(game: Game, need: Site) -> frozenset[str]:
    return game.tree.effects(need.node).reads if need.node else frozenset()


def _few_options(choice: Choice) -> list[int]:
    site = choice.site
    one_will_do = site.role is not Role.ARGUMENT or site.group or site.types[0].form == "number"
    return choice.options[:1] if one_will_do else choice.options


def _same_cards(analysis: Analysis, offer: Step, before: Position, after: Position) -> bool:
    """Whether its cards are the same ones in both, and not just copies of them."""
    cards = (
        pick.values
        for pick in offer.picks
        if pick.site.role is Role.ARGUMENT and pick.site.types[0].form == "card"
    )
    return all(_count(analysis, before, card) == _count(analysis, after, card) for card in cards)


def _count(analysis: Analysis, position: Position, card: Sequence[int]) -> int:
    table = analysis.notation.table
    if (zone := table.zones.get(card[1])) is None:
        return 0
    first = zone.array.offset + table.holder_of(zone, card[2]) * zone.size
    own = position[first : first + zone.size]
    return own[card[0] - 1] if zone.form == "pile" else own.count(card[0])


def _cause(
    analysis: Analysis, step: Step, later: Step, need: Site, before: Position, after: Position
) -> str | None:
    """The last declaration to change what the need reads. Paying and earning are no news."""
    reads, zones = need_reads(analysis.game, need), analysis.notation.table.zones
    changed = [
        each
        for each in analysis.game.variables
        if each.name in reads and (each.type.form != "number" or each.holder.form == "card")
        if any(
            before[each.array.offset + n] != after[each.array.offset + n]
            for n in range(each.array.size)
        )
    ]
    table = analysis.notation.table
    cards = [p.values for p in later.picks if shows_card(p.site) and len(p.values) > 2]
    owners = {table.owner(zones[card[1]], card[2]) for card in cards if card[1] in zones}
    near = None  # a card of the same owner as the later move's is the likelier cause
    running, mover, writer = [step.entry.name], None, None
    for note in step.notes:
        site = note.site
        if site.role is Role.BEGIN:
            running.append(name := site.rules[0])
            if any(each.name in analysis.influence.writes(name) for each in changed):
                writer = name
        elif site.role is Role.END and len(running) > 1:
            running.pop()
        elif site.role is Role.MOVED:
            for card in (note.values[:3], note.values[3:]):
                read = card[1] in zones and zones[card[1]].name in reads
                if read and _count(analysis, before, card) != _count(analysis, after, card):
                    mover = running[-1]
                    near = mover if table.owner(zones[card[1]], card[2]) in owners else near
    return near or mover or writer
