"""Scores files of English questions: right, refused, left open, or against the label."""

from __future__ import annotations

import argparse
import functools
import json
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import rulelawyer

_TESTS = Path(__file__).resolve().parent.parent / "tests" / "checker" / "english"
_SECONDS = 20
_OPEN = ("depends", "unspecified", "discretion")


@functools.cache
def _rules(game: str) -> rulelawyer.Rules:
    own = _TESTS / "games" / f"{game}.rules"
    return rulelawyer.load(own if own.exists() else game)


def graded(entry: dict[str, Any]) -> tuple[str, str]:
    """The grade, and what was said."""
    effort = rulelawyer.Effort(seconds=_SECONDS)
    try:
        found = str(rulelawyer.ask(_rules(entry["game"]), entry["question"], effort=effort).answer)
    except rulelawyer.RulesError as refusal:
        return "refused", refusal.problems[0].message
    if found.lower() == str(entry.get("instead", entry["answer"])).lower():
        return "right", found
    return "refused" if found == "unknown" else "open" if found in _OPEN else "wrong", found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, those of the tests")
    parser.add_argument("--show", action="store_true", help="list what is not right")
    parser.add_argument("--mark", action="store_true", help="rewrite the files' `refused` marks")
    options, wrong = parser.parse_args(), 0
    with ProcessPoolExecutor() as pool:
        for file in options.files or sorted((_TESTS / "questions").glob("*.jsonl")):
            entries = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
            grades = list(pool.map(graded, entries, chunksize=10))
            counts = Counter(grade for grade, _ in grades)
            wrong += counts["wrong"]
            tally = ", ".join(f"{counts[g]} {g}" for g in ("right", "refused", "open", "wrong"))
            print(f"{file.stem}: {tally}", flush=True)
            for entry, (grade, said) in zip(entries, grades, strict=True):
                if grade in ("wrong", "open") or (options.show and grade != "right"):
                    print(f"  {grade}: {entry['game']}: {entry['question']}", end=" ")
                    print(f"[{entry['answer']}] {' '.join(said.split())}")
                entry.pop("refused", None)
                entry.update({"refused": True} if grade in ("refused", "open") else {})
            if options.mark:
                file.write_text("".join(json.dumps(e) + "\n" for e in entries), encoding="utf-8")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
