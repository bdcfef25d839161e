"""Users' text inside a Markdown page."""

from __future__ import annotations

import html
import re


def plain(text: str) -> str:
    """It stays text: no tag, link, emphasis or table cell can come of it."""
    return re.sub(r"[\\`*_\[\]|~]", r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def code(text: str, language: str = "text") -> list[str]:
    """The lines of a block, whose fence nothing in `text` can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return [f"{fence}{language}", text, fence]
