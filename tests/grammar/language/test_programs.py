"""Small games whose rulings pin down the finer points of the language."""

from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.rules"))


@pytest.mark.parametrize("path", [p for p in PROGRAMS if p.stem != "table"], ids=lambda p: p.stem)
def test_program_passes_its_rulings(path, cli):
    outcome = cli("test", path, "--jobs", 1)
    assert outcome.status == 0, outcome.out + outcome.err
