"""A question in a new process with warm caches, beside Python importing z3, lark and networkx."""

from __future__ import annotations

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile

_TARGET = 5.0
_PEER = ["-c", "import z3, lark, networkx"]
_QUESTIONS = {
    "hero-realms": ["can I attack a player who has a guard?", "can I buy Fire Bomb with 7 gold?"],
    "tibus": ["how much health does Tibus start with?", "can I attack Tibus if he has a guard?"],
    "hentai-battle": ["can a creature attack the turn it is played?"],
    "hercules-xena": ["is Hercules, Bad Puns, Plot of Ares, Cyclops a legal meld?"],
    "urealms": ["what is the chance of dying on a death roll?", "how does shield work?"],
}
_PROVED = [
    ("hero-realms", "can I buy Fire Bomb with 7 gold?"),
    ("hero-realms", "can I attack a player who has a guard?"),
]
_BATCH = 50


def seconds(words: list[str], environment: dict[str, str], typed: str = "") -> float:
    """The CPU time of a new process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, *words]
    subprocess.run(
        command, input=typed, text=True, capture_output=True, check=True, env=environment
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    ask = ["-m", "rulelawyer", "ask"]
    with tempfile.TemporaryDirectory() as bytecode:
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)

        def ratio(words: list[str], label: str, runs: int, typed: str = "") -> float:
            """Runs alternate with the peer's. The first writes bytecode, as an install does."""
            pairs = [
                (seconds(words, environment, typed), seconds(_PEER, environment))
                for _ in range(runs + 1)
            ][1:]
            took = statistics.median(own for own, _ in pairs)
            times = statistics.median(own / peer for own, peer in pairs)
            print(f"{took:5.2f} s {times:5.2f}x  {label}", flush=True)
            return times

        ratios = [
            ratio([*ask, game, question], f"{game}: {question}", runs)
            for game, questions in _QUESTIONS.items()
            for question in questions
        ]
        lines = "".join(f"can I buy Fire Bomb with {n} gold?\n" for n in range(_BATCH))
        ratio([*ask, "hero-realms", "--batch", "-"], f"hero-realms: a batch of {_BATCH}", 1, lines)
        for game, question in _PROVED:
            ratio([*ask, game, question, "--prove"], f"{game}: {question} --prove", 1)
    typical = statistics.median(ratios)
    print(f"the median question takes {typical:.2f}x, and the slowest {max(ratios):.2f}x")
    print(f"the target for the median is {_TARGET:.0f}x")
    return int(typical > _TARGET)


if __name__ == "__main__":
    sys.exit(main())
