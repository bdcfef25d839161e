"""Questions about cards that have left play, and the headline of a refusal."""

import textwrap

import pytest

import rulelawyer

GAME = """
    cards have
      power: 0..9
      flying, sentry: flag
    card Ogre: power 5, copies 2
    card Knight: power 3, copies 2
    card Bat: power 1, flying, copies 2
    card "Stone Wall": power 4, sentry, copies 2

    each player has
      mana: 0..9
      hand, grave: pile
      army: up to 3 cards with
        damage: 0..20

    term hurt(c: card): flag
      means c.damage > 0
    term outlasts(c: card, d: card): flag
      means c.power - c.damage < d.power

    event hit(c: card, n: number)
      c.damage += n
      if c.damage >= c.power: die(c)
    event die(c: card)
      reads "{c} dies", "{c} is killed"
      move c to c.owner.grave

    action attack(attacker in me.army, target in opponents.army)
      "A unit attacks a unit."
      reads "{attacker} attacks {target}"
      needs attacker.power >= target.power
      hit(target, attacker.power)
      hit(attacker, target.power)
    action raid(attacker in me.army, target in opponents)
      reads "{attacker} attacks {target}"
      wait for responses if some c in target.hand
    action parry(c in me.hand)
      in response to raid(raider)
      needs c.power > raider.power
      cancel
    action pay(n in 1..9)
      needs n <= me.mana
    action meld(group g in me.hand)
      needs no flying in g
    action boast(power in me.army)
      needs power.power > 0 and (some power in me.hand where power is flying)

    rule sentries
      "A Sentry stops all but flyers"
      raid(a, t) needs a is flying when some sentry in t.army
    rule tolls
      "A wall costs 2 mana to attack."
      attack(_, t) needs me.mana >= 2 when t is sentry
    rule no_sentence
      attack(target, attacker) needs target.power < attacker.power + 4
    rule bats_dodge
      instead of die(c) when c is flying: nothing
    rule small_decks
      "A deck has one card."
      legal deck needs (count c in me.decklist) = 1
"""
FIGHT = "given Ann has Ogre in army; Bob has Knight in army; after attack(Ogre, Knight); ask "
MIRROR = (
    "given Ann has Ogre, Knight in army; Bob has Knight in army;"
    " after attack(Ogre, Bob's Knight); ask "
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "fight.rules"
    path.write_text(textwrap.dedent(GAME).lstrip())
    return path


@pytest.fixture(scope="module")
def game(path):
    return rulelawyer.load(path)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (FIGHT + "Knight in Bob.grave and Ogre.damage = 3", "yes"),
        (FIGHT + "happens die(Knight) and Ogre.damage = 3", "yes"),
        (FIGHT + "Knight in Bob.grave and change in Ogre.damage = 3", "yes"),
        (FIGHT + "Ogre.damage + Knight.power", 6),
        (FIGHT + "some c in army where c.damage = Knight.power", "yes"),
        (FIGHT + "(the c in army where c is not Knight).damage", 3),
        (FIGHT + "outlasts(Ogre, Knight)", "yes"),
        (FIGHT + "Knight in army and Knight.damage = 0", "no"),
        (FIGHT + "Knight is hurt or happens die(Knight)", "yes"),
        (FIGHT + "if Knight in army then Knight.damage else Ogre.damage", 3),
        (FIGHT + "chance Knight in Bob.grave and Ogre is hurt", 1),
        (MIRROR + "Ann's Knight.damage + Bob's Knight.power", 3),
    ],
)
def test_a_card_that_has_left_may_be_named(game, question, answer):
    assert rulelawyer.ask(game, question).answer == answer


@pytest.mark.parametrize(
    ("question", "card"),
    [
        (FIGHT + "Knight.damage", "Knight"),
        (FIGHT + "Knight is hurt", "Knight"),
        (FIGHT + "outlasts(Knight, Ogre)", "Knight"),
        (FIGHT + "change in Knight.damage", "Knight"),
        (FIGHT + "Ogre.damage = 3 and Knight.damage = 0", "Knight"),
        (FIGHT + "some c in army where c.damage > Knight.damage", "Knight"),
        (FIGHT + "(the c in army where c is Knight).damage", "Knight"),
        (FIGHT.replace("Ogre in", "Ogre (damage 2) in") + "Ogre.damage", "Ogre"),
        (
            "given Ann has Ogre in army; Bob has Stone Wall in army;"
            " given Ann.mana = 2; after attack(Ogre, Stone Wall); ask Stone Wall.damage",
            "Stone Wall",
        ),
        (MIRROR + "Bob's Knight.damage", "Bob's Knight"),
        (MIRROR + "Bob.army.Knight.damage", "Bob's Knight"),
    ],
)
def test_its_state_is_unspecified(game, question, card):
    found = rulelawyer.ask(game, question)
    assert (found.answer, found.summary) == ("unspecified", f"{card} is no longer in play by then.")


def test_a_replaced_event_has_not_happened(game):
    question = "given Ann has Knight in army; Bob has Bat in army; after attack(Knight, Bat)"
    assert rulelawyer.ask(game, f"{question}; ask happens die(Bat)").answer == "no"


@pytest.mark.parametrize(
    ("given", "move", "summary"),
    [
        (
            "Bob has Stone Wall in army",
            "raid(Ogre, Bob)",
            "A Sentry stops all but flyers. Ogre is not flying.",
        ),
        (
            "Ann has 1 mana",
            "attack(Ogre, Stone Wall)",
            "A wall costs 2 mana to attack. Ann's mana is 1, and must be at least 2.",
        ),
        (
            "Ann has 0 mana",
            "attack(Knight, Ogre)",
            "Knight's power is 3, and must be at least Bob's Ogre's power, which is 5.",
        ),
    ],
)
def test_the_headline_of_a_refusal(game, given, move, summary):
    found = rulelawyer.ask(game, f"given {given}; ask can {move}")
    assert (found.answer, found.summary) == ("no", summary)


def test_the_reason_keeps_the_need_as_written(game):
    found = rulelawyer.ask(game, "given Bob has Stone Wall in army; ask can raid(Ogre, Bob)")
    assert (found.because[0].rule, found.because[0].note) == ("sentries", "needs a is flying")


def test_the_reason_of_a_deck_gives_the_count(game):
    (reason, *_) = rulelawyer.ask(game, "legal deck 2 Ogre").because
    assert reason.note.endswith("is 2, and must be 1")
