"""Types the clauses of rules, terms, readings, claims and scopes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .. import tree as t
from ..errors import RulesError, did_you_mean, error
from ..syntax import Node
from ..types import FLAG, described
from . import domains, periods, signatures, statements
from .context import Names, Resolver

CASES = (
    *("case_yes", "case_no", "case_exactly", "case_value"),
    *("case_referee", "case_unstated", "means"),
)
MODIFIERS = ("add", "subtract", "multiply", "divide", "floor", "cap")
_OF_OWN_TERM = ("means", "otherwise", "otherwise_unstated")
_HAPPENINGS = ("event", "action", "phase")
_NAMING_RULES = {
    "only_one": ("only one of", "limit"),
    "applies_before": ("applies before", "order"),
    "applies_after": ("applies after", "order"),
}


def clause(r: Resolver, node: Node, names: Names) -> t.Clause:
    """`names` are those of the clause's own rule: a term's parameters are its own clauses' too."""
    rule, pattern = names.rule, None
    assert rule
    if node.each("pattern") or node.kind in _OF_OWN_TERM:
        pattern = _pattern(r, node, rule, names)
        names = names.bind(*rule.parameters) if pattern.subject is rule else names
        names = names.bind(*(slot.name for slot in pattern.slots if slot.name))
    made = _clause(r, node, rule, names, pattern.subject if pattern else None)
    made.pattern = made.pattern or pattern
    return made


def _pattern(r: Resolver, node: Node, rule: t.Definition, names: Names) -> t.Pattern:
    written = next(iter(node.each("pattern")), None)
    if written is None:
        if rule.kind != "term":
            fix = "move it to the term"
            raise error("syntax", f"only a term can say `{node.line}`", node.where, fix)
        return t.Pattern(node, r.sound(rule))
    name = written.parts[0].text
    wanted = {"action_needs": ("action",), "order_chosen": t.SUBJECTS}.get(node.kind, _HAPPENINGS)
    wanted = ("term",) if node.kind in (*CASES, *MODIFIERS) else wanted
    subject = r.book.subject(name, *wanted)
    if subject is None:
        known = [each.name for each in r.tree.of_kind(*wanted)]
        fix = did_you_mean(name, known, f"declare it: `{wanted[0]} {name}`")
        message = f"there is no {' or '.join(wanted[:2])} called `{name}`"
        if other := r.tree.definitions.get(name):
            message = f"`{name}` is a{'n' * (other.kind[0] in 'ae')} {other.kind}"
            fix = f"name a {wanted[0]} here"
        elif name in r.variables:
            fix = "to change a variable, put the statement under `after …`, or in an event"
        if name in r.doubtful:
            raise RulesError
        raise error("name", message, written.where, fix)
    if node.each("instead") and subject.kind == "phase" and not subject.automatic:
        message = f"`{name}` offers actions, so it cannot be replaced"
        raise error("type", message, written.where, f"write `skip {name}`")
    return signatures.pattern(r, written, signatures.sign(r, subject), node, names)


def _clause(
    r: Resolver, node: Node, rule: t.Definition, names: Names, subject: t.Definition | None
) -> t.Clause:
    parts = node.parts
    match node.kind:
        case kind if subject and kind in (*CASES, "otherwise", "otherwise_unstated"):
            return _case(r, node, rule, names, subject)
        case kind if subject and kind in MODIFIERS:
            return _modifier(r, node, rule, names, subject)
        case "action_needs" | "deck_needs":
            return needs(r, parts[-1], rule, names)
        case "trigger":
            each, names = _each(r, next(iter(node.each("binder")), None), names, *parts[-2:])
            when = r.when(parts[-2], replace(names, may_spend=True))
            body = statements.nested(r, parts[-1], names)
            return t.Trigger(node, rule, parts[1].kind, body, bool(parts[0]), each=each, when=when)
        case "whenever" | "as_long_as":
            each, names = _each(r, parts[1], names, parts[0], parts[2])
            condition = r.flag(parts[0], replace(names, may_spend=True))
            body = statements.nested(r, parts[2], names)
            return t.Watcher(node, rule, condition, body, node.kind == "as_long_as", each=each)
        case "claimed":
            if node.each("instead"):
                message = "a claim is `before` or `after` an event"
                raise error("syntax", message, node.where, "write `before`")
            when = r.when(parts[2], names)
            return t.Claim(node, rule, parts[0].kind, r.flag(parts[-1], names), when=when)
        case "always":
            return t.Claim(node, rule, "always", r.flag(parts[-1], names))
        case "skip":
            return t.Skip(
                node, rule, periods.phase_named(r, parts[0]), when=r.when(parts[1], names)
            )
        case "phases":
            return _phases(r, node, rule, names)
        case "order_chosen":
            return t.OrderChosen(node, rule, r.player(parts[1], names))
        case "principle":
            return _principle(r, node, rule)
    return _directive(r, node, rule)


def needs(r: Resolver, node: Node, rule: t.Definition, names: Names) -> t.Needs:
    conditions, spending = node.parts[0].parts, replace(names, may_spend=True)
    when = r.when(node.parts[1], names)
    return t.Needs(node, rule, tuple(r.flag(each, spending) for each in conditions), when=when)


def _each(
    r: Resolver, node: Node | None, names: Names, *users: Node | None
) -> tuple[tuple[t.Binder, ...], Names]:
    if node is None:
        return (), names
    binder, names = domains.binder(r, node, names, users)
    return (binder,), names


def _case(
    r: Resolver, node: Node, rule: t.Definition, names: Names, term: t.Definition
) -> t.Clause:
    type, parts = term.result, node.parts
    assert type
    if node.kind.startswith("otherwise"):
        if term.about(t.Otherwise):
            message = f"`{term.name}` has two `otherwise` lines"
            raise error("duplicate", message, node.where, "keep one")
        return t.Otherwise(node, rule, r.typed(parts[0], names, type) if parts else None)
    form: Any = node.kind.removeprefix("case_")
    if form in ("yes", "no", "exactly") and type.form != "flag":
        message = f"`{term.name}` is {described(type)}, not a flag"
        raise error("type", message, node.where, f"write `{parts[0].line} = …`")
    when = None if form in ("means", "exactly") else r.when(parts[-1], names)
    if form in ("yes", "no"):
        return t.Case(node, rule, form, t.Constant(node, FLAG, int(form == "yes"), form), when=when)
    written = None if form == "unstated" else parts[form != "means"]
    value = written and r.typed(written, names, type)
    literal = written and written.kind == "NUMBER" and form != "referee" and rule.kind != "scope"
    if literal and isinstance(value, t.Constant) and not type.low <= value.value <= type.high:
        message = f"`{term.name}` runs from {type.low} to {type.high}"
        message += f", so it cannot be {value.value}"
        raise error("type", message, node.where, "widen the term's range")
    return t.Case(node, rule, form, value, when=when)


def _modifier(
    r: Resolver, node: Node, rule: t.Definition, names: Names, term: t.Definition
) -> t.Clause:
    if term.result and term.result.form != "number":
        message = f"`{term.name}` is {described(term.result)}, and only numbers take modifiers"
        raise error("type", message, node.where, "give it a case instead")
    written, when = node.parts[node.kind not in ("add", "subtract")], node.parts[-1]
    floor, cap = (
        r.number(stops[0].parts[0], names) if (stops := node.each(kind)) else None
        for kind in ("down_to", "up_to")
    )
    each, names = _each(r, next(iter(node.each("binder")), None), names, written, when)
    form: Any = node.kind
    return t.Modifier(
        node, rule, form, r.number(written, names), floor, cap, each=each, when=r.when(when, names)
    )


def _phases(r: Resolver, node: Node, rule: t.Definition, names: Names) -> t.Clause:
    """A case of the built-in term whose values are orders, such as `draw_then_main`."""
    words, when = node.parts
    listed = [periods.phase_named(r, word) for word in words.parts]
    if len(set(listed)) < len(listed):
        raise error("duplicate", "a phase is listed twice", words.where, "declare a second phase")
    term, order = r.tree.definitions[t.PHASE_ORDER], "_then_".join(listed)
    assert term.result
    value = t.Constant(words, term.result, term.result.values.index(order), order)
    return t.Case(
        node, rule, "phases", value, pattern=t.Pattern(node, term), when=r.when(when, names)
    )


def _principle(r: Resolver, node: Node, rule: t.Definition) -> t.Clause:
    strong, weak, subjects = node.parts
    tags = {tag for each in r.tree.definitions.values() for tag in each.tags}
    if {strong.text, weak.text} != {"yes", "no"}:
        for name, known in ((strong, tags), (weak, {*tags, "others"})):
            if name.text not in known:
                fix = did_you_mean(name.text, known, f"mark some rule `tagged {name.text}`")
                raise error("name", f"no rule is tagged `{name.text}`", name.where, fix)
    for name in subjects.parts if subjects else ():
        if not (subject := r.book.subject(name.text)):
            fix = did_you_mean(name.text, r.tree.definitions, "name a term or an event")
            raise error("name", f"there is no term `{name.text}`", name.where, fix)
        r.use(name, subject)
    return t.Principle(node, rule, strong.text, weak.text, subjects.strings() if subjects else ())


def _directive(r: Resolver, node: Node, rule: t.Definition) -> t.Clause:
    if node.kind in _NAMING_RULES:
        words, verb = _NAMING_RULES[node.kind]
        named = r.book.named_rules(list(node.parts[0].parts), verb)
        for name, word in named:
            modifies = r.book.lines(r.use(word, r.tree.definitions[name]), *MODIFIERS)
            if node.kind == "only_one" and not modifies and name == word.text:
                fix = "name rules that add to or multiply an amount"
                raise error("type", f"`{name}` modifies nothing", word.where, fix)
        return t.Directive(node, rule, words, tuple(name for name, _ in named))
    if node.kind == "affects":
        if not rule.rule.todo:
            message = "only a rule that is not written yet `affects` things"
            raise error("syntax", message, node.where, "mark the rule `todo`, or write its clauses")
        for word in node.parts[0].parts:
            if not (subject := r.book.subject(word.text)):
                fix = "name a term, event, action or phase"
                fix = did_you_mean(word.text, r.tree.definitions, fix)
                raise error("name", f"there is no `{word.text}` to affect", word.where, fix)
            r.use(word, subject)
        return t.Directive(node, rule, "affects", node.parts[0].strings())
    if node.kind == "interrupts" and not r.book.lines(rule, "whenever", "as_long_as"):
        fix = "put it in a rule that has a `whenever`"
        raise error("syntax", "nothing here could interrupt", node.where, fix)
    said = tuple(part.line for part in node.parts)
    return t.Directive(node, rule, node.line.removesuffix("".join(said)).strip(), said)
