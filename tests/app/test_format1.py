"""Each kind of stored file, as the first release wrote it, must always open."""

import json
import shutil
from pathlib import Path

import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent.parent / "format1", tmp_path / "copy"))


def test_a_game_its_sheet_and_its_errata(cli):
    rulings = cli("test", "duel", "--errata", "--json").json["rulings"]
    assert [(each["answer"], each["passed"]) for each in rulings] == [("yes", True), ("no", True)]


def test_accepted_findings(cli):
    checked = cli("check", "duel", "--json", "--jobs", 1).json
    assert checked["findings"] == []
    assert [each["accepted"] for each in checked["accepted"]] == ["Kept as an exercise."]


def test_the_record_of_citations(cli):
    text = Path("duel/rulebook.txt")
    text.write_text("Title\n" + text.read_text().replace("have this creature", "have this card"))
    found = cli("coverage", "duel", "--json").json
    assert found["missing"] == [1]
    assert {each["rule"] for each in found["changed"]} == {"guard", "guard-protects"}


def test_plays(cli):
    assert cli("play", "duel", "--load", "saved.play", "--json").json["moves"] == 3
    (met,) = cli("replay", "duel", "finding.play", "--json").json["findings"]
    assert met in Path("duel/accepted.json").read_text()


def test_a_deck_list(cli):
    assert cli("deck", "duel", "deck.txt", "--json").json["legal"] is True


STORED = Path(__file__).parent.parent / "format1"
SMALL = sorted(path.name.split(".")[0] for path in STORED.glob("small/*.accepted.json"))
BOOKS = ["hero-realms", "hentai-battle"]
NAMES = json.loads((STORED / "names.json").read_text())


def _failed_rulings(cli, *words):
    rulings = cli("test", *words, "--json").json["rulings"]
    assert rulings
    return [each["id"] for each in rulings if not each["passed"]]


@pytest.mark.parametrize("book", BOOKS)
def test_a_released_book_gives_the_same_answers(cli, book):
    assert _failed_rulings(cli, f"books/{book}") == []
    assert rulelawyer.load(f"books/{book}", errata=True).id == book
    assert cli("replay", f"books/{book}", f"books/{book}.play", "--json").json["legal"]


@pytest.mark.parametrize("book", NAMES)
def test_extensions_of_a_shipped_book(cli, book):
    assert _failed_rulings(cli, f"extensions/{book}-house.rules") == []
    assert rulelawyer.load(f"extensions/{book}-errata.rules").title


def test_a_released_expansion_loads():
    assert "Tibus" in rulelawyer.load("extensions/tibus", errata=True).title


@pytest.mark.parametrize("book", NAMES)
def test_a_shipped_book_keeps_its_names(book):
    game = game_of(rulelawyer.load(book))
    now = {
        "rules": [*game.rules, *_excluded_readings(book, game)],
        "zones": game.zones,
        "variables": [*(each.name for each in game.variables), "phases_follow"],  # the engine's
        "cards": [each.name for each in game.cards],
        "settings": game.settings,
    }
    assert [
        name for kind, names in NAMES[book].items() for name in names if name not in now[kind]
    ] == []


def _excluded_readings(book, game):
    """A reading that the text rules out is there only for a file that assumes it."""
    for name in NAMES[book]["rules"]:
        if "." in name and name not in game.rules:
            yield from game_of(rulelawyer.load(book, assume=dict([name.split(".")]))).rules


def _assert_still_accepted(cli, game, record):
    stored = set(json.loads(Path(record).read_text())["accepted"])
    checked = cli("check", game, "--json", "--jobs", 1).json
    assert checked["accepted"]
    assert stored.isdisjoint(each["id"] for each in checked["findings"])
    return checked


@pytest.mark.parametrize("name", SMALL)
def test_each_kind_of_finding_stays_accepted(cli, name):
    checked = _assert_still_accepted(cli, f"small/{name}.rules", f"small/{name}.accepted.json")
    accepted_kinds = {each["kind"] for each in checked["accepted"]}
    assert accepted_kinds.isdisjoint(each["kind"] for each in checked["findings"])


@pytest.mark.slow
@pytest.mark.parametrize("book", BOOKS)
def test_the_findings_of_a_book_stay_accepted(cli, book):
    _assert_still_accepted(cli, f"books/{book}", f"books/{book}/accepted.json")
