"""A built parser as bytes. Unpickling it whole is four times as fast as lark's own `load`."""

from __future__ import annotations

import contextlib
import io
import pickle
import re
from typing import Any

import lark
from lark.parsers.lalr_analysis import Reduce, Shift

# A module cannot be pickled, and lark tells its two actions by identity.
_SHARED: dict[str, object] = {"re": re, "shift": Shift, "reduce": Reduce}


class _Pickler(pickle.Pickler):
    def persistent_id(self, thing: object) -> str | None:
        return next((name for name, each in _SHARED.items() if each is thing), None)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: Any) -> object:
        return _SHARED[name]


def stored(parser: lark.Lark) -> bytes:
    """In lark's own form, if this version of it does not pickle."""
    saved, whole = io.BytesIO(), io.BytesIO()
    parser.save(saved, exclude_options=["edit_terminals"])
    with contextlib.suppress(Exception):
        _Pickler(whole).dump(lark.Lark.load(io.BytesIO(saved.getvalue())))
        restored(whole.getvalue()).parse("1 + 1\n", "query")
        return whole.getvalue()
    return saved.getvalue()


def restored(data: bytes) -> lark.Lark:
    found = _Unpickler(io.BytesIO(data)).load()
    return found if isinstance(found, lark.Lark) else lark.Lark.load(io.BytesIO(data))
