"""Fixes for lines that are written as English, or another language, would have them."""

from __future__ import annotations

import re

_ZONE = r"(\w+(?:\.\w+)*)"
# The first that fits the line is given. They are tried only on a line that does not parse.
_HABITS = (
    (r"^elif\b", "write `else if`"),
    (r"^if\b.*\bthen\b(?!.*\belse\b)", "write `:` in place of `then`"),
    (r"^otherwise:?$", "after an `if`, write `else`; `otherwise` follows `take` or a choice"),
    (r"^while\b", "write `repeat while`"),
    (r"^repeat until\b", "write `repeat while not …`"),
    (r"^for (\w+) in\b", r"write `for each \1 in …`"),
    (r"^for each (\w+)(?::|$)", r"name it and say where, as in `for each x in \1s`"),
    (r"^requires?\b", "write `needs`"),
    (r"^when\b.*:", "write `whenever CONDITION`, or `after EVENT when CONDITION`"),
    (r"^at (?:the )?(?:start|beginning) of\b", "write `after turn_begins(p)`, or `before PHASE`"),
    (r"^at (?:the )?end of\b", "write `before turn_ends(p)`, or `after PHASE`"),
    (r"^never\b", "write `always: not …`"),
    (r"^(?:end the (turn|phase|game)|(?:the )?(turn|phase|game) ends)\b", r"write `end \1\2`"),
    (r"^action\b.*\b(?:when|if)\b", "put the condition below, after `needs`"),
    (r"^action \w+ *\(.*?(\w+) *:", r"say what it is picked from, as in `\1 in 1..5`"),
    (r"^//|^/\*|^--", "start a comment with `#`"),
    (r"^(?:rule|term|event|action|phase|claim) \w+-", "join the words of a name with `_`"),
    (r'^(?:rule|event|action|phase|claim) \w+ ""', "put the sentence on a line of its own, below"),
    (r"^setting (\w+) *= *(\d+)$", r"give its range, as in `setting \1 = \2 in \2..\2`"),
    (r"^setting (\w+) *:", r"write `setting \1 = no in no, yes`, or `= 2 in 1..3`"),
    (r"^setup$", "give the step a name, as in `setup deal`"),
    (r"^enum\b.*[:,] *\d", "values are words: for numbers, use a range such as `1..6`"),
    (r"^term\b.*:.*=", "put the value below, after `means`"),
    (r"^term \w+(?:\([^()]*\))?$", "say what it is, as in `: flag` or `: number`"),
    (r"^(?:term|event) \w+\((?:[^()]*, *)?(\w+) *[,)]", r"give it a type, as in `\1: card`"),
    (r"^card\b.*(?:, *(\d+) copies|\bx(\d+))", r"write `, copies \1\2`"),
    (r"^each player\b(?! has)", "write `for each p in players`, with statements below"),
    (r"[-+*] *[\w.]+\.\.|\.\.[\w.]+ *[-+*]", "put a sum in a range in brackets: `1..(n - 1)`"),
    (r"^card\b.*:.*?(\w+) *[=:] *(\w+)", r"write `\1 \2`"),
    (
        r"\bexactly when\b.*\bwhen\b",
        "write two cases, one of them with `not`, each with one `when`",
    ),
    (r"\bunless\b", "write `when not …`"),
    (
        r"\b\d+d\d+\b|\broll (?:a )?d\d+$|\broll \w+ *,|= *roll\b",
        "roll each die on a line: `roll r in 1..6`",
    ),
    (rf"{_ZONE} *([*/])=", r"write `\1 = \1 \2 …`"),
    (r"%", "write `mod`"),
    (r"\bis (?:greater|more|higher) than\b", "write `>`"),
    (r"\bis (?:less|fewer|lower) than\b", "write `<`"),
    (r"<=? *[\w.]+ *<", "write `x is between a and b`, or join two comparisons with `and`"),
    (r"\b\d+\.\d", "numbers are whole: count in smaller units, or write `x * 3 / 2`"),
    (r"\w\[(\w+)\]", r"use round brackets: `(\1)`"),
    (
        rf"\b(?:(?:size|length|number|count) of(?: cards in)?|count(?! +\w+ +in\b)) {_ZONE}",
        r"write `count cards in \1`",
    ),
    (r"\bsum\b", "write `total E for x in Z`"),
    (rf"\bmove all\b.*? {_ZONE} to\b", r"write `move every card in \1 to …`"),
    (rf"\bshuffle {_ZONE} into {_ZONE}", r"write `move every card in \1 to \2`, then shuffle"),
    (rf"\bremove (?:every|all) .*?in {_ZONE}", r"write `for each c in \1: remove c`"),
    (r"\b(take|choose) (\d+) ", r"put `\1 c …` below `repeat \2 times`"),
    (r"\b(choose|chooses) (\w+) from\b", r"write `\1 \2 in`"),
    (r"\ball (\w+) in\b", r"write `every \1 in Z satisfies …`"),
    (r"\bany (\w+) in\b", r"write `some \1 in Z where …`"),
    (
        r"\bwith (?:the )?(?:highest|most|lowest|least|fewest)\b",
        "write `where p.x = (highest q.x for q in players)`, or `lowest`",
    ),
    (r"\bbottom of\b", "only the top is kept track of: use a second pile for what goes below"),
    (r";", "put each statement on a line of its own"),
)


def habit_in(line: str) -> tuple[str, str]:
    """The words that show a known habit, and its fix. Both are empty if the line shows none."""
    code = re.sub(r'"[^"]*"', '""', line).strip()
    for habit, fix in _HABITS:
        if found := re.search(habit, code):
            return found[0], found.expand(fix)
    return "", ""


def usual_fix(line: str) -> str:
    return habit_in(line)[1]
