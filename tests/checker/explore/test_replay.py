import pytest

OPENING = """
setup; chance picks Sprinter, Blob, Blob, Blob, Blob, Bat, Bat, Bat, Bat, Wall; suppose Ann
draw_step; chance picks Wall
"""


def test_a_legal_play(cli):
    result = cli(
        "replay", "kuhn", "-", "--json", stdin="setup; chance picks King, Jack\nAnn bets\ncall"
    )
    assert result.status == 0
    assert (result.json["legal"], result.json["moves"], result.json["findings"]) == (True, 3, [])
    assert "Ann.won = yes" in result.json["position"]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("play Blob\nBlob attacks Marsh Queen", "it needs"),
        ("play Leech", "`Leech` is not on offer"),
        ("Bob plays Bat", "it is Ann's turn"),
        ("resolve", "not offered now"),
    ],
)
def test_an_illegal_move_exits_1_with_its_line(cli, moves, reason):
    play = OPENING.strip() + "\n" + moves
    result = cli("replay", "hentai-battle", "-", "--json", stdin=play)
    assert (result.status, result.json["legal"]) == (1, False)
    assert reason in result.json["reason"]
    assert result.json["line"] == len(play.splitlines())
    assert result.json["moves"] == result.json["line"] - 1


def test_a_move_that_can_go_two_ways_is_bad_input(cli):
    result = cli("replay", "kuhn", "-", stdin="Ann bets")
    assert result.status == 2
    assert "can go more than one way" in result.err and "setup; chance picks" in result.err


def test_the_header_wins_over_the_defaults(cli):
    play = "set players = 3\nsetup; chance picks Jack, Queen, King\nAnn bets\nBob folds\nCat calls"
    assert "Cat.won = yes" in cli("replay", "kuhn", "-", "--json", stdin=play).json["position"]


def test_an_illegal_deck_is_refused(cli):
    result = cli("replay", "hentai-battle", "-", "--json", stdin="deck Ann: Marsh Queen, 5 Blob")
    assert result.status == 1
    assert "deck_size" in result.json["reason"] and "creature_copies" in result.json["reason"]


def test_findings_are_those_of_check(cli, write):
    game = write("""
        game "Toll"
        the game has
          paid: 0..9
        term toll: 0..9
        rule cheap [1]
          toll = 1
        rule dear [2]
          toll = 2
        action cross
          paid = toll
          end game
    """)
    (finding,) = cli("check", game, "--json", "--jobs", 1).json["findings"]
    result = cli("replay", game, "-", "--json", stdin=finding["play"])
    assert result.json["findings"] == [finding["id"]]
