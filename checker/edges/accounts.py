"""What happens in a meeting, and what would happen otherwise, in the game's words."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...grammar.core import Position, Role
from ..engine.interpreter import Choice, Step
from ..explain.english import listed, quoted, spaced
from ..search.compare import CHANCE, REFEREE
from ..search.faults import Cause
from ..search.faults.causes import stuck_in
from ..search.groups import traits_of
from .analysis import Analysis
from .meetings import Meeting, meeting_of
from .results import Contrast
from .titles import party_names
from .trials import Outcome, Undecided

UNSETTLED = "it depends"

_FEW = 3  # changes that are worth repeating


def happens(analysis: Analysis, before: Position, steps: Sequence[Step]) -> str:
    """What a traced move changes."""
    if steps[0].refusals:
        return f"not allowed: {listed(analysis.narrator.refusal(before, steps[0]))}"
    if (after := steps[-1].position) is None:
        return f"the model stops it: {steps[-1].cut.text if steps[-1].cut else 'it is refused'}"
    return "; ".join(analysis.narrator.changes(before, after)) or "nothing changes"


def decider(analysis: Analysis, who: int) -> str:
    others = {REFEREE: "the referee", CHANCE: "chance"}
    return others.get(who) or analysis.narrator.words.seat(who)


def in_common(texts: Sequence[str]) -> list[str]:
    """The changes that all the legal moves make."""
    lists = [t.split("; ") for t in texts if not t.startswith(("not allowed", "the same"))]
    return [c for c in lists[0] if all(c in each for each in lists)] if len(lists) > 1 else []


def without_common(texts: Sequence[str]) -> list[str]:
    common = in_common(texts)
    only = f"{'; '.join(common)}, and nothing more" if len(common) <= _FEW else "nothing more"
    return ["; ".join(c for c in t.split("; ") if c not in common) or only for t in texts]


class Account:
    def __init__(self, analysis: Analysis, meeting: Meeting) -> None:
        self._analysis, self._meeting, self._key = analysis, meeting, meeting.key
        self._before, self._step = meeting.outcome.before, meeting.outcome.steps[0]
        self.findings: list[str] = []
        self.readings: list[str] = []  # the ambiguities that the account rests on
        self.contrasts: list[Contrast] = []
        self.happens = self._told(meeting.outcome)
        if meeting.sequel:
            self._sequel(*meeting.sequel)
        elif meeting.banned:
            self._trap(meeting.banned)
        else:
            self._sides()
            self._alone()
            self._shorten()
        self._other_readings()

    def rules(self) -> list[str]:
        """Those that meet, and then any third that the trace shows."""
        analysis, key, meeting = self._analysis, self._key, self._meeting
        rules, near = analysis.game.rules, analysis.neighbours
        named = [*key.first, *key.second, *(key.detail if key.level == "moves" else ())]
        if key.level in ("keywords", "cards"):
            named = [name for part in (key.first, key.second) for name in self._rules_of(part[0])]
            named = named or list(meeting.outcome.at_work) or [self._step.entry.name]
        defeats = (n.site.rules for n in meeting.outcome.notes if n.site.role is Role.DEFEATED)
        extra = [loser for loser, winner, *_ in defeats if winner in named]
        third = [
            name for name in meeting.outcome.at_work if name in near and not rules[name].implied
        ]
        if key.level == "readings":
            cited = set(rules[named[0]].cites)
            extra += sorted(third, key=lambda name: cited.isdisjoint(rules[name].cites))
        elif key.relation == "forbids":
            extra += self._kindred_needs()
        else:
            extra += [name for name in third if len(near[name].intersection(named)) > 1]
        extra = [name for name in dict.fromkeys(extra) if name not in named]
        return list(dict.fromkeys([*named, *extra[:3], *self.readings]))

    def _kindred_needs(self) -> list[str]:
        """Needs that are met, and which speak of the sort of card that the refusing rule names."""
        traits, refusing = traits_of(self._analysis.game), self._key.first[0]
        named = {t.kinds[0] for t in traits if t.form == "name" and refusing in t.rules}
        sorts = (t for t in traits if t.form == "word" and named.intersection(t.kinds))
        met = {
            n.site.rules[0] for n in self._step.notes if n.site.role is Role.NEED and not n.values
        }
        return [name for trait in sorts for name in trait.rules if name in met]

    def _rules_of(self, name: str) -> list[str]:
        analysis, meeting = self._analysis, self._meeting
        party = analysis.party(name)
        assert party is not None
        outcomes = list(filter(None, (meeting.outcome, *meeting.without, meeting.banned)))
        begun = (n.site.rules[0] for o in outcomes for n in o.notes if n.site.role is Role.BEGIN)
        working = [*(rule for each in outcomes for rule in each.at_work), *begun]
        seen = [rule for rule in dict.fromkeys(working) if rule in party.rules]
        rules = [rule for rule in seen if analysis.game.rules[rule].kind in ("rule", "phrase")]
        own = [rule for rule in party.own if rule == name] + [r for r in seen if r in party.own][:1]
        return rules or own or seen[:1] or list(party.rules[:1])

    def _add(self, case: str, text: str, after: Position | None = None) -> None:
        position = self._analysis.notation.write_position(after) if after else None
        self.contrasts.append(Contrast(case, text, position))

    def _told(self, outcome: Outcome) -> str:
        with outcome.trials.switched_off(*outcome.off):
            text = happens(self._analysis, outcome.before, outcome.steps)
        others = [each for each in (self._meeting.outcome, *self._meeting.without) if each]
        if not self._meeting.banned and (
            pick := next(filter(None, map(outcome.narrowed, others)), None)
        ):
            options = self._options(outcome, outcome.steps[0].picks.index(pick))
            text = (
                f"the choice is {'only ' * (len(options) == 1)}{listed(options[:6], 'or')}; {text}"
            )
        if outcome.waited and not all(each.waited for each in others if each.legal):
            text = f"it first waits for responses; {text}"
        return text

    def _options(self, outcome: Outcome, number: int) -> list[str]:
        analysis, step, labels = self._analysis, outcome.steps[0], list[list[str]]()

        def choose(choice: Choice) -> int:
            labels.append(analysis.notation.options(choice))
            return step.choices[len(labels) - 1]

        with analysis.trials.switched_off(*outcome.off):
            analysis.interpreter.run(outcome.before, step.entry, choose, all_needs=True)
        return labels[number]

    def _alone(self) -> None:
        meeting, both, key = self._meeting, self._meeting.outcome, self._key
        words, names = self._analysis.narrator.words, party_names(self._analysis, key)
        trials = list(zip(meeting.without, names, strict=True))
        ends = {each.end for each in (both, *meeting.without) if each}
        if key.relation in ("overlaps", "blocks") and meeting.neither:
            trials += [(meeting.neither, "both")] * (meeting.neither.end not in ends)
        for outcome, name in trials:
            if outcome is None or not any(outcome.off):
                continue
            factor, text = outcome.off[0], self._told(outcome)
            if key.level == "rules" and name != "both":
                name = words.rules(factor.rules)
            with suppress(Undecided):
                found = both.difference(outcome)
                if found is None and outcome.waited == both.waited and key.relation != "clashes":
                    text = "the same"
                elif found and found.how in ("odds", "decider") and outcome.end == both.end:
                    but = "at other odds" if found.how == "odds" else "another decides it"
                    text = f"the same this time, but {but}"
            case = f"without {name}"
            if factor.state:
                case = f"if {quoted(spaced(key.second[1]))} were not set"
            self._add(case, text, outcome.steps[-1].position)

    def _shorten(self) -> None:
        then = [] if self.happens == UNSETTLED else [self.happens]
        texts = then + [each.happens for each in self.contrasts]
        if not then and (common := in_common(texts)):
            self.happens = f"either way, {'; '.join(common)}"
        shorter = zip(self.contrasts, without_common(texts)[len(then) :], strict=True)
        self.contrasts = [replace(contrast, happens=text) for contrast, text in shorter]
        for card in self._analysis.held(self._before, self._step).values():
            if self._key.relation == "wipes" and any(
                v.name in self._key.second for v, _ in card.state
            ):
                words = self._analysis.narrator.words
                state = ", ".join(words.label(*each) for each in card.state)
                name = self._analysis.game.cards[card.kind - 1].name
                self.happens += f"; what {name} had is wiped: {state}"

    def _sequel(self, old: Step, new: Step) -> None:
        analysis, after = self._analysis, self._meeting.outcome.end
        later = quoted(analysis.narrator.action(after, new))
        now = happens(analysis, after, [new]) if new.refusals else "allowed"
        self.happens += f". Now {later} is {now}"
        was = happens(analysis, self._before, [old]) if old.refusals else "allowed"
        self._add("before that", f"it was {was}")

    def _trap(self, banned: Outcome) -> None:
        analysis, before = self._analysis, self._before
        moves = [quoted(analysis.narrator.action(before, s)) for s in (self._step, banned.model)]
        self.happens += f". And {moves[1]} is {happens(analysis, before, banned.steps)}"
        if self._key.detail:
            self.happens += ". No move at all is allowed"
            self.findings.append(stuck_in(analysis.game, before).id)
        names = party_names(analysis, self._key)
        for name, move in zip(names, moves, strict=True):
            self._add(f"without {name}", f"{move} is allowed")

    def _sides(self) -> None:
        """Of the fork or the ambiguity that leaves the move unsettled."""
        analysis, key, words = self._analysis, self._key, self._analysis.narrator.words
        names = analysis.rules_of(key.first + key.second)

        def wanted(cause: Cause) -> bool:
            if key.relation == "parts":
                return cause == Cause("ambiguity", key.first[0])
            shared = names.intersection(cause.rules)
            return key.relation == "clashes" and len(shared) >= min(2, len(cause.rules) or 2)

        seen = next(analysis.judge.sightings(self._before, self._step, wanted), None)
        if seen is None or seen.contrast is None or seen.note is None:
            return
        self.findings.append(seen.cause.id)
        self.happens = UNSETTLED
        for number, step in enumerate((seen.contrast.one, seen.contrast.other)):
            before = self._before
            if seen.cause.kind == "ambiguity":
                ambiguity, side = analysis.game.ambiguities[seen.cause.subject], seen.sides[number]
                before = _with(before, ambiguity.array.offset, side)
                case = f"read as {quoted(spaced(ambiguity.readings[side]))}"
            else:
                pick = step.picks[seen.note.picks]
                *arguments, value = words.values(pick.site, pick.values) or [""]
                case = f"with {quoted(value)} first"
                if seen.cause.kind != "order":
                    case = f"if {words.say(pick.site.subject, arguments, value)}"
            traced = analysis.trials.follow(before, step)
            text = happens(
                analysis, before, [step if step.refusals and not traced.refusals else traced]
            )
            if odds := seen.contrast.odds:
                text += f" (the first of these ends has odds of {odds[number]})"
            if deciders := seen.contrast.deciders:
                text += f" ({decider(analysis, deciders[number])} decides)"
            self._add(case, text, traced.position)

    def _other_readings(self) -> None:
        """An ambiguity leaves the edge open if, read another way, the two do not meet so."""
        analysis, meeting = self._analysis, self._meeting
        steps = [*meeting.outcome.steps, *(meeting.sequel or ())]
        read = (n.site.subject for s in steps for n in s.notes if n.site.role is Role.READING)
        for name in dict.fromkeys(read) if self._key.relation != "parts" else ():
            ambiguity = analysis.game.ambiguities[name]
            array = ambiguity.array
            for number in range(array.low[0], array.high[0] + 1):
                other = _with(self._before, array.offset, number)
                if other == self._before or meeting_of(analysis, self._key, other, self._step):
                    continue
                if name not in self.readings:
                    self.readings.append(name)
                    self.findings.append(Cause("ambiguity", name).id)
                theirs = analysis.trials.outcome(other, self._step)
                reading = quoted(spaced(ambiguity.readings[number]))
                case = f"reading {quoted(spaced(name))} as {reading}"
                self._add(case, happens(analysis, other, theirs.steps), theirs.steps[-1].position)


def _with(position: Position, cell: int, value: int) -> Position:
    return (*position[:cell], value, *position[cell + 1 :])
