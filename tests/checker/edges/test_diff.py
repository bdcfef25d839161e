from pathlib import Path

import pytest

import rulelawyer


@pytest.fixture
def compared(write):
    def compare(old, new):
        versions = [
            rulelawyer.load(write(text, f"{n}/game.rules")) for n, text in enumerate((old, new))
        ]
        return versions, rulelawyer.diff(*versions)

    return compare


def test_one_changed_card(compared, arena_text):
    (old, new), result = compared(arena_text, arena_text.replace("Rat: power 1", "Rat: power 2"))
    (change,) = result.changes
    assert (change.cards, change.evidence, result.same) == (("Rat",), "reached", False)
    assert "Rat attacks" in change.move and change.old != change.new
    assert rulelawyer.replay(old if change.played_in == "old" else new, change.play).legal


@pytest.mark.slow
def test_a_move_that_only_the_new_version_allows(compared, arena_text):
    _, result = compared(
        arena_text, arena_text.replace("when c is swift", "when c is swift or c is Rat")
    )
    (change,) = result.changes
    assert change.rules == ("swift",) and change.old.startswith("not allowed")


def test_other_words_for_the_same_rules(compared, arena_text):
    _, result = compared(arena_text, arena_text.replace("newcomers_wait", "patience"))
    assert (result.changes, result.same) == ((), True)


def test_another_rule_to_the_same_effect_is_proved(compared):
    text = """
        game "Pot"
        the game has
          pot: 0..9
        action pay(n in 1..3)
          needs {}
          pot += n
    """
    _, result = compared(text.format("pot + n < 8"), text.format("not (7 - n < pot)"))
    assert (result.changes, result.same) == ((), True)
    _, result = compared(text.format("pot + n < 8"), text.format("pot + n < 9"))
    assert [change.old.startswith("not allowed") for change in result.changes] == [True]


def test_a_change_under_another_setting_is_not_missed(compared):
    text = """
        game "Pot"
        setting players = 2 in 2..3
        the game has
          pot: 0..9
        action pay
          pot = {}
          end game
    """
    _, result = compared(text.format("2"), text.format("count p in players"))
    (change,) = result.changes
    assert "set players = 3" in change.position


@pytest.mark.slow
def test_a_game_and_its_errata(cli):
    result = cli("diff", "hentai-battle", "hentai-battle", "--errata", "--json").json
    assert any(
        "strikes_back" in " ".join(c["rules"]) or "damage" in c["old"] for c in result["changes"]
    )
    assert not result["same"]


def test_other_odds_are_a_change(compared):
    text = (Path(__file__).with_name("games") / "dice.rules").read_text()
    _, result = compared(text, text.replace("to_hit = 2", "to_hit = 6"))
    (change,) = result.changes
    assert "5/6" in change.old and "1/6" in change.new and not result.same


def test_the_same_odds_on_other_faces_are_none(compared):
    text = (Path(__file__).with_name("games") / "dice.rules").read_text()
    _, result = compared(text, text.replace("r >= to_hit", "7 - r >= to_hit"))
    assert result.changes == ()


def test_another_decider_is_a_change(compared):
    text = """
        the game has
          pot: 0..3
        action split
          {} chooses n in 1..3
          pot = n
          end game
    """
    _, result = compared(text.format("me"), text.format("me.opponent"))
    (change,) = result.changes
    assert change.old.startswith("Ann decides") and change.new.startswith("Bob decides")


def test_versions_that_part_only_past_a_bound_are_not_proved_the_same(compared):
    text = """
        the game has
          gold: number
        action earn
          gold += 50
          if gold > {}: end game
    """
    _, result = compared(text.format(300), text.format(400))
    assert not result.same
