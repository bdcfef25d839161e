"""The check that follows a save. It runs as the commands do, so that it can be ended at once."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Literal, NamedTuple


class Mark(NamedTuple):
    """It holds a name and not a place, so that it follows its rule through later edits."""

    on: Literal["rule", "ruling", "game"]
    name: str
    code: str
    message: str
    severity: Literal["Error", "Warning", "Information"]


async def marks(main: Path, seconds: float) -> AsyncIterator[Mark]:
    """Failed rulings come first, since they are quick."""
    tested = await _run("test", main, seconds)
    for bad in tested.get("errors", ()):
        place = f" (line {bad['line']})" if bad["line"] else ""
        yield Mark("game", "", bad["code"], f"{bad['message']}{place}", "Error")
    for ruling in tested.get("rulings", ()):
        if not ruling["passed"]:
            said = f"Expected {ruling['expected']}, and the rules say {ruling['answer']}."
            if ruling["uncited"]:
                said += f" The answer does not cite {', '.join(ruling['uncited'])}."
            said, decided = f"{said} {ruling['summary']}", ruling["answer"] != "unknown"
            yield Mark(
                "ruling", ruling["id"], "ruling", said, "Error" if decided else "Information"
            )
    checked = await _run("check", main, seconds)
    for finding in checked.get("findings", ()):
        said = f"{finding['kind']} ({finding['evidence']}): {finding['summary']}"
        certain = finding["evidence"] in ("reached", "proved")
        for rule in finding["rules"] or [""]:
            yield Mark("rule", rule, finding["id"], said, "Warning" if certain else "Information")
    if checked.get("stopped"):
        said = f"The quick check stopped at {seconds:g} seconds; `rulelawyer check` may find more."
        yield Mark("game", "", "incomplete", said, "Information")
    for bad in checked.get("errors", ()) if "errors" not in tested else ():
        yield Mark("game", "", bad["code"], bad["message"], "Error")


async def _run(command: str, main: Path, seconds: float) -> dict[str, Any]:
    # -P keeps a `rulelawyer.py` in someone else's game folder from being run.
    words = [
        "-P",
        "-m",
        "rulelawyer",
        command,
        str(main),
        "--json",
        "--jobs=1",
        f"--time={seconds}",
    ]
    quiet = asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(
        sys.executable, *words, stdin=quiet, stdout=asyncio.subprocess.PIPE, stderr=quiet
    )
    try:
        printed, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    failed = {"code": "internal", "message": f"`{command}` ended with no result", "line": None}
    document: dict[str, Any] = json.loads(printed) if printed else {"errors": [failed]}
    return document
