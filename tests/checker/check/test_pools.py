"""Two-card faults that are planted in a pool of cards."""

import runpy
from pathlib import Path

import pytest

BENCH = Path(__file__).parents[3] / "bench"


@pytest.mark.slow
@pytest.mark.parametrize("size", [30, 1000])
def test_every_planted_fault_is_found(check, tmp_path, size):
    runpy.run_path(BENCH / "_make_pool.py")["make"](size, 0, tmp_path)
    assert sorted(check(tmp_path)["kinds"]) == ["conflict", "dead", "endless", "order", "stuck"]
