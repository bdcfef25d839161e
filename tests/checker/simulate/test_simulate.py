"""Random play, on games whose odds can be worked out by hand."""

import pytest

import rulelawyer
from rulelawyer.app.api.simulate import simulate
from rulelawyer.checker.simulate.counts import share_interval

GAMES = 20_000


@pytest.fixture
def play(write):
    return lambda text, games=GAMES: simulate(rulelawyer.load(write(text)), games=games)


def close(count, share, games=GAMES):
    """Within four standard deviations."""
    return abs(count - share * games) <= 4 * (games * share * (1 - share)) ** 0.5


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("tic-tac-toe", 737 / 1260, 121 / 420), ("kuhn", 9 / 16, 7 / 16)],
)
def test_the_known_odds(cli, name, first, second):
    result = cli("simulate", name, "--games", GAMES, "--json", "--jobs", 1).json
    assert close(result["wins"][0], first) and close(result["wins"][1], second)
    assert sum(result["wins"]) + result["draws"] == result["games"] == GAMES
    assert (result["unfinished"], result["findings"], result["stopped"]) == (0, {}, None)


def test_every_legal_move_is_as_likely_as_the_next(play):
    result = play("""
        action boast(a in 1..3, b in 1..3)
          needs a < b
          Ann wins
        action concede
          Bob wins
        """)
    assert close(result.wins[0], 3 / 4) and result.rules["boast"].games == result.wins[0]
    assert (result.length.mean, result.length.longest) == (1, 1)


def test_moves_too_many_to_list_are_sampled_fairly(play):
    result = play(
        """
        action pick(a in 1..100, b in 1..100, c in 1..2)
          needs c > 0, a = 1 or (a = 100 and b <= 25)
          if a = 1: Ann wins
          else: Bob wins
        """,
        games=400,
    )
    assert close(result.wins[0], 4 / 5, 400)


def test_chance_goes_by_the_copies(play):
    result = play("""
        card "Hit"
        card "Miss": copies 3
        the game has
          bag: shuffled pile
        setup fill_bag
          fill bag with c in box
        action draw
          take c from bag
          if c is "Hit": Ann wins
          else: end game
        """)
    assert close(result.wins[0], 1 / 4) and result.draws == GAMES - result.wins[0]
    assert result.cards["Hit"].dealt.games == result.wins[0]


TROUBLE = """
    the game has
      n: 0..3
    term toll: 0..2
      otherwise 0
    term fee: 0..2
      fee is left to referee
    event knock
      nothing
    rule cheap
      toll = 1
    rule dear
      toll = 2
    rule ring
      after knock: n = max(n, 1)
    rule chime
      after knock: n = max(n, 2)
    action pay
      needs n = 0
      n = toll
      Ann wins
    action haggle
      needs n = 0
      n = fee
      end game
    action overflow
      needs n = 0
      n += 4
    action stall
      needs n = 0
      n = 3
    action rap
      needs n = 0
      knock
      Bob wins
    """


def test_faults_cuts_and_the_referee_count_apart(play, write):
    result = play(TROUBLE)
    for reason in ("fault", "referee", "cut", "stuck"):
        assert close(result.apart[reason], 1 / 5)
    assert result.wins == (0, GAMES - result.unfinished)  # triggers that commute are no fault
    assert result.wins_apart[0] == result.apart["fault"]
    found = {finding.id for finding in rulelawyer.check(rulelawyer.load(write(TROUBLE))).findings}
    assert {name.split("-")[0] for name in result.findings} == {"conflict", "stuck"}
    assert set(result.findings) <= found


def test_an_order_that_changes_no_odds_is_no_fault(play):
    result = play("""
        the game has
          a: 0..6
          b: 0..6
        event rattle
          nothing
        event throw(first: flag)
          chance chooses n in 1..6
          if first: a = n
          else: b = n
        rule one
          after rattle: throw(yes)
        rule two
          after rattle: throw(no)
        action go
          rattle
          end game
        """)
    assert (result.draws, result.findings) == (GAMES, {})


def test_a_game_that_never_ends_is_given_up(play):
    result = play("action wait\n  nothing\n", games=3)
    assert (result.apart["given_up"], result.length) == (3, None)


def test_jobs_change_nothing_and_the_seed_does():
    rules = rulelawyer.load("leduc")
    efforts = [rulelawyer.Effort(), rulelawyer.Effort(jobs=2), rulelawyer.Effort(seed=1)]
    one, two, other = (simulate(rules, games=4000, effort=effort) for effort in efforts)
    assert one == two != other


def test_cut_short_it_counts_the_games_that_ended(cli):
    outcome = cli("simulate", "nim", "--games", 10**11, "--time", 1.5, "--json", "--jobs", 1)
    result = outcome.json
    assert (outcome.status, result["stopped"]) == (4, "time")
    assert sum(result["wins"]) == result["games"] < 10**11


def test_time_ends_the_listing_of_countless_moves(cli, write):
    game = write("action a(x in 1..1000000, y in 1..1000000)\n  needs x = y + 999999\n  end game\n")
    outcome = cli("simulate", game, "--time", 1, "--jobs", 1)
    assert (outcome.status, outcome.out.split(":")[0]) == (4, "Incomplete")


def test_wilsons_interval():
    assert share_interval(0, 10) == (0, pytest.approx(0.2775, abs=1e-4))
    assert share_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
