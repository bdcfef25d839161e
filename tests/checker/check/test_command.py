"""The command's flags and output, and what repairing or breaking a rule does to its findings."""

import json
from pathlib import Path

import pytest

import rulelawyer

REPORTS = Path(__file__).with_name("reports")
TOLL = (REPORTS / "unmarked-exception.rules").read_text()


@pytest.fixture
def toll(write):
    return write(TOLL, "toll/game.rules").parent


@pytest.fixture
def run(cli):
    return lambda *words: cli("check", *words, "--jobs", 1)


def test_text_says_what_is_wrong_then_the_rules_then_the_play(run, toll):
    outcome = run(toll)
    lines = [line.strip() for line in outcome.out.split("\n")]
    assert outcome.status == 1
    assert lines[0].startswith("conflict (reached)  conflict-toll-")
    assert lines[1] == "The rules disagree on what the toll is: 4 or 3."
    assert {"usual_toll [toll:3]", "lower_toll [toll:4]"} <= set(lines)
    assert "If the toll is 3: the coins go from 8 to 5" in lines
    assert "1 finding: 1 found unaided (1 conflict)" in outcome.out


def test_an_id_survives_edits_that_leave_its_cause(check, toll):
    (before,) = check(toll)["findings"]
    (toll / "game.rules").write_text(
        "# moved down\n" + TOLL.replace("workers >= 2", "workers >= 1")
    )
    (after,) = check(toll)["findings"]
    assert after["id"] == before["id"]
    assert len(after["moves"]) == 1


def test_an_accepted_finding_is_quiet_until_its_rules_change(run, check, toll):
    (finding,) = check(toll)["findings"]
    assert run(toll, "--accept", finding["id"], "--why", "A house rule.").status == 0
    quiet = check(toll)
    assert quiet["findings"] == []
    assert [each["accepted"] for each in quiet["accepted"]] == ["A house rule."]
    (toll / "game.rules").write_text(TOLL.replace("toll = 4", "toll   = 4  # as printed"))
    assert check(toll)["findings"] == []
    (toll / "game.rules").write_text(TOLL.replace("toll = 4", "toll = 2"))
    assert [each["id"] for each in check(toll)["findings"]] == [finding["id"]]


@pytest.mark.parametrize(
    "flags",
    [
        ("--accept", "conflict"),
        ("--why", "no id"),
        ("--accept", "conflict", "--why", " "),
        ("--accept", "nonesuch", "--why", "x"),
        ("--ruling", "nonesuch"),
        ("--format", "xml"),
        ("--set", "players=9"),
    ],
)
def test_bad_usage_changes_nothing(run, toll, flags):
    assert run(toll, *flags).status == 2
    assert [path.name for path in toll.iterdir()] == ["game.rules"]


@pytest.mark.parametrize("text", ["{", "[]", '{"accepted": {"x": {"why": 1}}}'])
def test_a_damaged_record_is_an_error_and_is_kept(run, toll, text):
    (toll / "accepted.json").write_text(text)
    outcome = run(toll, "--accept", "conflict", "--why", "x")
    assert (outcome.status, "accepted.json" in outcome.err) == (2, True)
    assert (toll / "accepted.json").read_text() == text


def test_sarif_points_at_the_rules(run, toll, monkeypatch):
    monkeypatch.chdir(toll.parent)
    outcome = run("toll", "--format", "sarif")
    (only,) = json.loads(outcome.out)["runs"]
    (result,) = only["results"]
    places = [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]]
    assert (outcome.status, result["level"]) == (1, "error")
    assert only["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "conflict"
    assert {place["artifactLocation"]["uri"] for place in places} == {"toll/game.rules"}
    named = [TOLL.split("\n")[place["region"]["startLine"] - 1] for place in places]
    assert named == ["rule usual_toll [3]", "rule lower_toll [4]"]


def test_the_page_for_a_publisher_lists_findings_and_repairs(run, toll):
    (toll / "errata.rules").write_text(
        'extends "game.rules"\nrule discount [4] replaces lower_toll overrides usual_toll\n'
        '  "With two Workers, pay 3 instead."\n  toll = 3 when workers >= 2\n'
    )
    page = run(toll, "--format", "markdown").out
    assert "| toll:4 | With two Workers, pay 3 instead. |" in page
    assert "With these repairs, the same check gives: no findings." in page
    assert run(toll, "--errata").status == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("unmarked-exception", "depends"),
        ("two-replacements", "depends"),
        ("empty-deck", "unspecified"),
        ("guard-with-stealth", "0"),
    ],
)
def test_a_finding_printed_as_a_ruling_passes_when_pasted_in(cli, run, write, name, expected):
    text = (REPORTS / f"{name}.rules").read_text()
    game = write(text)
    (finding,) = run(game, "--json").json["findings"]
    ruling = run(game, "--ruling", finding["id"]).out
    assert ruling.rstrip().endswith(f"expect {expected}")
    (tested,) = cli("test", write(f"{text}\n{ruling}"), "--json").json["rulings"]
    assert (tested["id"], tested["passed"]) == (finding["id"], True)


def test_with_no_time_nothing_is_claimed(run, toll):
    outcome = run(toll, "--json", "--time", 0)
    document = outcome.json
    assert outcome.status == run(toll, "--time", 0, "--ruling", "conflict").status == 4
    assert (document["findings"], document["stopped"]) == ([], "time")
    assert {grade for grade, count in document["obligations"].items() if count} == {"unknown"}


def test_jobs_do_not_change_the_result(write):
    rules = rulelawyer.load(write(TOLL.replace("1 in 1..1", "1 in 1..3")))
    alone, shared = (rulelawyer.check(rules, effort=rulelawyer.Effort(jobs=n)) for n in (1, 2))
    assert alone.findings
    assert alone.to_json() == shared.to_json()


def test_breaking_a_sound_rule_adds_a_finding(check, write):
    sound = TOLL.replace("  toll = 4", "  toll = 4 when workers < 2")
    assert check(write(sound))["findings"] == []
    assert check(write(sound.replace("workers < 2", "workers <= 2")))["kinds"] == ["conflict"]
    assert check(write(sound.replace("workers >= 2", "workers > 2")))["kinds"] == ["gap"]
