import io
import random

import docx
import fpdf
import pytest
from PIL import Image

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
    ("content", "cause"), [("name,cost\nImp,1\nOrc,#REF!\n", "row 3, column B"), ("", "no cards")]
)
def test_a_refusal_leaves_nothing_behind(cli, write, tmp_path, content, cause):
    outcome = cli("new", "games/ships", "--cards", write(content, "cards.csv"))
    assert outcome.status == 2
    assert cause in outcome.err
    assert not (tmp_path / "games").exists()


def test_it_proposes_the_columns_that_tell_rows_apart(cli, write, tmp_path):
    write("ID,Name,Suit,Cost\n1,Ace,red,1\n2,Ace,blue,1\n3,Ace,blue,1\n4,Two,red,2\n", "cards.csv")
    assert rulelawyer.new("g", cards="cards.csv").cards == 3
    assert 'tell apart by "Suit"' in (tmp_path / "g" / "game.rules").read_text()
    assert rulelawyer.ask(rulelawyer.load("g"), 'count c in box where c is "Ace blue"').answer == 2


def test_a_row_in_doubt_is_a_todo(cli, write, tmp_path):
    write("Name,Qty,Cost\nImp,1,1\nOrc,2,1\nSubtotal,3,\nElf,1,2\n", "cards.csv")
    made = cli("new", "g", "--cards", "cards.csv")
    assert "row 4 (Subtotal) is skipped" in made.out
    assert 'skip row "Subtotal"' in (tmp_path / "g" / "game.rules").read_text()


@pytest.mark.parametrize("seed", range(12))
def test_it_accepts_every_game_that_it_writes(write, seed):
    words = "Boss² Boss2 ½ ① ٣ 3 007 99999 a an two cards card İ ß ǅ ﬁre {T} {x:y} (s) it’s _ é ™ ♠"  # noqa: RUF001
    pieces, rng = [*words.split(), *"\\#[]-+:;.,()/'×✓x"], random.Random(seed)  # noqa: RUF001

    def cell(most):
        return rng.choice(["", " ", " "]).join(rng.choices(pieces, k=rng.randint(1, most)))

    rows = [f"C{rng.randrange(6)}\t{cell(1)}\t{cell(2)}\t{cell(5)}\t1" for _ in range(8)]
    write("\n".join(["Name\tType\tTags\tText\tCost", *rows]), "cards.tsv")
    rulelawyer.new("g", cards="cards.tsv")
    assert rulelawyer.ask(rulelawyer.load("g"), "count c in box").answer == 8


PARAGRAPHS = [
    f"Rule {n} says that "
    + "each player draws a card and then passes it to the left, " * (1 + n % 4)
    + "once."
    for n in range(60)
]


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_from_a_pdf(tmp_path, columns):
    class Book(fpdf.FPDF):
        def footer(self):
            self.set_y(-15)
            self.cell(0, 5, str(self.page_no()), align="C")

    pdf = Book()
    pdf.add_page()
    pdf.set_font("helvetica", "B", 20)
    pdf.cell(0, 20, "The Rules Of Ship Wars", align="C", new_x="LMARGIN", new_y="NEXT")
    pdf.set_font("helvetica", "", 11)
    with pdf.text_columns(ncols=columns, gutter=7, text_align="J") as flow:
        for text in PARAGRAPHS:
            with flow.paragraph(bottom_margin=3) as paragraph:
                paragraph.write(text)
    pdf.output("book.pdf")
    assert rulelawyer.new("ships", rulebook="book.pdf").passages == len(PARAGRAPHS)
    lines = (tmp_path / "ships" / "rulebook.txt").read_text().split("\n")
    assert [it for it in lines if it and it[0] != "["] == ["## The Rules Of Ship Wars", *PARAGRAPHS]
    rules = rulelawyer.load("ships")
    pages = [rules.page(f"ships:{lines.index(text) + 1}") for text in PARAGRAPHS]
    assert (pages[0], pages[-1]) == (1, pdf.page_no()) != (1, 1)


def test_a_scan_is_refused(cli, tmp_path):
    pdf = fpdf.FPDF()
    pdf.add_page()
    pdf.image(Image.new("L", (20, 20)))
    pdf.output("scan.pdf")
    outcome = cli("new", "ships", "--from", "scan.pdf")
    assert outcome.status == 2
    assert "it is a scan" in outcome.err
    assert not (tmp_path / "ships").exists()


def test_from_a_word_document(tmp_path):
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading("Setup", 1)
    tracked = document.add_paragraph("Deal five cards")._p
    tracked.append(docx.oxml.OxmlElement("w:ins"))
    tracked[-1].append(docx.oxml.OxmlElement("w:r"))
    tracked[-1][-1].text = " each."
    document.add_page_break()
    document.add_paragraph("Draw 2 cards.", "List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Ace", "11"], strict=True):
        cell.text = text
    document.save(saved)
    (tmp_path / "book.docx").write_bytes(saved.getvalue())
    assert rulelawyer.new("ships", rulebook="book.docx").passages == 3
    assert (tmp_path / "ships" / "rulebook.txt").read_text().strip().split("\n\n") == [
        "[page 1]",
        "## Setup",
        "Deal five cards each.",
        "[page 2]",
        "- Draw 2 cards.",
        "| Ace | 11 |",
    ]
