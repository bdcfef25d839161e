"""A few rounds of tests/fuzz.py. `make fuzz` runs many."""

import fuzz
import pytest


@pytest.mark.parametrize(
    ("target", "rounds"), [("syntax", 200), ("rules", 15), ("questions", 10), ("plays", 10)]
)
def test_no_traceback(target, rounds):
    assert not list(fuzz.fuzz(target, rounds, games=["crazy-eights", "kuhn"]))


def test_a_traceback_is_reported(monkeypatch):
    monkeypatch.setattr(fuzz, "parse_file", lambda text, file: 1 // 0)
    (report,) = fuzz.fuzz("syntax", 3)
    assert "ZeroDivisionError" in report
