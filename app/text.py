"""Counts and citations as every command and page words them."""

from __future__ import annotations

from collections.abc import Iterable


def cite_list(cites: Iterable[str]) -> str:
    """`duel:4, 7-9` for the citations `duel:4`, `duel:7`, `duel:8` and `duel:9`."""
    lines: dict[str, list[int]] = {}
    for cite in cites:
        name, _, number = cite.rpartition(":")
        lines.setdefault(name, []).append(int(number))
    return "; ".join(f"{name}:{line_ranges(numbers)}" for name, numbers in lines.items())


def line_ranges(numbers: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(f"{first}-{last}" if first < last else str(first) for first, last in runs)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
