"""Edge cases of small games, in which every one can be worked out by hand."""

import pytest

import rulelawyer

THORNS = """
enum Keyword: thorns
card Hedge: power 0, life 3, thorns
rule thorns [7]
  after hit(c, amount) when c is thorns and cause in field: hit(cause, 1) caused by c
"""


def loaded(folder, text):
    path = folder / "game.rules"
    path.write_text(text)
    return rulelawyer.load(path)


@pytest.fixture(scope="module")
def arena(tmp_path_factory, arena_text):
    rules = loaded(tmp_path_factory.mktemp("arena"), arena_text)
    return rules, rulelawyer.edges(rules)


def between(result, *names):
    return [edge for edge in result.edges if set(edge.between) == set(names)]


def test_one_keyword_stops_another(arena):
    _, result = arena
    edge = result.edges[0]
    assert (edge.between, edge.relation, edge.verdict) == (("armour", "venom"), "blocks", "settled")
    assert "Adder attacks" in edge.move and "Knight" in edge.move
    assert {cite.rpartition(":")[2] for cite in edge.cites} >= {"5", "6"}
    without = {contrast.case: contrast.happens for contrast in edge.contrasts}
    assert "discard" in without["without Armour"] and without["without Venom"] == "the same"


def test_an_override_is_an_edge(arena):
    (edge,) = between(arena[1], "swift", "newcomers_wait")
    assert edge.relation == "overrides"
    assert "Hare (fresh)" in edge.position


def test_every_play_replays(arena):
    rules, result = arena
    assert len({edge.id for edge in result.edges}) == len(result.edges)
    for edge in result.edges:
        replayed = rulelawyer.replay(rules, edge.play)
        assert replayed.legal and replayed.from_setup


def test_the_rulings_pass_and_notice_a_change(arena, arena_text, tmp_path, cli):
    from rulelawyer.app.edge_text import as_markdown, as_rulings

    rulings = as_rulings(*arena)
    (tmp_path / "same.rules").write_text(arena_text + rulings)
    passed = cli("test", tmp_path / "same.rules", "--json", "--jobs", 1)
    assert passed.status == 0 and len(passed.json["rulings"]) == len(arena[1].edges)
    (tmp_path / "other.rules").write_text(arena_text.replace("amount = 1", "amount = 2") + rulings)
    assert cli("test", tmp_path / "other.rules", "--jobs", 1).status == 1
    assert "## Armour keeps Venom from working." in as_markdown(*arena)


def test_a_new_keyword_brings_up_its_interactions(tmp_path, arena_text):
    result = rulelawyer.edges(loaded(tmp_path, arena_text + THORNS), card="hedge")
    assert any(edge.relation == "blocks" for edge in between(result, "armour", "thorns"))
    assert all("Hedge" in edge.position for edge in result.edges)


def test_rules_that_never_meet_are_told_from_undecided_ones(tmp_path, arena_text):
    extra = "rule rats_scatter\n  not ready(c) when c is Rat and c.damage > 0\n"
    result = rulelawyer.edges(
        loaded(tmp_path, arena_text + extra), between=["Swift", "rats_scatter"]
    )
    assert result.edges == ()
    assert [(pair.status, bool(pair.basis)) for pair in result.pairs] == [("never", True)]


def test_replacements_that_hide_each_other_are_not_proved_apart(cli, write):
    game = write("""
        game "Rare"
        the game has
          n: 0..60
          saved: 0..2
        event bust
          n = 0
        action step
          needs n < 60
          n += 1
        action stop
          bust()
        rule one [1]
          instead of bust when n = 55: saved = 1
        rule other [2]
          instead of bust when n > 54: saved = 2
    """)
    (pair,) = cli("edges", game, "--json", "--jobs", 1).json["pairs"]
    assert pair["status"] != "never"


def test_an_open_edge_points_to_its_finding(cli, write):
    game = write("""
        game "Toll"
        the game has
          paid: 0..9
        term toll: 0..9
        rule cheap [1]
          toll = 1
        rule dear [2]
          toll = 2
        action cross
          paid = toll + tip + nothing_much
          end game
        term tip: 0..3
        ambiguity tipping [3]
          reading mean
            tip = 0
          reading generous
            tip = 1
        term nothing_much: 0..3
        ambiguity wording [4]
          reading one_way
            nothing_much = 0
          reading another
            nothing_much = 0
    """)
    result = cli("edges", game, "--json", "--jobs", 1).json
    findings = {each["id"] for each in cli("check", game, "--json", "--jobs", 1).json["findings"]}
    assert {id for edge in result["edges"] for id in edge["findings"]} == findings
    assert {edge["verdict"] for edge in result["edges"]} == {"open"}
    readings = {p["between"][0]: p["status"] for p in result["pairs"] if p["kind"] == "readings"}
    assert readings == {"tipping": "meet", "wording": "never"}


def test_a_loop_that_runs_out_is_no_combo(tmp_path, engine_text):
    combos = rulelawyer.edges(loaded(tmp_path, engine_text)).combos
    assert combos and not any(combo.endless for combo in combos)


def test_a_planted_combo_is_found(tmp_path, engine_text):
    planted = 'card Wheel: ability "Wind another card. Gain 1 coin"\n'
    planted += 'card Cog: ability "Wind another card"\n'
    rules = loaded(tmp_path, engine_text + planted)
    combo = rulelawyer.edges(rules).combos[0]
    assert combo.endless and "coins" in combo.gains[0]
    assert {move.split()[2].strip(";") for move in combo.lap} == {"Wheel", "Cog"}
    replayed = rulelawyer.replay(rules, "\n".join([combo.play, *combo.lap * 5]))
    assert replayed.legal and replayed.from_setup


def test_the_earliest_win_is_proved_in_a_small_game(cli):
    win = cli("edges", "tic-tac-toe", "--json", "--jobs", 1).json["earliest_win"]
    assert (win["moves"], win["turn"], win["proved"]) == (5, 5, True)


@pytest.mark.parametrize(
    "words", [["--between", "dash", "dish"], ["--with", "dash"], ["--between", "dash"]]
)
def test_a_name_that_is_not_there_is_bad_input(cli, words):
    assert cli("edges", "hentai-battle", *words).status == 2


def test_work_that_is_cut_short_says_so_and_does_not_pass(cli):
    for command in (["edges", "nim"], ["diff", "nim", "tic-tac-toe"]):
        result = cli(*command, "--time", 0, "--jobs", 1)
        assert result.status == 4 and result.out.startswith("Incomplete")


def test_a_game_s_own_words_stay_text_in_markdown(cli, write):
    game = write("""
        game "<script>alert(1)</script>"
        the game has
          paid: 0..9
        term toll: 0..9
        rule cheap
          "`<img src=x onerror=alert(1)>` [a](b)"
          toll = 1
        rule dear
          toll = 2
        action cross
          paid = toll
          end game
    """)
    page = cli("edges", game, "--format", "markdown", "--jobs", 1).out
    assert (
        "&lt;script&gt;" in page
        and "&lt;img" in page
        and "[a](b)" not in page
        and "a\\](b)" in page
    )
    assert "<script" not in page and "<img" not in page
