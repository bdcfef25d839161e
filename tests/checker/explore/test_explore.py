import json
import re

import networkx
import pytest

import rulelawyer

COUNTER = """
game "Counter"
the game has
  n: 0..3
action up
  n += 1
action reset
  n = 0
"""


def explore(cli, *words):
    return cli("explore", *words, "--json", "--jobs", 1).json


def test_plays_are_counted_by_seat(cli):
    result = explore(cli, "leduc", "--plays")
    assert (result["plays"], result["wins"], result["draws"]) == (1116, [483, 483], 150)
    assert result["complete"]


def test_find_gives_a_shortest_play_that_replays(cli):
    result = explore(cli, "tic-tac-toe", "--find", "Bob.won")
    replayed = cli("replay", "tic-tac-toe", "-", "--json", stdin=result["play"]).json
    assert (result["shortest"], replayed["legal"], replayed["moves"]) == (True, True, 6)
    assert replayed["position"] == result["position"]


def test_what_never_holds_is_not_found(cli):
    result = explore(cli, "nim", "--find", "Ann.won and Bob.won")
    assert (result["play"], result["complete"]) == (None, True)


@pytest.mark.slow
def test_a_game_with_too_many_deals_is_steered(cli):
    result = explore(cli, "hero-realms", "--find", "some guard in Ann.play")
    assert (result["shortest"], result["complete"]) == (False, False)
    assert cli("replay", "hero-realms", "-", stdin=result["play"]).status == 0


def test_a_cut_or_a_limit_is_not_complete(cli, write):
    result = explore(cli, write(COUNTER), "--plays")
    assert (result["complete"], result["plays"], len(result["cuts"])) == (False, None, 1)
    assert explore(cli, "nim", "--limit", 5)["stopped"] == "limit"


def test_the_graph_has_every_position_and_move(cli, tmp_path):
    counts = explore(cli, "nim", "--graph", tmp_path / "nim.graphml")
    graph = networkx.read_graphml(tmp_path / "nim.graphml")
    assert (len(graph), graph.size()) == (counts["positions"], counts["moves"])
    explore(cli, "nim", "--graph", tmp_path / "nim.json")
    assert len(json.loads((tmp_path / "nim.json").read_text())["edges"]) == counts["moves"]
    explore(cli, "nim", "--graph", tmp_path / "nim.dot")
    assert (tmp_path / "nim.dot").read_text().count(" -> ") == counts["moves"]


def test_folding_keeps_the_totals():
    result = rulelawyer.explore(rulelawyer.load("nim"), fold=["turn", "over"])
    assert len(result.graph) == 4
    assert sum(count for _, count in result.graph.nodes(data="positions")) == result.positions
    assert result.graph.size(weight="moves") == result.moves


def test_only_our_own_graph_is_overwritten(cli, tmp_path):
    theirs, ours = tmp_path / "notes.json", tmp_path / "nim.json"
    theirs.write_text("{}")
    assert cli("explore", "nim", "--graph", theirs).status == 2
    assert theirs.read_text() == "{}"
    assert [cli("explore", "nim", "--graph", ours).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "words", [["--find", "turn"], ["--find", "nonsense"], ["--fold", "turn"], ["--graph", "a.png"]]
)
def test_bad_requests_exit_2(cli, words):
    assert cli("explore", "nim", *words).status == 2


def test_graphml_edges_have_ids_of_their_own(cli, tmp_path):
    counts = explore(cli, "nim", "--graph", tmp_path / "nim.graphml")
    ids = re.findall(r'<edge [^>]*id="(\w+)"', (tmp_path / "nim.graphml").read_text())
    assert len(set(ids)) == counts["moves"]


def test_dot_labels_keep_their_semicolons(cli, tmp_path):
    explore(cli, "kuhn", "--graph", tmp_path / "kuhn.dot")
    graph = rulelawyer.explore(rulelawyer.load("kuhn"), graph=True).graph
    written = re.findall(r'label=(".*")', (tmp_path / "kuhn.dot").read_text())
    labels = [label for *_, label in (*graph.nodes(data="label"), *graph.edges(data="label"))]
    assert any(";" in label for label in labels)
    assert [json.loads(label).replace("\n", " ") for label in written] == labels
