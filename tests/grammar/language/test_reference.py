"""The examples of docs/language.md pass their rulings, and between them use the whole grammar."""

import re

import pytest
from transcripts import ROOT, blocks

from rulelawyer.grammar.parser import parse_file

FILES = {
    block.options["file"]: block.text
    for block in blocks(ROOT / "docs" / "language.md")
    if "file" in block.options
}


@pytest.mark.parametrize("name", [name for name, text in FILES.items() if "\nruling " in text])
def test_example_passes_its_rulings(name, write, cli):
    paths = {file: write(text, file) for file, text in FILES.items()}
    outcome = cli("test", paths[name], "--jobs", 1)
    assert outcome.status == 0, outcome.out + outcome.err


def test_every_construct_has_an_example():
    grammar = (ROOT / "grammar" / "rules.lark").read_text(encoding="utf-8")
    examples = [text for name, text in FILES.items() if name.endswith(".rules")]
    trees = [tree for text in examples for tree in parse_file(text, "example")[0]]
    shown = {node.kind for tree in trees for node in tree.walk()}
    assert set(re.findall(r"-> (\w+)", grammar)) - shown == set()
