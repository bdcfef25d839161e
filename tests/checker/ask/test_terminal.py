"""The prompt of `ask`, on a pseudo-terminal."""

import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

pty = pytest.importorskip("pty")

PATIENCE = 120  # seconds; only so that a failure does not hang
READY = b"\x1b[?2004h"  # the prompt turns on bracketed paste as it starts to read


class Keyboard:
    def __init__(self, terminal):
        self._terminal, self._unread = terminal, b""

    def until(self, wanted):
        while wanted not in self._unread:
            assert select.select([self._terminal], [], [], PATIENCE)[0], self._unread
            self._unread += os.read(self._terminal, 4096)
        seen, _, self._unread = self._unread.partition(wanted)
        return seen.decode()

    def press(self, keys):
        os.write(self._terminal, keys.encode())

    def enter(self, keys):
        """What is shown up to the next prompt."""
        self.press(keys + "\r")
        return self.until(READY)


@pytest.fixture
def prompt(duel_file, tmp_path):
    @contextmanager
    def opened():
        ours, theirs = pty.openpty()
        env = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "XDG_STATE_HOME": str(tmp_path)}
        words = [sys.executable, "-m", "rulelawyer", "ask", duel_file, "--full"]
        process = subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
        try:
            keyboard = Keyboard(ours)
            keyboard.until(READY)
            yield keyboard
            keyboard.press("\x04")
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
            process.wait()
            os.close(ours)
            os.close(theirs)

    return opened


def test_completion_pasting_and_ctrl_c(prompt):
    with prompt() as keyboard:
        assert "as: can summon(Stone Wall)" in keyboard.enter("can summon(stone w\t\t)")
        assert "as: table_talk" in keyboard.enter("table_t\t")
        assert "as: Ann.health" in keyboard.enter("Ann.healt\t")
        pasted = keyboard.enter("\x1b[200~Imp.cost\nOgre.cost\x1b[201~")
        assert pasted.count("Understood as") == 2
        keyboard.press("wibble\x03")
        keyboard.until(READY)
        assert "needs facts" in keyboard.enter("given")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the state folder cannot be moved")
def test_history_lasts_from_one_run_to_the_next(prompt):
    with prompt() as keyboard:
        keyboard.enter("Ogre.cost")
    with prompt() as keyboard:
        keyboard.until(b"ask>")
        keyboard.press("\x1b[A")
        keyboard.until(b"Ogre.cost")
        assert "as: Ogre.cost" in keyboard.enter("")
