"""`citations.json`: what the printed text and the citations were when they last agreed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...grammar.errors import Location, error
from ...grammar.files import read_text
from ...grammar.rulebook import ERRATA_FILE, MAIN_FILE
from .prints import Print, prints_of

FORMAT = 1
RECORD_FILE = "citations.json"

Lines = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Record:
    prints: dict[int, Print]
    # For an owner and the lines that it cites, the lines that they stand for in that text. These
    # differ only where a file could not be rewritten.
    citations: dict[tuple[str, Lines], Lines]


def record_path(game_file: Path) -> Path:
    if game_file.name in (MAIN_FILE, ERRATA_FILE):
        return game_file.with_name(RECORD_FILE)
    return game_file.with_name(f"{game_file.stem}.{RECORD_FILE}")


def read_record(path: Path) -> Record | None:
    if not path.is_file():
        return None
    try:
        stored = json.loads(read_text(path))
        if stored["format"] > FORMAT:
            message = f"`{path.name}` was written by a later version of rulelawyer"
            raise error("format", message, Location(str(path)), "upgrade rulelawyer")
        return Record(
            {int(number): _print(each) for number, each in stored["lines"].items()},
            dict(map(_citation, stored["citations"])),
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        fix = "delete it, and `rulelawyer coverage` will record the text as it is now"
        raise error("format", f"`{path.name}` is damaged", Location(str(path)), fix) from None


def record_text(lines: Sequence[str], citations: Iterable[tuple[str, Lines, Lines]]) -> str:
    """JSON with one entry a line, which merges well in version control."""
    prints = [f'"{n}": "{" ".join(map(str, each))}"' for n, each in prints_of(lines).items()]
    cited = [
        json.dumps([owner, written, *[meant] * (meant != written)], ensure_ascii=False)
        for owner, written, meant in sorted(set(citations))
    ]
    parts = [
        f'"format": {FORMAT}',
        '"about": "Fingerprints of the printed text, kept by `rulelawyer coverage`."',
        '"lines": {\n  ' + ",\n  ".join(prints) + "\n }",
        '"citations": [\n  ' + ",\n  ".join(cited) + "\n ]",
    ]
    return "{\n " + ",\n ".join(parts) + "\n}\n"


def _print(stored: str) -> Print:
    found = re.fullmatch(r"([1-9]\d*) (\w{12}) ([0-9a-f]{48})", stored)
    if not found:
        raise ValueError(stored)
    return Print(int(found[1]), found[2], found[3])


def _citation(stored: list[Iterable[int]]) -> tuple[tuple[str, Lines], Lines]:
    owner, written, *meant = stored
    return (str(owner), tuple(map(int, written))), tuple(map(int, (*meant, written)[0]))
