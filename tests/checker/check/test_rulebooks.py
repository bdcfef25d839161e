"""The shipped rulebooks. `defects.csv` lists faults found by reading, and is model-labelled."""

import csv
import shutil
from pathlib import Path

import pytest

from rulelawyer.grammar.rulebook import shipped

with Path(__file__).with_name("defects.csv").open(encoding="utf-8") as file:
    DEFECTS = list(csv.DictReader(file))
each_rulebook = pytest.mark.parametrize("game", sorted({defect["game"] for defect in DEFECTS}))


def cited(findings, game, lines):
    return [f for f in findings if {f"{game}:{line}" for line in lines} <= set(f["cites"])]


@pytest.mark.slow
@each_rulebook
def test_the_known_defects_are_reported(check, game):
    result = check(game)
    missed = [
        defect["id"]
        for defect in DEFECTS
        if defect["game"] == game
        if not any(cited(result["findings"], game, [line]) for line in defect["lines"].split())
    ]
    assert missed == []
    assert len(result["certain"]) >= 0.8 * len(result["findings"])


@pytest.mark.slow
@each_rulebook
def test_the_repaired_game_is_clean(check, game):
    result = check(game, "--errata")
    assert [f["id"] for f in result["findings"] if f["evidence"] != "latent"] == []
    assert (result["accepted"], result["obligations"]["unknown"]) == ([], 0)


@pytest.mark.slow
def test_one_repair_removes_its_finding_and_one_slip_adds_one(check, tmp_path):
    folder = shutil.copytree(shipped()["hentai-battle"].parent, tmp_path / "hentai-battle")
    before = {f["id"]: f for f in check(folder, "--set", "players=2")["certain"]}
    (clash,) = (f for f in before.values() if f["rules"] == ["regenerate", "transform"])
    assert cited(before.values(), "hentai-battle", [2, 58])[0]["kind"] == "conflict"
    keywords = folder / "keywords.rules"
    text = keywords.read_text().replace(" overrides summoning_sickness", "")
    keywords.write_text(text.replace("[Regenerate, 50]", "[Regenerate, 50] overrides transform", 1))
    after = {f["id"]: f for f in check(folder, "--set", "players=2")["certain"]}
    assert clash["id"] not in after
    assert ["summoning_sickness", "dash"] in [
        after[name]["rules"] for name in after.keys() - before
    ]
