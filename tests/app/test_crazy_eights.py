"""The example that ships with its own printed text."""

import pytest

import rulelawyer


def test_its_text_is_covered_and_its_rulings_pass():
    rules = rulelawyer.load("crazy-eights")
    covered = rulelawyer.coverage(rules)
    assert (covered.missing, covered.moved, covered.changed, covered.stray) == ((), (), (), ())
    assert rulelawyer.run_rulings(rules).passed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("errata", "kinds"), [(False, ["ambiguity", "conflict", "gap", "gap"]), (True, [])]
)
def test_its_faults_and_their_repairs(errata, kinds):
    rules = rulelawyer.load("crazy-eights", errata=errata, settings={"players": 2})
    assert sorted(each.kind for each in rulelawyer.check(rules).findings) == kinds
