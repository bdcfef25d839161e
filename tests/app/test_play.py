import pytest

GAME = """
    game "Heaps"
    use turns
    the game has
      heap: 0..9 = 5
    each player has
      luck: 0..9
    term greedy(n: number): flag
      reads "taking {n} is greedy"
      otherwise no
    rule no_threes [4]
      "Three is too many."
      greedy(n) when n = 3
    action grab(n in 1..3) [3]
      reads "grabs {n}"
      during main_step
      needs n <= heap, not greedy(n)
      heap -= n
    action wish
      during main_step
      roll r in 1..6
      choose bonus in 1..2
      me.luck = r + bonus
    action overflow
      during main_step
      heap += 9
    action stir
      during main_step
      in any order
        heap -= 1
        heap = min(heap, 4)
    rule last_one [5]
      "Whoever takes the last one wins."
      after grab when heap = 0: me wins
"""


@pytest.fixture
def play(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = write(GAME)
    return lambda *lines, flags=(): cli("play", game, *flags, stdin="\n".join(lines))


def after(outcome, typed):
    return outcome.out.split(f"> {typed}\n")[1].split("\n> ")[0]


def test_to_the_end_by_number_and_by_words(play):
    assert "2. Ann grabs 1" in play().out
    outcome = play("2", "grab(2)", "finish", "Bob grabs 2", "why")
    assert "The game is over, and Bob has won" in outcome.out
    assert "Whoever takes the last one wins." in after(outcome, "why")


def test_why_not(play):
    outcome = play("why not grab(3)", "why not grab(1)", "grab(3)")
    assert "Three is too many." in after(outcome, "why not grab(3)")
    assert "It is legal" in after(outcome, "why not grab(1)")
    assert "Not legal" in after(outcome, "grab(3)")


def test_an_open_argument_is_asked_for(play):
    assert play("grab", "2", flags=["--json"]).json["play"] == "Ann grabs 2"


def test_undo_does_not_roll_again(play):
    once = play("wish", "2", flags=["--json"]).json
    again = play(
        "wish", "1", "undo", "wish", "undo", "wish", "nonsense", "2", flags=["--json"]
    ).json
    assert once == again
    assert once["moves"] == 1


def test_a_doubt_is_raised_only_where_it_matters(play):
    assert "The rules do not settle this" in play("stir").out
    assert "settle" not in play("grab(2)", "stir").out


def test_saving_and_going_on(play, cli, tmp_path):
    play("grab(2)", "save a.play", "wish", "1", "save a.play", "save game.rules")
    assert "Heaps" in (tmp_path / "game.rules").read_text()
    replayed = cli("replay", "game.rules", "a.play", "--json").json
    loaded = play(flags=["--load", "a.play", "--json"]).json
    assert (replayed["legal"], replayed["moves"]) == (True, 2)
    assert loaded["position"] == replayed["position"]
    assert play("undo", flags=["--load", "a.play", "--json"]).json["moves"] == 1


def test_a_question_is_about_this_position(play):
    assert "3" in after(play("grab(2)", "ask heap"), "ask heap")


def test_mistakes_do_not_end_the_game(play):
    lines = ("undo", "why", "99", "dance", "card Imp", "ask ((", "save .", "overflow", "grab(1)")
    outcome = play(*lines, flags=["--json"])
    assert (outcome.status, outcome.json["moves"]) == (0, 1)
    assert "The model stops here" in outcome.err
