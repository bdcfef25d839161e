"""The editor's open files: their places in its units, and the diagnostics that it is sent."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Coroutine, Iterator
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ...grammar.errors import Location, Problem, RulesError
from ...grammar.files import read_text
from ...grammar.rulebook import is_shipped
from .analysis import Analysis, Project, Word
from .checking import Mark, marks
from .edits import span

_PAUSE = 0.03  # seconds without a key before the game is resolved
_REST = 1.0  # and before it is compiled


class Server(LanguageServer):
    def __init__(self) -> None:
        sync = lsp.TextDocumentSyncKind.Full
        super().__init__("rulelawyer", version("rulelawyer"), text_document_sync_kind=sync)
        self.project = Project({})
        self.check_seconds = 10.0
        self._uris: dict[Path, str] = {}
        self._marks: dict[Path, list[Mark]] = {}  # by game
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        self._tasks: dict[object, asyncio.Task[None]] = {}

    def changed(self) -> None:
        documents = self.workspace.text_documents.values()
        self._uris = {path_of(each.uri): each.uri for each in documents}
        texts = {path_of(each.uri): each.source.replace("\r\n", "\n") for each in documents}
        self.project = Project(texts)
        self._start("errors", self._show_errors())

    def saved(self, path: Path) -> None:
        self.changed()
        game = self.project.game_of(path)
        self._marks.pop(game.main, None)
        self._start(game.main, self._check(game))

    def _start(self, job: object, work: Coroutine[None, None, None]) -> None:
        """A newer one cancels the last."""
        if job in self._tasks:
            self._tasks[job].cancel()
        self._tasks[job] = asyncio.ensure_future(work)
        self._tasks[job].add_done_callback(self._report_failure)

    def _report_failure(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (failure := task.exception()):
            message = f"rulelawyer itself failed: {type(failure).__name__}: {failure}"
            self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))

    def _open_games(self) -> list[Analysis]:
        return list(dict.fromkeys(map(self.project.game_of, self.project.unsaved)))

    async def _show_errors(self) -> None:
        await asyncio.sleep(_PAUSE)
        self._publish(always=True)
        await asyncio.sleep(_REST)
        for game in self._open_games():
            game.problems = game.problems or game.compiled_problems()
        self._publish()

    async def _check(self, game: Analysis) -> None:
        if self.check_seconds and not game.problems:
            async for mark in marks(game.main, self.check_seconds):
                self._marks.setdefault(game.main, []).append(mark)
                self._publish()

    def _publish(self, always: bool = False) -> None:
        found: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in self._published}
        found |= {uri: [] for uri in self._uris.values()}
        for game in self._open_games():
            for where, diagnostic in self._diagnostics(game):
                if diagnostic not in (listed := found.setdefault(self.uri(where), [])):
                    listed.append(diagnostic)
        versions = {each.uri: each.version for each in self.workspace.text_documents.values()}
        for uri, diagnostics in found.items():
            if (always and uri in versions) or diagnostics != self._published.get(uri):
                sent = lsp.PublishDiagnosticsParams(uri, diagnostics, versions.get(uri))
                self.text_document_publish_diagnostics(sent)
        self._published = found

    def _diagnostics(self, game: Analysis) -> Iterator[tuple[Location, lsp.Diagnostic]]:
        def at(
            where: Location, code: str, message: str, severity: str
        ) -> tuple[Location, lsp.Diagnostic]:
            level = lsp.DiagnosticSeverity[severity]
            return where, lsp.Diagnostic(
                self.range(where), message, level, code, source="rulelawyer"
            )

        for problem in game.problems:
            where = shown_at(game, problem)
            origin = f"{Path(problem.where.file).name}: " * (
                where != problem.where and bool(problem.where.file)
            )
            fix = f"\nfix: {problem.fix}" * bool(problem.fix)
            yield at(where, problem.code, origin + problem.message + fix, "Error")
        for mark in self._marks.get(game.main, ()):
            yield at(_marked_at(game, mark), mark.code, mark.message, mark.severity)

    def uri(self, where: Location) -> str:
        path = Path(where.file).resolve()
        return self._uris.get(path) or path.as_uri()

    def line(self, path: Path, number: int) -> str:
        with contextlib.suppress(RulesError, IndexError):  # a workbook has no lines
            text = self.project.unsaved.get(path)
            return (read_text(path) if text is None else text).split("\n")[number - 1]
        return ""

    def range(self, where: Location) -> lsp.Range:
        number = max(where.line, 1)
        line, codec = self.line(Path(where.file).resolve(), number), self.workspace.position_codec
        start, end = (codec.client_num_units(line[:offset]) for offset in span(where, line))
        return lsp.Range(lsp.Position(number - 1, start), lsp.Position(number - 1, end))

    def location(self, where: Location) -> lsp.Location:
        return lsp.Location(self.uri(where), self.range(where))

    def word_at(self, uri: str, position: lsp.Position) -> tuple[Analysis, Word | None]:
        game = self.project.game_of(path := path_of(uri))
        for word in (each for each in game.words(path) if each.where.line == position.line + 1):
            if (found := self.range(word.where)).start <= position <= found.end:
                return game, word
        return game, None


def path_of(uri: str) -> Path:
    """A buffer that was never saved counts as a file in the working folder."""
    return Path((uri.startswith("file:") and to_fs_path(uri)) or uri.rpartition(":")[2]).resolve()


def shown_at(game: Analysis, problem: Problem) -> Location:
    """An error in a sheet is shown on the line that names the sheet."""
    if problem.where.file and Path(problem.where.file).resolve() in game.files:
        return problem.where
    naming = (file.where for file in game.book.files if str(file.path) == problem.where.file)
    return next(filter(lambda where: where.file, naming), Location(str(game.main), 1))


def _marked_at(game: Analysis, mark: Mark) -> Location:
    """A stock rule is marked where the game brings it in."""
    places: dict[str, Location] = {}
    if game.tree and mark.on == "rule":
        places = {name: each.where for name, each in game.tree.definitions.items()}
    elif game.tree and mark.on == "ruling":
        places = {each.id: each.where for each in game.tree.rulings}
    where = places.get(mark.name, Location())
    brought_in = {str(file.path): file.where for file in game.book.files}
    while (
        where.file and is_shipped(Path(where.file)) and Path(where.file).parent != game.main.parent
    ):
        where = brought_in.get(where.file, Location())
    return where if where.file in brought_in else Location(str(game.main), 1)
