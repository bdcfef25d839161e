"""The clauses in a phrase, which are in force for each copy of a card that has it."""

from __future__ import annotations

from dataclasses import replace

from ..errors import error
from ..syntax import Node

# The lines of a phrase that are clauses, as they are named once `as_clause` has seen them.
CLAUSES = (
    *("case_yes", "case_no", "case_exactly", "case_value", "case_referee", "case_unstated"),
    *("add", "subtract", "multiply", "divide", "floor", "cap", "action_needs", "deck_needs"),
    *("trigger", "whenever", "as_long_as", "skip", "phases", "principle", "order_chosen"),
    *("only_one", "applies_before", "applies_after", "affects", "responses_resolve"),
    *("responses_nest", "triggers_wait", "interrupts", "round_the_table"),
)


def as_clause(line: Node, terms: set[str]) -> Node:
    """A line of a phrase, in the form that it would have in a rule. `ready(c)` and `toll = 2` look
    like statements, and are cases only because they are about terms."""
    head = line.parts[0] if line.parts else line
    if line.kind in ("raise_event", "assign"):
        word = head.parts[0] if head.kind == "call" else head
        if word.text not in terms or line.parts[-1]:
            return line
    if line.kind == "raise_event":
        line = replace(line, kind="case_yes")
    elif line.kind in ("assign", "case_if"):
        if line.parts[1].text != "=":
            fix = f"write `add {line.parts[2].line} to {head.line}`, or `subtract … from`"
            raise error("syntax", "a term is changed by a modifier", line.parts[1].where, fix)
        line = replace(line, kind="case_value", parts=(head, *line.parts[2:]))
    if line.kind not in CLAUSES or line.each("pattern") or not _starts_with_subject(line):
        return line
    word, *listed = head.parts if head.kind == "call" else (head,)
    slots = [part for each in listed for part in each.parts if part]
    for part in (word, *slots):
        if part.kind not in ("NAME", "NUMBER", "STRING"):
            fix = "give it a name, and test that after `when`"
            raise error("syntax", f"`{part.line}` cannot stand in a pattern", part.where, fix)
    return replace(
        line, parts=(replace(head, kind="pattern", parts=(word, *slots)), *line.parts[1:])
    )


def _starts_with_subject(line: Node) -> bool:
    return line.kind.startswith("case_") or line.kind in ("floor", "cap", "action_needs")
