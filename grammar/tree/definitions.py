"""Named declarations, and the clauses of rules."""

from __future__ import annotations

from dataclasses import field
from typing import Literal, TypeVar

from .. import syntax
from ..declared import Rule
from ..types import Type
from .base import Name, Node, Symbol, record
from .expressions import Binder, Domain, Expression
from .statements import Block, Wait

SUBJECTS = ("term", "event", "action", "phase")

Said = TypeVar("Said", bound="Clause")


@record
class Slot(Node):
    """One argument in a pattern: `_`, a value that it must equal, or a name, which may filter."""

    name: Name | None = None
    equals: Expression | None = None
    implied: Expression | None = None


@record
class Pattern(Node):
    """`hit(c, 2)`. The last arguments may have no slot."""

    subject: Definition
    slots: tuple[Slot, ...] = ()


@record
class Clause(Node):
    """It speaks of its pattern's subject, if any: for each of `each`, and only `when` so."""

    rule: Definition
    bearer: Binder | None = field(default=None, kw_only=True)  # in a phrase: each copy, as `this`
    pattern: Pattern | None = field(default=None, kw_only=True)
    each: tuple[Binder, ...] = field(default=(), kw_only=True)
    when: Expression | None = field(default=None, kw_only=True)

    @property
    def is_spread(self) -> bool:
        return bool(self.bearer or self.each)

    def blocks(self) -> list[tuple[Node, ...]]:
        return [getattr(self, "body", ())]


@record
class Case(Clause):
    """`form` says how it is written. `value` is none for `unstated`, or a referee's usual one."""

    form: Literal["yes", "no", "exactly", "value", "means", "referee", "unstated", "phases"]
    value: Expression | None


@record
class Otherwise(Clause):
    value: Expression | None  # none for `unstated`


@record
class Modifier(Clause):
    form: Literal["add", "subtract", "multiply", "divide", "floor", "cap"]
    amount: Expression
    down_to: Expression | None = None  # a floor that holds for this modifier alone
    up_to: Expression | None = None


@record
class Needs(Clause):
    """Those of an action. With no pattern: of a legal deck, or of a printable card."""

    conditions: tuple[Expression, ...]


@record
class Trigger(Clause):
    timing: Literal["before", "after", "instead"]
    body: Block
    granted: bool = False  # `the next time`


@record
class Watcher(Clause):
    """`whenever`; or, if it `repeats`, `as long as`."""

    condition: Expression
    body: Block
    repeats: bool = False


@record
class Claim(Clause):
    timing: Literal["before", "after", "always"]
    asserted: Expression


@record
class Skip(Clause):
    phase: str


@record
class Principle(Clause):
    strong: str  # a tag, `yes` or `no`
    weak: str
    subjects: tuple[str, ...]  # empty for all


@record
class OrderChosen(Clause):
    who: Expression


@record
class Directive(Clause):
    """A clause of fixed words, such as `applies before`, with the names or words that follow."""

    words: str
    names: tuple[str, ...] = ()


@record
class Definition(Symbol):
    """Anything that can be cited. Its `kind` is that of its `rule`."""

    rule: Rule = field(kw_only=True)
    source: syntax.Node = field(kw_only=True)
    reads: tuple[str, ...] = ()
    tags: frozenset[str] = frozenset()
    reading: tuple[str, int] | None = None  # the ambiguity, and which of its readings this is
    readings: tuple[str, ...] = ()  # of an ambiguity; `result` also has those that are excluded
    wordings: tuple[str, ...] = ()  # of a phrase
    parameters: tuple[Name, ...] = ()  # of a phrase: `this`, and then its blanks
    result: Type | None = None
    clauses: list[Clause] = field(default_factory=list)  # its own
    said: list[Clause] = field(default_factory=list)  # about it, by any rule
    body: Block = ()
    in_force: Expression | None = None  # of a phrase with clauses: whether some card has it so
    automatic: bool = False  # a phase that runs by itself
    # Of an action alone:
    binders: tuple[Binder, ...] = ()
    during: tuple[str, ...] = ()  # as written
    by: tuple[Domain, ...] = ()
    response: syntax.Node | None = None  # its first `in response` line
    answers: tuple[Pattern, ...] = ()
    answers_any: bool = False

    def about(self, kind: type[Said]) -> list[Said]:
        return [clause for clause in self.said if isinstance(clause, kind)]

    @property
    def wait(self) -> Wait | None:
        """An action's `wait for responses`."""
        return next((wait for step in self.body for wait in step.find(Wait)), None)

    @property
    def nodes(self) -> list[Node]:
        """All that is written in it."""
        return [*self.answers, *self.binders, *self.by, *self.clauses, *self.body]


@record
class Use:
    """One phrase in an ability, with a value for each blank. No phrase stands for `todo`."""

    phrase: Definition | None
    fillings: dict[str, int] = field(default_factory=dict)  # an ability's is its number
