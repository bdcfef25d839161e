"""`ask GAME` with no question: a prompt that remembers what it has been told of the situation."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from itertools import islice

from ...checker.ask.asking import answer
from ...checker.ask.parsing import parse
from ...checker.english.printing import Printer
from ...checker.english.reading import is_statement
from ...checker.english.suggesting import examples
from ...checker.english.vocabulary import vocabulary_of
from ...grammar.errors import RulesError, error
from ..api.ask import ask_after
from ..api.load import Rules, game_of
from ..run import Run
from ._answers import show
from ._keyboard import typed_lines

_HELP = """\
Ask a question, or say how things stand and it is remembered ("my opponent has 3 cards in hand").
Tab offers the words that may come next.
  given FACTS   remember facts in the notation of positions
  full          show all that the last answer rests on
  prove         work harder at whether facts left unsaid could change the last answer
  situation     show what is remembered
  undo          forget the last thing said
  forget        forget it all
  quit          leave; so does Ctrl-D"""
_EXAMPLES = 5


def prompt(run: Run, rules: Rules, given: Sequence[str], prove: bool, full: bool) -> int:
    dialogue = _Dialogue(run, rules, given, prove, full)
    if sys.stdin.isatty():
        run.out.line((game_of(rules).title, "title"), ": ask a question, or type `help`.")
    for line in typed_lines(rules):
        if line.lower().rstrip(".") in ("quit", "exit"):
            break
        try:
            dialogue.hear(line)
        except RulesError as failure:
            run.err.problems(failure.problems)
        except KeyboardInterrupt:
            run.err.line("stopped")
    return 0


class _Dialogue:
    def __init__(
        self, run: Run, rules: Rules, given: Sequence[str], prove: bool, full: bool
    ) -> None:
        self._run, self._rules, self._game = run, rules, game_of(rules)
        self._said = [(True, facts) for facts in given]  # whether it is formal, and the text
        self._prove, self._full, self._last = prove, full, ""

    def _kept(self, formal: bool) -> list[str]:
        return [text for is_formal, text in self._said if is_formal == formal]

    def hear(self, line: str) -> None:
        command = line.lower().rstrip(".")
        first, _, rest = line.rstrip(".").partition(" ")
        if command in ("help", "?"):
            self._help()
        elif command in ("situation", "undo", "forget"):
            kept = {"undo": self._said[:-1], "forget": []}
            self._said = kept.get(command, self._said)
            self._show_situation()
        elif command == "given":
            raise error("usage", "`given` needs facts", fix="write `given Ann has CARD in ZONE`")
        elif first.lower() == "prove" or command == "full":
            if not (question := rest.strip() or self._last):
                raise error("usage", "nothing has been asked yet", fix="ask a question first")
            self._reply(question, self._prove or command != "full", self._full or command == "full")
        elif self._remember(line):
            self._show_situation()
        else:
            self._reply(line, self._prove, self._full)

    def _reply(self, question: str, prove: bool, full: bool) -> None:
        told, given, self._last = self._kept(False), self._kept(True), question
        found = ask_after(self._rules, question, told, given, prove, self._run.effort)
        show(self._run, self._rules, found, full=full, proof=prove)
        self._run.out.line()

    def _remember(self, line: str) -> bool:
        if line.endswith("?") or "; ask " in line:
            return False
        if line.startswith("given "):
            facts = line.removeprefix("given ")
            answer(self._game, parse(self._game, "0", [*self._kept(True), facts]), quick=True)
            self._said.append((True, facts))
            return True
        statement = line.rstrip(".")
        if not is_statement(vocabulary_of(self._game), ", ".join([*self._kept(False), statement])):
            return False
        self._said.append((False, statement))
        return True

    def _show_situation(self) -> None:
        if self._said:
            self._run.out.line(("Remembered: ", "faint"), "; ".join(text for _, text in self._said))
        else:
            self._run.out.line(("Nothing is remembered.", "faint"))

    def _help(self) -> None:
        self._run.out.line(_HELP)
        self._run.out.line("For example:")
        vocabulary = vocabulary_of(self._game)
        for query in islice(examples(vocabulary), _EXAMPLES):
            self._run.out.line(Printer(vocabulary, query).question(), indent=2)
