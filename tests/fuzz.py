"""Damages the shipped games, their questions and their plays, and looks for tracebacks.

`python tests/fuzz.py [--rounds N] [--seed N] [TARGET...]` prints the first input that fails in each
place, and exits with 1 if there is any. Bad input may raise `RulesError`, and nothing else.
"""

import argparse
import functools
import random
import re
import shutil
import tempfile
import traceback
from pathlib import Path

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.positions import Notation
from rulelawyer.grammar.parser import parse_file

ODD = [
    *"()[]{}\"'’“”:;,.=+-*/#_\\\t\n²٣é長😀",  # noqa: RUF001
    *("", "  ", "\n  ", "..", "0", "-1", "99999", "9" * 30, "9" * 5000, "(" * 200, "not " * 400),
    *("none", "me", "this", "box", "yes", "todo", "'s", "{n}", "Ann", "some", "if", "in", "is"),
]
ENGLISH = [
    "can I {0} if Bob has a {1}?",
    "what happens when {0} meets {1}?",
    "how many {0} does Ann have after she plays {1}?",
    "what does {0} do?",
    "is a {0} {1}?",
    "why can't my {0} {1}?",
]
_TOKEN = re.compile(r"\w+|\s+|.")


def damaged(text, rng):
    tokens = _TOKEN.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at, other = (rng.randrange(len(tokens)) for _ in range(2))
        names = [n for n, token in enumerate(tokens) if token.isidentifier()] or [at]
        match rng.randrange(9):
            case 0:
                tokens[at] = ""
            case 1:
                tokens[at] = rng.choice(ODD)
            case 2:
                tokens.insert(at, rng.choice(ODD))
            case 3:
                tokens[at:at] = tokens[other : other + rng.randint(1, 8)]
            case 4:
                tokens[rng.choice(names)] = rng.choice(ODD)
            case 5 if "\n" in text:
                lines = "".join(tokens).splitlines(keepends=True) or [""]
                lines[rng.randrange(len(lines))] = rng.choice(["", rng.choice(lines)])
                tokens = _TOKEN.findall("".join(lines)) or [""]
            case _:  # most often a name for a name, which still parses and so reaches further in
                tokens[rng.choice(names)] = tokens[rng.choice(names)]
    return "".join(tokens)


@functools.cache
def loaded(path):
    return rulelawyer.load(path)


def random_play(game, rng, moves):
    notation = Notation(game)
    start = position = notation.interpreter.start(notation.start())
    steps = []
    while len(steps) < moves:
        step = notation.interpreter.random_move(position, rng)
        if step is None or step.position is None:
            break
        steps.append(step)
        position = step.position
    return notation, start, steps


def syntax(path, rng, folder):
    declarations = re.split(r"\n(?=\S)", rng.choice(_rules_files(path)).read_text("utf-8"))
    text = damaged(rng.choice(declarations), rng)
    return text, lambda: parse_file(text, "fuzz.rules")


def rules(path, rng, folder):
    file = rng.choice(_rules_files(path) + sorted(path.parent.glob("*.csv")))
    before = re.split(r"(?<=\n)(?=\S)", file.read_text("utf-8"))
    at = rng.randrange(len(before))
    text = damaged(before[at], rng)
    copy = Path(shutil.copytree(path.parent, folder / path.parent.name, dirs_exist_ok=True))
    (copy / file.name).write_text("".join([*before[:at], text, *before[at + 1 :]]), "utf-8")

    def run():
        game = game_of(rulelawyer.load(copy, errata=file.name == "errata.rules"))
        random_play(game, rng, 10)

    return f"in {file.name}:\n{text}", run


def questions(path, rng, folder):
    game = game_of(loaded(path))
    words = [name.replace("_", " ") for name in [*game.rules, *(c.name for c in game.cards)]]
    text = rng.choice(ENGLISH).format(*rng.choices(words, k=2))
    if game.rulings and rng.random() < 0.6:
        ruling = rng.choice(game.rulings)
        lines = [f"{line.word} {line.text}" for line in ruling.lines if line.word != "expect"]
        text = rng.choice(["; ".join(lines), "; ".join(lines), ruling.text])
    text = damaged(text, rng) if rng.random() < 0.8 else text
    return text, lambda: rulelawyer.ask(loaded(path), text, effort=rulelawyer.Effort(seconds=1))


def plays(path, rng, folder):
    notation, start, steps = random_play(game_of(loaded(path)), rng, 6)
    text = damaged(notation.write_play(start, steps), rng)
    return text, lambda: rulelawyer.replay(loaded(path), text)


TARGETS = {target.__name__: target for target in (syntax, rules, questions, plays)}


def _rules_files(path):
    return [file for file in sorted(path.parent.glob("*.rules")) if file.stem != "rulings"]


def fuzz(target, rounds, seed=0, games=None):
    """Yields a report of the first failure at each line of our code."""
    paths = [game.path for game in rulelawyer.games().games if not games or game.id in games]
    seen = set()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(seed, seed + rounds):
            rng = random.Random(f"{target} {number}")
            path = rng.choice(paths)
            text, run = TARGETS[target](path, rng, Path(folder))
            try:
                run()
            except rulelawyer.RulesError as refusal:
                str(refusal)
            except Exception as failure:
                last = traceback.extract_tb(failure.__traceback__)[-1]
                if (last.filename, last.lineno) not in seen:
                    seen.add((last.filename, last.lineno))
                    trace = "".join(traceback.format_exception(failure, limit=-3))[-900:]
                    yield f"{target} --seed {number} ({path.parent.name}): {text[:600]}\n{trace}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    asked, failures = parser.parse_args(), 0
    for target in asked.targets or TARGETS:
        for failure in fuzz(target, asked.rounds, asked.seed):
            failures += 1
            print(failure, flush=True)
    print(f"{failures} places failed.")
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
