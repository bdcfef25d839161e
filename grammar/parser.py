"""Text to syntax trees, one declaration at a time, so that one run reports every bad one."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any

from .errors import Location, Problem, RulesError, error
from .syntax import Node

MAX_PROBLEMS = 30
MAX_QUOTED = 100_000  # characters; matching a longer string takes gigabytes

_STRING = r'"(?:[^"\\\n]|\\.)*"|[“”„][^“”"\n]*[“”"]|"[^"”\n]*”|«[^»\n]*»'
_COMMENT = re.compile(rf"({_STRING}|\[[^\[\]\n]*\])|#.*")
_NOTATION_COMMENT = re.compile(rf"({_STRING})|(?:^| )#(?!\d).*")  # notation numbers copies: #2
_RULING = re.compile(rf"ruling +({_STRING}|[\w-]+) *(\[[^\[\]]*\])? *$")
_SCOPE_NOTATION = re.compile(r" +(set|assume|cards|given) ")
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\f]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")


@dataclass(frozen=True, slots=True)
class _Piece:
    """One declaration: its lines as they are, and as lark should see them."""

    file: str
    first_line: int
    shown: list[str]
    lines: list[str]
    shift: int = 0  # of the columns, where the text is the end of a longer line

    def at(self, line: int, column: int, width: int = 1) -> Location:
        line = max(1, min(line, len(self.shown)))
        number = self.first_line and self.first_line + line - 1
        return Location(self.file, number, column + self.shift, width, self.shown[line - 1])


def parse_file(text: str, file: str) -> tuple[list[Node], list[Problem]]:
    declarations: list[Node] = []
    problems: list[Problem] = []
    for piece in _pieces(text, file):
        if len(problems) >= MAX_PROBLEMS:
            message = f"reading stops here, after {len(problems)} errors"
            fix = "if this is the printed text, start with `rulelawyer new NAME --from FILE`"
            return declarations, [*problems, Problem("limit", message, piece.at(1, 0), fix)]
        try:
            declarations.append(_declaration(piece))
        except RulesError as failure:
            problems += failure.problems
    return declarations, problems


def parse_expression(text: str, where: Location) -> Node:
    line = " ".join(_cleaned(text).split("\n")).replace("\t", " ")
    shift = where.column - 1 if where.text and where.column else 0
    piece = _Piece(where.file, where.line, [where.text or line], [line], shift)
    node: Node = _parse(piece, "query").parts[0]
    return node


def _cleaned(text: str) -> str:
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", unicodedata.normalize("NFC", text)))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _pieces(text: str, file: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    lines = _cleaned(text).split("\n")
    margin = min(
        (len(line) - len(line.lstrip(" \t")) for line in lines if _has_code(line)), default=0
    )
    for number, line in enumerate(lines, 1):
        line = line[margin:].rstrip() if _has_code(line) else ""
        if line and (not pieces or line[0] not in " \t)"):
            pieces.append(_Piece(file, number, [], []))
        if pieces:
            pieces[-1].shown.append(line.expandtabs(4))
            pieces[-1].lines.append(line)
    return pieces


def _has_code(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _declaration(piece: _Piece) -> Node:
    _refuse_unclear_tabs(piece)
    for number, line in enumerate(piece.shown, 1):
        if len(line) > MAX_QUOTED and max(map(len, line.split('"')[1::2]), default=0) > MAX_QUOTED:
            message = f"text in quotes has at most {MAX_QUOTED:,} characters"
            raise error("limit", message, piece.at(number, 1), "split it")
    if re.match(r"ruling\b", piece.shown[0]):
        return _ruling(piece)
    lines, notation = list(piece.shown), []
    if lines[0].startswith("scope "):
        for index, line in enumerate(lines):
            if _SCOPE_NOTATION.match(line):
                notation.append(_notation_line(piece, index))
                lines[index] = ""
    lines = [_COMMENT.sub(lambda found: found[1] or "", line).rstrip() for line in lines]
    node = _parse(replace(piece, lines=lines), "declaration")
    return replace(node, parts=(*node.parts, *notation), text="\n".join(piece.shown).rstrip())


def _refuse_unclear_tabs(piece: _Piece) -> None:
    """Mixed tabs and spaces are refused only where the width of a tab would change the nesting."""
    if not any("\t" in line for line in piece.lines):
        return
    indents = {line[: len(line) - len(line.lstrip())]: n for n, line in enumerate(piece.lines, 1)}
    for one, number in indents.items():
        for other in indents:
            gaps = [len(one.expandtabs(tab)) - len(other.expandtabs(tab)) for tab in (4, 8)]
            if gaps[0] * gaps[1] < 0 or (gaps[1] == 0 and gaps[0] != 0):
                message = "tabs and spaces are mixed, so the nesting is unclear"
                raise error("syntax", message, piece.at(number, 1), "indent with spaces alone")


def _notation_line(piece: _Piece, index: int) -> Node:
    line = _NOTATION_COMMENT.sub(lambda found: found[1] or "", piece.shown[index]).rstrip()
    word, _, rest = line.strip().partition(" ")
    rest = rest.strip()
    where = piece.at(index + 1, len(line) - len(rest) + 1, len(rest))
    return Node("notation", (Node("NAME", (), word, where),), rest, where)


def _ruling(piece: _Piece) -> Node:
    """Its lines are in the notation of positions and plays, which needs the game's names."""
    head = _RULING.match(_COMMENT.sub(lambda found: found[1] or "", piece.shown[0]))
    where = piece.at(1, 1, len(piece.shown[0]))
    if not head:
        fix = 'write `ruling "its-id"`, with `given`, `ask` and `expect` lines below'
        raise error("syntax", "a ruling starts with its id", where, fix)
    parts = [Node("STRING" if re.match(_STRING, head[1]) else "NAME", (), head[1], where)]
    if head[2]:
        parts.append(Node("CITE", (), head[2], piece.at(1, head.start(2) + 1, len(head[2]))))
    depth = 0
    for index, line in enumerate(piece.shown[1:], 1):
        if not line:
            continue
        indent = len(line) - len(line.lstrip())
        node = _notation_line(piece, index)
        if parts[-1].kind == "notation" and indent > depth:
            more = f"{node.parts[0].text} {node.text}".strip()
            parts[-1] = replace(parts[-1], text=f"{parts[-1].text} {more}")
        elif sentence := re.fullmatch(rf" +({_STRING}) *(#.*)?", line):
            parts.append(Node("sentence", (Node("STRING", (), sentence[1], where),), line, where))
        else:
            depth = indent
            parts.append(node)
    return Node("ruling", tuple(parts), "\n".join(piece.shown).rstrip(), where)


def _parse(piece: _Piece, start: str) -> Node:
    from lark import LarkError

    from .lark_setup import MAX_NESTING, TooDeep, explain, parse

    text = "\n".join(piece.lines).rstrip() + "\n"
    try:
        tree = parse(text, start)
    except TooDeep:
        message = f"this is nested more than {MAX_NESTING} deep"
        fix = "name some of its parts as terms or events"
        raise error("limit", message, piece.at(1, 1), fix) from None
    except LarkError as failure:
        line, column, width, message, fix = explain(failure, text)
        raise error("syntax", message, piece.at(line, column, width), fix) from None
    return _node(tree, piece, text, piece.at(1, 1))


def _node(tree: Any, piece: _Piece, text: str, outer: Location) -> Node:
    if isinstance(tree, str):
        token: Any = tree
        return Node(token.type, (), str(token), piece.at(token.line, token.column, len(token)))
    meta, source, where = tree.meta, "", outer
    if not meta.empty:
        source = text[meta.start_pos : meta.end_pos].rstrip()
        where = piece.at(meta.line, meta.column, len(source.partition("\n")[0]))
    parts = tuple(
        None if child is None else _node(child, piece, text, where) for child in tree.children
    )
    return Node(str(tree.data), parts, source, where)
