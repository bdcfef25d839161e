"""A ruling: a question with the answer that it expects, and the lines that the answer must cite."""

from __future__ import annotations

import re
from fractions import Fraction

from ...grammar.errors import error
from ...grammar.model import Game, Line, Ruling
from ..positions.names import folded
from ..positions.text import located, parted, scan, spelt
from .parsing import parse_lines
from .questions import Question
from .verdict import Reply


def read_ruling(game: Game, ruling: Ruling) -> tuple[Question, Reply]:
    """With no `ask`, what follows `expect` is itself a question, to which it expects yes."""
    lines = [line for line in ruling.lines if line.word != "expect"]
    expects = [line for line in ruling.lines if line.word == "expect"]
    if len(expects) != 1 or not expects[0].text:
        where = expects[-1].where if expects else ruling.where
        fix = "end it with one line such as `expect yes` or `expect 3`"
        raise error("syntax", f"the ruling `{ruling.id}` must expect one answer", where, fix)
    (expect,) = expects
    if all(line.word != "ask" for line in lines):
        lines.append(Line("ask", expect.text, expect.where))
        return parse_lines(game, lines, expect.where), "yes"
    asking = next(line for line in lines if line.word == "ask")
    with located(expect.where):
        return parse_lines(game, lines, asking.where), _reply(expect.text)


def _reply(text: str) -> Reply:
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[0-9]{1,99} ?/ ?0*[1-9][0-9]{0,98}", text):
        return Fraction(text.replace(" ", ""))
    if text.startswith("[") and text.endswith("]"):
        inside = scan(text)[0].inner
        return list(map(spelt, parted(inside, ";" if ";" in text else ",")))
    return text.strip('"')


def agrees(expected: Reply, answer: Reply) -> bool:
    """Lists agree in any order, and words in any letter case."""
    if isinstance(expected, list) and isinstance(answer, list):
        return sorted(map(folded, expected)) == sorted(map(folded, answer))
    if isinstance(expected, str) and isinstance(answer, str):
        return folded(expected) == folded(answer)
    return expected == answer
