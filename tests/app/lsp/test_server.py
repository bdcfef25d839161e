"""A real client drives `rulelawyer lsp` over standard input and output."""

import asyncio
import sys

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

import rulelawyer


class Editor:
    """Has one file open, and speaks of places in it by the text that stands there."""

    def __init__(self, path):
        self.client = LanguageClient("test", "1")
        self.uri, self.text, self.version = path.as_uri(), path.read_text(), 0
        self.document = lsp.TextDocumentIdentifier(self.uri)
        self.sent = asyncio.Queue()
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda p: self.sent.put_nowait(p)
        )

    async def open(self):
        self.client.feature(lsp.WINDOW_SHOW_MESSAGE)(lambda p: self.sent.put_nowait(p))
        await self.client.start_io(sys.executable, "-m", "rulelawyer", "lsp")
        options = {"checkSeconds": 300}
        await self.client.initialize_async(
            lsp.InitializeParams(lsp.ClientCapabilities(), initialization_options=options)
        )
        self.client.initialized(lsp.InitializedParams())
        item = lsp.TextDocumentItem(self.uri, "rules", 0, self.text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        assert await self.diagnostics() == []

    async def diagnostics(self):
        while True:
            sent = await self.sent.get()
            assert not isinstance(sent, lsp.ShowMessageParams), sent.message
            if (sent.uri, sent.version) == (self.uri, self.version):
                return sorted(sent.diagnostics, key=lambda each: each.range.start)

    async def type(self, text):
        self.text, self.version = text, self.version + 1
        document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        return await self.diagnostics()

    def at(self, words):
        above = self.text[: self.text.index(words)].split("\n")
        return lsp.Position(len(above) - 1, len(above[-1].encode("utf-16-le")) // 2)

    async def request(self, method, words, **more):
        kind = lsp.METHOD_TO_TYPES[f"textDocument/{method}"][2]
        params = kind(text_document=self.document, position=self.at(words), **more)
        return await self.client.protocol.send_request_async(f"textDocument/{method}", params)

    async def fix(self, diagnostic):
        params = lsp.CodeActionParams(self.document, diagnostic.range, lsp.CodeActionContext([]))
        actions = await self.client.text_document_code_action_async(params)
        assert actions, diagnostic.message
        return await self.type(edited(self.text, actions[0].edit.changes[self.uri]))


def edited(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end, line = edit.range.start, edit.range.end, lines[edit.range.start.line]
        new = edit.new_text.encode("utf-16-le")
        lines[start.line] = line[: 2 * start.character] + new + line[2 * end.character :]
    return "\n".join(line.decode("utf-16-le") for line in lines)


def editing(path, session):
    async def run():
        editor = Editor(path)
        try:
            await asyncio.wait_for(editor.open(), 120)
            await asyncio.wait_for(session(editor), 300)
        finally:
            await editor.client.shutdown_async(None)
            editor.client.exit(None)
            await editor.client.stop()

    asyncio.run(run())


@pytest.fixture
def game(tmp_path):
    return rulelawyer.new(tmp_path / "my duel").files[0]


SLIPS = [
    ("rule opening", "rul opening"),
    ("endurance(c)", "endurence(c)"),
    ("is guard", "is gaurd"),
    ("hurt(opponent, n)", "hurt(opponent, n"),
    ("strength(c) = c.power", "strength(c) = c.pwer"),
]


def test_every_error_shows_and_is_fixed(game):
    async def session(editor):
        sound = text = editor.text.replace("\n  ", "\n\t")
        for right, wrong in SLIPS:
            text = text.replace(right, wrong)
        errors = await editor.type(text)
        assert {each.range.start.line for each in errors} == {editor.at(s).line for _, s in SLIPS}
        while errors:
            errors = await editor.fix(errors[0])
        assert editor.text == sound

        (error,) = await editor.type(sound + '\ncard "🐉": pwer 1\n')
        assert error.range.start == editor.at("pwer")

        with game.with_name("cards.csv").open("a") as sheet:
            sheet.write("Subtotal,6,,,,,\nRest,1,spell,,,,Do nothing.\n")
        (error,) = await editor.type(sound)
        assert error.range.start == editor.at('"cards.csv"')
        (error,) = await editor.fix(error)
        assert await editor.fix(error) == []
        assert 'skip row "Subtotal"' in editor.text and '"Do nothing" todo' in editor.text

    editing(game, session)


def test_finding_ones_way(game, write):
    errata = write(
        'extends "game.rules"\nrule slow overrides dash\n  not ready(c)\n',
        "my duel/errata.rules",
    )

    async def session(editor):
        async def hover(words):
            return (await editor.request("hover", words)).contents.value

        assert "> 7: Each of your creatures may attack once" in await hover("summoning_sickness [")
        assert "(**dash**: overrides `summoning_sickness`)" in await hover("ready(c) when c.just")
        assert "- toughness: 3" in await hover("Wall in field")

        found = await editor.request("definition", "just_played = yes")
        assert (found.uri, found.range.start) == (editor.uri, editor.at("just_played: flag"))
        assert (await editor.request("definition", "hurt(opp")).uri.endswith("health.rules")
        found = await editor.request(
            "references", "dash [Dash", context=lsp.ReferenceContext(False)
        )
        assert [each.uri for each in found] == [errata.as_uri()]

        outline = await editor.client.text_document_document_symbol_async(
            lsp.DocumentSymbolParams(editor.document)
        )
        names = {each.name: [child.name for child in each.children] for each in outline}
        assert {"Type", "play", "guard", "guard-protects"} <= names.keys()
        assert names["each player has"] == ["field"]

        await editor.type(editor.text + "rule x\n  not ready(one) when one. #1\n  add \n")
        after_dot = {each.label for each in await editor.request("completion", " #1")}
        assert {"power", "just_played"} <= after_dot and "play" not in after_dot
        anywhere = {each.label for each in await editor.request("completion", "add \n")}
        assert {"one", "strength", "instead of", "Imp"} <= anywhere

    editing(game, session)


def test_renaming(game, write):
    write(
        "rule more overrides summoning_sickness\n  ready(c) when c.just_played\n",
        "my duel/more.rules",
    )
    write('extends "game.rules"\nrepeal summoning_sickness\n', "my duel/errata.rules")
    game.write_text(game.read_text() + 'include "more.rules"\n')

    async def session(editor):
        async def rename(words, name):
            changes = (await editor.request("rename", words, new_name=name)).changes
            for path in game.parent.glob("*.rules"):
                path.write_text(edited(path.read_text(), changes.get(path.as_uri(), ())))
            assert await editor.type(game.read_text()) == []
            return len(changes)

        assert await rename("summoning_sickness [", "slow_start") == 3
        assert await rename("just_played = yes", "fresh") == 2
        await rename("c in me.hand", "chosen")
        await rename("play(chosen", "put_down")
        assert (
            'reads "plays {chosen}"' in editor.text and "not ready(c) when c.fresh" in editor.text
        )
        for words, name, reason in [
            ("hurt(opp", "harm", "shipped"),
            ("slow_start [", "opening", "already in use"),
            ("toughness: 0", "life", "has no column"),
        ]:
            with pytest.raises(JsonRpcException, match=reason):
                await rename(words, name)

    editing(game, session)
    assert rulelawyer.run_rulings(rulelawyer.load(game)).passed
    rulelawyer.load(game, errata=True)


def test_a_save_marks_findings_and_failed_rulings(game):
    async def session(editor):
        async def save(text):
            await editor.type(text)
            game.write_text(text)
            editor.client.text_document_did_save(lsp.DidSaveTextDocumentParams(editor.document))

        sound = editor.text
        await save(sound.replace("expect no", "expect yes"))  # its check is cancelled
        await save(sound.replace("13] overrides summoning_sickness", "13]"))
        while len(marks := await editor.diagnostics()) < 3:
            assert all(each.range.start.line != editor.at('ruling "guard').line for each in marks)
        places = ["summoning_sickness [", "dash [Dash", 'ruling "dash']
        assert [each.range.start for each in marks] == list(map(editor.at, places))
        assert marks[0].message.startswith("conflict (reached)")
        assert marks[2].message.startswith("Expected yes, and the rules say depends")
        moved = await editor.type("\n" + editor.text)
        assert [each.range.start for each in moved] == list(map(editor.at, places))

    editing(game, session)
