"""Which cards an expression looks up by name and then reads the state of."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ....grammar import tree as t
from ....grammar.model import Game, Query

Kinds = frozenset[int]
_Names = Mapping[t.Name, Kinds]


def whose_state(game: Game, query: Query) -> set[int]:
    """Their kinds. A card is followed through terms, which may use only what is printed."""
    read: set[int] = set()
    seen: set[object] = set()

    def visit(nodes: Iterable[t.Node], names: _Names) -> None:
        for node in (inner for each in nodes for inner in each.walk()):
            match node:
                case (
                    t.Read(owner=owner)
                    | t.ZoneOf(owner=owner)
                    | t.Has(subject=owner, attribute=t.State())
                ):
                    read.update(_named(owner, names))
                case t.Call():
                    term = game.tree.definitions[node.term.name]
                    given = tuple(_named(each, names) for each in node.arguments)
                    if any(given) and (term, given) not in seen:
                        seen.add((term, given))
                        for clause in term.said:
                            slots = (
                                [each.name for each in clause.pattern.slots]
                                if clause.pattern
                                else []
                            )
                            pairs = (
                                *zip(term.parameters, given, strict=False),
                                *zip(slots, given, strict=False),
                            )
                            visit([clause], {name: kinds for name, kinds in pairs if name})

    visit([query.tree] if query.tree else [], {})
    return read


def _named(card: t.Node | None, names: _Names) -> Kinds:
    match card:
        case t.Constant() if card.type.form in ("card", "kind"):
            return frozenset([card.value])
        case t.FirstCopy():
            return frozenset([card.card.value])
        case t.Local():
            return names.get(card.name, frozenset())
        case t.Conditional():
            return _named(card.then, names) | _named(card.otherwise, names)
        case t.Quantified(binder=t.Binder(condition=test)) if test is not None:
            tests = test.operands if isinstance(test, t.And | t.Or) else (test,)
            same = (each for each in tests if isinstance(each, t.Compare) and each.sign == "=")
            return frozenset().union(
                *(_named(side, {}) for each in same for side in each.children())
            )
    return frozenset()
