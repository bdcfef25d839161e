"""Typed statements. One that rules over the rest of its block holds that rest as its `body`."""

from __future__ import annotations

from typing import Literal

from .base import Name, Node, Symbol, record
from .expressions import Binder, Expression, Local, Read


@record
class Statement(Node):
    def blocks(self) -> list[tuple[Node, ...]]:
        return [getattr(self, part, None) or () for part in ("then", "body", "otherwise")]


Block = tuple[Statement, ...]


@record
class Chooser(Node):
    role: Literal["player", "referee", "someone", "chance"]
    who: Expression | None = None


@record
class Assign(Statement):
    target: Read | Local
    sign: str  # = += -=
    value: Expression
    until: str = ""  # the period at whose end it is undone
    next_turn_of: Expression | None = None


@record
class Let(Statement):
    name: Name
    value: Expression


@record
class If(Statement):
    condition: Expression
    then: Block
    otherwise: Block = ()


@record
class Do(Statement):
    """`nothing`, where it is empty."""

    body: Block


@record
class IfAble(Statement):
    step: Statement

    def blocks(self) -> list[tuple[Node, ...]]:
        return [(self.step,)]


@record
class Raise(Statement):
    event: Symbol
    arguments: tuple[Expression, ...]
    cause: Expression | None = None


@record
class Perform(Statement):
    action: Symbol
    arguments: tuple[Expression, ...]


@record
class Resolve(Statement):
    ability: Expression
    this: Expression


@record
class Move(Statement):
    card: Expression
    to: Expression
    on_top: bool = False
    name: Name | None = None
    body: Block = ()


@record
class Create(Statement):
    """`copy`, where `card` is of the type `card` and not `kind`: the new one has its state too."""

    card: Expression
    to: Expression
    name: Name | None = None
    body: Block = ()


@record
class Give(Statement):
    """A card in a field changes sides."""

    card: Expression
    who: Expression


@record
class Remove(Statement):
    card: Expression


@record
class MoveEvery(Statement):
    binder: Binder
    to: Expression
    on_top: bool = False


@record
class Fill(Statement):
    to: Expression
    binder: Binder


@record
class Shuffle(Statement):
    pile: Expression


@record
class Reveal(Statement):
    """A card, a zone or a group is shown to everyone, or looked at by one seat."""

    subject: Expression
    to: Expression | None = None


@record
class Take(Statement):
    name: Name
    zone: Expression
    body: Block
    otherwise: Block | None
    if_able: bool
    indented: bool  # `body` is its own, and not the rest of the block


@record
class Choose(Statement):
    chooser: Chooser
    binder: Binder
    body: Block
    otherwise: Block | None
    if_able: bool
    indented: bool


@record
class Option(Node):
    label: str
    when: Expression | None
    body: Block


@record
class ChooseOne(Statement):
    chooser: Chooser
    options: tuple[Option, ...]
    otherwise: Block | None
    if_able: bool

    def blocks(self) -> list[tuple[Node, ...]]:
        return [*(each.body for each in self.options), self.otherwise or ()]


@record
class May(Statement):
    chooser: Chooser
    body: Block


@record
class ForEach(Statement):
    binder: Binder
    body: Block
    any_order: bool = False
    ordered_by: Expression | None = None


@record
class Repeat(Statement):
    times: Expression
    body: Block


@record
class While(Statement):
    condition: Expression
    body: Block


@record
class AnyOrder(Statement):
    steps: Block

    def blocks(self) -> list[tuple[Node, ...]]:
        return [self.steps]


@record
class AtOnce(Statement):
    body: Block


@record
class Acting(Statement):
    """`as p`: in its body, `me` is that seat."""

    who: Expression
    body: Block


@record
class Grant(Statement):
    rule: Symbol
    to: Expression
    until: str = ""


@record
class Control(Statement):
    """`word` is `end phase`, `end turn`, `end game`, `go to`, `pass turn to`, `wins` or `loses`."""

    word: str
    who: Expression | None = None
    phase: str = ""


@record
class Wait(Statement):
    condition: Expression | None
    body: Block
    closing: Block = ()  # under `finally`

    def blocks(self) -> list[tuple[Node, ...]]:
        return [self.body + self.closing]


@record
class Cancel(Statement):
    pass
