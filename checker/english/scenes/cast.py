"""Which seat or card each phrase of a question is about."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..meaning import (
    ANY,
    PRINTED,
    Cards,
    Clause,
    Count,
    Place,
    Pronoun,
    Seat,
    Several,
    Sorts,
    Trait,
    UnclearError,
)
from ..parsing.words import ORDINALS
from .scene import Figure, Scene
from .traits import fits

_MOST_COPIES = 99


class Cast:
    """`tell` takes in a clause that is said of a seat or card: "who has ...", "that I played"."""

    def __init__(self, scene: Scene, tell: Callable[[Clause, Any], None]) -> None:
        self.scene, self._tell = scene, tell
        self.place_in_order = scene.choices.get("me", 0)
        self.seats_named: list[str] = []
        self.covered: list[tuple[Figure, Figure]] = []  # a card, and "the one under it"
        self._anyone = ""
        self._said_he = False  # of a seat

    @property
    def me(self) -> str:
        return self._numbered(self.place_in_order + 1)

    def _numbered(self, place: int) -> str:
        scene = self.scene
        if place > scene.game.players:
            if "players" in scene.settings or "players" not in scene.game.settings:
                raise UnclearError(f"there is no player {place}")
            scene.set("players", place)
        return scene.game.seats[place - 1]

    def seats(self) -> tuple[str, ...]:
        return self.scene.game.seats

    def opponent(self, of: str = "", foe: bool = True) -> str:
        of = of or self.me
        for seat in self.seats():
            if seat != of and self.scene.survey.opposes(of, seat) == foe:
                return seat
        if not foe and "team" not in self.scene.picks:
            return self._in_teams(of)
        raise UnclearError(f"with these settings there is no {'opponent' if foe else 'teammate'}")

    def _in_teams(self, of: str) -> str:
        """A teammate takes for granted some setting under which there are teams."""
        scene = self.scene
        named = [(n, c) for n, s in scene.game.settings.items() for c in s.choices if c != s.value]
        modes = [(n, c) for n, c in named if isinstance(c, str) and n not in scene.settings]
        if mode := scene.pick("team", "else", modes or [()]):
            scene.set(*mode)
        if "players" in scene.game.settings and "players" not in scene.settings:
            scene.set("players", min(4, int(scene.game.settings["players"].choices[-1])))
        return self.opponent(of, foe=False)

    def any_player_may_ask(self) -> None:
        """ "I" may be first or second to play, unless the question says which."""
        scene = self.scene
        if "order" not in scene.picks and self.me in self.seats_named:
            places = ORDINALS[: min(2, scene.game.players)]
            scene.pick("me", "reading", places, [f"the {each} player" for each in places])

    def is_seat(self, thing: Any) -> bool:
        if isinstance(thing, Pronoun) and thing.word not in ("it", "subject", "both"):
            if thing.word == "owner":
                return True
            others = [seat for seat in self.seats_named if seat != self.me]
            named = [
                f for f in self.scene.figures if (f.name and not f.top) or thing.word == "they"
            ]
            return bool(others or self._anyone) or not named
        return isinstance(thing, Seat | str)

    def is_automaton(self, thing: Any) -> bool:
        """Whether it is a seat whose whole turn the rules play."""
        automata = self.scene.survey.automata
        if not automata or not self.scene.survey.dealing() or not self.is_seat(thing):
            return False
        return thing in (Pronoun("he"), *map(Seat, automata), *automata)

    def may_be_card(self, thing: Any) -> bool:
        """ "Him" may be a card that has been named, where a card is called for."""
        named = any(each.name and not each.top for each in self.scene.figures)
        return not self.is_seat(thing) or (thing == Pronoun("he") and named and not self._said_he)

    def seat(self, thing: Any, prefer: str = "") -> str:
        if isinstance(thing, str):
            return thing
        if isinstance(thing, Pronoun):
            return self._he(thing)
        if not isinstance(thing, Seat) or thing.who == "who":
            raise UnclearError
        name = self._who(thing.who, prefer)
        self.seats_named.append(name)
        for trait in thing.traits:
            self.describe_seat(name, trait)
        for clause in thing.clauses:
            self._tell(clause, name)
        return name

    def _who(self, who: str | int, prefer: str) -> str:
        if isinstance(who, int):
            self.scene.pick("order", "way", [who])
            return self._numbered(who)
        if who == "each" and not prefer and self.scene.game.players > 1:
            return self.scene.pick("each seat", "every", self.seats()[:2])
        if who in ("any", "each"):
            if not self._anyone or (prefer and prefer != self._anyone):
                spoken = self.me in self.seats_named
                self._anyone = prefer or (self.opponent() if spoken else self.me)
            return self._anyone
        if who == "other":
            return next(seat for seat in self.seats() if seat != self.me)
        if who in ("opponent", "teammate"):
            return self.opponent(foe=who == "opponent")
        return self.me if who == "me" else who

    def _he(self, pronoun: Pronoun) -> str:
        if pronoun.word in ("it", "owner"):
            return self.figure(Pronoun("it")).side or self.me
        self._said_he |= pronoun.word == "he"
        others = list(dict.fromkeys(seat for seat in self.seats_named if seat != self.me))
        owners = [f.side for f in self.scene.figures if f.side not in ("", self.me)]
        if len(others) > 1:
            return self.scene.pick(self.scene.key("he"), "reading", others)
        self.seats_named.append(name := (others or owners or [self._anyone or self.opponent()])[0])
        return name

    def describe_seat(self, seat: str, trait: Trait) -> None:
        if trait.kind == "player":
            self.scene.state(f"{seat}.{trait.name}", "no" if trait.negated else "yes")
        elif trait.kind == "term":
            self.scene.checks.append((f"{'not ' * trait.negated}{trait.name}({seat})", 0))
        else:
            raise UnclearError

    def zone(self, place: Place, owner: str = "") -> tuple[str, str]:
        """The zone's name, and its holder: empty for the game, or where nobody is named."""
        if place.zone not in self.scene.game.zones or place.holding or place.full or place.size:
            raise UnclearError
        own = self.scene.game.zones[place.zone].holder.form == "player"
        holder = self.seat(place.owner) if place.owner else owner
        return place.zone, holder if own else ""

    def figures(self, thing: Any, owner: str = "", apart: Sequence[Figure] = ()) -> list[Figure]:
        """ "It" is none of those `apart`, which the same clause names."""
        if thing == Pronoun("it") and apart:
            spoken = [f for f in self.scene.figures if not f.filler and f not in apart]
            return [self._one_of(spoken)]
        if thing in (Pronoun("both"), Pronoun("they")):
            spoken = [each for each in self.scene.figures if not each.filler]
            if thing.word == "both" and sum(each.count for each in spoken) != 2:
                raise UnclearError
            return spoken or [self.figure(thing)]
        if isinstance(thing, Sorts):
            return self._sorts(thing, owner)
        if isinstance(thing, Several):
            if thing.either:
                raise UnclearError
            place = next((each.place for each in thing.things[-1:]), None)
            listed = [replace(each, place=each.place or place) for each in thing.things]
            return [self.figure(each, owner, fresh=True) for each in listed]
        if isinstance(thing, Cards) and not thing.name and self._known(thing, "", "") in apart:
            return [self.figure(thing, owner, fresh=True)]
        return [self.figure(thing, owner)]

    def _sorts(self, sorts: Sorts, owner: str) -> list[Figure]:
        values = self.scene.game.columns[sorts.column].type.values
        count = sorts.count.value if sorts.count else len(values)
        if not count or count > len(values):
            raise UnclearError
        each = (
            Cards(traits=(Trait("column", sorts.column, v),), place=sorts.place)
            for v in values[:count]
        )
        return [self.figure(cards, owner, fresh=True) for cards in each]

    def figure(self, thing: Any, owner: str = "", fresh: bool = False) -> Figure:
        scene = self.scene
        if isinstance(thing, Figure):
            return thing
        if isinstance(thing, Pronoun):
            spoken = [each for each in scene.figures if not each.filler]
            spoken = spoken[:1] if thing.word == "subject" else spoken
            if thing.word in ("it", "he"):
                spoken = [each for each in spoken if each.count == 1 and not each.aside] or spoken
                spoken = [each for each in spoken if each.name and thing.word == "he"] or spoken
            return self._one_of(spoken)
        if (
            not isinstance(thing, Cards)
            or thing.rank
            or thing.article in ("which", "every", "each", "different")
            or thing.place == Place("")
        ):
            raise UnclearError
        count = thing.count or Count(1)
        if not count.value or count.value > _MOST_COPIES or (thing.place and thing.place.at_start):
            raise UnclearError
        owner = self.seat(thing.owner) if thing.owner else owner
        zone, holder = self.zone(thing.place, owner) if thing.place else ("", "")
        if thing.only:
            self.residents_are(thing.traits, holder or owner or self.me)
        self.scene.lacking += [holder or owner or self.me] * bool(thing.sole or thing.only)
        if len(thing.sole) == 1:
            self.residents_are((replace(thing.sole[0], negated=True),), holder or owner or self.me)
        owner = holder or owner
        figure = None if fresh else self._known(thing, owner, zone)
        if thing.article == "one" and len(scene.figures) == 2 and scene.figures[0].other:
            figure = scene.figures[1]  # "a second ... while I have one"
        if figure is None and thing.every:
            count = Count(self.scene.pick(self.scene.key("all"), "reading", [1, 2], ["one", "two"]))
        figure = figure or self._new(thing, count.value or 1)
        figure.owner, figure.zone = owner or figure.owner, zone or figure.zone
        figure.alone |= thing.alone
        for trait in thing.traits:
            self.describe(figure, trait)
        for clause in thing.clauses:
            self._tell(clause, figure)
        return figure

    def residents_are(self, traits: tuple[Trait, ...], owner: str) -> None:
        """What is said of all that a player has holds of the cards that setup gave them."""
        survey = self.scene.survey
        if any(trait.name == survey.sort for trait in traits):
            return  # "only ships" does not deny a card that every player has
        for card in survey.residents(owner):
            own = Trait("column", survey.sort, str(card.values[survey.sort]))
            self.scene.add(traits=[own, *traits], owner=owner, zone=survey.field, aside=True)

    def _one_of(self, spoken: Sequence[Figure]) -> Figure:
        labels = [f.name or f"the {ORDINALS[min(n, 9)]} card" for n, f in enumerate(spoken)]
        return self.scene.pick(
            self.scene.key("it"), "reading", spoken, [f"`it` is {each}" for each in labels]
        )

    def _known(self, cards: Cards, owner: str, zone: str) -> Figure | None:
        definite = (
            cards.article in ("the", "same") or cards.owner or (cards.name and not cards.article)
        )
        if (
            not definite
            or cards.article == "another"
            or cards.count
            or (cards.sole and cards.place)
        ):
            return None
        for figure in reversed(self.scene.figures):
            same = figure.name == cards.name and set(cards.traits) <= set(figure.traits)
            if figure.name and not cards.name:
                card = next(c for c in self.scene.game.cards if c.name == figure.name)
                printed = [trait for trait in cards.traits if trait.kind in PRINTED]
                same = not cards.owner and all(fits(self.scene.survey, t, card) for t in printed)
            if figure.indefinite and figure.last_use and cards.owner and not cards.name:
                continue
            if same and not figure.filler and (not owner or figure.side in ("", owner)):
                if zone and figure.home not in ("", zone):
                    raise UnclearError("say `another` if that is a second copy of the card")
                return figure
        return None

    def _new(self, cards: Cards, count: int) -> Figure:
        scene = self.scene
        name = cards.name or self._in_given(cards)
        earlier = [each for each in scene.figures if not each.filler]
        figure = scene.add(name=name, count=count)
        if cards.article == "under":
            self.covered.append((self._one_of(earlier), figure))
        figure.other = cards.article == "another"
        figure.indefinite = cards.article in ("a", "another")
        figure.placed = bool(name) and cards.article != "another" and self._is_given(name)
        if cards.article == "one":
            if len(earlier) != 1 or earlier[0].name:
                raise UnclearError
            figure.traits = list(earlier[0].traits)
        elif cards.copies and not name and not cards.traits and earlier:
            figure.twin = earlier[-1]
        elif cards.article == "another" and not name and not cards.traits and len(earlier) == 1:
            figure.tests = earlier[0].tests
        return figure

    def _is_given(self, name: str) -> bool:
        pattern = rf"(?<!\w){re.escape(name)}s?(?!\w)"
        return any(re.search(pattern, text) for text in self.scene.given)

    def _in_given(self, cards: Cards) -> str:
        """ "The blue card" is the one in the position that came with the question, if any."""
        if not self.scene.given or not (cards.article == "the" or cards.owner):
            return ""
        printed = [trait for trait in cards.traits if trait.kind in ("column", "member")]
        names = [
            card.name
            for card in self.scene.game.cards
            if self._is_given(card.name) and all(fits(self.scene.survey, t, card) for t in printed)
        ]
        return self.scene.pick(self.scene.key("given"), "reading", names) if names else ""

    def describe(self, figure: Figure, trait: Trait) -> None:
        survey = self.scene.survey
        column = survey.game.columns.get(trait.name) if trait.kind == "column" else None
        if column and isinstance(trait.value, Count) and column.type.form != "number":
            if trait.value not in (ANY, Count(0)):
                raise UnclearError
            trait = Trait("filled", trait.name, True, trait.negated == (trait.value == ANY))
        if trait.kind == "state":
            value = trait.value
            if isinstance(value, Count):
                if trait.negated and value.compare != ">=":
                    raise UnclearError
                figure.state[trait.name] = 0 if trait.negated else value.value or 0
            else:
                figure.state[trait.name] = "no" if trait.negated else "yes"
        elif trait.kind == "term" and not self._printed(trait):
            self.bring_about(figure, trait)
        elif trait.kind in (*PRINTED, "says", "text", "term", "like"):
            if trait not in figure.traits:
                figure.traits.append(trait)
        else:
            raise UnclearError
        if figure.state and not survey.field and not survey.scattered:
            raise UnclearError

    def _printed(self, trait: Trait) -> bool:
        survey = self.scene.survey
        known = all(survey.printed(trait.name, card) is not None for card in survey.cards)
        return known and trait.value is True

    def bring_about(self, figure: Figure, trait: Trait) -> None:
        """A term is made true by trying each single change to the card's state."""
        scene = self.scene
        changes: list[dict[str, int | str]] = [{}]
        for each in scene.survey.states():
            if each.type.form == "flag":
                changes.append({each.name: "yes"})
            elif each.type.form == "number":
                changes += [{each.name: n} for n in range(1, min(each.type.high, 10) + 1)]
        figure.state.update(scene.pick(scene.key("state"), "way", changes))
        test = f"{trait.name}({figure.value})"
        if isinstance(trait.value, Count):
            test += f" {trait.value.compare} {trait.value.value}"
        scene.checks.append((f"not ({test})" if trait.negated else test, 0))
