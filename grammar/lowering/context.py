"""What is shared while one game is lowered: its names, and the program as it grows."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from .. import core
from .. import tree as t
from ..compiled import Ambiguity, Column, Variable, Zone
from ..core import Array, Bound, Const, Expr, Local, Role, Site, Space, Statement
from ..errors import NOWHERE, Location, Problem, RulesError, error
from ..types import LARGEST
from ..walk import Footprint, Footprints, Node
from . import build as b
from .values import NO_CARD, Env, Frame, Value, player

MAX_CELLS = 1_000_000
MAX_DEPTH = 16  # of an event that raises itself
MAX_LAPS = 64  # of a loop
MAX_AT_ONCE = 32  # events

Made = TypeVar("Made")
Builder = Callable[[list[Value]], tuple[Sequence[Statement], Expr]]
Late = Callable[..., tuple[Sequence[Statement], Expr]]  # of the context and the parameters


class Context:
    """`value`, `block` and `term` lower any expression, statements and term. They are handed in,
    so that the module for one construct can reach them without importing what imports it."""

    def __init__(
        self,
        tree: t.Tree,
        value: Callable[[Context, t.Expression, Env], Value],
        block: Callable[[Context, t.Block, Env], list[Statement]],
        term: Callable[[Context, t.Definition, list[Value], Env, t.Node], Value],
    ) -> None:
        self.value: Callable[[t.Expression, Env], Value] = partial(value, self)
        self.block: Callable[[t.Block, Env], list[Statement]] = partial(block, self)
        self.term: Callable[[t.Definition, list[Value], Env, t.Node], Value] = partial(term, self)
        self.tree, self.options, self.definitions = tree, tree.options, tree.definitions
        self.seats, self.cards = tree.seats, tree.cards
        self.max_depth, self.max_laps = MAX_DEPTH * self.options.room, MAX_LAPS * self.options.room
        self.max_at_once = MAX_AT_ONCE * self.options.room
        self.problems: list[Problem] = []
        self.program = core.Program()
        self.columns: dict[str, Column] = {}
        self.zones: dict[str, Zone] = {}
        self.variables: list[Variable] = []
        self.named_variables: dict[str, list[Variable]] = defaultdict(list)
        self.changing_names: dict[Expr, Variable] = {}  # each `let` that is set again
        self.ambiguities: dict[str, Ambiguity] = {}
        self.open_settings: dict[str, Array] = {}
        self.switches: Array | None = None
        self.deck_rules: core.Entry | None = None
        self.printable: tuple[Expr, ...] | None = None
        self.sealed = False  # no cell may be added to the position
        self.used: set[t.Definition] = set()
        self.under_way: list[Hashable] = []  # what is being lowered, and must not depend on itself
        self._made: dict[Hashable, Any] = {}
        self._sizes: Counter[Space] = Counter()
        self._numbers = itertools.count()
        self._functions: dict[Hashable, str] = {}
        self._late: dict[str, tuple[int, Late]] = {}
        self._recursive: set[str] = set()
        self._footprints = Footprints(self.program)

    @cached_property
    def me(self) -> Array:
        return self.scratch("me", 1, high=len(self.seats) - 1)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Notes an error and goes on, so that one run reports them all."""
        try:
            yield
        except RulesError as failure:
            self.problems += failure.problems

    @contextmanager
    def lowering(self, what: Hashable) -> Iterator[None]:
        self.under_way.append(what)
        try:
            yield
        finally:
            self.under_way.pop()

    @property
    def actor(self) -> Value:
        return player(b.load(self.me) if len(self.seats) > 1 else 0)

    def flag(self, node: t.Expression | None, env: Env) -> Expr:
        """A condition that is left out holds."""
        return self.value(node, env).expr if node else b.YES

    def zone(self, node: t.Expression, env: Env) -> Value:
        found = self.value(node, env)
        if found.group:
            fix = "name a pile, field or stack, such as `me.hand`"
            raise error("type", f"`{node.text}` is a group, not a zone", node.where, fix)
        return found

    def cause_for(self, subject: t.Definition, env: Env) -> Value:
        """Only what can read `cause` is passed it."""
        anywhere = self.tree.nodes(t.Cause) and env.cause != NO_CARD
        reads = anywhere and "cause" in self.tree.effects(subject, *subject.about(t.Claim)).reads
        return env.cause if reads else NO_CARD

    def is_as_built_in(self, term: t.Definition) -> bool:
        """Whether the game says nothing about a term of the prelude."""
        return term.rule.builtin and len(term.said) == 1 and not self.tree.unwritten(term.name)

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        if key not in self._made:
            self._made[key] = make()
        made: Made = self._made[key]
        return made

    def made(self, key: Hashable) -> Any:
        return self._made.get(key)

    def cells(self, name: str) -> Array:
        """Those of a built-in variable."""
        return self.named_variables[name][0].array

    def array(
        self,
        name: str,
        space: Space,
        initial: Sequence[int],
        low: Sequence[int],
        high: Sequence[int],
        limit: Site | None = None,
    ) -> Array:
        self.make_room(name, space, len(initial), limit.where if limit else NOWHERE)
        array = Array(name, space, self._sizes[space], (*initial,), (*low,), (*high,), limit)
        self._sizes[space] += array.size
        self.program.arrays.append(array)
        return array

    def make_room(self, name: str, space: Space, size: int, where: Location) -> None:
        if self._sizes[space] + size > MAX_CELLS:
            message = f"with `{name}`, a position would hold more than {MAX_CELLS:,} values"
            raise error("limit", message, where, "use fewer cards, seats or places")

    def scratch(self, name: str, size: int, high: int = 1, low: int = 0) -> Array:
        return self.array(name, Space.SCRATCH, [0] * size, [low] * size, [high] * size)

    def table(self, name: str, cells: Sequence[int]) -> Array:
        return self.array(name, Space.TABLE, cells, cells, cells)

    def local(self, hint: str = "n") -> Local:
        return Local(f"{hint}.{next(self._numbers)}")

    def held(self, expr: Expr, into: list[Statement], hint: str = "n") -> Expr:
        """The value of `expr` now, whatever is written later."""
        if isinstance(expr, Const):
            return expr
        local = self.local(hint)
        into.append(b.let(local, expr))
        return local

    def pinned(self, value: Value, into: list[Statement] | None) -> Value:
        if into is None:
            return value
        parts = [p if isinstance(p, Local) else self.held(p, into) for p in value.parts]
        return replace(value, parts=tuple(parts))

    def site(
        self,
        role: Role,
        subject: str,
        rules: Iterable[str] = (),
        text: str = "",
        frame: Frame | None = None,
        where: Location = NOWHERE,
        node: t.Node | None = None,
        **details: Any,
    ) -> Site:
        where = node.where if node and where is NOWHERE else where
        names, types = (frame.names, frame.types) if frame else ((), ())
        label = (role, subject, tuple(filter(None, rules)), text, names, types)

        def make() -> Site:
            sites = self.program.sites
            sites.append(Site(len(sites), *label, where=where, node=node, **details))
            return sites[-1]

        return self.once((*label, where, *details.items()), make)

    def mark(
        self,
        role: Role,
        env: Env,
        *rules: str,
        text: str = "",
        where: Location = NOWHERE,
        frame: Frame | None = None,
        **details: Any,
    ) -> core.Mark:
        frame = frame or env.frame
        site = self.site(role, env.subject, rules, text, frame, where, **details)
        return core.Mark(site, frame.parts)

    def gap(self, env: Env, text: str, node: t.Node) -> list[Statement]:
        """A step that cannot be done, and is skipped."""
        if env.lenient:
            return self.skipped(env, node)
        return [self.mark(Role.FAULT, env, env.rule, text=text, node=node, fault="gap")]

    def skipped(self, env: Env, node: t.Node) -> list[Statement]:
        """A step that `if able` lets fail. It is marked only where rules are being tried out."""
        if not self.options.switches:
            return []
        return [self.mark(Role.FAILED, env, env.rule, text="if able", node=node)]

    def limit(self, subject: str, text: str, bound: Bound, where: Location = NOWHERE) -> Site:
        return self.site(Role.LIMIT, subject, text=text, where=where, bound=bound)

    def cascade(
        self, subject: str, rules: Sequence[str], text: str, where: Location = NOWHERE
    ) -> Site:
        """Where a loop is cut after `max_laps`."""
        bound = Bound("laps", subject, 0, self.max_laps)
        return self.site(Role.CASCADE, subject, rules, text, where=where, bound=bound)

    def below_floor(self, env: Env, limit: Site, node: t.Node | None = None) -> list[Statement]:
        """The gap where a number goes below a floor of zero or more. The move is cut after it,
        since any value to go on with would be a rule that the text does not have."""
        assert limit.bound
        name, floor = limit.bound.name, limit.bound.low
        text = f"nothing says what happens when {name} would go below {floor}"
        if limit.bound.kind == "value":
            text = f"nothing says what {name} becomes when there is none to give it"
        details: dict[str, Any] = {"node": node, "fault": "gap", "bound": limit.bound}
        where = (node or limit).where
        return [self.mark(Role.FAULT, env, env.rule, text=text, where=where, **details)]

    def spoken(self, env: Env, body: Sequence[Statement]) -> list[Statement]:
        """`body`, marked as the doing of the rule at hand."""
        end = self.mark(Role.END, env, env.rule, frame=Frame())
        return [self.mark(Role.BEGIN, env, env.rule), *body, end]

    def footprint(self, code: Iterable[Node]) -> Footprint:
        return self._footprints.of(code)

    def in_force(self, item: t.Definition, marked: bool = True) -> Expr:
        """Whether the item is no reading, or the one that is picked."""
        switch: Expr = b.YES
        if self.switches and item.kind in ("rule", "reading"):
            switch = b.load(self.switches, list(self.definitions).index(item.name))
        if item.in_force:
            return self.flag(item.in_force, Env())
        if item.reading is None:
            return switch
        return b.and_(switch, b.eq(self.reading(item.reading[0], marked), item.reading[1]))

    def reading(self, name: str, marked: bool = True) -> Expr:
        cell = b.load(self.ambiguities[name].array)
        if isinstance(cell, Const) or not marked:
            return cell
        mark = core.Mark(self.site(Role.READING, name, [name]))
        return self.call(name, "reading", [], lambda _: ([mark], cell))

    def guarded(self, item: t.Definition, condition: Expr) -> Expr:
        """A reading is consulted only where it matters, unless its condition could itself fault."""
        if item.kind == "phrase":  # its clauses are tested for each card that has it
            return condition
        if item.reading is None:
            return b.and_(self.in_force(item), condition)
        if any(
            site.role in (Role.FAULT, Role.REFEREE) for site in self.footprint([condition]).sites
        ):
            return b.and_(self.in_force(item), condition)
        return b.and_(condition, self.in_force(item))

    def call(
        self, name: str, key: Hashable, arguments: Sequence[Value], build: Builder
    ) -> core.Call:
        """A call of the function that `build` makes, once for each shape of the arguments."""
        fixed = [_fixed_parts(argument) for argument in arguments]
        shapes = tuple(
            (
                v.form,
                v.type.optional,
                v.type.low == -LARGEST,
                v.zones,
                v.reach,
                v.group,
                v.abilities,
            )
            for v in arguments
        )
        key = name, key, shapes, tuple(fixed)
        if key not in self._functions:
            self._functions[key] = f"{name}#{next(self._numbers)}"
            try:
                self._define(self._functions[key], name, arguments, fixed, build)
            except BaseException:
                del self._functions[key]
                raise
        elif self._functions[key] not in self.program.functions:
            self._recursive.add(self._functions[key])
        passed = (
            part
            for value, parts in zip(arguments, fixed, strict=True)
            for part, constant in zip(_wired(value), parts, strict=True)
            if constant is None
        )
        return core.Call(self._functions[key], tuple(passed))

    def late_call(self, name: str, arguments: tuple[Expr, ...], write: Late) -> core.Call:
        """Rules that are lowered later may give a slot more to hold, so a function over all that
        it holds is written again by `write_late`."""
        if name not in self._late:
            self._late[name] = len(arguments), write
            self._write(name)
        return core.Call(name, arguments)

    def write_late(self) -> None:
        for name in self._late:
            self._write(name)

    def _write(self, name: str) -> None:
        count, write = self._late[name]
        parameters = [self.local("a") for _ in range(count)]
        (body, result), names = write(self, *parameters), tuple(each.name for each in parameters)
        self.program.functions[name] = core.Function(name, names, (*body,), result)

    def _define(
        self,
        function: str,
        subject: str,
        arguments: Sequence[Value],
        fixed: list[tuple[Expr | None, ...]],
        build: Builder,
    ) -> None:
        inner = []
        for value, parts in zip(arguments, fixed, strict=True):
            own, width = tuple(part or self.local("a") for part in parts), len(value.parts)
            inner.append(replace(value, parts=own[:width], ticket=next(iter(own[width:]), None)))
        names = [part for value in inner for part in _wired(value) if isinstance(part, Local)]
        body, result = build(inner)
        if function in self._recursive:
            body = self._depth_guarded(subject, inner, body)
        parameters = tuple(local.name for local in names)
        self.program.functions[function] = core.Function(function, parameters, (*body,), result)

    def _depth_guarded(
        self, subject: str, arguments: list[Value], body: Sequence[Statement]
    ) -> list[Statement]:
        depth = self.scratch(f"depth of {subject}", 1, high=self.max_depth)
        rules = [subject] if subject in self.definitions else []
        text = f"{subject} goes on raising itself"
        frame = Frame()
        for each in arguments:
            frame = frame.plus("argument", each.type, *each.parts)
        lap = self.site(Role.LAP, subject, rules, text, frame)
        bound = Bound("depth", subject, 0, self.max_depth)
        too_deep = core.Cut(self.site(Role.CASCADE, subject, rules, text, bound=bound))
        return [
            *b.when(b.eq(b.load(depth), self.max_depth), [too_deep]),
            core.Mark(lap, frame.parts),
            b.bump(depth, 0, 1),
            *body,
            b.bump(depth, 0, -1),
        ]


def _wired(value: Value) -> tuple[Expr, ...]:
    return (*value.parts, value.ticket) if value.ticket else value.parts


def _fixed_parts(value: Value) -> tuple[Expr | None, ...]:
    """The parts that are the same at every call of one function, and so are not passed."""
    first = value.expr
    if value.form == "card":
        _, zone, place = value.parts
        return (
            first if first == b.NO else None,
            zone if isinstance(zone, Const) else None,
            None if value.zones else place,
            *[None] * bool(value.ticket),
        )
    if value.form == "cards":
        return first, None
    return (first if value.form == "ability" and isinstance(first, Const) else None,)
