"""`ask GAME` with no question: a prompt that remembers what it has been told of the situation."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...grammar.errors import RulesError, error
from ..api.load import Rules, game_of
from ..run import Run
from ._keyboard import completer, typed_lines

if TYPE_CHECKING:
    from ..api.ask import Answer

__all__ = ["completer", "prompt"]

_HELP = """\
Ask a question, or say how things stand and it is remembered ("my opponent has 3 cards in hand").
  given FACTS   remember facts in the notation of positions
  prove         ask z3 whether facts left unsaid could change the last answer
  situation     show what is remembered
  undo          forget the last thing said
  forget        forget it all
  quit          leave; so does Ctrl-D"""


def prompt(
    run: Run, rules: Rules, given: str | Sequence[str] | None = None, prove: bool = False
) -> int:
    talk = _Talk(run, rules, [given] if isinstance(given, str) else list(given or ()), prove)
    if not run.json and sys.stdin.isatty():
        run.out.line((game_of(rules).title, "title"), ": ask a question, or type `help`.")
    for line in typed_lines(rules):
        if line.lower().rstrip(".") in ("quit", "exit"):
            break
        try:
            talk.hear(line)
        except RulesError as failure:
            run.err.problems(failure.problems)
        except KeyboardInterrupt:
            run.err.line("stopped")
    return 0


class _Talk:
    def __init__(self, run: Run, rules: Rules, given: list[str], prove: bool) -> None:
        self._run, self._rules, self._game = run, rules, game_of(rules)
        self._said = [(True, facts) for facts in given]  # whether it is formal, and the text
        self._prove, self._last = prove, ""

    def _kept(self, formal: bool) -> list[str]:
        return [text for is_formal, text in self._said if is_formal == formal]

    def hear(self, line: str) -> None:
        command = line.lower().rstrip(".")
        if command in ("help", "?"):
            self._help()
        elif command in ("situation", "undo", "forget"):
            kept = {"undo": self._said[:-1], "forget": []}
            self._said = kept.get(command, self._said)
            self._show_situation()
        elif command == "given":
            raise error("usage", "`given` needs facts", fix="write `given Ann has CARD in ZONE`")
        elif command.split()[:1] == ["prove"]:
            question = line[len("prove") :].strip(" .") or self._last
            if not question:
                raise error("usage", "there is no answer to prove", fix="ask a question first")
            self._reply(question, prove=True)
        elif self._remember(line):
            self._show_situation()
        else:
            self._reply(line, self._prove)

    def _reply(self, question: str, prove: bool) -> None:
        from ._answers import show

        answer, self._last = self._answer(question, prove), question
        if self._run.json:
            self._run.print_json(answer.to_json())
        else:
            show(self._run, self._rules, answer)
            self._run.out.line()

    def _remember(self, line: str) -> bool:
        from ...checker.positions import Notation, game_for

        if line.startswith("given ") and "; ask " not in line and not line.endswith("?"):
            facts = "; ".join([*self._kept(True), line.removeprefix("given ")])
            Notation(game_for(self._game, facts, roomy=True)).read_position(facts)
            self._said.append((True, line.removeprefix("given ")))
            return True
        return False

    def _answer(self, line: str, prove: bool) -> Answer:
        from ..api.ask import ask

        given = "; ".join(self._kept(True)) or None
        return ask(self._rules, line, given=given, prove=prove, effort=self._run.effort)

    def _show_situation(self) -> None:
        out = self._run.err if self._run.json else self._run.out
        if not self._said:
            out.line(("Nothing is remembered.", "faint"))
            return
        out.line(("Remembered: ", "faint"), "; ".join(text for _, text in self._said))

    def _help(self) -> None:
        (self._run.err if self._run.json else self._run.out).line(_HELP)
