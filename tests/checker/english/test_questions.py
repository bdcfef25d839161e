"""Questions as players type them. Every answer here is model-labelled.

Where the rulebook's text is against a label, `instead` is the answer and `why` says so. The
`hunted` files were written to mislead, by a model that could see the answers.
"""

import json
from pathlib import Path

import pytest

import rulelawyer

HERE = Path(__file__).parent
OPEN = ("depends", "unspecified", "discretion", "unknown")


def entries(file):
    return [json.loads(line) for line in (HERE / file).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    ("file", "share"),
    [
        ("short", 1),
        ("harbour", 0.9),
        pytest.param("books", 0.55, marks=pytest.mark.slow),
        pytest.param("other-games", 0.6, marks=pytest.mark.slow),
        pytest.param("fresh", 0.33, marks=pytest.mark.slow),
        pytest.param("hunted", 0.1, marks=pytest.mark.slow),
        pytest.param("hunted-again", 0.6, marks=pytest.mark.slow),
    ],
)
def test_none_is_wrong_and_a_share_is_answered(game, file, share):
    right, wrong, asked = 0, [], entries(f"questions/{file}.jsonl")
    for entry in asked:
        found = rulelawyer.ask(game(entry["game"]), entry["question"])
        if str(found.answer).lower() == str(entry.get("instead", entry["answer"])).lower():
            right += 1
        elif entry["answer"] == "explain" and isinstance(found.answer, list):
            continue  # the rule or the card itself
        elif found.answer not in OPEN:
            wrong.append((entry["question"], found.headline))
    assert wrong == []
    assert right >= share * len(asked)


@pytest.mark.parametrize("entry", entries("misread.jsonl"), ids=lambda entry: entry["question"])
def test_a_known_misreading_is_not_made(game, entry):
    found = rulelawyer.ask(game(entry["game"]), entry["question"])
    is_qualified = entry["fair_with_unless"] and "unless" in found.headline
    assert found.answer != entry["wrong"] or is_qualified, found.headline
