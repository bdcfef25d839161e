"""All that a check has learnt, over every version of the game, and what follows from it."""

from __future__ import annotations

from dataclasses import replace

from ...grammar.model import Game, Options
from ..search.faults.causes import ANY_CASCADE, NO_END, TODO, Cause
from .dead_cards import CardUse
from .leads import Lead
from .life import EVERY_CARD, dead_card
from .prove import Answer
from .survey import Survey

_SETTLED = ("never", "bounded")
_OTHER_SETTINGS = 4, 20  # times and plus: a play under other settings must be that much shorter


class Docket:
    def __init__(self, game: Game, versions: list[Options], every_version: bool) -> None:
        self.game, self.versions, self.every_version = game, versions, every_version
        self.surveys: dict[Options, Survey] = {}
        self.scopes: list[Survey] = []
        self.leads: dict[Cause, Lead] = {}
        self.usually_seen: set[Cause] = set()  # reached under the game's own options
        # By version, and by whether the answer is for any printable card.
        self._answers: dict[tuple[Options, bool], dict[Cause, Answer]] = {}
        self._pursued: set[Cause] = set()
        self.unwritten = [rule.name for rule in game.rules.values() if rule.todo]
        self.unwritten += [card.name for card in game.cards if card.todo]

    def add_survey(self, survey: Survey) -> None:
        for lead in survey.leads.values():
            self.add_lead(lead)
        known = self.surveys.setdefault(survey.options, survey)
        if known is not survey:
            known.alive |= survey.alive
            known.cards.add(survey.cards)
            known.limits |= {k: v for k, v in survey.limits.items() if not known.limits.get(k)}
            known.samples += survey.samples
            known.moves += survey.moves

    def add_answers(
        self,
        options: Options,
        answers: dict[Cause, Answer],
        plays: list[Lead],
        pursued: list[Cause],
    ) -> None:
        self._pursued.update(pursued)
        self._answers.setdefault((replace(options, blanks=0), bool(options.blanks)), {}).update(
            answers
        )
        for lead in plays:
            self.add_lead(lead)

    def add_lead(self, lead: Lead) -> None:
        if lead.clean and lead.options == self.versions[0]:
            self.usually_seen.add(lead.cause)
        known = self.leads.get(lead.cause)
        if known is None or self._rank(lead) < self._rank(known):
            self.leads[lead.cause] = lead

    def _rank(self, lead: Lead) -> tuple[int, ...]:
        *quality, _, cost = lead.rank
        own = self.game.options
        if lead.options.settings != own.settings:
            cost = _OTHER_SETTINGS[0] * cost + _OTHER_SETTINGS[1]
            # A fault in setup shows at once, and says the least about play.
            cost += _OTHER_SETTINGS[1] * (len(lead.moves) == 1)
        return *quality, lead.options.cards != own.cards, cost

    def shown(self, cause: Cause) -> bool:
        """Whether some play shows it, or for a general question, a case of it."""
        reached = (
            c for c, lead in self.leads.items() if lead.evidence == "reached" and not lead.todo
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
        if options == own:
            return causes + dead

        def proved(cause: Cause) -> bool:
            answer = self.answer(own, cause)
            return answer is not None and answer.verdict in _SETTLED

        # What was too hard under the usual settings will be no easier under these.
        usual = set(self.questions(own))
        new = [cause for cause in causes if cause not in usual]
        again = [c for c in causes if proved(c) and (printable or not self.exhausted(options, c))]
        return new + again + [c for c in dead if proved(c) or self.exhausted(own, c)]

    def worth_a_guess(self, options: Options) -> list[Cause]:
        """Faults that a move could show here, and that no steering has yet been tried for."""
        return [
            cause
            for cause in self.questions(options)
            if cause.kind != "endless" and cause not in self._pursued
            if not self.shown(cause) and not self.searched(options, cause)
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
        return self._answers.get((options, False), {}).get(cause)

    def only_sampled(self) -> set[Cause]:
        return {
            cause
            for options in self.versions
            for cause in self.questions(options)
            if not self.shown(cause) and not self.searched(options, cause)
            if (answer := self.answer(options, cause)) is None or answer.verdict not in _SETTLED
        }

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
