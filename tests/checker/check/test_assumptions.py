"""What a file decides and its text does not."""

import pytest

CITED = """
game "Siege"
each player has
  health: 0..3 = 2
  spared: flag
event hurt(p: player) [1]
  p.health = max(0, p.health - 1)
action strike [2]
  hurt(opponent)
  end turn
rule death [3]
  whenever p.health = 0 for each p in players
    p.opponent wins
"""
TOLL = """
the game has
  paid: 0..3
term toll: 0..3 [4]
%s
rule pay [5]
  after turn_ends: paid = toll
"""


@pytest.fixture
def assumed(cli, write):
    def run(text):
        game = write(CITED + text)
        outcome = cli("check", game, "--assumptions", "--json", "--jobs", 1)
        assert outcome.status == any(f["evidence"] != "latent" for f in outcome.json["findings"])
        for each in outcome.json["assumptions"]:
            assert cli("replay", game, "-", "--json", stdin=each["play"]).json["legal"]
            assert "?" in each["summary"] and not set(each["summary"]) & set("`_=")
            assert len({side["happens"] for side in each["outcomes"]}) == 2
        return outcome.json["assumptions"]

    return run


def test_a_file_that_cites_all_it_decides_has_none(assumed):
    assert assumed("") == []


@pytest.mark.parametrize(
    ("text", "rules", "cites"),
    [
        ("rule mark\n  after strike: me.spared = yes\n", ["mark", "strike"], [2]),
        ("rule mark [4] implied\n  after strike: me.spared = yes\n", ["mark", "strike"], [2, 4]),
        (
            "action rest [4]\n  me.spared = yes\nrule once_only\n  rest needs me.health = 1\n",
            ["once_only", "rest"],
            [4],
        ),
        (
            "event mark [4] implied\n  me.spared = yes\naction rest [5]\n  mark()\n",
            ["mark", "rest"],
            [4, 5],
        ),
        (TOLL % "  otherwise 1", ["toll", "pay"], [4, 5]),
        (
            TOLL
            % "rule usual [6]\n  toll = 1\nrule less overrides usual\n  toll = 0 when paid = 1",
            ["less", "usual", "toll", "pay"],
            [4, 5, 6],
        ),
        ("action bleed [4]\n  me.health -= 3 if able\n  end turn\n", ["bleed"], [4]),
        ("action rest [4]\n  me.health += 1\n", ["rest"], [4]),
    ],
    ids=["uncited", "implied", "need", "event", "otherwise", "overrides", "if able", "bound"],
)
def test_each_kind_of_decision(assumed, text, rules, cites):
    (found,) = assumed(text)
    assert found["rules"] == rules
    assert [cite.rpartition(":")[2] for cite in found["cites"]] == [str(line) for line in cites]


def test_the_timing_of_a_standing_rule_against_a_trigger(assumed):
    (found,) = assumed(
        "rule regenerate [4]\n  after hurt(p) when p.health = 0 and not p.spared\n"
        "    p.spared = yes\n    p.health = 1\n"
    )
    assert found["rules"][:2] == ["regenerate", "death"]
    assert len(found["moves"]) == 3


@pytest.mark.parametrize(("cite", "listed"), [("[4]", 0), ("[4] implied", 1), ("", 1)])
def test_the_other_side_of_a_cited_flag_is_the_texts_own(assumed, cite, listed):
    rules = f"term fit: flag {cite}\n  otherwise no\nrule whole [5]\n  fit when me.health = 2\n"
    assert len(assumed(rules + "action rest [6]\n  needs fit\n  me.spared = yes\n")) == listed


def test_a_decision_that_changes_nothing_is_left_out(assumed):
    assert assumed("rule idle\n  after strike: me.health = me.health\n") == []


def test_the_one_that_decides_most_games_comes_first(assumed):
    found = assumed(
        "rule mark\n  after strike: me.spared = yes\n"
        "rule sudden\n  after strike when opponent.health = 1: me wins\n"
    )
    assert [each["rules"][0] for each in found] == ["sudden", "mark"]


def test_an_accepted_one_is_quiet(cli, write):
    game = write(CITED + "rule mark\n  after strike: me.spared = yes\n")
    assert cli("check", game, "--accept", "assumption-mark", "--why", "Meant.").status == 0
    document = cli("check", game, "--assumptions", "--json", "--jobs", 1).json
    assert document["assumptions"] == []
    assert [each["accepted"] for each in document["accepted"]] == ["Meant."]
