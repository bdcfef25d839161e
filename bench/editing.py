"""How soon an editor is told of an error, on each shipped game, beside a cold load of it."""

from __future__ import annotations

import argparse
import asyncio
import re
import statistics
import sys
import time
from pathlib import Path

import psutil
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

import rulelawyer

_TARGET = 1 / 3


async def edits(main: Path, runs: int) -> tuple[float, float]:
    """Medians of the wall time and the server's CPU time, from an edit to its error.

    Each edit puts a new line at the top of the game's longest file, which moves all the rest.
    """
    path = max(main.parent.glob("*.rules"), key=lambda each: each.stat().st_size)
    uri, text = path.as_uri(), path.read_text(encoding="utf-8")
    client, sent = LanguageClient("bench", "1"), asyncio.Queue[lsp.PublishDiagnosticsParams]()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: sent.put_nowait(params))
    await client.start_io(sys.executable, "-m", "rulelawyer", "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    (server,) = psutil.Process().children()
    item = lsp.TextDocumentItem(uri, "rules", 0, text)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    await sent.get()
    times = []
    for run in range(1, runs + 1):
        typed = "\n" * run + f"term typed: flag\n  means misspelt_{run}\n{text}"
        change = lsp.TextDocumentContentChangeWholeDocument(typed)
        document = lsp.VersionedTextDocumentIdentifier(run, uri)
        wall, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
        client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        while not re.search(rf"misspelt_{run}\b", str((await sent.get()).diagnostics)):
            pass
        times.append((time.perf_counter() - wall, sum(server.cpu_times()[:2]) - cpu))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return statistics.median(t[0] for t in times), statistics.median(t[1] for t in times)


def cold_load(main: Path) -> float:
    """The CPU time of a new process that loads the game, whose parsed files are cached."""
    command = [sys.executable, "-c", "import sys, rulelawyer; rulelawyer.load(sys.argv[1])", main]
    before = sum(psutil.Process().cpu_times()[2:4])
    psutil.Popen(command).communicate()
    return float(sum(psutil.Process().cpu_times()[2:4]) - before)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs, worst = parser.parse_args().runs, 0.0
    print(f"{'game':16} edit (wall)  edit (CPU)  cold load (CPU)  ratio")
    for game in rulelawyer.games().games:
        wall, cpu = asyncio.run(edits(Path(game.path), runs))
        cold, worst = min(cold_load(Path(game.path)) for _ in range(2)), max(worst, wall)
        print(f"{game.id:16} {wall:9.2f} s {cpu:9.2f} s {cold:14.2f} s {cpu / cold:6.2f}")
    print(f"The slowest edit took {worst:.2f} s; the aim is {_TARGET:.2f} s.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
