from rulelawyer.checker.positions import Notation
from rulelawyer.checker.search.shrink_position import shrink_position
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.core import Call
from rulelawyer.grammar.errors import NOWHERE


def test_only_the_facts_that_matter_stay():
    game = rulebook.load("hero-realms").compile()
    notation = Notation(game)
    query = game.query('Ann.gold > 2 and "Spark" in Ann.hand', NOWHERE)

    def holds(position):
        return next(notation.interpreter.evaluate(position, Call(query.functions[0], ())))[0]

    cluttered = notation.read_position(
        "Ann.gold = 9; Bob.health = 4; turn = Bob; Bob has Ruby in discard; "
        "Ann has Gold, Spark, Dagger, Ruby in hand, Death Cultist in play"
    ).position
    small = shrink_position(notation, cluttered, holds)
    assert notation.facts(small) == ["Ann.gold = 3", "Ann has Spark in hand"]
