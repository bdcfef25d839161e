"""Everyday mechanics of card games. The first line of each file says what must come of it."""

import re
from pathlib import Path

import pytest

GAMES = sorted((Path(__file__).parent / "mechanics").glob("*.rules"))


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_mechanic(path, cli):
    if wanted := re.match(r"# check finds (\w+)", path.read_text()):
        found = {
            each["kind"] for each in cli("check", path, "--json", "--jobs", 1).json["findings"]
        }
        assert found == {wanted[1]} - {"nothing"}
    else:
        outcome = cli("test", path, "--jobs", 1)
        assert outcome.status == 0, outcome.out + outcome.err
