"""A real client drives `rulelawyer mcp` over standard input and output."""

import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters, stdio_client

import rulelawyer


@pytest.fixture
def assist(tmp_path):
    """Runs a conversation with a server whose folder holds the game `duel`."""
    rulelawyer.new(tmp_path / "work" / "duel")
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "rulelawyer", "mcp"],
        cwd=tmp_path / "work",
        env=dict(os.environ),
    )

    async def connected(conversation):
        async with Client(stdio_client(command)) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            await conversation(client, call)

    def run(conversation):
        before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
        asyncio.run(connected(conversation))
        assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    return run


def test_drafting_and_asking(assist, tmp_path):
    text = (tmp_path / "work" / "duel" / "game.rules").read_text()

    async def conversation(client, call):
        assert (await call("games"))["here"] == [os.path.join("duel", "game.rules")]
        assert "- `play(" in (await call("load", game="duel"))["vocabulary"]
        errors = (await call("load", game="fresh", draft="use turnz\nrul a\n"))["errors"]
        assert {each["fix"] for each in errors} == {"did you mean `turns`?", "did you mean `rule`?"}

        assert (await call("unwritten", game="duel"))["passages"] == []
        unmarked = text.replace("13] overrides summoning_sickness", "12]")
        passages = (await call("unwritten", game="duel", draft=unmarked))["passages"]
        assert [each["line"] for each in passages] == [13]

        findings = (await call("check", game="duel", draft=unmarked, seconds=600))["findings"]
        assert [each["kind"] for each in findings] == ["conflict"]
        assert (await call("edges", game="duel", seconds=0.01))["stopped"] == "time"
        results = await call("rulings", game="duel")
        assert results["passed"] and not results["failed"]
        answer = await call("ask", game="duel", question="Ann.health", given="Ann.health = 2")
        assert answer["answer"] == 2
        assert "health" in await call("ask", game="duel", question="Ann.helth")

        page = await client.read_resource("rulelawyer://manual/language")
        assert "overrides" in page.contents[0].text
        page = await client.read_resource("rulelawyer://vocabulary/duel/game.rules")
        assert page.contents[0].text.startswith("# Duel")
        for name, more in (("formalise", {}), ("translate_question", {"question": "Can I $win?"})):
            prompt = await client.get_prompt(name, {"game": "duel", **more})
            assert all(
                each in prompt.messages[0].content.text for each in ("`duel`", *more.values())
            )

    assist(conversation)


def test_it_reads_only_its_folder_and_the_shipped_games(assist, write, tmp_path):
    write("Secret\n", "other.rules")
    write("name\nSecret\n", "cards.csv")
    (tmp_path / "work" / "link.rules").symlink_to(tmp_path / "other.rules")

    async def conversation(client, call):
        assert (await call("load", game="crazy-eights"))["errors"] == []
        for game, draft in [
            ("../other.rules", ""),
            ("link.rules", ""),
            ("duel", 'include "../../other.rules"'),
            ("duel", 'use turns\ncards from "../../cards.csv"'),
        ]:
            errors = (await call("load", game=game, draft=draft))["errors"]
            assert [each["code"] for each in errors] == ["outside-folder"]
        draft = 'use turns\nsource "../../cards.csv"\nno rule [2] "names"'
        assert "outside the folder" in await call("unwritten", game="duel", draft=draft)
        assert "Secret" not in str(await call("ask", game="duel", draft=draft, question="a secret"))

    assist(conversation)
