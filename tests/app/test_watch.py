"""`check --watch`, run as a user runs it."""

import signal
import subprocess
import sys

GAME = "setting players = 1 in 1..1\naction stop\n  end game\n"


def test_each_save_is_checked_and_a_mistake_does_not_end_it(write):
    game = write(GAME)
    words = [sys.executable, "-u", "-m", "rulelawyer", "check", game, "--watch", "--jobs", "1"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:

        def next_round():
            lines = iter(run.stdout.readline, "Watching for changes. Ctrl-C stops.\n")
            return "".join(line or sys.exit("it ended") for line in lines)

        try:
            assert "no findings" in next_round()
            game.write_text(GAME.replace("end game", "end gaem"))
            assert "error[" in next_round()
            game.write_text(GAME.replace("end game", "needs no"))
            assert "stuck" in next_round()
        finally:
            run.send_signal(signal.SIGINT)
        assert run.wait() == 1
