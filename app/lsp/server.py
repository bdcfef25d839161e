"""What each request of the Language Server Protocol does."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from ...grammar.errors import RulesError
from ...grammar.lark_setup import keywords
from ...grammar.syntax import Node
from ...grammar.tree import Definition, Symbol
from .analysis import Analysis
from .documents import Server, path_of, shown_at
from .edits import Edit, quick_fixes, rename
from .hover import described, summary

server = Server()

# Each is the name of both a SymbolKind and a CompletionItemKind.
_KINDS = {
    **dict.fromkeys(["term", "phrase"], "Function"),
    **dict.fromkeys(["event", "phase", "setup"], "Event"),
    **dict.fromkeys(["rule", "claim", "ambiguity", "reading", "ruling"], "Interface"),
    **dict.fromkeys(["variable", "zone", "column", "field"], "Field"),
    **dict.fromkeys(["setting", "seat", "card"], "Constant"),
    **dict.fromkeys(["enum", "grid", "row"], "Enum"),
    **{"action": "Method", "value": "EnumMember", "local": "Variable"},
}


def serve() -> None:
    server.start_io()


@server.feature(lsp.INITIALIZE)
def _initialize(params: lsp.InitializeParams) -> None:
    options = params.initialization_options
    if isinstance(options, dict) and isinstance(options.get("checkSeconds"), int | float):
        server.check_seconds = options["checkSeconds"]


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed(params: Any) -> None:
    server.changed()


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: lsp.DidSaveTextDocumentParams) -> None:
    server.saved(path_of(params.text_document.uri))


def _symbol_at(
    document: lsp.TextDocumentIdentifier, position: lsp.Position
) -> tuple[Analysis, Symbol | None]:
    game, word = server.word_at(document.uri, position)
    return game, word and game.meaning(word)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    game, symbol = _symbol_at(params.text_document, params.position)
    if symbol is None or game.tree is None:
        return None
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, described(game.tree, symbol)))


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    _, symbol = _symbol_at(params.text_document, params.position)
    return server.location(symbol.where) if symbol and symbol.where.file else None


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def _references(params: lsp.ReferenceParams) -> list[lsp.Location]:
    _, symbol = _symbol_at(params.text_document, params.position)
    if symbol is None:
        return []
    games = server.project.games_using(path_of(params.text_document.uri))
    places = {
        (server.uri(word.where), word.where.line, word.where.column): word.where
        for game in games
        for word in game.occurrences(symbol)
    }
    if not params.context.include_declaration:
        places.pop((server.uri(symbol.where), symbol.where.line, symbol.where.column), None)
    return [server.location(where) for where in places.values()]


def _workspace_edit(edits: Iterable[Edit]) -> lsp.WorkspaceEdit:
    changes: dict[str, list[lsp.TextEdit]] = {}
    for where, text in edits:
        changes.setdefault(server.uri(where), []).append(lsp.TextEdit(server.range(where), text))
    return lsp.WorkspaceEdit(changes)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    _, symbol = _symbol_at(params.text_document, params.position)
    games = server.project.games_using(path_of(params.text_document.uri))
    try:
        return _workspace_edit(rename(games, symbol, params.new_name)) if symbol else None
    except RulesError as refusal:
        failed = lsp.LSPErrorCodes.RequestFailed.value
        raise JsonRpcException(refusal.problems[0].message, failed) from None


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
def _quick_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    game = server.project.game_of(path := path_of(params.text_document.uri))
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    shown = [(each, shown_at(game, each)) for each in game.problems]
    here = [(it, at) for it, at in shown if at.line in lines and Path(at.file).resolve() == path]
    return [
        lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, edit=_workspace_edit([edit]))
        for problem, at in here[:3]
        for title, edit in quick_fixes(game, problem, at)
    ]


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def _completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    game = server.project.game_of(path := path_of(params.text_document.uri))
    number = params.position.line + 1
    before = server.line(path, number)[: params.position.character]
    if re.search(r'#|"', re.sub(r'"[^"]*"', "", before)):
        return []
    symbols, words = list(game.globals.values()), [*_keywords(), *_names_above(game, path, number)]
    if re.search(r"(?<!\.)(\.|'s )\w*$", before):
        attributes = ("variable", "zone", "column", "term")
        symbols, words = [each for each in symbols if each.kind in attributes], []
    elif re.search(r"\b(overrides|replaces|repeal) [\w, ]*$", before):
        symbols, words = [each for each in symbols if isinstance(each, Definition)], []
    items = {word: lsp.CompletionItem(word, kind=lsp.CompletionItemKind.Keyword) for word in words}
    for symbol in symbols:
        label = (
            symbol.name
            if symbol.kind != "card" or symbol.name.isidentifier()
            else f'"{symbol.name}"'
        )
        kind = lsp.CompletionItemKind[_KINDS.get(symbol.kind, "Module")]
        sentence = symbol.rule.text if isinstance(symbol, Definition) else None
        items[label] = lsp.CompletionItem(
            label, kind=kind, detail=summary(symbol), documentation=sentence
        )
    return list(items.values())


@cache
def _keywords() -> list[str]:
    return sorted({*keywords(), "ruling", "given", "ask", "expect", "me", "players", "opponent"})


def _names_above(game: Analysis, path: Path, number: int) -> list[str]:
    """A declaration that is being typed seldom parses, so its own names are taken from its text."""
    above = "\n".join(game.text(path).split("\n")[:number])
    declaration = re.split(r"\n(?=[^\s#)])", above)[-1]
    return re.findall(r"[^\W\d]\w*(?=\W)", re.sub(r'"[^"\n]*"|#.*|\[.*?\]', "", declaration))


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    game = server.project.game_of(path := path_of(params.text_document.uri))
    return [each for node in game.declarations(path) for each in _outlined(node)]


def _outlined(node: Node) -> list[lsp.DocumentSymbol]:
    inner = [
        symbol
        for group in node.each("fields", "columns", "readings")
        for part in group.each("field", "column", "reading")
        for symbol in _outlined(part)
    ]
    first, title = next(filter(None, node.parts), node), node.text.partition("\n")[0]
    if node.kind in _KINDS or node.kind == "scope":
        title = ", ".join(first.strings()) if first.kind == "names" else first.string
    elif not inner:
        return []
    named = server.range(first.where if node.kind in _KINDS else node.where)
    last = node.where.line + node.text.count("\n")
    whole = lsp.Range(lsp.Position(node.where.line - 1, 0), lsp.Position(last, 0))
    kind = lsp.SymbolKind[_KINDS.get(node.kind, "Module")]
    detail = node.kind * (node.kind in _KINDS)
    return [lsp.DocumentSymbol(title or node.kind, kind, whole, named, detail, children=inner)]
