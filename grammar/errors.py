"""Bad input: what is wrong, where it is, and a likely fix."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field

_LONGEST_SHOWN = 400  # characters of a line


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a user's file. Lines and columns count from 1; 0 means not known."""

    file: str = ""
    line: int = 0
    column: int = 0
    width: int = field(default=1, compare=False)
    text: str = field(default="", compare=False, repr=False)  # the whole line, for the caret

    def __str__(self) -> str:
        parts = (self.file, self.line, self.column) if self.file or self.line else ()
        return ":".join(str(part) for part in parts if part)

    def __reduce__(self) -> tuple[type[Location], tuple[object, ...]]:
        """The usual way to unpickle a frozen class takes three times as long."""
        return Location, (self.file, self.line, self.column, self.width, self.text)


NOWHERE = Location()


@dataclass(frozen=True, slots=True)
class Problem:
    code: str
    message: str
    where: Location = NOWHERE
    fix: str = ""

    def __str__(self) -> str:
        where = self.where
        lines = [f"{where}: " * bool(str(where)) + f"error[{self.code}]: {self.message}"]
        if where.text:
            cut = max(0, where.column - _LONGEST_SHOWN // 2) * (len(where.text) > _LONGEST_SHOWN)
            shown, column = where.text[cut : cut + _LONGEST_SHOWN], where.column - cut
            lines.append(f"  {shown}")
            if where.column:
                room = len(shown) - column + 1
                lines.append(" " * (column + 1) + "^" * max(1, min(where.width, room)))
        if self.fix:
            lines.append(f"  fix: {self.fix}")
        return "\n".join(lines)


class RulesError(Exception):
    """Input that rulelawyer cannot use. `problems` holds everything found wrong with it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


def error(code: str, message: str, where: Location = NOWHERE, fix: str = "") -> RulesError:
    return RulesError(Problem(code, message, where, fix))


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A fix that names the nearest known word, or `otherwise` when none is near."""
    spelling = {name.casefold(): name for name in sorted(known)}
    near = difflib.get_close_matches(word.casefold(), spelling, n=1, cutoff=0.7)
    return f"did you mean `{spelling[near[0]]}`?" if near else otherwise
