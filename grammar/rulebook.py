"""Finding a game's files and parsing them: all that comes before settings are chosen."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from .. import rules as shipped_rules
from .errors import NOWHERE, Location, Problem, RulesError, did_you_mean, error
from .files import lies_in, read_text, refuse_forbidden
from .model import GameFile, Options, Rulebook
from .parse_cache import parsed
from .sheets.cards import check_card_count
from .syntax import Declaration, Node
from .tree import Tree

__all__ = [
    "ERRATA_FILE",
    "MAIN_FILE",
    "Declaration",
    "GameFile",
    "Rulebook",
    "examine",
    "is_shipped",
    "load",
    "load_text",
    "main_file",
    "shipped",
]

MAIN_FILE = "game.rules"
ERRATA_FILE = "errata.rules"
_SHIPPED = Path(shipped_rules.__file__).parent
_BRINGS_IN = re.compile(r"^\s*(extend|include|use|cards)", re.MULTILINE)
_NEW_CARD = re.compile(r"^[ \t]*card +(?![^\n:]*\breplaces\b)", re.MULTILINE)


def shipped() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(_SHIPPED.glob(f"*/{MAIN_FILE}"))}


def is_shipped(path: Path) -> bool:
    return lies_in(path, _SHIPPED)


def main_file(game: str | Path) -> Path:
    """`game` is a shipped id, a `.rules` file or a folder."""
    return _find(str(game), Path(), NOWHERE, by_id=isinstance(game, str))


def load(
    game: str | Path, errata: bool = False, unsaved: Mapping[Path, str] | None = None
) -> Rulebook:
    """`unsaved` has texts that stand in for `.rules` files, by their resolved paths."""
    reader, path = _read(game, errata, unsaved)
    return reader.sound(reader.rulebook(path, errata or path.name == ERRATA_FILE))


def examine(
    game: str | Path, unsaved: Mapping[Path, str] | None = None
) -> tuple[Rulebook, Tree | None, list[Problem]]:
    """For an editor: as much of the tree as is right, and what is wrong, short of lowering it."""
    from .resolving.rulebook import resolve

    reader, path = _read(game, False, unsaved)
    book = reader.rulebook(path, path.name == ERRATA_FILE)
    if reader.lacks_a_file:
        return book, None, reader.problems
    try:
        found = resolve(book.id, book.declarations, Options(), book.sheets, reader.unread)
    except RulesError as failure:
        return book, None, [*reader.problems, *failure.problems]
    return book, found.tree, list(dict.fromkeys([*reader.problems, *found.problems]))


def _read(
    game: str | Path, errata: bool, unsaved: Mapping[Path, str] | None
) -> tuple[_Reader, Path]:
    path = Path(game) if unsaved and Path(game).resolve() in unsaved else main_file(game)
    reader = _Reader(_id_of(path), unsaved or {})
    reader.read(GameFile(path, path.parent, NOWHERE), reader.id)
    if errata:
        repairs = path.with_name(ERRATA_FILE)
        if not repairs.is_file():
            fix = f"write your repairs in {repairs}"
            raise error("file", f"{reader.id} has no errata", Location(str(repairs)), fix)
        reader.read(GameFile(repairs, path.parent, NOWHERE), reader.id)
    return reader, path


def load_text(text: str, name: str = MAIN_FILE) -> Rulebook:
    """A rulebook whose main file is `text`, as if it were saved at `name`."""
    path = Path(name)
    game = path.parent.name if path.name == MAIN_FILE and path.parent.name else path.stem
    reader = _Reader(game, {})
    reader.add(text, GameFile(path, path.parent, NOWHERE), game)
    return reader.sound(reader.rulebook(path, False))


def _id_of(path: Path) -> str:
    return path.resolve().parent.name if path.name in (MAIN_FILE, ERRATA_FILE) else path.stem


def _find(name: str, folder: Path, where: Location, by_id: bool = True) -> Path:
    games, path = shipped(), folder / name
    try:
        if not (by_id and name.partition("/")[0] in games):
            refuse_forbidden(path, where)
        if path.is_file():
            return path
        if (path / MAIN_FILE).is_file():
            return path / MAIN_FILE
        game, _, file = name.partition("/")
        if by_id and game in games and (found := games[game].with_name(file or MAIN_FILE)).exists():
            return found
        if path.is_dir():
            others = [each for each in sorted(path.glob("*.rules")) if each.name != ERRATA_FILE]
            if len(others) == 1:
                return others[0]
            fix = f"name the game's main file, or call it {MAIN_FILE}"
            raise error("file", f"the folder {path} has no {MAIN_FILE}", where, fix)
        near = [str(Path(name).with_name(each.name)) for each in path.parent.glob("*.rules")]
    except (OSError, ValueError):
        near = []
    listed = "`rulelawyer games` lists the shipped games"
    fix = did_you_mean(
        name, [*games, *near], "check its name and folder" if "." in name else listed
    )
    raise error("file", f"there is no game or file called `{name}`", where, fix)


def _left_out(text: str, nodes: list[Node]) -> str:
    read = {n.where.line + more for n in nodes for more in range(n.text.count("\n") + 1)}
    return "".join(f"{line}\n" for n, line in enumerate(text.splitlines(), 1) if n not in read)


class _Reader:
    def __init__(self, game: str, unsaved: Mapping[Path, str]) -> None:
        self.id, self._unsaved = game, unsaved
        self._cards = 0
        self._titles: dict[str, str] = {}
        self._declarations: list[Declaration] = []
        self.problems: list[Problem] = []
        self.unread = ""  # the declarations that do not parse
        self.lacks_a_file = False  # so that any name might be declared
        self._files: dict[Path, GameFile] = {}
        self._named: list[GameFile] = []
        prelude = Path(__file__).with_name("prelude.rules")
        self.add(
            prelude.read_text(encoding="utf-8"), GameFile(prelude, prelude.parent, NOWHERE), ""
        )

    def rulebook(self, path: Path, errata: bool) -> Rulebook:
        title, files = self._titles.get(self.id, self.id), [*self._files.values(), *self._named]
        return Rulebook(self.id, title, path, self._declarations, files, errata)

    def sound(self, book: Rulebook) -> Rulebook:
        """Where some of it does not parse, raises that with all that is wrong with the rest."""
        if self.problems and not self.lacks_a_file:
            from .compiler import compile_declarations

            compile_declarations(
                book.id, book.declarations, Options(), book.sheets, self.problems, self.unread
            )
        if self.problems:
            raise RulesError(*self.problems)
        return book

    def read(self, file: GameFile, game: str) -> None:
        if file.path.resolve() not in self._files:
            self._files[file.path.resolve()] = file
            text = self._unsaved.get(file.path.resolve())
            self.add(read_text(file.path) if text is None else text, file, game)

    def add(self, text: str, file: GameFile, game: str) -> None:
        self._cards += len(_NEW_CARD.findall(text))  # counted first, as parsing them takes long
        check_card_count(self._cards, Location(str(file.path)))
        nodes, problems = parsed(text, str(file.path), file.path.resolve() not in self._unsaved)
        if problems:
            self.problems += problems
            self.unread += _left_out(text, nodes)
            self.lacks_a_file |= any(each.code == "limit" for each in problems)
            self.lacks_a_file |= bool(_BRINGS_IN.search(self.unread))
        for node in sorted(nodes, key=lambda node: node.kind != "extends"):
            try:
                self._declare(node, file, game)
            except RulesError as failure:
                self.problems += failure.problems
                self.lacks_a_file = True

    def _declare(self, node: Node, file: GameFile, game: str) -> None:
        first, folder = node.parts[0] if node.parts else node, file.path.parent
        if node.kind == "game":
            self._titles.setdefault(game, first.string)
        elif node.kind == "extends":
            base = _find(first.string, folder, first.where)
            self.read(GameFile(base, base.parent, first.where), _id_of(base))
        elif node.kind == "include":
            part = _find(first.string, folder, first.where)
            whole = part.name in (MAIN_FILE, ERRATA_FILE)
            home = part.parent if whole else file.home
            self.read(GameFile(part, home, first.where), _id_of(part) if whole else game)
        elif node.kind == "use":
            stock = {path.stem: path for path in (_SHIPPED / "stock").glob("*.rules")}
            for name in first.parts:
                if name.text not in stock:
                    fix = did_you_mean(name.text, stock, f"there are {', '.join(sorted(stock))}")
                    raise error("name", f"no stock rules are called `{name.text}`", name.where, fix)
                known = len(self._declarations)
                self.read(GameFile(stock[name.text], _SHIPPED, name.where), game)
                cites = tuple(node.each("CITE"))
                used = self._declarations[known:]
                self._declarations[known:] = [replace(each, cites=cites) for each in used]
            self._declarations.append(Declaration(node, game, folder))
        else:
            if node.kind in ("sheet", "source"):
                named = GameFile(
                    folder / first.string, file.home, first.where, node.kind == "source"
                )
                self._named.append(named)
            self._declarations.append(Declaration(node, game, folder))
