"""The report, as a reader meets it in Chromium."""

import re
import shutil
import signal
import subprocess
import sys

import pytest
from selenium.webdriver import Keys

import rulelawyer

CONFLICT = "article[id^=conflict]"
at_both_sizes = pytest.mark.parametrize(
    "page", [1200, 360], ids=["desktop", "phone"], indirect=True
)


@pytest.fixture(scope="module")
def url(game):
    path = game.parent / "page.html"
    path.write_text(rulelawyer.report(rulelawyer.load(game)), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def page(request, reader, url):
    reader.open(url, getattr(request, "param", 1200), 700)
    return reader


def open_play(page):
    page.shown(f"{CONFLICT} .play > summary")[0].click()
    page.until(lambda: page.shown(".table.marked"))


@at_both_sizes
def test_it_opens_with_the_worst_problems_in_plain_words(page):
    (worst,) = page.shown(".worst a")
    assert page.in_view(worst)
    assert re.fullmatch(r"The rules disagree on whether [\w ]+ is protected\.", worst.text)
    assert "_" not in page.text("h3, dl, .edge > summary")
    assert page.run("document.documentElement.scrollWidth <= innerWidth")


def test_a_finding_shows_its_moment_and_folds_the_way_there(page):
    assert "raids" in page.text(f"{CONFLICT} dl")
    assert len(page.shown(f"{CONFLICT} .outcomes dt")) == len(page.shown(f"{CONFLICT} .rule")) == 2
    assert not page.shown(".moves li")


@at_both_sizes
def test_a_play_ends_at_the_disagreement_with_a_switch_between_its_outcomes(page):
    open_play(page)
    assert "Here the rules disagree" in page.text(".moment")
    seen = set()
    for side in page.shown(".sides button"):
        side.click()
        seen.add(("has won" in page.text(".table.marked"), bool(page.shown(".effect .refused"))))
    assert seen == {(True, False), (False, True)}
    page.press(Keys.HOME)
    assert not page.shown(".moment")
    page.press(Keys.ARROW_RIGHT)
    assert "Move 1 of" in page.text(".controls")
    assert "goes from Ann's hand to Ann's field" in page.text(".effect")
    assert page.shown(f"{CONFLICT} .card.fresh")


@at_both_sizes
def test_a_steps_effect_stays_in_view_with_its_buttons(page):
    open_play(page)
    page.run("arguments[0].scrollIntoView({block: 'end'})", page.shown(f"{CONFLICT} .area")[-1])
    assert page.in_view(page.shown(".controls")[0])
    assert page.in_view(page.shown(".effect")[0])


@at_both_sizes
def test_card_text_is_whole_legible_and_reached_by_keyboard(page):
    open_play(page)
    text = next(each for each in page.shown(f"{CONFLICT} .card p") if "gold" in each.text)
    assert text.text.count("Gain 1 gold") == 12
    assert page.run("arguments[0].scrollHeight <= arguments[0].clientHeight", text)
    assert float(text.value_of_css_property("font-size").removesuffix("px")) >= 12
    page.shown(".sides button")[-1].send_keys(Keys.TAB)
    assert "card" in page.run("document.activeElement.className")


@at_both_sizes
def test_a_finding_links_to_its_repair_and_back(page):
    page.shown(f"{CONFLICT} .repair a")[0].click()
    assert "even past a guard" in page.text(":target")
    page.shown(":target .repair a")[0].click()
    assert page.shown(f"{CONFLICT}:target")


def test_a_citation_leads_to_the_printed_line_and_a_paraphrase_is_labelled(page):
    assert "(paraphrase)" in page.text("#rule-guards_protect")
    page.shown("#rule-guards_protect .cite a")[0].click()
    assert "A guard protects its owner from raids." in page.text(":target")


@at_both_sizes
def test_an_uncovered_line_a_failed_ruling_and_an_accepted_finding(page):
    assert page.shown("#line-6.missing")
    assert "fails" in page.text("#ruling-mistaken")
    assert "Intended: Only a saying." in page.text("article[id^=false-claim]")


def test_a_faq_entry_shows_its_question(page):
    entry = page.text("#ruling-guarded > summary")
    assert re.search(r"Wall.*raids?\?\s+no$", entry, re.DOTALL)


def test_no_cell_is_settled_while_its_rules_have_a_finding(page):
    labels = [cell.get_attribute("aria-label") for cell in page.shown(".matrix button")]
    guarded = [label for label in labels if "guards protect" in label]
    assert guarded
    assert not [label for label in guarded if label.endswith("settled")]


def test_a_cell_of_the_matrix_lists_its_cases(page):
    everything = len(page.shown(".edge"))
    cell = page.shown(".matrix button")[0]
    cell.send_keys(Keys.ENTER)
    assert len(page.shown(".edge")) == int(cell.text) < everything
    page.shown("#pair button")[0].click()
    assert len(page.shown(".edge")) == everything


def test_choosing_a_state(page):
    page.shown(".state")[0].send_keys(Keys.ARROW_RIGHT, Keys.ENTER)
    assert "after: Ann" in page.text("#state")


@pytest.mark.parametrize("typed", ["guard?", "Do GUARDS protect", "taunt"])
def test_search_ranks_as_ask_does(reader, url, game, typed):
    reader.open(url)
    reader.press("/", typed)
    best = rulelawyer.passages(rulelawyer.load(game), typed)[0]
    assert best.text in reader.shown("#results li")[0].text
    assert "guard" in reader.text("#results mark").lower()


@at_both_sizes
def test_back_and_a_pasted_link_work_during_a_search(page, url):
    page.press("/", "thief")
    searched = page.driver.current_url
    page.press(Keys.ENTER)
    page.until(lambda: page.shown(":target") and not page.shown("#results"))
    page.driver.back()
    page.until(lambda: page.shown("#results mark"))
    page.driver.get(f"{url}#ruling-guarded")
    page.until(lambda: page.shown("#ruling-guarded[open]"))
    page.open(searched)
    assert page.shown("#results mark")


def test_users_text_stays_text(page, markup):
    assert page.text("h1") == markup
    assert markup in page.text("#rule-riches")
    assert markup in page.text(".line.missing")
    open_play(page)
    assert "<i>Wall" in page.text(".card b")
    page.press("/", "onerror")
    assert markup in page.text("#results")
    assert page.run("document.images.length") == 0


def test_every_link_has_its_target(page):
    links = "[...document.links].map(a => a.getAttribute('href'))"
    assert page.run(f"{links}.filter(href => !document.getElementById(href.slice(1)))") == []


def test_coverage_has_totals_without_the_text_and_credits_no_errata(game, tmp_path):
    folder = shutil.copytree(game, tmp_path / "raid")
    rulelawyer.coverage(rulelawyer.load(folder), update=True)
    (folder / "rulebook.txt").unlink()
    html = rulelawyer.report(rulelawyer.load(folder, errata=True))
    assert "6 lines: 4 formalised, 1 with no rule, 1 missing" in html


def test_the_players_page_has_no_code_and_no_defects(reader, cli, game, tmp_path):
    assert cli("report", game, "--players", "-o", tmp_path / "table.html").status == 0
    reader.open((tmp_path / "table.html").as_uri())
    assert [each.text for each in reader.shown("h2")] == ["FAQ", "Cards", "Rules", "Rulebook"]
    assert not reader.run("document.querySelectorAll('pre, code, .finding, .failed').length")
    assert "_" not in reader.text("main")


def test_work_that_is_cut_short_says_so_first(cli, game, tmp_path):
    outcome = cli("report", game, "-o", tmp_path / "page.html", "--time", 0)
    assert (outcome.status, outcome.out.split(":")[0]) == (4, "Incomplete")
    assert re.search(r"</h1>\s*<p [^>]*>Incomplete", (tmp_path / "page.html").read_text())


def test_only_an_earlier_report_is_replaced(cli, write):
    game = write("use turns\n")
    refused = cli("report", game, "-o", game)
    assert (refused.status, game.read_text()) == (2, "use turns\n")
    earlier = write('<meta name="generator" content="rulelawyer">', "earlier.html")
    assert cli("report", game, "-o", earlier, "--jobs", 1).status == 0
    assert "No rule overrides another" in earlier.read_text()


def test_an_interrupted_report_leaves_the_earlier_page(write):
    earlier = write(kept := '<meta name="generator" content="rulelawyer">', "earlier.html")
    announced = (
        "import sys, rulelawyer.app.cli as cli, rulelawyer.app.report.page as page;"
        "check = page.check;"
        "page.check = lambda *a, **k: print('checking', flush=True) or check(*a, **k);"
        "sys.exit(cli.main(sys.argv[1:]))"
    )
    words = ["report", "leduc", "--jobs", "1", "-o", earlier]
    with subprocess.Popen([sys.executable, "-c", announced, *words], stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
    assert (run.returncode, earlier.read_text()) == (130, kept)


def test_a_finding_goes_to_the_repair_that_is_closest_to_its_lines(cli, tmp_path):
    (tmp_path / "game.rules").write_text(
        "each player has\n  gold: 0..1\naction earn [1]\n  me.gold = 1\n"
        "action rest [2]\n  me wins\nclaim poor [2, 3]\n  always: me.gold = 0\n"
    )
    (tmp_path / "errata.rules").write_text(
        'extends "game.rules"\nrule no_pay [2, 3]\n  "No pay."\n  after earn: me.gold = 0\n'
        'rule no_debt [2]\n  "No debt."\n  rest needs me.gold = 0\n'
    )
    page = cli("check", tmp_path, "--format", "markdown", "--jobs", 1).out
    assert "| No pay. | 1 |" in page and "| No debt. |  |" in page
