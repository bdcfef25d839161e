"""The situation that a question describes: who and what it speaks of, and what has been done.

Cards are chosen only when all that is said of them is known, so texts hold a token for each until
the end. Wherever the words leave something open the scene makes a `pick`; the same sentence is
then built again with the other options.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar

from ....grammar.model import Card
from ...ask.question import Asked, Possibly, Question, Value
from ...ask.verdict import YES, Reply
from ...positions.described import description, game_for
from ...positions.names import Names
from ..meaning import Cards, Count, Trait, UnclearError
from .misfits import misfits
from .overlaps import merge
from .samples import samples
from .survey import Survey, Test, survey_of
from .traits import fits, quoted

T = TypeVar("T")
_SPARE = 5

# way      any one will do: the first that works or, for "can", the first that gives a yes
# else     tried only if those before it make no question that can be asked
# instead  likewise, but not if one was answered and that answer doubted
# reading  all must give the same answer
# every    likewise, and each must make a question that can be asked
# sample   likewise, for the plain cards; the rest are exceptions to be noted
# also     each must give a yes; the first that does not is the answer
# rung     0, 1, 2 ... until the answer turns to no
PickKind = Literal["way", "else", "instead", "reading", "every", "sample", "also", "rung"]


@dataclass(frozen=True, slots=True)
class Pick:
    kind: PickKind
    labels: tuple[str, ...]
    plain: int


@dataclass(slots=True)
class Plan:
    question: Question
    picks: dict[str, Pick]
    checks: list[Question]  # each must be a yes or 1, or the scene is not what was described
    convert: Callable[[Reply], Reply] | None  # from the formal answer to the one that was asked
    doubted: tuple[Reply, ...]  # answers that would only show that the scene lacks something
    existential: bool = False  # one way that gives a yes will do
    only_yes: bool = False  # a no would say nothing of other situations


@dataclass(eq=False, slots=True)
class Figure:
    """A card, or several alike, that the question speaks of."""

    index: int
    name: str = ""
    traits: list[Trait] = field(default_factory=list)
    count: int = 1
    owner: str = ""
    zone: str = ""
    top: bool = False
    state: dict[str, int | str] = field(default_factory=dict)
    tests: list[Test] = field(default_factory=list)
    first_use: tuple[str, str] | None = None  # the zone and owner that the first move needs
    last_use: tuple[str, str] | None = None  # those that the question itself needs
    filler: bool = False  # not spoken of, but a move needs it
    other: bool = False  # "another": not the card that the move is made with
    aside: bool = False  # named only as a means or a cause, and so not what "it" is
    placed: bool = False  # by the position that came with the question
    spent: bool = False  # supplied for one move, which takes it away
    had: bool = False  # the question says that it is there
    counted: bool = False  # and how many such there are
    alone: bool = False  # and that there is no other
    indefinite: bool = False  # "a card", which "my card" does not refer back to
    twin: Figure | None = None  # another copy of that one or, for a filler, one like it
    card: Card | None = None

    @property
    def move(self) -> str:
        """Its token in a move or position."""
        return f"\0m{self.index}\0"

    @property
    def value(self) -> str:
        """Its token in an expression."""
        return f"\0v{self.index}\0"

    @property
    def kind(self) -> str:
        """Its token where any copy is meant."""
        return f"\0k{self.index}\0"

    @property
    def side(self) -> str:
        uses = (use[1] for use in (self.first_use, self.last_use) if use)
        return self.owner or next((owner for owner in uses if owner), "")

    @property
    def home(self) -> str:
        return self.zone or (self.first_use or self.last_use or ("", ""))[0]


class Scene:
    def __init__(self, survey: Survey, given: Sequence[str], choices: Mapping[str, int]) -> None:
        self.survey, self.game = survey, survey.game
        self.given = tuple(given)
        self.choices = choices
        self.picks: dict[str, Pick] = {}
        self.figures: list[Figure] = []
        self.facts: dict[str, int | str] = {}  # `Ann.gold` and the like
        self.presumed: dict[
            str, int | str
        ] = {}  # those that hold unless the question says otherwise
        self.invented: list[Figure] = []  # cards that the game lacks, and a deck may have
        self.emptied: list[tuple[str, str]] = []
        self.lacking: list[str] = []  # seats that are said to be without something
        self.absent: list[tuple[str, str, Cards]] = []  # a seat, a zone, and what is not there
        self.steps: list[str] = []
        self.settings: dict[str, int | str] = {}
        self.assumed: list[str] = []
        self.checks: list[tuple[str, int]] = []  # a condition, and how many steps come before it
        self.premises: list[Asked] = []  # likewise, of any kind, and before any step
        self.provided: list[str] = []  # only the ways of making the steps that meet these count
        self.dealt: list[Figure] = []  # the next cards off a pile, in order
        self.described: list[Card] = []
        self.existential = False
        self.only_yes = False
        self.from_setup = False
        self.default_zone = survey.field or survey.hand
        self.printed: list[tuple[Figure, set[str]]] = []  # columns that the answer is read from
        self.convert: Callable[[Reply], Reply] | None = None
        self.doubted: tuple[Reply, ...] = ()

    def pick(self, key: str, kind: PickKind, options: Sequence[T], labels: Sequence[str] = ()) -> T:
        if not options or self.choices.get(key, 0) >= len(options):
            raise UnclearError
        self.picks[key] = Pick(kind, tuple(labels or map(str, options)), len(options))
        return options[self.choices.get(key, 0)]

    def then(self, convert: Callable[[Reply], Reply]) -> None:
        """One more step from the formal answer to the one that was asked for."""
        if "rung" in self.picks:
            raise UnclearError
        before = self.convert
        self.convert = (lambda reply: convert(before(reply))) if before else convert

    def key(self, word: str) -> str:
        return f"{word} {sum(each.startswith(word + ' ') for each in self.picks)}"

    def state(self, name: str, value: int | str) -> None:
        if self.facts.setdefault(name, value) != value:
            raise UnclearError(f"the question gives two values for {name}")

    def set(self, name: str, value: int | str) -> None:
        if self.settings.setdefault(name, value) != value:
            raise UnclearError(f"the question gives two values for {name}")
        if value not in (choices := self.game.settings[name].choices):
            raise UnclearError(f"{name} goes from {choices[0]} to {choices[-1]}")
        self.game = game_for(self.game, f"set {name} = {value}")
        self.survey = survey_of(self.game)

    def forget(self) -> None:
        """For an answer that is read from a rule, and so needs no position."""
        for told in (self.figures, self.dealt, self.steps, self.facts, self.checks):
            told.clear()

    def add(self, **properties: Any) -> Figure:
        self.figures.append(Figure(len(self.figures), **properties))
        return self.figures[-1]

    def resting(self, figure: Figure) -> str:
        """Where it lies: where it is said or needed to be, or else where such a card would."""
        if figure.home or not self.survey.scattered:
            return figure.home or self.default_zone
        return self.survey.home(figure.traits, figure.name)

    def plan(self, asked: Asked, me: str) -> Plan:
        for figure in sorted(self.figures, key=self._turn_to_choose):
            self._choose(figure, me)
        merge(self, me)
        self.doubted += misfits(self, me)
        facts = [f"card {description(self.game, card)}" for card in self.described]
        facts += [
            fact for f in self.figures if f not in self.dealt for fact in self._placing(f, me)
        ]
        facts += self._stacked()
        facts += [f"{holder} has nothing{zone}" for holder, zone in self.emptied]
        if not self.given:
            flagged = {name.partition(".")[0] for name, value in self.facts.items() if value == YES}
            usual = {
                n: v
                for n, v in self.presumed.items()
                if v != YES or n.partition(".")[0] not in flagged
            }
            self.facts = {**usual, **self.facts}
        facts += [f"{name} = {value}" for name, value in self.facts.items()]
        if self.from_setup and (facts or self.given):
            raise UnclearError("the start of the game cannot be mixed with other facts")
        given = ("setup",) if self.from_setup else (*self.given, *facts)
        settings = tuple(sorted(self.settings.items()))
        question = Question(asked, given, tuple(self.steps), settings, (), tuple(self.assumed))
        question = self._written(question, me)
        checks = [
            replace(question, asked=Value(self._written(text, me)), after=question.after[:steps])
            for text, steps in self.checks
        ]
        checks += [
            replace(
                question,
                asked=self._written(each, me),
                after=question.after * isinstance(each, Possibly),
            )
            for each in self.premises
        ]
        rest = self.convert, self.doubted, self.existential, self.only_yes
        return Plan(question, self.picks, checks, *rest)

    def _stacked(self) -> list[str]:
        """Copies of the last lie under the dealt cards, so that no draw is left to chance."""
        cards = [figure.card for figure in self.dealt if figure.card]
        if not cards:
            return []
        texts = [self._name(c) if c.origin == "game" else description(self.game, c) for c in cards]
        texts += [f"{_SPARE} {self._name(cards[-1])}"] * bool(self.survey.automata)
        return [f"{self.dealt[0].zone} has {', '.join(texts)} on top"]

    def _turn_to_choose(self, figure: Figure) -> tuple[bool, ...]:
        alike = any(trait.kind == "like" for trait in figure.traits)
        return figure.twin is not None, alike, figure.filler, not figure.name

    def _choose(self, figure: Figure, me: str) -> None:
        traits = [self._settled(trait, figure, me) for trait in figure.traits]
        if figure.twin and figure.twin.card and figure.filler:
            values = figure.twin.card.values.items()
            enums = [n for n, c in self.game.columns.items() if c.type.form == "enum"]
            traits = [
                Trait("column", n, v)
                for n, v in values
                if n in enums and n != self.survey.sort and isinstance(v, str)
            ]
        elif figure.twin:
            figure.card = figure.twin.card
            return
        if figure.name:
            figure.card = next(card for card in self.game.cards if card.name == figure.name)
            if not all(fits(self.survey, trait, figure.card) for trait in traits):
                raise UnclearError(f"{figure.name} is not as the question describes it")
            return
        zone = figure.home or self.survey.field
        taken = [other.card.name for other in self.figures if other.card]
        plain, marked = samples(self.survey, traits, figure.tests, taken, zone)
        key, cards = f"card {figure.index}", plain + marked
        if figure.filler:
            # One card's keyword may call for another's, so then any card that would do is tried.
            own = [f for f in self.figures if not f.filler and (f.side or me) == me]
            others = [each.card for each in own if each.card]
            special = any(any(self.survey.marks(each)) for each in others) and not self.steps
            cards = plain[:1] if figure.twin else cards if special else plain
            if special and not figure.twin:
                cards = cards + [each for each in others if each not in cards]
        kind: PickKind = "way" if figure.filler or self.existential else "sample"
        card = self.pick(key, kind, cards, [c.name for c in cards])
        self.picks[key] = replace(self.picks[key], plain=len(plain))
        if card.origin == "described" and card.name in taken:
            card = replace(card, name=f"{card.name} {figure.index + 1}")
        figure.card = card
        if not figure.filler:
            rest = [each.name for each in plain if each.name != card.name]
            tried = f" (also tried: {'; '.join(rest)})" * bool(rest)
            self.assumed.append(f"{card.name} stands for any such card{tried}")

    def _settled(self, trait: Trait, figure: Figure, me: str) -> Trait:
        """ "Of the same colour" is the colour of the one other card that is spoken of."""
        if trait.kind != "like":
            return trait
        others = [f.card for f in self.figures if f.card and f is not figure and not f.filler]
        others = others or [f.card for f in self.figures if f.card and f is not figure]
        values = {card.values.get(trait.name) for card in others}
        if len(values) != 1 or not isinstance(value := values.pop(), str | int):
            raise UnclearError
        return Trait(
            "column", trait.name, value if isinstance(value, str) else Count(value), trait.negated
        )

    def _placing(self, figure: Figure, me: str) -> list[str]:
        card, owner = figure.card, figure.side or me
        assert card is not None
        name = self.resting(figure)
        if (
            not figure.home
            and name == self.survey.field
            and figure.name
            and self.survey.hand
            and not self.survey.lasts(card)
        ):
            name = self.survey.hand
        if figure.state and not figure.zone and not figure.first_use and self.survey.field:
            name = self.survey.field
        if figure in self.invented:
            return [f"card {description(self.game, card)}"]
        if figure.placed or (name == "box" and card.origin == "game") or not name:
            if figure.state or not (figure.placed or card.origin == "game"):
                raise UnclearError
            return []
        zone = self.game.zones[self.default_zone if name == "box" else name]
        if figure.state and zone.form != "field":
            raise UnclearError
        text = self._name(card) if card.origin == "game" else description(self.game, card)
        states = [
            n if v == "yes" else f"not {n}" if v == "no" else f"{n} {v}"
            for n, v in figure.state.items()
        ]
        text = f"{figure.count} " * (figure.count > 1) + text
        text += f" ({', '.join(states)})" * bool(states) + " on top" * figure.top
        if zone.holder.form == "game":
            return [f"{zone.name} has {text}"]
        if figure.top:
            return [f"{owner}.{zone.name} has {text}"]
        return [f"{owner} has {text} in {zone.name}"]

    def _name(self, card: Card) -> str:
        return Names(self.game).card(card.kind) if card.origin == "game" else card.name

    def _written(self, value: Any, me: str) -> Any:
        if isinstance(value, str):
            return re.sub(r"\0(\w)(\d+)\0", lambda m: self._token(m[1], int(m[2]), me), value)
        if isinstance(value, tuple):
            return tuple(self._written(each, me) for each in value)
        if is_dataclass(value) and not isinstance(value, type):
            parts = (f.name for f in fields(value) if f.compare)
            return replace(value, **{n: self._written(getattr(value, n), me) for n in parts})
        return value

    def _token(self, form: str, index: int, me: str) -> str:
        """The form `o` is for an event, whose card could otherwise be a copy in any zone."""
        figure = self.figures[index]
        card, owner = figure.card, figure.side or me
        assert card is not None
        name = self._name(card)
        if form not in "mo" and not re.fullmatch(r"[A-Z]\w*", name):
            name = quoted(card.name)
        rivals = [
            other.side or me
            for other in self.figures
            if other.card and other.card.name == card.name and other.home != "box"
        ]
        rivals += [s for s in self.game.seats if card in self.survey.residents(s)]
        shared = any(each != owner for each in rivals) and figure.home != "box"
        zone = self.game.zones.get(figure.home)
        # Else the move would be made with some other copy, which is taken for granted.
        shared |= (
            form == "m"
            and bool(figure.owner and figure.last_use and figure.last_use[1] not in ("", owner))
            and zone is not None
            and zone.holder.form == "player"
        )
        shared |= (
            form == "o" and zone is not None and zone.holder.form == "player" and not figure.placed
        )
        return f"{owner}'s {name}" if shared and form != "k" else name
