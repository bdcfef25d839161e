"""The files beside a game that its pages draw on."""

from __future__ import annotations

import re

from ...grammar.files import read_text
from ...grammar.rulebook import ERRATA_FILE, MAIN_FILE
from ..api.load import Rules

ABOUT_FILE = "about.md"


def about(rules: Rules) -> list[str]:
    """The paragraphs of the author's note on the game, such as which cards are invented."""
    path = rules.path.with_name(ABOUT_FILE)
    if not _has_a_folder(rules) or not path.is_file() or path.is_symlink():
        return []
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", read_text(path).strip())]


def has_repairs(rules: Rules) -> bool:
    return _has_a_folder(rules) and rules.path.with_name(ERRATA_FILE).is_file()


def _has_a_folder(rules: Rules) -> bool:
    return rules.path.name in (MAIN_FILE, ERRATA_FILE)
