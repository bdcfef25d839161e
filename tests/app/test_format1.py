"""Each kind of stored file, as the first release wrote it, must always open."""

import shutil
from pathlib import Path

import pytest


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
