"""The solver's invariants in words."""

from __future__ import annotations

import re


def worded(invariant: str) -> str:
    held = re.sub(r"^never: (the claim \w+) fails$", r"\1 always holds", invariant)
    return held.replace("never: ", "it is never so that ", 1)
