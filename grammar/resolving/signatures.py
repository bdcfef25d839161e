"""The parameters of terms, events and actions, and the patterns that speak of them."""

from __future__ import annotations

from .. import tree as t
from ..errors import RulesError, did_you_mean, error
from ..syntax import Node
from ..types import CARD, Type
from . import constants, domains, traits, words
from .context import Names, Resolver, comparable

_PARAMETERS = ("flag", "number", "player", "enum", "card", "cards", "ability")
_RESULTS = ("flag", "number", "player", "enum", "card", "cards")


def sign(r: Resolver, item: t.Definition) -> t.Definition:
    """Gives it its parameters. An action's are resolved when first asked for, as they may need
    those of another."""
    if item in r.signed and r.signed[item] is None:
        message = f"the parameters of `{item.name}` depend on the action itself"
        raise error(
            "cycle", message, item.where, "ask `could` in its `needs`, or of another action"
        )
    if item not in r.signed:
        r.signed[item] = None
        with r.reporting():
            if item.kind == "action":
                _sign_action(r, item)
            else:
                _sign_plainly(r, item)
            r.signed[item] = True
        r.signed[item] = bool(r.signed[item])
    return r.sound(item)


def _add_parameter(item: t.Definition, name: t.Name) -> None:
    if any(each.name == name.name for each in item.parameters):
        message = f"two parameters are called `{name.name}`"
        raise error("duplicate", message, name.where, "rename one")
    item.parameters += (name,)


def _sign_plainly(r: Resolver, item: t.Definition) -> None:
    for parameter in (p for listed in item.source.each("parameters") for p in listed.parts if p):
        word, written, zone = parameter.parts
        if zone and zone.text not in r.tree.zones:
            fix = did_you_mean(zone.text, r.tree.zones, "name a zone")
            raise error("name", f"there is no zone called `{zone.text}`", zone.where, fix)
        name = r.name(word, constants.read_type(r, written, _PARAMETERS))
        name.zone = r.use(zone, r.tree.zones[zone.text]).name if zone else ""
        _add_parameter(item, name)
    if item.kind == "term":
        item.result = constants.read_type(r, item.source.parts[2], _RESULTS)


def _sign_action(r: Resolver, action: t.Definition) -> None:
    names = answered(r, action, own=False)
    for node in (each for listed in action.source.each("binders") for each in listed.parts if each):
        binder, names = domains.binder(r, node, names, may_group=True)
        if isinstance(binder.domain, t.Waiting) and (action.binders or not action.response):
            message = "only the first parameter of a response can say which action it answers"
            raise error("type", message, node.where, "put it first, and write `in response`")
        action.binders += (binder,)
        _add_parameter(action, names.known[binder.name.name])


def answered(r: Resolver, action: t.Definition, own: bool) -> Names:
    """Resolves what it is in response to: other actions, or with `own` the action itself."""
    waiters = [each.name for each in r.tree.of_kind("action") if r.book.lines(each, "wait")]
    for line in r.book.lines(action, "in_response"):
        action.response = action.response or line
        action.answers_any |= not line.parts
        for node in line.parts:
            word = node.parts[0]
            if word.text not in waiters:
                fix = did_you_mean(word.text, waiters, f"put `wait for responses` in `{word.text}`")
                message = f"no action called `{word.text}` waits for responses"
                raise error("name", message, word.where, fix)
            other = r.tree.definitions[word.text]
            if (other is action) == own:
                other = sign(r, other) if any(node.parts[1:]) else other
                action.answers += (pattern(r, node, other, action.source, Names()),)
        if not waiters:
            raise nothing_waits(line)
    known: dict[str, t.Name] = {}
    for each in action.answers:
        for name in (slot.name for slot in each.slots if slot.name):
            first = known.setdefault(name.name, name)
            comparable(name.type, first.type, each.source)
            first.origins += [origin for origin in name.origins if origin not in first.origins]
    return Names(known, action)


def nothing_waits(node: Node) -> RulesError:
    fix = "put `wait for responses` in the action that can be answered"
    return error("name", "no action ever waits for responses", node.where, fix)


def action_named(r: Resolver, word: Node) -> t.Definition:
    action = r.book.subject(word.text, "action")
    if action is None:
        known = [each.name for each in r.tree.of_kind("action")]
        fix = did_you_mean(word.text, known, "name an action")
        raise error("name", f"there is no action called `{word.line}`", word.where, fix)
    return sign(r, action)


def pattern(r: Resolver, node: Node, subject: t.Definition, whole: Node, names: Names) -> t.Pattern:
    """`names` are a phrase's: in its patterns, `this` and its blanks ask for their values."""
    word, *parts = (part for part in node.parts if part)
    declared = r.use(word, subject).parameters
    if len(parts) > len(declared):
        fix = f"write `{word.text}({', '.join(each.name for each in declared)})`"
        message = f"`{word.text}` has {len(declared)} argument{'s' * (len(declared) != 1)}"
        raise error("type", message, node.where, fix)
    seen = dict(names.known)
    slots = []
    for part, parameter in zip(parts, declared, strict=False):
        renamed, type = part.text != parameter.name, parameter.type
        if part.text in names and names.known[part.text].type.form == "number":
            fix = "give the argument another name, and compare them after `when` if that is meant"
            raise error("duplicate", f"`{part.text}` is a blank of this phrase", part.where, fix)
        if part.text == "_":
            slots.append(t.Slot(part))
        elif part.text in seen or (renamed and _asks_for_a_value(r, part, type)):
            wanted = r.value(part, Names(seen), type)
            comparable(type, wanted.type, part)
            slots.append(t.Slot(part, equals=wanted))
        else:
            name = seen[part.text] = r.name(part, type, t.Local(part, type, parameter))
            implied = traits.implied_by_name(r, name, part) if renamed else None
            if renamed and not implied:
                _refuse_misspelling(r, part, name, whole)
            slots.append(t.Slot(part, name, implied=implied))
    return t.Pattern(node, subject, tuple(slots))


def _asks_for_a_value(r: Resolver, part: Node, type: Type) -> bool:
    if part.kind != "NAME" or part.text == "me" or words.fixed(r, part, type):
        return True
    return part.text[0].isupper()


def _refuse_misspelling(r: Resolver, part: Node, name: t.Name, whole: Node) -> None:
    """A name with no use is most likely a value, and would otherwise match anything."""
    uses = sum(node.kind == "NAME" and node.text == part.text for node in whole.walk())
    if uses > 1 or len(part.text) <= 2:
        return
    type = name.type
    known = traits.known_traits(r, t.Local(part, type, name)) if type == CARD else type.values
    fix = did_you_mean(part.text, known) if part.text != "card" else ""
    if fix or type.form == "enum":
        message = f"`{part.text}` is not a value, so it would match anything"
        raise error("name", message, part.where, fix or "write `_` for any value")
