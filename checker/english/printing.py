"""A typed question in English: as the question that reads back as it, or stated with its answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..explain.english import ends_in_s, listed, ordinal, spaced, with_article, with_s
from .meaning import (
    ALLY,
    ASKED,
    IN_PLAY,
    ME,
    OPPONENT,
    Card,
    Clause,
    Place,
    Player,
    Query,
    Thing,
    Trait,
)
from .placing import DESCRIPTIONS
from .roles import actor_of, implied_owner, is_card, parameters
from .vocabulary import Vocabulary
from .wordings import UNIT, Wording
from .words import Symbols, expansions, inflected, is_word, singular, spellings

_TIMES = {
    "turn ends": "the turn ends",
    "next turn": "{my} next turn starts",
    "first turn": "it is {my} first turn",
    "through": "the {name} is played",
}


@dataclass(frozen=True, slots=True)
class _Parts:
    """A clause, ready to be put in any order."""

    subject: str
    person: str  # "I", "you", "one" or "many"
    verb: str  # in the base form; empty for a noun, which is the subject
    rest: str
    modal: str
    unit: str
    denied: bool

    def stated(self, modal: str = "", denied: bool = False, past: bool = False) -> str:
        verb, *particles = self.verb.split()
        modal, denied = modal or self.modal, denied != self.denied
        if modal:
            refusal = {"can": "cannot", "must": "need not"}.get(modal, f"{modal} never")
            words = [refusal if denied else modal, verb]
        elif past and verb != "be":
            words = [
                self._present("have"),
                *["not"] * denied,
                _first(inflected(verb, "participle")),
            ]
        elif verb == "be":
            was = "was" if self.person in ("I", "one") else "were"
            words = [was if past else self._present("be"), *["not"] * denied]
        else:
            words = [self._present("do"), "not", verb] if denied else [self._present(verb)]
        return _joined(self.subject, *words, *particles, self.rest)

    def inverted(self, modal: str = "") -> str:
        if modal := modal or self.modal:
            return _joined(modal, self.subject, self.verb, self.rest)
        if self.verb == "be":
            return _joined(self._present("be"), self.subject, self.rest)
        return _joined(self._present("do"), self.subject, self.verb, self.rest)

    def _present(self, verb: str) -> str:
        if verb == "be":
            return {"I": "am", "one": "is"}.get(self.person, "are")
        return with_s(verb) if self.person == "one" else verb


class Printer:
    """Prints one query. It remembers the cards that it has named, so it is used once."""

    def __init__(self, vocabulary: Vocabulary, query: Query, speaker: str = "I") -> None:
        self._vocabulary, self._game, self._query = vocabulary, vocabulary.game, query
        self._speaker, self._my = speaker, "my" if speaker == "I" else "your"
        self._named: list[Card] = []

    def question(self) -> str:
        query, condition = self._query, self._condition()
        return f"{condition}{self._asked(query)}?"

    def statement(self, answer: str, affirmed: bool = True) -> str:
        """`answer` fills the gap; a yes or no is `affirmed`."""
        query, condition = self._query, self._condition()
        acted = any(each.kind == "action" for each in query.told[-1:]) or (
            any(each.kind == "action" for each in query.told)
            and not any(each.kind in _TIMES for each in query.told)
        )
        movers = {each["me"] for each in query.clauses if each.kind == "action"}
        same_turn = " in the same turn" * (
            acted and len(movers) < 2 and query.form in ("can", "must")
        )
        is_lasting = query.clause and query.clause.kind == "lasts" and not query.told
        later = " between turns" * bool(is_lasting)
        return condition + self._stated(query, answer, not affirmed) + same_turn + later

    def _condition(self) -> str:
        told = [self._told(each) for each in self._query.told]
        return f"if {listed(told)}, " if told else ""

    def _told(self, clause: Clause) -> str:
        value = clause["value"]
        if clause.kind == "setting":
            return f"the game is {self._setting(clause)}"
        if clause.kind == "phase":
            return f"it is the {spaced(clause.name).removesuffix(' phase')} phase"
        if clause.kind == "seat" and isinstance(value, int):
            return replace(self._parts(clause.having(value=None)), rest=ordinal(value)).stated()
        asked = self._query.clause
        if (
            clause.kind == "next turn"
            and asked
            and asked.is_deed
            and actor_of(self._game, asked) != ME
        ):
            return "the next turn starts"
        if clause.kind in _TIMES:
            return _TIMES[clause.kind].format(my=self._my, name=spaced(clause.name))
        return self._sentence(clause, "").stated(past=clause.past and clause.is_deed)

    def _setting(self, clause: Clause) -> str:
        value = clause["value"]
        return (
            f"for {value} players" if clause.name == "players" else f"in {spaced(str(value))} mode"
        )

    def _sentence(self, clause: Clause, answer: str, modal: str | None = "") -> _Parts:
        parts = self._parts(clause, answer, modal)
        value = answer if clause["value"] is ASKED else clause["value"]
        return parts if parts.verb else replace(parts, verb="be", rest=str(value))

    def _asked(self, query: Query) -> str:
        clause, form = query.clause, query.form
        if clause is None:
            fixed = {"what can be done": "what can I do", "who starts": "who goes first"}
            return f"what does {spaced(query.name)} do" if query.name else fixed.get(form, form)
        if special := self._special(clause, "", None):
            return special
        if clause.kind == "setting":
            return f"can {clause['value']} players play"
        if clause.kind in DESCRIPTIONS and clause["value"] is ASKED:
            return f"how many {self._counted(clause, '', asking=True)}"
        if form in ("amount", "most"):
            parts = self._parts(clause, "", None if form == "amount" else "")
            if not parts.verb:
                return f"what is {parts.subject}"
            how = "how many" if parts.unit.endswith("s") else "how much"
            return _joined(how, parts.unit, parts.inverted("can" * (form == "most")))
        if form == "first":
            return self._order(clause, "must {first} be {done} before {second}")
        parts = self._sentence(clause, "", self._modal(clause))
        match form:
            case "chance":
                return f"what is the chance that {parts.stated()}"
            case "ever":
                return replace(parts, subject=f"{parts.subject} ever").inverted("can")
            case "how often":
                return f"how many times {parts.inverted('can')} in a turn"
            case "needed":
                return (
                    f"how much {spaced(query.name)} do I need to {parts.verb} {parts.rest}".strip()
                )
        return parts.inverted("" if form == "whether" else form)

    def _stated(self, query: Query, answer: str, denied: bool) -> str:
        clause, form = query.clause, query.form
        if clause is None:
            fixed = {"who starts": f"{answer} goes first", "what happens": "this happens"}
            return fixed.get(form, f"{self._speaker} can do this")
        if special := self._special(clause, answer, denied):
            return special
        if clause.kind == "setting":
            fewest, *more = self._game.settings["players"].choices
            span = f"{fewest} to {more[-1]}" if more else fewest
            said = f"{clause['value']} players can{'not' * denied} play"
            return said + f" by these rules, which are written for {span}" * denied
        if clause.kind in DESCRIPTIONS and clause["value"] is ASKED:
            return self._counted(clause, answer, asking=False)
        if form == "first":
            modal = "need not" if denied else "must"
            return self._order(clause, f"{{first}} {modal} be {{done}} before {{second}}")
        at_most = "at most " * (form == "most")
        parts = self._sentence(
            clause, at_most + answer, None if form == "amount" else self._modal(clause)
        )
        match form:
            case "chance":
                return f"the chance that {parts.stated()} is {answer}"
            case "ever":
                return parts.stated("can at some point" if not denied else "can", False).replace(
                    " can ", " can never " if denied else " can ", 1
                )
            case "how often":
                times = {"1": "once", "2": "twice"}.get(answer, f"{answer} times")
                return f"{parts.stated('can')} {times} in a turn"
            case "needed":
                return _joined(f"you need {answer} {spaced(query.name)} to", parts.verb, parts.rest)
        return parts.stated({"most": "can", "can": "can", "must": "must"}.get(form, ""), denied)

    def _special(self, clause: Clause, answer: str, denied: bool | None) -> str:
        """The shapes that no wording has. With no `denied`, the question."""
        card, me, asking, no = clause["c"], self._speaker, denied is None, "not " * bool(denied)
        if clause.kind == "sooner":
            first, second = spaced(clause.name), spaced(str(clause["other"]))
            return (
                f"is {first} used before {second}"
                if asking
                else f"{first} is {no}used before {second}"
            )
        if clause.kind == "cap" and clause["value"] is ASKED and not asking:
            return f"{me} can have at most {answer} {spaced(clause.name)}"
        if (
            (self._query.form, clause.kind) == ("can", "term")
            and isinstance(clause["value"], int)
            and not asking
        ):
            return (
                f"{clause['value']} is {'over' if denied else 'within'} the {spaced(clause.name)}"
            )
        if clause.kind == "pays" and not asking:
            return (
                f"{me} pay {f'in {spaced(clause.name)}' if denied == clause.denied else 'nothing'}"
            )
        if self._query.form == "requires" and isinstance(needed := clause["before"], Card):
            thing, deed = (
                self._card(needed, clause, "before"),
                self._parts(clause.having(before=None)),
            )
            lead = f"do {me}" if asking else f"{me} do not" if denied else me
            return _joined(lead, "need", thing, "to", deed.verb, deed.rest)
        if clause.kind != "dealt" or not isinstance(card, Card):
            return ""
        if clause["value"] is ASKED:
            copies = "copy" if answer == "1" else "copies"
            cards = (
                f"{copies} of {card.name}" if card.name else self.description(card, answer != "1")
            )
            owner, pile = card.owner or ME, self._game.zones.get("deck")
            deck = ", deck included" * bool(pile and pile.holder.form == "player")
            who = _Parts(
                self.player(owner), me if owner == ME else "one", "start", "with", "", "", False
            )
            return (
                f"how many {cards} {who.inverted()}"
                if asking
                else f"{who.stated()} {answer} {cards} in all{deck}"
            )
        thing = card.name or with_article(self.description(card))
        where = f"in {self._place(Place(card.zone, card.owner))}"
        return f"does {thing} start {where}" if asking else f"{thing} does {no}start {where}"

    def _modal(self, clause: Clause) -> str:
        form = self._query.form
        return form if form in ("can", "must") and not clause.is_deed else ""

    def _order(self, clause: Clause, template: str) -> str:
        before = clause["before"]
        assert isinstance(before, Card)
        first, clause = self._card(before, clause, "before"), clause.having(before=None)
        slot, second = next((s, c) for s, c in clause.arguments if isinstance(c, Card))
        verb = self._vocabulary.wordings_for(clause)[0].verbs[0]
        done = _first(inflected(verb, "participle"))
        return template.format(first=first, done=done, second=self._card(second, clause, slot))

    def _counted(self, clause: Clause, answer: str, asking: bool) -> str:
        card = clause["c"]
        assert isinstance(card, Card)
        copies = "copy" if answer == "1" else "copies"
        cards = f"{copies} of {card.name}" if card.name else self.description(card, answer != "1")
        if clause.kind == "group":
            inside = f"in {with_article(spaced(clause.name) or 'deck')}"
            # A deck may have all the copies of every such card, and that is no rule's limit.
            inside += ", of the cards that the game has" * (
                not (asking or clause.name or card.name)
            )
            return f"{'' if asking else f'at most {answer} '}{cards} can be {inside}"
        where = self._place(Place(card.zone, card.owner)) if card.zone else "the game"
        where = where if where == IN_PLAY else f"in {where}"
        if clause.kind == "room":
            said = f"{cards} can I" if asking else f"you can have at most {answer} {cards}"
            return f"{said}{' have' * asking} {where}"
        if asking:
            return f"{cards} are {where}"
        zone = self._game.zones.get(card.zone)
        early = " before the deal" if zone and zone.shuffled else " at the start" * bool(zone)
        done = any(each.is_deed or each.kind in ("has", *_TIMES) for each in self._query.told)
        verb = "is" if answer == "1" else "are"
        return f"there {verb} {answer} {cards} {where}{'' if done else early}"

    def _parts(self, clause: Clause, answer: str = "", modal: str | None = "") -> _Parts:
        """With an empty `answer`, a gap is left out. A `modal` of None allows any."""
        if (
            clause.kind == "event"
            and self._is_asked(clause)
            and self._query.form in ("whether", "must")
        ):
            left = (
                p.name for p in parameters(self._game, clause) if is_card(p) and not clause[p.name]
            )
            clause = clause.having(**{slot: Card(number=-1) for slot in left})
        if clause["user"]:  # no more is shown than that the two can go together
            clause = clause.having(user=None, beside=clause["user"])
        wording, subject, rest, clause = self._wording(clause, modal)
        gap = next((f"{{{slot}}}" for slot, thing in clause.arguments if thing is ASKED), "")
        unit = " ".join(map(_first, expansions(wording.unit)[0]))
        if gap and not answer:
            rest = tuple(each for each in rest if each not in (gap, UNIT))
        if "1" in (answer.removeprefix("at most "), str(clause[wording.counted])):
            unit = singular(unit)
        texts: dict[str, str] = {UNIT: unit, gap: answer}
        first = clause[subject[0][1:-1]] if len(subject) == 1 else None
        person = "many" if isinstance(first, tuple) or getattr(first, "count", 1) != 1 else "one"
        said = self._row(subject, clause, texts, True), self._row(rest, clause, texts, False)
        person = "many" if first is None and ends_in_s(_head(said[0])) else person
        verb = "".join(wording.verbs[:1])
        denied = clause.denied != wording.clause.denied
        person = self._speaker if first == ME else person
        return _Parts(said[not verb], person, verb, said[1], wording.modal, unit, denied)

    def _wording(
        self, clause: Clause, modal: str | None
    ) -> tuple[Wording, Symbols, Symbols, Clause]:
        """The first that has just the clause's slots, or else the one that leaves out least."""
        actor, unsaid = actor_of(self._game, clause), clause.having(me=None)
        may_add = {"me"} if actor_of(self._game, unsaid) == actor else set()
        given = {slot for slot, _ in clause.arguments} - may_add

        described = [s for s, thing in clause.arguments if isinstance(thing, Card) and thing.traits]

        def misfit(row: tuple[Wording, Symbols, Symbols]) -> tuple[int, ...]:
            wording, used = row[0], set(_slots(row[1] + row[2]))
            used |= set() if wording.verbs else {"value"}
            is_done = clause.kind == "action" or (
                clause.is_deed and self._query.form in ("can", "needed")
            )
            is_passive = is_done and wording.verbs == ("be",)
            return (
                len(used - given - may_add),
                modal is not None and wording.modal != modal,
                len(given - used),
                not wording.sorts,
                any(f"{{{slot}'s}}" in row[1] + row[2] for slot in described),
                is_passive,
                wording.clause.denied != clause.denied
                and (wording.clause.denied or self._is_asked(clause)),
            )

        card = clause["c"]
        if clause.kind == "room" and isinstance(card, Card):
            clause = replace(clause, name=card.zone * (card.zone != IN_PLAY))
        wording, subject, rest = min(self._rows(clause), key=misfit)
        return (
            wording,
            subject,
            rest,
            clause.having(me=actor) if "{me}" in subject + rest else unsaid,
        )

    def _is_asked(self, clause: Clause) -> bool:
        return clause == self._query.clause

    def _rows(self, clause: Clause) -> Iterator[tuple[Wording, Symbols, Symbols]]:
        for wording in self._vocabulary.wordings_for(clause):
            for subject in _by_slots(wording.subject):
                for rest in _by_slots(wording.rest):
                    yield wording, subject, rest
        slots = tuple(f"{{{slot}}}" for slot, _ in clause.arguments if slot not in ("me", "value"))
        named = Wording(clause, {}, "", ("apply",), "")
        yield named, (spaced(clause.name) or clause.kind,), ("to", *slots) if slots else ()

    def _row(self, row: Symbols, clause: Clause, texts: Mapping[str, str], subject: bool) -> str:
        seats = {seat.lower(): seat for seat in self._game.seats}
        words = []
        for symbol in row:
            slot = symbol[1:-1].removesuffix("'s")
            thing = None if is_word(symbol) else clause[slot]
            if symbol in texts:
                words.append(texts[symbol])
            elif thing is None:
                word = _first(symbol)
                is_mine = word in ("their", "my") and ME in (clause["p"], clause["me"])
                words.append(self._my if is_mine else seats.get(word, word))
            elif symbol.endswith("'s}"):
                words.append(self._whose(thing, clause, slot))
            else:
                said = self._thing(thing, clause, slot)
                is_self = thing == ME == clause["me"] and slot != "me"
                said = f"{self._my}self" if is_self and not subject else said
                words.append("me" if said == "I" and not subject else said)
        return _joined(*words).replace(" 's", "'s")

    def _thing(self, thing: Thing, clause: Clause, slot: str) -> str:
        match thing:
            case Player():
                return self.player(thing)
            case Card():
                return self._card(thing, clause, slot)
            case Place():
                return self._place(thing)
            case tuple():
                return listed(self._card(card, clause, slot) for card in thing)
            case frozenset():
                return with_article(" ".join([*sorted(map(_trait, thing)), "card"]))
        return spaced(str(thing))

    def player(self, player: Player) -> str:
        if isinstance(player.who, int):
            return f"the {ordinal(player.who)} player"
        if player in (OPPONENT, ALLY):
            return f"{self._my} {player.who}"
        return self._speaker if player == ME else spaced(player.who)

    def _whose(self, thing: Thing, clause: Clause, slot: str) -> str:
        said = self._thing(thing, clause, slot)
        return {self._speaker: self._my, "it": "its"}.get(said, f"{said}'s")

    def _place(self, place: Place) -> str:
        if place.zone == IN_PLAY:
            return IN_PLAY
        words = " ".join(self._vocabulary.names.wordings(self._game.zones[place.zone])[0])
        whose = self._whose(place.owner, Clause("in"), "") if place.owner else "the"
        return words if (whose, words) in (("the", "play"), ("the", "hand")) else f"{whose} {words}"

    def reference(self, card: Card) -> str:
        """To a card that has come up before."""
        if len(self._query.cards) == 1:
            return "it"
        like = [c for c in self._query.cards if (c.name, c.traits) == (card.name, card.traits)]
        noun = card.name or self.description(card)
        if like[1:] and card.owner and [c.owner for c in like].count(card.owner) == 1:
            return f"{self._whose(card.owner, Clause('in'), '')} {noun}"
        return noun if card.name else f"that {noun}"

    def _card(self, card: Card, clause: Clause, slot: str) -> str:
        if card in self._named:
            return self.reference(card)
        like = any(each.name == card.name and each.traits >= card.traits for each in self._named)
        like &= card.number > 0
        self._named.append(card)
        unowned = clause.having(**{slot: replace(card, owner=None)})
        if card.zone in self._game.zones and self._game.zones[card.zone].holder.form == "game":
            card = replace(card, owner=None)
        owner = None if card.owner == implied_owner(self._game, unowned, slot) else card.owner
        noun = card.name or self.description(card, plural=card.count != 1)
        where = ""
        if card.zone and clause.kind != "room":
            zone = self._game.zones.get(card.zone)
            bare = card.zone in (IN_PLAY, "play") and (zone is None or owner is None)
            link = "from" if clause.kind == "event" and zone and zone.form == "pile" else "in"
            holder = card.owner if owner or clause.kind != "has" else None
            where = IN_PLAY if bare else f"{link} {self._place(Place(card.zone, holder))}"
            owner = owner if bare else None
        if card.count != 1:
            noun = f"{card.count or 'no'} {f'copies of {noun}' if card.name else noun}"
        elif owner:
            whose = self._whose(owner, clause, slot)
            noun = f"one of {whose} {noun}" if like else f"{whose} {noun}"
        elif like or not card.name:
            noun = f"another {noun}" if like else with_article(noun)
        return _joined(noun, where)

    def description(self, card: Card, plural: bool = False) -> str:
        """Such as "slime creature with dash"."""
        columns = list(self._game.columns)
        traits = sorted(card.traits, key=lambda t: (-columns.index(t.column), str(t.value)))
        form = {each: self._game.columns[each.column].type.form for each in traits}
        form |= {each: "enum" for each in traits if each.column in ("types", "kinds")}
        before = [each for each in traits if form[each] in ("enum", "flag") and not each.lacking]
        words = list(map(_trait, before))
        is_noun = before and (form[before[-1]] == "flag" or self._is_type(before[-1]))
        words += [] if is_noun else ["card"]
        words[-1] = with_s(words[-1]) if plural else words[-1]
        after = (each for each in traits if each not in before)
        return _joined(*words, *(f"with{'out' * t.lacking} {_trait(t)}" for t in after))

    def _is_type(self, trait: Trait) -> bool:
        return trait.column in ("type", "kind")


def _head(noun: str) -> str:
    return noun.partition(" on ")[0].rpartition(" ")[2]


def _trait(trait: Trait) -> str:
    if trait.value is True:
        return spaced(trait.column)
    return (
        spaced(trait.value)
        if isinstance(trait.value, str)
        else f"{trait.value} {spaced(trait.column)}"
    )


def _by_slots(pattern: str) -> list[Symbols]:
    """The first row for each choice of slots."""
    found: dict[tuple[str, ...], Symbols] = {}
    for row in expansions(pattern):
        found.setdefault(tuple(_slots(row)), row)
    return list(found.values())


def _slots(row: Symbols) -> list[str]:
    return [each[1:-1].removesuffix("'s") for each in row if each.startswith("{")]


def _first(symbol: str) -> str:
    return spellings(symbol)[0]


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))
