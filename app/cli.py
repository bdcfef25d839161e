"""The command line. Whatever goes wrong ends as a message and an exit status."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from ..grammar.errors import Problem, RulesError
from .api.result import errors_json
from .commands._dispatch import dispatch
from .run import INCOMPLETE, print_json
from .terminal import Terminal

__all__ = ["main"]

_BAD_INPUT, _OUR_FAULT, _INTERRUPTED, _PIPE_CLOSED = 2, 3, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status."""
    if arguments is None:  # the process is ours, and most of what it makes lasts until it ends
        gc.set_threshold(250_000, 8, 20)
        atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = dispatch(words)
        sys.stdout.flush()
        return status
    except RulesError as bad:
        cut_short = bad.problems[0].code == "incomplete"
        return _fail(bad.problems, words, INCOMPLETE if cut_short else _BAD_INPUT)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return _PIPE_CLOSED
    except Exception as failure:
        if os.environ.get("RULELAWYER_DEBUG"):
            raise
        message = f"rulelawyer itself failed: {type(failure).__name__}: {failure}"
        fix = "please report it, with the traceback that RULELAWYER_DEBUG=1 prints"
        return _fail([Problem("internal", message, fix=fix)], words, _OUR_FAULT)


def _fail(problems: Sequence[Problem], words: list[str], status: int) -> int:
    if "--json" in words:
        print_json(errors_json(problems))
    else:
        Terminal(sys.stderr).problems(problems)
    return status
