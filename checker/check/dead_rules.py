"""Which rules and actions could be dead, and what would show that they are not."""

from __future__ import annotations

from ...grammar.core import Role, Site
from ...grammar.model import Game, Rule
from ...grammar.rulebook import ERRATA_FILE
from ...grammar.walk import Footprints
from ..search.faults.causes import Cause, is_stock
from .variant import Variant


def dead_rule(name: str) -> Cause:
    return Cause("dead", name, (name,))


def dead_card(name: str) -> Cause:
    return Cause("dead", name)


EVERY_CARD = dead_card("")  # unsettled where a search did not see which cards are used


def signs_of_life(variant: Variant) -> dict[Cause, list[Site]]:
    """For each of the game's own rules and actions, the marks that show it at work."""
    game = variant.game
    signs: dict[str, list[Site]] = {
        rule.name: [] for rule in game.rules.values() if _own(game, rule)
    }
    mute = set(signs)
    for site in variant.sites:
        mute -= set(site.rules)
        for name in _at_work(game, site):
            if name in signs:
                signs[name].append(site)
    idle = mute & _for_play(game)
    idle |= {site.rules[0] for site in variant.sites_of(Role.DEFEATED)}
    return {dead_rule(name): sites for name, sites in signs.items() if sites or name in idle}


def _own(game: Game, rule: Rule) -> bool:
    """Stock rules and those of a base game need not all be used, nor those of another reading."""
    if rule.kind not in ("rule", "action") or rule.builtin or rule.todo:
        return False
    if any(name in rule.mentions for name, each in game.ambiguities.items() if each.assumed):
        return False
    files = {d.node.where.file for d in game.rulebook.declarations if d.game == game.id}
    return rule.where.file in files and not is_stock(rule)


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
