"""A plain question from a cold start, beside Python importing z3, lark and networkx."""

from __future__ import annotations

import argparse
import os
import resource
import subprocess
import sys
import tempfile

_TARGET = 3.0
_QUESTIONS = {
    "hero-realms": ["can I attack a player who has a guard?", "can I buy Fire Bomb with 7 gold?"],
    "tibus": ["how much health does Tibus start with?", "can I attack Tibus if he has a guard?"],
    "hentai-battle": ["can a creature attack the turn it is played?"],
    "hercules-xena": ["is Hercules, Bad Puns, Plot of Ares, Cyclops a legal meld?"],
    "urealms": ["what is the chance of dying on a death roll?"],
}
_BATCH = 50


def seconds(words: list[str], runs: int, environment: dict[str, str], typed: str = "") -> float:
    """The least CPU time of a new process. The first run writes bytecode, as an install does."""
    times = []
    for _ in range(runs + 1):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, *words]
        subprocess.run(
            command, input=typed, text=True, capture_output=True, check=True, env=environment
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times[1:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as bytecode:
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        peer = seconds(["-c", "import z3, lark, networkx"], runs, environment)
        print(f"{peer:5.2f} s        import z3, lark, networkx")
        worst = 0.0
        for game, questions in _QUESTIONS.items():
            for question in questions:
                took = seconds(["-m", "rulelawyer", "ask", game, question], runs, environment)
                worst = max(worst, took / peer)
                print(f"{took:5.2f} s {took / peer:5.2f}x  {game}: {question}", flush=True)
        lines = "".join(f"can I buy Fire Bomb with {n} gold?\n" for n in range(_BATCH))
        words = ["-m", "rulelawyer", "ask", "hero-realms", "--batch", "-"]
        batch = seconds(words, 1, environment, lines)
        print(f"{batch:5.2f} s {batch / peer:5.2f}x  hero-realms: a batch of {_BATCH}")
    print(f"the slowest single question takes {worst:.2f}x; the target is {_TARGET:.0f}x")
    return int(worst > _TARGET)


if __name__ == "__main__":
    sys.exit(main())
