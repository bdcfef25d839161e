"""Where one move changes what is allowed next in the same turn."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ...grammar.core import Entry, Position, Role, Site
from ..engine.interpreter import Choice, Step
from .keyword_meetings import Wanted
from .lab import Lab
from .meeting import Key, Meeting, Relation
from .rule_meetings import agreeing, refusers
from .trials import Outcome, cost

_OFFERS = 40  # of each action that are compared


def sequel_meetings(
    lab: Lab, before: Position, step: Step, both: Outcome, wanted: Wanted, only: str = ""
) -> Iterator[Meeting]:
    """`only` names the one later action that is of interest."""
    after = step.position
    if after is None or both.waited or any(before[cell] != after[cell] for cell in lab.clock):
        return
    enabled = lab.interpreter.entries(before)
    for entry in lab.interpreter.entries(after):
        if entry not in lab.offers or entry not in enabled or only not in ("", entry.name):
            continue
        was, now = _offers(lab, before, entry), _offers(lab, after, entry)
        found: set[Key] = set()
        for arguments, old in was.items():
            new = now.get(arguments)
            if new is None or len(old.refusals + new.refusals) != 1:
                continue
            (need,) = old.refusals + new.refusals
            if (new.refusals and entry is step.entry) or not _same_cards(lab, old, before, after):
                continue  # an action that uses up its own chance
            if (cause := _cause(lab, step, old, need, before, after)) is None:
                continue
            old = lab.trials.follow(before, old, entry)
            new = lab.trials.follow(after, new, entry)
            relation: Relation = "opens" if old.refusals else "closes"
            rules = refusers(old if old.refusals else new)
            rules = [rule for rule in rules if rule in lab.graph.neighbours]
            twins = agreeing(
                Outcome((old if old.refusals else new,), frozenset()), lab.graph.neighbours
            )
            named = twins.get(rules[0], (rules[0],)) if rules else (entry.name,)
            key = Key("moves", relation, (cause,), named, (entry.name,))
            if key not in found and new.cut is None and wanted(key.first, key.second):
                found.add(key)
                yield Meeting(key, both, sequel=(old, new))


def _offers(lab: Lab, position: Position, entry: Entry) -> dict[object, Step]:
    """By arguments: the path that comes nearest to being allowed."""
    paths = lab.interpreter.successors(
        position, lab.offers[entry], narrow=_plainest, refused=True, all_needs=True
    )
    offers: dict[object, Step] = {}
    for step in itertools.islice(paths, _OFFERS):
        lab.trials.work += cost(step)
        if any(site.role is not Role.NEED for site in step.refusals) or step.cut is not None:
            continue
        arguments = tuple(
            lab.trials.gist(p, p.values) for p in step.picks if p.site.role is Role.ARGUMENT
        )
        if arguments not in offers or len(step.refusals) < len(offers[arguments].refusals):
            offers[arguments] = step
    return offers


def _plainest(choice: Choice) -> list[int]:
    site = choice.site
    one_will_do = site.role is not Role.ARGUMENT or site.group or site.types[0].form == "number"
    return choice.options[:1] if one_will_do else choice.options


def _same_cards(lab: Lab, offer: Step, before: Position, after: Position) -> bool:
    """Whether its cards are the same ones in both, and not just copies of them."""
    cards = (
        pick.values
        for pick in offer.picks
        if pick.site.role is Role.ARGUMENT and pick.site.types[0].form == "card"
    )
    return all(_count(lab, before, card) == _count(lab, after, card) for card in cards)


def _count(lab: Lab, position: Position, card: Sequence[int]) -> int:
    table = lab.notation.table
    if (zone := table.zones.get(card[1])) is None:
        return 0
    first = zone.array.offset + table.holder_of(zone, card[2]) * zone.size
    own = position[first : first + zone.size]
    return own[card[0] - 1] if zone.form == "pile" else own.count(card[0])


def _cause(
    lab: Lab, step: Step, later: Step, need: Site, before: Position, after: Position
) -> str | None:
    """The last declaration to change what the need reads. Paying and earning are no news."""
    reads, zones = lab.graph.need_reads.get(need, set()), lab.notation.table.zones
    changed = [
        each
        for each in lab.game.variables
        if each.array in reads and (each.type.form != "number" or each.holder.form == "card")
        if any(
            before[each.array.offset + n] != after[each.array.offset + n]
            for n in range(each.array.size)
        )
    ]
    table = lab.notation.table
    cards = [p.values for p in later.picks if p.site.types and p.site.types[0].form == "card"]
    owners = {table.owner(zones[card[1]], card[2]) for card in cards if card[1] in zones}
    near = None  # a card of the same owner as the later move's is the likelier cause
    running, mover, writer = [step.entry.name], None, None
    for note in step.notes:
        site = note.site
        if site.role is Role.BEGIN:
            running.append(name := site.rules[0])
            rule, writes = lab.game.rules[name], lab.graph.writes.get(name, ())
            if any(each.array in writes and each.name in rule.mentions for each in changed):
                writer = name
        elif site.role is Role.END and len(running) > 1:
            running.pop()
        elif site.role is Role.MOVED:
            for card in (note.values[:3], note.values[3:]):
                read = card[1] in zones and zones[card[1]].array in reads
                if read and _count(lab, before, card) != _count(lab, after, card):
                    mover = running[-1]
                    near = mover if table.owner(zones[card[1]], card[2]) in owners else near
    return near or mover or writer
