"""What is installed, and what of it is public."""

import subprocess
import sys
from pathlib import Path

import rulelawyer

ROOT = Path(__file__).parent.parent.parent


def test_every_public_name_is_there_and_documented():
    page = (ROOT / "docs" / "api.md").read_text()
    assert all(getattr(rulelawyer, name) for name in rulelawyer.__all__)
    assert [name for name in rulelawyer.__all__ if f"`{name}" not in page] == []


def test_listing_the_games_imports_nothing_heavy():
    code = "import sys, rulelawyer.app.cli as c; c.main(['games']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "hero-realms" in printed
    assert not {"z3", "networkx", "llvmlite", "lark"} & set(printed.split())


def test_usage_errors(cli):
    assert "did you mean `check`?" in cli("chek").err
    for words in (["check"], ["check", "x", "--set", "players"], ["games", "--nonsense"]):
        outcome = cli(*words, "--json")
        assert (outcome.status, outcome.json["errors"][0]["code"]) == (2, "usage")
