"""Which lines of the printed text are formalised, and what has become of them since."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from ...grammar.errors import RulesError, error
from ...grammar.files import read_text, split_lines
from ...grammar.rulebook import ERRATA_FILE, is_shipped
from ..citations.citing import Citing, Use, citings
from ..citations.follow import Followed, Following, follow
from ..citations.record import read_record, record_path, record_text
from ..citations.rewrite import rewrite
from ..saving import check_own, replace_file
from .load import Rules, game_of, has_errata, reload, source_of
from .result import Result


@dataclass(frozen=True, slots=True)
class Citation:
    """One rule's citation: the lines as they are written, and where they are in the text now."""

    rule: str
    file: str
    line: int
    written: tuple[int, ...]
    now: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Coverage(Result):
    """Each line that is not blank is in one of the first three."""

    formalised: tuple[int, ...]
    not_rules: tuple[int, ...]
    missing: tuple[int, ...]
    todo: tuple[int, ...]  # the missing lines that a `todo` rule cites
    moved: tuple[Citation, ...]
    changed: tuple[Citation, ...]  # only the lines that were reworded, or deleted (not in `now`)
    unsure: tuple[Citation, ...]  # left as written; `now` is right if it predates the edit
    stray: tuple[Citation, ...]  # of blank lines, or past the end
    other_text: bool  # it is not the text that the citations were recorded against
    updated: bool
    _text: tuple[str, ...] = field(repr=False)
    _followed: tuple[Followed, ...] = field(repr=False)


def coverage(rules: Rules, *, update: bool = False) -> Coverage:
    """Holds the rules against their printed text, following any edits made to it.

    `update` writes moved citations into the game's files, and records the text as it is now.
    """
    text = _text(rules)
    path = record_path(rules.path)
    following = follow(_all_citings(rules), read_record(path), text)
    if update:
        check_own(path)
        moved = [each for each in following.citations if each.lines != each.citing.lines]
        written = rewrite(moved, rules.id, rules.path.parent)
        now = [
            (each.citing.owner, each.lines if each in written else each.citing.lines, each.lines)
            for each in following.citations
        ]
        replace_file(path, record_text(text, now))
    return _summary(rules, text, following, update)


def keep_record(rules: Rules, result: Coverage) -> Path | None:
    """Records a text that agrees with its citations. Returns the file if it is a new one."""
    path, text = record_path(rules.path), result._text
    if is_shipped(rules.path):
        return None
    record = read_record(path)
    if result.moved or result.changed or result.unsure or result.other_text:
        return None
    if record is None and result.stray:  # perhaps the wrong file
        return None
    now = [(each.citing.owner, each.citing.lines, each.lines) for each in result._followed]
    content = record_text(text, now)
    if record is None or read_text(path) != content:
        try:
            replace_file(path, content)
        except RulesError:  # a folder that is only for reading is no reason to fail
            return None
    return path if record is None else None


def _text(rules: Rules) -> list[str]:
    source = source_of(rules, anywhere=True)
    if source is None:
        fix = 'give it with `--source FILE`, or name it in the game: `source "rulebook.txt"`'
        raise error("usage", f"the printed text of {rules.id} is not at hand", fix=fix)
    return split_lines(read_text(source))


def _all_citings(rules: Rules) -> list[Citing]:
    """The errata cite the same text, so their citations move with the rest."""
    cited = citings(game_of(rules))
    if not has_errata(rules) and rules.path.with_name(ERRATA_FILE).is_file():
        with contextlib.suppress(RulesError):  # `check --errata` is where their faults show
            files = {each.where.file for each in cited}
            repaired = citings(game_of(reload(rules, errata=True)))
            cited += [each for each in repaired if each.where.file not in files]
    return cited


def _summary(rules: Rules, text: list[str], following: Following, updated: bool) -> Coverage:
    printed = {number for number, line in enumerate(text, 1) if line.strip()}
    loaded = set(citings(game_of(rules)))
    followed = following.citations

    def cited(use: Use) -> set[int]:
        own = (each for each in followed if each.citing.use == use and each.citing in loaded)
        return {line for each in own for line in each.lines} & printed

    todo = cited("todo")
    formalised = cited("rule") - todo
    not_rules = cited("no rule") - formalised - todo
    moved, changed, unsure, stray = [], [], [], []
    for each in followed:
        if each.lines != each.citing.lines:
            moved.append(_citation(each, each.citing.lines, each.lines))
        if each.changed:
            now = tuple(line for lines in each.changed.values() for line in lines)
            changed.append(_citation(each, tuple(each.changed), now))
        if each.or_else is not None:
            unsure.append(_citation(each, each.lines, each.or_else))
        if astray := _astray(each.lines, printed):
            stray.append(_citation(each, astray, ()))
    return Coverage(
        tuple(sorted(formalised)),
        tuple(sorted(not_rules)),
        tuple(sorted(printed - formalised - not_rules)),
        tuple(sorted(todo)),
        tuple(moved),
        tuple(changed),
        tuple(unsure),
        tuple(stray),
        following.unrelated,
        updated,
        tuple(text),
        tuple(followed),
    )


def _astray(lines: tuple[int, ...], printed: set[int]) -> tuple[int, ...]:
    """A blank line inside a range is no mistake."""
    cited = set(lines)
    return tuple(n for n in lines if n not in printed and not {n - 1, n + 1} <= cited)


def _citation(each: Followed, written: tuple[int, ...], now: tuple[int, ...]) -> Citation:
    where = each.citing.where
    return Citation(each.citing.owner, where.file, where.line, written, now)
