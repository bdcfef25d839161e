"""The file beside a game that records which findings are intended."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from ..grammar.errors import Location, error
from ..grammar.files import read_text
from ..grammar.rulebook import ERRATA_FILE, MAIN_FILE
from .saving import replace_file


class Acceptance(NamedTuple):
    why: str
    fingerprint: str  # of the finding's rules as they then stood


def accepted_file(game: Path) -> Path:
    alone = game.name not in (MAIN_FILE, ERRATA_FILE)
    return game.with_name(f"{game.stem}.accepted.json" if alone else "accepted.json")


def read_accepted(path: Path) -> dict[str, Acceptance]:
    if not path.exists():
        return {}
    fix = "mend the file, or delete it and accept the findings again"
    try:
        entries = json.loads(read_text(path))["accepted"].items()
        found = {name: Acceptance(each["why"], each["fingerprint"]) for name, each in entries}
    except json.JSONDecodeError as bad:
        where = Location(str(path), bad.lineno, bad.colno)
        raise error("accepted", f"this is not JSON: {bad.msg}", where, fix) from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        found = None
    if found is None or not all(isinstance(part, str) for each in found.values() for part in each):
        message = "`accepted` must give each finding's id a `why` and a `fingerprint`"
        raise error("accepted", message, Location(str(path)), fix)
    return found


def record_accepted(path: Path, finding: str, acceptance: Acceptance) -> None:
    """Whatever else the file holds stays as it is."""
    read_accepted(path)  # a damaged file is an error, and is not overwritten
    document = json.loads(read_text(path) if path.exists() else '{"format": 1, "accepted": {}}')
    document["accepted"][finding] = acceptance._asdict()
    document["accepted"] = dict(sorted(document["accepted"].items()))
    replace_file(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
