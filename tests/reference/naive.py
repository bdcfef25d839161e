"""A checker too simple to be wrong: it lists every play, and shares only the interpreter.

Where the manual leaves room for judgement it gives two answers. What is `sure` is a fault by any
reading, and what is not even `possible` is a fault by none.
"""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.grammar.core import Role


class Fault(NamedTuple):
    kind: str
    subject: str
    rules: tuple = ()


NO_END, ENDLESS_CHAIN = Fault("endless", "play"), Fault("endless", "")
CUT, REFUSED = "cut", "refused"


@dataclass
class Verdict:
    sure: set = field(default_factory=set)
    possible: set = field(default_factory=set)
    at_work: set = field(default_factory=set)  # the rules and actions that had a part in a move
    complete: bool = True  # every play within the game's bounds was listed
    cut: bool = False  # some play passed a bound

    def add(self, fault, sure=True):
        self.possible.add(fault)
        self.sure.update([fault] * sure)


class TooManyPathsError(Exception):
    pass


def play_out(games, most_paths, trace=False):
    """`games` are the versions of one game. Only a trace shows which rules are at work."""
    verdict = Verdict()
    for game in games:
        try:
            Plays(game, verdict, most_paths, trace).play_all(game.program.blank())
        except TooManyPathsError:
            verdict.complete = False
    return verdict


class Plays:
    def __init__(self, game, verdict, most_paths, trace=False):
        self.game, self.verdict, self.left, self.trace = game, verdict, most_paths, trace
        self.interpreter = Interpreter(game.program)
        self.readings = {name: each.array for name, each in game.ambiguities.items()}

    def play_all(self, start):
        starts = [start]
        for array in self.readings.values():
            starts = [other for each in starts for other in _under_each_reading(each, array)]
        queue, following = list(starts), dict.fromkeys(starts)
        for position in queue:
            following[position] = self.visit(position)
            for after in following[position]:
                if after != CUT and after not in following:
                    following[after] = None
                    queue.append(after)
        self.look_for_traps(following)

    def visit(self, position):
        """Notes the faults of every move from it, and returns where they lead."""
        moves = []
        for entry in self.interpreter.entries(position):
            paths = self.paths(position, entry)
            moves += [path for path in paths if not path.refusals]
            self.judge_forks(paths)
            self.judge_readings(position, entry, paths)
        for move in moves:
            self.judge(move)
        if not moves and not position[self.game.variable("over").array.offset]:
            phase = self.game.variable("phase")
            self.verdict.add(Fault("stuck", phase.type.values[position[phase.array.offset]]))
        return list(dict.fromkeys(move.position or CUT for move in moves))

    def paths(self, position, entry):
        paths = []
        for path in self.interpreter.successors(position, entry, refused=True, trace=self.trace):
            self.left -= 1 + len(path.picks) // 8
            if self.left < 0:
                raise TooManyPathsError
            paths.append(path)
        return paths

    def judge(self, move):
        verdict = self.verdict
        verdict.at_work.add(move.entry.name)
        for site in (note.site for note in move.notes):
            if site.fault not in (None, "todo") and not site.forks:
                verdict.add(_fault(site))
            if site.role in (Role.APPLIED, Role.BEGIN):
                verdict.at_work.add(site.rules[0])
        if move.cut:
            verdict.cut = True
            verdict.add(ENDLESS_CHAIN, sure=move.cut.role is Role.CASCADE)

    def judge_forks(self, paths):
        sides, faults = defaultdict(lambda: defaultdict(list)), defaultdict(set)
        for path in paths:
            for note in path.notes:
                pick = path.picks[note.picks] if note.picks < len(path.picks) else None
                fork = pick and pick.site.role is Role.FORK and pick.site.subject
                if note.site.forks and fork == note.site.subject:
                    faults[path.choices[: note.picks]].add(_fault(note.site))
            for n, pick in enumerate(path.picks):
                if pick.site.role is Role.FORK:
                    sides[path.choices[:n]][pick.option].append(path)
        for start, marked in faults.items():
            trees = [self.tree(side, len(start) + 1) for side in sides[start].values()]
            pairs = list(itertools.combinations(trees, 2))
            # Among more than two sides, it is not plain which rules a difference lies between.
            sure = len(pairs) == 1 or (len(marked) == 1 and min(marked).kind != "order")
            for fault in marked:
                if any(_may_differ(*pair) for pair in pairs):
                    self.verdict.add(fault, sure and any(_surely_differ(*pair) for pair in pairs))

    def judge_readings(self, position, entry, paths):
        consulted = {n.site.subject for p in paths for n in p.notes if n.site.role is Role.READING}
        for name in sorted(consulted):
            for other in _under_each_reading(position, self.readings[name]):
                theirs = paths if other == position else self.paths(other, entry)
                trees = self.tree(paths, 0), self.tree(theirs, 0)
                ends = [[(p.choices, self.end(p)) for p in side] for side in (paths, theirs)]
                if other != position and (_may_differ(*trees) or ends[0] != ends[1]):
                    self.verdict.add(Fault("ambiguity", name), _surely_differ(*trees))

    def end(self, path):
        if path.position is None:
            return REFUSED if path.refusals else CUT
        cells = {array.offset for array in self.readings.values()}
        return tuple(cell for at, cell in enumerate(path.position) if at not in cells)

    def tree(self, paths, depth):
        if len(paths[0].picks) == depth:
            return Tree(None, end=self.end(paths[0]))
        pick = paths[0].picks[depth]
        groups = itertools.groupby(paths, lambda path: path.picks[depth : depth + 1])
        branches = [(key[0].weight, self.tree(list(group), depth + 1)) for key, group in groups]
        if len({tree for _, tree in branches}) == 1:
            return branches[0][1]
        who = pick.site.role if pick.site.role in (Role.CHANCE, Role.REFEREE) else pick.who
        return Tree(who, tuple(branches))

    def look_for_traps(self, following):
        ends = {position for position, after in following.items() if not after}
        can_end, may_end = (_leading_to(following, last) for last in (ends, ends | {CUT}))
        if len(can_end) < len(following):
            self.verdict.add(NO_END, sure=not may_end >= set(following))


class Tree(NamedTuple):
    who: object  # None at an end
    branches: tuple = ()  # each with its weight
    end: object = None

    def ends(self):
        return (
            {e for _, tree in self.branches for e in tree.ends()} if self.branches else {self.end}
        )

    def deciders(self):
        below = {who for _, tree in self.branches for who in tree.deciders()}
        return below | {self.who} if self.branches else below

    def odds(self, end):
        """If chance alone decides."""
        if not self.branches:
            return Fraction(self.end == end)
        total = sum(weight for weight, _ in self.branches)
        return sum(tree.odds(end) * weight / total for weight, tree in self.branches)


def _may_differ(one, other):
    return one != other or CUT in one.ends()


def _surely_differ(one, other):
    ends, deciders = one.ends() | other.ends(), (one.deciders(), other.deciders())
    if CUT in ends:
        return False
    if one.ends() - {REFUSED} != other.ends() - {REFUSED}:
        return True
    if deciders[0] | deciders[1] == {Role.CHANCE}:
        return any(one.odds(end) != other.odds(end) for end in ends)
    alone = len(deciders[0]) == len(deciders[1]) == 1
    return alone and REFUSED not in ends and deciders[0] != deciders[1]


def _fault(site):
    return Fault(site.fault, site.subject, tuple(sorted(set(site.rules))))


def _under_each_reading(position, array):
    before, after = position[: array.offset], position[array.offset + 1 :]
    return [(*before, reading, *after) for reading in range(array.low[0], array.high[0] + 1)]


def _leading_to(following, last):
    found = set(last)
    while more := {p for p, after in following.items() if not found.isdisjoint(after)} - found:
        found |= more
    return found
