"""Turns a rulebook in PDF or DOCX into text: a paragraph a line, with headings and pages."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...grammar.errors import Location, error
from ...grammar.files import check_unpacked_size, optional_module, read_bytes, refusing_damage
from .pdf import pdf_paragraphs

MAX_DOCUMENT_BYTES = 256 * 1024 * 1024  # most of a rulebook's file is pictures

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def converted(path: Path) -> str | None:
    """None if it is no such document."""
    data, name = read_bytes(path, most=MAX_DOCUMENT_BYTES), str(path)
    if not data.startswith((b"%PDF-", b"PK\x03\x04")):
        return None
    with refusing_damage("document", "document", name):
        read = pdf_paragraphs if data.startswith(b"%PDF-") else _docx_paragraphs
        paragraphs = [(page, text) for page, raw in read(data, name) if (text := _tidy(raw))]
    lines: list[str] = []
    paged, last = any(page > 1 for page, _ in paragraphs) or read is pdf_paragraphs, 0
    for page, text in paragraphs:
        if paged and page > last:
            lines.append(f"[page {(last := page)}]")
        lines.append(text)
    return "\n\n".join(lines) + "\n"


def _tidy(text: str) -> str:
    text = re.sub("[\ufb00-\ufb06]", lambda tied: unicodedata.normalize("NFKC", tied[0]), text)
    text = re.sub("[\x00-\x08\x0e-\x1f\u00ad\ufeff]", "", unicodedata.normalize("NFC", text))
    return " ".join(text.split())


def _docx_paragraphs(data: bytes, name: str) -> Iterator[tuple[int, str]]:
    if "word/document.xml" not in check_unpacked_size(data, name):
        fix = "save it as DOCX, PDF or plain text"
        raise error("not-text", "this is no Word document", Location(name), fix)
    docx = optional_module("docx", "files", "reading DOCX", Location(name))
    document = docx.Document(io.BytesIO(data))
    body, styles = document.element.body, {each.style_id: each.name for each in document.styles}
    # A text box is stored twice, and text that was moved under tracked changes is too.
    for copy in body.xpath(".//*[local-name()='Fallback'] | .//w:moveFrom"):
        copy.getparent().remove(copy)
    # Word marks where it last broke the pages. Other programs keep only the breaks asked for.
    breaks = set(body.xpath(".//w:lastRenderedPageBreak") or body.xpath(".//w:br[@w:type='page']"))
    page, notes = 1, _notes(docx, document)
    for block in body.xpath(".//w:p[not(ancestor::w:tr)] | .//w:tr[not(ancestor::w:tr)]"):
        if block.tag == f"{_WORD}tr":
            cells = block.iterfind(f"{_WORD}tc")
            text = (
                "| " + " | ".join(" ".join(map(_text, c.iter(f"{_WORD}p"))) for c in cells) + " |"
            )
        else:
            text = _text(block)
            text = text.strip() and _marker(block, styles.get(block.style) or "") + text
        parts = [each for each in block.iter() if each in breaks or each.tag == f"{_WORD}t"]
        before = next((n for n, each in enumerate(parts) if each not in breaks), len(parts))
        yield page + before, text
        for reference in block.xpath(".//w:footnoteReference | .//w:endnoteReference"):
            kind = reference.tag.removesuffix("Reference")
            yield page + before, notes.pop((kind, reference.get(f"{_WORD}id")), "")
        page += len(breaks.intersection(parts))
        breaks.difference_update(parts)


def _text(paragraph: Any) -> str:
    """python-docx's own leaves out tracked insertions. A text box within is its own paragraph."""
    return "".join(
        part.text or "" if part.tag == f"{_WORD}t" else _SIGNS[part.tag.removeprefix(_WORD)]
        for part in paragraph.iter(*(_WORD + tag for tag in ("t", *_SIGNS)))
        if next(part.iterancestors(f"{_WORD}p")) is paragraph
    )


def _marker(paragraph: Any, style: str) -> str:
    if heading := re.fullmatch(r"title|heading (\d)", style.lower()):
        return "#" * min(int(heading[1] or 0) + 1, 6) + " "
    return "- " if style.startswith("List") or paragraph.xpath("w:pPr/w:numPr") else ""


def _notes(docx: Any, document: Any) -> dict[tuple[str, str], str]:
    """Footnotes and endnotes, which often hold the exceptions."""
    links = document.part.rels.values()
    parts = [each.target_part for each in links if each.reltype.endswith(("footnotes", "endnotes"))]
    return {
        (note.tag, note.get(f"{_WORD}id")): " ".join(map(_text, note.iter(f"{_WORD}p")))
        for part in parts
        for note in docx.oxml.parse_xml(part.blob)
    }
