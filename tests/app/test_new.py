import pytest

import rulelawyer

RULEBOOK = """\
# Ship Wars

## Setup

Shuffle the deck and deal five cards to each of the players, one card at a
time, starting with the dealer.

- Draw 2 cards
- You may "anchor" a ship.

---
"""
SHEET = """\
Ship Wars, draft 3
Qty;Title;ID;Type;Deck;Power;Rare;Keywords;Rules text;Flavour
4;Raft;1;Ship;hand;1;;;Draw a card.;Wet.
2;Sloop;2;Ship;3rd;2;x;Swift;Draw 2 cards. Gain 1 gold.;Quick.
1;Cannon;3;Big Gun;hand;d6;;Swift, Loud;Draw 3 cards. {T}: fire, twice!;Loud.
"""


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_plain_game_is_sound(cli):
    assert cli("new", "my-duel").status == 0
    assert rulelawyer.load("my-duel").title == "My Duel"
    for command in ("test", "coverage", "check"):
        assert cli(command, "my-duel", "--jobs", 1).status == 0, command


def test_the_plain_games_exercise_shows_a_conflict(cli, tmp_path):
    cli("new", "duel")
    path = tmp_path / "duel" / "game.rules"
    path.write_text(path.read_text().replace("13] overrides summoning_sickness", "13]"))
    findings = cli("check", "duel", "--json", "--jobs", 1).json["findings"]
    assert [(each["kind"], each["evidence"]) for each in findings] == [("conflict", "reached")]


def test_from_a_rulebook(cli, write, tmp_path):
    write(RULEBOOK, "book.md")
    assert cli("new", "ships", "--from", "book.md", "--json").json["passages"] == 3
    assert "[Setup, 5-6] todo" in (tmp_path / "ships" / "game.rules").read_text()
    covered = cli("coverage", "ships", "--json").json
    assert (covered["todo"], covered["not_rules"]) == ([5, 6, 8, 9], [1, 3, 11])
    checked = cli("check", "ships", "--jobs", 1)
    assert checked.status == 0
    assert "shuffle_deck_deal" in checked.out


def test_from_a_sheet(cli, write):
    write(SHEET, "cards.csv")
    made = cli("new", "ships", "--cards", "cards.csv", "--json").json
    assert {each["header"]: (each["name"], each["type"]) for each in made["columns"]} == {
        "Qty": ("copies", None),
        "Title": ("name", None),
        "ID": (None, None),
        "Type": ("type", "Type"),
        "Deck": ("card_deck", "CardDeck"),
        "Power": ("power", "0..9"),
        "Rare": ("rare", "flag"),
        "Keywords": ("keywords", "set of Keywords"),
        "Rules text": ("rules_text", "ability"),
        "Flavour": (None, None),
    }
    assert made["columns"][5]["not_numbers"] == ["d6"]
    assert made["wordings"][0] == {"text": "Draw {n} card(s)", "count": 3}
    assert cli("check", "ships", "--jobs", 1).status == 0
    assert cli("ask", "ships", "count swift in box", "--json").json["answer"] == 3


def test_nothing_is_overwritten(cli, write):
    mine = write("mine", "duel/cards.csv")
    for name in ("duel", "duel/cards.csv"):
        outcome = cli("new", name)
        assert outcome.status == 2
        assert "already exists" in outcome.err
    assert [each.read_text() for each in mine.parent.iterdir()] == ["mine"]


def test_beside_the_designers_own_files(cli, write):
    sheet = write(SHEET, "ships/cards.csv")
    assert cli("new", "ships", "--cards", sheet).status == 0
    assert cli("new", "ships", "--cards", sheet).status == 2
    assert sheet.read_text() == SHEET


@pytest.mark.parametrize(
    ("content", "cause"), [("name,cost\nImp,1\nImp,2\n", "row 3, column A"), ("", "no cards")]
)
def test_a_refusal_leaves_nothing_behind(cli, write, tmp_path, content, cause):
    outcome = cli("new", "games/ships", "--cards", write(content, "cards.csv"))
    assert outcome.status == 2
    assert cause in outcome.err
    assert not (tmp_path / "games").exists()
