"""Whether the laps of a `for each` give the same result in any order.

Two laps commute where they touch nothing in common but each one's own card, where they change a
thing in a way that adds up, or where what they do to it is the same whichever card it is for.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..types import FLAG
from . import expressions as e
from . import statements as s
from .base import Heading, Name, Node, State
from .definitions import Claim, Clause, Definition, Needs, Trigger, Watcher
from .effects import direction
from .whole import Tree

READ, SET = "read", "set"


class _Touch(NamedTuple):
    what: object  # the name of a variable or zone, or the node or `let` that has a cell
    how: object  # READ, SET, or a kind of change of which any two commute
    own: bool = False  # it is of the lap's own card
    varies: bool = False  # with which card that is


@dataclass(frozen=True, slots=True)
class _Lap:
    own: frozenset[Name] = frozenset()  # the names of the lap's card
    varying: frozenset[Name] = frozenset()  # those, and the names whose values depend on it

    def owns(self, node: Node | None) -> bool:
        return isinstance(node, e.Local) and node.name in self.own

    def varies(self, *nodes: Node | None) -> bool:
        inner = (each for node in nodes if node for each in node.walk())
        return any(isinstance(n, e.Cause) or getattr(n, "name", 0) in self.varying for n in inner)

    def bind(self, name: Name, own: bool, varies: bool) -> _Lap:
        return _Lap(
            self.own | ({name} if own else set()), self.varying | ({name} if varies else set())
        )


Touches = set[_Touch]


def matters(tree: Tree, loop: s.ForEach | Trigger) -> list[e.Expression] | None:
    """None where the order cannot matter. Otherwise, tests that a card passes if its place can."""
    if isinstance(loop, s.ForEach):
        names = [loop.binder.name]
    else:
        names = [*(each.name for each in loop.each), *loop.rule.parameters]
    single = not isinstance(loop, Trigger) or not (loop.bearer and loop.each)
    lap, walker = _Lap(frozenset(names[:single]), frozenset(names)), _Walker(tree)
    touches = walker.block(loop.body, lap)
    if tree.effects(*loop.body).raises:  # `whenever` is tested between the laps
        touches |= walker.watchers(touches)
    inner = {each.name for step in loop.body for each in step.find(s.Let)}
    touches = {each for each in touches if each.what not in inner}
    if not _clash(touches, touches):
        return None
    tests, body = list[e.Expression](), loop.body
    while len(body) == 1 and isinstance(step := body[0], s.If) and not step.otherwise:
        if _clash(walker.reads(step.condition, lap), touches):
            return tests
        tests, body = [*tests, step.condition], step.then
    if len(body) == 1 and isinstance(step := body[0], s.Resolve):
        tests.append(e.Filled(step.source, FLAG, step.ability))
    return tests


def _clash(some: Touches, others: Touches) -> bool:
    return any(
        one.what == other.what
        and (one.how != other.how or one.how == SET)
        and not (one.own and other.own)
        and (one.varies or other.varies)
        for one in some
        for other in others
    )


def _varied(touches: Iterable[_Touch], varies: bool) -> Touches:
    return {each._replace(varies=True) if varies else each for each in touches}


def _governed(reads: Touches, below: Touches, varies: bool) -> Touches:
    """What is read to decide on some steps matters as much as they do."""
    changes = [each for each in below if each.how != READ]
    if not changes:
        return set()
    return _varied(reads, varies or any(c.varies for c in changes)) | _varied(below, varies)


class _Walker:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._entered: dict[object, Touches] = {}

    def reads(self, node: Node | None, lap: _Lap) -> Touches:
        found: Touches = set()
        inner = node.children() if node else []
        match node:
            case e.Read():
                found.add(_Touch(node.variable.name, READ, lap.owns(node.owner)))
            case e.Has():
                found.add(_Touch(node.attribute.name, READ, lap.owns(node.subject)))
            case e.Printed(column=Heading(lost=State() as lost)):
                found.add(_Touch(lost.name, READ, lap.owns(node.card)))
            case e.Member() if lap.owns(node.sought):
                return {each._replace(own=True) for each in self.reads(node.domain, lap)}
            case e.ZoneOf():
                found.add(_Touch(node.zone.name, READ, lap.owns(node.owner)))
            case e.Local() if node.name.changes:
                found.add(_Touch(node.name, READ))
            case e.Once():
                found |= {_Touch(node, how, lap.owns(node.each)) for how in (READ, SET)}
            case e.Call(term=symbol) | e.Could(action=symbol):
                found |= self._enter(self._tree.definitions[symbol.name], node.arguments, lap, True)
            case (
                e.Across()
                | e.Bearers()
                | e.Opponents()
                | e.FirstCopy()
                | e.Constant()
                | e.Function()
            ):
                return {_Touch(name, READ) for name in self._tree.effects(node).reads}
            case e.Within() if node.cards.type.form == "cards":
                own = isinstance(node.cards, e.ZoneOf) and lap.owns(node.cards.owner)
                found |= {_Touch(zone, READ, own) for zone in self._tree.effects.zones(node)}
        return found.union(*(self.reads(each, lap) for each in inner))

    def block(self, steps: s.Block, lap: _Lap) -> Touches:
        found: Touches = set()
        for at, step in enumerate(steps):
            if isinstance(step, s.Let):
                inner = lap.bind(step.name, lap.owns(step.value), lap.varies(step.value))
                rest = self.block(steps[at + 1 :], inner)
                return found | _governed(self.reads(step.value, lap), rest, False)
            found |= self._statement(step, lap)
        return found

    def _statement(self, node: s.Statement, lap: _Lap) -> Touches:
        heads = [n for n in node.children() if not isinstance(n, s.Statement | s.Option)]
        unread = (getattr(node, "to", None), getattr(node, "target", None))
        read = [p for n in heads for p in (n.children() if n in unread else [n])]
        if isinstance(node, s.Assign) and (amount := _amount(node)):
            read = [*node.target.children(), amount]
        varies, inner = lap.varies(*heads), lap
        if isinstance(node, s.Raise | s.Perform):
            called = node.event if isinstance(node, s.Raise) else node.action
            below = self._enter(self._tree.definitions[called.name], node.arguments, lap)
            varies = False
        elif isinstance(node, s.Resolve):
            phrases = map(self._tree.definitions.get, self._tree.effects(node, deep=False).phrases)
            below = set().union(*(self._enter(each, (node.this,), lap) for each in phrases if each))
        else:
            if isinstance(node, s.Move) and node.name:
                inner = lap.bind(node.name, lap.owns(node.card), varies)
            below = self._changes(node, lap)
            for option in node.options if isinstance(node, s.ChooseOne) else ():
                read += [option.when] if option.when else []
                varies |= lap.varies(option.when)
                below |= self.block(option.body, lap)
            steps = tuple(n for n in node.children() if isinstance(n, s.Statement))
            below |= self.block(steps, inner)
        reads = set().union(*(self.reads(each, lap) for each in read))
        if isinstance(node, s.IfAble) or getattr(node, "if_able", False):  # it pays only if it can
            below |= {each._replace(how=READ) for each in below if each.how == ("spends",)}
        return _governed(reads, below, varies)

    def _changes(self, node: s.Statement, lap: _Lap) -> Touches:
        match node:
            case s.Assign(target=e.Read() as cell):
                return {_Touch(cell.variable.name, _manner(node), lap.owns(cell.owner))}
            case s.Assign(target=e.Local(name=name)):
                return {_Touch(name, _manner(node))}
            case s.Move() | s.MoveEvery() | s.Remove() | s.Create() | s.Fill() | s.Give():
                return self._moves(node, lap)
            case s.Shuffle():
                return {_Touch(zone, "shuffle") for zone in self._tree.effects.zones(node.pile)}
            case s.Grant():
                return {_Touch(node.rule, "adds")}
            case s.Control(word="loses"):
                return {_Touch("out", "loses")}
            case s.Control():
                return {_Touch(node.word, SET if node.word == "pass turn to" else node.phase)}
            case s.Cancel():
                return {_Touch("cancel", "cancel")}
        return set()

    def _moves(self, node: s.Statement, lap: _Lap) -> Touches:
        own = isinstance(node, s.Move | s.Remove | s.Give) and lap.owns(node.card)
        found: Touches = set()
        for source, target in self._tree.effects.moves_of(node):
            ordered = getattr(node, "on_top", False) or self._is_stack(target)
            found.add(_Touch(source, "leaves" if own else SET, own))
            found.add(_Touch(target, SET if ordered else "enters", own and not ordered))
        return {each for each in found if each.what}

    def _is_stack(self, zone: str) -> bool:
        return zone in self._tree.zones and self._tree.zones[zone].form == "stack"

    def _enter(
        self, item: Definition, arguments: Iterable[e.Expression], lap: _Lap, asking: bool = False
    ) -> Touches:
        """A term, event, action or phrase, with all that rules say of it."""
        inner = _Lap()
        for parameter, argument in zip(item.parameters, arguments, strict=False):
            inner = inner.bind(parameter, lap.owns(argument), lap.varies(argument))
        key = item, inner, asking
        if key not in self._entered:
            # Where it leads back to itself, anything that it does might be done for any card.
            effects = self._tree.effects(item)
            self._entered[key] = {_Touch(name, SET, varies=True) for name in effects.writes}
            found = set() if asking else self.block(item.body, inner)
            for clause in item.said:
                if not isinstance(clause, Claim | Trigger if asking else Claim | Needs):
                    found |= self._clause(clause, item, inner)
            self._entered[key] = found.union(*(self.reads(each, inner) for each in item.binders))
        return self._entered[key]

    def _clause(self, clause: Clause, item: Definition, lap: _Lap) -> Touches:
        slots = clause.pattern.slots if clause.pattern else ()
        tested = False
        for slot, parameter in zip(slots, item.parameters, strict=False):
            tested |= parameter in lap.varying and bool(slot.equals or slot.implied)
            if slot.name:
                lap = lap.bind(slot.name, parameter in lap.own, parameter in lap.varying)
        heads = [each for each in clause.children() if not isinstance(each, s.Statement)]
        reads = set().union(*(self.reads(each, lap) for each in heads))
        if not isinstance(clause, Trigger):
            return reads
        below = self.block(clause.body, lap) | {each for each in reads if each.how != READ}
        if clause.granted:
            below.add(_Touch(clause.rule, SET))
        varies = tested or lap.varies(clause.when, *clause.each)
        if clause.timing == "instead":  # it also decides on the usual effect
            return _varied(reads | below, varies or bool(lap.varying))
        return _governed(reads, below, varies)

    def watchers(self, done: Touches) -> Touches:
        """One that looks only at its own card's state is set off by the lap of that card alone."""
        found: Touches = set()
        changes = {each for each in done if each.how != READ}
        for watcher in self._tree.nodes(Watcher):
            names = frozenset(each.name for each in watcher.each if each.name.type.form == "card")
            lap = _Lap(names, frozenset(each.name for each in watcher.each))
            reads = self.reads(watcher.condition, lap)
            causes = [(r, c) for r in reads for c in changes if r.what == c.what]
            if not all(read.own and change.own for read, change in causes):
                lap = replace(lap, own=frozenset())
            if causes:
                varies = any(change.varies for _, change in causes)
                # Where all changes go one way, the condition turns true whichever comes first.
                watched = {(read.what, change.how) for read, change in causes}
                one_way = len(watched) == len({what for what, _ in watched})
                one_way &= all(how != SET for _, how in watched)
                reads = set() if one_way and not watcher.repeats else reads
                found |= _governed(reads, self.block(watcher.body, lap), varies)
        return found


def _amount(step: s.Assign) -> e.Expression | None:
    """The `e` of `x += e`, of `x = x + e`, and of `x = min(9, x + e)` or `x = max(0, x - e)`."""
    way, value = direction(step), step.value
    if step.sign != "=" or way == "sets":
        return None if way == "sets" else value
    if isinstance(value, e.Function) and value.name == ("min" if way == "adds" else "max"):
        varying = [each for each in value.arguments if not isinstance(each, e.Constant)]
        value = varying[0] if len(varying) == 1 else value
    return value.right if isinstance(value, e.Arithmetic) else None


def _manner(step: s.Assign) -> object:
    value = step.value
    if _amount(step):
        clamped = step.sign == "=" and isinstance(value, e.Function)
        ends = [each.text for each in value.children() if clamped and isinstance(each, e.Constant)]
        return (direction(step), *ends)
    return ("becomes", value.value) if isinstance(value, e.Constant) else SET
