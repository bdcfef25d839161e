"""Reading a plain `ask` without typer, whose start-up takes longer than most answers do."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from rulelawyer._run import Run

_SWITCHES = ("--json", "--errata", "--prove")
_REPEATED = ("--given", "--set", "--assume")


def ask_plainly(words: Sequence[str]) -> int | None:
    """The exit status; or None, with nothing done, unless every word is one that it is sure of."""
    bare: list[str] = []
    values: dict[str, list[str]] = {flag: [] for flag in _REPEATED}
    rest = iter(words)
    for word in rest:
        if word in _REPEATED:
            values[word].append(next(rest, "-"))
        elif word not in _SWITCHES:
            bare.append(word)
    if not bare or any(word.startswith("-") for word in chain(bare, *values.values())):
        return None
    from rulelawyer._commands._answers import answer_all

    run = Run("--json" in words, "--errata" in words, values["--set"], values["--assume"])
    try:
        return answer_all(run, bare[0], bare[1:], values["--given"], None, "--prove" in words)
    finally:
        run.clear_progress()
