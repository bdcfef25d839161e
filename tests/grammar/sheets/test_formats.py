"""A sheet gives the same cards however it was saved, or is refused with its cause."""

import csv
import io
import sys
import zipfile

import odfdo
import openpyxl
import pytest
import xlwt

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


def xls(rows):
    book, out = xlwt.Workbook(), io.BytesIO()
    tab = book.add_sheet("Cards")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell == "#REF!":
                tab.row(r).set_cell_error(c, cell)
            elif cell.startswith("="):
                tab.write(r, c, xlwt.Formula(cell[1:]))
            else:
                tab.write(r, c, int(cell) if cell.lstrip("-").isdigit() else cell)
    book.save(out)
    return out.getvalue()


def ods(rows):
    """With the runs of blank cells and rows that LibreOffice writes."""
    document, tab, out = odfdo.Document("spreadsheet"), odfdo.Table("Cards"), io.BytesIO()
    for row in rows:
        made = odfdo.Row()
        for cell in row:
            value = int(cell) if cell.lstrip("-").isdigit() else cell or None
            made.append(odfdo.Cell(formula=cell) if cell[:1] == "=" else odfdo.Cell(value))
        made.append(odfdo.Cell(repeated=16_000))
        tab.append_row(made)
    tab.append_row(odfdo.Row(width=1, repeated=1_048_000))
    document.body.clear()
    document.body.append(tab)
    document.save(out)
    return out.getvalue()


def with_power(cell):
    return [*ROWS[:3], ["Spark", "1", "spell", cell]]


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
    "a name on two rows": text([*ROWS[:3], *[["Spark", "6", *ROWS[3][2:]]] * 2]),
    "a title with #": text([ROWS[0], ["# First"], *ROWS[1:]]),
    "a title with a colon": text([ROWS[0], ["First:"], *ROWS[1:]]),
    "workbook": workbook(ROWS),
    "XLS": xls(ROWS),
    "ODS": ods(ROWS),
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
        text([*ROWS, ["IMP", "1", "spell"]]),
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
    "another script": ("name,type\nСтарший бес,тварь\n".encode("cp1251"), "encoding is not UTF-8"),  # noqa: RUF001
    "picture": (b"\x89PNG\r\n", "a picture"),
    "old workbook": (b"\xd0\xcf\x11\xe0rest", "damaged"),
    "cut workbook": (b"PK\x03\x04rest", "damaged"),
    "formula": (workbook([*ROWS[:3], ["Spark", "=1+1", "spell"]]), "formula with no saved value"),
    "formula in XLS": (xls(with_power("=1+1")), "formula with no saved value"),
    "formula in ODS": (ods(with_power("=1+1")), "formula with no saved value"),
    "error": (text([*ROWS, ["#REF!"]]), "`#REF!` is a spreadsheet's error"),
    "error in XLSX": (workbook(with_power("#REF!")), "`#REF!` is a spreadsheet's error"),
    "error in XLS": (xls(with_power("#REF!")), "`#REF!` is a spreadsheet's error"),
    "error in ODS": (ods(with_power("Err:502")), "`Err:502` is a spreadsheet's error"),
    "footnote": (text(with_power("2²")), "`2²` is not a whole number"),
    "a second table": (text([*ROWS, ["name", "power"]]), "may start another table"),
    "document": (_archive("word/document.xml", 1), "not an XLSX, XLS or ODS workbook"),
}


@pytest.mark.parametrize("how", REFUSED)
def test_refused_with_its_cause(read, how):
    content, cause = REFUSED[how]
    with pytest.raises(rulelawyer.RulesError) as refusal:
        read(content)
    assert cause in str(refusal.value)


def test_the_game_says_what_an_odd_cell_stands_for(read):
    assert read(text().replace("1200", "d6"), spellings='("d6" is 1200)') == CARDS


def test_a_digit_formatted_as_raised_is_a_footnote(read):
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    book, out = openpyxl.load_workbook(io.BytesIO(workbook(ROWS))), io.BytesIO()
    book.active["D2"] = CellRichText("2", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    book.save(out)
    with pytest.raises(rulelawyer.RulesError, match="`2¹` is not a whole number"):
        read(out.getvalue())


def test_a_cell_merged_downwards_speaks_for_its_rows(read):
    book, out = openpyxl.load_workbook(io.BytesIO(workbook(ROWS))), io.BytesIO()
    book.active.merge_cells("C2:C3")
    book.save(out)
    assert read(out.getvalue()) == CARDS


@pytest.mark.parametrize("name", ['"Big" Joe', 'Joe "Big"', '6" Joe', '"Big, Bad" Joe'])
def test_quotes_inside_a_cell_are_kept(read, name):
    assert read(text().replace("Imp", name))[0][0] == name


def test_a_quoted_cell_may_hold_lines_of_prose(read):
    prose = "Go, then stop.\nGain 1, 2, 3, 4, or 5,\nand so on."
    assert read(text([[*row, prose] for row in ROWS])) == CARDS


def test_a_missing_reader_is_named(read, monkeypatch):
    content = xls(ROWS)
    monkeypatch.setitem(sys.modules, "xlrd", None)
    with pytest.raises(rulelawyer.RulesError, match=r"rulelawyer\[files\]"):
        read(content)
