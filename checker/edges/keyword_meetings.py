"""Where two keywords meet in a move, or a keyword meets the state that another has left."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...grammar.core import Position, Role
from ...grammar.model import Variable
from ...grammar.types import NONE
from ..engine.interpreter import Step
from ..positions.table import Held, kinds_in
from ..search.faults import Cause
from .keywords import Keyword
from .lab import Lab
from .meeting import (
    Key,
    Meeting,
    Relation,
    at_work,
    decides_only_legality,
    relate,
)
from .trials import Factor, Outcome, named_cards

Wanted = Callable[[tuple[str, ...], tuple[str, ...]], bool]


@dataclass(frozen=True, slots=True)
class _Part:
    name: tuple[str, ...]
    keyword: Keyword
    factor: Factor
    flag: Variable | None = None


def cards_in_play(
    lab: Lab, position: Position, forms: tuple[str, ...] = ("field", "stack")
) -> list[int]:
    slotted = (zone.array for zone in lab.game.zones.values() if zone.form in forms)
    return [kind for a in slotted for kind in position[a.offset : a.offset + a.size] if kind]


def held_cards(lab: Lab, before: Position, step: Step) -> dict[tuple[int, ...], Held]:
    """The cards that the move names, as they were before it."""
    table, held = lab.notation.table, {}
    for card in named_cards(step):
        kind, zone_id, place = card
        zone = table.zones.get(zone_id)
        if zone is not None and zone.form != "pile" and before[zone.array.offset + place] == kind:
            held[card] = table.at(before, zone, place)
        elif zone is not None and zone.form == "pile":
            there = before[zone.array.offset + place * zone.size + kind - 1]
            held.update({card: Held(kind)} if there else {})
    return held


class KeywordMeetings:
    def __init__(self, lab: Lab, before: Position, step: Step, both: Outcome) -> None:
        self._lab, self._before, self._step, self._both = lab, before, step, both
        self._held = held_cards(lab, before, step)
        self._outcomes: dict[tuple[Factor, ...], Outcome] = {}

    def find(self, wanted: Wanted) -> Iterator[Meeting]:
        lab = self._lab
        near = list(kinds_in(list(self._held.values())))
        kinds = list(dict.fromkeys([*near, *cards_in_play(lab, self._before)]))
        named = {name for kind in near for name in lab.keywords_on[kind]}
        present = {name for kind in kinds for name in lab.keywords_on[kind]}
        whole = {name: self._whole(each) for name, each in lab.keywords.items()}
        if len(present) + len(self._out_of_sight()) < 2 and not self._has_twins(kinds):
            return
        # A bystander's keyword is tried only if its rules stir, with the others on or off.
        tried = [self._without(whole[name].factor) for name in lab.keywords if name in named]
        working = at_work(self._both, *tried).keys()
        stirred = {name for name in present if not working.isdisjoint(lab.keywords[name].rules)}
        parts = [p for name, p in whole.items() if name in named | stirred | self._out_of_sight()]
        pairs = [
            (one, other)
            for one, other in itertools.combinations(parts, 2)
            if {one.keyword.name, other.keyword.name} <= stirred or self._matters(one, other)
        ]
        pairs += [(p, flag) for flag in self._flags() for p in parts if self._touches(p, flag)]
        in_play = cards_in_play(lab, self._before, ("field",))
        for keyword in (lab.keywords[name] for name in lab.keywords if name in stirred | named):
            bearers = [
                self._on_card(keyword, k) for k in kinds if k in keyword.kinds and k in in_play
            ]
            pairs += [(bearers[0], other) for other in bearers[1:3]]
        for first, second in pairs:
            if wanted(first.name, second.name) and (meeting := self._meeting(first, second)):
                yield meeting

    def _has_twins(self, kinds: list[int]) -> bool:
        return sum(bool(self._lab.keywords_on[kind]) for kind in kinds) > 1

    def _touches(self, part: _Part, flag: _Part) -> bool:
        """Elsewhere a flag that marks a keyword as used is just the keyword's absence."""
        rules = (self._lab.game.rules[name] for name in part.keyword.own)
        spoken = any(flag.name[1] in rule.mentions for rule in rules)
        return part.keyword is not flag.keyword and spoken

    def _matters(self, *parts: _Part) -> bool:
        outcomes = (self._without(part.factor) for part in parts)
        return any(
            each.differs(self._both) or each.waited != self._both.waited for each in outcomes
        )

    def _out_of_sight(self) -> set[str]:
        """Keywords that bear on the move from a pile, by letting its action wait."""
        table, name = self._lab.notation.table, self._step.entry.name
        if self._lab.game.waiting is None or (self._both.legal and not self._both.waited):
            return set()
        open_piles = [p for p in table.places if p[0].form == "pile" and not p[0].shuffled]
        return {
            keyword.name
            for keyword in self._lab.keywords.values()
            if name in keyword.rules
            for zone, holder in open_piles
            if zone.name in self._lab.game.rules[name].mentions
            and any(
                self._before[zone.array.offset + holder * zone.size + k - 1] for k in keyword.kinds
            )
        }

    def _whole(self, keyword: Keyword) -> _Part:
        rules = tuple(name for name in keyword.own if self._lab.game.rules[name].kind == "rule")
        printed = (
            cell for kind in keyword.kinds for cell in self._on_card(keyword, kind).factor.printed
        )
        return _Part((keyword.name,), keyword, Factor(rules, tuple(printed)))

    def _on_card(self, keyword: Keyword, kind: int) -> _Part:
        blank = NONE if keyword.column.type.form == "enum" else 0
        printed = (keyword.column.array, keyword.cell(kind), blank)
        return _Part((keyword.name,), keyword, Factor(printed=(printed,)))

    def _flags(self) -> Iterator[_Part]:
        for card, held in self._held.items():
            for variable, value in held.state:
                if value and (keyword := self._lab.flags.get(variable)):
                    factor = Factor(state=(variable.array.offset + card[2],))
                    yield _Part((keyword.name, variable.name), keyword, factor, variable)

    def _without(self, *factors: Factor) -> Outcome:
        if factors not in self._outcomes:
            self._outcomes[factors] = self._lab.trials.outcome(self._before, self._step, *factors)
        return self._outcomes[factors]

    def _meeting(self, first: _Part, second: _Part) -> Meeting | None:
        both, a, b = self._both, first.factor, second.factor
        four = both, self._without(a), self._without(b), self._without(a, b)
        differ = partial(self._differ_beyond, second.flag) if second.flag else Outcome.differs
        related, weak = relate(*four, differ), decides_only_legality(*four)
        if second.flag and self._wipes(second.flag, four):
            related, weak = ("wipes", False), False
        elif second.flag:
            flagged = (held for held in self._held.values() if (second.flag, 1) in held.state)
            together = any(held.kind in first.keyword.kinds for held in flagged)
            related = ("changes", False) if related and together else None
        elif first.keyword is not second.keyword and (faults := self._faults(first, second)):
            shown = any(self._lab.judge.shows(c, self._before, self._step) for c in faults)
            related, weak = ("clashes", False) if shown else None, False
        elif related is None:
            related, weak = relate(*four, lambda x, y: x.differs(y) or x.waited != y.waited), True
            related = related and ("accompanies", False)
        if related is None or (weak and (second.flag or first.keyword is second.keyword)):
            return None
        relation: Relation = related[0]
        if relation == "changes" and not second.flag and additive(self._lab, *four):
            relation, weak = "accompanies", True
        if first.keyword is second.keyword and (
            weak or any(held.stacks for held in self._held.values())
        ):
            return None
        detail = () if weak else self._detail(first, second, relation)
        if len(detail) > 1:  # several stacks, of which one alone will show it
            return None
        key = Key("keywords", relation, first.name, second.name, detail, weak)
        meeting = Meeting(key, both, four[1:3], four[3], (a, b))
        if related[1]:
            turned = key._replace(first=second.name, second=first.name)
            return replace(meeting, key=turned, without=(four[2], four[1]), factors=(b, a))
        return meeting

    def _differ_beyond(self, flag: Variable, one: Outcome, other: Outcome) -> bool:
        """Whether they differ in more than the flag itself."""
        own = range(flag.array.offset, flag.array.offset + flag.array.size)

        def cleared(outcome: Outcome) -> Outcome:
            ends = ([0 if n in own else v for n, v in enumerate(end)] for end in outcome.ends)
            return replace(outcome, ends=frozenset(map(self._lab.interpreter.tidy, ends)))

        return one.differs(other) and cleared(one).differs(cleared(other))

    def _wipes(self, flag: Variable, four: tuple[Outcome, Outcome, Outcome, Outcome]) -> bool:
        """The flag is gone though its card stays on the table, and the keyword is the reason."""
        both, no_keyword, no_flag, neither = four
        if not both.legal or both.differs(no_flag) or not no_keyword.differs(neither):
            return False
        was = cards_in_play(self._lab, self._before)
        flagged = [held.kind for held in self._held.values() if (flag, 1) in held.state]
        now = cards_in_play(self._lab, min(both.ends))
        stays = all(now.count(kind) >= was.count(kind) for kind in flagged)
        return stays and not self._differ_beyond(flag, no_keyword, neither)

    def _faults(self, first: _Part, second: _Part) -> list[Cause]:
        """The forks between a rule of each."""
        found = []
        for site in (note.site for note in self._both.notes if note.site.role is Role.FAULT):
            ours, theirs = (set(site.rules) & set(p.keyword.rules) for p in (first, second))
            if site.forks and ours - theirs and theirs - ours:
                found.append(self._lab.judge.causes[site])
        return found

    def _detail(self, first: _Part, second: _Part, relation: Relation) -> tuple[str, ...]:
        """Where one keyword lies in a stack of the other's, or that a new card brings it afresh."""
        if first.keyword is second.keyword:
            return (self._step.entry.name,)
        if relation == "wipes":
            fresh = any(
                not held.state and held.kind in second.keyword.kinds for held in self._held.values()
            )
            return (f"the other card has {second.keyword.title} too",) * fresh
        details, rules = set(), self._lab.game.rules
        for keyword, other in itertools.permutations((first.keyword, second.keyword)):
            for held in self._held.values():
                for stack, cards in held.stacks:
                    theirs, ours = (
                        any(stack.name in rules[n].mentions for n in k.own)
                        for k in (other, keyword)
                    )
                    places = ["on top"] * (held.kind in keyword.kinds)
                    places += ["underneath"] * any(card.kind in keyword.kinds for card in cards)
                    if places and theirs and not ours:
                        told = places if relation == "clashes" or second.flag else places[:1]
                        details.add(f"{keyword.title} {' and '.join(told)}")
        return tuple(sorted(details))


def additive(
    lab: Lab, both: Outcome, no_first: Outcome, no_second: Outcome, neither: Outcome
) -> bool:
    """Whether the first makes the same difference with the second as without it."""
    four = both, no_first, no_second, neither
    if any(len(each.ends) > 1 or not each.legal for each in four):
        return False
    ends = [min(each.ends) for each in four]
    if all(a - b == c - d for a, b, c, d in zip(*ends, strict=True)):
        return True
    facts = [_facts(lab, end) for end in ends]
    return all(
        facts[0][f] - facts[1][f] == facts[2][f] - facts[3][f] for each in facts for f in each
    )


def _facts(lab: Lab, position: Position) -> Counter[object]:
    """Amounts that do not depend on which slot a card lies in."""
    table, facts = lab.notation.table, Counter[object]()
    for variable, holder in table.variables():
        facts[variable, holder] = position[variable.array.offset + holder]
    for place in table.places:
        for card in table.cards(position, *place):
            facts[place, card.kind, card.stacks] += 1
            for variable, value in card.state:
                facts[place, card.kind, variable] += value
    return facts
