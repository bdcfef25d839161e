"""What a lead shows, in the game's own words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ...grammar.core import Position, Role
from ..engine.interpreter import Note, Step
from ..search.compare import THOROUGH
from ..search.faults import Sighting
from ..search.faults.causes import NO_END, Cause
from ..steer import Route
from .met import trap
from .table import Table

_CHANGES = 6  # listed for one side of a fork
_REFUSALS = 4
_NOT_THAT, _NOTHING_MORE = "that does not happen", "nothing more happens"
_ENDING = re.compile(r'^[^"#\n]*\b(wins|end game) *(#.*)?$', re.MULTILINE)


@dataclass(slots=True)
class Account:
    summary: str
    rules: list[str]
    details: list[str] = field(default_factory=list)
    declared: bool = False
    last: Step | None = None  # the play's last move, where another shows the cause better
    other: Step | None = None  # the same move on the other side of the fork


def listed(items: Iterable[str], word: str = "and") -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?!")


class Narrator:
    def __init__(self, table: Table) -> None:
        self._table, self._game, self._notation = table, table.game, table.notation

    def account(self, cause: Cause, route: Route) -> Account:
        if cause.kind == "stuck":
            return self._stuck(cause, route.end)
        if cause == NO_END:
            return self._no_end(route.end)
        before, step = route.positions[-1], route.steps[-1]
        sighting = self._table.judge.shows(cause, before, step, THOROUGH)
        assert sighting is not None
        if sighting.note is None:
            return self._cascade(sighting)
        contrast = sighting.contrast
        if contrast is not None and contrast.one.position is not None:
            step = self._table.interpreter.replay(before, step.entry, contrast.one.choices)
        notes = self._trace(before, step).notes
        at = next(n for n, note in enumerate(notes) if note == sighting.note)
        account = self._marked(sighting, before, step, notes[:at])
        if contrast is not None:
            account.last, account.other = step, contrast.other
            labels = self._labels(sighting, before, step, contrast.other)
            account.details += self._sides(before, labels, (contrast.one, contrast.other))
        return account

    def _trace(self, before: Position, step: Step) -> Step:
        return self._table.interpreter.replay(before, step.entry, step.choices, trace=True)

    def _marked(
        self, sighting: Sighting, before: Position, step: Step, earlier: Sequence[Note]
    ) -> Account:
        note, cause = sighting.note, sighting.cause
        assert note is not None
        site = note.site
        if cause.kind == "ambiguity":
            doubt = (
                self._game.rules[cause.subject].text or f"`{cause.subject}` can be read two ways"
            )
            summary = f"{sentence(doubt)} The readings play differently."
            readings = self._game.ambiguities[cause.subject].readings
            names = [f"{cause.subject}.{readings[side]}" for side in sighting.sides]
            return Account(summary, [cause.subject, *names], declared=True)
        rules = list(dict.fromkeys(site.rules))
        signature = self._game.signatures.get(site.subject)
        if signature is not None and signature.kind == "term" and site.forks:
            summary = self._term(note, before, step, earlier)
        else:
            summary = self._step(note, before, step, earlier)
        if not any(self._game.rules[name].cites for name in rules):
            rules += self._blamed(earlier)
        rules = [name for name in dict.fromkeys(rules) if not self._game.rules[name].builtin]
        return Account(sentence(summary), rules, declared=site.declared)

    def _said(self, note: Note, before: Position, step: Step) -> str:
        """The term, event or action that the mark is about, with its arguments."""
        signature = self._game.signatures.get(note.site.subject)
        if signature is None:
            return note.site.subject
        values = self._notation.values(note.site, note.values, before)
        turn = before[self._game.variable("turn").array.offset]
        me = self._game.seats[turn] if turn >= 0 and step.entry.kind != "setup" else ""
        return self._notation.say(signature.name, values[: len(signature.parameters)], me=me)

    def _term(self, note: Note, before: Position, step: Step, earlier: Sequence[Note]) -> str:
        site, said = note.site, self._said(note, before, step)
        result = self._game.signatures[site.subject].result
        worded = " " in said.partition("(")[0]
        if result is not None and result.form == "flag":
            matter = f"whether {said}" if worded else f"whether `{said}` holds"
        else:
            matter = (
                f"the value of `{said}`"
                if not worded
                else said
                if said.lower().startswith("the ")
                else f"the {said}"
            )
        if site.fault == "gap" and "decided by no rule" not in site.text and not site.declared:
            return f"for {matter}, {site.text}"
        if site.fault == "gap":
            return (
                f"no rule says {matter}"
                if matter.startswith("whether")
                else f"no rule gives {matter}"
            )
        if site.fault == "order":
            return f"{matter} depends on the order of {_names(site.rules)}, and no rule gives one"
        if site.fault == "mismatch":
            spoke = {each.site.rules[0] for each in self._about(note, earlier, Role.APPLIED)}
            wide = [name for name in site.rules if name in spoke] or site.rules[:1]
            narrow = [name for name in site.rules if name not in wide]
            return (
                f"two rules decide {matter} on different conditions: here that of "
                f"{_names(wide)} is met, and that of {_names(narrow)} is not"
            )
        verdicts = dict.fromkeys(
            f"`{each.site.rules[0]}` says {self._notation.values(each.site, each.values)[-1]}"
            for each in self._about(note, earlier, Role.APPLIED)
            if each.site.rules[0] in site.rules
        )
        reason = (
            listed(verdicts, "but")
            if len(verdicts) > 1
            else f"nothing settles {_names(site.rules)}"
        )
        return f"the rules disagree on {matter}: {reason}"

    def _about(self, note: Note, earlier: Sequence[Note], role: Role) -> list[Note]:
        """The marks of this one evaluation of a term."""
        found = []
        for each in reversed(earlier):
            if each.site.subject == note.site.subject:
                if each.site.role is Role.VALUE:
                    break
                found += [each] * (each.site.role is role and bool(each.site.rules))
        return found[::-1]

    def _step(self, note: Note, before: Position, step: Step, earlier: Sequence[Note]) -> str:
        site, said = note.site, self._said(note, before, step)
        when = f"when {said}" if " " in said.partition("(")[0] else f"in `{said}`"
        if site.rules[:1] != (site.subject,) and site.fault == "gap" and said[-1:] != ")":
            when = f"in `{site.rules[0]}`, {when}" if when.startswith("when") else when
        if site.fault == "false-claim":
            claim = self._game.rules[site.rules[0]]
            where = "" if site.subject == claim.name else f" {when}"
            return f"the claim `{claim.name}` fails{where}"
        if site.fault == "order":
            if len(site.rules) < 2:
                return f"{when}, {site.text}, and the order changes the result"
            matters = f"the order of {_names(site.rules)} changes the result"
            return f"{when}, {matters}, and no rule gives one"
        if site.fault == "conflict":
            return f"{_names(site.rules)} disagree: {site.text}"
        if site.forks:
            return f"{when}, {site.text}, and it matters"
        return f"{when}, {site.text}" + ", and no rule says what then" * ("says" not in site.text)

    def _blamed(self, earlier: Sequence[Note]) -> list[str]:
        """The nearest rule with a citation among those whose statements are running."""
        running: list[str] = []
        for note in earlier:
            if note.site.role is Role.BEGIN:
                running.append(note.site.rules[0] if note.site.rules else "")
            elif note.site.role is Role.END and running:
                running.pop()
        return [name for name in running if name and self._game.rules[name].cites][-1:]

    def _labels(self, sighting: Sighting, before: Position, *steps: Step) -> list[str]:
        note = sighting.note
        assert note is not None
        if sighting.cause.kind == "ambiguity":
            readings = self._game.ambiguities[sighting.cause.subject].readings
            return [f"Read as `{readings[side]}`" for side in sighting.sides]
        labels: list[str] = []
        for step in steps:
            pick = step.picks[note.picks]
            value = (self._notation.values(pick.site, pick.values) or [str(pick.option + 1)])[-1]
            first = pick.site.names[-1:] == ("first",)
            if sighting.cause.kind == "order" and value.isdecimal():
                labels.append("In the other order" if labels else "In one order")
            else:
                labels.append(f"With {value} first" if first else f"With {value}")
        return labels

    def _sides(self, before: Position, labels: list[str], steps: Sequence[Step]) -> list[str]:
        """What each side does that the other does not."""
        changes = [self._notation.changes(before, s.position) if s.position else [] for s in steps]
        if None not in (ends := [step.position for step in steps]) and changes[0] == changes[1]:
            changes = [self._notation.changes(a, b) for a, b in (ends[::-1], ends) if a and b]
        lines: list[str] = []
        for label, step, own, other in zip(labels, steps, changes, changes[::-1], strict=True):
            only = [change for change in own if change not in other]
            if step.position is None:
                outcome = "the move never ends" if step.cut else "the move is not allowed"
            elif any(each.refusals for each in steps):
                outcome = f"the move is allowed ({self._notation.write_action(before, step)})"
            else:
                more = ["..."] * (len(only) > _CHANGES)
                outcome = "; ".join(only[:_CHANGES] + more) or (
                    _NOT_THAT if lines else _NOTHING_MORE
                )
            lines.append(f"{label}: {outcome}")
        if lines[0].endswith(_NOTHING_MORE) and not lines[0].startswith("In one"):
            return [lines[1], lines[0].replace(_NOTHING_MORE, _NOT_THAT)]
        return lines

    def _cascade(self, sighting: Sighting) -> Account:
        rules = list(sighting.cause.rules)
        who = f"{_names(rules)} {'goes on' if len(rules) == 1 else 'set each other off'}"
        how = (
            "and the position grows without bound"
            if sighting.grows
            else "through the same position"
        )
        return Account(
            sentence(f"{who} for ever, {how}, with no choice or chance to stop it"), rules
        )

    def _stuck(self, cause: Cause, position: Position) -> Account:
        interpreter = self._table.interpreter
        paths = interpreter.successors(position, refused=True, trace=True)
        rules: dict[str, None] = {}
        reasons: dict[str, None] = {}
        for step in islice(paths, 200):
            refusal = step.refusals[0]
            rules.update(dict.fromkeys([step.entry.name, *refusal.rules]))
            for note in step.notes:
                if note.site.role is Role.APPLIED:
                    rules[note.site.rules[0]] = None
            if refusal.role is Role.NEED:
                move = self._notation.write_action(position, step)
                reasons[f"Not allowed: {move}, which needs `{refusal.text}`"] = None
            else:
                name = f" as `{refusal.names[0]}`" if refusal.names else ""
                reasons[f"Not allowed: `{step.entry.name}`, with nothing to pick{name}"] = None
        turn = self._game.seats[max(0, position[self._game.variable("turn").array.offset])]
        summary = f"The game is not over, and nobody has a move in {turn}'s `{cause.subject}`."
        named = [name for name in rules or [cause.subject] if self._is_rule(name)]
        return Account(summary, named, list(reasons)[:_REFUSALS])

    def _no_end(self, position: Position) -> Account:
        interpreter = self._table.interpreter
        positions = trap(self._game, interpreter, position)
        steps = (step for each in positions[:50] for step in interpreter.successors(each))
        moves = list(dict.fromkeys(step.entry.name for step in steps))
        count = f"{len(positions):,} positions" if len(positions) > 1 else "this one position"
        summary = f"The game can never end from here: play goes round {count} for ever."
        endings = [r.name for r in self._game.rules.values() if _ENDING.search(r.source)]
        details = [f"The only moves left are {_names(moves)}."]
        details += [] if endings else ["No rule ends the game."]
        return Account(
            summary, [name for name in (*endings, *moves) if self._is_rule(name)], details
        )

    def _is_rule(self, name: str) -> bool:
        return name in self._game.rules and not self._game.rules[name].builtin


def _names(rules: Iterable[str]) -> str:
    return listed(f"`{name}`" for name in dict.fromkeys(rules))
