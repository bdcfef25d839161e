"""The prompt at which a game is played."""

from __future__ import annotations

import contextlib
import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ...checker.engine.interpreter import Choice, Note, Step
from ...checker.explain import Narrator, Reason, reasons, spaced
from ...checker.positions.plays import why_not
from ...grammar.core import Role, Site
from ...grammar.errors import RulesError, did_you_mean, error
from ..api.load import Rules
from ..run import Run
from ..saving import write_output
from ..tabletop import Heap, tabletop
from ..text import counted
from .session import Offer, Session

_HELP = """\
NUMBER or MOVE    make a move, from the list or in your own words
why               which rules made the last move go as it did
why not MOVE      what stands in the way of a move
ask QUESTION      a rules question about this position
card NAME         what is printed on a card
undo              take back the last decision
table, moves      show the position, or the legal moves, again
save FILE         for `rulelawyer play --load` and `rulelawyer replay`
quit"""
_COMMAND = re.compile(
    r"(why +not|why|ask|card|save)\b *(.*)|(undo|table|moves|help|\?|quit|exit|q)", re.IGNORECASE
)
_LISTED = 30  # of each action
_UNATTENDED = 200  # moves in a row that ask nobody anything


class _Command(Exception):
    """Typed in the middle of a move, to leave it."""


class Dialogue:
    def __init__(
        self, run: Run, rules: Rules, session: Session, answer: Callable[[str, str], None]
    ) -> None:
        """`answer` prints the answer to a question about a position."""
        self._answer = answer
        self._run, self._rules, self._session = run, rules, session
        self._notation = session.notation
        self._narrator = Narrator(session.notation)
        self._out = run.err if run.json else run.out
        self._listed: list[Offer] = []
        self._readings: set[str] = set()

    def play(self) -> None:
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  (gives `input` editing and history)
        self._out.line((self._rules.title, "title"), ". Type a move or its number, or `help`.")
        line: str | None = None
        while line != "quit":
            try:
                self._go_on() if line is None else self._obey(line)
                line = self._read()
            except _Command as typed:
                line = str(typed)
            except RulesError as bad:
                self._out.problems(bad.problems)
                line = self._read()

    def _read(self) -> str:
        sys.stdout.flush()
        try:
            typed = input("> " if sys.stdin.isatty() and not self._run.json else "").strip()
        except (EOFError, KeyboardInterrupt):
            return "quit"
        except UnicodeDecodeError:
            raise error("encoding", "what was typed is not UTF-8 text") from None
        if not sys.stdin.isatty():
            self._out.line(f"> {typed}")
        return "quit" if typed.lower() in ("quit", "exit", "q") else typed

    def _obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        if found := _COMMAND.fullmatch(line):
            word = " ".join((found[1] or found[3]).lower().split())
            self._command(word, found[2] or "")
        elif not re.fullmatch(r"[0-9]{1,6}", line):
            self._typed(line)
        elif 1 <= int(line) <= len(self._listed):
            self._make(self._listed[int(line) - 1])
        else:
            self._out.line(f"There is no move {line}. `moves` lists them.")

    def _command(self, word: str, rest: str) -> None:
        if word == "undo":
            undone = self._session.undo()
            self._out.line("Taken back." if undone else "There is nothing to take back.")
            self._go_on()
        elif word == "table":
            self._show_table()
        elif word == "moves":
            self._go_on(table=False)
        elif word == "why" and not rest:
            self._why()
        elif word in ("help", "?") or not rest:
            self._out.line(_HELP, indent=2)
        elif word == "why not":
            self._why_not(rest)
        elif word == "card":
            self._card(rest)
        elif word == "save":
            self._save(Path(rest.strip("\"'")).expanduser())
        else:
            self._ask(rest if word == "ask" else f"why {rest}")

    def _go_on(self, table: bool = True) -> None:
        session, self._listed = self._session, []
        for _ in range(_UNATTENDED):
            if (due := session.due()) is None:
                break
            if not self._take(due):
                return
        else:
            self._out.line(f"{_UNATTENDED} moves have gone by with no decision. `moves` goes on.")
            return
        if table:
            self._show_table()
        offers = session.offers(_LISTED)
        self._offer(offers.listed, offers.more)
        if not offers.listed and not offers.more and not session.over:
            self._out.line(("stuck", "bad"), ": the game is not over, and nobody has a move.")

    def _offer(self, offers: list[Offer], more: bool) -> None:
        self._listed = offers
        self._numbered(offer.text for offer in offers)
        if more:
            self._out.line(("There may be more: type the one that you mean.", "faint"), indent=2)

    def _numbered(self, texts: Iterable[str]) -> None:
        for number, text in enumerate(texts, 1):
            self._out.line((f"{number:>3}. ", "name"), text, hang=5)

    def _typed(self, line: str) -> None:
        offers = self._session.offers(_LISTED, self._notation.read_move(line))
        if len(offers.listed) == 1 or (offers.listed and offers.listed[0].typed):
            self._make(offers.listed[0])
        elif offers.listed:
            self._out.line("Which one?")
            self._offer(offers.listed, offers.more)
        else:
            self._why_not(line)

    def _make(self, offer: Offer) -> None:
        if self._take(offer):
            self._go_on()

    def _take(self, offer: Offer) -> bool:
        before = self._session.position
        step = self._session.take(offer, self._choose)
        if step is None or step.refusals:
            self._out.line(("Not legal", "bad"), " with those choices.")
        elif step.cut is not None:
            self._out.line(("The model stops here", "warn"), f": {step.cut.text}.", hang=2)
        else:
            for move, changes in self._narrator.play(before, [step]):
                self._out.line((move, "title"), hang=4)
                if changes and step.entry.kind != "setup":  # the table shows that better
                    self._out.line(("; ".join(changes), "faint"), indent=2)
            self._show_doubts(step)
        return step is not None and step.position is not None

    def _choose(self, choice: Choice) -> int:
        labels, site = self._notation.options(choice), choice.site
        if site.role is Role.FORK:
            self._out.line(("The rules do not settle this", "warn"), f" ({site.subject}). Suppose:")
        else:
            who = self._notation.game.seats[choice.who] if choice.who >= 0 else "The referee"
            self._out.line(f"{who} chooses", (f" ({site.text or site.subject})", "faint"), ":")
        self._numbered(labels)
        answers = {label.casefold(): n for n, label in enumerate(labels)}
        answers |= {str(n + 1): n for n in range(len(labels))}
        while (line := self._read()).casefold() not in answers:
            if line == "quit":
                raise _Command(line)
            if line.lower() == "undo":  # of this move alone, unless it runs by itself
                raise _Command(line if self._session.due() else "moves")
            if _COMMAND.fullmatch(line) and line.lower() != "moves":
                try:
                    self._obey(line)
                except RulesError as bad:
                    self._out.problems(bad.problems)
            else:
                self._out.line(f"Type a number from 1 to {len(labels)}, or `undo`.")
        return choice.options[answers[line.casefold()]]

    def _show_doubts(self, step: Step) -> None:
        for site in dict.fromkeys(step.faults):
            if site.forks and site.subject in self._session.moot:
                continue
            rules = f" ({', '.join(site.rules)})" if site.rules else ""
            self._out.line((str(site.fault), "warn"), f": {site.text}{rules}", indent=2, hang=2)
        for note in step.notes:
            name = note.site.subject
            if note.site.role is Role.READING and name not in self._readings:
                self._readings.add(name)
                ambiguity = self._notation.game.ambiguities[name]
                reading = ambiguity.readings[self._session.start[ambiguity.array.offset]]
                said = f": {name} is read as {reading}; --assume picks another"
                self._out.line(("ambiguity", "warn"), said, indent=2, hang=2)

    def _show_table(self) -> None:
        table = tabletop(self._notation, self._session.position)
        self._out.line()
        self._out.line((table.status, "title"), hang=2)
        for area in table.areas:
            self._out.line((area.name, "name"), f"  {', '.join(area.values)}", indent=2, hang=2)
            for heap in area.heaps:
                if heap.cards:
                    self._out.line((f"{heap.name}: ", "faint"), _listed(heap), indent=4, hang=2)

    def _why(self) -> None:
        session, cited = self._session, []
        if not session.steps:
            self._out.line("No move has been made yet.")
        for number in range(session.last_decision, len(session.steps)):
            step = session.steps[number]
            self._out.line((self._narrator.move(session.before(number), step), "title"))
            found = reasons(self._narrator.words, step.notes)
            shown = self._show_reasons(each for each in found if each.rule != step.entry.name)
            cited += [step.entry.name, *shown]
        self._show_rules(cited)

    def _why_not(self, text: str) -> None:
        move, position = self._notation.read_move(text), self._session.position
        if legal := self._session.offers(1, move).listed:
            self._out.line(("It is legal", "good"), f": {legal[0].text}.")
            return
        step = self._session.nearest_to_legal(move)
        unmet = self._unmet(step) if step else []
        cause = "; ".join(unmet) or why_not(self._notation, position, move)
        self._out.line(("Not legal", "bad"), f": {cause}.", hang=2)
        deciding = []
        for need, notes in _failed_needs(step.notes if step else ()):
            found = reasons(self._narrator.words, notes, failed=True)
            new = (each for each in found if each.said not in unmet)
            self._show_reasons(sorted(new, key=lambda reason: not reason.applied))
            deciding += [*(each.rule for each in found if each.applied), *need.rules]
        self._show_rules(deciding or [form.entry.name for form in move.forms])

    def _unmet(self, step: Step) -> list[str]:
        """A step knows only that no argument fitted, and not which one was typed."""
        return [
            clause
            for site in step.refusals
            for clause in (
                self._narrator.need(site, self._session.position, step)
                if site.role is Role.NEED
                else [f"what you named is not on offer as `{site.text or site.subject}`"]
            )
        ]

    def _show_reasons(self, found: Iterable[Reason]) -> list[str]:
        """Returns the rules that they name."""
        named = []
        for depth, reason in (each for top in found for each in top.walk()):
            rule = f"  ({reason.rule})" * (spaced(reason.rule) not in reason.said)
            self._out.line(reason.said, (rule, "faint"), indent=2 + 2 * depth, hang=2)
            named.append(reason.rule)
        return named

    def _show_rules(self, names: Iterable[str]) -> None:
        known = self._notation.game.rules
        rules = [known[name] for name in dict.fromkeys(names) if name in known]
        if rules := [rule for rule in rules if rule.text and not rule.builtin]:
            self._out.line(("Rules", "title"))
        for rule in rules:
            self._out.rule(self._rules, rule.name)

    def _card(self, name: str) -> None:
        cards = {card.name.casefold(): card for card in self._notation.game.cards}
        card = cards.get(name.strip('"').casefold())
        if card is None:
            fix = did_you_mean(name, (each.name for each in cards.values()))
            raise error("name", f"there is no card called {name}", fix=fix)
        self._out.line((card.name, "name"), f": {self._narrator.words.printed(card)}", hang=2)

    def _ask(self, question: str) -> None:
        self._answer(question, f"exactly; {self._notation.write_position(self._session.position)}")

    def _save(self, path: Path) -> None:
        session = self._session
        play = self._notation.write_play(session.start, session.steps) + "\n"
        write_output(path, _sealed(play.encode()), ours=lambda _: _is_unedited(path))
        self._out.line(f"Saved {counted(len(session.steps), 'move')} in {path}.")


def _failed_needs(notes: Sequence[Note]) -> Iterator[tuple[Site, Sequence[Note]]]:
    """Each with the notes that were made in judging it."""
    start = 0
    for at, note in enumerate(notes):
        if note.site.role is Role.NEED:
            if note.values:
                yield note.site, notes[start:at]
            start = at + 1


def _sealed(play: bytes) -> bytes:
    check = hashlib.sha256(play).hexdigest()[:12]
    return f"# Saved by `rulelawyer play`. {check}\n".encode() + play


def _is_unedited(path: Path) -> bool:
    saved = path.read_bytes()
    return saved == _sealed(saved.partition(b"\n")[2])


def _listed(heap: Heap) -> str:
    if heap.face_down:
        return counted(sum(count for _, count in heap.cards), "card")
    return ("; " if any("," in face.name for face, _ in heap.cards) else ", ").join(
        f"{count} " * (count > 1) + face.name + f" ({face.state})" * bool(face.state)
        for face, count in heap.cards
    )
