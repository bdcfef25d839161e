"""The shipped rulebooks. `defects.csv` lists faults found by reading, and is model-labelled."""

import csv
import shutil
from pathlib import Path

import pytest

from rulelawyer.grammar.rulebook import shipped

with Path(__file__).with_name("defects.csv").open(encoding="utf-8") as file:
    DEFECTS = list(csv.DictReader(file))
each_rulebook = pytest.mark.parametrize("game", sorted({defect["game"] for defect in DEFECTS}))


def shows(finding, defect):
    lines = {f"{defect['game']}:{line}" for line in defect["lines"].split()}
    return finding["kind"] == defect["kind"] and not lines.isdisjoint(finding["cites"])


@pytest.mark.slow
@each_rulebook
def test_the_known_defects_are_reported(check, game):
    result = check(game)
    missed = [
        defect["id"]
        for defect in DEFECTS
        if defect["game"] == game
        if not any(shows(finding, defect) for finding in result["findings"])
    ]
    assert missed == []
    assert len(result["certain"]) >= 0.75 * len(result["findings"])


@pytest.mark.slow
@each_rulebook
def test_the_repaired_game_is_clean(check, game):
    result = check(game, "--errata")
    assert [f["id"] for f in result["findings"] if f["evidence"] != "latent"] == []
    assert (result["accepted"], result["obligations"]["unknown"]) == ([], 0)


@pytest.mark.slow
def test_the_last_hero_that_regenerates_is_asked_about(check):
    assumed = check("hentai-battle", "--assumptions", "--set", "players=2")["assumptions"]
    assert ["come_back", "dropping_out"] in [each["rules"][:2] for each in assumed]


@pytest.mark.slow
def test_one_slip_adds_a_finding(check, tmp_path):
    folder = shutil.copytree(shipped()["hentai-battle"].parent, tmp_path / "hentai-battle")
    keywords = folder / "keywords.rules"
    keywords.write_text(keywords.read_text().replace(" overrides summoning_sickness", ""))
    found = check(folder, "--errata", "--set", "players=2")["certain"]
    assert ["summoning_sickness", "dash"] in [each["rules"] for each in found]
