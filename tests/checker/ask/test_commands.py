"""`ask`, `test` and `deck` on the command line."""

import subprocess
import sys

import openpyxl
import pytest


def test_an_answer_opens_with_its_verdict_and_ends_with_what_was_understood(cli, duel_file):
    outcome = cli(
        "ask", duel_file, "can attack(Imp)", "--given", "Bob has Stone Wall in field", "--full"
    )
    lines = outcome.out.splitlines()
    assert outcome.status == 0
    assert lines[0].startswith("No: if ") and lines[0].endswith("Bob is walled.")
    assert lines[2].startswith("  walls [duel:16]")
    assert lines[-1] == "Understood as: given Bob has Stone Wall in field; ask can attack(Imp)"


def test_a_chance_is_a_string_in_json(cli, duel_file):
    document = cli("ask", duel_file, "after gamble; ask chance happens hurt", "--json").json
    assert document["answer"] == "1/3"
    assert document["format"] == 1
    assert {"rule", "text"} <= set(document["because"][0])


def test_a_batch_goes_on_past_a_question_that_is_not_understood(cli, duel_file):
    typed = "Ann.health\n\n# a comment\ncan fly(Imp)\nOgre.power\n"
    outcome = cli("ask", duel_file, "--batch", "-", "--json", stdin=typed)
    first, bad, last = outcome.json["answers"]
    assert (first["answer"], last["answer"]) == (5, 3)
    assert bad["errors"]
    assert outcome.status == 2


@pytest.fixture
def ruled(write, duel_file):
    def with_ruling(*lines):
        body = "".join(f"\n  {line}" for line in lines[1:])
        return write(f'{duel_file.read_text()}\nruling "one" {lines[0]}{body}\n', "duel.rules")

    return with_ruling


@pytest.mark.parametrize(
    ("lines", "passed"),
    [
        (["[11]", "after Ogre attacks", "ask Bob.health", "expect 2"], True),
        (["", "after Ogre attacks", "expect Bob.health is 2"], True),
        (["", "after gamble", "ask chance happens hurt", "expect 2/6"], True),
        (["", "given Ann has Imp, Ogre in hand", "ask Ann.hand", "expect [Ogre, Imp]"], True),
        (["", "after Ogre attacks", "ask Bob.health", "expect 3"], False),
        (["[16]", "after summon(Imp)", "ask Ann.mana", "expect 0"], False),
        (["", "given Ann has 0 mana", "after summon(Imp)", "ask Ann.mana", "expect 0"], False),
    ],
)
def test_a_ruling_needs_its_answer_and_its_lines(cli, ruled, lines, passed):
    outcome = cli("test", ruled(*lines), "--json")
    assert [ruling["passed"] for ruling in outcome.json["rulings"]] == [passed]
    assert outcome.status == (0 if passed else 1)


@pytest.mark.parametrize(
    "lines", [["", "ask Ann.helth", "expect 5"], ["", "ask over"], ["", "gvien x", "expect over"]]
)
def test_a_bad_ruling_is_bad_input_with_its_line(cli, ruled, lines):
    outcome = cli("test", ruled(*lines), "--json")
    assert outcome.status == 2
    assert outcome.json["errors"][0]["line"] > 100


@pytest.mark.parametrize(
    "text",
    [
        "3 Imp\n2 Stone Wall\n1 Bolt\n",
        "3x imp\r\n2X STONE-WALL\r\nbolt",
        "Imp x3\nStone Wall (2)\nBolt: 1",
        "Imp\nImp\nStone Wall\nImp\nStone Wall\nBolt",
        "3 Imps, 2 Stone Walls, Bolt",
        "My first deck\n\nCreatures (5)\n- 3 Imp # cheap\n- 2 Stone Wall\nSpell: Bolt\nTotal: 6",
        "5 creatures\n1. 3 Imp\n2. 2 Stone Wall\n// burn\n1 Bolt\nSideboard\n2 Ogre",
        "Card\tCount\nImp\t3\n\u201cStone Wall\u201d\t2\nBolt\t1",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_deck_list_is_read_however_it_was_typed(cli, duel_file, tmp_path, text, encoding):
    path = tmp_path / "deck.txt"
    path.write_bytes(text.encode(encoding))
    outcome = cli("deck", duel_file, path, "--json")
    assert outcome.json["cards"] == {"Imp": 3, "Stone Wall": 2, "Bolt": 1}
    assert (outcome.json["legal"], outcome.status) == (True, 0)


def test_a_deck_list_may_be_a_sheet_with_other_columns(cli, duel_file, write, tmp_path):
    rows = [["Cost", "Name", "Qty"], [1, "Imp", 3], [3, "Ogre", 1]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "deck.xlsx")
    text = "\n".join(";".join(map(str, row)) for row in rows)
    for path in (tmp_path / "deck.xlsx", write(text, "deck.csv")):
        assert cli("deck", duel_file, path, "--json").json["cards"] == {"Imp": 3, "Ogre": 1}


def test_an_illegal_deck_gets_every_rule_that_it_breaks(cli, duel_file):
    outcome = cli("deck", duel_file, "-", "--json", stdin="3 Bolt")
    assert (outcome.json["legal"], outcome.status) == (False, 1)
    assert outcome.json["cites"] == ["duel:21", "duel:22"]
    assert "is 3" in outcome.json["because"][0]["note"]


@pytest.mark.parametrize(
    "line",
    ["2 Ogger", "-1 Ogre", "2.5 Ogre", "2 Ogre 3", "2 spells", "7", "#REF! Ogre", "Ogre #N/A"],
)
def test_a_line_that_is_not_understood_is_never_skipped(cli, duel_file, line):
    outcome = cli("deck", duel_file, "-", "--json", stdin=f"4 Imp\n{line}\n")
    assert (outcome.status, outcome.json["errors"][0]["line"]) == (2, 2)


def test_a_game_with_no_deck_rules_says_so(cli):
    assert "no rules for building decks" in cli("deck", "nim", "-", stdin="1 Imp").err


@pytest.mark.parametrize(
    "words",
    [
        ["can", "summon(Ogre)"],
        ["--json", "Ann.mana", "--given", "Ann.mana = 2", "--given", "Ann.health = 1"],
        ["walled(Bob)", "--assume", "wounded_walls=falls", "--prove"],
        ["Ann.mana", "--set", "players"],
        ["Ann.mana", "--errata"],
        ["--json"],
    ],
)
def test_a_plain_question_is_read_as_one_with_other_flags_is(cli, duel_file, words):
    assert cli("ask", duel_file, *words) == cli("ask", duel_file, *words, "--seed", 0)


@pytest.mark.parametrize("words", [["--given"], ["--wibble"], ["--given", "--json"]])
def test_a_bad_flag_is_bad_input(cli, duel_file, words):
    assert cli("ask", duel_file, "Ann.mana", *words).status == 2


def test_a_plain_question_does_without_native_code(duel_file):
    code = "import sys, rulelawyer.app.cli as c; c.main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-c", code, "ask", duel_file, "can summon(Imp)"]
    loaded = subprocess.run(words, capture_output=True, text=True, check=True).stdout.split()
    assert "Yes:" in loaded
    assert {"llvmlite"}.isdisjoint(loaded)
