"""Where a file decides something that it cites no text for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ....grammar import tree as t
from ....grammar.core import Role, Site
from ....grammar.model import Game, Rule
from ....grammar.walk import Footprints
from ..faults.causes import Cause, is_stock

KIND = "assumption"
Form = Literal[
    "rule",
    "overrides",
    "event",  # the steps of an event, a phase or a part of setup
    "action",
    "value",  # what a term means
    "otherwise",
    "if able",
    "timing",  # standing rules are not tested before this trigger or event acts
    "wait",  # this standing rule is tested before the move is over
]
_Key = tuple[Form, str]


@dataclass(frozen=True, slots=True)
class Decision:
    form: Form
    rule: str
    sites: tuple[Site, ...]  # the marks and needs that show it at work; with none, any move may

    @property
    def cause(self) -> Cause:
        return Cause(KIND, self.rule, (self.form,))


def decisions_of(game: Game) -> list[Decision]:
    """`game` is compiled with its switches."""
    code = [node for entry in game.program.entries for node in (*entry.offer, *entry.body)]
    sites = sorted(Footprints(game.program).of(code).sites, key=lambda site: site.id)
    reader = _Reader(game)
    found: dict[_Key, list[Site]] = {}
    for site in sites:
        for key in reader.at(site):
            found.setdefault(key, []).append(site)
    for item in game.tree.of_kind("rule"):
        # A rule that only orders or skips things leaves no mark of its own.
        if any(isinstance(each, t.OrderChosen | t.Skip | t.Directive) for each in item.clauses):
            for key in reader.whole_rule(item.rule):
                found.setdefault(key, [])
    return [Decision(form, rule, tuple(sites)) for (form, rule), sites in found.items()]


def is_open_to_timing(game: Game, watcher: str) -> bool:
    """Whether no clause says when this standing rule is tested."""
    urgent = (each.rule.name for each in game.tree.directives("interrupts other events"))
    waits = game.tree.directives("triggers wait for the end of the move")
    return not waits and watcher not in urgent


class _Reader:
    def __init__(self, game: Game) -> None:
        self._game, self._definitions = game, game.tree.definitions
        self._has_a_text = any(rule.cites for rule in game.rules.values())
        needs = (each for clause in game.tree.nodes(t.Needs) for each in clause.conditions)
        self._wanted = {pair for need in needs for pair in self._flags_in(need, True)}
        watchers = game.tree.nodes(t.Watcher)
        self._timed = any(is_open_to_timing(game, each.rule.name) for each in watchers)

    def at(self, site: Site) -> Iterator[_Key]:
        rules = [self._game.rules[name] for name in site.rules if name in self._game.rules]
        if not rules or rules[0].builtin or rules[0].todo:
            return
        rule = rules[0]
        if self._timed:
            yield from self._timing(site, rule)
        if site.role is Role.DEFEATED:
            yield from (key for principle in rules[2:] for key in self.whole_rule(principle))
            if len(rules) == 2 and self._is_a_free_choice(site, rules[1], rule):
                yield "overrides", rules[1].name
        elif site.role in (Role.APPLIED, Role.NEED) and site.text != "claim":
            yield from self.whole_rule(rule)
        if not is_stock(rule) and (form := self._form(site, self._definitions[rule.name])):
            yield form, rule.name

    def whole_rule(self, rule: Rule) -> Iterator[_Key]:
        if rule.kind == "rule" and not (_is_printed(rule) or is_stock(rule) or rule.builtin):
            yield "overrides" if rule.overrides else "rule", rule.name

    def _timing(self, site: Site, rule: Rule) -> Iterator[_Key]:
        if site.role is Role.APPLIED and isinstance(site.node, t.Watcher):
            if is_open_to_timing(self._game, rule.name):
                yield "wait", rule.name
        elif (site.role is Role.APPLIED and isinstance(site.node, t.Trigger)) or (
            site.role is Role.RAISED and rule.kind == "event"
        ):
            yield "timing", rule.name

    def _form(self, site: Site, item: t.Definition) -> Form | None:
        rule = item.rule
        # Where nothing is cited, the whole game would be listed.
        invented = rule.implied or (self._has_a_text and not rule.cites)
        if site.role is Role.DEFAULT:
            return None if self._is_the_other_side(item) else "otherwise"
        if site.role is Role.FAILED and site.text == "if able":
            return "if able"
        if site.role is Role.APPLIED and item.kind == "term" and isinstance(site.node, t.Case):
            # A term that is worked out from others is only a name, unless it is marked.
            fixed = isinstance(site.node.value, t.Constant) and site.node.form in ("means", "value")
            return "value" if rule.implied or (invented and fixed) else None
        if site.role is not Role.BEGIN or not invented:
            return None
        if item.kind == "action":
            only_passes = all(_ends_a_period(step) for step in item.body)
            return None if only_passes else "action"
        if item.kind == "event" and rule.implied:
            # With no steps and no rule about it, it is there to let something come to nothing.
            if all(step.text == "nothing" for step in item.body):
                return None if item.said else "if able"
            return "event"
        return "event" if item.kind in ("setup", "phase") else None

    def _is_the_other_side(self, term: t.Definition) -> bool:
        """Whether its `otherwise` only says where its cases stop."""
        cases, default = term.about(t.Case), _default(term)
        if not cases or not term.result:
            return False
        if term.result.form != "flag":
            return default == 0 and term.result.form == "number" and _is_printed(term.rule)
        printed = [each for each in cases if _is_printed(each.rule.rule)]
        if _is_printed(term.rule) or any(each.rule.reading for each in cases):
            return True
        if not printed:  # then any rule with a case is a decision itself
            return any(each.rule is not term for each in cases)
        # What the text does not forbid is allowed.
        forbids = any(each.form == ("no" if default else "yes") for each in printed)
        only_allows = {holds for name, holds in self._wanted if name == term.name} == {default}
        return forbids and only_allows

    def _flags_in(self, node: t.Expression | None, holds: bool) -> Iterator[tuple[str, bool]]:
        """Each term in a need, with the value that helps to meet it."""
        match node:
            case t.Not():
                yield from self._flags_in(node.operand, not holds)
            case t.And() | t.Or():
                yield from (pair for each in node.operands for pair in self._flags_in(each, holds))
            case t.Quantified(word="some" | "no"):
                for part in (node.binder.condition, node.body):
                    yield from self._flags_in(part, holds == (node.word == "some"))
            case t.Call():
                yield node.term.name, holds
                for case in self._definitions[node.term.name].about(t.Case):
                    yield from self._flags_in(case.value if case.form == "means" else None, holds)

    def _is_a_free_choice(self, site: Site, winner: Rule, loser: Rule) -> bool:
        """Whether two printed rules overlap, and nothing in them makes the winner an exception."""
        texts = [{cite.rpartition(":")[0] for cite in each.cites} for each in (winner, loser)]
        if not (winner.kind == "rule" and _is_printed(winner) and _is_printed(loser)):
            return False
        if is_stock(winner) or set(winner.cites) & set(loser.cites) or texts[0] != texts[1]:
            return False
        subject = self._definitions[site.subject]
        ours, theirs = (
            [each for each in subject.said if each.rule.name == rule.name]
            for rule in (winner, loser)
        )
        if any(_tests(wide) <= _tests(narrow) for wide in theirs for narrow in ours):
            return False
        # A case that gives the usual value, and overrides one rule, is there for nothing else.
        usual = _default(subject) if len(winner.overrides) == 1 else None
        cases = (each for each in ours if isinstance(each, t.Case))
        if any(usual is None or _constant(each) != usual for each in cases):
            return True
        triggers = [each for each in (*ours, *theirs) if isinstance(each, t.Trigger)]
        return {each.timing for each in triggers} == {"instead"}


def _is_printed(rule: Rule) -> bool:
    return bool(rule.cites) and not rule.implied


def _ends_a_period(step: t.Node) -> bool:
    return isinstance(step, t.Control) and step.word in ("end turn", "end phase")


def _constant(clause: t.Case | t.Otherwise) -> int | None:
    return clause.value.value if isinstance(clause.value, t.Constant) else None


def _default(term: t.Definition) -> int | None:
    return next(map(_constant, term.about(t.Otherwise)), None)


def _tests(clause: t.Clause) -> set[str]:
    """The parts of its condition, as written."""
    slots = clause.pattern.slots if clause.pattern else ()
    tests = clause.when.operands if isinstance(clause.when, t.And) else (clause.when,)
    parts = (*tests, *(part for slot in slots for part in (slot.equals, slot.implied)))
    return {part.text for part in parts if part}
