"""Reads a user's file, however it was saved."""

from __future__ import annotations

import codecs
import re
import stat
import unicodedata
from pathlib import Path

from .errors import NOWHERE, Location, RulesError, did_you_mean, error

MAX_FILE_BYTES = 8 * 1024 * 1024

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_PLAIN_TEXT = (
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"PK\x03\x04", "an office document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an old Word or Excel document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
# Western text has an accent here and there; another script read as Windows-1252 has runs of them.
_ANOTHER_SCRIPT = re.compile(r"[\xc0-\xff]{4}|[\x81\x8d\x8f\x90\x9d]")
_RESAVE = "save it as plain text in UTF-8"


def read_text(path: Path, where: Location = NOWHERE) -> str:
    """The file's text, with `\\n` line ends and composed accents. `where` is what named it."""
    return decode(read_bytes(path, where), str(path))


def read_bytes(path: Path, where: Location = NOWHERE) -> bytes:
    place = where if where.file else Location(str(path))
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise error(
                "not-a-file", f"`{path}` is a folder, not a file", place, "name a file in it"
            )
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise error("file", f"there is no file `{path}`", place, _nearest(path)) from None
    except (OSError, ValueError) as failure:
        reason = getattr(failure, "strerror", None) or failure
        raise error("unreadable-file", f"cannot read `{path}`: {reason}", place) from None
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(str(path))
    return data


def decode(data: bytes, name: str) -> str:
    """As `read_text`, for bytes from elsewhere, such as standard input."""
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(name)
    for start, what in _NOT_PLAIN_TEXT:
        if data.startswith(start):
            raise error("not-text", f"this is {what}, not plain text", Location(name), _RESAVE)
    text = characters(data, name)[0].replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub(r"\r\r\n|\r\n|\r", "\n", text)
    if control := _CONTROL.search(text):
        where = Location(name, text.count("\n", 0, control.start()) + 1)
        message = f"this is not plain text: it holds the control character {ord(control[0]):#04x}"
        raise error("not-text", message, where, _RESAVE)
    return unicodedata.normalize("NFC", text)


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them: `str.splitlines` also breaks at a PDF's page feeds."""
    return text.removesuffix("\n").split("\n") if text else []


def characters(data: bytes, name: str) -> tuple[str, str]:
    """The text exactly as it is saved, and the encoding that gives the same bytes again."""
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    encoding = marked or _unmarked_utf16(data) or "utf-8"
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as failure:
        line = data[: failure.start].decode(encoding, "replace").count("\n") + 1
    where = Location(name, line)
    if marked or encoding != "utf-8":
        message = f"this file starts as {encoding.upper()} and is damaged here"
        raise error("encoding", message, where, _RESAVE)
    if b"\0" in data:
        raise error("not-text", "this is a binary file, not plain text", Location(name), _RESAVE)
    utf8 = data.decode("utf-8", "ignore")
    accents = sum(not character.isascii() for character in utf8)
    if accents and accents >= len(data) - len(utf8.encode()):
        raise error("encoding", "this file mixes UTF-8 with another encoding", where, _RESAVE)
    if _ANOTHER_SCRIPT.search(data.decode("latin-1")):
        message = "this file's encoding is not UTF-8, UTF-16 or Windows-1252"
        raise error("encoding", message, where, _RESAVE)
    return data.decode("cp1252"), "cp1252"


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces, digits and line ends leave zeros on one side of UTF-16's pairs, in any script."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if len(data) % 2 or max(even, odd) * 20 < len(data) or min(even, odd) * 5 >= max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _too_large(name: str) -> RulesError:
    message = f"this file is larger than the limit of {MAX_FILE_BYTES // 1024 // 1024} MB"
    return error("too-large", message, Location(name), "check that it is the file you meant")


def _nearest(path: Path) -> str:
    try:
        beside = [each.name for each in path.parent.iterdir()]
    except (OSError, ValueError):
        return f"there is no folder `{path.parent}` either"
    return did_you_mean(path.name, beside, "check its name and folder")
