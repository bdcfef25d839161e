"""What a sheet leaves in doubt is refused with a line, and that line settles it."""

import json
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of

CASES = Path(__file__).with_name("cases")
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()]
SETTLED_BY = {
    "amount.rules": ['copies from "Amount"'],
    "subtotals.rules": ['skip row "Subtotal"', 'skip row "Subtotal 2"'],
    "cross.rules": ['rare: flag ("\u00d7" is no)'],
    "mistyped-tab.rules": ['power from "Pow"'],
}
REFUSED_FOR = {
    "open-quote.rules": "a quote opens",
    "footnote.rules": '("2¹" is ',
    "uncalculated.rules": "no saved value",
}


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["game"])
def test_sheets_that_are_easy_to_misread(case, tmp_path):
    name = case["game"]
    game = shutil.copytree(CASES, tmp_path / "cases") / name
    if name in SETTLED_BY | REFUSED_FOR:
        assert case["may_refuse"]
        with pytest.raises(rulelawyer.RulesError) as refusal:
            rulelawyer.load(game)
        assert all(
            each in str(refusal.value) for each in SETTLED_BY.get(name) or [REFUSED_FOR[name]]
        )
    if name not in REFUSED_FOR:
        lines = "".join(f"  {line}\n" for line in SETTLED_BY.get(name, ()))
        game.write_text(game.read_text() + lines, encoding="utf-8")
        assert rulelawyer.ask(rulelawyer.load(game), case["question"]).answer == case["answer"]


@pytest.fixture
def box(tmp_path, write):
    """The copies of each card. A sheet's rows are parted by `/`, and a workbook's tabs by `//`."""

    def read(sheet, *lines):
        tabs = [[row.split(",") for row in tab.split("/")] for tab in sheet.split("//")]
        if len(tabs) == 1:
            write(sheet.replace("/", "\n"), "cards")
        else:
            book = openpyxl.Workbook()
            for n, rows in enumerate(tabs):
                tab = book.create_sheet("ABC"[n])
                for row in rows:
                    tab.append(row)
            book.save(tmp_path / "cards")
        said = "".join(f"  {line}\n" for line in ("power: 0..99", *lines))
        game = game_of(rulelawyer.load(write(f'use turns\ncards from "cards" with\n{said}')))
        return " ".join(f"{card.copies} {card.name}" for card in game.cards)

    return read


TOP = "Name,Qty,Power/Imp,1,2/Orc,2,3"
TYPED = "Name,Type,Power/Imp,beast,2/Orc,beast,3"
BOTH = "1 Imp 2 Orc"
CERTAIN = {
    f"{TOP}/Total,3,5": BOTH,
    f"{TOP}/Total,3,8": BOTH,
    f"{TOP}/,3,": BOTH,
    f"{TOP}/Total,3,/Elf,4,1/Total,4,/Grand total,7,": f"{BOTH} 4 Elf",
    f"{TOP}/Total War,1,1": f"{BOTH} 1 Total War",
    f"{TOP}/Elf,3,5": f"{BOTH} 3 Elf",
    f"{TOP}/imp,4,2": "5 Imp 2 Orc",
    f"{TOP}/Boss2,1,1/Boss²,1,1": f"{BOTH} 1 Boss2 1 Boss²",
    f"{TYPED}/Walls/Stone,wall,1": "1 Imp 1 Orc 1 Stone",
    "Name,Power/1,1/2,2/3,3": "1 1 1 2 1 3",
    "Name,Power/#1,/#2,": "1 #1 1 #2",
    "No.,Name,Power/1,A,1/4,B,1/9,C,1": "1 A 1 B 1 C",
    "Name,Deck,Total,Power/Imp,2,7,1": "1 Imp",
    f"{TOP}//Date,Change/May,Cheaper": BOTH,
    f"{TOP}//Name,Flavour,Qty,Power/Elf,Hm,1,1": f"{BOTH} 1 Elf",
}


@pytest.mark.parametrize("sheet", CERTAIN)
def test_certain(box, sheet):
    assert box(sheet) == CERTAIN[sheet]


# For each sheet, what each line that its refusal offers makes of it.
DOUBTFUL = {
    f"{TOP}/Total,9,": {'skip row "Total"': BOTH, 'read row "Total"': f"{BOTH} 9 Total"},
    f"{TOP}/Total,3,1": {'skip row "Total"': BOTH},
    f"{TOP}/Gesamt,3,": {'skip row "Gesamt"': BOTH},
    f"{TOP}/Beasts total,3,/Elf,1,1": {'skip row "Beasts total"': f"{BOTH} 1 Elf"},
    f"{TOP}/Heroes/Elf,1,1": {'read row "Heroes"': f"{BOTH} 1 Heroes 1 Elf"},
    f"{TOP}/,7,7": {"skip row 4": BOTH},
    f"{TYPED}/Wall/Stone,wall,1": {'skip row "Wall"': "1 Imp 1 Orc 1 Stone"},
    "Name,#,Power/Imp,4,1": {'copies from "#"': "4 Imp", 'skip column "#"': "1 Imp"},
    "Name,Count,Qty,Power/Imp,2,4,1": {'copies from "Qty"': "4 Imp", 'skip column "Qty"': "2 Imp"},
    f"{TOP}/Imp,1,4": {'tell apart by "Power"': "1 Imp Power 2 2 Orc 1 Imp Power 4"},
    f"{TOP}//Name,Qty/Elf,2": {'skip tab "B"': BOTH, 'read tabs "A", "B"': f"{BOTH} 2 Elf"},
    f"{TOP}//Karte,Anzahl,Kraft/Elf,2,1": {'skip tab "B"': BOTH},
    f"{TOP}//{TOP}": {'skip tab "B"': BOTH, 'read tabs "A", "B"': "2 Imp 4 Orc"},
}


@pytest.mark.parametrize("sheet", DOUBTFUL)
def test_doubtful(box, sheet):
    with pytest.raises(rulelawyer.RulesError) as refusal:
        box(sheet)
    offered = re.findall("`([^`]+)`", refusal.value.problems[0].fix)
    for line, cards in DOUBTFUL[sheet].items():
        assert line in offered
        assert box(sheet, line) == cards


def test_a_column_under_two_headers(box):
    sheet = f"{TOP}//Name,Amount,Power/Elf,4,1"
    assert box(sheet, 'copies from "Qty"', 'copies from "Amount"') == f"{BOTH} 4 Elf"


@pytest.mark.parametrize(
    "line", ['skip row "Inp"', "read row 9", 'skip tab "A"', 'skip column "Z"', 'tell apart by "Z"']
)
def test_a_line_that_names_nothing_is_refused(box, line):
    with pytest.raises(rulelawyer.RulesError, match="has no"):
        box(TOP, line)


def test_a_stray_quote_that_another_closes(box):
    with pytest.raises(rulelawyer.RulesError, match="3 lines that look like rows"):
        box('Name,Power,Note/Imp,1,"Run/Orc,2,/Elf,3,Tall: 6"/Ant,4,')


@pytest.mark.parametrize(("lines", "power"), [("", 7), (' with\n  skip column "Might"', 0)])
def test_an_expansions_sheet_has_its_bases_columns(write, lines, power):
    write("Name,Might\nImp,1\n", "base.csv")
    write("Name,Might\nOrc,d12\n", "more.csv")
    write(
        'use turns\ncards from "base.csv" with\n  power: 0..9 from "Might" ("d12" is 7)\n',
        "base.rules",
    )
    rules = rulelawyer.load(write(f'extends "base.rules"\ncards from "more.csv"{lines}\n'))
    assert rulelawyer.ask(rules, "Orc.power").answer == power
