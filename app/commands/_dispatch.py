"""Reading the command line with typer. Only the command that was asked for is imported."""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from ...grammar.errors import did_you_mean, error
from ..run import Run
from ..terminal import Terminal

_COMMANDS = {
    "check": "Find where the rules contradict each other or say nothing.",
    "edges": "Find the odd situations in which rules meet.",
    "ask": "Answer a rules question, with the rules that decide it.",
    "explore": "Search the state graph.",
    "simulate": "Play many games at random, and count what happens.",
    "replay": "Run a play from setup.",
    "play": "Play by hand, with why, why not and undo.",
    "test": "Run the game's rulings.",
    "deck": "Check a deck list.",
    "diff": "Show where two versions of the rules play differently.",
    "coverage": "Show which lines of the printed text are formalised.",
    "report": "Write everything about a game as one HTML page.",
    "serve": "Put that page on a web server, with a box for questions.",
    "new": "Start a game of your own.",
    "games": "List the shipped games.",
    "lsp": "Serve an editor, over standard input and output.",
    "mcp": "Serve an AI assistant, over standard input and output.",
}


def dispatch(words: list[str]) -> int:
    try:
        return _dispatch(words)
    except typer.TyperException as bad:
        message = bad.format_message() if hasattr(bad, "format_message") else str(bad)
        helper = " ".join(["rulelawyer", *(word for word in words[:1] if word in _COMMANDS)])
        raise error("usage", message, fix=f"see `{helper} --help`") from None
    except typer.Abort:
        raise KeyboardInterrupt from None


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    name = words[0] if words else "--help"
    if name not in _COMMANDS and not name.startswith("-"):
        fix = did_you_mean(name, _COMMANDS, f"the commands are {', '.join(_COMMANDS)}")
        raise error("usage", f"there is no command `{name}`", fix=fix)
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode="markdown" if Terminal(sys.stdout).styled else None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_overview)
    if name in _COMMANDS:
        module = importlib.import_module(f".{name}", __package__)
        app.command(name)(_with_common_flags(module.command))
    else:
        for each, summary in _COMMANDS.items():
            app.command(each, help=summary, short_help=summary)(lambda: None)
    group = typer.main.get_command(app)
    try:
        with group.make_context("rulelawyer", words or ["--help"]) as context:
            return int(group.invoke(context) or 0)
    except typer.Exit as done:
        return done.exit_code


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"rulelawyer {version('rulelawyer')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """A type checker for game rulebooks. Try `rulelawyer games`, then `rulelawyer check GAME`."""


def _with_common_flags(command: Callable[..., int]) -> Callable[..., int]:
    """Typer reads signatures, so the command's first parameter gives way to those of `Run`."""
    own = list(inspect.signature(command, eval_str=True).parameters.values())[1:]
    common = list(inspect.signature(Run, eval_str=True).parameters.values())

    def call(**given: Any) -> int:
        run = Run(**{flag.name: given.pop(f"common_{flag.name}") for flag in common})
        try:
            return command(run, **given)
        finally:
            run.clear_progress()

    renamed = [flag.replace(name=f"common_{flag.name}") for flag in common]
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in own + renamed]
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    call.__doc__ = command.__doc__
    return call
