"""What the results of all the public functions have in common."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from ...grammar.errors import Problem

FORMAT = 1


class Result:
    """A frozen dataclass whose fields are the keys of a command's JSON document."""

    __slots__ = ()

    def to_json(self) -> dict[str, Any]:
        """The document that the command prints with `--json`."""
        return {"format": FORMAT, **as_json(self)}


def as_json(value: Any) -> Any:
    """Lists, dicts, strings and numbers. A field whose name starts with `_` is left out."""
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value))
        return {name: as_json(getattr(value, name)) for name in names if not name.startswith("_")}
    if isinstance(value, Mapping):
        return {str(key): as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    if isinstance(value, Fraction | PurePath):
        return str(value)
    return value


def errors_json(problems: Iterable[Problem]) -> dict[str, Any]:
    errors = [
        {
            "code": problem.code,
            "message": problem.message,
            "file": problem.where.file or None,
            "line": problem.where.line or None,
            "column": problem.where.column or None,
            "fix": problem.fix or None,
        }
        for problem in problems
    ]
    return {"format": FORMAT, "errors": errors}
