"""Runs the examples in a Markdown page, in order. CONTRIBUTING.md lists the kinds of block.

`python tests/transcripts.py PAGE...` rewrites each transcript that no longer matches.
"""

import contextlib
import doctest
import io
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import rulelawyer
from rulelawyer.app.cli import main
from rulelawyer.grammar.parser import parse_file

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]

_FENCE = re.compile(r"^(`{3,})([^\n`]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_TYPED = "> "


@dataclass
class Block:
    language: str
    options: dict
    text: str
    line: int


@dataclass
class Mismatch:
    block: Block
    command: str
    expected: str
    printed: str

    def __str__(self):
        return (
            f"line {self.block.line}: {self.command}\n"
            f"--- the page shows\n{self.expected}--- it printed\n{self.printed}"
        )


def blocks(page):
    text = page.read_text(encoding="utf-8")
    for found in _FENCE.finditer(text):
        language, *words = found[2].split() or [""]
        options = dict(word.partition("=")[::2] for word in words)
        yield Block(language, options, found[3], text.count("\n", 0, found.start()) + 1)


def run_page(page, folder, slow):
    """Every mismatch on the page. Its files are written to `folder`."""
    mismatches, names = [], {}
    with contextlib.chdir(folder):
        for block in blocks(page):
            if "slow" in block.options and not slow:
                continue
            if block.language == "diff" and "file" in block.options:
                _edit(block)
            elif "file" in block.options or "append" in block.options:
                _write(block)
            elif block.language == "console":
                mismatches += _console(block)
            elif block.language in ("python", "pycon"):
                mismatches += _python(block, names)
            elif block.language == "rules":
                _compile(block, page)
    return mismatches


def matches(expected, printed):
    """`...` stands for any lines when it is alone on its line, and else for part of one line."""
    pattern = ""
    for line in _compared(expected):
        if line.strip() == "...":
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.split("..."))) + r"\n"
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in _compared(printed))))


def _compared(text):
    return [line.rstrip() for line in text.splitlines() if line.strip() and line[:2] != _TYPED]


def _write(block):
    path = Path(block.options.get("file") or block.options["append"])
    path.parent.mkdir(parents=True, exist_ok=True)
    before = path.read_text(encoding="utf-8") + "\n" if "append" in block.options else ""
    path.write_text(before + block.text, encoding="utf-8")


def _edit(block):
    path, lines = Path(block.options["file"]), block.text.splitlines()
    old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] != sign) for sign in "+-")
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"line {block.line}: {path} does not hold these lines once"
    path.write_text(text.replace(old, new), encoding="utf-8")


def _compile(block, page):
    problems = parse_file("\n" * block.line + block.text, str(page))[1]
    if problems:
        raise rulelawyer.RulesError(*problems)
    if "whole" in block.options:
        path = Path(f"line-{block.line}.rules")
        path.write_text(block.text, encoding="utf-8")
        rulelawyer.load(path)


def _python(block, names):
    if ">>>" not in block.text:
        exec(compile(block.text, f"<line {block.line}>", "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(block.text, names, "", None, block.line)
    said = []
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    if runner.run(test, out=said.append, clear_globs=False).failed:
        yield Mismatch(block, "python", block.text, "".join(said))
    names.update(test.globs)


def _console(block):
    status = 0
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE):
        typed = "".join(f"{line[2:]}\n" for line in expected.splitlines() if line[:2] == _TYPED)
        program, *words = shlex.split(command, comments=True)
        if program == "rulelawyer":
            status, printed = _rulelawyer(words, typed)
        elif program == "cat":
            printed = Path(*words).read_text(encoding="utf-8")
        else:
            assert command == "echo $?", f"line {block.line}: cannot run `{command}`"
            printed = f"{status}\n"
        if status == 3 or not matches(expected, printed):
            yield Mismatch(block, f"$ {command}\n", expected, printed)


def _rulelawyer(words, typed):
    screen = io.StringIO()
    keyboard = io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8")
    if words and not words[0].startswith("-") and "--jobs" not in words:
        words = [*words, "--jobs", "1"]  # the tests already use every core
    with mock.patch.multiple(sys, stdin=keyboard, stdout=screen, stderr=screen):
        return main(words), screen.getvalue()


def _rewrite(page):
    with tempfile.TemporaryDirectory() as folder:
        mismatches = run_page(page, folder, slow=True)
    lines = page.read_text(encoding="utf-8").splitlines(keepends=True)
    for each in reversed(mismatches):
        if each.block.language != "console":
            print(f"{page}: {each}")
            continue
        above, below = lines[: each.block.line], "".join(lines[each.block.line :])
        below = below.replace(each.command + each.expected, each.command + each.printed, 1)
        lines = above + below.splitlines(keepends=True)
        print(f"{page}:{each.block.line}: rewrote {each.command}", end="")
    page.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _rewrite(Path(name).resolve())
