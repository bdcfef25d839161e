"""Errata follow a publisher's ruling where there is one."""

import pytest

import rulelawyer

GUARDED = "given Ann has 3 combat; {} has Orc Grunt{} in play; ask can attack_player({})"


@pytest.mark.parametrize(("game", "foe"), [("hero-realms", "Bob"), ("tibus", "Tibus")])
def test_only_a_prepared_guard_protects(game, foe):
    rules = rulelawyer.load(game, errata=True)
    questions = [GUARDED.format(foe, state, foe) for state in ("", " (expended)")]
    assert [rulelawyer.ask(rules, each).answer for each in questions] == ["no", "yes"]


@pytest.mark.parametrize("hands", [(3, 5), (3, 4, 5), (3, 4, 5, 5)])
def test_opening_hands(hands):
    rules = rulelawyer.load("hero-realms", errata=True, settings={"players": len(hands)})
    seats = ("Ann", "Bob", "Cat", "Dan")[: len(hands)]
    assert tuple(rulelawyer.ask(rules, f"opening_hand({p})").answer for p in seats) == hands


def test_the_base_repairs_leave_tibus_his_own_turn():
    rules = rulelawyer.load("tibus", errata=True)
    assert rulelawyer.ask(rules, "after the turn; ask phase is reveal_phase").answer == "yes"
