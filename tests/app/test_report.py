"""The report, as a reader meets it in Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from rulelawyer.app.cli import main

MARKUP = "</script><img src=x onerror=alert(1)>"
ERRATA = """\
extends "game.rules"
rule dash [13] replaces dash overrides summoning_sickness
  "Dash lifts the wait."
  ready(c) when c is dash and c.just_played and not c.attacked
"""
EXTRA = f"""
rule sleepy [7] overrides summoning_sickness
  "{MARKUP}"
  ready(c) when c is guard and not c.attacked
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "duel"
    main(["new", str(folder)])
    game, sheet = folder / "game.rules", folder / "cards.csv"
    text = game.read_text().replace("13] overrides summoning_sickness", "13]")
    game.write_text(text.replace('"Duel"', f'"{MARKUP}"').replace("Imp", '"<i>Imp"') + EXTRA)
    cards = sheet.read_text().replace("Imp,2", "<i>Imp,1")
    sheet.write_text(cards[: cards.index("Spark")])  # few enough to be searched at once
    (folder / "errata.rules").write_text(ERRATA)
    with (folder / "rulebook.txt").open("a") as file:
        file.write(f"{MARKUP}\n")
    assert main(["report", str(folder), "-o", str(folder / "page.html"), "--jobs", "1"]) == 0
    return folder / "page.html"


@pytest.fixture(scope="module")
def chromium():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        assert not os.environ.get("RULELAWYER_NEEDS_BROWSER"), "Chromium is not installed"
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "disable-gpu"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture
def browser(chromium, page):
    resize(chromium, 1200)
    chromium.get(page.as_uri())
    yield chromium
    assert chromium.get_log("browser") == []  # no script error, and nothing fetched


def resize(browser, width):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def shown(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
    return browser.execute_script(script, selector)


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def test_every_section_has_its_content(browser):
    for selector in (".finding", ".matrix button", ".node", ".state", ".ruling", ".line.missing"):
        assert shown(browser, selector), selector
    assert "With them, check finds nothing" in shown(browser, "#errata")[0].text
    left, right = shown(browser, ".finding .rule")[:2]
    assert left.rect["y"] == right.rect["y"]


def test_users_text_stays_text(browser):
    assert shown(browser, "h1")[0].text == MARKUP
    assert MARKUP in shown(browser, "#rule-sleepy")[0].text
    assert MARKUP in shown(browser, ".line.missing")[0].text
    assert "<i>Imp" in [card.text for card in shown(browser, ".finding .card b")]
    assert browser.execute_script("return document.images.length") == 0


def test_stepping_through_a_play_by_keyboard(browser):
    assert shown(browser, ".finding .card.fresh")
    shown(browser, ".finding .controls button")[0].send_keys(Keys.HOME)
    assert not shown(browser, ".finding .card b")
    press(browser, Keys.ARROW_RIGHT)
    assert shown(browser, ".finding .controls span")[0].text.startswith("Move 1 of")
    assert shown(browser, ".finding .card b")


def test_a_cell_of_the_matrix_lists_its_cases(browser):
    everything = len(shown(browser, ".edge"))
    first = shown(browser, ".matrix button")[0]
    first.send_keys(Keys.ARROW_DOWN, Keys.ENTER)
    (cell,) = shown(browser, ".matrix [aria-pressed=true]")
    assert cell != first
    assert len(shown(browser, ".edge")) == int(cell.text) < everything
    shown(browser, "#pair button")[0].click()
    assert len(shown(browser, ".edge")) == everything


def test_choosing_a_state(browser):
    shown(browser, ".state")[0].send_keys(Keys.ARROW_RIGHT, Keys.ENTER)
    assert "after: setup" in shown(browser, "#state")[0].text


def test_search(browser):
    everything = len(shown(browser, ".item"))
    press(browser, "/", "GUARD protects")
    found = shown(browser, ".item")
    assert 0 < len(found) < everything / 4
    assert all("guard" in each.get_attribute("textContent").lower() for each in found)
    press(browser, Keys.ESCAPE)
    assert len(shown(browser, ".item")) == everything


def test_every_link_has_its_target(browser):
    script = """return [...document.querySelectorAll("a")].map(a => a.getAttribute("href"))
        .filter(href => !document.getElementById(href.slice(1)))"""
    assert browser.execute_script(script) == []


def test_on_a_phone(browser):
    resize(browser, 360)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    upper, lower = shown(browser, ".finding .rule")[:2]
    assert upper.rect["x"] == lower.rect["x"]


def test_only_an_earlier_report_is_replaced(cli, write, page):
    game = write("use turns\n")
    refused = cli("report", game, "-o", game)
    assert (refused.status, game.read_text()) == (2, "use turns\n")
    earlier = write(page.read_text(), "earlier.html")
    assert cli("report", game, "-o", earlier, "--jobs", 1).status == 0
    assert "No rule overrides another" in earlier.read_text()
