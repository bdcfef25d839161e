"""Every refused attack in a scope is put down to the rules that block it, and to no others."""

import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.ask.asking import answer
from rulelawyer.checker.ask.parsing import parse
from rulelawyer.checker.positions import Notation
from rulelawyer.checker.search import search


class Seen:
    """A position, as much of it as an attack turns on."""

    def __init__(self, notation, position):
        game, self.notation, self.position = notation.game, notation, position
        self.me = position[game.variable("turn").array.offset]
        self.phase = game.variable("phase").type.values[self.number("phase", 0, "game")]

    def number(self, name, seat, holder="player"):
        return self.position[self.notation.game.variable(name, holder).array.offset + seat]

    def cards(self, zone, seat):
        game = self.notation.game
        held = self.notation.table.cards(self.position, game.zones[zone], seat)
        return [
            (game.cards[card.kind - 1], {variable.name for variable, _ in card.state})
            for card in held
        ]


def hero_realms_attacks(seen):
    if seen.phase != "main_phase" or not seen.number("combat", seen.me):
        return
    theirs = seen.cards("play", 1 - seen.me)
    guards = [state for card, state in theirs if card.values.get("guard")]
    kinds = ["any"] * bool(guards) + ["prepared"] * any("expended" not in each for each in guards)
    yield "attack_player", {f"{kind}_guard_protects_player" for kind in kinds}
    for card, _ in theirs:
        blocks = () if card.values.get("guard") else kinds
        yield (
            f"attack_champion({card.name})",
            {f"{kind}_guard_shields_champions" for kind in blocks},
        )


def hentai_battle_attacks(seen):
    if seen.phase != "main_step":
        return
    theirs = [card for card, _ in seen.cards("field", 1 - seen.me)]
    creatures = [card for card in theirs if card.values["type"] == "creature"]
    walls = [card for card in theirs if "defensive" in card.values.get("keywords", ())]
    for attacker, state in seen.cards("field", seen.me):
        for target in theirs:
            blocked = {
                "no_attack_on_turn_one": all(seen.number("first_turn", n) for n in (0, 1)),
                "turn_one.of_each_player": seen.number("first_turn", seen.me),
                "leader_does_not_attack": attacker.values["type"] == "leader",
                "summoning_sickness": "just_played" in state
                and "dash" not in attacker.values.get("keywords", ()),
                "one_attack_a_turn": "attacked" in state,
                "creatures_protect_leader": target.values["type"] == "leader" and creatures,
                "defensive": walls and target not in walls,
            }
            move = f"attack({attacker.name}, {target.name})"
            yield move, {rule for rule, blocks in blocked.items() if blocks}


SCOPES = {
    "hero-realms": ("guards", {}, hero_realms_attacks),
    "hentai-battle": ("skirmish", {"turn_one": "of_each_player"}, hentai_battle_attacks),
}


def check_scope(name, start=None):
    scope, assume, attacks = SCOPES[name]
    game = game_of(rulelawyer.load(name, scope=scope, assume=assume))
    notation = Notation(game)
    starts = [notation.read_position(start).position] if start else None
    space = search(game, starts, limit=12 if start else None)
    cases = {}
    for number in range(space.positions):
        seen = Seen(notation, space.position(number))
        table = [
            sorted(
                (card.name, *sorted(state - {"damage"})) for card, state in seen.cards(zone, seat)
            )
            for zone in ("play", "field")
            if zone in game.zones
            for seat in (0, 1)
        ]
        for move, blocking in () if seen.number("over", 0, "game") else attacks(seen):
            if blocking:
                cases.setdefault((move, str(table), *sorted(blocking)), (seen, move, blocking))
    every_block = {rule for _, _, blocking in cases.values() for rule in blocking}
    for seen, move, blocking in cases.values():
        given = ("exactly", notation.write_position(seen.position))
        verdict = answer(game, parse(game, f"why not {move}", given), plain=True)
        named = {reason.rule for reason in verdict.because if reason.decisive}
        if verdict.answer == "depends":  # an expended guard, on which the text is in two minds
            assert blocking <= named
        else:
            assert (verdict.answer, named & every_block) == ("no", blocking), (given, move)
    return space, len(cases), every_block


@pytest.mark.parametrize(
    ("name", "start", "rules"),
    [
        ("hero-realms", "Ann has 1 combat; Bob has Death Cultist, Wolf Shaman in play", 4),
        ("hentai-battle", "Ann has Wall, Sprinter in hand; Bob has Wall, Sprinter in field", 5),
    ],
)
def test_a_few_moves_into_a_scope(name, start, rules):
    assert len(check_scope(name, start)[2]) == rules


@pytest.mark.slow
@pytest.mark.parametrize(("name", "rules"), [("hero-realms", 4), ("hentai-battle", 7)])
def test_throughout_a_scope(name, rules):
    space, _, every_block = check_scope(name)
    assert space.complete
    assert len(every_block) == rules
