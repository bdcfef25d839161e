"""The typed tree back to text, which means the same when it is read again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..types import Type
from . import definitions as d
from . import expressions as e
from . import statements as s
from .base import Node

# How tightly each form binds. A binder takes in all that follows it, and so binds least.
_LOOSE, _OR, _AND, _NOT, _TEST, _SUM, _PRODUCT, _SIGN, _ATOM = range(9)


def printed(node: Node | d.Definition) -> str:
    """An expression is one line; a statement, clause or definition may be several."""
    if isinstance(node, e.Expression):
        return _expression(node)
    if isinstance(node, e.Domain):
        return _domain(node)
    if isinstance(node, e.Binder):
        return _binder(node)
    if isinstance(node, d.Pattern):
        return _pattern(node)
    if isinstance(node, d.Definition):
        return "\n".join(_definition(node))
    if isinstance(node, d.Clause):
        return "\n".join(_clause(node))
    return "\n".join(_statement(node)) if isinstance(node, s.Statement) else node.text


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _expression(node: e.Expression, least: int = _LOOSE) -> str:
    text, binds = _form(node)
    return text if binds >= least else f"({text})"


def _called(name: str, arguments: Iterable[e.Expression]) -> str:
    listed = ", ".join(map(_expression, arguments))
    return f"{name}({listed})" if listed else name


def _of(owner: e.Expression | None, name: str) -> tuple[str, int]:
    return f"{_expression(owner, _ATOM)}.{name}" if owner else name, _ATOM


def _form(node: e.Expression) -> tuple[str, int]:
    match node:
        case e.Constant():
            is_card = node.symbol and node.symbol.kind == "card"
            return _quoted(node.word) if is_card else node.word, _ATOM
        case e.Local():
            return node.name.name, _ATOM
        case e.Me() | e.Cause():
            return type(node).__name__.lower(), _ATOM
        case e.Reading():
            return node.ambiguity.name, _ATOM
        case e.Read():
            return _of(node.owner, _called(node.variable.name, filter(None, [node.index])))
        case e.Printed():
            return _of(node.card, node.column.name)
        case e.ZoneOf():
            return _of(node.owner, node.zone.name)
        case e.Property():
            return _of(node.owner, node.name)
        case e.FirstCopy():
            return _of(node.within, _expression(node.card))
        case e.Call():
            return _called(node.term.name, node.arguments), _ATOM
        case e.Function():
            return _called(node.name, node.arguments), _ATOM
        case e.Arithmetic(left=None):
            return f"{node.sign}{_expression(node.right, _ATOM)}", _SIGN
        case e.Arithmetic() if node.left:
            binds = _SUM if node.sign in "+-" else _PRODUCT
            right = _expression(node.right, binds + 1)
            return f"{_expression(node.left, binds)} {node.sign} {right}", binds
        case e.Conditional():
            test, then = _expression(node.condition, _OR), _expression(node.then, _OR)
            return f"if {test} then {then} else {_expression(node.otherwise)}", _LOOSE
        case e.Top():
            return f"top of {_expression(node.stack, _ATOM)}", _SIGN
        case e.Quantified():
            return _quantified(node), _LOOSE
    return _truth(node)


def _truth(node: e.Expression) -> tuple[str, int]:
    def test(left: e.Expression, words: str, right: e.Expression | None = None) -> tuple[str, int]:
        after = f" {_expression(right, _SUM)}" if right else ""
        return f"{_expression(left, _SUM)} {words}{after}", _TEST

    match node:
        case e.Compare():
            return test(node.left, node.sign, node.right)
        case e.Between():
            return test(node.value, f"is between {_expression(node.low, _SUM)} and", node.high)
        case e.And() | e.Or():
            word, binds = (" and ", _AND) if isinstance(node, e.And) else (" or ", _OR)
            return word.join(_expression(each, binds + 1) for each in node.operands), binds
        case e.Has():
            return test(node.subject, "is", node.value)
        case e.Member():
            return test(node.sought, f"in {_domain(node.domain)}")
        case e.Filled():
            is_zone = node.subject.type.form == "cards"
            return test(node.subject, "is not empty" if is_zone else "!= none")
        case e.Not(operand=e.Has() as inner):
            return test(inner.subject, "is not", inner.value)
        case e.Not(operand=e.Member() as member):
            return test(member.sought, f"not in {_domain(member.domain)}")
        case e.Not(operand=e.Filled() as filled) if filled.subject.type.form == "cards":
            return test(filled.subject, "is empty")
        case e.Not():
            return f"not {_expression(node.operand, _NOT)}", _NOT
        case e.Could():
            return f"could {_called(node.action.name, node.arguments)}", _SIGN
    assert isinstance(node, e.Once)
    each = f" for each {_expression(node.each, _ATOM)}" if node.each else ""
    return f"once per {node.period or 'game'}{each}", _SIGN


def _quantified(node: e.Quantified) -> str:
    if node.body is None:
        return f"{node.word} {_binder(node.binder)}"
    if node.word == "every":
        return f"every {_binder(node.binder)} satisfies {_expression(node.body)}"
    if node.word in ("some", "no"):
        return f"{node.word} {_binder(node.binder, node.body)}"
    return f"{node.word} {_expression(node.body, _SUM)} for {_binder(node.binder)}"


def _domain(node: e.Domain) -> str:
    match node:
        case e.Span():
            return f"{_expression(node.low, _ATOM)}..{_expression(node.high, _ATOM)}"
        case e.Seats():
            return "seats" if node.added else "players"
        case e.Opponents():
            return _of(None if isinstance(node.of, e.Me) else node.of, "opponents")[0]
        case e.Waiting():
            return "waiting"
        case e.Bearers():
            return f"({', '.join(zone.name for zone in node.zones)})"
        case e.Values():
            return node.type.name
        case e.Across():
            return f"{_domain(node.holders)}.{node.zone.name}" if node.holders else node.zone.name
        case e.Several():
            return f"({', '.join(map(_domain, node.parts))})"
        case e.Within(cards=inner) | e.Single(value=inner):
            return _expression(inner, _ATOM)
    return "box"


def _binder(node: e.Binder, also: e.Expression | None = None) -> str:
    mark = "group " * node.group + "other " * bool(node.other)
    tests = [each for each in (node.condition, also) if each]
    where = " and ".join(_expression(each, _NOT if len(tests) > 1 else _OR) for each in tests)
    return f"{mark}{node.name.name} in {_domain(node.domain)}" + f" where {where}" * bool(tests)


def _pattern(node: d.Pattern) -> str:
    slots = [s.name.name if s.name else s.equals.text if s.equals else "_" for s in node.slots]
    return node.subject.name + f"({', '.join(slots)})" * bool(slots)


def _said(words: str, node: e.Expression | None, least: int = _OR) -> str:
    """Words and the expression after them, where there is one."""
    return f"{words}{_expression(node, least)}" if node else ""


def _block(steps: s.Block) -> Iterator[str]:
    for step in steps:
        yield from _statement(step)


def _under(head: str, steps: s.Block | None) -> Iterator[str]:
    if steps is not None:
        yield head
        yield from (f"  {line}" for line in list(_block(steps)) or ["nothing"])


def _chooser(node: s.Chooser) -> str:
    if isinstance(node.who, e.Me):
        return "choose"
    return f"{_said('', node.who, _ATOM) or node.role} chooses"


def _statement(node: s.Statement) -> Iterator[str]:
    match node:
        case s.If():
            yield from _under(f"if {_expression(node.condition)}", node.then)
            yield from _under("else", node.otherwise or None)
        case s.Do():
            yield from _under("do", node.body) if node.body else ["nothing"]
        case s.IfAble():
            first, *rest = _statement(node.step)
            yield from (f"{first} if able", *rest)
        case s.Take() | s.Choose():
            if isinstance(node, s.Take):
                head = f"take {node.name.name} from {_expression(node.zone, _ATOM)}"
            else:
                head = f"{_chooser(node.chooser)} {_binder(node.binder)}"
            head += " if able" * node.if_able
            yield from _under(head, node.body) if node.indented else [head]
            yield from _under("otherwise", node.otherwise)
            yield from () if node.indented else _block(node.body)
        case s.ChooseOne():
            yield f"{_chooser(node.chooser)} one" + " if able" * node.if_able
            for each in node.options:
                head = f"option {_quoted(each.label)}{_said(' when ', each.when)}"
                yield from (f"  {line}" for line in _under(head, each.body))
            yield from _under("otherwise", node.otherwise)
        case s.May():
            yield from _under(f"{_said('', node.chooser.who, _ATOM)} may", node.body)
        case s.ForEach():
            order = _said(" in an order chosen by ", node.ordered_by, _ATOM)
            order = order or " in any order" * node.any_order
            yield from _under(f"for each {_binder(node.binder)}{order}", node.body)
        case s.Repeat():
            yield from _under(f"repeat {_expression(node.times, _SUM)} times", node.body)
        case s.While():
            yield from _under(f"repeat while {_expression(node.condition)}", node.body)
        case s.AtOnce():
            yield from _under("at once", node.body)
        case s.Acting():
            yield from _under(f"as {_expression(node.who, _ATOM)}", node.body)
        case s.Wait():
            yield from (_step(node), *_block(node.body), *_under("finally", node.closing or None))
        case s.AnyOrder():
            yield from _under("in any order", node.steps)
        case _:
            yield _step(node)
            yield from _block(getattr(node, "body", ()))


def _step(node: s.Statement) -> str:
    """A statement of one line."""

    def atom(part: e.Expression) -> str:
        return _expression(part, _ATOM)

    match node:
        case s.Assign():
            lasts = f" until end of {node.until}" * bool(node.until)
            lasts += f" during {atom(node.next_turn_of)}'s next turn" if node.next_turn_of else ""
            if node.source.kind == "loses_columns" and isinstance(cell := node.target, e.Read):
                column = cell.variable.name.removeprefix("lost_")
                return f"{_said('', cell.owner, _ATOM)} loses {column}{lasts}"
            value = _expression(node.value, _OR if lasts else _LOOSE)
            return f"{atom(node.target)} {node.sign} {value}{lasts}"
        case s.Let():
            return f"let {node.name.name} = {_expression(node.value)}"
        case s.Raise():
            return _called(node.event.name, node.arguments) + _said(" caused by ", node.cause)
        case s.Perform():
            return f"perform {_called(node.action.name, node.arguments)}"
        case s.Resolve():
            return f"resolve {atom(node.ability)}"
        case s.Move() | s.Create():
            named = f" as {node.name.name}" if node.name else ""
            if isinstance(node, s.Create) and node.card.type.form == "card":
                return f"copy {atom(node.card)} to {atom(node.to)}{named}"
            if isinstance(node, s.Create):
                return f"create {atom(node.card)} in {atom(node.to)}{named}"
            return f"move {atom(node.card)} to {'top of ' * node.on_top}{atom(node.to)}{named}"
        case s.MoveEvery():
            return f"move every {_binder(node.binder)} to {'top of ' * node.on_top}{atom(node.to)}"
        case s.Reveal():
            return f"{f'{atom(node.to)} looks at' if node.to else 'reveal'} {atom(node.subject)}"
        case s.Give():
            return f"give {atom(node.card)} to {atom(node.who)}"
        case s.Remove():
            return f"remove {atom(node.card)}"
        case s.Fill():
            return f"fill {atom(node.to)} with {_binder(node.binder)}"
        case s.Shuffle():
            return f"shuffle {atom(node.pile)}"
        case s.Grant():
            lasts = f" until end of {node.until}" * bool(node.until)
            return f"grant {node.rule.name} to {atom(node.to)}{lasts}"
        case s.Control(word="wins" | "loses"):
            return f"{_said('', node.who, _ATOM)} {node.word}"
        case s.Control():
            return f"{node.word} {node.phase}{_said('', node.who)}".strip()
        case s.Wait():
            return f"wait for responses{_said(' if ', node.condition)}"
    return "cancel"


def _clause(node: d.Clause) -> Iterator[str]:
    about = _pattern(node.pattern) if node.pattern else ""
    tail = "".join(f" for each {_binder(each)}" for each in node.each) + _said(" when ", node.when)
    match node:
        case d.Case():
            value = _said("", node.value)
            yield {
                "yes": about,
                "no": f"not {about}",
                "exactly": f"{about} exactly when {value}",
                "value": f"{about} = {value}",
                "means": f"means {value}",
                "referee": f"{about} is left to referee{_said(', usually ', node.value)}",
                "unstated": f"{about} is unstated",
                "phases": f"phases {value.replace('_then_', ', ')}",
            }[node.form] + tail
        case d.Otherwise():
            yield f"otherwise {_said('', node.value) or 'unstated'}"
        case d.Modifier():
            amount = _expression(node.amount, _OR)
            tail = (
                _said(" down to ", node.down_to, _SUM) + _said(" up to ", node.up_to, _SUM) + tail
            )
            yield {
                "add": f"add {amount} to {about}",
                "subtract": f"subtract {amount} from {about}",
                "floor": f"{about} is at least {amount}",
                "cap": f"{about} is at most {amount}",
            }.get(node.form, f"{node.form} {about} by {amount}") + tail
        case d.Needs():
            own = node.pattern and node.pattern.subject is node.rule
            listed = ", ".join(_expression(each, _OR) for each in node.conditions)
            yield f"{'' if own else about or 'legal deck'} needs {listed}{tail}".strip()
        case d.Trigger():
            timing = "the next time, " * node.granted + node.timing.replace("instead", "instead of")
            yield from _under(f"{timing} {about}{tail}", node.body)
        case d.Watcher():
            word = "as long as" if node.repeats else "whenever"
            yield from _under(f"{word} {_expression(node.condition, _OR)}{tail}", node.body)
        case d.Claim():
            yield f"{node.timing} {about}{tail}".strip() + f": {_expression(node.asserted)}"
        case d.Skip():
            yield f"skip {node.phase}{tail}"
        case d.Principle():
            subjects = f" for {', '.join(node.subjects)}" * bool(node.subjects)
            yield f"{node.strong} beats {node.weak}{subjects}"
        case d.OrderChosen():
            yield f"order of {about} is chosen by {_expression(node.who)}"
        case d.Directive():
            yield f"{node.words} {', '.join(node.names)}".strip()


def _type(type: Type) -> str:
    return f"{type.low}..{type.high}" if type.form == "number" else str(type)


def _definition(item: d.Definition) -> Iterator[str]:
    """Without its citation and its sentence, which change nothing that it does."""
    head = f"{item.kind} {item.name.rpartition('.')[2]}"
    if item.kind == "phrase":
        head += " " + ", ".join(map(_quoted, item.wordings))
    elif item.binders:
        head += f"({', '.join(map(_binder, item.binders))})"
    elif item.parameters:
        listed = (
            f"{p.name}: {_type(p.type)}" + f" in {p.zone}" * bool(p.zone) for p in item.parameters
        )
        head += f"({', '.join(listed)})"
    head += f": {_type(item.result)}" if item.kind == "term" and item.result else ""
    head += " implied" * item.rule.implied + " todo" * item.rule.todo
    for word, names in (("overrides", item.rule.overrides), ("tagged", sorted(item.tags))):
        head += f" {word} {', '.join(names)}" * bool(names)
    lines = [f"reads {', '.join(map(_quoted, item.reads))}"] * bool(item.reads)
    lines += [f"during {', '.join(item.during)}"] * bool(item.during)
    lines += [f"by {_domain(each)}" for each in item.by]
    lines += ["in response"] * item.answers_any
    lines += [f"in response to {_pattern(each)}" for each in item.answers]
    for bearers in item.in_force.find(e.Bearers) if item.in_force else ():
        named = [zone.name for zone in bearers.zones]
        lines += [f"while in {', '.join(named)}"] * bool(named)
    lines += [line for clause in item.clauses for line in _clause(clause)]
    yield head
    yield from (f"  {line}" for line in (*lines, *_block(item.body)))
