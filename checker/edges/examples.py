"""From a meeting that was stumbled on to a short play and a small position that are fit to show."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...grammar.core import Array, Position, Role
from ...grammar.model import Game
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..explain.assumed import assumed
from ..search.groups import carry_play, traits_of
from ..search.reach import reach
from ..search.routes import Goal, Route
from ..search.shrink import shrink
from ..search.shrink_position import shrink_position
from .accounts import UNSETTLED, Account
from .analysis import Analysis
from .combos import Loops, combo_of
from .meetings import Key, Meeting, meeting_of
from .results import Combo, Edge
from .rulings import ruling_lines
from .survey import Lead, fuzzer_of
from .titles import edge_id, title_of
from .trials import AT_WORK, Factor, Undecided, named_cards

_LONG = 30  # moves, beyond which a straighter way is looked for
_SHRINKING = 120  # tests of a shorter play
_REACHING = 200_000  # moves of the fuzzer, on the way to a position that the solver found
_STAND_INS = 10


class Examples:
    """`analysis` is of the game that the leads were found in, which may be `full`'s small game."""

    def __init__(self, analysis: Analysis, full: Analysis, seed: int, budget: Budget) -> None:
        self._analysis, self._full = analysis, full
        self._fuzzer = fuzzer_of(analysis, seed, budget)
        self._met: dict[object, Meeting | None] = {}

    def edge(self, key: Key, lead: Lead) -> Edge | None:
        self._met.clear()
        route, seems = self._route(lead), self._guesser(key)
        model, goal = route.steps[-1], self._goal(key, route.steps[-1], seems)

        def shown(each: Route) -> Meeting | None:
            step = model if goal.refused else each.steps[-1]
            return self._meeting(key, each.positions[-1], step)

        if (meeting := shown(route)) is None:
            return None
        best = None if lead.staged else route
        if lead.staged or len(route.steps) > _LONG:
            # Play gets there far sooner with just the cards of the smallest position.
            small = self._smallest(meeting, seems).outcome
            guided = replace(goal, guides=(small.before,), choices=(small.steps[0].choices,))
            fresh = reach(self._fuzzer, guided, _REACHING, _SHRINKING)
            best = (
                fresh
                if fresh and (lead.staged or fresh.cost < route.cost) and shown(fresh)
                else best
            )
        if best is route:
            shorter = shrink(self._fuzzer, route, goal, _SHRINKING // (4 if key.weak else 1))
            best = shorter if shown(shorter) else route
        if best is None and key.level == "cards" and key.relation != "traps":
            return None  # its cards were dealt by us, so there is no sign that it can happen
        if best is None:
            return self._written(self._smallest(meeting, seems), None)
        meeting = shown(best) or meeting
        confirmed = self._confirmed(
            key, Route(best.start, (*best.steps[:-1], meeting.outcome.steps[0]))
        )
        return self._written(self._smallest(meeting, seems), confirmed) if confirmed else None

    def _meeting(self, key: Key, before: Position, step: Step) -> Meeting | None:
        if (move := (key, before, step.entry, step.choices)) not in self._met:
            self._met[move] = meeting_of(self._analysis, key, before, step)
        return self._met[move]

    def _confirmed(self, key: Key, route: Route) -> Route | None:
        """The play in the full game, if it shows the meeting there, with what follows from it."""
        carried = self._carried(route)
        if carried is None:
            return None
        find = self._meeting if self._full is self._analysis else partial(meeting_of, self._full)
        if not (meeting := find(key, carried.positions[-1], carried.steps[-1])):
            return None
        made = list(meeting.outcome.steps) * meeting.outcome.legal
        made += [step for step in (meeting.sequel or ())[1:] if step.position]
        return Route(carried.start, (*carried.steps[:-1], *made))

    def combo(self, lead: Lead, length: int) -> Combo | None:
        """The lead's last moves are one lap."""
        route, loops = lead.play.route(self._analysis.interpreter), Loops(self._analysis)
        start, lap = route.positions[-length], route.steps[-length:]
        if (laps := loops.repeat(start, lap)) is None:
            return None

        def begins_it(before: Position, step: Step) -> bool:
            again = loops.name([step]) == loops.name(lap[:1]) and loops.repeat(before, lap, 3)
            return bool(again and again.count >= min(3, laps.count))

        long = Route(route.start, (*route.steps[:-length], lap[0]))
        short = shrink(
            self._fuzzer, long, Goal(begins_it, entries=(lap[0].entry.name,)), _SHRINKING
        )
        for each in (short, long):
            if carried := self._carried(Route(each.start, (*each.steps[:-1], *lap))):
                lead_in = Route(carried.start, carried.steps[:-length])
                again = Loops(self._full).tightened(lead_in.end, carried.steps[-length:])
                if again and again.endless == laps.endless:
                    return combo_of(self._full, lead_in, again)
        return None

    def win(self, lead: Lead, tries: int) -> Route | None:
        def wins(_: Position, step: Step) -> bool:
            return bool(step.position and winners(self._analysis.game, step.position))

        route = shrink(self._fuzzer, lead.play.route(self._analysis.interpreter), Goal(wins), tries)
        carried = self._carried(route)
        return carried if carried and winners(self._full.game, carried.end) else None

    def _route(self, lead: Lead) -> Route:
        """With every need that refuses its last move, and all of that move's arguments."""
        interpreter = self._analysis.interpreter
        route, choices = lead.play.route(interpreter), iter(lead.play.moves[-1][1])
        last = interpreter.run(
            route.positions[-1],
            route.steps[-1].entry,
            lambda choice: next(choices, choice.options[0]),
            trace=True,
            all_needs=True,
        )
        return Route(route.start, (*route.steps[:-1], last))

    def _carried(self, route: Route) -> Route | None:
        games = self._analysis.game, self._full.game
        carried = carry_play(*games, route.start, route.steps, self._full.interpreter)
        return Route(carried[0], tuple(carried[1])) if carried else None

    def _guesser(self, key: Key) -> Callable[[Position, Step], bool]:
        """It goes by the last move with the same trace and cards, which spares most trials."""
        analysis, verdicts = self._analysis, dict[object, bool]()

        def seems(before: Position, model: Step) -> bool:
            if model.entry not in analysis.interpreter.entries(before):
                return False
            step = analysis.trials.follow(before, model)
            sort = (
                frozenset((note.site, bool(note.values)) for note in step.notes),
                tuple(analysis.held(before, step).values()),
                tuple(sorted(analysis.in_play(before))),
                tuple(len(pick.options) for pick in step.picks if pick.site.role is Role.PLAYER),
                # A later move, or another reading, may turn on anything.
                before if key.level in ("moves", "readings") or key.relation == "traps" else (),
            )
            if sort not in verdicts:
                verdicts[sort] = self._meeting(key, before, step) is not None
            return verdicts[sort]

        return seems

    def _goal(self, key: Key, model: Step, seems: Callable[[Position, Step], bool]) -> Goal:
        def test(before: Position, step: Step) -> bool:
            alike = bool(step.refusals) == bool(model.refusals)
            return alike and seems(before, model if model.refusals else step)

        # Native code turns away the moves that lack the last mark of the rules that meet.
        names = self._analysis.rules_of(key.first + key.second)
        marks = [
            site
            for site, _, _ in model.notes
            if (site.role in AT_WORK and site.rules[0] in names)
            or (site.role is Role.READING and site.subject in names)
        ]
        sites = model.refusals[:1] or tuple(marks[-1:])
        return Goal(test, entries=(model.entry.name,), refused=bool(model.refusals), sites=sites)

    def _smallest(self, meeting: Meeting, seems: Callable[[Position, Step], bool]) -> Meeting:
        analysis, key, step = self._analysis, meeting.key, meeting.outcome.steps[0]
        whole = [flag for flag in analysis.flags if flag.name in key.second[1:]]
        ending = meeting.outcome.end[analysis.over]

        def exactly(before: Position, step: Step) -> bool:
            return self._meeting(key, before, step) is not None

        for test in (seems, exactly) if step.entry.kind != "setup" else ():

            def shows(at: Position, test: Callable[[Position, Step], bool] = test) -> bool:
                if not test(at, step):
                    return False
                return (analysis.trials.follow(at, step).position or at)[analysis.over] <= ending

            small = shrink_position(analysis.notation, meeting.outcome.before, shows, whole)
            if found := self._meeting(key, small, step):
                return found
        return meeting

    def _written(self, meeting: Meeting, route: Route | None) -> Edge:
        analysis, full, key, notation = (
            self._analysis,
            self._full,
            meeting.key,
            self._analysis.notation,
        )
        before, step = meeting.outcome.before, meeting.outcome.steps[0]
        account, title = Account(analysis, meeting), title_of(analysis, meeting)
        rules, in_setup = account.rules(), step.entry.kind == "setup"
        settled = not step.refusals and not account.happens.startswith((UNSETTLED, "either way"))
        position = "setup" if in_setup else notation.write_position(before, account.readings)
        move = (notation.write_move if settled else notation.write_action)(before, step)
        said = (analysis.narrator.move if settled else analysis.narrator.action)(before, step)
        decisions = analysis.variations.behind(rules, before, step)
        cases = "".join(
            f" {c.case[0].upper()}{c.case[1:]}: {c.happens}." for c in account.contrasts
        )
        return Edge(
            id=edge_id(key),
            between=tuple(part[0] for part in (key.first, key.second) if part),
            relation=key.relation,
            rules=tuple(rules),
            cites=cites_of(analysis.game, rules),
            verdict="open" if account.findings else "settled",
            findings=tuple(account.findings),
            title=title,
            summary=f"{title} {said[:1].upper()}{said[1:]}: {account.happens}.{cases}",
            evidence="reached" if route else "possible",
            position=position,
            move=move,
            happens=account.happens,
            after=notation.write_position(meeting.outcome.end) if settled else None,
            contrasts=tuple(account.contrasts),
            alike=self._alike(meeting, rules) if not in_setup and any(meeting.without) else {},
            invented=tuple(
                c.name for c in analysis.game.cards if c.origin != "game" and c.name in position
            ),
            play=full.notation.write_play(route.start, route.steps) if route else None,
            texts=_texts(analysis.game, key.first + key.second),
            assumptions={d.cause.id: assumed(analysis.narrator.words, d) for d in decisions},
            _said=said,
            _moves=tuple(full.narrator.play(route.start, route.steps)) if route else (),
            _ruling=() if in_setup else ruling_lines(analysis, meeting),
        )

    def _alike(self, meeting: Meeting, rules: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """For each card that the rules single out, others whose printed values do just the same."""
        game, both, found = self._analysis.game, meeting.outcome, {}
        named = (card[0] for card in named_cards(both.steps[0]))
        kinds = list(dict.fromkeys([*named, *self._analysis.in_play(both.before)]))
        spoken = [t for t in traits_of(game) if t.form != "number" and set(t.rules) & set(rules)]
        for kind in kinds[:3]:
            bearers = [set(trait.kinds) for trait in spoken if kind in trait.kinds]
            others = sorted(set.intersection(*bearers).difference(kinds)) if bearers else []
            same = []
            for other in others if len(others) <= _STAND_INS else ():
                reprint = Factor(printed=tuple(_reprinted(game, kind, other)))
                with suppress(Undecided):
                    if game.cards[other - 1].origin == "game" and not any(
                        each.differs(
                            both.trials.outcome(both.before, both.model, reprint, *each.off)
                        )
                        for each in filter(None, (both, *meeting.without))
                    ):
                        same.append(game.cards[other - 1].name)
            found.update({game.cards[kind - 1].name: tuple(same)} if same else {})
        return found


def _texts(game: Game, names: Sequence[str]) -> dict[str, str]:
    abilities = [name for name, column in game.columns.items() if column.type.form == "ability"]
    texts = {
        card.name: "; ".join(str(card.values[each]) for each in abilities if card.values.get(each))
        for card in game.cards
        if card.name in names
    }
    return {name: text for name, text in texts.items() if text}


def _reprinted(game: Game, kind: int, other: int) -> Iterable[tuple[Array, int, int]]:
    for array in (column.array for column in game.columns.values()):
        width = array.size // (len(game.cards) + 1)
        yield from (
            (array, kind * width + n, array.initial[other * width + n]) for n in range(width)
        )


def winners(game: Game, position: Position) -> list[str]:
    won = game.variable("won", "player").array
    return [seat for number, seat in enumerate(game.seats) if position[won.offset + number]]


def cites_of(game: Game, rules: Iterable[str]) -> tuple[str, ...]:
    cites = {cite for name in rules if name in game.rules for cite in game.rules[name].cites}
    return tuple(sorted(cites, key=lambda c: (c.rpartition(":")[0], int(c.rpartition(":")[2]))))
