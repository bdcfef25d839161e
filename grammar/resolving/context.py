"""What is shared while one rulebook is resolved, and the names that are in scope."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from .. import tree as t
from ..declared import Holder, Options
from ..errors import NOWHERE, Location, Problem, RulesError, error
from ..syntax import Declaration, Node
from ..types import CARD, FLAG, NUMBER, PLAYER, Type, described
from .book import Book

Known = TypeVar("Known", bound=t.Symbol)

# Stands for a name whose own line is wrong, so that its uses are not reported as well.
BROKEN = t.Name("", "local", type=FLAG)


@dataclass(frozen=True, slots=True)
class Names:
    known: Mapping[str, t.Name] = field(default_factory=dict)
    rule: t.Definition | None = None
    may_wait: bool = False  # at the top level of an action
    may_spend: bool = False  # `once per` can stand here

    def __contains__(self, word: str) -> bool:
        return word in self.known

    def bind(self, *names: t.Name) -> Names:
        return replace(self, known={**self.known, **{name.name: name for name in names}})

    def broken(self, word: str) -> Names:
        return replace(self, known={**self.known, word: BROKEN})


Expressions = Callable[["Resolver", Node, Names, Type | None], t.Expression]


class Resolver:
    """`expressions` types any expression. It is handed in, so that the modules that type one kind
    of expression can reach it without importing the module that imports them."""

    def __init__(
        self, game: str, declarations: list[Declaration], options: Options, expressions: Expressions
    ) -> None:
        self.game = game
        self.unread = False  # some declaration did not parse
        self.problems: list[Problem] = []
        self.book = Book(declarations, self.problems)
        self.tree = t.Tree(options, definitions=self.book.items)
        # By name in a position, each with its index if it is one of a family.
        self.variables: dict[str, list[tuple[t.State, int | None]]] = defaultdict(list)
        self.families: dict[str, list[t.State]] = defaultdict(list)
        self.kinds: dict[str, int] = {}  # of the cards, by name and by loose spelling
        self.worded: list[Type] = []  # every type whose values are words
        self.signed: dict[t.Definition, bool | None] = {}  # whether its parameters are sound
        self.lets: set[t.Name] = set()
        self.doubtful: set[str] = set()  # words of declarations that are wrong
        self._causes: set[Problem] = set()
        self._symbols: dict[tuple[str, str], t.Symbol] = {}
        self._expressions = expressions

    @contextmanager
    def reporting(self, declaration: Node | None = None) -> Iterator[None]:
        """Notes an error and goes on, so that one run reports them all. If a `declaration` is
        wrong, then that its names are unknown is no news."""
        try:
            yield
        except RulesError as failure:
            self.problems += failure.problems
            if declaration:
                self.doubtful |= declaration.names()
                self._causes.update(failure.problems)

    def report(self, *problems: Problem) -> None:
        self.problems += problems

    def drop_echoes(self) -> None:
        """Forgets that a name is unknown, where a wrong declaration may be meant to give it."""

        def is_echo(problem: Problem) -> bool:
            at = problem.where
            word = at.text[at.column - 1 : at.column - 1 + at.width]
            return problem.code == "name" and word in self.doubtful and problem not in self._causes

        self.problems[:] = [each for each in self.problems if not is_echo(each)]

    def declare(self, symbol: Known) -> Known:
        self.tree.symbols.append(symbol)
        return symbol

    def name(self, word: Node, type: Type, *origins: t.Node) -> t.Name:
        return self.declare(t.Name(word.text, "local", word.where, list(origins), type=type))

    def symbol(self, kind: str, name: str, where: Location = NOWHERE, within: str = "") -> t.Symbol:
        """A setting, seat, enum, value or card, which is declared where it is first asked for."""
        key = kind, f"{within}.{name}"
        if key not in self._symbols:
            self._symbols[key] = self.declare(t.Symbol(name, kind, where))
        return self._symbols[key]

    def use(self, word: Node, symbol: Known) -> Known:
        self.tree.uses[word.where] = symbol
        return symbol

    def variable(self, name: str, holder: Holder) -> t.State | None:
        return next(
            (each for each, _ in self.variables.get(name, ()) if each.holder == holder), None
        )

    def value(self, node: Node, names: Names, expected: Type | None = None) -> t.Expression:
        """`expected` only settles what a word means. `typed` also insists on it."""
        return self._expressions(self, node, names, expected)

    def typed(self, node: Node, names: Names, type: Type) -> t.Expression:
        return converted(self.value(node, names, type), type, node)

    def flag(self, node: Node, names: Names) -> t.Expression:
        """A wrong condition is reported, and what stands under it is still looked at."""
        with self.reporting():
            return self.typed(node, names, FLAG)
        return t.Constant(node, FLAG, 1, "yes")

    def when(self, node: Node | None, names: Names) -> t.Expression | None:
        return self.flag(node, names) if node else None

    def number(self, node: Node, names: Names) -> t.Expression:
        return self.typed(node, names, NUMBER)

    def player(self, node: Node, names: Names) -> t.Expression:
        return self.typed(node, names, PLAYER)

    def card(self, node: Node, names: Names) -> t.Expression:
        return self.typed(node, names, CARD)

    def zone(self, node: Node, names: Names) -> t.Expression:
        found = self.value(node, names)
        if found.type.form != "cards":
            fix = "name a pile, field or stack, such as `me.hand`"
            message = f"`{node.line}` is {described(found.type)}, not a zone"
            raise error("type", message, node.where, fix)
        return found

    def arguments(
        self, node: Node, names: Names, wanted: Sequence[tuple[str, Type]], all: bool = True
    ) -> tuple[t.Expression, ...]:
        """Those of a `call`, `could` or bare name."""
        given = [part for listed in node.each("arguments") for part in listed.parts if part]
        if len(given) > len(wanted) or (all and len(given) < len(wanted)):
            name = node.parts[0].text if node.parts else node.text
            count = f"{len(wanted)} argument{'s' * (len(wanted) != 1)}"
            fix = f"write `{name}({', '.join(name for name, _ in wanted)})`"
            raise error("type", f"`{name}` takes {count}, not {len(given)}", node.where, fix)
        pairs = zip(given, wanted, strict=False)
        return tuple(self.typed(part, names, type) for part, (_, type) in pairs)

    def passed(
        self, node: Node, names: Names, to: t.Definition, all: bool = True
    ) -> tuple[t.Expression, ...]:
        """The arguments of a term, event or action."""
        self.use(node.parts[0] if node.parts else node, self.sound(to))
        given = self.arguments(node, names, [(p.name, p.type) for p in to.parameters], all)
        for parameter, argument in zip(to.parameters, given, strict=False):
            if not self.tree.sealed:
                parameter.origins.append(argument)
        return given

    def sound(self, definition: t.Definition) -> t.Definition:
        if not self.signed.get(definition):
            raise RulesError  # what is wrong with its parameters has been reported
        return definition


def converted(found: t.Expression, type: Type, node: Node) -> t.Expression:
    if {found.type.form, type.form} == {"kind", "card"}:
        return replace(found, type=type)
    if (found.type.form, found.type.name) != (type.form, type.name):
        raise mistyped(node, found.type, type)
    return found


def comparable(one: Type, other: Type, node: Node) -> None:
    cards = {one.form, other.form} <= {"card", "kind"}
    if not cards and (one.form, one.name) != (other.form, other.name):
        raise mistyped(node, other, one)


def mistyped(node: Node, found: Type, wanted: Type) -> RulesError:
    fix = {
        ("number", "flag"): f"compare it, as in `{node.line} > 0`",
        ("cards", "number"): f"count it: `count cards in {node.line}`",
        ("cards", "flag"): f"write `some card in {node.line}`",
        ("flag", "number"): f"write `if {node.line} then 1 else 0`",
        ("enum", "number"): f"write `{node.line}.index`, which counts from 1",
        ("number", "enum"): f"write `{wanted.name}({node.line})`",
        ("enum", "flag"): f"say what has it, as in `x is {node.line}`",
        ("cards", "card"): f"take one with `choose c in {node.line}`, or all with `every card in`",
        ("card", "player"): f"did you mean `{node.line}.owner`?",
    }.get((found.form, wanted.form), f"put {described(wanted)} here")
    message = f"`{node.line}` is {described(found)}, where {described(wanted)} is needed"
    return error("type", message, node.where, fix)


def in_order(problems: Sequence[Problem]) -> RulesError:
    return RulesError(*sorted(problems, key=lambda p: (p.where.file, p.where.line, p.where.column)))
