"""The expressions whose outcome others get to see, or have to take on trust."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from . import expressions as e
from . import statements as s
from .base import Node
from .definitions import Clause, Definition, Needs, Skip, Trigger, Watcher
from .whole import Tree

# `shows`: its outcome can be seen. `obliges`: a player must act on it. `allows`: it is a need.
Manner = Literal["shows", "obliges", "allows"]


@dataclass(frozen=True, slots=True)
class Telling:
    manner: Manner
    rule: str
    subject: str
    step: Node


def tellings(tree: Tree) -> dict[Node, Telling]:
    """By expression, or by the binder of the copies for a trigger on a hidden card."""
    hidden = {name for name, zone in tree.zones.items() if zone.seen_by != "all"}
    found: dict[Node, Telling] = {}

    def may_peek(node: Node) -> bool:
        cards = (n for n in node.walk() if isinstance(n, e.Expression) and n.type.form == "card")
        zones = (tree.effects.zones(each) for each in cards)
        return bool(hidden & tree.effects(node).reads.union(*zones))

    for item in tree.definitions.values() if hidden else ():
        for root in item.nodes:
            pattern = root.pattern if isinstance(root, Clause) else None
            subject: Definition = pattern.subject if pattern else item
            for step in root.walk():
                for node, manner in _heads(tree, step, hidden):
                    if node and may_peek(node):
                        found[node] = Telling(manner, item.name, subject.name, step)
    return found


def _heads(tree: Tree, node: Node, hidden: set[str]) -> Iterator[tuple[Node | None, Manner]]:
    match node:
        case s.If() if _can_be_seen(node.then + node.otherwise):
            steps = node.then + node.otherwise
            gives_up = _gives_up(tree, node.condition, steps, hidden)
            shown = [each.subject.type.form for step in steps for each in step.find(s.Reveal)]
            if "cards" not in shown and (gives_up or not shown):
                yield node.condition, "obliges" if gives_up else "shows"
        case s.Choose() if node.binder.group or any(n.find(s.Reveal) for n in node.otherwise or ()):
            return
        case s.ForEach() if not _gives_up(tree, node.binder, node.body, hidden):
            tests = node.binder.implied, node.binder.condition
            yield from ((test, "shows") for test in tests if _can_be_seen(node.body))
        case s.Choose() | s.ForEach() | s.MoveEvery():
            if isinstance(node, s.MoveEvery) or _can_be_seen(node.body):
                yield from (
                    (test, "obliges") for test in (node.binder.implied, node.binder.condition)
                )
        case s.Move(card=e.Quantified(binder=binder)) | s.Remove(card=e.Quantified(binder=binder)):
            yield from ((test, "obliges") for test in (binder.implied, binder.condition))
        case Trigger() if _can_be_seen(node.body) and not any(n.find(s.Reveal) for n in node.body):
            unseen = node.bearer and tree.effects.zones(node.bearer.domain) & hidden
            yield node.bearer if unseen else node.when, "shows"
        case Watcher() if _can_be_seen(node.body):
            yield node.condition, "shows"
        case Needs():
            yield from ((each, "allows") for each in (node.when, *node.conditions))
        case (
            Skip()
            | s.Wait()
            | s.While()
            | s.Repeat()
            | s.Assign()
            | s.Let()
            | s.Raise()
            | s.Control()
        ):
            for each in node.children():
                if isinstance(each, e.Expression) and each.type.form in (
                    "flag",
                    "number",
                    "player",
                    "enum",
                ):
                    yield each, "shows"


def _gives_up(tree: Tree, test: Node, steps: s.Block, hidden: set[str]) -> bool:
    """Whether the steps take cards from a hidden zone that the test looks into."""
    asked = tree.effects(test).reads & hidden
    return any(source in asked for source, _ in tree.effects(*steps).moves)


def _can_be_seen(steps: s.Block) -> bool:
    """Whoever only may do a thing can decline it, and nobody is the wiser."""
    return any(
        not isinstance(step, s.May | s.Reveal | s.Let) and step.text != "nothing" for step in steps
    )
