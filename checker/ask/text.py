"""Finding things in a question's text, outside its quotes and brackets."""

from __future__ import annotations

import re
from collections.abc import Iterable

_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*"|[“„][^“”"\n]*[“”"]')
_HIDDEN = "\0"


def without_quotes(text: str) -> str:
    """As long as `text`, with whatever is in quotes hidden."""
    return _QUOTED.sub(lambda found: f'"{_HIDDEN * (len(found[0]) - 2)}"', text)


def outside(text: str) -> str:
    """As long as `text`, with whatever is in quotes or brackets hidden."""
    shown, depth = [], 0
    for character in without_quotes(text):
        depth -= depth > 0 and character in ")]}"
        shown.append(_HIDDEN if depth else character)
        depth += character in "([{"
    return "".join(shown)


def find_outside(text: str, pattern: str) -> re.Match[str] | None:
    return re.search(pattern, outside(text))


def split_outside(text: str, separators: str) -> list[str]:
    cuts = [at for at, character in enumerate(outside(text)) if character in separators]
    bounds = zip([-1, *cuts], [*cuts, len(text)], strict=True)
    return [part for start, end in bounds if (part := text[start + 1 : end].strip())]


def folded(name: str) -> str:
    """What spellings of one name share, whatever their case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['\u2019]", "", name.casefold())))


def quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final
