"""The second example that ships with its own printed text."""

import pytest

import rulelawyer


def test_its_text_is_covered_and_its_rulings_pass():
    rules = rulelawyer.load("durak")
    assert rulelawyer.coverage(rules).missing == ()
    assert rulelawyer.run_rulings(rules).passed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("errata", "found"),
    [(False, [("false-claim", "one_durak"), ("gap", "attacks_first")]), (True, [])],
)
def test_its_faults_and_their_repairs(errata, found):
    findings = rulelawyer.check(rulelawyer.load("durak", errata=errata)).findings
    assert sorted((each.kind, each.rules[0]) for each in findings if each.certain) == found
