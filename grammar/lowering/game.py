"""Lowers a whole rulebook to a game."""

from __future__ import annotations

from functools import partial

from .. import core
from ..citations import read_citations
from ..errors import Location, error
from ..model import Game, Line, Options, Parameter, Query, Ruling, Scope, Signature
from ..parser import parse_expression
from ..rulebook import Rulebook
from ..syntax import Node
from . import (
    abilities,
    actions,
    cards,
    checks,
    events,
    expressions,
    layout,
    moves,
    phase_order,
    settings,
    terms,
    turns,
    waiting,
)
from . import build as b
from .book import SUBJECTS, Item
from .context import Context
from .precedence import Precedence
from .values import Env


def lower(rulebook: Rulebook, options: Options) -> Game:
    try:
        return _lower(Context(rulebook, options))
    except RecursionError:
        message = "the rules are nested, or lead from one to another, too deeply to follow"
        raise error(
            "limit",
            message,
            Location(str(rulebook.path)),
            "shorten the longest chain of events or terms",
        ) from None


def _lower(ctx: Context) -> Game:
    ctx.stop_on_problems()
    settings.choose_scope(ctx)
    for stage in (
        settings.declare_settings,
        settings.declare_enums,
        settings.declare_ambiguities,
        cards.declare_cards,
    ):
        stage(ctx)
        ctx.stop_on_problems()
    layout.declare_state(ctx, turns.phases(ctx))
    ctx.stop_on_problems()
    phase_order.declare(ctx)
    if ctx.options.switches:
        on = [1] * len(ctx.book.items)
        ctx.switches = ctx.array("switches", core.Space.TABLE, on, [0] * len(on), on)
    ctx.precedence = Precedence(ctx)
    checks.check_subjects(ctx)
    drafts, deck_rules, printable = [], None, None
    with ctx.reporting():
        drafts = moves.draft(ctx)
    with ctx.reporting():
        deck_rules, printable = actions.deck_rules(ctx), abilities.printable(ctx)
    checks.check_unused(ctx)
    rulings, no_rule = _rulings(ctx), _no_rule(ctx)
    ctx.stop_on_problems()
    ctx.sealed = True
    ctx.program.entries += moves.complete(ctx, drafts)
    ctx.program.rows += layout.rows(ctx)
    book, rulebook = ctx.book, ctx.rulebook
    return Game(
        id=rulebook.id,
        title=rulebook.title,
        path=rulebook.path,
        rulebook=rulebook,
        options=ctx.options,
        program=ctx.program,
        seats=ctx.seats,
        players=ctx.players,
        settings=ctx.settings,
        enums=ctx.enums,
        columns=ctx.columns,
        phrases=ctx.abilities.phrases(),
        cards=ctx.cards,
        zones=ctx.zones,
        variables=ctx.variables,
        rules={name: item.rule for name, item in book.items.items()},
        signatures={item.name: _signature(ctx, item) for item in book.of_kind(*SUBJECTS)},
        ambiguities=ctx.ambiguities,
        waiting=waiting.cells(ctx),
        scopes={each.node.parts[0].text: _scope(each.node) for each in book.declared("scope")},
        rulings=rulings,
        synonyms=[
            (said, d.node.parts[1].string)
            for d in book.declared("synonym")
            for said in d.node.parts[0].strings()
        ],
        no_rule=no_rule,
        sources={d.game: d.folder / d.node.parts[0].string for d in book.declared("source")},
        me=ctx.me,
        deck_rules=deck_rules,
        printable=printable,
        switches=ctx.switches,
        query=partial(_query, ctx),
    )


def _signature(ctx: Context, item: Item) -> Signature:
    rules = tuple(
        dict.fromkeys(c.item.name for c in ctx.book.about[item.name] if c.item is not item)
    )
    if item.kind == "action":
        parameters = tuple(
            Parameter(
                name, value.type, binder.parts[2].line, tuple(zone.name for zone in value.zones)
            )
            for (name, value), binder in zip(
                actions.examples(ctx, item), actions.binders(item), strict=True
            )
        )
        phases = tuple(turns.phases(ctx)[number - 1] for number in turns.offering_phases(ctx, item))
        return Signature(
            item.name, "action", parameters, None, item.reads, rules, phases, response=not phases
        )
    written = [each for listed in item.node.each("parameters") for each in listed.parts if each]
    parameters = tuple(
        Parameter(name, type, zones=(node.parts[2].text,) if node.parts[2] else ())
        for (name, type), node in zip(events.parameters(ctx, item), written, strict=True)
    )
    if item.kind == "term":
        return Signature(
            item.name, "term", parameters, terms.result_type(ctx, item), item.reads, rules
        )
    if item.kind == "phase":
        return Signature(
            item.name, "phase", (), None, item.reads, rules, automatic=turns.automatic(item)
        )
    return Signature(item.name, "event", parameters, None, item.reads, rules)


def _lines(node: Node, *words: str) -> tuple[Line, ...]:
    lines = (Line(line.parts[0].text, line.text, line.where) for line in node.each("notation"))
    return tuple(line for line in lines if not words or line.word in words)


def _sentence(node: Node) -> str:
    return " ".join(each.parts[0].string for each in node.walk() if each.kind == "sentence")


def _scope(node: Node) -> Scope:
    return Scope(node.parts[0].text, _sentence(node), _lines(node, "given"))


def _rulings(ctx: Context) -> list[Ruling]:
    found: dict[str, Ruling] = {}
    for declaration in ctx.book.declared("ruling"):
        node, name = declaration.node, declaration.node.parts[0].string
        if declaration.game == ctx.rulebook.id:
            with ctx.reporting():
                if name in found:
                    message = f"there is already a ruling called `{name}`, at {found[name].where}"
                    raise error("duplicate", message, node.where, "rename one")
                _, cites = read_citations(node.each("CITE"), declaration.game)
                found[name] = Ruling(name, _sentence(node), cites, _lines(node), node.where)
    return list(found.values())


def _no_rule(ctx: Context) -> dict[str, str]:
    found = {}
    for declaration in ctx.book.declared("no_rule"):
        with ctx.reporting():
            cite, reason = declaration.node.parts
            found.update(dict.fromkeys(read_citations([cite], declaration.game)[1], reason.string))
    return found


def _query(ctx: Context, text: str, where: Location) -> Query:
    def compile() -> Query:
        found = None
        with ctx.reporting():
            found = expressions.value(ctx, parse_expression(text, where), Env(subject="question"))
        ctx.stop_on_problems()
        assert found
        acting = (b.store(ctx.me, 0, b.load(ctx.cells("turn"))),)
        functions = [
            core.Function(ctx.local("question").name, (), acting, part) for part in found.parts
        ]
        ctx.program.functions.update({function.name: function for function in functions})
        return Query(tuple(function.name for function in functions), found.type)

    return ctx.once(("question", text), compile)
