"""An edge case in the game's own words."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Sequence

from ...grammar.core import Position, Role
from ...grammar.model import Game
from ..engine.interpreter import Choice, Step
from ..positions import Notation
from ..search.faults import Cause, Sighting
from .detect import meeting_of
from .keyword_meetings import held_cards
from .keywords import mentions, title, traits
from .lab import Lab
from .meeting import Key, Meeting, at_work
from .results import Contrast
from .trials import Factor, Outcome

_TITLES = {
    "clashes": "{first} and {second} both claim the same moment, and nothing settles it",
    "overrides": "{first} overrides {second}",
    "replaces": "{first} replaces what {second} usually does",
    "blocks": "{first} keeps {second} from working",
    "limits": "{first} limits what {second} may pick",
    "enables": "{second} comes into it only because of {first}",
    "combines": "{first} and {second} together do what neither does alone",
    "overlaps": "{first} and {second} overlap: either is enough",
    "changes": "{first} and {second} each change what the other does",
    "accompanies": "{first} and {second} both apply, side by side",
    "forbids": "{first} is all that forbids {action}",
    "parts": "The readings of {first} part",
}


_FEW = 3  # changes that are worth repeating


def edge_id(key: Key) -> str:
    names = dict.fromkeys(part[0] for part in (key.first, key.second) if part)
    words = re.sub(r"\W+|_", "-", "-".join(names).lower()).strip("-")
    return f"{words}-{hashlib.sha256(repr(tuple(key)).encode()).hexdigest()[:4]}"


def parties(key: Key) -> tuple[str, str]:
    def name(part: tuple[str, ...]) -> str:
        if key.level != "keywords":
            return " with ".join(
                f"`{each}`" for each in part[: None if key.relation == "clashes" else 1]
            )
        return title(part[0]) + (f" (already `{part[1]}`)" if part[1:] else "")

    first, second = name(key.first), name(key.second)
    return (f"one card's {first}", f"another's {second}") if first == second else (first, second)


def title_of(game: Game, key: Key) -> str:
    first, second = parties(key)
    if key.relation == "parts":
        return game.rules[key.first[0]].text or _TITLES["parts"].format(first=first)
    if key.level == "keywords" and key.second[1:]:
        keyword, flag = key.second
        spent = any(re.search(rf"not \w+\.{flag}\b", r.source) for r in game.rules.values())
        state = (
            f"{title(keyword)} is already spent"
            if spent
            else f"a card is already `{flag}` by {title(keyword)}"
        )
        result = f", and {first} wipes that" * (key.relation == "wipes")
        return _sentence(f"{state} before {first} comes into it{result}", key.detail)
    action = f"`{key.second[0]}`"
    text = _TITLES[key.relation].format(first=first, second=second, action=action)
    twins = key.level == "keywords" and key.first == key.second
    details = [f"in `{key.detail[0]}`"] if twins else key.detail * (key.level == "keywords")
    return _sentence(f"two cards with {title(key.first[0])}: {text}" if twins else text, details)


def _sentence(text: str, details: Sequence[str]) -> str:
    return text[0].upper() + text[1:] + f" ({'; '.join(details)})" * bool(details) + "."


def refusal(notation: Notation, before: Position, step: Step) -> str:
    """Why a traced step is refused: the terms that decided its first failed need."""
    reason = ""
    for note in step.notes:
        site = note.site
        if site.role is Role.VALUE and site.types[-1].form == "flag":
            *texts, value = notation.values(site, note.values)
            asked = re.fullmatch(
                r"(not )?\w+(\([\w, .]*\))?|\w+ is (not )?\w+", step.refusals[0].text
            )
            if asked and site.subject in step.refusals[0].text:
                turn = notation.game.seats[before[notation.names.turn]]
                reason = notation.say(site.subject, texts, value, turn)
        elif site.role is Role.NEED and note.values:
            return reason or f"it needs `{site.text}`"
        elif site.role is Role.NEED:
            reason = ""
    return "it is not on offer"


def happens(notation: Notation, before: Position, steps: Sequence[Step]) -> str:
    """What a traced move changes."""
    if steps[0].refusals:
        return f"not allowed: {refusal(notation, before, steps[0])}"
    if steps[-1].position is None:
        return f"the move never ends: {steps[-1].cut.text if steps[-1].cut else 'it is cut'}"
    return changed(notation, before, steps[-1].position)


def changed(notation: Notation, before: Position, after: Position) -> str:
    changes = [each for each in notation.changes(before, after) if not each.startswith("phase = ")]
    return "; ".join(changes) or "nothing changes"


def in_common(texts: Sequence[str]) -> list[str]:
    """The changes that all the legal moves make."""
    lists = [t.split("; ") for t in texts if not t.startswith(("not allowed", "the same"))]
    return [c for c in lists[0] if all(c in each for each in lists)] if len(lists) > 1 else []


def without_common(texts: Sequence[str]) -> list[str]:
    common = in_common(texts)
    only = f"only {'; '.join(common)}" if len(common) <= _FEW else "nothing more"
    return ["; ".join(c for c in t.split("; ") if c not in common) or only for t in texts]


class Teller:
    def __init__(self, lab: Lab, before: Position, meeting: Meeting) -> None:
        self._lab, self._before, self._meeting = lab, before, meeting
        self._notation, self._key = lab.notation, meeting.key
        self.step = meeting.outcome.steps[0]
        self.findings: list[str] = []
        self.readings: list[str] = []  # the ambiguities that the account rests on
        self.contrasts: list[Contrast] = []
        write = self._notation.write_action if self.step.refusals else self._notation.write_move
        self.move = write(before, self.step)
        self.happens = self._account(meeting.outcome)
        self.title = "" if meeting.sequel else title_of(lab.game, self._key)
        if self._key.relation in ("clashes", "parts"):
            self._sides()
        if meeting.sequel:
            self._sequel(*meeting.sequel)
        elif self._key.relation != "parts":
            self._alone()
        if self._key.relation != "parts":
            self._other_readings()
        if not meeting.sequel:
            then = [] if self.happens == "it depends" else [self.happens]
            if not then and (common := in_common([each.happens for each in self.contrasts])):
                self.happens = f"either way, {'; '.join(common)}"
            shorter = without_common(then + [each.happens for each in self.contrasts])[len(then) :]
            self.contrasts = [
                Contrast(c.case, t) for c, t in zip(self.contrasts, shorter, strict=True)
            ]
        if self._key.relation == "wipes":
            self.happens += self._wiped()

    def _wiped(self) -> str:
        flag = self._key.second[1]
        for card in held_cards(self._lab, self._before, self.step).values():
            if any(variable.name == flag for variable, _ in card.state):
                state = self._notation.refs.write_state(card._replace(stacks=())).strip(" ()")
                return f"; what {self._notation.names.card(card.kind)} had is wiped: {state}"
        return ""

    def rules(self) -> list[str]:
        """Those that meet, and then any third that the trace shows."""
        lab, key, meeting = self._lab, self._key, self._meeting
        outcomes = [meeting.outcome, *filter(None, meeting.without)]
        working = list(at_work(*outcomes))
        if key.level == "keywords":
            begun = [
                n.site.rules[0] for o in outcomes for n in o.notes if n.site.role is Role.BEGIN
            ]
            named: list[str] = []
            for keyword in (lab.keywords[part[0]] for part in (key.first, key.second)):
                own = [name for name in dict.fromkeys((*working, *begun)) if name in keyword.rules]
                rules = [name for name in own if lab.game.rules[name].kind == "rule"]
                titular = [name for name in keyword.own if name == keyword.name]
                events = [name for name in own if name in keyword.own][:1]
                named += rules or titular + events or own[:1] or keyword.rules[:1]
        else:
            named = [*key.first, *key.second, *(key.detail if key.level == "moves" else ())]
        lost = [
            n.site.rules[0]
            for n in meeting.outcome.notes
            if n.site.role is Role.DEFEATED and n.site.rules[1] in named
        ]
        near = lab.graph.neighbours
        if key.level == "readings":
            third = [name for name in working if name in near and not lab.game.rules[name].implied]
            third.sort(
                key=lambda name: (
                    not set(lab.game.rules[name].cites) & set(lab.game.rules[named[0]].cites)
                )
            )
        else:
            third = [
                name
                for name in at_work(meeting.outcome)
                if len(near.get(name, set()) & set(named)) > 1
            ]
            third = [name for name in third if not lab.game.rules[name].implied]
        third = self._kindred_needs() if key.relation == "forbids" else third
        extra = [name for name in dict.fromkeys(lost + third) if name not in named]
        return list(dict.fromkeys([*named, *extra[:3], *self.readings]))

    def _kindred_needs(self) -> list[str]:
        """Rules whose needs are met, and which speak of the sort of card that is missing."""
        game = self._lab.game
        rule = game.rules[self._key.first[0]]
        words = [t for card in game.cards if mentions(rule, card.name) for t in traits(game, card)]
        met = (
            n.site.rules[0] for n in self.step.notes if n.site.role is Role.NEED and not n.values
        )
        return [name for name in met if any(mentions(game.rules[name], word) for word in words)]

    def _account(self, outcome: Outcome, *off: Factor) -> str:
        text = happens(self._notation, self._before, outcome.steps)
        others = [each for each in (self._meeting.outcome, *self._meeting.without) if each]
        if pick := next(filter(None, map(outcome.narrowed, others)), None):
            options = self._options(outcome.steps[0], outcome.steps[0].picks.index(pick), off)
            listed = "only " * (len(options) == 1) + " or ".join(options[:6])
            text = f"the choice is {listed}; {text}"
        if len(outcome.ends) > 1:
            ends = [changed(self._notation, self._before, end) for end in sorted(outcome.ends)]
            text = "either " + ", or ".join(e.replace("; ", " and ") for e in without_common(ends))
        if outcome.waited and not all(each.waited for each in others if each.legal):
            text = f"it first waits for responses; {text}"
        return text

    def _options(self, step: Step, number: int, off: Sequence[Factor]) -> list[str]:
        labels: list[list[str]] = []

        def choose(choice: Choice) -> int:
            labels.append(self._notation.options(choice))
            return step.choices[len(labels) - 1]

        with self._lab.trials.switched_off(*off):
            self._lab.interpreter.run(self._before, step.entry, choose, all_needs=True)
        return labels[number]

    def _alone(self) -> None:
        meeting, names = self._meeting, parties(self._key)
        for number, outcome in enumerate(meeting.without):
            if outcome is None:
                continue
            part, factor = (self._key.first, self._key.second)[number], meeting.factors[number]
            name = (
                " and ".join(f"`{each}`" for each in factor.rules)
                if self._key.level == "rules"
                else names[number]
            )
            case = f"if not `{part[1]}`" if factor.state else f"without {name}"
            same = not outcome.differs(meeting.outcome) and outcome.waited == meeting.outcome.waited
            same &= self._key.relation != "clashes"
            self.contrasts.append(
                Contrast(case, "the same" if same else self._account(outcome, factor))
            )
        if (
            meeting.neither
            and self._key.relation in ("overlaps", "blocks")
            and all(
                meeting.neither.differs(each)
                for each in (meeting.outcome, *meeting.without)
                if each
            )
        ):
            self.contrasts.append(
                Contrast("without both", self._account(meeting.neither, *meeting.factors))
            )

    def _sequel(self, old: Step, new: Step) -> None:
        notation, after = self._notation, self.step.position
        assert after is not None
        later = notation.write_action(after, new)
        cause, turn = self._key.first[0], notation.game.seats[after[notation.names.turn]]
        raised = [
            n for n in self.step.notes if n.site.role is Role.RAISED and n.site.subject == cause
        ]
        once = f"`{cause}` has applied"
        if raised and notation.game.signatures[cause].reads:
            once = notation.say(cause, notation.values(raised[-1].site, raised[-1].values), me=turn)
        graph, need = self._lab.graph, (old.refusals + new.refusals)[0]
        spent = graph.writes.get(new.entry.name, set()) & graph.need_reads.get(need, set())
        flags = {each.array for each in notation.game.variables if each.type.form == "flag"}
        again = " again" * bool(spent & flags)  # the action itself had used up its chance
        now = "no longer allowed" if new.refusals else f"allowed{again}"
        self.title = f"Once {once}, `{later}` is {now}."
        if new.refusals:
            self.happens += f". Now `{later}` is not allowed: {refusal(notation, after, new)}"
            self.contrasts.append(Contrast("before that", "it was allowed"))
        else:
            self.happens += f". Now `{later}` is allowed"
            self.contrasts.append(Contrast("before that", happens(notation, self._before, [old])))

    def _sides(self) -> None:
        sighting = self._doubt()
        if sighting is None or sighting.contrast is None or sighting.note is None:
            return
        self.findings.append(sighting.cause.id)
        self.move = self._notation.write_action(self._before, self.step)
        self.happens = "it depends"
        for side, step in zip(
            sighting.sides, (sighting.contrast.one, sighting.contrast.other), strict=True
        ):
            before = self._before
            if sighting.cause.kind == "ambiguity":
                ambiguity = self._lab.game.ambiguities[sighting.cause.subject]
                before, case = (
                    _with(before, ambiguity.array.offset, side),
                    f"read as `{ambiguity.readings[side]}`",
                )
            else:
                pick = step.picks[sighting.note.picks]
                shown = ", ".join(self._notation.values(pick.site, pick.values))
                case = (
                    f"with `{shown}` first"
                    if sighting.cause.kind == "order"
                    else f"if `{pick.site.subject}` is {shown}"
                )
            traced = self._lab.trials.follow(before, step)
            if step.refusals and not traced.refusals:
                traced = step
            self.contrasts.append(Contrast(case, happens(self._notation, before, [traced])))
        if len({contrast.happens for contrast in self.contrasts}) == 1:
            self.happens = "it depends, though these two paths look alike"

    def _doubt(self) -> Sighting | None:
        key, lab = self._key, self._lab
        names = set(key.first + key.second)
        if key.level == "keywords":
            names = {rule for name in names for rule in lab.keywords[name].rules}

        def wanted(cause: Cause) -> bool:
            if key.relation == "parts":
                return cause == Cause("ambiguity", key.first[0])
            return len(names.intersection(cause.rules)) > 1

        return next(lab.judge.sightings(self._before, self.step, wanted), None)

    def _other_readings(self) -> None:
        """An ambiguity leaves the edge open if, read another way, the two do not meet so."""
        lab, outcome = self._lab, self._meeting.outcome
        steps = [*outcome.steps, *(self._meeting.sequel or ())]
        read = (n.site.subject for s in steps for n in s.notes if n.site.role is Role.READING)
        for name in dict.fromkeys(read):
            ambiguity = lab.game.ambiguities[name]
            cell = ambiguity.array.offset
            for number, reading in enumerate(ambiguity.readings):
                other = _with(self._before, cell, number)
                if other == self._before or meeting_of(lab, self._key, other, self.step):
                    continue
                if name not in self.readings:
                    self.readings.append(name)
                    self.findings.append(Cause("ambiguity", name).id)
                theirs = lab.trials.outcome(other, self.step)
                text = happens(self._notation, other, theirs.steps)
                self.contrasts.append(Contrast(f"reading `{name}` as `{reading}`", text))


def _with(position: Position, cell: int, value: int) -> Position:
    return (*position[:cell], value, *position[cell + 1 :])


def cites_of(game: Game, rules: Iterable[str]) -> tuple[str, ...]:
    cites = {cite for name in rules if name in game.rules for cite in game.rules[name].cites}
    return tuple(sorted(cites, key=lambda c: (c.rpartition(":")[0], int(c.rpartition(":")[2]))))
