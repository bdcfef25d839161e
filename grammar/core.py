"""The typed core: the one small language that the interpreter, z3 and the native stepper read.

Every value is an integer that fits 32 bits; a truth value is 0 or 1. Lowering guarantees that
indexes are in range, that divisors are positive, and that a local is set before it is read.
A function called from an expression never writes to the position.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from .errors import NOWHERE, Location
from .tree import Node
from .types import Type

Position = tuple[int, ...]

NOTHING = -(2**20)  # the `max` of no values


class Space(StrEnum):
    POSITION = "position"  # lasts from move to move
    SCRATCH = "scratch"  # all zero as each move starts
    TABLE = "table"  # never written; a cell whose bounds differ belongs to a blank card


@dataclass(frozen=True, eq=False, slots=True)
class Array:
    """Cells `offset` to `offset + size` of a space. A table's cells are its `initial` values.

    Storing a value outside a position cell's bounds cuts the move, with `limit` as the reason.
    Scratch cells are not checked.
    """

    name: str
    space: Space
    offset: int
    initial: tuple[int, ...] = field(repr=False)
    low: tuple[int, ...] = field(repr=False)
    high: tuple[int, ...] = field(repr=False)
    limit: Site | None = field(default=None, repr=False)

    @property
    def size(self) -> int:
        return len(self.initial)


class Role(StrEnum):
    """What a site means. `Site.subject` is the term, event or action concerned."""

    # Marks about a term; their values are its arguments, and then its value except for FAILED.
    # APPLIED, DEFEATED and FAILED also mark triggers and replacements, with no value at the end.
    APPLIED = "applied"  # rules[0] had its say
    DEFEATED = "defeated"  # rules[0] lost to rules[1]; rules[2], if any, is the principle
    FAILED = "failed"  # the condition of rules[0], `text`, did not hold
    DEFAULT = "default"  # no case applied, so the term's `otherwise` did
    VALUE = "value"  # the term's final value
    # Marks about events. Between BEGIN and its END, the statements of rules[0] run.
    RAISED = "raised"  # an event, action or phase is about to happen, with its arguments
    REPLACED = "replaced"  # the usual effect, rules[0], gave way to rules[1]
    BEGIN = "begin"
    END = "end"
    MOVED = "moved"  # values: the card where it was, and the card where it is now
    READING = "reading"  # the ambiguity `subject` was consulted
    LAP = "lap"  # one more turn of a loop or cascade that might never end
    FAULT = "fault"  # `fault` says which kind; where the rules fork, a FORK choice follows
    NEED = "need"  # a Require
    LIMIT = "limit"  # a cut: a bound of the model was passed
    CASCADE = "cascade"  # a cut: a loop or a chain of triggers ran past its bound
    # Choices.
    ARGUMENT = "argument"  # a parameter of an action, or its actor (named "me")
    PLAYER = "player"
    CHANCE = "chance"
    REFEREE = "referee"  # with `usual`, option 0 is the usual value
    FORK = "fork"  # the sides of a fault: values of a term, orders, or nobody's choice


Fault = Literal[
    "conflict", "mismatch", "gap", "order", "false-claim", "todo", "leak", "unverifiable"
]


BoundKind = Literal[
    "number",  # the range of the variable `name`
    "value",  # the variable `name`, a player or an enum's value, which is never `none`
    "term",  # the range of the term `name`
    "field",  # the size of the field or stack `name`
    "pile",  # the copies of one card in the pile `name`
    "top",  # the known top cards of the shuffled pile `name`
    "responses",  # the actions that wait at once
    "depth",  # how deep the event `name` may raise itself
    "laps",  # of `repeat while`, of `whenever` and `as long as`, or of phases that end at once
    "at once",  # the events of one `at once` whose `after` rules wait for its end
    "repeat",  # the count of `repeat N times`
    "options",  # the width of a range that is chosen from or gone through
    "arithmetic",  # the factors of a product
]


@dataclass(frozen=True, slots=True)
class Bound:
    """A limit of the model. One that no file declares is in the manual's table of bounds."""

    kind: BoundKind
    name: str
    low: int
    high: int
    declared: bool = False

    @property
    def grows(self) -> bool:
        """Whether `Options.room` raises it."""
        return self.kind in ("field", "depth", "laps", "at once")


@dataclass(frozen=True, eq=False, slots=True)
class Site:
    """The label of a mark, choice, requirement or cut. `names` and `types` describe its values.

    A fault site only says that the rules gave out there. It is a finding where the sides of its
    fork differ, or at once where it has no fork (a step that cannot be done, a false claim).
    A `leak` or `unverifiable` is about what players can know, and leaves the result certain.
    """

    id: int
    role: Role
    subject: str
    rules: tuple[str, ...] = ()
    text: str = ""  # the condition or step as written; for a fault or limit, what went wrong
    names: tuple[str, ...] = ()
    types: tuple[Type, ...] = ()
    fault: Fault | None = None
    forks: bool = False  # a fault that a FORK choice with the same subject gets past
    declared: bool = False  # a fault that comes from `unstated`
    marked: bool = False  # a fault that comes from `someone chooses` or `in any order`
    # A fault or fork on the order of a pile's or field's cards. Its first option is as stored.
    unordered: bool = False
    usual: bool = False
    group: bool = False  # one of a run of choices, each showing a card and how many are taken
    where: Location = NOWHERE
    node: Node | None = None  # the need, condition, clause or step of the typed tree
    bound: Bound | None = None  # of every LIMIT and CASCADE; on a gap, the floor that is passed


@dataclass(frozen=True, slots=True)
class Const:
    value: int


@dataclass(frozen=True, slots=True)
class Local:
    name: str


@dataclass(frozen=True, slots=True)
class Load:
    array: Array
    index: Expr


Operator = Literal["+", "-", "*", "//", "%", "min", "max", "==", "!=", "<", "<="]
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
}


@dataclass(frozen=True, slots=True)
class Binary:
    """`//` and `%` round down, as in Python."""

    op: Operator
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Not:
    operand: Expr


@dataclass(frozen=True, slots=True)
class And:
    """Stops at the first false operand, as `Or` does at the first true one."""

    operands: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class IfElse:
    """Only the branch taken is evaluated."""

    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class Fold:
    """`body` over `variable` = 0 .. count-1. `any` and `all` stop early."""

    op: Literal["sum", "any", "all", "max"]
    variable: str
    count: Expr
    body: Expr


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Expr, ...]


Expr = Const | Local | Load | Binary | Not | And | Or | IfElse | Fold | Call


@dataclass(frozen=True, slots=True)
class Let:
    """Sets a local, which may be set again and lives to the end of its function."""

    name: str
    value: Expr


@dataclass(frozen=True, slots=True)
class Store:
    """Evaluates `value`, then `index`."""

    array: Array
    index: Expr
    value: Expr


@dataclass(frozen=True, slots=True)
class If:
    condition: Expr
    then: Block
    otherwise: Block = ()


@dataclass(frozen=True, slots=True)
class For:
    """`count` is evaluated once."""

    variable: str
    count: Expr
    body: Block


@dataclass(frozen=True, slots=True)
class While:
    """Cuts the move at `site` if `condition` still holds after `bound` laps."""

    condition: Expr
    body: Block
    bound: int
    site: Site


@dataclass(frozen=True, slots=True)
class Do:
    """Calls may be recursive; lowering then bounds their depth with a scratch cell and a Cut."""

    call: Call


@dataclass(frozen=True, slots=True)
class Choose:
    """Sets `variable` to any of 0 .. count-1 whose `weight` is above 0. Each is one branch.

    With no such option the path is abandoned, which happens only in an entry's `offer`.
    `shows` gives an option's values for the site's types, and `who` the seat that chooses, or -1.
    None of the four expressions holds a Call.
    """

    variable: str
    count: Expr
    weight: Expr
    site: Site
    shows: tuple[Expr, ...] = ()
    who: Expr = Const(-1)


@dataclass(frozen=True, slots=True)
class Require:
    """Abandons the path unless `condition` holds: it is no move. Found only in an `offer`."""

    condition: Expr
    site: Site


@dataclass(frozen=True, slots=True)
class Mark:
    """Changes nothing, and its values hold no Call. A search may skip all but FAULT marks."""

    site: Site
    values: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Cut:
    """Ends the path with no position: the model gave out, not the rules."""

    site: Site


Statement = Let | Store | If | For | While | Do | Choose | Require | Mark | Cut
Block = tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    parameters: tuple[str, ...]
    body: Block
    result: Expr = Const(0)


@dataclass(frozen=True, eq=False, slots=True)
class Entry:
    """One kind of move. Every path through `offer` and `body` that ends is a move of its own.

    `enabled` holds no Call and reads no scratch. `offer` picks the arguments and tests what the
    action needs, writing to scratch alone. `body` shares its locals.
    """

    name: str
    kind: Literal["setup", "phase", "action", "resolve", "deck"]
    enabled: Expr
    offer: Block = field(repr=False)
    body: Block = field(repr=False)


@dataclass(frozen=True, slots=True)
class Rows:
    """Runs of `size` slots, one for each of `holders`, which are tidied after every move.

    Slot `r` owns cells `r * width` to `(r + 1) * width` of each `(array, width)` column. The first
    column is its card kind, 0 when empty. Tidying resets empty slots to their initial values and
    moves them last. Unless `ordered`, it also sorts the slots by their cells, greatest first.
    """

    columns: tuple[tuple[Array, int], ...]
    holders: int
    size: int
    ordered: bool


@dataclass(eq=False, slots=True)
class Program:
    """Compiling a question may add functions and scratch arrays, and changes nothing else."""

    arrays: list[Array] = field(default_factory=list)
    rows: list[Rows] = field(default_factory=list)  # tidied in this order
    functions: dict[str, Function] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)  # indexed by id

    def size(self, space: Space) -> int:
        return sum(array.size for array in self.arrays if array.space is space)

    def blank(self) -> Position:
        """The position before setup."""
        return tuple(
            cell for array in self.arrays if array.space is Space.POSITION for cell in array.initial
        )
