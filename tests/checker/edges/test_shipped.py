"""The edge cases that a player of each shipped game would expect to find."""

import functools

import pytest

import rulelawyer

pytestmark = pytest.mark.slow

# Each is the rules that meet, and words that its title or its summary must have.
EXPECTED = {
    "hentai-battle": [
        ({"regenerate", "transform"}, "keeps Transform from working (Regenerate on top)"),
        ({"regenerate", "transform"}, "keeps Transform from working (Regenerate underneath)"),
        ({"regenerate", "transform"}, "Regenerate is already spent before Transform"),
        ({"regenerate", "transform"}, "is wiped: damage"),
        ({"transform_with_dash", "one_attack_a_turn"}, ""),
        ({"shield_break", "stun"}, "Shield-Break keeps Stun from working"),
        ({"defensive", "creatures_protect_leader"}, ""),
    ],
    "hero-realms": [
        ({"stun_needs_no_combat", "any_guard_shields_champions"}, "limits what"),
        ({"any_guard_shields_champions"}, "another's Guard"),
        ({"stun", "any_guard_protects_player"}, "is stunned"),
        ({"prepare", "expend"}, "allowed again"),
        ({"sacrifice", "ally_needs_faction"}, "no longer allowed"),
        ({"fire_gems_return", "sacrifice"}, ""),
    ],
    "tibus": [({"full_set_timing"}, ""), ({"lethal_through_guards"}, "")],
    "urealms": [({"critical_wipes_shield"}, ""), ({"critical_doubles", "doubling_effects"}, "")],
    "hercules-xena": [({"needs_xena", "needs_one_legend"}, "Hercules")],
}
MEETING_CARDS = [("Throne Room", "Merchant"), ("Throne Room", "Vassal"), ("Moat", "Militia")]


@functools.cache
def found(game):
    rules = rulelawyer.load(game)
    return rules, rulelawyer.edges(rules, effort=rulelawyer.Effort(jobs=None))


@pytest.mark.parametrize(
    ("game", "rules", "words"),
    [(game, *each) for game, listed in EXPECTED.items() for each in listed],
)
def test_it_is_reached(game, rules, words):
    edges = [e for e in found(game)[1].edges if rules <= set(e.rules) and words in e.summary]
    assert any(edge.evidence == "reached" for edge in edges)


@pytest.mark.parametrize("cards", MEETING_CARDS)
def test_cards_that_must_be_bought_meet(cards):
    edges = [edge for edge in found("dominion")[1].edges if {*edge.between} == {*cards}]
    assert edges and all(edge.play and edge.texts.keys() == {*cards} for edge in edges)


@pytest.mark.parametrize("game", EXPECTED)
def test_every_play_replays(game):
    rules, result = found(game)
    shown = [*result.edges, *result.combos, result.earliest_win]
    for play in filter(None, (each.play for each in shown)):
        replayed = rulelawyer.replay(rules, play)
        assert replayed.legal and replayed.from_setup, play


def test_most_pairs_of_keywords_are_seen_to_meet():
    pairs = [pair for pair in found("hentai-battle")[1].pairs if pair.kind == "keywords"]
    assert len(pairs) == 28
    assert sum(pair.status == "meet" for pair in pairs) >= 24
