"""Citations such as `[Dash, 42]`, `[50, 52-54]` and `[base-game:141]`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .errors import error
from .syntax import Node

MAX_LINE = 100_000

_LINES = re.compile(r"(?:([\w-]+): *)?([0-9]{1,9})(?: *[-\u2013\u2014] *([0-9]{1,9}))?")


def read_citations(nodes: Iterable[Node], game: str) -> tuple[str, tuple[str, ...]]:
    """The section, and each line as `game:line`."""
    sections, cites = [], []
    for node in nodes:
        for part in map(str.strip, re.split("[,;]", node.text[1:-1])):
            lines = _LINES.fullmatch(part)
            if not lines:
                if not part or re.fullmatch(r"[\d\W]+", part):
                    fix = "write lines as in [12, 15-17]"
                    raise error("citation", f"`{node.text}` is not a citation", node.where, fix)
                sections.append(part)
                continue
            first, last = int(lines[2]), int(lines[3] or lines[2])
            if not 1 <= first <= last <= MAX_LINE:
                fix = "lines count from 1, and a range goes upwards"
                raise error("citation", f"`{part}` is not a line or range", node.where, fix)
            cites += [f"{lines[1] or game}:{line}" for line in range(first, last + 1)]
    return ", ".join(sections), tuple(dict.fromkeys(cites))
