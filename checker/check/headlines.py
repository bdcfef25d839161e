"""One plain sentence for a fault that a move has met."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...grammar.core import Position, Role
from ..engine.interpreter import Note, Step
from ..explain import Narrator, Words, listed, sentence, spaced
from ..explain.english import quoted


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
        return words.values(site, self.note.values)[: count * own]

    def me(self, words: Words) -> str:
        turn = self.before[words.game.variable("turn").array.offset]
        return words.seat(turn) if turn >= 0 and self.step.entry.kind != "setup" else ""

    def is_a_term(self, words: Words) -> bool:
        signature = words.game.signatures.get(self.note.site.subject)
        return signature is not None and signature.kind == "term" and self.note.site.forks

    def verdicts(self, words: Words) -> dict[str, str]:
        """What each rule that applied has said, in this one evaluation of a term."""
        found = []
        for each in reversed(self.earlier):
            if each.site.subject == self.note.site.subject:
                if each.site.role is Role.VALUE:
                    break
                if each.site.role is Role.APPLIED and each.site.rules and each.values:
                    found.append((each.site.rules[0], words.values(each.site, each.values)[-1]))
        return dict(reversed(found))


def headline(narrator: Narrator, mark: Mark) -> str:
    words, site = narrator.words, mark.note.site
    if site.role is Role.READING:
        doubt = words.game.rules[site.subject].text
        doubt = doubt or f"the passage on {quoted(spaced(site.subject))} can be read in two ways"
        return f"{sentence(doubt)} The readings play differently"
    return _of_a_term(words, mark) if mark.is_a_term(words) else _of_a_step(narrator, mark)


def _of_a_term(words: Words, mark: Mark) -> str:
    site = mark.note.site
    matter = words.matter(site.subject, mark.arguments(words), mark.me(words))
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
    sides = f": {listed(said, 'or')}" * (len(said) > 1 and not matter.startswith("whether"))
    return f"the rules disagree on {matter}{sides}"


def _of_a_step(narrator: Narrator, mark: Mark) -> str:
    words, site = narrator.words, mark.note.site
    when = words.occasion(site.subject, mark.arguments(words), mark.me(words))
    if site.fault == "false-claim":
        claim = words.game.rules[site.rules[0]]
        fails = "does not always hold" if site.subject == claim.name else f"does not hold {when}"
        return f"{words.rule(claim.name)} {fails}"
    if site.fault == "order":
        when *= site.subject in words.game.signatures or site.subject in words.game.rules
        if len(set(site.rules)) < 2:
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
        return f"nothing says who makes the choice {when}"
    if site.bound is not None and site.bound.kind != "value":
        falls = f"{spaced(site.bound.name)} would go below {site.bound.low}"
        return f"nothing says what happens if {falls} {when}"
    why = narrator.failure(mark.note, mark.before, mark.step)
    return f"{when}, {why}" if "says" in why else f"nothing says what happens {when} and {why}"
