"""Random play against OpenSpiel's hand-written C++, and against the interpreter.

Each figure is CPU time. The small games are whole processes, start-up included.
"""

import argparse
import importlib.util
import json
import math
import os
import random
import subprocess
import sys
from itertools import islice
from time import process_time

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.search.fuzzer import Fuzzer
from rulelawyer.checker.simulate import play_games
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.core import Entry, Position

PEERS = {"tic-tac-toe": "tic_tac_toe", "kuhn": "kuhn_poker", "leduc": "leduc_poker"}
RULEBOOKS = {
    "hero-realms": 3000,
    "tibus": 10_000,
    "urealms": 10_000,
    "hentai-battle": 5000,
    "hercules-xena": 300,
}
INTERPRETER_SECONDS = 2
OPEN_SPIEL = """
import json, sys, pyspiel
game, wins = pyspiel.load_game(sys.argv[1]), [0, 0]
bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
for seed in range(int(sys.argv[2])):
    first = pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[0]
    if first:
        wins[first < 0] += 1
print(json.dumps({"wins": wins}))
"""


def timed(*words: str) -> tuple[float, list[int]]:
    before = os.times()
    output = subprocess.run([sys.executable, *words], check=True, capture_output=True).stdout
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), json.loads(output)["wins"]


def against_open_spiel(games: int) -> bool:
    """Whether the odds agree, to four standard deviations."""
    print("| game | seconds | OpenSpiel's seconds | speed ratio | wins | OpenSpiel's wins |")
    print("|---|--:|--:|--:|---|---|")
    agree = True
    for name, peer in PEERS.items():
        flags = "--games", str(games), "--jobs", "1", "--json"
        ours, wins = timed("-m", "rulelawyer", "simulate", name, *flags)
        theirs, their_wins = timed("-c", OPEN_SPIEL, peer, str(games))
        shares = [", ".join(f"{n / games:.2%}" for n in each) for each in (wins, their_wins)]
        cells = name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}", *shares
        print(f"| {' | '.join(cells)} |", flush=True)
        for one, other in zip(wins, their_wins, strict=True):
            agree &= abs(one - other) <= 4 * math.sqrt(2 * other * (1 - other / games))
    return agree


def interpreted(interpreter: Interpreter, start: Position, uniform: bool) -> float:
    """Moves a second: each from a list of all the legal ones, or else the first that is found."""
    rng, position, moves, started = random.Random(0), start, 0, process_time()
    offers = {e: Entry(e.name, e.kind, e.enabled, e.offer, ()) for e in interpreter.program.entries}

    def listed() -> Position | None:
        legal = [
            (entry, step.choices)
            for entry in interpreter.entries(position)
            for step in islice(interpreter.successors(position, offers[entry]), 4096)
        ]
        if not legal:
            return None
        entry, choices = rng.choice(legal)
        given = iter(choices)
        return interpreter.run(
            position, entry, lambda c: next(given, rng.choice(c.options))
        ).position

    def first() -> Position | None:
        step = interpreter.random_move(position, rng)
        return step and step.position

    while process_time() - started < INTERPRETER_SECONDS:
        position, moves = (listed() if uniform else first()) or start, moves + 1
    return moves / (process_time() - started)


def against_the_interpreter() -> None:
    peers = "interpreter, same play | ratio | interpreter, any legal move | ratio"
    print(f"| game | games | moves/s | {peers} |\n|---|--:|--:|--:|--:|--:|--:|")
    for name, games in RULEBOOKS.items():
        game = rulebook.load(name, errata=True).compile()
        fuzzer, started = Fuzzer(game), process_time()
        native = play_games(game, fuzzer.starts[0], games).moves / (process_time() - started)
        cells = [name, f"{games:,}", f"{native:,.0f}"]
        for uniform in (True, False):
            slow = interpreted(fuzzer.interpreter, fuzzer.starts[0], uniform)
            cells += f"{slow:,.0f}", f"{native / slow:.0f}"
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2_000_000, help="of each small game")
    games, agree = parser.parse_args().games, True
    if importlib.util.find_spec("pyspiel") is None:
        print("OpenSpiel is skipped: `pip install open_spiel` brings it.")
    else:
        agree = against_open_spiel(games)
    print()
    against_the_interpreter()
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
