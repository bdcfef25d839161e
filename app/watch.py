"""Runs a command again whenever one of a game's files is saved."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from ..grammar.errors import RulesError
from .api.load import Rules, game_of, source_of
from .api.result import errors_json
from .run import Run

_SUFFIXES = {".rules", ".csv", ".tsv", ".xlsx", ".txt", ".md", ".toml", ".json"}
_POLL_SECONDS = 0.3

_Stamps = dict[Path, tuple[int, int]]


def watch(run: Run, game: str, once: Callable[[Rules], int]) -> int:
    """Calls `once` with the game, now and after each save, until Ctrl-C. Errors do not end it."""
    start = Path(game)
    folders = {start if start.is_dir() else start.parent} if start.exists() else set()
    folders = {folder.resolve() for folder in folders}
    status = 0
    try:
        while True:
            before = _stamps(folders)
            try:
                rules = run.load(game)
                used = _folders(rules) - folders
                before |= _stamps(used)
                folders |= used
                status = once(rules)
            except RulesError as bad:
                if not folders:
                    raise
                status = 2
                folders |= {Path(each.where.file).resolve().parent for each in bad.problems}
                before = _stamps(folders) | before
                if run.json:
                    run.print_json(errors_json(bad.problems))
                else:
                    run.err.problems(bad.problems)
            run.err.line(("Watching for changes. Ctrl-C stops.", "faint"))
            _wait(folders, before)
            if run.out.styled and not run.json:
                run.out.console.clear()
    except KeyboardInterrupt:
        return status


def _folders(rules: Rules) -> set[Path]:
    game = game_of(rules)
    places = [rule.where for rule in game.rules.values()] + [card.where for card in game.cards]
    files = {Path(place.file) for place in places if place.file} | {game.path, source_of(rules)}
    return {file.resolve().parent for file in files if file and file.is_file()}


def _stamps(folders: Iterable[Path]) -> _Stamps:
    stamps = {}
    for file in (each for folder in folders for each in folder.glob("[!.~]*")):
        try:
            if file.suffix.lower() in _SUFFIXES:
                found = file.stat()
                stamps[file] = found.st_mtime_ns, found.st_size
        except OSError:  # editors save by renaming, so a file can go between the two calls
            continue
    return stamps


def _wait(folders: set[Path], before: _Stamps) -> None:
    """Until the files have changed and then held still, so that no half-saved file is read."""
    last = before
    while True:
        time.sleep(_POLL_SECONDS)
        now = _stamps(folders)
        if now != before and now == last:
            return
        last = now
