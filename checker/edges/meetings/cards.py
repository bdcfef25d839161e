"""Where two keywords or cards meet in a move, or a keyword meets state that another has left."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....grammar.core import Role
from ....grammar.model import Variable
from ...positions.table import kinds_in
from ..analysis import Analysis
from ..parties import Party, blanks
from ..trials import Factor, Outcome, named_cards, text_begun
from .relations import Finder, Key, Level, Meeting, Relation, Square, Wanted
from .traps import Traps


class CardMeetings(Finder):
    def __init__(self, analysis: Analysis, both: Outcome) -> None:
        super().__init__(analysis, both)
        self._held = analysis.held(self.before, self.step)
        self._near = list(kinds_in(list(self._held.values())))
        self._kinds = list(dict.fromkeys([*self._near, *analysis.in_play(self.before)]))
        self._traps = Traps(self)

    def find(self, level: Level, wanted: Wanted) -> Iterator[Meeting]:
        if self.step.entry.kind == "setup":
            return
        keywords, asked = list(self.analysis.keywords.values()), self.analysis.asked
        if level == "keywords":
            parties, pairs = keywords, self._keyword_pairs(keywords, wanted)
        elif len(asked) == 2:
            present = all(not p.kinds or not p.kinds.isdisjoint(self._kinds) for p in asked)
            parties, pairs = asked, iter([(asked[0], asked[1])] * present)
        else:
            texts = self.analysis.texts
            parties = [*(texts[kind] for kind in self._kinds if kind in texts), *keywords]
            pairs = self._pairs(parties, level, wanted)
        for first, second in pairs:
            if wanted(first.name, second.name) and (meeting := self._meeting(level, first, second)):
                yield meeting
        for demand, ban in itertools.permutations(parties if self._traps.forbidding else (), 2):
            refuse = (
                self.both.at_work.keys() & demand.rules
                and self._traps.forbidding.keys() & ban.rules
            )
            if refuse and _level(demand, ban) == level and wanted(demand.name, ban.name):
                key = Key(level, "traps", demand.name, ban.name)
                yield from filter(None, [self._traps.meeting(key, demand.factor, ban.factor)])

    def _pairs(
        self, parties: list[Party], level: Level, wanted: Wanted
    ) -> Iterator[tuple[Party, Party]]:
        """A bystander is tried only if it stirs, with the others on or off."""
        present = [p for p in parties if not p.kinds.isdisjoint(self._kinds) or self._is_in_hand(p)]
        pairs = [
            (one, other)
            for one, other in itertools.combinations(present, 2)
            if _level(one, other) == level and wanted(one.name, other.name)
            if level == "keywords" or one.kinds.isdisjoint(other.kinds)
        ]
        present = list(dict.fromkeys(party for pair in pairs for party in pair))
        named = [p for p in present if not p.kinds.isdisjoint(self._near) or self._is_in_hand(p)]
        tried = [p for p in present if p in named or self._stirs(p, self.both)]
        outcomes = [self.both, *(self.without(party.factor) for party in tried)]
        stirred = [p for p in present if any(self._stirs(p, each) for each in outcomes)]
        for one, other in pairs:
            if all(party in named or party in stirred for party in (one, other)) and (
                (one in stirred and other in stirred) or self._matters(one) or self._matters(other)
            ):
                yield one, other

    def _keyword_pairs(
        self, keywords: list[Party], wanted: Wanted
    ) -> Iterator[tuple[Party, Party]]:
        yield from self._pairs(keywords, "keywords", wanted)
        rules, in_play = self.analysis.game.rules, self.analysis.in_play(self.before, ("field",))
        for keyword in keywords:
            if keyword.kinds.isdisjoint(self._near) and not self._stirs(keyword, self.both):
                continue
            for flag in self._flags():
                # Elsewhere a flag that marks a keyword as used is just the keyword's absence.
                spoken = any(flag.name[1] in rules[name].mentions for name in keyword.own)
                if spoken and flag.name[0] != keyword.name[0]:
                    yield keyword, flag
            bearers = [_on_card(keyword, k) for k in self._kinds if k in keyword.kinds & {*in_play}]
            yield from ((bearers[0], other) for other in bearers[1:3])

    def _stirs(self, party: Party, outcome: Outcome) -> bool:
        if not outcome.at_work.keys().isdisjoint(party.rules):
            return True
        return party.column is None and not party.kinds.isdisjoint(text_begun(outcome))

    def _matters(self, party: Party) -> bool:
        without = self.without(party.factor)
        return without.waited != self.both.waited or without.differs(self.both)

    def _is_in_hand(self, keyword: Party) -> bool:
        """Whether it bears on the move from a pile, by letting the action wait."""
        game, action = self.analysis.game, self.step.entry.name
        if action not in keyword.rules or not game.waiting or self.both.legal > self.both.waited:
            return False
        return any(
            self.before[zone.array.offset + holder * zone.size + kind - 1]
            for zone, holder in self.analysis.notation.table.places
            if zone.form == "pile" and zone.name in game.rules[action].mentions
            for kind in keyword.kinds
        )

    def _flags(self) -> Iterator[Party]:
        for card, held in self._held.items():
            for variable, value in held.state:
                if value and (keyword := self.analysis.flags.get(variable)):
                    factor = Factor(state=(variable.array.offset + card[2],))
                    name = keyword.name[0], variable.name
                    yield replace(keyword, name=name, factor=factor, flag=variable)

    def _meeting(self, level: Level, first: Party, second: Party) -> Meeting | None:
        square, twins = self.square(first.factor, second.factor), first.name == second.name
        if second.flag:
            return self._with_flag(square, first, second, second.flag)
        related, weak = square.relate(), square.is_gated or len(self.step.refusals) > 1
        if not twins and self._clash(first, second):
            related, weak = ("clashes", False), False
        elif (
            related is None and square.relate(lambda a, b: a.waited != b.waited or a.differs(b))
        ) or (related and related[0] == "changes" and square.adds_up(self.analysis)):
            related, weak = ("accompanies", False), True
        if level == "cards":
            return self._of_cards(square, first, second, related, weak)
        if related is None or (twins and (weak or any(h.stacks for h in self._held.values()))):
            return None
        detail = () if weak else self._stacked(first, second, related[0] == "clashes")
        detail = (self.step.entry.name,) if twins else detail
        key = Key(level, related[0], first.name, second.name, detail, weak)
        return square.meeting(key, related[1]) if len(detail) < 2 else None

    def _of_cards(
        self,
        square: Square,
        first: Party,
        second: Party,
        related: tuple[Relation, bool] | None,
        weak: bool,
    ) -> Meeting | None:
        """The key's detail is the rules that switching off either party starts or stops."""
        if len(self.analysis.asked) != 2 and (related is None or weak):
            return None
        arguments = [card[0] for card in named_cards(self.step)]
        relays = self.analysis.relays.intersection(text_begun(self.both))
        if relays - first.kinds - second.kinds and len(self.analysis.asked) != 2:
            return None  # they only happen to be in one chain
        for turned, (one, other) in enumerate(((first, second), (second, first))):
            plain = related is None or (weak and not self.both.legal)
            bystander = one.kinds.isdisjoint(arguments) or related is None
            if (
                plain
                and bystander
                and (other.kinds - one.kinds) & {*arguments}
                and self._matters(one)
            ):
                relation: Relation = "affects" if self.both.legal else "forbids"
                related, weak = (relation, bool(turned)), self.both.legal
                break
        if related is not None and related[0] == "enables":
            enabled, alone = (first, square.no_second) if related[1] else (second, square.no_first)
            bystander = enabled.column is None and enabled.kinds.isdisjoint(arguments[:1])
            if bystander and self._stirs(enabled, alone):
                # It is at work anyway, so it is the other's effect that it bears on.
                if self.without(enabled.factor).end == self.both.end:
                    return None  # an example in which it is not used would show nothing
                related = "affects", not related[1]
        if related is None or any(each.cut for each in square):
            return None
        begun = [
            {n.site.rules[0] for n in each.notes if n.site.role is Role.BEGIN} | {*each.at_work}
            for each in square
        ]
        varying = set.union(*begun) - set.intersection(*begun)
        detail = tuple(sorted(varying.intersection(first.rules + second.rules)))
        key = Key("cards", related[0], first.name, second.name, detail, weak)
        return square.meeting(key, related[1])

    def _with_flag(
        self, square: Square, keyword: Party, spent: Party, flag: Variable
    ) -> Meeting | None:
        beyond = partial(
            Outcome.differs, ignored=range(flag.array.offset, flag.array.offset + flag.array.size)
        )
        flagged = [held.kind for held in self._held.values() if (flag, 1) in held.state]
        both, no_keyword, no_flag, neither = square
        was, now = (self.analysis.in_play(each) for each in (self.before, both.end))
        # The flag is gone though its card stays on the table, and the keyword is the reason.
        if (
            both.legal
            and not both.differs(no_flag)
            and (not no_keyword.legal or no_keyword.differs(neither))
            and all(now.count(kind) >= was.count(kind) for kind in flagged)
            and not beyond(no_keyword, neither)
        ):
            fresh = any(not h.state and h.kind in spent.kinds for h in self._held.values())
            detail = (f"the other card has {spent.title} too",) * fresh
            return square.meeting(Key("keywords", "wipes", keyword.name, spent.name, detail))
        if keyword.kinds.isdisjoint(flagged) or square.is_gated or not square.relate(beyond):
            return None
        detail = self._stacked(keyword, spent, whole=True)
        key = Key("keywords", "changes", keyword.name, spent.name, detail)
        return square.meeting(key) if len(detail) < 2 else None

    def _clash(self, first: Party, second: Party) -> bool:
        """Whether the move forks between a rule of each, and the sides differ."""
        judge = self.analysis.judge
        for site in (note.site for note in self.both.notes if note.site.role is Role.FAULT):
            ours, theirs = (set(site.rules).intersection(p.rules) for p in (first, second))
            # Two cards may have the same phrase. Then the fork must need them both.
            alone = (self.without(party.factor) for party in (first, second))
            between = (ours - theirs and theirs - ours) or (
                ours and theirs and all(site not in each.steps[0].faults for each in alone)
            )
            if site.forks and between and judge.shows(judge.causes[site], self.before, self.step):
                return True
        return False

    def _stacked(self, first: Party, second: Party, whole: bool) -> tuple[str, ...]:
        """Where one keyword lies in a stack of the other's. Of several stacks, one would do."""
        details, tree = set(), self.analysis.game.tree

        def fills(party: Party, stack: str) -> bool:
            own = tree.effects(*(tree.definitions[name] for name in party.own), deep=False)
            return any(to == stack for _, to in own.moves)

        for keyword, other in ((first, second), (second, first)):
            for held in self._held.values():
                for stack, cards in held.stacks:
                    places = ["on top"] * (held.kind in keyword.kinds)
                    places += ["underneath"] * any(card.kind in keyword.kinds for card in cards)
                    if places and fills(other, stack.name) and not fills(keyword, stack.name):
                        details.add(f"{keyword.title} {' and '.join(places[: 1 + whole])}")
        return tuple(sorted(details))


def _level(one: Party, other: Party) -> Level:
    return "keywords" if one.column and other.column else "cards"


def _on_card(keyword: Party, kind: int) -> Party:
    assert keyword.column is not None
    printed = tuple(blanks(keyword.column, [kind], keyword.name[0]))
    return replace(keyword, factor=Factor(printed=printed))
