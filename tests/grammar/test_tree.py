"""The typed tree: what names refer to, effects, the printer, and errors from every pass."""

import re

import pytest
from transcripts import ROOT, blocks

from rulelawyer.grammar import rulebook
from rulelawyer.grammar import tree as t
from rulelawyer.grammar.errors import RulesError
from rulelawyer.grammar.model import Options

SHOP = """\
card Imp
each player has
  gold: number = 3
  hand, discard: pile
term price: 0..5
  means 2
event pay(p: player, n: number)
  p.gold = p.gold - n
event drop(c: card)
  move c to me.discard
action buy(c in me.hand)
  needs me.gold >= price
  pay(me, price)
rule tidy
  after buy(d): drop(d)
"""
MANUAL = {
    block.options["file"]: block.text
    for block in blocks(ROOT / "docs" / "language.md")
    if "file" in block.options
}


def compiled(text, **options):
    return rulebook.load_text(text).compile(Options(**options))


def test_a_use_leads_to_its_declaration():
    uses = {(at.line, at.column): each for at, each in compiled(SHOP).tree.uses.items()}
    found = [uses[12, 12], uses[12, 20], uses[15, 22]]
    assert [(each.kind, each.name, each.where.line) for each in found] == [
        ("variable", "gold", 3),
        ("term", "price", 5),
        ("local", "d", 15),
    ]


def test_effects_follow_events_triggers_and_arguments():
    tree = compiled(SHOP).tree
    effects = tree.effects(tree.definitions["buy"])
    assert (effects.spends, effects.moves) == ({"gold"}, {("hand", "discard")})
    assert (effects.raises, effects.terms) == ({"pay", "drop"}, {"price"})
    assert not tree.effects(tree.definitions["buy"], deep=False).writes


def test_a_site_points_at_its_need():
    game = compiled(SHOP)
    (site,) = [each for each in game.program.sites if each.role == "need"]
    assert t.printed(site.node) == "me.gold >= price"
    (function,) = game.part(site.node.left).functions
    assert len(game.program.functions[function].parameters) == 3


def _shape(game):
    """The core program, without the words and places of its sites or the numbers of its names."""
    program = game.program
    code = [*((e.enabled, e.offer, e.body) for e in program.entries), *program.functions.values()]
    text = re.sub(r"[.#]\d+'", "'", repr(code))
    return re.findall(r"role=<\S+|Const\(value=-?\d+|op='\S+'|Array\(name='[^']*'", text)


@pytest.mark.parametrize("name", [name for name in MANUAL if name.endswith(".rules")])
def test_printed_definitions_mean_the_same(name, write):
    paths = {file: write(text, file) for file, text in MANUAL.items()}
    game = rulebook.load(paths[name]).compile()
    kinds = ("rule", "term", "event", "action", "phase", "setup", "claim", "phrase")
    again = [f'extends "{name}"']
    for each in game.tree.of_kind(*kinds):
        if not each.rule.builtin:
            head, _, body = t.printed(each).partition("\n")
            again.append(f"{head} replaces {each.name}\n{body}")
    reread = rulebook.load(write("\n".join(again), "again.rules")).compile()
    assert _shape(reread) == _shape(game)


def test_mistakes_of_every_pass_come_in_one_run():
    text = """\
each player has
  gold: numbr
  hand: pile
event broken(
action buy
  me.gold += 1
  broken
  me.silver += 1
  if me.hand: shuffle me.hand
term a: flag
  means a
"""
    with pytest.raises(RulesError) as raised:
        compiled(text)
    found = [(each.code, each.where.line) for each in raised.value.problems]
    assert found == [
        ("name", 2),
        ("syntax", 4),
        ("name", 8),
        ("type", 9),
        ("type", 9),
        ("cycle", 11),
    ]


def test_an_open_setting_is_a_cell():
    game = compiled("setting hard = no in no, yes\naction a\n  needs hard", open_settings=("hard",))
    assert (game.open_settings["hard"].low, game.open_settings["hard"].high) == ((0,), (1,))


def test_an_excluded_reading_is_tried_only_where_assumed():
    text = "ambiguity ties\n  reading wrong excluded\n  reading shared\n  reading replayed\n"
    assert compiled(text).ambiguities["ties"].readings == ("shared", "replayed")
    assert compiled(text + "assume ties = wrong").ambiguities["ties"].assumed == "wrong"


def test_games_keep_their_own_use_of_newer_words():
    events = "".join(f"event {word}\n" for word in ("skip", "copy", "reveal(c: card)"))
    state = "the game has\n  give, before, secret, host, waiting: number\n"
    steps = "skip", "copy if able", "reveal(this)", "give += host", "before = secret + waiting"
    tree = compiled(events + state + 'phrase p "Go"\n  ' + "\n  ".join(steps)).tree
    assert [t.printed(each) for each in tree.definitions["p"].body] == list(steps)
