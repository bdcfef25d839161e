"""The native search's speed over the interpreter's, on every scope of each rulebook.

Both follow the same moves from the same start. The interpreter is stopped sooner where a scope is
large, so speeds are compared as moves for each CPU second.
"""

import argparse
import subprocess
import sys
from time import process_time

from rulelawyer.checker.engine.budget import Budget
from rulelawyer.checker.positions import Notation
from rulelawyer.checker.search import search
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.model import Options

RULEBOOKS = ["hero-realms", "tibus", "urealms", "hentai-battle", "hercules-xena"]
MOST_MOVES = {"interpreter": 30_000, "native": 5_000_000}


def measure(name: str, scope: str) -> None:
    game = rulebook.load(name).compile(Options(scope=scope))
    notation = Notation(game)
    starts = [notation.interpreter.start(notation.start())]
    speeds = []
    for engine in ("interpreter", "native"):
        began: dict[str, float] = {}
        budget = Budget(progress=lambda now, at=began: at.setdefault(now.task, process_time()))
        started = process_time()
        space = search(game, starts, most_moves=MOST_MOVES[engine], engine=engine, budget=budget)
        compiling = began["searching"] - started
        seconds = process_time() - started
        speeds += space.moves / seconds, space.moves / (seconds - compiling)
    slow, _, whole, fast = speeds
    cells = [name, scope, f"{space.positions:,}{'' if space.complete else '+'}", f"{compiling:.2f}"]
    cells += f"{slow:,.0f}", f"{fast:,.0f}", f"{fast / slow:.0f}", f"{whole / slow:.1f}"
    print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=RULEBOOKS)
    parser.add_argument("--scope", help="just this scope of the first game")
    options = parser.parse_args()
    if options.scope:
        measure(options.games[0], options.scope)
        return
    speeds = "interpreter moves/s | native moves/s | ratio | ratio with compiling"
    print(f"| game | scope | positions | seconds compiling | {speeds} |")
    print("|---|---|--:|--:|--:|--:|--:|--:|", flush=True)
    for name in options.games:
        for scope in rulebook.load(name).compile().scopes:
            # A process for each, so that none gains from what another has compiled.
            subprocess.run([sys.executable, __file__, name, "--scope", scope], check=True)


if __name__ == "__main__":
    main()
