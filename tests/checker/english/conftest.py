import functools
from pathlib import Path

import pytest

import rulelawyer

GAMES = Path(__file__).parent / "games"


@pytest.fixture(scope="session")
def game():
    """Loads one of the games beside this file, or a shipped one."""

    @functools.cache
    def load(name):
        own = GAMES / f"{name}.rules"
        return rulelawyer.load(own if own.exists() else name)

    return load
