"""The periods and phases that rules name."""

from __future__ import annotations

from ..declared import Holder
from ..errors import did_you_mean, error
from ..syntax import Node
from .context import Resolver


def period(r: Resolver, node: Node, holder: Holder) -> str:
    """Such as "turn" or "own turn", from an `until` or `once` node."""
    name, tree = node.each("NAME")[0], r.tree
    end = r.book.subject(f"{name.text}_ends", "event") or r.book.subject(name.text, "phase")
    if not end:
        events = [each.name for each in tree.of_kind("event") if each.name.endswith("_ends")]
        known = [each.removesuffix("_ends") for each in events]
        known += [each.name for each in tree.of_kind("phase")]
        fix = did_you_mean(name.text, known, f"declare `event {name.text}_ends`, and raise it")
        raise error("name", f"nothing says when a `{name.text}` ends", name.where, fix)
    if end.kind == "phase":
        r.use(name, end)
    if not node.each("OWN"):
        return name.text
    if (tree.zones[holder.name].holder if holder.form == "card" else holder).form != "player":
        message = "only what a player has can last until the end of its own " + name.text
        raise error("type", message, node.where, "leave out `own`")
    return f"own {name.text}"


def phase_named(r: Resolver, word: Node) -> str:
    name, phases = r.book.current(word.text), r.tree.phases
    if name is None or name not in phases:
        fix = did_you_mean(word.text, phases, f"declare it: `phase {word.text}`")
        raise error("name", f"there is no phase called `{word.text}`", word.where, fix)
    if phase := r.book.subject(name, "phase"):
        r.use(word, phase)
    return name
