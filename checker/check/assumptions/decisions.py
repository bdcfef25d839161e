"""Where a file decides something that it cites no text for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ....grammar import tree as t
from ....grammar.core import Role, Site
from ....grammar.model import Game
from ....grammar.walk import Footprints
from ...search.faults.causes import Cause, is_stock

KIND = "assumption"
Form = Literal["rule", "event", "overrides", "otherwise", "if able", "timing", "bound"]


@dataclass(frozen=True, slots=True)
class Decision:
    form: Form
    rule: str
    sites: tuple[Site, ...]  # the marks and needs that show it at work

    @property
    def cause(self) -> Cause:
        return Cause(KIND, self.rule, (self.form,))


def decisions_of(game: Game) -> list[Decision]:
    """`game` is compiled with its switches."""
    code = [node for entry in game.program.entries for node in (*entry.offer, *entry.body)]
    found: dict[tuple[Form, str], list[Site]] = {}
    for site in sorted(Footprints(game.program).of(code).sites, key=lambda site: site.id):
        for key in _decisions_at(game, site):
            found.setdefault(key, []).append(site)
    return [Decision(form, rule, tuple(sites)) for (form, rule), sites in found.items()]


def _decisions_at(game: Game, site: Site) -> list[tuple[Form, str]]:
    rule = game.rules.get(site.rules[0]) if site.rules else None
    if rule is None or rule.builtin or rule.todo:
        return []
    own = not is_stock(rule)
    if site.role is Role.DEFAULT:
        # A cited yes-or-no term says when it holds, and its `otherwise` is only the other side.
        has_cases = bool(game.tree.definitions[rule.name].about(t.Case))
        told = rule.cites and not rule.implied and site.types[-1].form == "flag" and has_cases
        return [("otherwise", rule.name)] * (own and not told)
    if site.role is Role.BEGIN and rule.kind == "event" and site.subject == rule.name:
        return [("event", rule.name)] * (own and rule.implied)
    if site.role is Role.FAILED and site.text == "if able":
        return [("if able", rule.name)] * own
    if site.role not in (Role.APPLIED, Role.NEED) or site.text == "claim":
        return []
    found: list[tuple[Form, str]] = []
    if own and rule.kind == "rule" and (rule.implied or not rule.cites):
        found.append(("overrides" if rule.overrides else "rule", rule.name))
    if isinstance(site.node, t.Trigger) and game.settling is not None:
        found.append(("timing", rule.name))
    return found
