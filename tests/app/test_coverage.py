import json

import pytest

import rulelawyer

TEXT = """\
Setup
Each player is dealt five cards from the top of the deck.

A player may keep seven cards at the end of a turn.
The youngest player brings the snacks.
Playing an Imp costs nothing at all.
Ties are broken by a duel with wooden spoons.
Whoever empties their hand first has won the game.
"""
GAME = """\
game "Snap"
source "text.txt"
use turns
no rule [1] "a heading"
no rule [5] "not about play"
cards from "cards.csv"
term dealt: 0..9 [Setup, 2]
  means 5
term kept: 0..9 [4]  # see [4]
  "The limit [4] is seven."
  means 7
rule ties [7] todo
rule winning [8]
  "A sentence, and nothing that makes it so."
"""


@pytest.fixture
def game(write, cli):
    write(TEXT, "text.txt")
    write("name;line\nImp;6\n", "cards.csv")
    path = write(GAME)
    assert "Recorded" in cli("coverage", path).err
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def entries(listed):
    return {each["rule"]: (each["written"], each["now"]) for each in listed}


def test_only_a_rule_that_does_something_counts(cli, game):
    outcome = cli("coverage", game, "--json")
    assert outcome.status == 1
    found = [outcome.json[key] for key in ("formalised", "not_rules", "missing", "todo")]
    assert found == [[2, 4, 6], [1, 5], [7, 8], [7]]
    assert "8> Whoever empties their hand" in cli("coverage", game).out


def test_nothing_missing(cli, game):
    edit(game, "rule ties [7] todo", 'no rule [7-8] "jokes"')
    assert cli("coverage", game).status == 0


def test_no_text(cli, write):
    outcome = cli("coverage", write("use turns\n"))
    assert outcome.status == 2
    assert "--source" in outcome.err


def test_the_record_holds_none_of_the_text(game):
    record = game.with_name("citations.json").read_text()
    assert len(json.loads(record)["lines"]) == 7
    assert not [word for word in ("youngest", "snacks", "spoons", "player") if word in record]


def test_citations_follow_the_text_before_anything_is_written(cli, game):
    edit(game.with_name("text.txt"), "Setup\n", "A new title\n\nSetup\n")
    found = cli("coverage", game, "--json").json
    assert (found["formalised"], found["missing"], found["changed"]) == ([4, 6, 8], [1, 9, 10], [])
    assert game.read_text() == GAME
    assert rulelawyer.load(game).quote(f"{game.parent.name}:4").startswith("A player may keep")


def test_update_changes_the_citations_alone(cli, game):
    game.write_bytes(GAME.replace("\n", "\r\n").encode("utf-16"))
    edit(game.with_name("text.txt"), "A player may", "Then play begins.\nA player may")
    cli("coverage", game, "--update")
    moved = GAME.replace("[8]", "[9]").replace("[7]", "[8]").replace("[5]", "[6]")
    moved = moved.replace("0..9 [4]", "0..9 [5]")
    assert game.read_bytes() == moved.replace("\n", "\r\n").encode("utf-16")
    assert game.with_name("cards.csv").read_text() == "name;line\nImp;7\n"
    after = cli("coverage", game, "--json").json
    assert (after["formalised"], after["moved"]) == ([2, 5, 7], [])


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("seven cards", "eight cards", [4]),
        ("of a turn.", "of a turn. Or nine.", [4]),
        ("A player may keep seven cards at the end of a turn.", "Hands hold eight.", [4]),
        ("A player may keep seven", "New line.\nA player may keep six", [5]),
        ("A player may keep seven cards at the end of a turn.\n", "", []),
    ],
)
def test_a_changed_sentence_flags_its_rule_until_it_is_accepted(cli, game, old, new, now):
    edit(game.with_name("text.txt"), old, new)
    for _ in range(2):
        assert entries(cli("coverage", game, "--json").json["changed"]) == {"kept": ([4], now)}
    cli("coverage", game, "--update")
    assert cli("coverage", game, "--json").json["changed"] == []


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("seven cards at", "seven cards\nat", [4, 5]),
        ("a turn.\n", "a turn. ", [4]),
        ("seven cards", "**Seven**  cards", [4]),
    ],
)
def test_wrapping_and_emphasis_change_nothing(cli, game, old, new, now):
    edit(game.with_name("text.txt"), old, new)
    found = cli("coverage", game, "--json").json
    assert found["changed"] == []
    assert entries(found["moved"]).get("kept", ([4], [4])) == ([4], now)


def test_a_passage_moved_to_the_end(cli, game):
    lines = TEXT.splitlines(keepends=True)
    game.with_name("text.txt").write_text("".join([lines[0], *lines[2:], lines[1]]))
    found = cli("coverage", game, "--json").json
    assert (entries(found["moved"])["dealt"], found["changed"]) == (([2], [8]), [])


def test_a_citation_newer_than_the_record_is_not_moved_blindly(cli, game):
    edit(game.with_name("text.txt"), "Setup\n", "Title\nSetup\n")
    game.write_text(
        GAME + 'term a: flag [8]\n  "Ties are broken by a duel."\n  means yes\n'
        'term b: flag [7]\n  "Ties are broken by a duel."\n  means yes\n'
        "term c: flag [6]\n  means yes\n"
    )
    found = cli("coverage", game, "--json").json
    moved = entries(found["moved"])
    assert ("a" not in moved, moved["b"], "c" not in moved) == (True, ([7], [8]), True)
    assert entries(found["unsure"]) == {"c": ([6], [7])}


def test_another_text_is_not_taken_for_an_edit(cli, game, write):
    before = game.with_name("citations.json").read_text()
    other = write("".join(f"Recipe number {n}\n" for n in range(9)), "other.txt")
    assert cli("coverage", game, "--source", other, "--json").json["other_text"]
    assert game.with_name("citations.json").read_text() == before


def test_a_citation_of_nothing(cli, game):
    edit(game, "[Setup, 2]", "[3, 40]")
    assert entries(cli("coverage", game, "--json").json["stray"]) == {"dealt": ([3, 40], [])}


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 2}', "later version")]
)
def test_a_record_that_cannot_be_read(cli, game, content, cause):
    game.with_name("citations.json").write_text(content)
    outcome = cli("coverage", game)
    assert outcome.status == 2
    assert cause in outcome.err
