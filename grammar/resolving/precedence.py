"""Resolves `overrides`, and refuses orders among rules that are circular or could never matter."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from .. import tree as t
from ..errors import Location, Problem
from ..graphs import cycle_in
from .context import Resolver

_UNDEFEATABLE = ("action_needs", "order_chosen", "claimed")


def check_precedence(r: Resolver) -> None:
    items, overrides = r.tree.definitions, dict[tuple[str, str], Location]()
    for item in items.values():
        named = r.book.named_rules(r.book.marked(item, "overrides"), "override")
        item.rule = replace(item.rule, overrides=tuple(name for name, _ in named))
        for name, word in named:
            overrides[item.name, name] = word.where
            if name == word.text:
                _check_meeting(r, item, r.use(word, items[name]), word.where)
    _refuse_cycle(r, overrides, "overrides")
    before = {}
    for clause in (each for item in items.values() if not item.reading for each in item.clauses):
        if isinstance(clause, t.Directive) and clause.words.startswith("applies"):
            for name, word in zip(clause.names, clause.source.parts[0].parts, strict=False):
                own, first = clause.rule.name, clause.words == "applies before"
                before[(own, name) if first else (name, own)] = word.where
    _refuse_cycle(r, before, "applies before")


def _refuse_cycle(r: Resolver, pairs: Mapping[tuple[str, str], Location], verb: str) -> None:
    if cycle := cycle_in(pairs):
        message = f"these rules go round in a circle: {f' {verb} '.join(cycle)}"
        fix = f"drop one `{verb}`, so that some rule has the last word"
        r.report(Problem("cycle", message, pairs[cycle[0], cycle[1]], fix))


def _subjects(r: Resolver, item: t.Definition) -> set[str]:
    found = {item.name}
    for line in r.book.bodies[item]:
        if line.kind == "phases":
            found.add(t.PHASE_ORDER)
        elif line.kind not in _UNDEFEATABLE:
            found.update(pattern.parts[0].text for pattern in line.each("pattern"))
    return found


def _check_meeting(r: Resolver, winner: t.Definition, loser: t.Definition, at: Location) -> None:
    """An override that could never take effect is a misunderstanding, and is not let pass. But a
    game that is extended may have been corrected since, and a rule of it become a claim."""
    unwritten = winner.rule.todo or loser.rule.todo
    foreign = r.book.games[winner] != r.book.games[loser] or loser.kind == "claim"
    ours, theirs = _subjects(r, winner), _subjects(r, loser)
    misspelt = (ours | theirs) - {*r.tree.definitions, t.PHASE_ORDER}  # reported already
    if not (ours & theirs or unwritten or foreign or misspelt):
        message = f"`{winner.name}` and `{loser.name}` never speak of the same term or event"
        fix = "only cases, modifiers, triggers and replacements can be overridden: "
        fix += "give both rules a case of one term"
        r.report(Problem("override", message, at, fix))
