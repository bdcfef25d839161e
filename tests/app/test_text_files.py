"""A `.rules` file means the same however it was saved or typed."""

import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulelawyer

GAME = """\
game "Café"
use turns
term durée: 0..9 [2]
  "It’s five."
  reads "the length"
  means 5
"""  # noqa: RUF001

SAVED = {
    "CRLF": GAME.replace("\n", "\r\n").encode(),
    "CR": GAME.replace("\n", "\r").encode(),
    "BOM": GAME.encode("utf-8-sig"),
    "UTF-16": GAME.encode("utf-16"),
    "UTF-32": GAME.encode("utf-32"),
    "Windows-1252": GAME.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", GAME).encode(),
    "tabs": GAME.replace("  ", "\t").encode(),
    "hard spaces": GAME.replace(" ", "\u00a0").encode(),
    "curly quotes": GAME.replace('"Café"', "“Café”").encode(),
    "no last line end": GAME.rstrip().encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved(how, tmp_path):
    path = tmp_path / "café.rules"
    path.write_bytes(SAVED[how])
    rules = rulelawyer.load(path)
    assert rules.title == "Café"
    assert rulelawyer.ask(rules, "durée").answer == 5


def test_signs_in_utf8_are_not_taken_for_another_encoding(write):
    assert rulelawyer.load(write('game "✓×"\nuse turns\n')).title == "✓×"  # noqa: RUF001


def test_parsing_from_several_threads(write):
    def title(n):
        blocks = "".join(f"setup s{k}\n  if yes\n    if yes\n      nothing\n" for k in range(30))
        return rulelawyer.load(write(f'game "{n}"\nuse turns\n{blocks}', f"g{n}.rules")).title

    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(title, range(4))) == list("0123")
    finally:
        sys.setswitchinterval(before)


def test_another_script(write):
    rules = rulelawyer.load(write(GAME.replace("durée", "長さ")))
    assert rulelawyer.ask(rules, "長さ + 1").answer == 6


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7", "a PDF"),
        (b"{\\rtf1 game}", "rich text"),
        (b"PK\x03\x04", "an office document"),
        (GAME.encode("utf-16")[:-1], "damaged"),
        (GAME.encode() + b"\x1b[0m", "control character"),
    ],
)
def test_refused_with_its_cause(cli, tmp_path, content, cause):
    (tmp_path / "game.rules").write_bytes(content)
    outcome = cli("check", tmp_path)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
