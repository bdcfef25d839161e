"""Keeps syntax trees in the user's cache folder: parsing is a quarter of a short command's time."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path

from .errors import Problem
from .parser import parse_file
from .syntax import Node

_SHAPERS = ("rules.lark", "lark_setup.py", "parser.py", "syntax.py", "errors.py")


@functools.cache
def _parser_version() -> bytes:
    sources = b"".join(Path(__file__).with_name(name).read_bytes() for name in _SHAPERS)
    return hashlib.sha256(sources + sys.version.encode()).digest()


@functools.lru_cache(maxsize=64)
def parsed(text: str, file: str, saved: bool = True) -> tuple[list[Node], list[Problem]]:
    """A file's name picks one of 4096 places, so the cache cannot grow without end."""
    from platformdirs import user_cache_path

    if not saved:
        return parse_file(text, file)
    name = file.encode(errors="replace")
    place = user_cache_path("rulelawyer") / "parsed" / hashlib.sha256(name).hexdigest()[:3]
    key = hashlib.sha256(_parser_version() + name + b"\0" + text.encode(errors="replace")).digest()
    with contextlib.suppress(Exception):  # any bad copy is made again
        kept = place.read_bytes()
        if kept.startswith(key):
            return pickle.loads(kept[len(key) :]), []
    nodes, problems = parse_file(text, file)
    if not problems:
        with contextlib.suppress(OSError, RecursionError):
            place.parent.mkdir(parents=True, exist_ok=True)
            partial = place.with_suffix(f".{os.getpid()}")
            partial.write_bytes(key + pickle.dumps(nodes))
            partial.replace(place)
    return nodes, problems
