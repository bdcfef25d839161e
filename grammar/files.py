"""Reads a user's file, however it was saved."""

from __future__ import annotations

import contextlib
import importlib
import io
import os
import re
import stat
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import NOWHERE, Location, RulesError, did_you_mean, error

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_UNPACKED_BYTES = 32 * 1024 * 1024  # of an office file, without its pictures

ENCODINGS = ["utf_8", "cp1252", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]

_NOT_PLAIN_TEXT = (
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"PK\x03\x04", "an office document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an old Word or Excel document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_GARBLED = 0.5  # charset-normalizer's chaos, of another script read as Windows-1252
_ONLY_FOLDERS: list[Path] = []
_RESAVE = "save it as plain text in UTF-8"


def read_text(path: Path, where: Location = NOWHERE) -> str:
    """The file's text, with `\\n` line ends and composed accents. `where` is what named it."""
    return decode(read_bytes(path, where), str(path))


def read_bytes(path: Path, where: Location = NOWHERE, most: int = MAX_FILE_BYTES) -> bytes:
    place = where if where.file else Location(str(path))
    refuse_forbidden(path, place)
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise error(
                "not-a-file", f"`{path}` is a folder, not a file", place, "name a file in it"
            )
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise error("file", f"there is no file `{path}`", place, _nearest(path)) from None
    except (OSError, ValueError) as failure:
        reason = getattr(failure, "strerror", None) or failure
        raise error("unreadable-file", f"cannot read `{path}`: {reason}", place) from None
    if len(data) > most:
        raise _too_large(str(path), most)
    return data


def decode(data: bytes, name: str) -> str:
    """As `read_text`, for bytes from elsewhere, such as standard input."""
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(name)
    for start, what in _NOT_PLAIN_TEXT:
        if data.startswith(start):
            fix = f"{_RESAVE}; `rulelawyer new --from` converts a rulebook in PDF or DOCX"
            raise error("not-text", f"this is {what}, not plain text", Location(name), fix)
    text = characters(data, name).replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub(r"\r\r\n|\r\n|\r", "\n", text)
    if control := _CONTROL.search(text):
        where = Location(name, text.count("\n", 0, control.start()) + 1)
        message = f"this is not plain text: it holds the control character {ord(control[0]):#04x}"
        raise error("not-text", message, where, _RESAVE)
    return unicodedata.normalize("NFC", text)


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them: `str.splitlines` also breaks at a PDF's page feeds."""
    return text.removesuffix("\n").split("\n") if text else []


def characters(data: bytes, name: str) -> str:
    """The text exactly as it is saved, without its byte-order mark."""
    from charset_normalizer import from_bytes

    # Game text is full of signs that the library calls chaos, so every reading is asked for.
    # Unmarked UTF-16 is also valid UTF-8, but then has a zero for each line end and more.
    readings = from_bytes(data, cp_isolation=[*ENCODINGS, "utf_16", "utf_32"], threshold=1e9)
    best = min(
        readings,
        key=lambda it: (
            str(it).count("\0") >= max(str(it).count("\n"), 1),
            it.encoding != "utf_8",
            it.encoding != "cp1252",
        ),
        default=None,
    )
    if best is None or (best.encoding == "cp1252" and best.chaos > _GARBLED):
        message = "this file is damaged, or its encoding is not UTF-8, UTF-16 or Windows-1252"
        raise error("encoding", message, Location(name), _RESAVE)
    return str(best)


def lies_in(path: Path, folder: Path) -> bool:
    """Whether it is inside the folder once every link is followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def confine_reading(*folders: Path) -> None:
    """From now on this process reads no user's file outside these folders."""
    _ONLY_FOLDERS[:] = folders


def may_read(path: Path) -> bool:
    return not _ONLY_FOLDERS or any(lies_in(path, folder) for folder in _ONLY_FOLDERS)


def refuse_forbidden(path: Path, where: Location) -> None:
    if not may_read(path):
        message = f"`{path}` is outside the folder that this server was started in"
        raise error("outside-folder", message, where, "move it in, or start the server higher up")


def optional_module(module: str, extra: str, purpose: str, where: Location = NOWHERE) -> Any:
    """Imports a library that comes with one of the package's extras, or names that extra."""
    try:
        return importlib.import_module(module)
    except ImportError as failure:
        message = f"{purpose} needs `{failure.name or module}`, which is not installed"
        raise error("missing-extra", message, where, f'pip install "rulelawyer[{extra}]"') from None


def check_unpacked_size(data: bytes, name: str) -> list[str]:
    """Refuses a zip archive that would unpack to too much. Returns the names of its parts."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    pictures = re.compile(r"(/media|^Pictures)/[^/]*\.(?!xml|rels)\w+$")
    if sum(p.file_size for p in parts if not pictures.search(p.filename)) > MAX_UNPACKED_BYTES:
        message = f"this file unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB"
        raise error("too-large", message, Location(name), "export it as CSV or plain text")
    return [part.filename for part in parts]


@contextlib.contextmanager
def refusing_damage(code: str, what: str, name: str) -> Iterator[None]:
    """Zip, XML and each format's library raise their own errors, and warn of parts not read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except RulesError:
        raise
    except Exception as failure:
        reason = str(failure)[:100] or type(failure).__name__
        message = f"this {what} is damaged or has a password, and cannot be read ({reason})"
        raise error(code, message, Location(name), "open it and save it again") from None


def _too_large(name: str, most: int = MAX_FILE_BYTES) -> RulesError:
    message = f"this file is larger than the limit of {most >> 20} MB"
    return error("too-large", message, Location(name), "check that it is the file you meant")


def _nearest(path: Path) -> str:
    try:
        beside = [each.name for each in path.parent.iterdir()]
    except (OSError, ValueError):
        return f"there is no folder `{path.parent}` either"
    return did_you_mean(path.name, beside, "check its name and folder")
