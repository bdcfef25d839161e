"""The manual's examples do what it says, and its links lead somewhere."""

import re

import pytest
from transcripts import PAGES, ROOT, blocks, matches, run_page


def _runs():
    for page in PAGES:
        name = str(page.relative_to(ROOT))
        yield pytest.param(page, False, id=name)
        if any("slow" in block.options for block in blocks(page)):
            yield pytest.param(page, True, id=f"{name}-slow", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "slow"), list(_runs()))
def test_examples(page, slow, tmp_path, monkeypatch):
    monkeypatch.setenv("RULELAWYER_DEBUG", "1")
    mismatches = run_page(page, tmp_path, slow)
    assert not mismatches, "\n\n".join(map(str, mismatches))


def test_links():
    broken = [
        f"{page.name}: {link}"
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text("utf-8"))
        if not (page.parent / link).exists()
    ]
    assert not broken


def test_a_transcript_can_fail():
    assert matches("a\n...\nd ... f\n", "a\nb\nc\nd e f\n")
    assert not matches("a\nd\n", "a\nb\nd\n")
    assert not matches("a ... d\n", "a \nb\n d\n")
