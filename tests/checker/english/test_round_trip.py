"""A typed question, printed as English and parsed, is the same question."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.english.meaning import ASKED, ME, OPPONENT, Card, Clause, Query
from rulelawyer.checker.english.printing import Printer
from rulelawyer.checker.english.reading import readings
from rulelawyer.checker.english.references import numbered
from rulelawyer.checker.english.roles import implied_owner, is_card, side_of
from rulelawyer.checker.english.vocabulary import vocabulary_of

GAMES = Path(__file__).parent / "games"


class Maker:
    """Draws questions from a game's signatures and state, and not from its wordings."""

    def __init__(self, vocabulary, seed):
        self.game, self.names, self.random = vocabulary.game, vocabulary.names, random.Random(seed)
        self.unused = self.random.sample(self.game.cards, len(self.game.cards))
        self.sorts = self.random.sample(list(self.names.traits), len(self.names.traits))
        self.cards = 0

    def card(self, owner, **more):
        self.cards += 1
        if self.sorts and self.random.random() < 0.3:
            return Card(
                traits=frozenset([self.sorts.pop()]), owner=owner, number=self.cards, **more
            )
        return Card(self.unused.pop().name, owner=owner, number=self.cards, **more)

    def action(self):
        simple = [
            each
            for each in self.game.signatures.values()
            if each.kind == "action" and each.parameters
            if all(p.type.form in ("card", "player") for p in each.parameters)
        ]
        signature = self.random.choice(simple)
        clause = Clause("action", signature.name).having(me=ME)
        for each in signature.parameters:
            player = OPPONENT if side_of(self.game, clause, each.name) == "theirs" else ME
            owner = implied_owner(self.game, clause, each.name)
            clause = clause.having(**{each.name: self.card(owner) if is_card(each) else player})
        return clause

    def number(self, kind, value):
        variable = self.random.choice(self.names.variables("player", "number"))
        return Clause(kind, variable.name).having(p=self.random.choice([ME, OPPONENT]), value=value)

    def holding(self):
        owner = self.random.choice([ME, OPPONENT])
        zones = [name for name, zone in self.game.zones.items() if zone.holder.form == "player"]
        count = self.random.choice([0, 1, 1, 3])
        card = self.card(owner, zone=self.random.choice(["", *zones]), count=count)
        return Clause("has").having(p=owner, c=card)

    def query(self):
        states = [self.number("variable", self.random.randrange(10)), self.holding()]
        deed = replace(self.action(), past=self.random.random() < 0.3)
        told = tuple(each for each in (*states, deed) if self.random.random() < 0.5)
        columns = [name for name, each in self.game.columns.items() if each.type.form == "number"]
        printed = Clause("column", self.random.choice(columns))
        asked = [
            Query(self.random.choice(["can", "can", "must"]), self.action(), told),
            Query("how often", self.action(), told),
            Query("amount", self.number(self.random.choice(["gain", "loss"]), ASKED), (deed,)),
            Query("amount", self.number("variable", ASKED), told),
            Query("amount", self.number("start", ASKED)),
            Query("amount", printed.having(c=self.card(None), value=ASKED)),
            Query("whether", Clause("variable", "won").having(p=ME), told),
            Query("what happens", None, (deed,)),
        ]
        return numbered(self.random.choice(asked))


@pytest.mark.parametrize(
    ("game", "count"),
    [
        (GAMES / "harbour.rules", 40),
        (GAMES / "mothlight.rules", 30),
        ("hero-realms", 30),
        *(
            pytest.param(each, 200, marks=pytest.mark.slow)
            for each in sorted(GAMES.glob("*.rules"))
        ),
    ],
    ids=lambda each: getattr(each, "stem", None),
)
def test_a_printed_question_reads_back(game, count):
    vocabulary = vocabulary_of(game_of(rulelawyer.load(game)))
    for seed in range(count):
        query = Maker(vocabulary, seed).query()
        text = Printer(vocabulary, query).question()
        assert query in [each.query for each in readings(vocabulary, text)], text
