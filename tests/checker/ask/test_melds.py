"""The meld questions, against a brute-force count that shares nothing with the rules."""

import csv
import itertools
import random
from collections import Counter

import pytest

import rulelawyer


@pytest.fixture(scope="module")
def game():
    return rulelawyer.load("hercules-xena")


@pytest.fixture(scope="module")
def cards(game):
    with game.path.with_name("cards.csv").open(encoding="utf-8") as sheet:
        return {row["name"]: row for row in csv.DictReader(sheet)}


def score(cards, names):
    """None unless it is a legal meld."""
    meld = [cards[name] for name in names]
    types, marks = Counter(card["type"] for card in meld), {card["mark"] for card in meld}
    hero, foe = (sum(int(c["points"]) for c in meld if c["deck"] == d) for d in ("hero", "foe"))
    legal = (
        types["P"] >= 1
        and 1 <= types["M"] <= 3
        and types["L"] == 1
        and types["C"] >= 1
        and sum(name in ("Gabrielle", "Iolaus") for name in names) <= 1
        and ("*" not in marks or "Xena" in names)
        and ("**" not in marks or "Hercules" in names)
        and hero >= foe
    )
    return foe if legal else None


def dealt(cards, seed):
    """Most hands hold every type of card, since few others have a meld."""
    rng = random.Random(seed)
    box = [name for name, card in cards.items() for _ in range(int(card["copies"]))]
    rng.shuffle(box)
    types = rng.sample("LCPM", 4 if seed % 5 else 3)
    hand = [next(name for name in box if cards[name]["type"] == each) for each in types]
    for name in hand:
        box.remove(name)
    return hand + box[: rng.randint(1, 5)]


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(n, marks=pytest.mark.slow) for n in range(8, 200))]
)
def test_the_three_meld_questions_agree_with_brute_force(game, cards, seed):
    hand = dealt(cards, seed)
    groups = {
        tuple(sorted(group))
        for size in range(len(hand) + 1)
        for group in itertools.combinations(hand, size)
    }
    scores = [each for group in groups if (each := score(cards, group)) is not None]
    listed = ", ".join(hand)

    def answer(question):
        return rulelawyer.ask(game, question).answer

    assert answer(f"given Ann has {listed} in hand; ask count moves meld") == len(scores)
    assert answer(f"given Ann has {listed} in hand; ask most meld_score(g) by meld") == max(
        scores, default=0
    )
    for group in (hand, hand[:4]):
        legal = "no" if score(cards, group) is None else "yes"
        assert answer(f"can meld [{', '.join(group)}]") == legal


@pytest.mark.slow
def test_the_solver_proves_the_highest_score_of_any_meld(game, cards):
    hands = "hand_size(me, hero) <= 6 and hand_size(me, foe) <= 6"
    answer = rulelawyer.ask(game, f"most meld_score(g) for any meld where {hands}")
    assert answer.evidence == "proved"
    assert answer.answer == highest(cards)
    shown = answer.moves[0].move.partition("[")[2].removesuffix("]")
    assert rulelawyer.ask(game, f"can meld [{shown}]").answer == "yes"


def test_the_cards_of_a_meld_are_taken_to_be_in_hand(game):
    answer = rulelawyer.ask(game, "can meld [Xena, Melodrama, Plot of Ares, 2 Skeletons]")
    assert answer.answer == "yes"


def highest(cards):
    """The best six heroes under either Legend, matched by the largest foe total within them."""
    box = [name for name, card in cards.items() for _ in range(min(6, int(card["copies"])))]

    def points(name):
        return int(cards[name]["points"])

    def best(kind, count, keep=lambda name: True):
        names = (name for name in box if cards[name]["type"] == kind and keep(name))
        return sorted(names, key=points)[-count:]

    plots, monsters = best("P", 5), best("M", 3)
    scores = []
    for legend, barred in (("Hercules", "*"), ("Xena", "**")):
        helpers = best("C", 5) + best("A", 9, lambda name, no=barred: cards[name]["mark"] != no)
        heroes = max(
            (
                [legend, *group]
                for group in itertools.combinations(helpers, 5)
                if score(cards, [legend, *group, plots[0], "Skeletons"]) is not None
            ),
            key=lambda group: sum(map(points, group)),
        )
        foes = sorted({name for name in box if cards[name]["type"] == "M"}, key=points)
        for size in range(1, len(monsters) + 1):
            for group in itertools.combinations_with_replacement(foes, size):
                if all(group.count(name) <= int(cards[name]["copies"]) for name in group):
                    melds = ([*heroes, *group, *plots[:n]] for n in range(1, 7 - size))
                    scores += [score(cards, meld) or 0 for meld in melds]
    return max(scores)
