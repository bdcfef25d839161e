"""One plain sentence for a fault that a move has met."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from ...grammar import tree as t
from ...grammar.core import Position, Role
from ..engine.interpreter import Note, Step
from ..explain import Narrator, Words, listed, sentence, spaced
from ..explain.english import quoted
from ..search.faults.judge import running

_MISSES = 4


@dataclass(frozen=True, slots=True)
class Mark:
    """A fault or reading that a move passes, with the trace up to it."""

    note: Note
    before: Position
    step: Step
    earlier: Sequence[Note]

    def arguments(self, words: Words) -> list[str]:
        signature = words.game.signatures.get(self.note.site.subject)
        count = len(signature.parameters) if signature else 0
        site = self.note.site
        own = signature is not None and site.names[:count] == tuple(
            p.name for p in signature.parameters
        )
        if own or signature is None:
            return words.values(site, self.note.values)[:count]
        raised = (n for n in reversed(self.earlier) if n.site.role is Role.RAISED)
        note = next((n for n in raised if n.site.subject == site.subject), None)
        # Some faults are marked only as the move ends, when another such event may have followed.
        if note is not None and running(self.earlier):
            return words.values(note.site, note.values)[:count]
        return [words.anything(each.type) for each in signature.parameters]

    def me(self, words: Words) -> str:
        term = words.game.tree.definitions.get(self.note.site.subject)
        if term and self.is_a_term(words) and not any(each.find(t.Me) for each in term.said):
            return ""  # its wording may speak of any player
        turn = self.before[words.game.variable("turn").array.offset]
        return words.seat(turn) if turn >= 0 and self.step.entry.kind != "setup" else ""

    def is_a_term(self, words: Words) -> bool:
        signature = words.game.signatures.get(self.note.site.subject)
        return signature is not None and signature.kind == "term" and self.note.site.forks

    def rivals(self, words: Words) -> tuple[str, ...]:
        """The modifiers of which only one counts, where the fault is that nothing says which."""
        said = words.game.tree.directives("only one of")
        own = (each for each in said if (each.rule.name,) == self.note.site.rules)
        counts = self.note.site.fault == "gap" and self.is_a_term(words)
        return next((each.names for each in own if counts), ())

    def instead(self, narrator: Narrator) -> str:
        """What is so, where a claim is false."""
        words, node = narrator.words, self.note.site.node
        assert isinstance(node, t.Expression)
        return narrator.about(self.note, self.arguments(words), self.me(words)).clause(node, False)

    def verdicts(self, words: Words) -> dict[str, str]:
        """What each rule that applied has said."""
        said = (each for each in self._cases(Role.APPLIED) if each.site.rules and each.values)
        return {each.site.rules[0]: words.values(each.site, each.values)[-1] for each in said}

    def misses(self, narrator: Narrator) -> list[str]:
        """Why each case does not apply, where none does."""
        words, site = narrator.words, self.note.site
        if (
            not (site.fault == "gap" and self.is_a_term(words))
            or site.declared
            or self.rivals(words)
        ):
            return []
        found = []
        for each in self._cases(Role.FAILED)[:_MISSES]:
            phrasing = narrator.about(each, self.arguments(words), self.me(words))
            if isinstance(each.site.node, t.Expression):
                rule = each.site.rules[0]
                case = f"{'one case' if rule == site.subject else words.rule(rule)} would apply if"
                found.append(sentence(f"{case} {phrasing.clause(each.site.node)}"))
        return found

    def _cases(self, role: Role) -> list[Note]:
        """Of this one evaluation of a term."""
        own = (n for n in reversed(self.earlier) if n.site.subject == self.note.site.subject)
        latest = takewhile(lambda note: note.site.role is not Role.VALUE, own)
        return [note for note in latest if note.site.role is role][::-1]


def headline(narrator: Narrator, mark: Mark) -> str:
    words, site = narrator.words, mark.note.site
    if site.role is Role.READING:
        doubt = words.game.rules[site.subject].text
        doubt = doubt or f"the passage on {quoted(spaced(site.subject))} can be read in two ways"
        return f"{sentence(doubt)} The readings play differently"
    if mark.is_a_term(words):
        return words.of_anyone(_of_a_term(words, mark))
    return words.of_anyone(_of_a_step(narrator, mark), named=False)


def _of_a_term(words: Words, mark: Mark) -> str:
    site = mark.note.site
    matter = words.matter(site.subject, mark.arguments(words), mark.me(words))
    if rivals := mark.rivals(words):
        return f"nothing says which one of {words.rules(rivals)} counts towards {matter}"
    if site.fault == "gap":
        if site.declared or "decided by no rule" in site.text:
            return f"nothing says {matter}"
        return f"in deciding {matter}, {spaced(site.text)}"
    if site.fault == "order":
        return (
            f"nothing says in which order to apply {words.rules(site.rules)}, which decide {matter}"
        )
    if site.fault == "mismatch":
        return f"two rules give different conditions for {matter}"
    said = dict.fromkeys(v for rule, v in mark.verdicts(words).items() if rule in site.rules)
    if len(said) > 1 and not matter.startswith(("whether", "how")):
        either = words.say(site.subject, mark.arguments(words), listed(said, "or"), mark.me(words))
        if not either.startswith(words.noun(site.subject, mark.arguments(words), mark.me(words))):
            return f"the rules disagree on whether {either}"
    sides = f": {listed(said, 'or')}" * (len(said) > 1 and not matter.startswith("whether"))
    return f"the rules disagree on {matter}{sides}"


def _of_a_step(narrator: Narrator, mark: Mark) -> str:
    words, site = narrator.words, mark.note.site
    when = words.occasion(site.subject, mark.arguments(words), mark.me(words))
    if site.fault == "false-claim":
        always = site.subject == site.rules[0]
        if claim := words.sentence_of(site.rules[0]):
            return f"the claim {claim} {'is not always true' if always else f'can be false {when}'}"
        then = "" if always else f", {when},"
        return f"against what the rules claim, it can happen that{then} {mark.instead(narrator)}"
    if site.fault == "order":
        when *= site.subject in words.game.signatures or site.subject in words.game.rules
        if len(set(site.rules)) < 2 or site.subject == "resolve":
            if site.unordered:
                return f"nothing says which card comes first {when}, and it changes the result"
            return f"{spaced(site.text)} {when}".strip() + ", and the order changes the result"
        return f"nothing says which of {words.rules(site.rules)} goes first {when}".strip()
    if site.fault == "leak":
        return f"{when}, {site.text}"
    if site.fault == "unverifiable":
        return f"nobody else can check {words.rules(site.rules)}, since it rests on hidden cards"
    if site.fault == "conflict":
        return f"{words.rules(site.rules)} disagree {when}"
    if site.forks:
        what = "makes the choice"
        if isinstance(site.node, t.Choose):
            what = f"picks the {words.anything(site.node.binder.name.type).partition(' ')[2]}"
        rule = site.rules[0]
        own = rule == site.subject and rule in words.game.signatures
        return f"nothing says who {what}{f' for {words.rule(rule)}' * (not own)} {when}"
    if site.bound is not None and site.bound.kind != "value":
        falls = f"{spaced(site.bound.name)} would go below {site.bound.low}"
        return f"nothing says what happens if {falls} {when}"
    why = narrator.failure(mark.note, mark.before, mark.step)
    if why.startswith("nothing says"):
        return f"{why} {when}"
    return f"nothing says what happens {when} {'and' if when.startswith('when') else 'if'} {why}"
