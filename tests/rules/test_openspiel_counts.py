"""The examples against OpenSpiel 2.0.2, an independent implementation of the same games.

A play is one path from the start to an end, chance included. The figures come from walking the
trees of `tic_tac_toe`, `nim(is_misere=False)`, `kuhn_poker`, `goofspiel(points_order=random)` and
`leduc_poker(suit_isomorphism=True)`, where a player with a positive return has won.
"""

import pytest

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("game", "settings", "plays", "wins", "draws"),
    [
        ("nim", "", 182, [86, 96], 0),
        ("nim", "a=2 b=2 c=2", 222, [96, 126], 0),
        ("nim", "a=0 b=1 c=7", 320, [160, 160], 0),
        ("nim", "a=3 b=4 c=5", 431_128, [215_270, 215_858], 0),
        ("nim", "a=7 b=7 c=7", 75_059_524_392, [37_529_932_056, 37_529_592_336], 0),
        ("kuhn", "", 30, [15, 15], 0),
        ("kuhn", "players=3", 312, [104, 104, 104], 0),
        ("goofspiel", "", 216, [78, 78], 60),
        ("goofspiel", "cards=2", 8, [2, 2], 4),
        pytest.param("goofspiel", "cards=4", 13_824, [5_568, 5_568], 2_688, marks=slow),
        pytest.param("goofspiel", "cards=5", 1_728_000, [787_200, 787_200], 153_600, marks=slow),
        ("leduc", "", 1_116, [483, 483], 150),
    ],
)
def test_plays_wins_and_draws(cli, game, settings, plays, wins, draws):
    flags = [word for setting in settings.split() for word in ("--set", setting)]
    found = cli("explore", game, "--plays", "--json", "--jobs", 1, *flags).json
    assert found["complete"]
    assert (found["plays"], found["wins"], found["draws"]) == (plays, wins, draws)


def test_tic_tac_toe_has_the_same_positions_too(cli):
    found = cli("explore", "tic-tac-toe", "--plays", "--json", "--jobs", 1).json
    assert (found["plays"], found["wins"], found["draws"]) == (255_168, [131_184, 77_904], 46_080)
    assert found["positions"] == 5_478
