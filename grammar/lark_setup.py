"""Builds lark's parser from rules.lark, and puts its errors into plain words."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lark
from lark.indenter import DedentError, Indenter
from lark.lexer import PatternRE, TerminalDef

from .errors import did_you_mean
from .habits import usual_fix

MAX_NESTING = 80
_LONGEST_STACK = 20 * MAX_NESTING  # a level of nesting holds a few states of the parser

# Games want these words for their own terms and events, so each is a keyword only where no
# name could stand: not straight before `(`, `.` or an assignment.
_ALSO_NAMES = frozenset(
    {
        "add",
        "subtract",
        "multiply",
        "divide",
        "skip",
        "phases",
        "means",
        "affects",
        "reads",
        "needs",
    }
    | {"take", "choose", "roll", "resolve", "perform", "move", "create", "remove", "fill"}
    | {"shuffle", "grant", "cancel", "repeat", "count", "by", "option", "own", "one"}
)
_DESCRIPTIONS = {
    "NAME": "a name",
    "RULE_NAME": "a rule's name",
    "NUMBER": "a number",
    "STRING": "text in quotes",
    "CITE": "a citation such as [12]",
    "RESPONSE_ORDER": "`last first`, `first first` or `before the action`",
    "_NEXT_TURN": "`'s next turn`",
    "_NL": "the end of the line",
    "_INDENT": "an indented line",
}


class _Indenter(Indenter):
    NL_type = "_NL"
    OPEN_PAREN_types = ["LPAR"]  # noqa: RUF012
    CLOSE_PAREN_types = ["RPAR"]  # noqa: RUF012
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    tab_len = 4

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        """An indenter keeps its place in itself, so each parse has its own."""
        base: Any = Indenter
        yield from base.process(_Indenter(), stream)

    def handle_NL(self, token: lark.Token) -> Iterator[lark.Token]:
        try:
            yield from super().handle_NL(token)
        except DedentError:
            raise DedentError(token.end_line, token.end_column) from None


class TooDeep(Exception):
    """Raised while parsing, so that a chain of a million terms is never built."""


class _Tree(lark.Tree[lark.Token]):
    def __init__(self, data: str, children: list[Any], meta: Any = None) -> None:
        super().__init__(data, children, meta)
        self.height = 0
        if not data.startswith("_"):  # those gather a list, and are spliced into their parent
            self.height = 1 + max((getattr(child, "height", 0) for child in children), default=0)
        if self.height > MAX_NESTING + 1:
            raise TooDeep


def _whole_words(terminal: TerminalDef) -> None:
    words = terminal.pattern.value
    if terminal.pattern.type == "str" and words[0].isalpha():
        unless = r"(?![(.]| *[-+]?=)" if words in _ALSO_NAMES else ""
        terminal.pattern = PatternRE(words.replace(" ", " +") + r"\b" + unless)
        terminal.priority = len(words)


@functools.cache
def _parser() -> lark.Lark:
    """Building the tables takes seconds, so lark keeps them in the user's cache folder."""
    from platformdirs import user_cache_path

    grammar = Path(__file__).with_name("rules.lark").read_text(encoding="utf-8")
    # lark checks its copy against the grammar, but knows nothing of `_whole_words`.
    digest = hashlib.sha256(grammar.encode() + Path(__file__).read_bytes()).hexdigest()[:16]
    build = functools.partial(
        lark.Lark,
        grammar,
        parser="lalr",
        start=["declaration", "query"],
        postlex=_Indenter(),
        propagate_positions=True,
        edit_terminals=_whole_words,
        tree_class=_Tree,
    )
    with contextlib.suppress(OSError):  # a cache folder that cannot be written
        return build(
            cache=str(user_cache_path("rulelawyer", ensure_exists=True) / f"lark-{digest}")
        )
    return build()


@functools.lru_cache(maxsize=4096)  # an editor sends the same declarations after every key
def parse(text: str, start: str) -> Any:
    """lark's tree. Raises `TooDeep`, or lark's own error, which `explain` puts into words."""
    parsing: Any = _parser().parse_interactive(text, start)
    state, token = parsing.parser_state, None
    try:
        for token in parsing.lexer_thread.lex(state):
            state.feed_token(token)
            if len(state.state_stack) > _LONGEST_STACK:
                raise TooDeep
        return parsing.feed_eof(token)
    except lark.UnexpectedInput as failure:
        failure.interactive_parser = parsing
        raise


def explain(failure: Any, text: str) -> tuple[int, int, int, str, str]:
    """The line, column and width of the fault, a message and a fix."""
    if isinstance(failure, DedentError):
        message = "this line is not indented like any above it"
        return failure.args[0], failure.args[1], 1, message, "line it up with its neighbours"
    parser, lines = _parser(), text.split("\n")[:-1]
    token = getattr(failure, "token", None)
    found = token.type if token is not None else ""
    accepted = _accepted(failure)
    line, column = failure.line, failure.column
    if found == "_INDENT":
        line += str(token).count("\n") or _blank_lines_after(lines, line) + 1
        column = len(lines[line - 1]) - len(lines[line - 1].lstrip()) + 1
        return line, column, 1, "this line is indented too far", "line it up with the one above"
    if text.count("(") > text.count(")") and "RPAR" in accepted:
        before = text[: _unclosed(text)]
        line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
        return line, column, 1, "this bracket is never closed", "add `)`"
    if found in ("$END", "_DEDENT") or not 0 < line <= len(lines):
        line, column = len(lines), len(lines[-1]) + 1
    rest = lines[line - 1][column - 1 :]
    words = sorted(filter(None, (_keyword(parser, name) for name in accepted)))
    wanted = _listed(accepted, words)
    if not rest or found == "_NL":
        return (
            line,
            column,
            1,
            "the line ends too soon",
            usual_fix(lines[line - 1]) or f"add {wanted}",
        )
    if rest[0] in '"“„' and found != "STRING":
        return line, column, len(rest), "this text has no closing quote", 'end it with `"`'
    match = re.match(r'\w+|"[^"]*"|\S', rest)
    word = match.group() if match else rest
    fix = did_you_mean(word, words, f"expected {wanted}")
    # A misspelt keyword reads as a name, and the fault shows only at the word after it.
    first = lines[line - 1][: column - 1].split()
    if len(first) == 1 and fix.startswith("expected"):
        fix = did_you_mean(first[0], keywords() - {first[0]}, fix)
    if (line, column) == (1, 1) and "RULE" in accepted:
        fix = did_you_mean(word, words, "indent it, or start it with `rule`, `term` or `action`")
    fix = usual_fix(lines[line - 1]) or fix
    return line, column, len(word), f"`{word}` is not understood here", fix


def keywords() -> set[str]:
    """The language's own words and phrases."""
    found = (_keyword(_parser(), each.name) for each in _parser().terminals)
    return {word for word in found if word[:1].isalpha()}


def _accepted(failure: Any) -> set[str]:
    parser = getattr(failure, "interactive_parser", None)
    if parser is not None:
        return set(parser.accepts())
    return set(getattr(failure, "expected", None) or getattr(failure, "allowed", None) or ())


def _blank_lines_after(lines: list[str], line: int) -> int:
    return next((n for n, each in enumerate(lines[line:]) if each), 0)


def _unclosed(text: str) -> int:
    opened: list[int] = []
    for index, character in enumerate(text):
        if character == "(":
            opened.append(index)
        elif character == ")" and opened:
            opened.pop()
    return opened[0]


def _keyword(parser: lark.Lark, name: str) -> str:
    pattern = next((each.pattern for each in parser.terminals if each.name == name), None)
    if pattern is None or name in _DESCRIPTIONS:
        return ""
    if pattern.type == "str":
        return pattern.value
    words = pattern.value.partition(r"\b")[0].replace(" +", " ")
    return words if re.fullmatch("[a-z ]+", words) else ""


def _listed(accepted: set[str], words: list[str]) -> str:
    if {"NAME", "NUMBER", "SOME"} <= accepted:
        return "a value or a condition"
    if "COMPARE" in accepted:  # after a whole expression, any operator would do as well
        joining = re.compile(r"(is|has|not|in|and|or)\b|[.(]")
        words = [word for word in words if not joining.match(word)]
    wanted = [text for name, text in _DESCRIPTIONS.items() if name in accepted]
    wanted = [f"`{word}`" for word in words[:6]] + wanted
    return " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]])) or "an operator"
