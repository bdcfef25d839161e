"""Runs a command of rulelawyer in a process of its own, as a user would, and measures it."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from typing import Any, NamedTuple

BOOKS = "hero-realms", "tibus", "hentai-battle", "hercules-xena", "urealms"


class Ran(NamedTuple):
    result: dict[str, Any]
    seconds: float  # of CPU
    megabytes: int


def run(*words: object, python: str = sys.executable) -> Ran:
    """On one job. `python` may have another version of rulelawyer installed."""
    command = [python, *["-I"] * (python != sys.executable), "-m", "rulelawyer"]
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen([*command, *map(str, words), "--json", "--jobs=1"], stdout=output)
        _, _, used = os.wait4(child.pid, 0)
        output.seek(0)
        return Ran(json.load(output), used.ru_utime + used.ru_stime, used.ru_maxrss // 1024)


def parser_for_books(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("games", nargs="*", default=BOOKS)
    parser.add_argument("--beside", metavar="PYTHON", help="one with another version installed")
    return parser


def ratio(ours: Ran, peer: str | None, *words: object) -> str:
    """Of the CPU time to the peer's."""
    return f"{ours.seconds / run(*words, python=peer).seconds:.2f}" if peer else "-"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
