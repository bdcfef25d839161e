"""What is fixed before play: the scope, settings, seats, enums and assumed readings."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from ..core import Space
from ..errors import NOWHERE, Location, did_you_mean, error
from ..model import Ambiguity, Setting
from ..syntax import Node
from ..types import Type
from . import expressions
from .context import Context

MAX_SEATS = 26
MAX_CHOICES = 1000  # of a setting or an enum

_PLAYERS = (
    "Ann Bob Cat Dan Eve Fay Gus Hal Ivy Jon Kim Lee Max Ned Oli Pam Quin Ray Sue Tom Uma Vic Wes "
    "Xan Yul Zoe"
)


def scope_lines(ctx: Context, word: str) -> list[Node]:
    """The chosen scope's lines that start with `word`."""
    scopes = {each.node.parts[0].text: each.node for each in ctx.book.declared("scope")}
    lines = scopes[ctx.options.scope].each("notation") if ctx.options.scope else []
    return [line for line in lines if line.parts[0].text == word]


def choose_scope(ctx: Context) -> None:
    scopes = {each.node.parts[0].text: each for each in ctx.book.declared("scope")}
    name = ctx.options.scope
    if name is not None:
        if name not in scopes:
            fix = did_you_mean(name, scopes, f"its scopes are: {', '.join(scopes) or 'none'}")
            raise error("option", f"{ctx.rulebook.id} has no scope `{name}`", fix=fix)
        ctx.book.add_scope(scopes[name])


def _pairs(ctx: Context, word: str) -> Iterator[tuple[str, str, Location]]:
    for line in scope_lines(ctx, word):
        for part in re.split("[,;]", line.text):
            pair = re.fullmatch(r" *(\w+) *= *(-?\w+) *", part)
            if not pair:
                fix = f"write `{word} name = value`"
                raise error("syntax", f"`{part.strip()}` is not understood", line.where, fix)
            yield pair[1], pair[2], line.where


def declare_settings(ctx: Context) -> None:
    chosen = {name: (value, where) for name, value, where in _pairs(ctx, "set")}
    chosen |= {name: (str(value), NOWHERE) for name, value in ctx.options.settings}
    latest = {each.node.parts[0].text: each for each in ctx.book.declared("setting")}
    if "players" not in latest:
        ctx.settings["players"] = Setting("players", 2, 2, (2,))
    for name, declaration in latest.items():
        if name not in ctx.book.repealed:
            with ctx.reporting():
                node = declaration.node
                ctx.book.add_cited(name, node, node.each("CITE"), declaration.game)
                ctx.settings[name] = _setting(ctx, node)
                if name in chosen:
                    ctx.settings[name] = _set(ctx.settings[name], *chosen[name])
    ctx.stop_on_problems()
    for name, (value, where) in chosen.items():
        if name not in ctx.settings:
            fix = did_you_mean(name, ctx.settings, f"its settings are: {', '.join(ctx.settings)}")
            raise error("option", f"{ctx.rulebook.id} has no setting `{name}`", where, fix)
        _set(ctx.settings[name], value, where)
    _declare_seats(ctx, latest["players"].node.where if "players" in latest else NOWHERE)


def _setting(ctx: Context, node: Node) -> Setting:
    name, usual, allowed, _ = node.parts
    choices: tuple[int | str, ...]
    if allowed.kind == "span":
        low, high = (expressions.whole_number(ctx, bound) for bound in allowed.parts)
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
            return Setting(setting.name, choice, setting.default, choices)
    numeric = isinstance(choices[0], int) and len(choices) > 2
    listed = f"{choices[0]} to {choices[-1]}" if numeric else " or ".join(map(str, choices))
    raise error("option", f"`{setting.name}` cannot be {value}", where, f"it may be {listed}")


def _declare_seats(ctx: Context, where: Location) -> None:
    players = ctx.settings["players"].value
    added = [d for d in ctx.book.declared("seat") if d.node.parts[0].text not in ctx.book.repealed]
    names = list(dict.fromkeys(each.node.parts[0].text for each in added))
    if not isinstance(players, int) or not 1 <= players <= MAX_SEATS - len(names):
        message = f"a game has from 1 player to {MAX_SEATS} seats"
        raise error("limit", message, where, "write it as `setting players = 2 in 2..4`")
    for each in added:
        ctx.book.add_cited(each.node.parts[0].text, each.node, each.node.each("CITE"), each.game)
    ctx.players = players
    ctx.seats = (*[name for name in _PLAYERS.split() if name not in names][:players], *names)


def declare_enums(ctx: Context) -> None:
    for declaration in ctx.book.declared("enum", "grid", "row"):
        with ctx.reporting():
            node = declaration.node
            name = node.parts[0].text
            ctx.book.add_cited(name, node, node.each("CITE"), declaration.game)
            earlier = ctx.enums[name].values if name in ctx.enums else ()
            values = node.parts[2].strings() if node.kind == "enum" else _places(ctx, node)
            for word in {"yes", "no", "none"}.intersection(values):
                message = f"`{word}` is a word of the language, and cannot be a value"
                raise error("duplicate", message, node.where, f"call it `{word}_{name.lower()}`")
            ctx.enums[name] = Type("enum", name, tuple(dict.fromkeys((*earlier, *values))))


def _places(ctx: Context, node: Node) -> tuple[str, ...]:
    name = node.parts[0].text
    width, height = [*(expressions.whole_number(ctx, size) for size in node.parts[1:]), 1][:2]
    if (
        min(width, height) < 1
        or width * height > MAX_CHOICES
        or (node.kind == "grid" and width > 26)
    ):
        message = f"a row or grid has from 1 to {MAX_CHOICES} places, and a grid 26 columns at most"
        raise error("limit", message, node.where, "give it another size")
    ctx.widths[name] = width
    if node.kind == "row":
        return tuple(f"{name.lower()}{n + 1}" for n in range(width))
    return tuple(f"{x}{y + 1}" for y in range(height) for x in string.ascii_lowercase[:width])


def declare_ambiguities(ctx: Context) -> None:
    book = ctx.book
    assumed = {
        each.node.parts[0].text: (each.node.parts[1].text, each.node.where)
        for each in book.declared("assume")
        if each.node.parts[0].text not in book.successors
    }
    assumed |= {name: (value, where) for name, value, where in _pairs(ctx, "assume")}
    assumed |= {name: (value, NOWHERE) for name, value in ctx.options.assume}
    for item in book.of_kind("ambiguity"):
        readings = tuple(node.parts[0].text for node in item.body)
        picked, where = assumed.pop(item.name, (None, NOWHERE))
        if len(readings) < 2:
            fix = "give it two readings or more, or make it a rule"
            raise error("syntax", f"`{item.name}` has no second reading", item.rule.where, fix)
        if picked is not None and picked not in readings:
            fix = did_you_mean(picked, readings, f"its readings are {', '.join(readings)}")
            raise error("option", f"`{item.name}` has no reading `{picked}`", where, fix)
        first = readings.index(picked) if picked else 0
        last = first if picked else len(readings) - 1
        array = ctx.array(item.name, Space.POSITION, [first], [first], [last])
        ctx.ambiguities[item.name] = Ambiguity(item.name, readings, array, picked)
    for name, (_, where) in assumed.items():
        listed = f"its ambiguities are: {', '.join(ctx.ambiguities) or 'none'}"
        message = f"{ctx.rulebook.id} has no ambiguity `{name}`"
        raise error("option", message, where, did_you_mean(name, ctx.ambiguities, listed))
