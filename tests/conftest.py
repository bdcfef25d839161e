"""Fixtures that the tests of every area share."""

import io
import json
import signal
import sys
import textwrap
from dataclasses import dataclass

import pytest

from rulelawyer.app.cli import main

# A run in the background inherits a deaf Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process: `cli("check", game, "--json", stdin="")`."""
    monkeypatch.setenv("RULELAWYER_DEBUG", "1")

    def run(*words, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        capsys.readouterr()
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Writes dedented text to a file of the test's own, and returns its path."""

    def write_file(text, name="game.rules"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write_file
