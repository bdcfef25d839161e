"""Plants defects in the repaired games, and counts how many of them `check` reports.

A mutant is faulty if the tests' naive checker meets a fault in one of its game's scopes. `check`
then runs on the whole game. Each `reached` finding is held against the naive checker too.
"""

from __future__ import annotations

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from _mutants import Mutant, mutants

import rulelawyer
from rulelawyer.checker.positions import Notation, read_play
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.model import Options

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from reference.naive import Fault, Plays, TooManyPathsError, Verdict

_PATHS_FROM_ONE_POSITION = 3000


def planted(path: Path, paths: int) -> tuple[set[Fault], bool]:
    book, complete = rulebook.load(path, errata=True), True
    for scope in book.compile().scopes:
        game = book.compile(Options(scope=scope))
        found = Verdict()
        try:
            Plays(game, found, paths).play_all(Notation(game).start())
        except TooManyPathsError:
            complete = False
        if found.sure:
            return found.sure, True
    return set(), complete


def is_false(path: Path, finding: rulelawyer.Finding) -> bool:
    """Whether the play is illegal, or plainly does not end at such a fault."""
    play = read_play(rulebook.load(path, errata=True).compile(), finding.play or "")
    if play.illegal is not None:
        return True
    if finding.kind == "endless":  # beyond the search of one position
        return False
    before = [play.start, *(step.position for step in play.steps)]
    position = play.end if finding.kind == "stuck" else before[-2]
    assert position is not None
    found = Verdict()
    try:
        Plays(play.notation.game, found, _PATHS_FROM_ONE_POSITION).visit(position)
    except TooManyPathsError:
        return False
    return finding.kind not in {fault.kind for fault in found.possible}


def verdict(mutant: Mutant, folder: Path, options: argparse.Namespace, counts: Counter[str]) -> str:
    (folder / mutant.file.name).write_text(mutant.applied(), encoding="utf-8")
    try:
        faults, complete = planted(folder, options.paths)
        if not faults:
            return "harmless" if complete else "undecided"
        # What a check has found when it is cut short, the whole check finds too.
        for seconds in (options.first, None):
            effort = rulelawyer.Effort(jobs=options.jobs, seconds=seconds)
            result = rulelawyer.check(rulelawyer.load(folder, errata=True), effort=effort)
            reached = [each for each in result.findings if each.evidence == "reached"]
            shown = [each for one in reached for each in (one, *one.consequences)]
            if caught := any(is_of(each, fault) for each in shown for fault in faults):
                break
        counts["reached"] += len(reached)
        counts["false"] += sum(is_false(folder, each) for each in reached)
        others = ", ".join(f"{each.id} ({each.evidence})" for each in result.findings)
        print(
            f"  {mutant}\n    planted {sorted(faults)}; reported {others or 'nothing'}", flush=True
        )
        return "caught" if caught else "missed"
    except rulelawyer.RulesError:
        return "ill-formed"
    finally:
        shutil.copy(mutant.file, folder)


def is_of(finding: rulelawyer.Finding, fault: Fault) -> bool:
    kind, subject, _ = fault
    return finding.id.startswith(f"{kind}-{subject.replace('_', '-')}")


def main() -> int:
    repaired = [
        n for n, path in rulebook.shipped().items() if path.with_name("errata.rules").exists()
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=repaired)
    parser.add_argument("--mutants", type=int, default=1000, help="a seeded sample for each game")
    parser.add_argument("--paths", type=int, default=3000, help="the most to search in a scope")
    parser.add_argument("--first", type=float, default=20, help="seconds for a first, short check")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    columns = ("caught", "missed", "harmless", "undecided", "ill-formed", "reached", "false")
    print(f"{'game':16}" + "".join(f"{column:>11}" for column in columns))
    total: Counter[str] = Counter()
    for name in options.games:
        game = rulebook.load(name, errata=True).compile()
        every, counts = list(dict.fromkeys(mutants(game))), Counter[str]()
        if planted(game.path, options.paths)[0]:
            print(f"{name}: its scopes have a fault before any is planted")
            return 1
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(game.path.parent, Path(scratch, game.id)))
            for mutant in random.Random(0).sample(every, len(every))[: options.mutants]:
                counts[verdict(mutant, folder, options, counts)] += 1
        print(f"{name:16}" + "".join(f"{counts[column]:11}" for column in columns), flush=True)
        total += counts
    faulty = total["caught"] + total["missed"]
    print(f"caught {total['caught']} of {faulty} faulty mutants; {total['false']} false findings")
    return int(total["caught"] < 0.95 * faulty or total["false"] > 0)


if __name__ == "__main__":
    sys.exit(main())
