from rulelawyer.app import watch as _watch

GAME = "phase main\naction stop\n  me wins\n"


def test_each_save_is_checked_and_an_error_does_not_end_it(cli, write, monkeypatch):
    game = write(GAME)
    saves = [lambda: write("phase main\nnonsense\n"), None, lambda: write("phase main\n"), None]

    def editor(seconds):
        if not saves:
            raise KeyboardInterrupt
        if save := saves.pop(0):
            save()

    monkeypatch.setattr(_watch.time, "sleep", editor)
    outcome = cli("check", game, "--watch", "--jobs", 1)
    assert outcome.err.count("Watching") == 3
    assert "`nonsense` is not understood" in outcome.err
    assert outcome.out.index("no findings") < outcome.out.index("stuck")
    assert outcome.status == 1
