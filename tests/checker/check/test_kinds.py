"""Each kind of finding on a small game, and the near misses that must raise no alarm."""

import pytest

SOLO = """
game "Solo"
setting players = 1 in 1..1

the game has
  x, y: 0..9
"""
COUNT_TO_THREE = """
action step [1]
  x += 1
  if x = 3: end game
"""


@pytest.fixture
def solo(check, write):
    return lambda *rules, flags=(): check(write(SOLO + "".join(rules), "solo.rules"), *flags)


def test_a_sound_game_is_clean_and_searched_to_the_end(solo):
    result = solo(COUNT_TO_THREE)
    assert result["findings"] == []
    assert result["obligations"]["sampled"] == result["obligations"]["unknown"] == 0
    assert "Searched to the end: 4 positions." in result["notes"]


def test_mismatch(solo):
    (finding,) = solo(
        COUNT_TO_THREE,
        """
term barred: flag
  otherwise no
action bump [2]
  needs y = 0, not barred
  y = 1
rule wide [3]
  barred when x > 0
rule narrow [4]
  barred when x > 0 and y > 0
""",
    )["certain"]
    assert (finding["kind"], finding["cites"]) == ("mismatch", ["solo:3", "solo:4"])


def test_a_conflict_that_changes_nothing_is_no_finding(solo):
    rules = """
term bonus: 0..9
rule two [2]
  bonus = 2
rule three [3]
  bonus = 3
rule reward [4]
  after step when bonus > %d: y = 1
"""
    assert solo(COUNT_TO_THREE, rules % 1)["findings"] == []
    assert solo(COUNT_TO_THREE, rules % 2)["kinds"] == ["conflict"]


def test_a_term_that_no_case_covers_is_a_gap_and_an_unstated_one_is_declared(solo):
    rules = """
term pay: 0..3 [2]
%s
rule early [3]
  pay = 1 when x < 2
rule wages [4]
  after step: y = pay
"""
    (silent,) = solo(COUNT_TO_THREE, rules % "")["certain"]
    (unstated,) = solo(COUNT_TO_THREE, rules % "  otherwise unstated")["certain"]
    assert (silent["kind"], silent["declared"], len(silent["moves"])) == ("gap", False, 2)
    assert (unstated["kind"], unstated["declared"]) == ("gap", True)


def test_only_the_pair_that_clashes_is_blamed_for_an_order(solo):
    result = solo(
        COUNT_TO_THREE,
        """
rule at_least_one [2]
  after step when x = 1: y = max(y, 1)
rule at_least_nothing [3]
  after step when x = 1: y = max(y, 0)
rule doubled [4]
  after step when x = 1: y = y * 2
""",
    )
    assert [f["rules"] for f in result["certain"]] == [["at_least_one", "doubled"]]


def test_modifiers_in_no_order(solo):
    (finding,) = solo(
        COUNT_TO_THREE,
        """
term damage: 0..9
  means 1
rule plus [2]
  add 2 to damage
rule twice [3]
  multiply damage by 2
rule dealt [4]
  after step: y = damage
""",
    )["certain"]
    assert (finding["kind"], finding["cites"]) == ("order", ["solo:2", "solo:3"])


def test_orders_that_deal_the_same_hands_by_different_luck_are_alike(check, write):
    game = """
        game "Deal"
        card A: copies 2
        card B: copies 2
        card C: copies 2
        the game has
          deck: shuffled pile
        each player has
          hand: pile
        setup decks
          fill deck with c in box
        event draw(p: player)
          take c from deck
          move c to p.hand
        action deal
          in any order
            repeat 2 times: draw(me)
            repeat 2 times: draw(opponent)
          end game
    """
    assert check(write(game))["findings"] == []


AMBIGUOUS = """
ambiguity extra [2]
  "Does a step earn anything?"
  reading earns
    after step when x = %d: y = 1
  reading earns_nothing
    "It does not."
"""


def test_an_ambiguity_counts_only_where_its_readings_part(solo):
    (finding,) = solo(COUNT_TO_THREE, AMBIGUOUS % 2)["certain"]
    assert (finding["kind"], finding["declared"], len(finding["moves"])) == ("ambiguity", True, 2)
    assert solo(COUNT_TO_THREE, AMBIGUOUS % 7)["certain"] == []
    assumed = solo(COUNT_TO_THREE, AMBIGUOUS % 2, flags=("--assume", "extra=earns"))
    assert assumed["findings"] == []


def test_a_fault_under_a_later_reading_alone_is_found(solo):
    result = solo(
        COUNT_TO_THREE,
        """
ambiguity halt [2]
  reading goes_on
    "Nothing stops a step."
  reading stops
    step needs x < 2
""",
    )
    (stuck,) = (f for f in result["certain"] if f["kind"] == "stuck")
    assert "assume halt = stops" in stuck["play"]


def test_claims(solo):
    claim = "claim small [2]\n  always: x < %d\n"
    (finding,) = solo(COUNT_TO_THREE, claim % 2)["certain"]
    assert (finding["kind"], finding["rules"], len(finding["moves"])) == (
        "false-claim",
        ["small"],
        2,
    )
    assert solo(COUNT_TO_THREE, claim % 4)["findings"] == []


def test_every_value_of_a_setting_is_checked_unless_it_is_fixed(solo):
    rules = "setting goal = 2 in 2..5\nclaim short [2]\n  always: x < 5\n"
    rules += "action step\n  x += 1\n  if x = goal: end game\n"
    (finding,) = solo(rules)["certain"]
    assert "set goal = 5" in finding["play"]
    assert solo(rules, flags=("--set", "goal=4"))["certain"] == []


def test_a_closed_set_of_positions_is_endless(solo):
    rules = """
action finish [1]
  needs y = 0
  end game
action lock [2]
  needs y = 0
  y = 1
action flip [3]
  x = 1 - x
"""
    (finding,) = solo(rules)["certain"]
    assert (finding["kind"], [move for move, _ in finding["moves"]]) == ("endless", ["Ann locks"])


def test_play_that_may_go_round_but_can_end_is_not_endless(solo):
    assert solo("action finish\n  end game\naction flip\n  x = 1 - x\n")["findings"] == []


GROWTH = """
the game has
  life: number
action go [1]
  gain()
  end game
event gain [2]
  life += 1
rule again [3]
  after gain%s
"""


def test_a_chain_that_grows_for_ever_is_endless(solo):
    (finding,) = solo(GROWTH % ": gain()")["certain"]
    assert finding["kind"] == "endless"
    assert "again" in finding["rules"]


@pytest.mark.parametrize(
    "ending",
    [" when life < 200: gain()", " when life < 400: gain()", "\n    me may\n      gain()"],
    ids=["long", "past the limit", "optional"],
)
def test_a_chain_that_can_stop_is_not_endless(solo, ending):
    assert solo(GROWTH % ending)["certain"] == []


@pytest.mark.slow
def test_a_loop_whose_choices_all_stay_in_it_is_endless(solo):
    loop = "action go [1]\n  repeat while x < %d\n    choose n in 0..2\n    x = n\n  end game\n"
    assert solo(loop % 3)["kinds"] == ["endless"]
    assert solo(loop % 2)["certain"] == []


def test_passing_a_limit_is_no_defect_and_nothing_is_then_called_exhausted(solo):
    result = solo("action step\n  x += 1\naction stop\n  end game\n")
    assert result["certain"] == []
    assert result["obligations"]["exhausted"] == 0
    assert any(note.startswith("Limits of the model") for note in result["notes"])


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ("rule never [2]\n  after step when x > 5: y = 1\n", "never"),
        ("action leap [2]\n  needs x > 5\n  end game\n", "leap"),
        ("event unused\n  nothing\nrule orphan [2]\n  after unused: y = 1\n", "orphan"),
        (
            "term pay: 0..3\nrule wages\n  after step: y = pay\nrule low [2]\n  pay = 1\n"
            "rule high overrides low\n  pay = 2\n",
            "low",
        ),
    ],
)
def test_dead_rules_and_actions(solo, rules, name):
    (finding,) = solo(COUNT_TO_THREE, rules)["certain"]
    assert (finding["kind"], finding["evidence"], finding["rules"]) == ("dead", "proved", [name])


def test_a_rule_for_another_setting_is_not_dead(solo):
    rules = "setting hard = 0 in 0..1\nrule extra\n  after step when hard = 1: y = 1\n"
    assert solo(COUNT_TO_THREE, rules)["findings"] == []
    assert solo(COUNT_TO_THREE, rules, flags=("--set", "hard=0"))["findings"] == []


def test_a_card_that_nobody_can_afford_is_dead_but_a_banned_one_is_not(solo):
    result = solo(
        COUNT_TO_THREE,
        """
cards have
  cost: 0..9
  cursed: flag
card Imp: cost 1
card Dragon: cost 9
card Hex: cursed
the game has
  shop, owned: pile
setup stock
  fill shop with c in box
action buy(c in shop) [2]
  needs c is not cursed, c.cost <= x
  move c to owned
""",
    )
    assert [f["summary"].split()[2] for f in result["certain"]] == ["Dragon"]


def test_what_exists_only_past_a_skipped_step_is_listed_under_that_gap(solo):
    (gap,) = solo(
        """
the game has
  pile_of_nothing: pile
action go [1]
  needs x = 0
  x = 1
  take c from pile_of_nothing
    end game
"""
    )["certain"]
    assert (gap["kind"], [each["kind"] for each in gap["consequences"]]) == ("gap", ["stuck"])


def test_what_rests_on_a_todo_is_unknown_and_the_rest_is_checked(solo):
    result = solo(
        """
term allowed: flag
rule later [2] todo
  affects allowed
term pay: 0..3
rule one [3]
  pay = 1
rule two [4]
  pay = 2
action go [1]
  needs allowed
  y = pay
  end game
"""
    )
    assert result["kinds"] == ["conflict"]
    assert any(c["grade"] == "unknown" and c["rules"] == ["later"] for c in result["checked"])


PRINTABLE = """
game "Printable"
setting players = 1 in 1..1
cards have
  swift, heavy: flag
card Plain
cards may
  needs %s
the game has
  hand, table: pile
setup deal
  fill hand with c in box
term ready(c: card): flag
  otherwise yes
action play(c in hand) [1]
  needs ready(c)
  move c to table
action stop [1]
  end game
rule swiftness [2]
  ready(c) when c is swift
rule weight [3]
  not ready(c) when c is heavy
"""


def test_any_printable_card(check, write):
    (finding,) = check(write(PRINTABLE % "yes"))["certain"]
    assert (finding["kind"], finding["evidence"]) == ("conflict", "reached")
    assert "swift" in finding["play"] and "heavy" in finding["play"]
    assert check(write(PRINTABLE % "not (this is swift and this is heavy)"))["certain"] == []


def test_a_gap_lists_all_that_follows_from_it_however_indirectly(solo):
    (finding,) = solo("""
event later [3]
  x = 2 / x
action step [1]
  if y = 0: x = 1 / x
  y += 1
  if y = 2: later
  if y = 3: end game
claim low [2]
  always: y < 3
""")["certain"]
    assert [each["kind"] for each in finding["consequences"]] == ["gap", "false-claim"]


def test_a_fork_in_every_lap_of_an_endless_chain_does_not_hold_up_the_check(solo):
    result = solo("""
event omen
  nothing
action call [1]
  omen
rule again [2]
  after omen
    omen
    x = 1
rule tally [3]
  after omen: x = (x + 1) mod 3
""")
    assert "endless" in result["kinds"] and result["stopped"] is None


@pytest.mark.parametrize(("needed", "grade"), [(5, "sampled"), (9, "unknown")])
def test_an_end_that_no_play_of_a_large_game_comes_to_is_not_taken_on_trust(solo, needed, grade):
    result = solo(f"""
grid Cell: 16 by 16
each Cell has
  lit: flag
action flip(cell in Cell) [1]
  cell.lit = not cell.lit
  x = (x + 1) mod 9
action stop [2]
  needs x = {needed}
  end game
""")
    (ending,) = (each for each in result["checked"] if each["kind"] == "endless")
    assert ending["grade"] == grade
    assert any("may have none" in note for note in result["notes"]) == (grade == "unknown")
