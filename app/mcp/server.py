"""The public API as tools, and the manual as resources. Nothing here writes a file."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from string import Template
from typing import Annotated, Any, ParamSpec

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ...grammar import rulebook
from ...grammar.errors import RulesError
from ...grammar.files import confine_reading
from ..api.ask import ask as ask_question
from ..api.check import check as check_rules
from ..api.coverage import coverage
from ..api.edges import edges as find_edges
from ..api.effort import Effort
from ..api.games import games as shipped_games
from ..api.load import Rules, game_of, options_of, source_of
from ..api.result import errors_json
from ..api.test import run_rulings
from .vocabulary import vocabulary

_PACKAGE = Path(__file__).parents[2]
_PAGES = {
    "language": "The rules language: every declaration, clause, statement and expression.",
    "stock": "Stock rules that a game can `use`: turns, drawing and others.",
    "sheets": "Reading cards from a spreadsheet.",
    "questions": "Formal questions and rulings.",
    "notation": "Positions and moves, for `given`.",
    "findings": "What each kind and grade of finding means.",
}

Json = dict[str, Any]
Game = Annotated[str, Field(description="A shipped id, or a .rules file or folder under this one.")]
Draft = Annotated[str, Field(description="Unsaved text that stands in for the game's main file.")]
Errata = Annotated[bool, Field(description="Add the repairs in the game's errata.rules.")]
Settings = Annotated[dict[str, int | str] | None, Field(description="Such as {'players': 3}.")]
Assume = Annotated[dict[str, str] | None, Field(description="A reading for each ambiguity named.")]
Seconds = Annotated[float, Field(gt=0, le=600, description="Stop then, with what is known.")]
Most = Annotated[int, Field(ge=1, description="How many to list, best first.")]
Arguments = ParamSpec("Arguments")

server = MCPServer(
    "rulelawyer",
    version=version("rulelawyer"),
    log_level="WARNING",
    instructions="A type checker for game rulebooks. Read rulelawyer://manual/language before "
    "writing rules, and rulelawyer://manual/questions before asking. Report its answers as it "
    "gives them, with what they assume; `unknown` means that it has not decided.",
)
_one_at_a_time = threading.Lock()  # z3 and the compiled games are not shared between threads


def serve() -> None:
    confine_reading(Path.cwd(), _PACKAGE / "rules")
    server.run("stdio")


def _tool(function: Callable[Arguments, Json]) -> Callable[Arguments, Json]:
    @functools.wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Json:
        with _one_at_a_time:
            try:
                return function(*arguments, **named)
            except RulesError as bad:
                raise ToolError(str(bad)) from None

    server.add_tool(call, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    return function


def _rules(
    game: str, draft: str, errata: bool, settings: Settings = None, assume: Assume = None
) -> Rules:
    try:
        path = rulebook.main_file(game)
    except RulesError as missing:
        if not draft or missing.problems[0].code != "file":
            raise
        path = Path(game) if game.endswith(".rules") else Path(game, rulebook.MAIN_FILE)
    book = rulebook.load(path, errata, {path.resolve(): draft} if draft else None)
    return Rules(book.compile(options_of(settings, assume, None)), errata, None)


def _shortened(document: Json, key: str, most: int) -> Json:
    return document | {key: document[key][:most], "not_listed": len(document[key][most:])}


@_tool
def games() -> Json:
    """Lists the shipped games, and those in the folder that the server was started in."""
    found = (path for depth in ("", "*/", "*/*/") for path in Path().glob(f"{depth}game.rules"))
    shipped = {game.id: game.title for game in shipped_games().games}
    return {"shipped": shipped, "here": sorted(map(str, found))}


@_tool
def load(game: Game, draft: Draft = "", errata: Errata = False) -> Json:
    """Lists every error in a game, each with its place and a likely fix; or else its vocabulary."""
    try:
        return {"errors": [], "vocabulary": vocabulary(game_of(_rules(game, draft, errata)))}
    except RulesError as bad:
        return errors_json(bad.problems)


@_tool
def unwritten(game: Game, draft: Draft = "", most: Most = 100) -> Json:
    """Lists the lines of the printed rulebook that no finished rule cites, and what is `todo`."""
    rules = _rules(game, draft, False)
    compiled = game_of(rules)
    todo = [name for name, rule in compiled.rules.items() if rule.todo]
    todo += [card.name for card in compiled.cards if card.todo]
    if source_of(rules, anywhere=True) is None:
        return {"todo": todo, "passages": [], "note": "The game names no `source` to hold it to."}
    covered = coverage(rules)
    passages = [{"line": n, "text": covered._text[n - 1]} for n in covered.missing]
    counts = {"formalised": len(covered.formalised), "not_rules": len(covered.not_rules)}
    return _shortened({"todo": todo, "passages": passages, **counts}, "passages", most)


@_tool
def rulings(game: Game, draft: Draft = "", errata: Errata = False, seconds: Seconds = 30) -> Json:
    """Runs the game's rulings, which are its tests. Those that pass are only named."""
    results = run_rulings(_rules(game, draft, errata), effort=Effort(seconds=seconds)).to_json()
    return {
        "passed": [each["id"] for each in results["rulings"] if each["passed"]],
        "failed": [each for each in results["rulings"] if not each["passed"]],
    }


@_tool
def check(
    game: Game,
    draft: Draft = "",
    errata: Errata = False,
    settings: Settings = None,
    assume: Assume = None,
    seconds: Seconds = 30,
    most: Most = 20,
) -> Json:
    """Finds where the rules contradict each other or say nothing, each with a play that shows it.

    If `stopped` is set, the work was cut short, and having no findings shows little.
    """
    rules = _rules(game, draft, errata, settings, assume)
    document = check_rules(rules, effort=Effort(seconds=seconds)).to_json()
    del document["checked"]  # hundreds of lines, which `obligations` counts
    for finding in document["findings"]:
        del finding["moves"]  # `play` has them, without each one's changes
    return _shortened(document, "findings", most)


@_tool
def edges(
    game: Game,
    draft: Draft = "",
    errata: Errata = False,
    settings: Settings = None,
    between: Annotated[list[str] | None, Field(description="Two rules, keywords or cards.")] = None,
    seconds: Seconds = 30,
    most: Most = 10,
) -> Json:
    """Finds the odd situations in which rules meet, each with what the rules make of it."""
    rules = _rules(game, draft, errata, settings)
    document = find_edges(rules, between=between or (), effort=Effort(seconds=seconds)).to_json()
    del document["pairs"]
    return _shortened(document, "edges", most)


@_tool
def ask(
    game: Game,
    question: Annotated[str, Field(description="A formal question, such as `can play(Imp)`.")],
    given: Annotated[str, Field(description="The position: `Ann has Imp in hand; …`.")] = "",
    draft: Draft = "",
    errata: Errata = False,
    settings: Settings = None,
    assume: Assume = None,
    prove: Annotated[bool, Field(description="Prove that unstated facts do not matter.")] = False,
    seconds: Seconds = 30,
) -> Json:
    """Decides a formal question, with the rules and lines that decide it, and what it assumed."""
    rules, effort = _rules(game, draft, errata, settings, assume), Effort(seconds=seconds)
    return ask_question(rules, question, given=given or None, prove=prove, effort=effort).to_json()


@server.resource("rulelawyer://vocabulary/{+game}", name="vocabulary", mime_type="text/markdown")
def _vocabulary(game: str) -> str:
    """The names that a game's rules, questions and positions can use."""
    with _one_at_a_time:
        try:
            return vocabulary(game_of(_rules(game, "", False)))
        except RulesError as bad:
            raise ResourceError(str(bad)) from None


def _page(name: str) -> str:
    return (_PACKAGE / "docs" / f"{name}.md").read_text(encoding="utf-8")


def _add_page(name: str, about: str) -> None:
    uri = f"rulelawyer://manual/{name}"
    server.resource(uri, name=name, description=about, mime_type="text/markdown")(
        lambda: _page(name)
    )


for _name, _about in _PAGES.items():
    _add_page(_name, _about)


def _prompt(name: str, *pages: str, **blanks: str) -> str:
    """The pages come with it, since many clients give an assistant no way to fetch a resource."""
    steps = Template(Path(__file__).with_name(f"{name}.md").read_text(encoding="utf-8"))
    manual = (f'<manual page="{page}">\n{_page(page)}</manual>' for page in pages)
    return "\n".join([steps.substitute(blanks), *manual])


@server.prompt()
def formalise(game: str) -> str:
    """Write a game's rulebook down as it is printed, passage by passage."""
    return _prompt("formalise", "language", "stock", game=game)


@server.prompt()
def translate_question(game: str, question: str) -> str:
    """Turn a player's question, however long, into a formal one that the rules decide."""
    return _prompt("translate_question", "questions", "notation", game=game, question=question)
