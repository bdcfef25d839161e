"""The passes in order: resolve the declarations, lower the tree, and name what came of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from . import tree as t
from .compiled import Compiled, Query
from .declared import Options
from .errors import Location, Problem, RulesError, error
from .lowering import program, waiting
from .lowering.context import Context
from .parser import parse_expression
from .resolving.cards import Sheets
from .resolving.context import Names, Resolver, in_order
from .resolving.rulebook import resolve
from .syntax import Declaration

Result = TypeVar("Result")


def compile_declarations(
    game: str,
    declarations: list[Declaration],
    options: Options,
    sheets: Sheets,
    problems: Sequence[Problem] = (),
    unread: str = "",
) -> Compiled:
    """Raises all that is wrong at once, with the `problems` of the text that is `unread`."""
    found = list(problems)
    try:
        r = resolve(game, declarations, options, sheets, unread)
        found += r.problems
        ctx, drafts = program.draft(r.tree)
        found += ctx.problems
    except RulesError as failure:
        raise in_order([*found, *failure.problems]) from None
    except RecursionError:
        message = "the rules are nested, or lead from one to another, too deeply to follow"
        fix = "shorten the longest chain of events or terms"
        raise error("limit", message, Location(declarations[-1].node.where.file), fix) from None
    if found:
        raise in_order(found)
    tree, settling = r.tree, program.complete(ctx, drafts)
    _name_hidden_variables(r, ctx)

    def checked(make: Callable[[], Result]) -> Result:
        try:
            made = make()
            if r.problems or ctx.problems:
                raise RulesError
        except RulesError as failure:
            wrong = [*r.problems, *ctx.problems, *failure.problems]
            del r.problems[:], ctx.problems[:]
            raise in_order(wrong) from None
        return made

    def query(text: str, where: Location) -> Query:
        def compile() -> Query:
            node = checked(lambda: r.value(parse_expression(text, where), Names()))
            return checked(lambda: program.query(ctx, node))

        return ctx.once(("question", text), compile)

    return Compiled(
        options=options,
        tree=tree,
        program=ctx.program,
        seats=tree.seats,
        players=tree.players,
        settings=tree.settings,
        open_settings=ctx.open_settings,
        enums=tree.enums,
        columns=ctx.columns,
        phrases={
            wording: tuple(use.phrase.name for use in tree.uses_in(number) if use.phrase)
            for wording, number in tree.wordings.items()
        },
        cards=tree.cards,
        zones=ctx.zones,
        variables=ctx.variables,
        rules={name: item.rule for name, item in tree.definitions.items()},
        signatures={item.name: program.signature(ctx, item) for item in tree.of_kind(*t.SUBJECTS)},
        ambiguities=ctx.ambiguities,
        waiting=waiting.cells(ctx),
        scopes=tree.scopes,
        rulings=tree.rulings,
        synonyms=tree.synonyms,
        no_rule=tree.no_rule,
        sources=tree.sources,
        me=ctx.me,
        deck_rules=ctx.deck_rules,
        settling=settling,
        printable=ctx.printable,
        switches=ctx.switches,
        query=query,
        part=cache(lambda node: checked(lambda: program.part(ctx, node))),
    )


def _name_hidden_variables(r: Resolver, ctx: Context) -> None:
    """A question may ask about what `once per`, `until` and `grant` keep in a position."""
    for each in ctx.variables:
        if not r.variable(each.name, each.holder):
            state = t.State(each.name, "variable", type=each.type, holder=each.holder)
            r.variables[each.name].append((state, None))
