"""`serve`, on this machine's loopback address."""

import json
import re
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from selenium.webdriver import Keys

GUARDED = 'given Bob has "<i>Wall" in field; ask can raid'
SLOW = """
the game has
  tally: 0..1
action dawdle
  needs tally = 1
  repeat 1000 times
    repeat 1000 times
      repeat 1000 times: tally = 1 - tally
"""


@contextmanager
def serving(folder, *flags):
    words = [sys.executable, "-m", "rulelawyer", "serve", folder, "--port", "0", *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)


def get(url, path, text="", **headers):
    request = urllib.request.Request(f"{url}{path}?q={urllib.parse.quote(text)}", headers=headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()


@pytest.fixture(scope="module")
def table(game, tmp_path_factory):
    folder = shutil.copytree(game, tmp_path_factory.mktemp("served") / "raid")
    with (folder / "game.rules").open("a") as file:
        file.write(SLOW)
    with serving(folder, "--players", "--time", "4") as url:
        yield url


def test_twenty_questions_at_once_are_not_held_up_by_a_slow_one(table):
    questions = [GUARDED, "can raid"] * 10
    with ThreadPoolExecutor(len(questions) + 1) as pool:

        def answers():
            replies = pool.map(lambda text: get(table, "ask", text)[1], questions)
            return [json.loads(reply)["answer"] for reply in replies]

        assert answers() == ["no", "yes"] * 10
        slow = pool.submit(get, table, "ask", "given tally = 1; after dawdle; ask tally")
        assert answers() == ["no", "yes"] * 10
        assert not slow.done()
        assert json.loads(slow.result()[1]).get("answer", "unknown") == "unknown"


def test_it_serves_nothing_else(table):
    assert get(table, "ask", "x" * 501)[0] == 413
    assert {get(table, path)[0] for path in ("game.rules", "../rulebook.txt", "docs")} == {404}
    assert get(table, "", Host="elsewhere.example")[0] == 400


@pytest.mark.parametrize("width", [1200, 360])
def test_the_box_completes_and_answers_and_keeps_text_as_text(reader, table, markup, width):
    reader.open(table, width)
    (box,) = reader.until(lambda: reader.shown("#question"))
    box.send_keys("can I ra")
    options = "[...document.querySelectorAll('#next-words option')].map(each => each.value)"
    reader.until(lambda: "can I raid" in [each.strip() for each in reader.run(options)])
    box.send_keys("id?", Keys.ENTER)
    assert reader.until(lambda: reader.text(".verdict")).startswith("Yes")
    box.clear()
    box.send_keys("what are riches", Keys.ENTER)
    reader.until(lambda: markup in reader.text("#answer"))
    assert reader.run("document.images.length") == 0
    assert reader.run("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_follows_each_save(reader, game, tmp_path):
    folder = shutil.copytree(game, tmp_path / "raid")
    file, text = folder / "game.rules", (folder / "game.rules").read_text()

    def says(words):
        return lambda: words in reader.run("document.body?.innerText ?? ''")

    with serving(folder) as url:
        reader.open(url)
        reader.until(says("The rules disagree"))
        file.write_text(text.replace("me wins", "me winz"))
        reader.until(says("error["))
        assert "do not load" in get(url, "ask", "can raid")[1]
        file.write_text(text.replace("A raid wins the game.", "A raid is all it takes."))
        reader.until(says("A raid is all it takes."))
        reader.driver.get("about:blank")
