"""The flags that every command takes, and what a command needs to act on them."""

from __future__ import annotations

import json as jsonlib
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..grammar.errors import error
from ..grammar.files import MAX_FILE_BYTES, decode, read_text
from .api.effort import Effort
from .api.load import Rules, loaded, options_of
from .progress import ProgressBar
from .terminal import Terminal

INCOMPLETE = 4  # the exit status of work that was cut short, and found nothing


def _flag(name: str, value: str | None, text: str, **more: Any) -> Any:
    panel = "Common options"
    return typer.Option(
        name, metavar=value, help=text, rich_help_panel=panel, show_default=False, **more
    )


class Run:
    """One run of a command. The parameters of `__init__` become flags of every command."""

    def __init__(
        self,
        json: Annotated[bool, _flag("--json", None, "Print one JSON document.")] = False,
        errata: Annotated[bool, _flag("--errata", None, "Add the game's errata.rules.")] = False,
        settings: Annotated[
            list[str] | None, _flag("--set", "NAME=VALUE", "Fix a setting.")
        ] = None,
        assume: Annotated[
            list[str] | None, _flag("--assume", "AMBIGUITY=READING", "Pick a reading.")
        ] = None,
        scope: Annotated[str | None, _flag("--scope", "NAME", "Use one of its scopes.")] = None,
        source: Annotated[
            Path | None, _flag("--source", "FILE", "The printed text, to quote from.")
        ] = None,
        time: Annotated[
            float | None, _flag("--time", "SECONDS", "Stop then, with what is known.", min=0)
        ] = None,
        memory: Annotated[
            str | None, _flag("--memory", "SIZE", "Stop a search at this size, such as 2G.")
        ] = None,
        jobs: Annotated[
            int | None, _flag("--jobs", "N", "Cores to use; all by default.", min=0, max=1024)
        ] = None,
        cluster: Annotated[
            str | None, _flag("--cluster", "ADDRESS", "Send the work to a Dask scheduler.")
        ] = None,
        seed: Annotated[int, _flag("--seed", "N", "Seed for whatever is sampled.")] = 0,
    ) -> None:
        self.json, self.errata, self.scope, self.source = json, errata, scope, source
        self.settings: dict[str, int | str] = {
            name: int(value) if re.fullmatch(r"[+-]?\d{1,18}", value) else value
            for name, value in _pairs("--set", "NAME=VALUE", settings).items()
        }
        self.assume = _pairs("--assume", "AMBIGUITY=READING", assume)
        self._out, self._err = Terminal(sys.stdout), Terminal(sys.stderr)
        self._bar = ProgressBar(self._err)
        self.effort = Effort(
            seconds=time,
            memory=None if memory is None else _bytes(memory),
            jobs=jobs or None,
            cluster=cluster,
            seed=seed,
            progress=self._bar.show if sys.stderr.isatty() else None,
        )

    @property
    def out(self) -> Terminal:
        """Standard output, with the progress bar out of the way."""
        self.clear_progress()
        return self._out

    @property
    def err(self) -> Terminal:
        self.clear_progress()
        return self._err

    def clear_progress(self) -> None:
        self._bar.clear()

    def load(self, game: str, *, errata: bool | None = None, roomy: bool = False) -> Rules:
        """`roomy` compiles it as questions need it, which spares them a second compilation."""
        options = options_of(self.settings, self.assume, self.scope, roomy)
        return loaded(game, self.errata if errata is None else errata, options, self.source)

    def read(self, file: str | Path) -> str:
        """A file's text; `-` is standard input."""
        if str(file) == "-":
            return decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "<stdin>")
        return read_text(Path(file))

    def print_json(self, document: dict[str, Any]) -> None:
        self.clear_progress()
        print_json(document)


def print_json(document: dict[str, Any]) -> None:
    utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
    print(jsonlib.dumps(document, indent=2, ensure_ascii=not utf8), flush=True)


def _pairs(flag: str, form: str, given: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for each in given or ():
        name, _, value = (part.strip() for part in each.partition("="))
        if not name or not value:
            raise error("usage", f"`{flag} {each}` is incomplete", fix=f"write `{flag} {form}`")
        if pairs.setdefault(name, value) != value:
            raise error("usage", f"`{flag}` gives `{name}` two values", fix="keep one of them")
    return pairs


def _bytes(size: str) -> int:
    from ..checker.engine.budget import parse_memory

    return parse_memory(size)
