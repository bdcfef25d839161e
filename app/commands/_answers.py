"""How an answer is shown."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...checker.ask.verdict import spelt as spelt
from ...checker.english.passages import stems
from ..api.ask import Answer, AnswerProof, AnswerSide, Because
from ..api.load import Rules
from ..run import Run
from ..text import cite_list

_STYLES = {"yes": "good", "no": "bad"} | dict.fromkeys(
    ("depends", "unspecified", "discretion", "unknown"), "warn"
)
_IN_FULL = 6  # rules; the rest are only named
_DECIDING = 2  # rules, in a short answer
_INVARIANTS = 3


def show(run: Run, rules: Rules, answer: Answer, full: bool = False, proof: bool = False) -> None:
    """The verdict and the rule that decides it; with `full`, all that it rests on."""
    out, reply = run.out, answer.answer
    if lead := re.match(r"[^:,.]+", answer.headline):
        style = _STYLES.get(str(reply), "title")
        out.line((lead[0], style), answer.headline[lead.end() :], hang=2)
    sentences = {each.text for each in answer.because}
    explains = isinstance(reply, list) and not sentences.isdisjoint(reply)
    if isinstance(reply, list):
        for item in (item for item in reply or ["Nothing."] if item not in sentences):
            out.line("- " * bool(reply and not explains), (item, "title"), hang=2)
    # The first line of an English answer has its sides, if they are few and no flag picks one.
    if (
        full
        or answer.sides[3:]
        or any(each.settle for each in answer.sides)
        or not _are_said(answer)
    ):
        show_sides(run, answer.sides)
    if answer.position:
        out.line(("from ", "faint"), answer.position, indent=2, hang=2)
    out.play([(each.move, each.changes) for each in answer.moves])
    for passage in answer.passages:
        _show_sentence(run, rules, passage.text, passage.cites, passage.kind == "rule")
    if answer.suggestions:
        out.line(("These are understood:", "faint"))
    for question in answer.suggestions:
        out.line(question, indent=2, hang=2)
    if full:
        _show_grounds(run, rules, answer, explains)
    else:
        deciding = [each for each in answer.because if each.decisive] or answer.because[:1]
        for each in deciding[: None if explains else _DECIDING]:
            _show_sentence(run, rules, each.text, each.cites, quoting=True)
        for note in answer.notes if not explains else ():
            out.line(note, hang=2)
    if answer.proof and (full or proof):
        _show_proof(run, answer.proof)
    if full and answer.understood:
        out.line(("Understood as: ", "faint"), answer.understood, hang=2)


def _are_said(answer: Answer) -> bool:
    line = answer.headline.casefold()
    return line.startswith("it depends on what") or all(
        f"{spelt(each.answer)} if ".casefold() in line for each in answer.sides
    )


def _show_sentence(run: Run, rules: Rules, text: str, cites: Sequence[str], quoting: bool) -> None:
    """In the printed words, where they are at hand: the cited line that says most of the same."""
    printed = {cite: line for cite in cites if quoting and (line := rules.quote(cite))}
    if printed:
        own = set(stems(text))
        cite = max(printed, key=lambda cite: len(own.intersection(stems(printed[cite]))))
        text, cites = f"\u201c{printed[cite]}\u201d", [cite]
    cited = f" [{cite_list(cites)}]" * bool(cites)
    run.out.line((text, "quote" * bool(printed)), (cited, "cite"), indent=2, hang=2)


def _show_grounds(run: Run, rules: Rules, answer: Answer, explains: bool) -> None:
    out = run.out
    if answer.summary and answer.summary not in answer.headline:
        out.line(answer.summary, hang=2)
    show_because(run, rules, answer.because, answer.cites, whole=explains)
    if answer.assumed:
        out.line(("Assumed: ", "faint"), "; ".join(answer.assumed) + ".", hang=2)
    exceptions = answer.proof.unless if answer.proof else ()
    if unless := [change for change in answer.unless if change not in exceptions]:
        allowing = answer.answer == "no" and (
            " can " in f" {answer.understood}" or "why not " in answer.understood
        )
        out.line(("It would be allowed if:" if allowing else "Unless:", "faint"))
        for change in unless:
            out.line("- ", change, indent=2, hang=2)
    for note in answer.notes:
        out.line(note, hang=2)


def _show_proof(run: Run, proof: AnswerProof) -> None:
    out = run.out
    if proof.proved:
        ending = ", unless:" if proof.unless else "."
        out.line(("Proved: ", "good"), f"the answer holds whatever is left unsaid{ending}", hang=2)
    elif proof.unless:
        out.line(("The answer changes if:", "faint"))
    for fact in proof.unless:
        out.line("- ", fact, indent=2, hang=2)
    if not proof.proved:
        what = "anything else" if proof.unless else "anything"
        doubt = f"whether {what} left unsaid would change the answer; {proof.reason}."
        out.line(("Not known: ", "warn"), doubt, hang=2)
        return
    if proof.kept:
        out.line(("Kept as assumed: ", "faint"), "; ".join(proof.kept) + ".", indent=2, hang=2)
    if kept := proof.invariants:
        some = "; ".join([*kept[:_INVARIANTS], *["and more"] * (len(kept) > _INVARIANTS)])
        out.line(("All play keeps: ", "faint"), f"{some}.", indent=2, hang=2)


def show_sides(run: Run, sides: Sequence[AnswerSide]) -> None:
    for side in sides:
        lead = "" if side.when.startswith("at ") else "if "
        style = _STYLES.get(str(side.answer), "title")
        settle = (f"  {side.settle}", "faint")
        run.out.line((spelt(side.answer), style), f" {lead}{side.when}", settle, indent=2, hang=2)


def show_because(
    run: Run, rules: Rules, because: Sequence[Because], cites: Sequence[str], whole: bool = False
) -> None:
    full = ([each for each in because if each.decisive] or list(because))[
        : None if whole else _IN_FULL
    ]
    rest = [each for each in because if each not in full]
    if full and not whole:
        run.out.line(("Because:", "faint"))
    for each in full:
        run.out.rule(rules, each.rule, note=each.note)
    if rest:
        named = (each.rule + f" [{cite_list(each.cites)}]" * bool(each.cites) for each in rest)
        run.out.line(("See also: ", "faint"), ", ".join(named), indent=2, hang=2)
    if cards := [cite for cite in cites if all(cite not in each.cites for each in because)]:
        run.out.line(
            ("Cards: ", "faint"), (cite_list(cards), "cite"), indent=2 * bool(full), hang=2
        )
        run.out.quotes(rules, cards)
