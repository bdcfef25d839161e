"""Which rules, actions and cards could be dead, and what would show that they are not."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ... import rules as shipped
from ...grammar import core
from ...grammar.core import Role, Site, Space
from ...grammar.model import Game, Rule
from ...grammar.rulebook import ERRATA_FILE
from ...grammar.walk import Footprints, nodes
from ..engine.interpreter import Step
from ..search.faults.causes import Cause
from .table import Table

_COMPARES = re.compile(r"[<>]|\bis (at least|at most|between)\b")


def dead_rule(name: str) -> Cause:
    return Cause("dead", name, (name,))


def dead_card(name: str) -> Cause:
    return Cause("dead", name)


EVERY_CARD = dead_card("")  # unsettled where a search did not see which cards are used


def signs_of_life(table: Table) -> dict[Cause, list[Site]]:
    """For each of the game's own rules and actions, the marks that show it at work."""
    game = table.game
    signs: dict[str, list[Site]] = {
        rule.name: [] for rule in game.rules.values() if _own(game, rule)
    }
    mute = set(signs)
    for site in table.sites:
        mute -= set(site.rules)
        for name in _at_work(game, site):
            if name in signs:
                signs[name].append(site)
    idle = mute & _for_play(game)
    idle |= {site.rules[0] for site in table.sites_of(Role.DEFEATED)}
    return {dead_rule(name): sites for name, sites in signs.items() if sites or name in idle}


def _own(game: Game, rule: Rule) -> bool:
    """Stock rules and those of a base game need not all be used, nor those of another reading."""
    if rule.kind not in ("rule", "action") or rule.builtin or rule.todo:
        return False
    if any(name in rule.mentions for name, each in game.ambiguities.items() if each.assumed):
        return False
    files = {d.node.where.file for d in game.rulebook.declarations if d.game == game.id}
    return rule.where.file in files and not _stock(rule)


def _stock(rule: Rule) -> bool:
    return Path(rule.where.file).parent == Path(shipped.__file__).with_name("stock")


def _at_work(game: Game, site: Site) -> tuple[str, ...]:
    if site.role is Role.RAISED:
        return (site.subject,)
    if site.role is Role.DEFEATED:
        # A repair may well override a printed rule wherever it applies.
        repaired = game.rules[site.rules[1]].where.file.endswith(ERRATA_FILE)
        return site.rules if repaired else site.rules[2:]
    if site.role in (Role.APPLIED, Role.BEGIN, Role.NEED, Role.FAULT):
        rules = site.rules if site.role is Role.FAULT else site.rules[:1]
        return tuple(name for name in rules if game.rules[name].kind != "action")
    return ()


def _for_play(game: Game) -> set[str]:
    """The rules with a clause for an event, or a term that no question is meant to ask about."""
    asked = " ".join(line.text for ruling in game.rulings for line in ruling.lines)
    deck_sites = Footprints(game.program).of(game.deck_rules.offer).sites if game.deck_rules else ()
    exempt = {name for site in deck_sites for name in site.rules}
    found = {name for name, rule in game.rules.items() if rule.kind == "action"}
    for signature in game.signatures.values():
        queried = signature.kind == "term" and (signature.reads or signature.name in asked)
        (exempt if queried else found).update(signature.rules)
    return found - exempt


class CardUse:
    """Which cards have been named in a move, and which only turned away by the state of play."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.used: set[str] = set()
        self.refused: dict[str, set[str]] = {}  # card -> the rules whose needs it failed
        footprints = Footprints(game.program)
        needs = (n for e in game.program.entries for n in nodes(e.offer) if type(n) is core.Require)
        # A need that only asks what sort of card it is, is a ban, and is meant.
        self._conditional = {
            need.site
            for need in needs
            if _COMPARES.search(need.site.text)
            or any(array.space is Space.POSITION for array in footprints.of([need]).reads)
        }

    def see(self, step: Step) -> None:
        if step.position is not None:
            self.used.update(self._named(step, (Role.ARGUMENT, Role.PLAYER)))
        elif step.refusals and step.refusals[0] in self._conditional:
            for name in self._named(step, (Role.ARGUMENT,))[-1:]:
                self.refused.setdefault(name, set()).update(step.refusals[0].rules)

    def _named(self, step: Step, roles: Iterable[Role]) -> list[str]:
        return [
            self._game.cards[pick.values[0] - 1].name
            for pick in step.picks
            if pick.site.role in roles and names_a_card(pick.site) and pick.values[0]
        ]


def names_a_card(site: Site) -> bool:
    return bool(site.types) and site.types[0].form in ("card", "kind")
