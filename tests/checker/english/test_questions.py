"""Short questions as players type them. Every answer in questions/ is model-labelled.

An entry is answered right unless it is marked `refused`, and then it may be refused or left open
but never answered wrongly. Where the rulebook's text is against the label, `instead` is the answer
and `why` says so. docs/english.md says how each file was written, and `bench/english.py --mark`
renews the marks.
"""

import functools
import json
from pathlib import Path

import pytest

import rulelawyer

HERE = Path(__file__).parent
QUICK = ("short", "harbour")
OPEN = ("depends", "unspecified", "discretion", "unknown")


@functools.cache
def rules(game):
    own = HERE / "games" / f"{game}.rules"
    return rulelawyer.load(own if own.exists() else game)


def entries():
    for file in sorted((HERE / "questions").glob("*.jsonl")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            entry = json.loads(line)
            marks = [] if file.stem in QUICK else [pytest.mark.slow]

            yield pytest.param(entry, id=f"{file.stem}-{number}", marks=marks)


@pytest.mark.parametrize("entry", list(entries()))
def test_is_answered_right_or_not_at_all(entry):
    try:
        found = rulelawyer.ask(rules(entry["game"]), entry["question"]).answer
    except rulelawyer.RulesError:
        found = "unknown"
    if not (entry.get("refused") and found in OPEN):
        assert str(found).lower() == str(entry.get("instead", entry["answer"])).lower()
