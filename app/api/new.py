"""Starting a game of one's own."""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ... import rules as shipped_rules
from ...grammar.errors import Location, error
from ...grammar.files import read_text, split_lines
from ...grammar.rulebook import MAIN_FILE
from ...grammar.sheets.directions import quoted
from ..citations.record import RECORD_FILE
from ..folder import remember_named
from ..scaffold.columns import Sheet, declarations, guess_sheet
from ..scaffold.documents import converted
from ..scaffold.names import Names
from ..scaffold.passages import outline, todo_rules
from ..scaffold.wordings import count_wordings, todo_phrases
from .coverage import coverage
from .load import game_of, load
from .result import Result

_STARTER = Path(__file__).parent.parent / "templates" / "starter"
_CONVERTED = "rulebook.txt"
_STAND_IN_CARDS = 'card "Stand-in": copies 3\n'


@dataclass(frozen=True, slots=True)
class GuessedColumn:
    header: str
    name: str | None  # None if it is not read
    type: str | None
    not_numbers: tuple[str, ...]  # in a number column; read as blank until a rule says otherwise


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    count: int


@dataclass(frozen=True, slots=True)
class NewGame(Result):
    path: Path
    files: tuple[Path, ...]
    cards: int
    passages: int  # each has a `todo` rule
    columns: tuple[GuessedColumn, ...]
    wordings: tuple[Wording, ...]  # that no phrase matches yet, commonest first
    doubts: tuple[str, ...]  # guesses at the sheet's rows and tabs; each has a `todo` rule


@dataclass(slots=True)
class _Draft:
    files: dict[str, str]
    passages: int = 0
    columns: list[GuessedColumn] = field(default_factory=list)
    wordings: list[tuple[str, int]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def new(
    folder: str | os.PathLike[str],
    *,
    rulebook: str | os.PathLike[str] | None = None,
    cards: str | os.PathLike[str] | None = None,
) -> NewGame:
    """Makes a small working game in `folder`, or raises `RulesError` and leaves nothing behind.

    The game refers to `rulebook` and the sheet `cards` where they are, and changes neither.
    A rulebook in PDF or DOCX is converted, once, to a text file in the folder.
    """
    path = Path(folder)
    text, sheet = (None if each is None else Path(each) for each in (rulebook, cards))
    _refuse_occupied(path, [each for each in (text, sheet) if each])
    words = re.sub(r"[-_\s]+", " ", path.resolve().name).split()
    title = f"game {quoted(' '.join(word[0].upper() + word[1:] for word in words))}"
    draft = _from_files(path, title, text, sheet) if text or sheet else _starter(title)
    with contextlib.ExitStack() as undo:
        written = _create(path, draft.files, undo)
        rules = load(path)
        if text or not sheet:
            undo.callback((path / RECORD_FILE).unlink, missing_ok=True)
            coverage(rules, update=True)
            written.append(path / RECORD_FILE)
        undo.pop_all()
    remember_named(path, [each for each in (text, sheet) if each])
    wordings = tuple(Wording(*each) for each in draft.wordings)
    count = len(game_of(rules).cards)
    columns, doubts = tuple(draft.columns), tuple(draft.doubts)
    return NewGame(path, tuple(written), count, draft.passages, columns, wordings, doubts)


def _refuse_occupied(path: Path, inputs: list[Path]) -> None:
    """A folder that is in use will do only if it is where the rulebook or the sheet is kept."""
    try:
        if not os.path.lexists(path) or (path.is_dir() and not any(path.iterdir())):
            return
        theirs = any(each.resolve().parent == path.resolve() for each in inputs)
        if theirs and not any(os.path.lexists(path / name) for name in (MAIN_FILE, RECORD_FILE)):
            return
    except (OSError, ValueError) as failure:
        raise error("output", f"cannot use `{path}`: {failure}") from None
    raise error("exists", f"`{path}` already exists", Location(str(path)), "choose another name")


def _starter(title: str) -> _Draft:
    files = {name: read_text(_STARTER / name) for name in (MAIN_FILE, "cards.csv", "rulebook.txt")}
    files[MAIN_FILE] = files[MAIN_FILE].replace('game "Starter"', title)
    return _Draft(files)


def _from_files(folder: Path, title: str, text: Path | None, cards: Path | None) -> _Draft:
    stand_in = read_text(_STARTER / "stand_in.rules")
    stock = sorted(Path(shipped_rules.__file__).with_name("stock").glob("*.rules"))
    names, draft = Names(stand_in, *map(read_text, stock)), _Draft({MAIN_FILE: ""})
    parts, printed = [f"{title}\n"], ""
    if text:
        if (conversion := converted(text)) is None:
            source, printed = _reference(text, folder), read_text(text)
        else:
            source = _CONVERTED
            draft.files[source] = printed = conversion
        parts[0] += f"source {quoted(source)}\n"
    if cards:
        sheet = guess_sheet(cards, names)
        parts += _card_rules(sheet, _reference(cards, folder), stand_in, names, draft)
    else:
        parts += [_STAND_IN_CARDS, stand_in]
    if text:
        found = outline(split_lines(printed))
        if not found.passages:
            fix = "check that it is the file you meant"
            raise error("empty", f"`{text}` holds no passage of text", Location(str(text)), fix)
        draft.passages = len(found.passages)
        parts += [
            "# The rulebook. Write each rule's clauses under its sentence, and delete its `todo`.\n"
            '# For a passage that holds no rule, write `no rule [12] "why"` in its place.\n',
            todo_rules(found, names).lstrip("\n"),
        ]
    draft.files[MAIN_FILE] = "\n".join(parts)
    return draft


def _card_rules(sheet: Sheet, file: str, stand_in: str, names: Names, draft: _Draft) -> list[str]:
    abilities = [column for column in sheet.columns if column.holds == "ability"]
    resolving = "".join(f"  resolve c.{column.name}\n" for column in abilities)
    parts = [declarations(sheet, file), stand_in.replace("  discard_", f"{resolving}  discard_")]
    for column in sheet.columns:
        named, typed = column.name or None, column.type or None
        draft.columns.append(GuessedColumn(column.header, named, typed, tuple(column.odd)))
        if column.odd:
            said = f"Say what {', '.join(column.odd)} mean in {column.header}: they read as 0."
            parts.append(f"rule {names.new(f'{column.name}_values')} todo\n  {quoted(said)}\n")
    draft.doubts = sheet.doubts
    for doubt in sheet.doubts:
        parts.append(f"rule {names.new('sheet_guess')} todo\n  {quoted(doubt)}\n")
    draft.wordings = count_wordings(cell for column in abilities for cell in column.cells)
    if draft.wordings:
        parts.append(
            "# The cards' wordings. Write statements under each, and delete its `todo`.\n\n"
            + todo_phrases(draft.wordings, names)
        )
    return parts


def _reference(file: Path, folder: Path) -> str:
    """Relative if the two are near enough to be moved together."""
    with contextlib.suppress(ValueError):  # on another drive
        relative = Path(os.path.relpath(file.resolve(), folder.resolve()))
        if relative.parts.count("..") <= 2:
            return relative.as_posix()
    return file.resolve().as_posix()


def _create(folder: Path, files: dict[str, str], undo: contextlib.ExitStack) -> list[Path]:
    try:
        for each in (*reversed(folder.parents), folder):
            if not each.exists():
                each.mkdir()
                undo.callback(each.rmdir)
        for name, content in files.items():
            with (folder / name).open("x", encoding="utf-8", newline="\n") as file:
                undo.callback((folder / name).unlink)
                file.write(content)
    except OSError as failure:
        message = f"cannot write `{failure.filename or folder}`: {failure.strerror}"
        raise error("output", message, Location(str(folder))) from None
    return [folder / name for name in files]
