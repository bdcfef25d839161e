"""Cards that a question cannot tell apart are drawn as one, which must never change an answer."""

import itertools
import random
import textwrap
from fractions import Fraction

import pytest

import rulelawyer

NAMES = ["Ash", "Birch", "Cedar", "Damson", "Elm"]

GAME = """
game "Woods"
cards have
  value: 0..9
{cards}

the game has
  deck: shuffled pile
  hand, bin: pile
  row: up to 4 cards with
    seen: flag
  heap: stack of 4
  last: card
  points: number

setup fill_deck
  fill deck with c in box

event draw
  take c from deck
  move c to hand as held
  got(held)

event got(c: card)
  nothing

action flip
  draw

action finish
{finish}

{rules}
"""

PAIR = "some c in hand where (count d in hand where d.name = c.name) > 1"


def way(rules="", finish="nothing", ask="points > 0", last="finish"):
    return rules, finish, ask, last


def on_drawing(condition, more=""):
    return way(f"rule r\n  after got(c) when {condition}: points += 1\n{more}")


WAYS = {
    "names": on_drawing("(count d in hand where d.name = c.name) > 1"),
    "equal cards": on_drawing("(count d in hand where d = c) > 1"),
    "is": on_drawing("(count d in hand where d is c) > 1"),
    "a name in a pile": on_drawing("c.name in deck"),
    "a term": on_drawing(
        "(count d in hand where twin(c, d)) > 1",
        "term twin(a: card, b: card): flag\n  means a.name = b.name",
    ),
    "a term that gives a card": on_drawing(
        "(count d in hand where same(d) = same(c)) > 1", "term same(a: card): card\n  means a"
    ),
    "a pattern": way(
        "event meet(a: card, b: card)\n  nothing\nrule r\n  after meet(x, x): points += 1",
        "for each a in hand\n  for each b in hand: meet(a, b)",
        "points > 3",
    ),
    "a stored card": way("rule r\n  after got(c)\n    if last = c: points += 1\n    last = c"),
    "a stored card in a pile": way("rule r\n  after got(c): last = c", ask="last in deck"),
    "let": way(
        "rule r\n  after got(c)\n    let k = c.name\n"
        "    if (count d in hand where k = d) > 1: points += 1"
    ),
    "the box": way(
        finish="for each k in box where (count d in hand where d is k) > 1: points += 1"
    ),
    "copies": on_drawing("c.copies > 1"),
    "total copies": way(ask="(total copies of hand) > 5"),
    "names in a field": way(
        finish="move every c in hand to row",
        ask="some c in row where (some d in row where d != c and d.name = c.name)",
    ),
    "a group": way(
        finish="choose group g in hand\n"
        "if (count c in g) = 1 and (count c in hand where c in g) = 1: points += 1"
    ),
    "a group by chance": way(
        finish="chance chooses group g in hand\nif (count c in g) = 0: points += 1"
    ),
    "a card that has left": way(
        "event left(c: card)\n  if c in hand: points += 1",
        "chance chooses c in hand\nmove c to bin\nleft(c)",
    ),
    "another card, once it has left": way(
        "event spend(c: card)\n  move c to bin\n"
        "rule r\n  after spend(c): points = count other d in hand",
        "chance chooses c in hand\nspend(c)",
        "points = 2",
    ),
    "moving twice": way(
        finish="chance chooses c in hand\nchance chooses d in hand\n"
        "move c to bin\nmove d to bin if able",
        ask="(count c in bin) = 2",
    ),
    "the first card": way(finish="points = (the c in hand).value", ask="points = 1"),
    "the last of a loop": way(finish="for each c in hand: points = c.value", ask="points = 1"),
    "a loop through an event": way(
        "event note(c: card)\n  move c to bin\n"
        "rule r\n  before note(c) when bin is empty: points += c.value",
        "for each c in hand: note(c)",
        "points = 1",
    ),
    "onto a stack": way(finish="move every c in hand to heap", ask="(top of heap).value = 1"),
    "the first of a field": way(
        "rule r\n  after got(c)\n    move c to row as placed\n    placed.seen = points = 0\n"
        "    points += 1",
        ask="(the c in row).seen",
    ),
    "a stored card and a held one": way(
        "rule r\n  after got(c): last = c",
        "if (count d in hand where d = last) > 1: points += 1",
    ),
    "the question": way(ask=f"{PAIR}"),
    "the question, through a term": way(
        "term both(a: card, b: card): flag\n  means a = b",
        "move every c in hand to row",
        "some c in row where (count d in row where both(c, d.name)) > 1",
    ),
    "a change": way(ask=f"change in (if {PAIR} then 1 else 0) > 0"),
    "having a choice": way(finish="choose c in hand\nmove c to bin", ask="Ann chooses"),
    "an option by its place": way(
        finish="choose c in hand\npoints = c.value",
        ask="points = 1",
        last="finish; option 2",
    ),
    "a choice that only some lines have": way(
        finish="if no c in hand where (count d in hand where d = c) > 1\n  me may: points += 1",
        last="finish; yes",
    ),
    "nothing but columns": on_drawing("c.value = 1"),
}


def woods(folder, cards, rules="", finish="nothing"):
    lines = (f"card {name}: value {value}, copies {copies}" for name, value, copies in cards)
    text = GAME.format(cards="\n".join(lines), rules=rules, finish=textwrap.indent(finish, "  "))
    path = folder / f"woods{len(list(folder.iterdir()))}.rules"
    path.write_text(text)
    return rulelawyer.load(path)


def some_cards(rng):
    """The values alternate, so that cards which look alike are not neighbours in the list."""
    copies = [1, 2, 3, rng.randint(1, 3), rng.randint(1, 2)]
    rng.shuffle(copies)
    return [(name, 1 + n % 2, copies[n]) for n, name in enumerate(NAMES[: rng.randint(4, 5)])]


def told(answer):
    return answer.answer, sorted(str(side.answer) for side in answer.sides)


@pytest.mark.parametrize("name", WAYS)
def test_the_answer_is_as_if_each_card_were_drawn_by_itself(tmp_path, name):
    rules, finish, condition, last = WAYS[name]
    rng = random.Random(name)
    for _ in range(2):
        cards = some_cards(rng)
        game = woods(tmp_path, cards, rules, finish)
        question = f"given setup; after flip; after flip; after flip; after {last}; ask chance "
        # A card that the question names is never taken for another.
        naming = " or ".join(["yes", *(f"{card} in bin" for card, _, _ in cards)])
        lumped = rulelawyer.ask(game, question + condition)
        plain = rulelawyer.ask(game, f"{question}({naming}) and ({condition})")
        assert plain.answer != "unknown"
        assert told(lumped) == told(plain), cards


@pytest.mark.parametrize("seed", range(3))
def test_the_chance_of_a_pair_is_what_counting_the_deals_gives(tmp_path, seed):
    cards = some_cards(random.Random(seed))
    game = woods(tmp_path, cards, WAYS["names"][0])
    deals = list(itertools.combinations([n for n, _, copies in cards for _ in range(copies)], 3))
    pairs = Fraction(sum(len(set(deal)) < 3 for deal in deals), len(deals))
    question = "given setup; after flip; after flip; after flip; ask chance points > 0"
    assert Fraction(rulelawyer.ask(game, question).answer) == pairs


FEW = [("Ash", 1, 1), ("Birch", 1, 3), ("Cedar", 1, 2)]


def test_a_drawn_card_can_match_one_that_is_held(tmp_path):
    game = woods(tmp_path, FEW, WAYS["names"][0])
    given = "given hand has Birch; after flip; ask "
    assert Fraction(rulelawyer.ask(game, given + "chance points > 0").answer) == Fraction(2, 5)
    assert rulelawyer.ask(game, given + "possibly points > 0").answer == "yes"


@pytest.mark.parametrize(
    "rules",
    [
        "rule r\n  after got(c) when some d in hand where d != c and d.value = c.value: points = 1",
        "rule r\n  after got(c)\n    move c to row as placed\n"
        "    if some d in row where d != placed and d.value = placed.value: points = 1",
        "rule r\n  after got(c)\n    for each d in hand: points += d.value",
        "event spend(c: card)\n  move c to bin\n  points += c.value\n"
        "rule r\n  after got(c)\n    for each d in hand: spend(d)",
    ],
    ids=["other cards", "places in a field", "a sum", "a loop through an event"],
)
def test_a_large_deck_stays_within_reach_where_names_do_not_matter(tmp_path, rules):
    game = woods(tmp_path, [(f"Tree{n}", 1 + n % 2, 1) for n in range(90)], rules)
    question = "given setup" + "; after flip" * 4 + "; ask chance points > 0"
    assert Fraction(rulelawyer.ask(game, question).answer) == 1


@pytest.mark.parametrize(
    ("moves", "change"),
    [
        ("flip", "1 random card: deck -> hand"),
        ("flip; chance picks Birch", "Birch: deck -> hand"),
        ("flip; chance picks Birch; after flip", "Birch, 1 random card: deck -> hand"),
        ("flip; chance picks Birch; after flip; chance picks Birch", "2 Birch: deck -> hand"),
    ],
)
def test_what_happens_names_the_cards_that_chance_is_said_to_pick(tmp_path, moves, change):
    answer = rulelawyer.ask(woods(tmp_path, FEW), f"after {moves}; ask what happens")
    assert list(answer.answer) == [change]


@pytest.mark.parametrize(
    "finish", ["take c from deck\nlast = c\nmove c to hand", "move every c in bin to deck\ndraw"]
)
def test_what_happens_does_not_pass_off_one_card_as_the_one_that_is_drawn(tmp_path, finish):
    game = woods(tmp_path, FEW, finish=finish)
    question = "given bin has Ash; after finish; ask what happens"
    assert rulelawyer.ask(game, question).answer == "depends"


def test_what_happens_can_choose_a_card_that_was_just_drawn(tmp_path):
    game = woods(tmp_path, FEW, finish="draw\nchoose c in hand\npoints = c.copies")
    answer = rulelawyer.ask(game, "after finish; Ann picks Cedar; ask what happens")
    assert "points 0 -> 2" in answer.answer
