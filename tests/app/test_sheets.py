"""A sheet gives the same cards however it was saved, or is refused with its cause."""

import csv
import io
import zipfile

import openpyxl
import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of

GAME = """
    game "Sheets"
    enum Type: creature, spell
    enum Keyword: dash, life_steal
    cards from "{sheet}" with
      type: Type
      power: -5..2000 {spellings}
      guard: flag
      keywords: set of Keyword
    use turns
"""
ROWS = [
    ["name", "copies", "type", "power", "guard", "keywords"],
    ["Imp", "2", "creature", "1", "", "dash"],
    ["Ogre, Élder", "1", "creature", "1200", "yes", "dash, life steal"],
    ["Spark", "12", "spell", "-2", "", ""],
]
CARDS = [
    ("Imp", 2, {"type": "creature", "power": 1, "keywords": ("dash",)}),
    (
        "Ogre, Élder",
        1,
        {"type": "creature", "power": 1200, "guard": True, "keywords": ("dash", "life_steal")},
    ),
    ("Spark", 12, {"type": "spell", "power": -2}),
]


def text(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def workbook(*tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append([int(c) if c.lstrip("-").isdigit() else c or None for c in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def cells(change):
    return text([[change(cell) for cell in row] for row in ROWS])


@pytest.fixture
def read(tmp_path, write):
    def cards(content, sheet="cards.csv", spellings=""):
        (tmp_path / sheet).write_bytes(content.encode() if isinstance(content, str) else content)
        game = game_of(rulelawyer.load(write(GAME.format(sheet=sheet, spellings=spellings))))
        return [(c.name, c.copies, {k: v for k, v in c.values.items() if v}) for c in game.cards]

    return cards


SAVED = {
    "clean": text(),
    "semicolons": text(delimiter=";"),
    "tabs": text(delimiter="\t"),
    "stated separator": "sep=;\n" + text(delimiter=";"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "CRLF": text(lineterminator="\r\n"),
    "CR": text(lineterminator="\r"),
    "BOM": text().encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": text().encode("utf-16-be"),
    "Windows-1252": text().encode("cp1252"),
    "decomposed accents": text().replace("É", "E\u0301"),
    "title": "My cards, version 3\n\n" + text(),
    "blank rows": text([ROWS[0], [], ROWS[1], [""] * 6, *ROWS[2:], []]),
    "section title": text([*ROWS[:3], ["Spells"], ROWS[3]]),
    "header again": text([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "total": text([*ROWS, ["Total", "15"]]),
    "padded": cells(lambda cell: f"  {cell}\u00a0"),
    "upper case": cells(lambda cell: cell if cell[:1].isupper() else cell.upper()),
    "full stops": text().replace("spell", "Spell."),
    "x": text().replace("yes", "x"),
    "TRUE and FALSE": text().replace("yes", "TRUE").replace("1,,dash", "1,FALSE,dash"),
    "decimals": text().replace("1200", "1200.0"),
    "thousands": text().replace("1200", '"1,200"'),
    "exponent": text().replace("1200", "1.2E+03"),
    "minus sign": text().replace("-2", "\u22122"),
    "other headers": text().replace("name,copies", "Title,@count"),
    "other order": text([["art", *reversed(row)] for row in ROWS]),
    "workbook": workbook(ROWS),
    "a tab each": workbook([["Notes"]], ROWS[:3], [["Spells"], [], ROWS[0], ROWS[3]]),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved(read, how):
    assert read(SAVED[how]) == CARDS


def _archive(name, size):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, b" " * size)
    return out.getvalue()


REFUSED = {
    "dice": (text().replace("1200", "d6"), "row 3, column D (power): `d6` is not a whole number"),
    "1.200": (text().replace("1200", "1.200"), "`1.200` is not a whole number"),
    "out of range": (text().replace("1200", "3000"), "declare `power: -5..3000`"),
    "repeated": (
        text([*ROWS, ["IMP", *ROWS[1][1:]]]),
        "row 5, column A: the card `IMP` is already",
    ),
    "n/a copies": (text().replace("Imp,2", "Imp,n/a"), "could mean 0 or 1"),
    "misspelt": (text().replace("spell", "spel"), "did you mean `spell`?"),
    "odd flag": (text().replace("yes", "maybe"), "neither yes nor no"),
    "no column": (text().replace("power", "powr"), "has no column `power`"),
    "two columns": (text([[*row, row[3]] for row in ROWS]), "a second column is headed `power`"),
    "no name": (text().replace("Imp", ""), "row 2, column A: this card has no name"),
    "stray comma": (text().replace('"Ogre, Élder"', "Ogre, Élder"), "more cells than the header"),
    "open quote": (text().replace("Spark", '"Spark'), "never closes"),
    "empty": ("", "is empty"),
    "another script": (text().replace("É", "Старший").encode("cp1251"), "encoding is not UTF-8"),
    "picture": (b"\x89PNG\r\n", "a picture"),
    "old workbook": (b"\xd0\xcf\x11\xe0rest", "old (.xls)"),
    "cut workbook": (b"PK\x03\x04rest", "damaged"),
    "formula": (workbook([*ROWS[:3], ["Spark", "=1+1", "spell"]]), "formula with no saved value"),
    "document": (_archive("word/document.xml", 1), "not an XLSX workbook"),
}


@pytest.mark.parametrize("how", REFUSED)
def test_refused_with_its_cause(read, how):
    content, cause = REFUSED[how]
    with pytest.raises(rulelawyer.RulesError) as refusal:
        read(content)
    assert cause in str(refusal.value)


def test_the_game_says_what_an_odd_cell_stands_for(read):
    assert read(text().replace("1200", "d6"), spellings='("d6" is 1200)') == CARDS


@pytest.mark.parametrize(
    "content",
    [
        lambda: b"a," * 5_000_000,
        lambda: "name\n" + "".join(f"c{n}\n" for n in range(20_001)),
        lambda: "name" + ",a" * 500,
        lambda: _archive("xl/sheet.xml", 33 << 20),
    ],
    ids=["bytes", "rows", "columns", "unpacked"],
)
def test_limits(read, content):
    with pytest.raises(rulelawyer.RulesError, match="limit of"):
        read(content())
