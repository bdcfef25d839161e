"""Times `rulelawyer explore skirmish` beside SPIN and a search written in C for that game alone.

Each is a whole process, and their runs take turns so that all see the same load. The peers are
compiled beforehand, while rulelawyer's time includes reading and compiling the rules.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

SETTINGS = ("raiders", "guards", "trolls", "bolts", "health")
SIZES = {"S": (0, 1, 1, 1, 2), "M": (1, 1, 1, 1, 4), "L": (2, 1, 1, 1, 5)}
COUNTS = {
    "S": {"positions": 15_337, "terminal": 4_048, "moves": 30_215, "depth": 29},
    "M": {"positions": 1_102_876, "terminal": 153_367, "moves": 2_928_038, "depth": 38},
    "L": {"positions": 11_444_166, "terminal": 1_266_205, "moves": 32_663_736, "depth": 46},
}
SPIN_FLAGS = ["-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK", "-DMEMLIM=8000"]
SPIN_TABLE_BITS = {"S": 15, "M": 21, "L": 24}
PEERS = Path(__file__).resolve().parent / "peers"
ONE_JOB = "rulelawyer --jobs 1"


@dataclass
class Contender:
    name: str
    command: list[str]
    counts: Callable[[str], dict[str, int]]
    runs: list[tuple[float, float, int]] = field(default_factory=list)  # wall, CPU, peak bytes

    def run(self, expected: dict[str, int], folder: Path) -> None:
        started = time.perf_counter()
        process = subprocess.Popen(self.command, stdout=subprocess.PIPE, text=True, cwd=folder)
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        counts = {} if status else self.counts(output)
        if not counts or any(counts[key] != expected[key] for key in counts):
            sys.exit(f"{self.name} counted {counts}, not {expected}")
        peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        self.runs.append((wall, used.ru_utime + used.ru_stime, peak))

    def medians(self) -> list[float]:
        return [median(column) for column in zip(*self.runs, strict=True)]


def ours(size: str, jobs: int) -> Contender:
    command = [sys.executable, "-m", "rulelawyer", "explore", "skirmish", "--json"]
    command += [f"--set={name}={n}" for name, n in zip(SETTINGS, SIZES[size], strict=True)]
    return Contender(
        f"rulelawyer --jobs {jobs}",
        [*command, f"--jobs={jobs}"],
        lambda output: {key: json.loads(output)[key] for key in COUNTS[size]},
    )


def spin(size: str, model: Path, folder: Path) -> Contender:
    shutil.copyfile(model, folder / model.name)
    for command in (
        ["spin", f"-DSIZE={list(SIZES).index(size) + 1}", "-a", model.name],
        ["gcc", "-O2", "-w", *SPIN_FLAGS, "-o", "pan", "pan.c"],
    ):
        subprocess.run(command, cwd=folder, check=True)
    return Contender(
        "SPIN, depth-first",
        [str(folder / "pan"), f"-w{SPIN_TABLE_BITS[size]}", "-m1000", "-n", "-E"],
        lambda output: {"positions": int(re.findall(r"(\d+) states, stored", output)[0])},
    )


def by_hand(size: str, source: Path, folder: Path) -> Contender:
    macros = [f"-D{m}={n}" for m, n in zip(("NR", "NG", "NT", "NB", "H"), SIZES[size], strict=True)]
    program = str(folder / "search")
    subprocess.run(["gcc", "-O2", "-DPF", "-DTHP", *macros, source, "-o", program], check=True)
    pattern = rf"({'|'.join(COUNTS[size])})=(\d+)"
    return Contender(
        "C, prefetched", [program], lambda text: {k: int(n) for k, n in re.findall(pattern, text)}
    )


def peers(size: str, folder: Path) -> list[Contender]:
    found = []
    for name, build, file, tools in (
        ("SPIN", spin, "skirmish.pml", ["spin", "gcc"]),
        ("the C search", by_hand, "skirmish.c", ["gcc"]),
    ):
        if missing := [tool for tool in tools if not shutil.which(tool)]:
            print(f"Skipping {name}: install {' and '.join(missing)}.")
        else:
            found.append(build(size, PEERS / file, folder))
    return found


def compare(size: str, runs: int) -> list[float]:
    """Prints a table, and returns the time and the memory of one job for each position."""
    with tempfile.TemporaryDirectory() as name:
        others = peers(size, Path(name))
        contenders = [ours(size, 1), ours(size, 2), *others]
        for _ in range(runs):
            for contender in contenders:
                contender.run(COUNTS[size], Path(name))
    positions = COUNTS[size]["positions"]
    print(f"Size {size}: {positions:,} positions, all counts exact, median of {runs}\n")
    print("| search | seconds | CPU seconds | peak MB | time ratio | memory ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    our_wall, _, our_peak = contenders[0].medians()
    for contender in contenders:
        wall, cpu, peak = contender.medians()
        cells = f"{wall:.2f} | {cpu:.2f} | {peak / 2**20:.0f}"
        print(f"| {contender.name} | {cells} | {wall / our_wall:.2f} | {peak / our_peak:.2f} |")
    print(flush=True)
    return [our_wall / positions, our_peak / positions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["M", "L"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    costs = {size: compare(size, max(1, options.runs)) for size in options.sizes}
    for size, (seconds, peak) in costs.items():
        print(f"{ONE_JOB}, size {size}: {seconds * 1e9:.0f} ns and {peak:.0f} bytes a position")


if __name__ == "__main__":
    main()
