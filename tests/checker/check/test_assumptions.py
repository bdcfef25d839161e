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
        ("action rest\n  me.spared = yes\naction wait\n  end turn\n", ["rest"], []),
        ("setup head_start\n  seat(1).health = 3\n", ["head_start"], []),
        (TOLL.replace(" [4]", "") % "  means 1", ["toll", "pay"], [5]),
        (
            "event miss implied\n  nothing\naction aim [4]\n"
            "  choose p in players where p.spared: hurt(p)\n  otherwise: miss()\n",
            ["miss", "aim"],
            [4],
        ),
        (
            "action rest [4]\n  needs fit\n  me.spared = yes\nterm fit: flag [5]\n  otherwise no\n"
            "rule whole [6]\n  fit when me.health > 0\nrule hurt_ones [7]\n"
            "  not fit when me.health = 1\nrule denial\n  no beats yes\n",
            ["denial", "whole", "hurt_ones", "fit"],
            [5, 6, 7],
        ),
    ],
    ids=[
        *("uncited", "implied", "need", "event", "otherwise", "overrides", "if able", "bound"),
        *("action", "setup", "number", "idle event", "principle"),
    ],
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


def test_the_timing_of_a_standing_rule_within_one_event(assumed):
    (found,) = assumed(
        "event mend(p: player) [4]\n  p.health += 1\n"
        "event graze(p: player) [5]\n  hurt(p)\n  mend(p)\naction jab [6]\n  graze(opponent)\n"
    )
    assert found["rules"][:2] == ["mend", "death"]


@pytest.mark.parametrize(
    ("clause", "listed"), [("", ["death"]), ("  triggers wait for the end of the move\n", [])]
)
def test_a_standing_rule_that_acts_in_the_middle_of_a_move(assumed, clause, listed):
    found = assumed(clause + "action graze [4]\n  hurt(opponent)\n  opponent.health += 1\n")
    assert [each["rules"][0] for each in found] == listed


def test_a_timing_that_only_a_card_not_yet_printed_shows(assumed):
    (found,) = assumed(
        """
enum Type: hero, pet
enum Keyword: undying
cards have
  type: Type
  keywords: set of Keyword
cards may
  needs this.type != none
card Knight: hero
card Hound: pet, undying
each player has
  field, grave: pile
setup deal [4]
  for each p in players: fill p.field with card in p.decklist
event bury(c: card) [5]
  move c to c.owner.grave
action slay(c in opponents.field) [5]
  bury(c)
rule return [6]
  after bury(c) when c is undying: move c to c.owner.field
rule leaderless [7]
  whenever no hero in p.field for each p in players
    p.opponent wins
rule one_hero [8]
  legal deck needs (count heroes in me.decklist) = 1
"""
    )
    assert "Undying Knight" in found["summary"]


FIT = """
action rest [6]
  needs fit
  me.spared = yes
term fit: flag {}
  otherwise {}
rule whole [5]
  {} when me.health = 2
"""


@pytest.mark.parametrize(
    ("cite", "default", "case", "listed"),
    [
        ("[4]", "no", "fit", 0),
        ("[4] implied", "no", "fit", 1),
        ("", "no", "fit", 1),  # it forbids what the text does not
        ("", "yes", "not fit", 0),  # it only allows what the text does not forbid
    ],
)
def test_the_other_side_of_a_cited_flag_is_the_texts_own(assumed, cite, default, case, listed):
    assert len(assumed(FIT.format(cite, default, case))) == listed


@pytest.mark.parametrize(
    ("usual", "listed"),
    [("when me.health = 1", 1), ("when paid < 3", 0), ("", 0)],
    ids=["overlapping", "wider", "general"],
)
def test_a_cited_rule_that_overrides_another(assumed, usual, listed):
    rules = f"rule usual [6]\n  toll = 1 {usual}\nrule dear [7] overrides usual\n"
    rules += "  toll = 2 when paid < 3 and not me.spared\n"
    assert len(assumed(TOLL % ("  otherwise 0\n" + rules))) == listed


def test_one_that_only_another_setting_shows(assumed):
    rules = "  otherwise 1\nsetting long = no in no, yes\nrule free [6]\n  toll = 0 when not long"
    (found,) = assumed(TOLL % rules)
    assert found["details"] == ["Shown with long = yes."]


def test_the_authors_sentence_is_the_question(assumed):
    (found,) = assumed('rule mark\n  "Striking earns mercy."\n  after strike: me.spared = yes\n')
    assert found["summary"].startswith("Is this meant: “Striking earns mercy”?")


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


def test_a_response_is_no_matter_of_timing(assumed):
    rules = "action feint [4]\n  wait for responses\naction duck [5]\n  in response\n  brace(me)\n"
    assert assumed(rules + "event brace(p: player) [5]\n  p.spared = yes\n") == []


def test_an_edge_case_says_what_it_rests_on(cli, write, assumed):
    rules = "rule usual [6]\n  toll = 1\nrule less overrides usual\n  toll = 0 when paid = 1"
    (decision,) = assumed(TOLL % rules)
    game = write(CITED + TOLL % rules)
    edges = cli("edges", game, "--json", "--jobs", 1).json["edges"]
    (edge,) = (each for each in edges if each["relation"] == "overrides")
    assert edge["assumptions"] == {decision["id"]: "that the rule “less” prevails"}
    assert "Assumes: that the rule “less” prevails" in cli("edges", game, "--jobs", 1).out
