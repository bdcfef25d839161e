"""What is fixed before play: the scope, settings, seats, enums and assumed readings."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from ..declared import Setting
from ..errors import NOWHERE, Location, Problem, RulesError, did_you_mean, error
from ..syntax import Node
from ..types import Type
from . import constants, names
from .context import Resolver

MAX_SEATS = 26
MAX_CHOICES = 1000  # of a setting or an enum

_PLAYERS = (
    "Ann Bob Cat Dan Eve Fay Gus Hal Ivy Jon Kim Lee Max Ned Oli Pam Quin Ray Sue Tom Uma Vic Wes "
    "Xan Yul Zoe"
)


def scope_lines(r: Resolver, word: str) -> list[Node]:
    """The chosen scope's lines that start with `word`."""
    scopes = {each.node.parts[0].text: each.node for each in r.book.declared("scope")}
    lines = scopes[r.tree.options.scope].each("notation") if r.tree.options.scope else []
    return [line for line in lines if line.parts[0].text == word]


def declare_fixed(r: Resolver) -> None:
    _choose_scope(r)
    _declare_settings(r)
    _declare_enums(r)
    worded = [type for type in map(names.type_of, r.tree.settings.values()) if type.form == "enum"]
    r.worded = list(r.tree.enums.values())
    _declare_ambiguities(r)
    r.worded += worded


def _choose_scope(r: Resolver) -> None:
    scopes = {each.node.parts[0].text: each for each in r.book.declared("scope")}
    name = r.tree.options.scope
    if name is not None:
        if name not in scopes:
            fix = did_you_mean(name, scopes, f"its scopes are: {', '.join(scopes) or 'none'}")
            raise error("option", f"{r.game} has no scope `{name}`", fix=fix)
        r.book.add_scope(scopes[name])


def _pairs(r: Resolver, word: str) -> Iterator[tuple[str, str, Location]]:
    for line in scope_lines(r, word):
        for part in re.split("[,;]", line.text):
            pair = re.fullmatch(r" *(\w+) *= *(-?\w+) *", part)
            if not pair:
                fix = f"write `{word} name = value`"
                raise error("syntax", f"`{part.strip()}` is not understood", line.where, fix)
            yield pair[1], pair[2], line.where


def _declare_settings(r: Resolver) -> None:
    chosen = {name: (value, where) for name, value, where in _pairs(r, "set")}
    chosen |= {name: (str(value), NOWHERE) for name, value in r.tree.options.settings}
    latest = {each.node.parts[0].text: each for each in r.book.declared("setting")}
    if "players" not in latest:
        r.tree.settings["players"] = Setting("players", 2, 2, (2,))
    for name, declaration in latest.items():
        if name not in r.book.repealed:
            with r.reporting(node := declaration.node):
                r.symbol("setting", name, node.parts[0].where)
                r.book.add_cited(name, node, node.each("CITE"), declaration.game)
                r.tree.settings[name] = _setting(r, node)
                if name in chosen:
                    r.tree.settings[name] = _set(r.tree.settings[name], *chosen[name])
    if "players" not in r.tree.settings or r.doubtful & chosen.keys() - r.tree.settings.keys():
        raise RulesError
    for name, (value, where) in chosen.items():
        if name not in r.tree.settings:
            fix = did_you_mean(
                name, r.tree.settings, f"its settings are: {', '.join(r.tree.settings)}"
            )
            raise error("option", f"{r.game} has no setting `{name}`", where, fix)
        _set(r.tree.settings[name], value, where)
    _declare_seats(r, latest["players"].node.where if "players" in latest else NOWHERE)


def _setting(r: Resolver, node: Node) -> Setting:
    name, usual, allowed, _ = node.parts
    choices: tuple[int | str, ...]
    if allowed.kind == "span":
        low, high = (constants.whole_number(r, bound) for bound in allowed.parts)
        if high - low >= MAX_CHOICES:
            message = f"a setting has at most {MAX_CHOICES} values"
            raise error("limit", message, allowed.where, "narrow the range")
        choices = tuple(range(low, high + 1))
    else:
        choices = allowed.strings()
    default = next((choice for choice in choices if str(choice) == usual.text), None)
    if default is None:
        message = f"`{usual.text}` is not among the values of `{name.text}`"
        raise error("type", message, usual.where, f"use one of {allowed.line}")
    return Setting(name.text, default, default, choices)


def _set(setting: Setting, value: str, where: Location) -> Setting:
    choices = setting.choices
    for choice in choices:
        if str(choice).casefold() == value.strip().casefold():
            return Setting(setting.name, choice, setting.default, choices, chosen=True)
    numeric = isinstance(choices[0], int) and len(choices) > 2
    listed = f"{choices[0]} to {choices[-1]}" if numeric else " or ".join(map(str, choices))
    raise error("option", f"`{setting.name}` cannot be {value}", where, f"it may be {listed}")


def _declare_seats(r: Resolver, where: Location) -> None:
    players = r.tree.settings["players"].value
    added = [d for d in r.book.declared("seat") if d.node.parts[0].text not in r.book.repealed]
    extra = list(dict.fromkeys(each.node.parts[0].text for each in added))
    if not isinstance(players, int) or not 1 <= players <= MAX_SEATS - len(extra):
        message = f"a game has from 1 player to {MAX_SEATS} seats"
        raise error("limit", message, where, "write it as `setting players = 2 in 2..4`")
    for each in added:
        r.symbol("seat", each.node.parts[0].text, each.node.parts[0].where)
        r.book.add_cited(each.node.parts[0].text, each.node, each.node.each("CITE"), each.game)
    r.tree.players = players
    r.tree.seats = (*[name for name in _PLAYERS.split() if name not in extra][:players], *extra)


def _declare_enums(r: Resolver) -> None:
    for declaration in r.book.declared("enum", "grid", "row"):
        with r.reporting(node := declaration.node):
            name = node.parts[0].text
            r.symbol("enum", name, node.parts[0].where)
            for word in node.parts[2].parts if node.kind == "enum" else ():
                r.symbol("value", word.text, word.where, name)
            r.book.add_cited(name, node, node.each("CITE"), declaration.game)
            earlier = r.tree.enums[name].values if name in r.tree.enums else ()
            values = node.parts[2].strings() if node.kind == "enum" else _places(r, node)
            for word in {"yes", "no", "none"}.intersection(values):
                message = f"`{word}` is a word of the language, and cannot be a value"
                raise error("duplicate", message, node.where, f"call it `{word}_{name.lower()}`")
            r.tree.enums[name] = Type("enum", name, tuple(dict.fromkeys((*earlier, *values))))


def _places(r: Resolver, node: Node) -> tuple[str, ...]:
    name = node.parts[0].text
    width, height = [*(constants.whole_number(r, size) for size in node.parts[1:]), 1][:2]
    if (
        min(width, height) < 1
        or width * height > MAX_CHOICES
        or (node.kind == "grid" and width > 26)
    ):
        message = f"a row or grid has from 1 to {MAX_CHOICES} places, and a grid 26 columns at most"
        raise error("limit", message, node.where, "give it another size")
    r.tree.widths[name] = width
    if node.kind == "row":
        return tuple(f"{name.lower()}{n + 1}" for n in range(width))
    return tuple(f"{x}{y + 1}" for y in range(height) for x in string.ascii_lowercase[:width])


def _declare_ambiguities(r: Resolver) -> None:
    book, tree = r.book, r.tree
    assumed = {
        each.node.parts[0].text: (each.node.parts[1].text, each.node.where)
        for each in book.declared("assume")
        if each.node.parts[0].text not in book.successors
    }
    assumed |= {name: (value, where) for name, value, where in _pairs(r, "assume")}
    assumed |= {name: (value, NOWHERE) for name, value in tree.options.assume}
    known = tree.of_kind("ambiguity")
    for item in known:
        picked, where = assumed.pop(item.name, (None, NOWHERE))
        written = {node.parts[0].text: node for node in book.bodies[item]}
        if picked is not None and picked not in written:
            fix = did_you_mean(picked, written, f"its readings are {', '.join(written)}")
            r.report(Problem("option", f"`{item.name}` has no reading `{picked}`", where, fix))
        elif picked:
            tree.assumed[item.name] = picked
        excluded = [
            name
            for name, node in written.items()
            if node.parts[1].each("excluded") and name != picked
        ]
        if len(written) < 2 or len(excluded) == len(written):
            fix = "give it two readings or more, or make it a rule"
            raise error("syntax", f"`{item.name}` has no second reading", item.where, fix)
        item.readings = tuple(name for name in written if name not in excluded)
        item.result = Type("enum", item.name, (*item.readings, *excluded))
        r.worded.append(item.result)
        for name, node in written.items():
            full = f"{item.name}.{name}"
            r.symbol("value", name, node.parts[0].where, item.name)
            if name in excluded:
                book.items.pop(full, None)
                book.successors[full] = None
            else:
                book.items[full].reading = item.name, item.readings.index(name)
    for name, (_, where) in assumed.items():
        listed = [each.name for each in known]
        fix = did_you_mean(name, listed, f"its ambiguities are: {', '.join(listed) or 'none'}")
        r.report(Problem("option", f"{r.game} has no ambiguity `{name}`", where, fix))
