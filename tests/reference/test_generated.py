"""`check` and the solver are held to the naive checker, on generated games."""

import pytest
from generated_games import tiny_games
from hypothesis import HealthCheck, Phase, given, reject, seed, settings
from reference.properties import INVARIANCE, SOUNDNESS, Trial, UnfitError


def hold(properties, folder, number, games):
    """Shrinking a failing game takes minutes, so it is left to the long runs."""

    @seed(number)
    @settings(
        max_examples=games,
        database=None,
        deadline=None,
        phases=[Phase.generate, *[Phase.shrink] * (games > 100)],
        suppress_health_check=list(HealthCheck),
    )
    @given(tiny_games())
    def each(sketch):
        try:
            trial = Trial(sketch, folder)
            for holds in properties:
                holds(trial)
        except UnfitError:
            reject()

    each()


def test_no_false_proof_and_no_false_finding(tmp_path):
    hold(SOUNDNESS, tmp_path, 0, 30)


def test_rewriting_a_game_changes_no_firm_verdict(tmp_path):
    hold(INVARIANCE, tmp_path, 1, 8)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(100, 120))
def test_no_false_proof_and_no_false_finding_in_a_long_run(tmp_path, number):
    hold(SOUNDNESS, tmp_path, number, 1000)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(200, 204))
def test_rewriting_changes_no_firm_verdict_in_a_long_run(tmp_path, number):
    hold(INVARIANCE, tmp_path, number, 250)
