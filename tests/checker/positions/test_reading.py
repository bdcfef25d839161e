"""What people type: partial positions and moves, and mistakes in them."""

import pytest

from rulelawyer import RulesError
from rulelawyer.checker.positions import Notation, game_for
from rulelawyer.grammar import rulebook


def notation_for(name, *texts):
    return Notation(game_for(rulebook.load(name).compile(), *texts, roomy=True))


@pytest.fixture(scope="module")
def battle():
    return notation_for("hentai-battle", "Seraph {leader, angel, red, hp 6}")


@pytest.fixture(scope="module")
def realms():
    return notation_for("hero-realms")


def cards(notation, text, zone, holder=0):
    position = notation.read_position(text).position
    held = notation.table.cards(position, notation.game.zones[zone], holder)
    return sorted(notation.refs.write_held(held))


def test_what_setup_always_places_stays(battle):
    assert cards(battle, "Ann has Blob in field", "field") == ["Blob", "Marsh Queen"]
    assert cards(battle, "Ann has only Blob in field", "field") == ["Blob"]
    assert cards(battle, "Ann has Seraph in field", "field") == ["Seraph"]
    assert cards(battle, "Ann has marsh queen (2 damage) in field", "field") == [
        "Marsh Queen (damage 2)"
    ]
    assert cards(battle, "turn = Bob", "hand") == []


def test_stated_cards_leave_the_deck(realms):
    assert cards(realms, "Ann has 5 Gold, Ruby and Dagger in hand", "deck") == [
        "2 Gold",
        "Shortsword",
    ]
    assert cards(realms, "Ann has Ruby in deck", "deck") == ["Ruby"]


def test_a_number_is_told_from_a_card_of_its_name(realms):
    position = realms.read_position("Ann has 2 gold, 3 Gold, Ruby in hand").position
    assert realms.facts(position) == ["Ann.gold = 2", "Ann has 3 Gold, Ruby in hand"]


def test_stated_cells_are_reported(realms):
    situation = realms.read_position("Bob has 7 health; market has Bribe")
    health = realms.game.variable("health", "player").array.offset
    assert health + 1 in situation.stated and health not in situation.stated
    assert situation.zones == {("market", 0)}


def test_cards_on_top_are_drawn_first(realms):
    position = realms.read_position(
        "Ann has 9 gold; market has Bribe; market_deck has Spark on top"
    )
    (step,) = realms.steps(position.position, realms.read_move("buy Bribe"))
    assert "Spark: market_deck -> market" in realms.changes(position.position, step.position)


@pytest.mark.parametrize(
    ("move", "ways"),
    [
        ("attack(Blob, Bat)", 2),  # whether it strikes back is unstated
        ("Ann's Blob attacks Bob's Bat; suppose strikes_back = no", 1),
        ("attacks Bat with Blob; suppose no", 1),
        ("attack(_, Bat)", 2),
        ("attack(Blob, Marsh Queen)", 0),
        ("Bob: attack(Blob, Bat)", 0),
        ("play Spark", 4),
        ("Ann casts Spark; Bat", 1),
        ("play(Spark); Marsh Queen", 2),
        ("play(Spark); Ann picks Bob's Marsh Queen", 1),
        ("play(Spark); Wall", 0),
    ],
)
def test_a_move_fits_every_way_that_it_leaves_open(battle, move, ways):
    given = battle.read_position("Ann has Blob in field, Spark in hand; Bob has Bat in field")
    assert len(list(battle.steps(given.position, battle.read_move(move)))) == ways


def test_a_group_must_be_there_in_full():
    notation = notation_for("hercules-xena")
    given = "phase = adventure_phase; Ann has Hercules, Bad Puns, Plot of Ares, Cyclops in hand"
    position = notation.read_position(given).position
    whole = "meld [Hercules, Bad Puns, Plot of Ares, Cyclops"
    assert len(list(notation.steps(position, notation.read_move(f"{whole}]")))) == 1
    for extra in ("Titan", "Cyclops"):
        (step,) = notation.steps(position, notation.read_move(f"{whole}, {extra}]"), refused=True)
        assert step.position is None


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Ann has Blub in field", "did you mean `Blob`"),
        ("Anne has Blob in field", "did you mean `Ann`"),
        ("Ann has Blob in feild", "did you mean `field`"),
        ("Ann has Blob", "where is `Blob`"),
        ("Ann has Blob (damge 1) in field", "did you mean `damage`"),
        ("Ann has Blob (damage 12) in field", "from 0 to 9"),
        ("Ann has Blob (attacked) in hand", "has no state"),
        ("Ann has 30 Blob in field", "has room for"),
        ("Ann has Blob (damage 1 in field", "not closed"),
        ("phase = lunch", "no phase called `lunch`"),
        ("Blob.damage = 1", "is in no field"),
        ("assume turn_one = never", "no reading called"),
        ("it is raining", "there is no"),
    ],
)
def test_a_bad_position_says_what_is_wrong(battle, text, complaint):
    with pytest.raises(RulesError) as raised:
        battle.read_position(text)
    assert complaint.lower() in str(raised.value).lower()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("atack(Blob)", "did you mean `attack`"),
        ("attack(Blob, Bat, Wall)", "has no place for `Wall`"),
        ("Ann plays Blub", "did you mean `Blob`"),
        ("play(Spark); Nobody", "no choice has the option"),
    ],
)
def test_a_bad_move_says_what_is_wrong(battle, text, complaint):
    with pytest.raises(RulesError, match=complaint):
        battle.read_move(text)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Blob {creature}", "already a card called"),
        ("Imp {creatur}", "did you mean `creature`"),
        ("Imp {creature, spell}", "two values"),
        ("Imp {hp lots}", "not a whole number"),
    ],
)
def test_a_bad_description_says_what_is_wrong(text, complaint):
    with pytest.raises(RulesError, match=complaint):
        notation_for("hentai-battle", f"Ann has {text} in hand")
