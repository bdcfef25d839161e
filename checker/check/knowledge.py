"""All that a check has learnt, over every version of the game, and what follows from it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from ...grammar.model import Game, Options
from ..search.faults.causes import ANY_CASCADE, BOUND, NO_END, TODO, Cause
from .counterexamples import Counterexample
from .dead_cards import CardUse
from .dead_rules import EVERY_CARD, dead_card
from .prove import Answer
from .survey import Survey

SETTLED = ("never", "bounded")
_FORKS = ("conflict", "mismatch", "order", "ambiguity")
_LONG = 30  # moves
_OTHER_SETTINGS = 4, 20  # times and plus: a play under other settings must be that much shorter


def _settles(answer: Answer | None) -> bool:
    return answer is not None and answer.verdict in SETTLED


class Knowledge:
    def __init__(self, game: Game, versions: list[Options], every_version: bool) -> None:
        self.game, self.versions, self.every_version = game, versions, every_version
        self.surveys: dict[Options, Survey] = {}
        self.scopes: list[Survey] = []
        self.examples: dict[Cause, Counterexample] = {}
        self.passing: dict[Cause, Counterexample] = {}  # a play past each bound of the model
        self.rates: dict[Cause, float] = {}  # the share of random games that meet each
        self.untold: list[Counterexample] = []  # for want of time
        self.usually_seen: set[Cause] = set()  # reached under the game's own options
        # By version, and by whether the answer is for any printable card.
        self._answers: dict[tuple[Options, bool], dict[Cause, Answer]] = {}
        self.unwritten = [rule.name for rule in game.rules.values() if rule.todo]
        self.unwritten += [card.name for card in game.cards if card.todo]

    def add_survey(self, survey: Survey) -> None:
        for example in filter(None, [*survey.examples.values(), *survey.limits.values()]):
            self.add_example(example)
        known = self.surveys.setdefault(survey.options, survey)
        if known is not survey:
            known.alive |= survey.alive
            known.cards.add(survey.cards)
            known.limits |= survey.limits
            known.samples += survey.samples
            known.moves += survey.moves
            known.ended |= survey.ended

    def add_answers(
        self, options: Options, answers: dict[Cause, Answer], examples: list[Counterexample]
    ) -> None:
        key = replace(options, blanks=0), bool(options.blanks)
        self._answers.setdefault(key, {}).update(answers)
        for example in examples:
            self.add_example(example)

    def add_example(self, example: Counterexample) -> None:
        if example.clean and example.options == self.versions[0]:
            self.usually_seen.add(example.cause)
        kept = self.passing if example.cause.kind == BOUND else self.examples
        if example.cause not in kept or self._rank(example) < self._rank(kept[example.cause]):
            kept[example.cause] = example

    def drop_long_plays(self, moves: int) -> None:
        """Keeps the shortest, up to so many moves in all, since writing a play takes time."""
        plays = sorted(self.examples.values(), key=lambda each: len(each.moves))
        totals = accumulate(len(each.moves) for each in plays)
        self.untold = [each for each, total in zip(plays, totals, strict=True) if total > moves]
        self.untold = [each for each in self.untold if each is not plays[0]]
        for each in self.untold:
            del self.examples[each.cause]
        self.passing.clear()

    def all_examples(self) -> list[Counterexample]:
        return [*self.examples.values(), *self.passing.values()]

    def _rank(self, example: Counterexample) -> tuple[int, ...]:
        *quality, _, cost = example.rank
        own = self.game.options
        if example.options.settings != own.settings:
            cost = _OTHER_SETTINGS[0] * cost + _OTHER_SETTINGS[1]
            # A fault in setup shows at once, and says the least about play.
            cost += _OTHER_SETTINGS[1] * (len(example.moves) == 1)
        return *quality, example.options.cards != own.cards, cost

    def shown(self, cause: Cause) -> bool:
        """Whether some play shows it, or for a general question, a case of it."""
        reached = (
            c
            for c, example in self.examples.items()
            if example.evidence == "reached" and not example.todo
        )
        if cause == ANY_CASCADE:
            return any(each.kind == cause.kind and each != NO_END for each in reached)
        return any(cause in (each, each.general) for each in reached)

    def questions(self, options: Options) -> list[Cause]:
        """What could go wrong in this version."""
        survey = self.surveys.get(options)
        if survey is None:
            return []
        return sorted(cause for cause in survey.causes if cause.kind != TODO)

    def open_causes(self, options: Options, printable: bool) -> list[Cause]:
        """What to ask the solver, with the questions likeliest to tell something first."""
        if options not in self.surveys:
            return []
        own = self.versions[0]
        causes = [c for c in self.questions(options) if c != NO_END and not self.shown(c)]
        if self.shown(ANY_CASCADE) and not printable:  # the solver would unroll it, to no purpose
            causes = [cause for cause in causes if not self.exhausted(options, cause)]
        dead = [cause for cause in self.maybe_dead() if cause.rules or not printable]
        if not printable:
            dead = [cause for cause in dead if not self.exhausted(options, cause)]
        if not printable and self.game.printable is not None:
            causes = [c for c in causes if not _settles(self.answer(options, c))]
        if options == own or options.open_settings:
            return dead + causes

        def proved(cause: Cause) -> bool:
            asked = self.answer if printable else self.answer_for_own_cards
            return _settles(asked(own, cause))

        # What was too hard under the usual settings will be no easier under these.
        usual = set(self.questions(own))
        new = [cause for cause in causes if cause not in usual]
        again = [c for c in causes if proved(c) and (printable or not self.exhausted(options, c))]
        return new + again + [c for c in dead if proved(c) or self.exhausted(own, c)]

    def worth_pursuing(self) -> list[tuple[Options, tuple[Cause, Counterexample | None]]]:
        """The solver's positions, the faults that it left open, and those with long plays."""
        still_open = self.only_sampled()
        wanted: dict[Cause, tuple[Options, tuple[Cause, Counterexample | None]]] = {
            cause.general: (each.options, (cause, each))
            for cause, each in self.examples.items()
            if each.evidence == "possible" or (each.evidence == "latent" and cause in still_open)
        }
        for options, cause in self._open():
            if cause.kind in _FORKS:  # sampling has seen any other kind wherever it passed its mark
                wanted.setdefault(cause, (options, (cause, None)))
        # With just the cards that matter, play comes to a fork far sooner than it first did.
        return [each for cause, each in wanted.items() if not self.shown(cause)] + [
            (each.options, (cause, each))
            for cause, each in self.examples.items()
            if cause.kind in _FORKS and len(each.moves) > _LONG and not each.exact
        ]

    def searched(self, options: Options, cause: Cause) -> bool:
        """Whether it was looked for in every position within the model's bounds."""
        survey = self.surveys.get(options)
        key = EVERY_CARD if cause.kind == "dead" and not cause.rules else cause.general
        return survey is not None and survey.within_limits and key not in survey.unsettled

    def exhausted(self, options: Options, cause: Cause) -> bool:
        return self.searched(options, cause) and self.surveys[options].complete

    def answer(self, options: Options, cause: Cause) -> Answer | None:
        """For any printable card, where the game says what a card may be."""
        printable = self.game.printable is not None and (cause.kind != "dead" or bool(cause.rules))
        return self._answers.get((options, printable), {}).get(cause.general)

    def answer_for_own_cards(self, options: Options, cause: Cause) -> Answer | None:
        return self._answers.get((options, False), {}).get(cause.general)

    def never_ended(self) -> bool:
        """Whether a rule could end the game, and yet no sampled play came to an end."""
        own = self.surveys.get(self.versions[0])
        if own is None or own.within_limits or own.cut_short:
            return False
        return bool(own.moves) and NO_END in own.causes and not own.ended

    def only_sampled(self) -> set[Cause]:
        return {cause for _, cause in self._open()}

    def _open(self) -> Iterator[tuple[Options, Cause]]:
        for options in self.versions:
            for cause in self.questions(options):
                answers = self.answer(options, cause), self.answer_for_own_cards(options, cause)
                settled = options.open_settings or any(map(_settles, answers))
                if not (settled or self.shown(cause) or self.searched(options, cause)):
                    yield options, cause

    def maybe_dead(self) -> list[Cause]:
        """Nothing is dead for want of a setting, a reading or a rule that was left out."""
        options, surveys = self.game.options, self.surveys.values()
        if options.settings or options.assume or options.scope or self.unwritten:
            return []
        if not self.every_version or len(surveys) < len(self.versions):
            return []
        cards = self.card_use().never_used(self.game)
        mortal = {cause for survey in surveys for cause in survey.mortal}
        mortal -= {cause for survey in surveys for cause in survey.alive}
        answered = (each for answers in self._answers.values() for each in answers.items())
        possible = {cause for cause, answer in answered if answer.verdict == "may"}
        return sorted((mortal | set(map(dead_card, cards))) - possible)

    def card_use(self) -> CardUse:
        total = CardUse()
        for survey in self.surveys.values():
            total.add(survey.cards)
        return total

    def dead(self) -> list[Cause]:
        def never(options: Options, cause: Cause) -> bool:
            answer = self.answer(options, cause)
            searched = self.exhausted(options, cause) and (
                self.game.printable is None or not cause.rules
            )
            return searched or (answer is not None and answer.verdict == "never")

        return [c for c in self.maybe_dead() if all(never(each, c) for each in self.versions)]
