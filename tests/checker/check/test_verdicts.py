"""Small games with a plain defect. The first line of each says what `check` must find."""

from pathlib import Path

import pytest

VERDICTS = Path(__file__).with_name("verdicts")


def _named(paths):
    return pytest.mark.parametrize("game", sorted(paths), ids=lambda path: path.stem)


@_named(VERDICTS.glob("*.rules"))
def test_the_defect_is_found(check, game):
    kinds = game.read_text().partition("\n")[0].removeprefix("# check finds ").split(" or ")
    result = check(game)
    assert set(result["kinds"]) & set(kinds)
    for finding in result["findings"]:
        assert not set(finding["summary"]) & set("`_=<>"), finding["summary"]


@pytest.mark.slow
@_named(VERDICTS.glob("slow/*.rules"))
def test_one_long_move_is_cut_short_or_refused(cli, game):
    outcome = cli("check", game, "--time", 1, "--jobs", 1)
    assert outcome.status in (2, 4)
    assert outcome.status == 2 or "incomplete" in outcome.out.lower().partition("\n")[0]
