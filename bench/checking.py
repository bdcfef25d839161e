"""How long `check` takes on each shipped rulebook, and how that grows with the number of cards."""

from __future__ import annotations

import argparse
import csv
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import rulelawyer
from rulelawyer.grammar.rulebook import ERRATA_FILE, shipped

_SCALED_GAME, _TIMES = "hero-realms", 10


def timed(game: str | Path, errata: bool, jobs: int) -> tuple[rulelawyer.CheckResult, float, float]:
    """With the seconds by the clock, and those of CPU over all processes."""
    wall, cpu = time.monotonic(), sum(os.times()[:4])
    result = rulelawyer.check(
        rulelawyer.load(game, errata=errata), effort=rulelawyer.Effort(jobs=jobs)
    )
    return result, time.monotonic() - wall, sum(os.times()[:4]) - cpu


def report(name: str, result: rulelawyer.CheckResult, wall: float, cpu: float) -> None:
    certain, counts = sum(each.certain for each in result.findings), result.obligations
    figures = (certain, len(result.findings) - certain)
    figures += (counts.proved, counts.exhausted, counts.sampled, counts.unknown)
    print(f"{name:28}{wall:7.1f}{cpu:7.1f}" + "".join(f"{n:10}" for n in figures), flush=True)


def with_more_cards(folder: Path) -> Path:
    """Each market card gains variants, whose cost and defense differ so that none is a copy."""
    shutil.copytree(shipped()[_SCALED_GAME].parent, folder)
    with (folder / "cards.csv").open(newline="", encoding="utf-8") as file:
        cards = list(csv.DictReader(file))
    market = [card for card in cards if card["supply"] == "Market"]
    for number in range((_TIMES - 1) * len(cards)):
        card, step = dict(market[number % len(market)]), 1 + number // len(market)
        card["name"] += f" {step + 1}"
        card["cost"] = str(1 + (int(card["cost"]) - 1 + step) % 12)
        if card["defense"]:
            card["defense"] = str(1 + (int(card["defense"]) + step) % 9)
        cards.append(card)
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(cards[0]))
        writer.writeheader()
        writer.writerows(cards)
    return folder


def main() -> int:
    rulebooks = [name for name, path in shipped().items() if path.with_name(ERRATA_FILE).exists()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=rulebooks)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    columns = ("findings", "doubtful", "proved", "exhausted", "sampled", "unknown")
    print(f"{'game':28}{'wall s':>7}{'CPU s':>7}" + "".join(f"{each:>10}" for each in columns))
    for name in options.games:
        printed = timed(name, False, options.jobs)
        report(name, *printed)
        report(f"{name} --errata", *timed(name, True, options.jobs))
        if name == _SCALED_GAME:
            with tempfile.TemporaryDirectory() as scratch:
                scaled = timed(with_more_cards(Path(scratch, name)), False, options.jobs)
            report(f"{name}, {_TIMES}x cards", *scaled)
            print(f"{_TIMES} times the cards: {scaled[2] / printed[2]:.1f} times the CPU")
    return 0


if __name__ == "__main__":
    sys.exit(main())
