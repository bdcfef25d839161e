"""A small game with one of everything, and Chromium to read its pages in."""

import os
import shutil
from dataclasses import dataclass

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

import rulelawyer

MARKUP = "</script><img src=x onerror=alert(1)>"
LONG_TEXT = "; ".join(["Gain 1 gold"] * 12)
RULEBOOK = f"""\
Raid
Each player starts with one card of every kind in hand.
A guard protects its owner from raids.
A thief may always raid.
Whoever has raided wins.
{MARKUP}
"""
GAME = f"""\
game "{MARKUP}"
source "rulebook.txt"
no rule [1] "the title"
synonym "taunt" for "guard"
enum Keyword: guard, thief

cards have
  keywords: set of Keyword
  effect: ability

card "<i>Wall": guard
card Rogue: thief, effect "{LONG_TEXT}"

each player has
  gold: 0..30
  hand: pile
  field: up to 2 cards

setup hands [2]
  "Everybody holds one of each card."
  for each p in players: fill p.hand with card in box

phrase gain "Gain {{n}} gold"
  me.gold += n

action play(c in me.hand) [2]
  "A card is played from the hand."
  move c to me.field
  resolve c.effect
  end turn

term protected(p: player): flag
  otherwise no

rule guards_protect [3]
  "Nobody can raid a player who has a guard."
  protected(p) when some guard in p.field

rule thieves_slip_by [4]
  "A thief slips past anything."
  not protected(p) when some thief in p.opponent.field

rule riches [3] overrides guards_protect
  "{MARKUP}"
  not protected(p) when p.gold > 0

action raid [5]
  "A raid wins the game."
  needs not protected(opponent)
  me wins

claim poor [2]
  "Nobody ever has gold."
  always: every p in players satisfies p.gold = 0

ruling "guarded" [3]
  "A guard stops a raid."
  given Bob has "<i>Wall" in field
  ask can raid
  expect no

ruling "mistaken"
  ask can raid
  expect no
"""
ERRATA = """\
extends "game.rules"
rule thieves_slip_by [4, 6] replaces thieves_slip_by overrides guards_protect
  "A thief raids even past a guard."
  not protected(p) when some thief in p.opponent.field
"""


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages") / "raid"
    folder.mkdir()
    for name, text in {
        "game.rules": GAME,
        "errata.rules": ERRATA,
        "rulebook.txt": RULEBOOK,
    }.items():
        (folder / name).write_text(text)
    rules = rulelawyer.load(folder)
    rulelawyer.accept(rules, rulelawyer.check(rules).finding("false-claim"), "Only a saying.")
    return folder


@dataclass
class Reader:
    driver: webdriver.Chrome

    def open(self, url, width=1200, height=800):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get("about:blank")
        self.driver.get(url)

    def shown(self, selector):
        script = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.run(script, selector)

    def text(self, selector):
        return "\n".join(self.run("arguments[0].innerText", e) for e in self.shown(selector))

    def run(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def until(self, test):
        return WebDriverWait(self.driver, 45, 0.1).until(lambda _: test())

    def in_view(self, element):
        box = self.run("arguments[0].getBoundingClientRect().toJSON()", element)
        return box["top"] >= -1 and box["bottom"] <= self.run("innerHeight") + 1


@pytest.fixture(scope="session")
def chromium():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        assert not os.environ.get("RULELAWYER_NEEDS_BROWSER"), "Chromium is not installed"
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    flags = ["headless", "disable-dev-shm-usage", "disable-gpu", "disable-background-networking"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in flags:
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture
def reader(chromium):
    yield Reader(chromium)
    log = chromium.get_log("browser")
    chromium.get("about:blank")
    assert log == []  # no script error, and nothing fetched from elsewhere
