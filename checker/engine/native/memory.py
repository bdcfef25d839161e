"""Buffers and records that Python and native code share."""

from __future__ import annotations

import ctypes
import mmap
import struct
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, get_type_hints

_HUGE_PAGE = 2**21


class Buffer:
    """Zeroed memory, which costs nothing until it is touched."""

    format: ClassVar[Any]

    def __init__(self, length: int, dense: bool = False) -> None:
        """A `dense` buffer will be used all over, or from its start on, and may get huge pages."""
        size = max(1, length) * struct.calcsize(self.format)
        dense = dense and size >= _HUGE_PAGE
        try:
            if sys.platform == "win32":
                pages = mmap.mmap(-1, size)
            else:
                pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
        except OSError as problem:
            raise MemoryError from problem
        if sys.platform == "linux" and dense:
            with suppress(OSError):
                pages.madvise(mmap.MADV_HUGEPAGE)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(pages))
        self.view = memoryview(pages).cast(self.format)

    def __getitem__(self, index: int) -> int:
        return int(self.view[index])

    def __setitem__(self, index: int, value: int) -> None:
        self.view[index] = value

    def at(self, index: int) -> Self:
        """The same memory, from `index` on."""
        rest = object.__new__(type(self))
        rest.address, rest.view = self.address + index * self.view.itemsize, self.view[index:]
        return rest

    def as_bytes(self) -> Bytes:
        same = object.__new__(Bytes)
        same.address, same.view = self.address, self.view.cast("B")
        return same

    @classmethod
    def of(cls, values: list[int]) -> Self:
        buffer = cls(len(values))
        struct.pack_into(f"{len(values)}{cls.format}", buffer.view, 0, *values)
        return buffer


class Words(Buffer):
    format = "q"


class Ints(Buffer):
    format = "I"


class Bytes(Buffer):
    format = "B"


class Record:
    """A struct with one word for each annotated field: an integer, or the address of a buffer."""

    def __init__(self) -> None:
        words = Words(words_in(type(self)))
        vars(self).update(_words=words.view, _address=words.address)

    @classmethod
    def over(cls, words: Words) -> Self:
        """The record that starts at these words."""
        record = object.__new__(cls)
        vars(record).update(_words=words.view, _address=words.address)
        return record

    @property
    def address(self) -> int:
        return int(vars(self)["_address"])

    if not TYPE_CHECKING:  # which would otherwise accept any name

        def __getattr__(self, name):
            return self._words[fields(type(self))[name][0]]

        def __setattr__(self, name, value):
            if isinstance(value, Buffer):
                vars(self)[name] = value  # keeps the memory alive
                value = value.address
            self._words[fields(type(self))[name][0]] = value


def words_in(record: type) -> int:
    return len(fields(record))


@cache
def fields(record: type) -> dict[str, tuple[int, type]]:
    return {name: (n, kind) for n, (name, kind) in enumerate(get_type_hints(record).items())}
