"""Errors that lowering the moves would not meet: in what nothing uses, or names nothing."""

from __future__ import annotations

from ..errors import did_you_mean, error
from ..types import CARD
from . import (
    abilities,
    cases,
    events,
    expressions,
    modifiers,
    terms,
    turns,
)
from .book import SUBJECTS, Clause
from .context import Context
from .values import Env

_OF_TERMS = (*cases.KINDS, *modifiers.KINDS, "otherwise", "otherwise_unstated")
_HAPPENINGS = ("event", "action", "phase")


def check_subjects(ctx: Context) -> None:
    for subject, clauses in list(ctx.book.about.items()):
        for clause in clauses:
            with ctx.reporting():
                _check_subject(ctx, subject, clause)
    for clause in ctx.book.clauses["affects"]:
        with ctx.reporting():
            if not clause.item.rule.todo:
                fix = "mark the rule `todo`, or write its clauses"
                raise error(
                    "syntax",
                    "only a rule that is not written yet `affects` things",
                    clause.node.where,
                    fix,
                )
            for word in clause.node.parts[0].parts:
                if not ctx.book.subject(word.text):
                    fix = did_you_mean(
                        word.text, ctx.book.items, "name a term, event, action or phase"
                    )
                    raise error("name", f"there is no `{word.text}` to affect", word.where, fix)
    for clause in ctx.book.clauses["only_one"]:
        with ctx.reporting():
            modifying = {c.item.name for kind in modifiers.KINDS for c in ctx.book.clauses[kind]}
            for name, word in ctx.book.named_rules(list(clause.node.parts[0].parts), "limit"):
                if name not in modifying and name == word.text:
                    fix = "name rules that add to or multiply an amount"
                    raise error("type", f"`{name}` modifies nothing", word.where, fix)


def _check_subject(ctx: Context, subject: str, clause: Clause) -> None:
    kind, book = clause.node.kind, ctx.book
    wanted = {"action_needs": ("action",), "order_chosen": SUBJECTS}.get(kind, _HAPPENINGS)
    wanted = ("term",) if kind in _OF_TERMS else wanted
    item, where = book.subject(subject, *wanted), (clause.pattern or clause.node).where
    if item is None and clause.pattern is None:
        raise error(
            "syntax", f"only a term can say `{clause.node.line}`", where, "move it to the term"
        )
    if item is None:
        known = [each.name for each in book.of_kind(*wanted)]
        fix = did_you_mean(subject, known, f"declare it: `{wanted[0]} {subject}`")
        message = f"there is no {' or '.join(wanted[:2])} called `{subject}`"
        if other := book.items.get(subject):
            message, fix = (
                f"`{subject}` is a{'n' * (other.kind[0] in 'ae')} {other.kind}",
                f"name a {wanted[0]} here",
            )
        elif any(variable.name == subject for variable in ctx.variables):
            fix = "to change a variable, put the statement under `after …`, or in an event"
        raise error("name", message, where, fix)
    if clause.node.each("instead") and item.kind == "phase" and not turns.automatic(item):
        raise error(
            "type",
            f"`{subject}` offers actions, so it cannot be replaced",
            where,
            f"write `skip {subject}`",
        )
    if kind == "claimed" and clause.node.each("instead"):
        raise error(
            "syntax", "a claim is `before` or `after` an event", clause.node.where, "write `before`"
        )


def check_unused(ctx: Context) -> None:
    anything = Env(cause=expressions.example(ctx, CARD))
    for item in ctx.book.of_kind("term", "event", "phrase"):
        with ctx.reporting():
            if item.kind == "phrase":
                abilities.check_unused(ctx, item)
            elif not ctx.made(("used", item)):
                given = [expressions.example(ctx, type) for _, type in terms.parameters(ctx, item)]
                if item.kind == "term":
                    terms.value_of(
                        ctx,
                        item,
                        given,
                        anything,
                        item.node.parts[0] if item.node.parts else item.node,
                    )
                else:
                    events.raised(ctx, item, given, anything)
