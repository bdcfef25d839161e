"""Someone else's game neither shares the user's files nor writes over them."""

import pytest

import rulelawyer
from rulelawyer.app.api.load import for_sharing

SECRET = "Dear diary, nobody must know."
GAME = 'use turns\n{}\nno rule [1] "a title"\n'


@pytest.fixture(autouse=True)
def diary(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(f"{SECRET}\n", "diary.txt")


def page(**options):
    rules = rulelawyer.load("theirs", **options)
    return rulelawyer.report(rules, effort=rulelawyer.Effort(jobs=1))


@pytest.mark.parametrize("source", ["../diary.txt", "link.txt", "{diary}"])
def test_a_text_outside_is_not_shared(write, diary, source):
    game = write(GAME.format(f'source "{source.format(diary=diary)}"'), "theirs/game.rules")
    game.with_name("link.txt").symlink_to(diary)
    assert SECRET not in page()
    assert for_sharing(rulelawyer.load(game)).quote("theirs:1") is None
    assert rulelawyer.coverage(rulelawyer.load(game)).not_rules == (1,)


def test_unless_the_user_names_it(write, diary):
    write(GAME.format('source "../diary.txt"'), "theirs/game.rules")
    assert SECRET in page(source=diary)


@pytest.mark.parametrize("line", ['cards from "../people.csv"', 'include "../plans.rules"'])
def test_cards_and_rules_outside_load_but_are_not_shared(write, line):
    write("name\nAnn Secret\n", "people.csv")
    write("card Secret\n", "plans.rules")
    rules = rulelawyer.load(write(GAME.format(line), "theirs/game.rules"))
    with pytest.raises(rulelawyer.RulesError, match="outside the game's folder"):
        for_sharing(rules)


def test_files_given_to_new_are_the_games_own(write, diary):
    rulelawyer.new("mine", rulebook=diary, cards=write("name\nImp\n", "cards.csv"))
    assert for_sharing(rulelawyer.load("mine")).quote("mine:1") == SECRET


@pytest.mark.parametrize("flags", [(), ("--update",)])
def test_coverage_writes_through_no_link(cli, write, tmp_path, flags):
    game = write(GAME.format('source "text.txt"'), "theirs/game.rules")
    write("A title\n", "theirs/text.txt")
    game.with_name("citations.json").symlink_to(tmp_path / "planted")
    assert cli("coverage", game, *flags).status == (2 if flags else 0)
    assert not (tmp_path / "planted").exists()


def test_coverage_updates_no_file_outside(cli, write):
    sheet = write("name,line\nImp,2\n", "cards.csv")
    game = write(GAME.format('source "text.txt"\ncards from "../cards.csv"'), "theirs/game.rules")
    write("A title\nThe Imp is small.\n", "theirs/text.txt")
    cli("coverage", game)
    write("A title\n\nThe Imp is small.\n", "theirs/text.txt")
    assert cli("coverage", game, "--update", "--json").json["formalised"] == [3]
    assert sheet.read_text() == "name,line\nImp,2\n"


def test_save_replaces_only_what_it_wrote(cli, tmp_path):
    rulelawyer.new("duel")
    assert cli("play", "duel", stdin="save a.play\n1\nsave a.play\n").out.count("Saved") == 2
    play = tmp_path / "a.play"
    play.write_text(edited := play.read_text() + "# my notes\n")
    assert "already exists" in cli("play", "duel", stdin="save a.play\n").out
    assert play.read_text() == edited
