"""Past each limit in docs/limits.md, a game is refused with that limit, in little memory."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import rulelawyer

TERM = "term t: number\n  means "
PAST = {
    "file": (lambda: "#" * (8 << 20), "limit of 8 MB"),
    "nesting": (lambda: TERM + "- " * 5000 + "1", "more than 80 deep"),
    "blocks": (
        lambda: (
            "setup s\n" + "".join(f"{' ' * n}if yes\n" for n in range(1, 99)) + " " * 99 + "nothing"
        ),
        "more than 80 deep",
    ),
    "number": (lambda: TERM + "9" * 5000, "1,000,000"),
    "cards": (lambda: 'cards from "many.csv"', "at most 5,000"),
    "card lines": (lambda: "".join(f"card C{n}\n" for n in range(6000)), "at most 5,000"),
    "sum": (lambda: TERM + "1 + " * 1_500_000 + "1", "more than 80 deep"),
    "signs": (lambda: TERM + "- " * 3_000_000 + "1", "more than 80 deep"),
    "brackets": (lambda: TERM + "(" * 6_000_000, "more than 80 deep"),
    "text": (lambda: f'game "{"go " * 2_000_000}"', "100,000 characters"),
    "rows": (lambda: 'cards from "rows.csv"', "limit of 20,000 rows"),
    "rows of a workbook": (lambda: 'cards from "rows.xlsx"', "limit of 20,000 rows"),
    "columns": (lambda: 'cards from "columns.csv"', "500 columns"),
    "unpacked": (lambda: 'cards from "unpacked.xlsx"', "limit of 32 MB"),
    "seats": (lambda: "setting players = 27 in 2..27", "26 seats"),
    "setting": (lambda: "setting n = 1 in 0..1000", "at most 1000 values"),
    "grid": (lambda: "grid Cell: 26 by 40", "1000 places"),
    "field": (lambda: "each player has\n  field: up to 1001 cards", "1000"),
    "position": (
        lambda: "row Spot: 1000\neach Spot has\n  a, b: up to 1000 cards",
        "more than 1,000,000 values",
    ),
    "ability": (
        lambda: f'cards have\n  text: ability\ncard A: text "{"go " * 301}"',
        "at most 300 words",
    ),
    "errors": (lambda: "Some printed sentence.\n" * 300_000, "after 30 errors"),
    "chain": (
        lambda: (
            "".join(f"term t{n}: flag\n  means t{n + 1}\n" for n in range(600))
            + "term t600: flag\n  means over"
        ),
        "too deeply",
    ),
    "citation": (lambda: "rule r [1-100001]", "not a line or range"),
}


def workbook(sheet):
    blank, out = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(blank)
    with (
        zipfile.ZipFile(blank) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, False, 1) as new,
    ):
        for part in old.namelist():
            data = old.read(part)
            new.writestr(part, data.replace(b"<sheetData>", b"<sheetData>" + sheet))
    return out.getvalue()


SHEETS = {
    "many.csv": lambda: b"name\n" + b"".join(b"c%d\n" % n for n in range(5001)),
    "rows.csv": lambda: b"name,a,b\n" + b"c,1,2\n" * 1_300_000,
    "columns.csv": lambda: b"name" + b",a" * 4_000_000,
    "rows.xlsx": lambda: workbook((b"<row>" + b"<c><v>1</v></c>" * 30 + b"</row>") * 20_001),
    "unpacked.xlsx": lambda: workbook(b" " * (33 << 20)),
}
# The caps are on the whole process. They are several times what is needed, and count CPU time.
CAPPED = """
import resource, sys, rulelawyer
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
try:
    rulelawyer.load(sys.argv[1])
except rulelawyer.RulesError as refusal:
    print(refusal)
"""


HUGE = ["card lines", "sum", "signs", "brackets", "text", "errors"]
HUGE += ["rows", "rows of a workbook", "columns", "unpacked", "position"]


@pytest.mark.parametrize("limit", PAST)
def test_refused(write, tmp_path, limit):
    text, cause = PAST[limit][0](), PAST[limit][1]
    for name, content in SHEETS.items():
        if f'"{name}"' in text:
            (tmp_path / name).write_bytes(content())
    game = write(f"use turns\n{text}\n")
    if limit in HUGE and sys.platform == "linux":  # no other system enforces a cap on memory
        command = [sys.executable, "-c", CAPPED, game]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    else:
        with pytest.raises(rulelawyer.RulesError) as refusal:
            rulelawyer.load(game)
        said = str(refusal.value)
    assert cause in said
    assert len(said) < 20_000


@pytest.mark.parametrize(("word", "count"), [("why ", 5001), ("not ", 2000)])
def test_a_long_question(write, word, count):
    with pytest.raises(rulelawyer.RulesError):
        rulelawyer.ask(rulelawyer.load(write("use turns\n")), word * count + "over")


def test_a_run_of_brackets_is_no_question(write):
    assert rulelawyer.ask(rulelawyer.load(write("use turns\n")), "(" * 5000).answer == "unknown"
