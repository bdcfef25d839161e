"""Each `.rules` file here is refused with the text beside it. UPDATE=1 rewrites those texts."""

import os
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = sorted(path.stem for path in HERE.glob("*.rules"))


@pytest.mark.parametrize("case", CASES)
def test_bad_rules_get_their_message(case, cli, monkeypatch):
    monkeypatch.chdir(HERE)
    outcome = cli("check", f"{case}.rules", "--jobs", 1)
    expected = HERE / f"{case}.txt"
    if os.environ.get("UPDATE"):
        expected.write_text(outcome.err, encoding="utf-8")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err == expected.read_text(encoding="utf-8")


@pytest.mark.parametrize("case", CASES)
def test_json_errors_say_where_and_how_to_mend(case, cli):
    errors = cli("check", HERE / f"{case}.rules", "--json").json["errors"]
    assert errors[0]["code"].startswith(case.split("-")[0])
    assert all(error["file"] and error["line"] and error["fix"] for error in errors)
