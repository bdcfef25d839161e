"""How many planted two-card faults `check` finds as a card pool grows, and at what cost."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from _commands import run
from _make_pool import make

_MOST_GROWTH = 10  # of the cost, from 100 cards to 1,000
_MOST_MEGABYTES = 1024


def shows(finding: dict[str, Any], fault: dict[str, Any]) -> bool:
    """A dead card has no play. Any other fault must be reached."""
    if finding["kind"] != fault["kind"]:
        return False
    if fault["kind"] == "dead":
        return fault["cards"][0] in json.dumps(finding)
    return bool(finding["play"]) and set(fault["rules"]) <= set(finding["rules"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 100, 300, 1000])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--others", action="store_true", help="plant five more kinds of pair")
    given = parser.parse_args()
    print(f"{'cards':>6}{'seed':>6}{'found':>8}{'CPU':>8}{'MB':>6}  missed")
    costs, failed = dict.fromkeys(given.sizes, 0.0), False
    for size in given.sizes:
        for seed in given.seeds:
            with tempfile.TemporaryDirectory() as name:
                make(size, seed, folder := Path(name), others=given.others)
                planted = json.loads((folder / "planted.json").read_text())
                result, seconds, megabytes = run("check", folder, "--seed", seed)
            findings = result["findings"]
            missed = [f["what"] for f in planted if not any(shows(each, f) for each in findings)]
            found = f"{len(planted) - len(missed)}/{len(planted)}"
            row = f"{size:6}{seed:6}{found:>8}{seconds:8.1f}{megabytes:6}  {'; '.join(missed)}"
            print(row, flush=True)
            costs[size] += seconds
            failed |= bool(missed) or megabytes > _MOST_MEGABYTES
    if {100, 1000} <= costs.keys():
        print(f"1,000 cards cost {costs[1000] / costs[100]:.1f} times what 100 do")
        failed |= costs[1000] > _MOST_GROWTH * costs[100]
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
