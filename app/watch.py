"""Runs a command again whenever one of a game's files is saved."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import watchfiles

from ..grammar.errors import RulesError
from .api.load import Rules, game_of, source_of
from .api.result import errors_json
from .run import Run

_SUFFIXES = {".rules", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".txt", ".md", ".json"}


def watch(run: Run, game: str, once: Callable[[Rules], int]) -> int:
    """Calls `once` with the game, now and after each save, until Ctrl-C. Errors do not end it."""
    try:
        folders = folders_of(run.load(game))
    except RulesError as bad:
        if not (start := Path(game)).exists():
            raise
        files = [Path(each.where.file) for each in bad.problems if each.where.file]
        folders = {start if start.is_dir() else start.parent, *(file.parent for file in files)}
    status = 0
    # Its first empty round starts the watching, so that a save during the first run counts.
    saves = watchfiles.watch(
        *folders, watch_filter=is_game_file, recursive=False, yield_on_timeout=True, rust_timeout=50
    )
    try:
        for number, changes in enumerate(saves):
            if changes or not number:
                if number and run.out.styled and not run.json:
                    run.out.console.clear()
                status = _run_once(run, game, once)
                run.err.line(("Watching for changes. Ctrl-C stops.", "faint"))
    except KeyboardInterrupt:
        pass
    return status


def folders_of(rules: Rules) -> set[Path]:
    files = {each.path for each in game_of(rules).rulebook.files} | {source_of(rules)}
    return {file.resolve().parent for file in files if file and file.is_file()}


def is_game_file(_: watchfiles.Change, name: str) -> bool:
    path = Path(name)
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith((".", "~"))


def _run_once(run: Run, game: str, once: Callable[[Rules], int]) -> int:
    try:
        return once(run.load(game))
    except RulesError as bad:
        if run.json:
            run.print_json(errors_json(bad.problems))
        else:
            run.err.problems(bad.problems)
        return 2
