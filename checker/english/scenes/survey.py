"""What a game's declarations say of its table: which zone is the hand, what an action needs."""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from rulelawyer.checker.ask.answering import answer
from rulelawyer.checker.ask.question import Extreme, Question, Value
from rulelawyer.checker.ask.verdict import NO, YES
from rulelawyer.checker.english.meaning import Cards, Measure, Trait, UnclearError
from rulelawyer.checker.english.parsing.templates import units_of
from rulelawyer.checker.english.scenes.causation import causation_of
from rulelawyer.checker.english.scenes.traits import fits
from rulelawyer.checker.notation import Notation
from rulelawyer.checker.notation.names import Names
from rulelawyer.checker.notation.table import Table
from rulelawyer.grammar.errors import RulesError
from rulelawyer.grammar.model import Card, Game, Parameter, Signature, Variable, Zone
from rulelawyer.grammar.syntax import Node

# A condition of the rules, and the name that it calls the card by.
Test = tuple[Node, str]

_MOST_TRIED = 8


def spent(parameter: Parameter) -> str:
    """The player's number that bounds the parameter, as in `amount in 1..me.coins`."""
    found = re.search(r"\.\. ?me\.(\w+)$", parameter.domain)
    return found[1] if found else ""


@functools.lru_cache(maxsize=16)
def survey_of(game: Game) -> Survey:
    return Survey(game)


class Survey:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.cards = [card for card in game.cards if card.origin == "game" and not card.todo]
        self.actions = [each for each in game.signatures.values() if each.kind == "action"]
        self.events = [each for each in game.signatures.values() if each.kind == "event"]
        self.phases = [each for each in game.signatures.values() if each.kind == "phase"]
        own = [z for z in game.zones.values() if z.holder.form == "player" and z.name != "decklist"]
        self.own_zones = own
        self.field = next((zone.name for zone in own if zone.form == "field"), "")
        piles = [zone.name for zone in own if zone.form == "pile" and not zone.shuffled]
        self.piles = piles
        used = [name for a in self.actions for p in a.parameters for name in p.zones]
        self.hand = next((name for name in (*used, *piles) if name in piles), "")
        self.deck = next((zone.name for zone in own if zone.shuffled), "")
        enums = [each.name for each in game.columns.values() if each.type.form == "enum"]
        self.sort = next((name for name in ("type", "kind", *enums) if name in enums), "")
        self._opposed: dict[tuple[str, str], bool] = {}
        self._groups: dict[str, list[str]] = {}
        self._lasting: dict[object, bool] = {}
        self._nodes = {
            each.node.parts[0].text: each.node
            for each in game.rulebook.declarations
            if each.node.kind in ("action", "term")
        }

    def variable(self, name: str, holder: str) -> Variable:
        return self.game.variable(name, {"state": "card"}.get(holder, holder))

    def fitting(self, traits: Sequence[Trait]) -> list[Card]:
        return [card for card in self.cards if all(fits(self, each, card) for each in traits)]

    def distinct(self, traits: Sequence[Trait]) -> list[Card]:
        """One such card for each way in which they differ, but for their numbers and texts."""
        sorts = [
            c.name for c in self.game.columns.values() if c.type.form not in ("number", "ability")
        ]
        return list({tuple(map(c.values.get, sorts)): c for c in self.fitting(traits)}.values())

    def sorts_of(self, cards: Cards) -> Trait:
        """Their value in the column that tells most kinds of card apart."""
        enums = [each for each in self.game.columns.values() if each.type.form == "enum"]
        column = max(enums, key=lambda each: len(each.type.values), default=None)
        alike = [card for card in self.fitting(cards.traits) if cards.name in ("", card.name)]
        values = {card.values.get(column.name) for card in alike} if column else set()
        if column is None or len(values) != 1:
            raise UnclearError
        return Trait("column", column.name, str(values.pop()))

    def worth(self) -> Measure:
        """The column that is meant when cards are added up."""
        numbers = [c for c in self.game.columns.values() if c.type.form == "number"]
        named = [c.name for c in numbers if {c.name, *c.reads} & {"points", "value", "worth"}]
        if len(named) != 1:
            raise UnclearError
        return Measure("column", named[0])

    def toughness(self) -> str:
        """What "weakest" speaks of: the one column that the rules hold a card's damage against."""
        text = " ".join(rule.source for rule in self.game.rules.values())
        names = set(re.findall(r"\.damage >= \w+\.(\w+)", text)) & set(self.game.columns)
        if len(names) != 1:
            raise UnclearError
        return str(names.pop())

    def vital(self) -> Measure:
        """The number that is meant in "I am on 12": one that starts high, and events lower."""
        flow = causation_of(self.game)
        names = [
            each.name
            for each in self.game.variables
            if each.holder.form == "player"
            and each.type.form == "number"
            and each.array.initial[0] > 1
            if any(flow.writes(event.name, each.name) for event in self.events)
        ]
        if len(names) != 1:
            raise UnclearError
        return Measure("player", names[0])

    def group_term(self, measure: Measure) -> Signature | None:
        """The term of a group that the measure is, or that the rules add to it."""
        if measure.kind == "player":
            return self.scoring(measure.name)
        term = self.game.signatures.get(measure.name) if measure.kind == "term" else None
        return term if term and [p.type.form for p in term.parameters] == ["cards"] else None

    def counts_in_deck(self, traits: Sequence[Trait]) -> bool:
        """Whether no term of a deck's size leaves such cards out."""
        terms = (
            r for r in self.game.rules.values() if r.kind == "term" and "decklist" in r.mentions
        )
        return not any(f"is not {t.value}" in rule.source for rule in terms for t in traits)

    def only_moves(self, action: Signature) -> bool:
        """Whether it gets rid of its card, and neither puts it in the field nor carries it out."""
        names = {action.name, *causation_of(self.game).reach(action.name)} & set(self.game.rules)
        text = " ".join(map(self.source, sorted(names)))
        return "resolve " not in text and not (self.field and f".{self.field}" in text)

    def units_from(self, name: str) -> list[str]:
        """The words that count what it may lead to, apart from the players' own numbers."""
        reached, own = (
            causation_of(self.game).reach(name),
            {v.name for v in self.game.variables if v.holder.form == "player"},
        )
        units = units_of(self.game).items()
        return [
            u for u, events in units if u not in own and any(e.name in reached for e, _ in events)
        ]

    def faces(self, term: str) -> list[int]:
        """The lowest and highest faces of the die that the term holds of."""
        found = [
            answer(
                self.game,
                Question(Value(f"{end} f for f in {low}..{high} where {term}(f)")),
                quick=True,
            ).answer
            for low, high in self.dice()[:1]
            for end in ("lowest", "highest")
        ]
        return sorted({each for each in found if isinstance(each, int) and each})

    @property
    def automata(self) -> tuple[str, ...]:
        """The seats that the game adds to the players'."""
        return self.game.seats[self.game.players :]

    def is_automatic(self, event: str) -> bool:
        """Whether it is worded as something that such a seat does, in a turn that the rules play."""
        worded = any(text.startswith(self.automata) for text in self.game.signatures[event].reads)
        return self.dealing() is not None and worded

    def costs(self, action: str) -> list[str]:
        """The players' numbers that the action, or what it leads to, takes from."""
        names = {action, *causation_of(self.game).reach(action)} & set(self.game.rules)
        found = re.findall(r"\.(\w+) -=", " ".join(map(self.source, sorted(names))))
        return list(dict.fromkeys(found))

    def dealing(self) -> Signature | None:
        """The one event by which a phase turns up the top card of a pile."""
        events = [each for each in self.events if self.dealer(each.name)]
        return events[0] if len(events) == 1 else None

    def states(self) -> list[Variable]:
        return [v for v in self.game.variables if v.holder.form == "card"]

    def group_actions(self) -> list[Signature]:
        return [a for a in self.actions if any(p.type.form == "cards" for p in a.parameters)]

    def actions_on(self, zone: str) -> list[Signature]:
        """Those that one takes with a card of one's own from that zone."""
        return [
            action
            for action in self.actions
            if action.parameters and not action.response
            if zone in action.parameters[0].zones and action.parameters[0].domain.startswith("me.")
        ]

    def covering(self) -> list[Signature]:
        """The actions that put a card from the hand on one in the field."""
        actions = (each for each in self.actions_on(self.hand) if len(each.parameters) == 2)
        stacks = any(zone.form == "stack" for zone in self.game.zones.values())
        return [each for each in actions if stacks and self.field in each.parameters[1].zones]

    def source(self, name: str) -> str:
        """Its statements, without the sentences and wordings."""
        return re.sub(r'"[^"\n]*"', "", self.game.rules[name].source)

    def dealer(self, event: str) -> tuple[str, str] | None:
        """The phase or action that raises the event for the top card of a pile, and the pile."""
        pattern = rf"take (\w+) from (\w+)\s+{event}\((?:me, )?\1\)"
        for phase in (*self.phases, *(each for each in self.actions if not each.parameters)):
            if phase.name in self.game.rules and (
                found := re.search(pattern, self.source(phase.name))
            ):
                return phase.name, found[2]
        return None

    def lasts(self, card: Card) -> bool:
        """Whether cards of its sort stay in the field when played, as far as trying one shows."""
        sort = card.values.get(self.sort)
        if sort not in self._lasting:
            self._lasting[sort] = True
            alike = [each for each in self.cards if each.values.get(self.sort) == sort]
            plays = [each for each in self.actions_on(self.hand) if len(each.parameters) == 1]
            for each, action in itertools.product(alike[:_MOST_TRIED], plays):
                if self.only_moves(action):
                    continue
                name = Names(self.game).card(each.kind)
                there = Value(f"change in (count c in {self.field}) > 0")
                with contextlib.suppress(RulesError):
                    question = Question(there, after=(f"{action.name}({name})",))
                    self._lasting[sort] = answer(self.game, question, quick=True).answer != NO
                    break
        return self._lasting[sort]

    def some_group(self, action: Signature) -> list[str]:
        """The names of cards that make a legal group for the action, as the solver finds them."""
        if action.name not in self._groups:
            group = next(each.name for each in action.parameters if each.type.form == "cards")
            question = Question(Extreme("most", f"min(1, count c in {group})", "any", action.name))
            moves = answer(self.game, question).moves
            notation = Notation(self.game)
            listed = notation.read_move(moves[-1][0]).forms[0].arguments[group] if moves else ()
            refs = listed if isinstance(listed, tuple) else ()
            self._groups[action.name] = [self.game.cards[ref.kind - 1].name for ref in refs]
        return self._groups[action.name]

    def constant(self, cause: str, events: Sequence[str]) -> tuple[str, int] | None:
        """The one rule that answers `cause` by raising such an event for a fixed amount."""
        pattern = rf"\b(?:{'|'.join(events)})\([^()]*, (\d+)\)"
        found = [
            (rule.name, int(amount))
            for rule in self.game.rules.values()
            if rule.kind == "rule" and cause in (rule.name, *rule.mentions) and events
            for amount in re.findall(pattern, self.source(rule.name))
        ]
        return found[0] if len(found) == 1 else None

    def answering(self, cause: str, event: str) -> list[str]:
        """The rules that raise the event, with no `if`, when the term `cause` holds."""
        pattern = rf"when {cause}\b.*\n(?:(?!.*\bif\b).*\n)*?\s*{event}\("
        rules = (rule for rule in self.game.rules.values() if rule.kind == "rule")
        return [rule.name for rule in rules if re.search(pattern, self.source(rule.name))]

    def is_hostile(self, event: str) -> bool:
        """Whether an action on an opponent's card leads to the event."""
        return event in causation_of(self.game).reach(*(each.name for each in self.aimed_actions()))

    def aimed_actions(self) -> list[Signature]:
        return [
            a for a in self.actions if any(p.domain.startswith("opponents.") for p in a.parameters)
        ]

    def needs_company(self, action: Signature) -> bool:
        """Whether one of its needs is a term that looks at the other cards in the field."""
        rules = (self.game.rules[name] for name in action.rules if name in self.game.rules)
        terms = {name for rule in rules for name in rule.mentions & set(self.game.rules)}
        looking = (n for n in terms if self.game.rules[n].kind == "term")
        return any(self.field in self.game.rules[name].mentions for name in looking)

    def is_constant(self, term: str) -> bool:
        alone = set(self.game.signatures[term].rules) <= {term}
        return alone and re.search(r"means \d+$", self.source(term).rstrip()) is not None

    def turn_lengths(self) -> set[int]:
        """How many phases a turn has, by each rule that lists them."""
        lists = (re.findall(r"^ +phases (.+)", r.source, re.M) for r in self.game.rules.values())
        return {len(each.split(",")) for found in lists for each in found} or {len(self.phases)}

    def done_otherwise(self, event: Signature) -> tuple[str, str] | None:
        """The flag that the event sets, and to what, if some rule does that without raising it."""
        others = [rule.source for rule in self.game.rules.values() if rule.kind == "rule"]
        for flag, value in re.findall(r"\.(\w+) = (yes|no)$", self.source(event.name), re.M):
            if any(f".{flag} = {value}" in source for source in others):
                return flag, value
        return None

    def prices(self, action: Signature | None = None) -> list[str]:
        """The player's numbers that the action spends, or that any action does."""
        sources = (self.source(each.name) for each in ([action] if action else self.actions))
        return list(dict.fromkeys(n for text in sources for n in re.findall(r"me\.(\w+) -=", text)))

    def scoring(self, variable: str) -> Signature | None:
        """The term of a group whose value the rules add to that number."""
        adding = "".join(rf"|{each.name}\(\w+, " for each in self.shifting(variable, "+"))
        pattern = rf"(?:\.{variable} \+= {adding})(\w+)\(\w+\)\)?$"
        for rule in self.game.rules.values():
            for name in re.findall(pattern, rule.source, re.MULTILINE):
                term = self.game.signatures.get(name)
                if term and [each.type.form for each in term.parameters] == ["cards"]:
                    return term
        return None

    def scoring_terms(self) -> set[str]:
        terms = (self.scoring(each.name) for each in self.game.variables)
        return {each.name for each in terms if each}

    @property
    def pools(self) -> list[str]:
        """The players' numbers that some action spends as much of as one likes."""
        return sorted({spent(p) for each in self.actions for p in each.parameters} - {""})

    def named_for(self, action: str) -> Trait | None:
        """The kind of card in a name such as `drop_anchor`."""
        tail = action.partition("_")[2]
        values = self.game.columns[self.sort].type.values if self.sort else ()
        return Trait("column", self.sort, tail) if tail in values else None

    def tempers(self, event: str, number: str) -> bool:
        """Whether the event itself may make more or less of the number that it is raised with."""
        return re.search(rf"\b{number} [-*/] |[*] {number}\b", self.source(event)) is not None

    def rolls_in(self, name: str) -> bool:
        names = {name, *causation_of(self.game).reach(name)} & set(self.game.rules)
        return any(re.search(r"^ +roll \w+ in", self.source(each), re.M) for each in names)

    def shifting(self, variable: str, sign: str) -> list[Signature]:
        """The events that just add to a player's number, or take from it."""
        return [
            each
            for each in self.events
            if [p.type.form for p in each.parameters] == ["player", "number"]
            if re.search(
                rf"\.{variable} (\{sign}= |= m..\(.*\.{variable} \{sign} )", self.source(each.name)
            )
        ]

    def dice(self) -> list[tuple[int, int]]:
        rolls = (
            re.findall(r"\broll \w+ in (\d+) ?\.\. ?(\d+)", r.source)
            for r in self.game.rules.values()
        )
        return sorted({(int(low), int(high)) for found in rolls for low, high in found})

    def opening_flags(self) -> list[Variable]:
        """Those that setup raises and a turn's end lowers: they mark the first turn."""
        setups = [rule for rule in self.game.rules.values() if rule.kind == "setup"]
        return [
            each
            for each in self.game.variables
            if each.lasts and each.type.form == "flag" and each.holder.form != "card"
            if any(re.search(rf"\b{each.name} = yes", rule.source) for rule in setups)
        ]

    @cached_property
    def _plain(self) -> tuple[Table, tuple[int, ...]]:
        return Table(Names(self.game)), tuple(Notation(self.game).plain())

    @property
    def plain_phase(self) -> str:
        phase = self.game.variable("phase")
        return phase.type.values[self._plain[1][phase.array.offset]]

    def lying(self, zone: Zone, seat: str = "") -> list[Card]:
        """The cards that are there in the plain position."""
        table, cells = self._plain
        holder = self.game.seats.index(seat) if seat in self.game.seats else 0
        held = table.cards(cells, zone, holder if zone.holder.form == "player" else 0)
        return [self.game.cards[each.kind - 1] for each in held]

    def opposes(self, seat: str, other: str) -> bool:
        if len(self.game.seats) == 2:
            return True
        if (seat, other) not in self._opposed:
            question = Question(Value(f"opposes({seat}, {other})"))
            self._opposed[seat, other] = answer(self.game, question, quick=True).answer == YES
        return self._opposed[seat, other]

    def residents(self, seat: str) -> list[Card]:
        return self.lying(self.game.zones[self.field], seat) if self.field else []

    def tests(self, action: Signature, parameter: Parameter) -> list[Test]:
        node = self._nodes.get(action.name)
        needs = [each for each in node.walk() if each.kind == "needs"] if node else []
        conditions = [
            part for each in needs if each.parts[1] is None for part in each.parts[0].parts
        ]
        return [(each, parameter.name) for each in conditions]

    def holds(self, test: Test, card: Card) -> bool | None:
        """None where it turns on more than what is printed on the card."""
        node, name = test
        parts = node.parts
        if node.kind in ("conjunction", "disjunction"):
            sides, settles = [self.holds((p, name), card) for p in parts], node.kind[0] == "d"
            return settles if settles in sides else None if None in sides else not settles
        if node.kind == "negated":
            inner = self.holds((parts[0], name), card)
            return None if inner is None else not inner
        if node.kind == "tested" and parts[0].text == name:
            inner = self.printed(parts[1].parts[0].text, card)
            return None if inner is None else inner == (parts[1].kind == "is_so")
        if node.kind == "attribute" and parts[0].text == name:
            return self.printed(parts[1].text, card)
        if node.kind == "call" and [each.text for each in parts[1].parts if each] == [name]:
            return self.printed(parts[0].text, card)
        return None

    def printed(self, word: str, card: Card) -> bool | None:
        """Whether the card is `word`: a column, one of a column's values, or a term."""
        if word in self.game.columns:
            return bool(card.values.get(word))
        for column in self.game.columns.values():
            if column.type.form in ("enum", "set") and word in column.type.values:
                value = card.values.get(column.name)
                return word in (value if isinstance(value, tuple) else (value,))
        term, node = self.game.signatures.get(word), self._nodes.get(word)
        if term and node and len(term.parameters) == 1 and set(term.rules) <= {word}:
            for each in node.walk():
                if each.kind == "means":
                    return self.holds((each.parts[0], term.parameters[0].name), card)
        return None

    def marks(self, card: Card) -> Iterator[str]:
        """What sets it apart from a plain card: its flags and keywords."""
        for column in self.game.columns.values():
            value = card.values.get(column.name)
            if column.type.form == "flag" and value:
                yield column.name
            elif column.type.form == "set" and isinstance(value, tuple):
                yield from value
