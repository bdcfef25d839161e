"""Rule interactions that broke real engines, each with a twin whose verdict is the opposite."""

from pathlib import Path

import pytest

REPORTS = Path(__file__).with_name("reports")
CLEAN = None

# The game; its verdict as kind, lines and decisions; the change that makes its twin; that verdict.
CASES = [
    (
        "guard-with-stealth",
        ("stuck", {3, 4, 5}, ["hide"]),
        ("where c is guard", "where c is guard and not c.hidden"),
        CLEAN,
    ),
    (
        "two-replacements",
        ("order", {3, 4}, ["bolt"]),
        ("rule ward", "rule players_choice\n  order of damage is chosen by me\n\nrule ward"),
        CLEAN,
    ),
    (
        "mandatory-loop",
        ("endless", {4, 5}, ["Amulet", "Tonic"]),
        ("me is not out\n", "not cursed\n    cursed = yes\n"),
        CLEAN,
    ),
    (
        "empty-deck",
        ("gap", {4}, ["study", "study"]),
        (
            "rule reshuffle",
            "rule no_draw\n  instead of draw when no card in (deck, discard): nothing\n\n"
            "rule reshuffle",
        ),
        CLEAN,
    ),
    (
        "no-option",
        ("gap", {4}, ["Gem"]),
        ("hand\n    end game\n", "hand\n    end game\n  otherwise\n    end game\n"),
        CLEAN,
    ),
    (
        "can-and-cannot",
        ("conflict", {4, 5}, ["play", "play"]),
        ("rule trench", "rule cannot_wins\n  no beats yes\n\nrule trench"),
        CLEAN,
    ),
    (
        "unmarked-exception",
        ("conflict", {3, 4}, ["hire", "hire"]),
        ("lower_toll [4]", "lower_toll [4] overrides usual_toll"),
        CLEAN,
    ),
    (
        "unreachable-conflict",
        CLEAN,
        ("0..9 = 3", "0..9 = 4"),
        ("conflict", {3, 4}, ["buy", "buy"]),
    ),
    (
        "commuting-triggers",
        CLEAN,
        ("after enters(c): c.markers", "after enters(c)\n    if not c.exhausted: c.markers"),
        ("order", {3, 4}, ["Tower"]),
    ),
]
each_case = pytest.mark.parametrize(
    ("name", "verdict", "change", "twin"), CASES, ids=[case[0] for case in CASES]
)


def assert_verdict(result, verdict):
    assert not [f for f in result["findings"] if f["evidence"] == "possible"]
    assert result["obligations"]["sampled"] == result["obligations"]["unknown"] == 0
    if verdict is CLEAN:
        assert result["certain"] == []
        return
    kind, lines, decisions = verdict
    (finding,) = result["certain"]
    assert (finding["kind"], finding["evidence"], finding["declared"]) == (kind, "reached", False)
    assert {int(cite.rpartition(":")[2]) for cite in finding["cites"]} == lines
    moves = finding["play"].split("\n")[-len(finding["moves"]) :]
    assert len(moves) == len(decisions)
    assert all(word in move for word, move in zip(decisions, moves, strict=True))


@each_case
def test_the_report(check, name, verdict, change, twin):
    assert_verdict(check(REPORTS / f"{name}.rules"), verdict)


@each_case
def test_its_twin(check, write, name, verdict, change, twin):
    text = (REPORTS / f"{name}.rules").read_text()
    assert text.count(change[0]) == 1
    assert_verdict(check(write(text.replace(*change))), twin)


def test_a_conflict_that_no_play_reaches_is_latent(check):
    (finding,) = check(REPORTS / "unreachable-conflict.rules")["findings"]
    assert (finding["evidence"], finding["rules"]) == ("latent", ["crown", "mask"])
    assert finding["play"] is None
    assert finding["play"] is None and finding["position"]
