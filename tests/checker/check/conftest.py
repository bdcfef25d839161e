"""Helpers for the tests of `check`."""

import pytest


@pytest.fixture
def check(cli):
    """Checks a game, and holds every play to its promise: it replays, and meets its finding."""

    def run(game, *flags):
        outcome = cli("check", game, "--json", "--jobs", 1, *flags)
        document = outcome.json
        assert "errors" not in document, document
        certain = [f for f in document["findings"] if f["evidence"] in ("reached", "proved")]
        assert outcome.status == bool(certain)
        for finding in certain:
            for each in (finding, *finding["consequences"]):
                assert (each["play"] is not None) == (each["evidence"] == "reached")
                if each["play"] is not None:
                    replayed = cli("replay", game, "-", "--json", stdin=each["play"]).json
                    assert replayed.get("legal"), (each["play"], replayed)
                    assert each["id"] in replayed["findings"]
        return {**document, "certain": certain, "kinds": [f["kind"] for f in certain]}

    return run
