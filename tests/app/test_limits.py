"""Past each limit in docs/limits.md, a game is refused with that limit."""

import pytest

import rulelawyer

TERM = "term t: number\n  means "
PAST = {
    "file": (lambda: "#" * (8 << 20), "limit of 8 MB"),
    "nesting": (lambda: TERM + "- " * 5000 + "1", "more than 80 deep"),
    "blocks": (
        lambda: (
            "setup s\n" + "".join(f"{' ' * n}if yes\n" for n in range(1, 99)) + " " * 99 + "nothing"
        ),
        "more than 80 deep",
    ),
    "number": (lambda: TERM + "9" * 5000, "1,000,000"),
    "cards": (lambda: 'cards from "many.csv"', "at most 5,000"),
    "seats": (lambda: "setting players = 27 in 2..27", "26 seats"),
    "setting": (lambda: "setting n = 1 in 0..1000", "at most 1000 values"),
    "grid": (lambda: "grid Cell: 26 by 40", "1000 places"),
    "field": (lambda: "each player has\n  field: up to 1001 cards", "1000"),
    "position": (
        lambda: "row Spot: 1000\neach Spot has\n  a, b: up to 1000 cards",
        "more than 1,000,000 values",
    ),
    "ability": (
        lambda: f'cards have\n  text: ability\ncard A: text "{"go " * 301}"',
        "at most 300 words",
    ),
    "errors": (lambda: "Some printed sentence.\n" * 20_000, "after 30 errors"),
    "chain": (
        lambda: (
            "".join(f"term t{n}: flag\n  means t{n + 1}\n" for n in range(600))
            + "term t600: flag\n  means over"
        ),
        "too deeply",
    ),
    "citation": (lambda: "rule r [1-100001]", "not a line or range"),
}


@pytest.mark.parametrize("limit", PAST)
def test_refused(write, limit):
    text, cause = PAST[limit]
    write("name\n" + "".join(f"c{n}\n" for n in range(5001)), "many.csv")
    with pytest.raises(rulelawyer.RulesError, match=cause):
        rulelawyer.load(write(f"use turns\n{text()}\n"))


@pytest.mark.parametrize(("word", "count"), [("why ", 5001), ("(", 5000), ("not ", 2000)])
def test_a_long_question(write, word, count):
    with pytest.raises(rulelawyer.RulesError):
        rulelawyer.ask(rulelawyer.load(write("use turns\n")), word * count + "over")
