"""Scores files of English questions: answered right, left open, given passages, or wrong.

A line of a file has `game`, `question` and `answer`, and may have the `lines` of the printed text
that settle it. `answer` is "explain" where only a rule can answer. The games are the shipped
ones, those of the tests, or any beside the file.
"""

from __future__ import annotations

import argparse
import functools
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import rulelawyer

_TESTS = Path(__file__).resolve().parent.parent / "tests" / "checker" / "english"
_OPEN = ("depends", "unspecified", "discretion")
_GRADES = ("right", "open", "settled", "passages", "wrong")


@functools.cache
def _rules(game: str, folder: Path, texts: Path | None) -> rulelawyer.Rules:
    places = folder / f"{game}.rules", folder / game, _TESTS / "games" / f"{game}.rules"
    text = texts and texts / f"{game}.txt"
    source = text if text and text.exists() else None
    return rulelawyer.load(next((each for each in places if each.exists()), game), source=source)


def graded(rules: rulelawyer.Rules, entry: dict[str, Any]) -> tuple[str, str]:
    """ "Settled" is a question that is not decided, where a passage cites one of its lines."""
    found = rulelawyer.ask(rules, entry["question"])
    if str(found.answer).lower() == str(entry.get("instead", entry["answer"])).lower():
        return "right", found.headline
    lines = {f"{rules.id}:{line}" for line in entry.get("lines", ())}
    if entry["answer"] == "explain" and isinstance(found.answer, list):
        return "right" if lines.intersection(found.cites) else "open", " ".join(found.answer)
    if found.answer == "unknown":
        is_settled = any(lines.intersection(each.cites) for each in found.passages)
        return "settled" if is_settled else "passages", " ".join(p.text for p in found.passages)
    return "open" if found.answer in _OPEN else "wrong", found.headline


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, those of the tests")
    parser.add_argument("--show", nargs="*", choices=_GRADES, default=["wrong"], help="to list")
    parser.add_argument("--texts", type=Path, help="a folder of printed texts, as GAME.txt")
    options, wrong = parser.parse_args(), 0
    for file in options.files or sorted((_TESTS / "questions").glob("*.jsonl")):
        counts: Counter[str] = Counter()
        for entry in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            grade, said = graded(_rules(entry["game"], file.parent, options.texts), entry)
            counts[grade] += 1
            if grade in options.show:
                print(f"  {grade}: {entry['game']}: {entry['question']} [{entry['answer']}] {said}")
        wrong += counts["wrong"]
        print(f"{file.stem}:", ", ".join(f"{counts[each]} {each}" for each in _GRADES), flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
