"""What is shown of a name, in Markdown."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from ...grammar.errors import RulesError
from ...grammar.files import read_text, split_lines
from ...grammar.tree import Area, Definition, Heading, Name, State, Symbol, Tree
from ..text import cite_list

_MOST_QUOTED = 5


def summary(symbol: Symbol) -> str:
    """One line, such as `term playable(c: card): flag`."""
    if isinstance(symbol, Definition):
        listed = ", ".join(f"{each.name}: {each.type}" for each in symbol.parameters)
        result = f": {symbol.result}" if symbol.kind == "term" else ""
        return f"{symbol.kind} {symbol.name}" + f"({listed})" * bool(listed) + result
    if isinstance(symbol, Name | State | Heading):
        return f"{symbol.kind} {symbol.name}: {symbol.type}"
    return f"{symbol.form if isinstance(symbol, Area) else symbol.kind} {symbol.name}"


def described(tree: Tree, symbol: Symbol) -> str:
    parts = [f"```rules\n{summary(symbol)}\n```"]
    if isinstance(symbol, Definition):
        parts += [_escaped(symbol.rule.text), *_printed(tree, symbol.rule.cites)]
        parts += ["\n".join(_cases(tree, symbol)), _overriding(tree, symbol)]
    for card in (each for each in tree.cards if symbol.kind == "card" and each.name == symbol.name):
        row = {"copies": card.copies, **card.values}.items()
        parts.append("\n".join(f"- {column}: {_cell(value)}" for column, value in row))
        parts += _printed(tree, card.cites)
    return "\n\n".join(filter(None, parts))


def _printed(tree: Tree, cites: tuple[str, ...]) -> Iterator[str]:
    texts: dict[str, list[str]] = {}
    for game, _, number in (cite.rpartition(":") for cite in cites[:_MOST_QUOTED]):
        with contextlib.suppress(RulesError, KeyError, IndexError):  # the text is not at hand
            if game not in texts:
                texts[game] = split_lines(read_text(tree.sources[game]))
            if line := texts[game][int(number) - 1].strip():
                yield f"> {number}: {_escaped(line)}"
    if cites and not texts:
        yield _escaped(f"[{cite_list(cites)}]")


def _cases(tree: Tree, subject: Definition) -> Iterator[str]:
    for clause in subject.said:
        rule, first_line = clause.rule, clause.source.text.partition("\n")[0]
        said = f": {notes}" if (notes := _overriding(tree, rule)) and rule is not subject else ""
        code = first_line if hasattr(clause, "body") else clause.text
        yield f"- `{code}` (**{_escaped(rule.name)}**{said})"


def _overriding(tree: Tree, rule: Definition) -> str:
    beaten_by = [name for name, it in tree.definitions.items() if rule.name in it.rule.overrides]
    said = {"overrides": rule.rule.overrides, "overridden by": beaten_by}
    return "; ".join(f"{verb} `{'`, `'.join(names)}`" for verb, names in said.items() if names)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _escaped(", ".join(value) if isinstance(value, tuple) else str(value))


def _escaped(text: str) -> str:
    """A designer's text stays text."""
    return re.sub(r"[\\`*_\[\]<>&#|~]", r"\\\g<0>", " ".join(text.split()))
