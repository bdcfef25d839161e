"""Holds `check` to the naive checker on many generated games, and counts what it met.

`python tests/reference/long_run.py SEED GAMES` goes on past a failure, and saves each failing game.
"""

import argparse
import gc
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from generated_games import tiny_games
from hypothesis import HealthCheck, Phase, given, seed, settings
from reference.properties import INVARIANCE, SOUNDNESS, Trial, UnfitError

# One game in so many is also put to the solver alone, and checked in each of its rewritings.
SOLVED, REWRITTEN = 10, 100


class EnoughError(BaseException):
    """Ends the run at once. Hypothesis would take an Exception for a failure, and replay it."""


def run(options, folder):
    tally, seen, end = Counter(), set(), time.monotonic() + options.seconds

    @seed(options.seed)
    @settings(
        max_examples=10**9,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(tiny_games())
    def each(sketch):
        if tally["games"] >= options.games or time.monotonic() > end:
            raise EnoughError
        if sketch.text in seen:
            return
        seen.add(sketch.text)
        try:
            trial = Trial(sketch, folder, tally)
            due = SOUNDNESS if tally["games"] % SOLVED == 0 else SOUNDNESS[:2]
            for holds in due + INVARIANCE * (tally["games"] % REWRITTEN == 0):
                holds(trial)
        except UnfitError as why:
            tally[f"left out: {why}"] += 1
            return
        except Exception:
            tally["failures"] += 1
            saved = options.failures / f"{options.seed}-{tally['failures']}.rules"
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text("\n".join(sketch.declarations), encoding="utf-8")
            print(saved, traceback.format_exc(limit=-1).splitlines()[-1][:200], flush=True)
        tally["games"] += 1

    gc.freeze()  # what is imported by now need not be looked through again
    with suppress(EnoughError):
        each()
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("games", type=int)
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--failures", type=Path, default=Path("build/failures"))
    with tempfile.TemporaryDirectory() as folder:
        tally = run(parser.parse_args(), Path(folder))
    for what, count in sorted(tally.items()):
        print(f"{count:8,} {what}")
    print(f"{time.process_time():8,.0f} CPU seconds")
    return int(tally["failures"] > 0)


if __name__ == "__main__":
    sys.exit(main())
