"""What must hold of `check` and of the solver on any game, given the naive checker's verdict."""

import random
import re
from collections import Counter

from reference.naive import ENDLESS_CHAIN, NO_END, Fault, play_out

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.check.prove import prove
from rulelawyer.checker.engine.budget import Budget
from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.search.faults.causes import Cause
from rulelawyer.grammar.errors import RulesError
from rulelawyer.grammar.model import Options

ROOM = 3  # more than the game states, for the naive checker
_PATHS = 1200
_HANG_SECONDS = 120  # far more than any of these games needs
_WORK = 60_000


class UnfitError(Exception):
    """The game is of no use to a property. Its argument says why."""


class Trial:
    """One generated game. `tally` counts what the properties had to work with."""

    def __init__(self, sketch, folder, tally=None):
        self.sketch, self.folder = sketch, folder
        self.tally = Counter() if tally is None else tally
        rules = self._load(sketch)
        self.versions = _versions(game_of(rules))
        self.as_written = play_out(self.versions, _PATHS)
        if not self.as_written.complete:
            raise UnfitError("too large")
        self.roomier, self.roomy = self.versions, self.as_written
        if self.as_written.cut:
            self.roomier = _versions(game_of(self._load(sketch.roomier(ROOM))))
            self.roomy = play_out(self.roomier, _PATHS)
        self.result = _checked(rules)

    def _load(self, sketch):
        path = self.folder / "generated.rules"
        path.write_text(sketch.text, encoding="utf-8")
        try:
            return rulelawyer.load(path)
        except RulesError:
            raise UnfitError("ill-formed") from None

    def _check(self, sketch):
        return _checked(self._load(sketch))

    def no_false_proof(self):
        """Nor may a fault go unmentioned, or be called latent."""
        faults, firm = _found(self.result), _ruled_out(self.result)
        self.tally.update(f"obligations {each.grade}" for each in self.result.checked)
        listed = _keys([*_findings(self.result), *self.result.checked])
        latent = _keys(each for each in _findings(self.result) if each.evidence == "latent")
        for fault in self.roomy.sure | self.as_written.sure:
            key = _words(fault)
            assert key not in firm | latent, f"{fault} is ruled out"
            assert key in listed or self._cannot_arise(fault), f"{fault} is unlisted"
        for fault in self.as_written.sure - {ENDLESS_CHAIN, NO_END}:
            assert _words(fault) in faults, f"{fault} is missed"

    def _cannot_arise(self, fault):
        """A game with no ending has none to lose, and a field with one slot has no order."""
        if fault == NO_END:
            return any(note.startswith("No rule ends") for note in self.result.notes)
        single = any(z.form == "field" and z.size == 1 for z in self.versions[0].zones.values())
        return single and fault.kind == "order" and fault not in self.as_written.sure

    def no_false_finding(self):
        possible = set(map(_words, self.as_written.possible | self.roomy.possible))
        dead = set()
        for finding in (each for each in _findings(self.result) if each.certain):
            self.tally[f"findings {finding.kind}"] += 1
            if finding.kind != "dead":
                assert _keys([finding]) <= possible, f"{finding.id} is not there"
            elif not finding.summary.startswith("The card "):  # whose rules are its refusers
                dead.update(finding.rules)
        if dead:
            at_work = play_out(self.roomier, _PATHS, trace=True).at_work
            assert not dead & at_work, f"{dead & at_work} is not dead"

    def the_solver_rules_out_no_fault(self):
        """In so small a game `check` asks z3 only about what its search did not find."""
        faults = sorted((self.roomy.sure | self.as_written.sure) - {NO_END})
        faults = [fault for fault in faults if not self._cannot_arise(fault)]
        causes = [Cause(*fault) for fault in faults]
        answers = [
            prove(game, Interpreter(game.program), Budget(), causes, signs={}, work=_WORK)
            for game in self.versions
        ]
        for fault, cause in zip(faults, causes, strict=True):
            verdicts = {each[cause].verdict for each in answers}
            self.tally.update(f"z3 on a fault: {verdict}" for verdict in verdicts)
            wrong = {"never", "bounded"} if fault in self.as_written.sure else {"never"}
            assert not verdicts <= wrong, f"z3 rules out {fault}"

    def more_room_changes_no_firm_verdict(self):
        self._agree(self._check(self.sketch.roomier(1)), exactly=False)

    def order_changes_no_firm_verdict(self):
        self._agree(self._check(self.sketch.reordered(random.Random(self.sketch.text))))

    def names_change_no_firm_verdict(self):
        sketch, names = self.sketch.renamed()
        self._agree(self._check(sketch), names)

    def spelling_out_changes_no_firm_verdict(self):
        if (sketch := self.sketch.spelt_out()) != self.sketch:
            self._agree(self._check(sketch))

    def _agree(self, other, names=None, exactly=True):
        self.tally["rewritings"] += 1
        ours, theirs = _found(self.result), _found(other, names)
        assert not ours & _ruled_out(other, names) and not theirs & _ruled_out(self.result)
        assert ours == theirs if exactly else ours <= theirs, ours ^ theirs


SOUNDNESS = Trial.no_false_proof, Trial.no_false_finding, Trial.the_solver_rules_out_no_fault
INVARIANCE = (
    Trial.more_room_changes_no_firm_verdict,
    Trial.order_changes_no_firm_verdict,
    Trial.names_change_no_firm_verdict,
    Trial.spelling_out_changes_no_firm_verdict,
)


def _checked(rules):
    result = rulelawyer.check(rules, effort=rulelawyer.Effort(seconds=_HANG_SECONDS))
    assert result.stopped is None, "the check does not end"
    return result


def _versions(game):
    """A generated game has at most one setting with more than one value."""
    others = [(s.name, v) for s in game.settings.values() for v in s.choices if v != s.value]
    return [game, *(game.rulebook.compile(Options(settings=(other,))) for other in others)]


def _findings(result):
    return [each for finding in result.findings for each in (finding, *finding.consequences)]


def _found(result, names=None):
    return _keys((each for each in _findings(result) if each.certain), names)


def _ruled_out(result, names=None):
    """Each step of a rule is an obligation of its own, which the naive checker does not number."""
    firm = [each for each in result.checked if each.grade in ("proved", "exhausted")]
    others = [each for each in result.checked if each not in firm]
    others += [each for each in _findings(result) if each.evidence != "latent"]
    return _keys(firm, names) - _keys(others, names)


def _keys(items, names=None):
    """A gap and a claim that fails on its account are reported as one finding."""
    keys = set()
    for key in (_key(item, names) for item in items):
        claims = [name for name in key.rules if key.kind == "gap" and name.startswith("claim")]
        merged = claims if len(claims) < len(key.rules) else []
        keys.add(key._replace(rules=tuple(name for name in key.rules if name not in merged)))
        keys.update(Fault("false-claim", key.subject, (name,)) for name in merged)
    return keys


def _key(item, names=None):
    """Of a finding or an obligation. Its id holds its subject, between its kind and a digest."""

    def old(text):
        return re.sub(r"[nN]\d{3}", lambda new: (names or {}).get(new[0], new[0]), text)

    subject = item.id.removeprefix(item.kind)[1:-5]
    if item.kind == "endless":
        return NO_END if item.id == Cause(*NO_END).id else ENDLESS_CHAIN
    if item.kind == "dead":
        subject = "" if item.rules else "card"
    rules = () if item.kind in ("stuck", "ambiguity") else item.rules
    return Fault(item.kind, old(subject), tuple(sorted(map(old, rules))))


def _words(fault):
    return fault._replace(subject=re.sub(r"\W+|_", "-", fault.subject.lower()).strip("-"))
