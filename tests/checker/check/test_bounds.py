"""A bound of the model hides no defect, makes none, and is named by whatever rests on it."""

import pytest

QUIT = "action quit\n  end game\n"
TOKENS = """
card Imp
each player has
  field: up to 3 cards
the game has
  n: number
action cast
  summon(me)
event summon(p: player)
  create Imp in p.field
"""


@pytest.fixture
def checked(check, write):
    return lambda text: check(write(text + QUIT))


def grades(result):
    return {each["kind"]: each for each in result["checked"]}


def test_a_claim_that_only_the_bound_keeps_is_bounded(checked):
    result = checked("the game has\n  x: 0..5\naction up\n  x += 1\nclaim low\n  always: x < 9\n")
    claim = grades(result)["false-claim"]
    assert (result["findings"], claim["grade"]) == ([], "bounded")
    assert "0..5" in claim["basis"]
    (passed,) = result["bounds"]
    assert passed["play"].count("up") == 6
    assert any("(6 times)" in note for note in result["notes"])


def test_nothing_is_dead_or_latent_for_want_of_room(checked):
    result = checked(
        "the game has\n  x, y: 0..5\nterm t: 0..5\naction up\n  x += 1\n  y += 1\n  y = t\n"
        "rule one\n  t = 1\nrule two\n  t = 2 when x + x > 11\naction big\n  needs x + x > 11\n"
    )
    assert not [f for f in result["findings"] if f["evidence"] != "possible"]


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        ("  take c from heap\n    nothing\n", "gap"),
        ("  y = t\n", "conflict"),
        ("  ping()\n", "false-claim"),
    ],
)
@pytest.mark.parametrize("cut", ["  x += 9\n", "  repeat 2 times: create Imp in row\n"])
def test_a_fault_before_a_cut_counts(checked, step, kind, cut):
    result = checked(
        "card Imp\nthe game has\n  x, y: 0..3\n  heap: shuffled pile\n  row: up to 1 cards\n"
        "term t: 0..3\nrule one\n  t = 1\nrule two\n  t = 2\nevent ping\n  nothing\n"
        f"claim never\n  before ping: x = 1\naction go\n{step}{cut}"
    )
    assert kind in result["kinds"]


@pytest.mark.parametrize(
    ("start", "steps"),
    [
        ("  x = 3", ("x += 2", "x = x - 2")),
        ("  create Imp in row", ("create Imp in row", "for each c in row where c.old: remove c")),
    ],
)
def test_orders_that_differ_only_in_passing_a_bound_are_no_finding(checked, start, steps):
    result = checked(
        "card Imp\nthe game has\n  x: 0..3\n  row: up to 1 cards with\n    old: flag\n"
        f"setup s\n{start}\n  for each c in row: c.old = yes\naction go\n  end game\n"
        + "".join(f"rule r{n}\n  before go\n    {step}\n" for n, step in enumerate(steps))
    )
    assert "order" not in result["kinds"]


@pytest.mark.parametrize(
    "again",
    [
        "after summon(p)\n    n += 1\n    summon(p)",
        "after summon(p) when (count c in p.field) >= 1: summon(p)",
        "after summon(p)\n    for each c in p.field: summon(p)",
        "after summon(p)\n    n = 2 * n + 1\n    summon(p)",
        "after summon(p)\n    p chooses q in players\n    summon(p)",
    ],
)
def test_a_storm_of_tokens_is_endless(checked, again):
    assert checked(f"{TOKENS}rule again\n  {again}\n")["kinds"] == ["endless"]


def test_a_storm_that_names_each_new_token_is_endless(checked):
    result = checked(
        "card Imp\neach player has\n  field: up to 2 cards\nevent enters(c: card)\n  nothing\n"
        "action cast\n  create Imp in me.field as c\n  enters(c)\n"
        "rule again\n  after enters(c)\n    create Imp in me.field as d\n    enters(d)\n"
    )
    assert result["kinds"] == ["endless"]


@pytest.mark.parametrize(
    "again",
    [
        "after summon(p) when (count c in p.field) < 8: summon(p)",
        "after summon(p) when (count c in p.field) < 500: summon(p)",
        "after summon(p) when n < 200\n    n += 1\n    summon(p)",
        "after summon(p)\n    n = 0\n    for each c in p.field: n += 1\n    if n < 200: summon(p)",
        "after summon(p)\n    roll d in 1..6\n    if d > 1: summon(p)",
    ],
)
def test_a_storm_that_would_stop_is_bounded(checked, again):
    result = checked(f"{TOKENS}rule again\n  {again}\n")
    assert result["certain"] == []
    assert "bounded" in {each["grade"] for each in result["checked"] if each["kind"] == "endless"}


@pytest.mark.parametrize(
    ("loop", "kinds"),
    [
        ("repeat while x != 5000: x += 1", []),
        ("let k = 0\n  repeat while k < 200: k += 1", []),
        ("repeat while x >= 0: x += 1", ["endless"]),
        ("x = 2\n  repeat while x > 1: x = x * x", ["endless"]),
        ("repeat while x < 100: x = (x + 1) mod 100", ["endless"]),
    ],
)
def test_a_long_loop_is_endless_only_if_that_is_shown(checked, loop, kinds):
    assert checked(f"the game has\n  x: number\naction go\n  {loop}\n")["kinds"] == kinds


LOCKED = """
the game has
  rounds: 0..20
  locked: flag
each player has
  gold: 0..9
action pass
  rounds += 1
  end turn
action lock
  needs not locked
  locked = yes
action win
  needs %s
  me wins
"""


@pytest.mark.parametrize(
    ("rules", "kinds"),
    [
        (LOCKED % "not locked, rounds >= 3", ["endless"]),
        (LOCKED % "not locked and rounds mod 2 = 0", ["endless"]),
        (LOCKED % "rounds < 3", ["endless"]),
        (LOCKED % "not locked" + "rule pay\n  after pass: me.gold += 2\n", ["endless"]),
        (LOCKED % "not locked or rounds + rounds > 900", []),
    ],
)
def test_a_closed_set_is_seen_through_counters(check, write, rules, kinds):
    assert check(write(rules))["kinds"] == kinds


def test_a_closed_set_is_seen_through_a_number_that_goes_up_and_down(check, write):
    rules = (LOCKED % "not locked").replace("each player has\n  gold: 0..9", "  gold: 0..30")
    rules += "action earn\n  gold += 1\naction spend\n  needs gold >= 2\n  gold -= 2\n"
    assert check(write(rules))["kinds"] == ["endless"]


def test_a_large_closed_set_is_endless(check, write):
    result = check(
        write(
            "the game has\n  a, b: 0..59\n  locked: flag\naction one\n  a = (a + 1) mod 60\n"
            "action two\n  b = (b + 1) mod 60\naction lock\n  locked = yes\n"
            "action win\n  needs not locked\n  me wins\n"
        )
    )
    assert result["kinds"] == ["endless"]


@pytest.mark.slow
def test_settings_that_are_not_played_are_proved(checked):
    flags = "".join(f"setting m{n} = no in no, yes\n" for n in range(8))
    result = checked(
        f"{flags}the game has\n  x: 0..3\nclaim low\n  always: x < 2\naction go\n  x = 1\n"
    )
    claim = grades(result)["false-claim"]
    assert claim["grade"] in ("proved", "exhausted")
    assert result["obligations"]["unknown"] <= 1


def test_a_rule_that_drives_an_endless_chain_past_a_cut_is_not_dead(cli, write):
    game = write("""
        setting players = 1 in 1..1
        the game has
          pot: 0..2 = 2
        event omen
          pot += 1
        action start
          omen()
        rule again
          after omen: omen()
        """)
    kinds = [each["kind"] for each in cli("check", game, "--json", "--jobs", 1).json["findings"]]
    assert kinds == ["endless"]


@pytest.mark.parametrize("slots", [1, 2])
def test_a_trigger_for_each_card_leans_on_the_room_of_their_field(checked, slots):
    result = checked(
        f"card Imp\nthe game has\n  pot: 0..3\n  field: up to {slots} cards\n"
        "action summon\n  create Imp in field\naction feast\n  pot = 2\n  omen\n"
        "event omen\n  nothing\nrule upkeep\n  after omen for each d in field: pot -= 1\n"
        "rule spare\n  instead of omen when pot < 2: nothing\n"
    )
    assert grades(result)["gap"]["grade"] == "bounded"
