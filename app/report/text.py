"""The printed text line by line, with the rules that formalise each."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ..api.coverage import coverage
from ..api.load import Rules, game_of, source_of
from ..citations.citing import citings
from ..citations.follow import Followed
from ..citations.record import read_record, record_path


@dataclass(frozen=True, slots=True)
class TextLine:
    number: int
    text: str
    status: str  # "formalised", "no rule", "missing" or "todo"
    rules: list[str]
    reason: str


@dataclass(frozen=True, slots=True)
class Text:
    at_hand: bool
    whole: bool  # every printed line is listed, and not just those that are cited
    lines: list[TextLine]

    @property
    def totals(self) -> Counter[str]:
        return Counter(line.status for line in self.lines)

    @property
    def missing(self) -> int:
        return self.totals["missing"] + self.totals["todo"]


def printed_text(rules: Rules) -> Text:
    """`rules` are as printed: errata formalise no line. Without the text, its record of
    fingerprints still says which lines there are."""
    source = source_of(rules)
    covered = coverage(rules) if source and source.is_file() else None
    record = None if covered else read_record(record_path(rules.path))
    own = covered._followed if covered else [Followed(c, c.lines) for c in citings(game_of(rules))]
    owners: dict[int, dict[str, None]] = {}
    reasons: dict[int, str] = {}
    unwritten: set[int] = set()
    for each in own:
        for number in each.lines:
            if each.citing.use == "no rule":
                reasons[number] = each.citing.said
            elif each.citing.use != "mention":
                owners.setdefault(number, {})[each.citing.owner] = None
                unwritten.update([number] * (each.citing.use == "todo"))
    if covered is None:
        status = dict.fromkeys(record.prints if record else (), "missing")
        status |= dict.fromkeys(reasons, "no rule") | dict.fromkeys(owners, "formalised")
        status |= dict.fromkeys(unwritten, "todo")
    else:
        status = dict.fromkeys(covered.missing, "missing") | dict.fromkeys(covered.todo, "todo")
        status |= dict.fromkeys(covered.not_rules, "no rule")
        status |= dict.fromkeys(covered.formalised, "formalised")
    lines = [
        TextLine(
            number,
            covered._text[number - 1] if covered else "",
            status[number],
            list(owners.get(number, ())),
            reasons[number] if status[number] == "no rule" else "",
        )
        for number in sorted(status)
    ]
    return Text(covered is not None, bool(covered or record), lines)
