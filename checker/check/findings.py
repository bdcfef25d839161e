"""Turning a docket into findings: one for each cause, worded, graded and ranked."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace

from ...grammar.model import Game
from ..engine.budget import Budget
from ..search.faults.causes import KINDS, NO_END, Cause
from ..search.settings import settings_text
from .docket import Docket
from .leads import Lead
from .questions import questions
from .results import Finding
from .table import Table
from .wording import Narrator, listed

_EVIDENCE = ("reached", "proved", "possible", "latent")


def findings_of(docket: Docket) -> list[Finding]:
    leads = [lead for lead in docket.leads.values() if _stands(docket, lead)]
    found = {lead.cause: _shown(docket, lead) for lead in leads}
    for lead in sorted(leads, key=lambda each: -len(each.skips)):
        gap = next((cause for cause in reversed(lead.skips) if cause in found), None)
        if gap is None or lead.evidence != "reached":
            continue
        if lead.exact or lead.cause.kind in ("stuck", "endless"):
            under = (*found[gap].consequences, found.pop(lead.cause))
            found[gap] = replace(found[gap], consequences=under)
        else:
            own = found[lead.cause]
            passing = f"This play skips a step on its way: see {gap.id}."
            found[lead.cause] = replace(own, details=(*own.details, passing))
    for cause in docket.dead():
        dead = _dead(docket, cause)
        # An action that is never allowed is part of why play gets stuck, not a fault apart.
        stuck = (c for c, f in found.items() if c.kind == "stuck" and f.certain)
        if home := next((c for c in stuck if _barred(docket.game, cause, found[c])), None):
            found[home] = replace(found[home], details=(*found[home].details, dead.summary))
        else:
            found[cause] = dead
    return sorted(found.values(), key=_rank)


def _barred(game: Game, dead: Cause, stuck: Finding) -> bool:
    """Whether it is an action that a rule behind the stuck position keeps out of reach."""
    if dead.subject not in stuck.rules:
        return False
    terms = (game.signatures.get(name) for name in game.rules[dead.subject].mentions)
    return any(t and t.kind == "term" and set(t.rules) & set(stuck.rules) for t in terms)


def _stands(docket: Docket, lead: Lead) -> bool:
    """What rests on an unwritten rule is unknown, and what was reached leaves no room for doubt."""
    if lead.todo:
        return False
    if lead.cause.kind == "endless" and lead.cause.rules:
        # The same loop, with some bystander's trigger firing in it too.
        loops = (
            each for cause, each in docket.leads.items() if cause.kind == "endless" and cause.rules
        )
        if any(each.clean and set(each.cause.rules) < set(lead.cause.rules) for each in loops):
            return False
    if lead.evidence == "possible" and lead.cause.kind in ("stuck", "endless", "false-claim"):
        return not docket.unwritten
    return True


def _rank(finding: Finding) -> tuple[object, ...]:
    doubt = 0 if finding.certain else _EVIDENCE.index(finding.evidence)
    idle = finding.kind == "dead"
    return doubt, finding.declared, idle, len(finding.moves), KINDS.index(finding.kind), finding.id


def _shown(docket: Docket, lead: Lead) -> Finding:
    game, cause = docket.game.rulebook.compile(lead.options), lead.cause
    table = Table(game, Budget(), 0)
    notation, route = table.notation, lead.route(table.interpreter)
    account = Narrator(table).account(cause, route)
    if account.last is not None:
        route = replace(route, steps=(*route.steps[:-1], account.last))
    at_rest = cause.kind == "stuck" or cause == NO_END
    position = route.end if at_rest else route.positions[-1]
    readings = [cause.subject] * (cause.kind == "ambiguity")
    reached = lead.evidence == "reached"
    moves = notation.describe_play(route.start, route.steps)
    return Finding(
        cause.id,
        cause.kind,
        account.declared,
        tuple(account.rules),
        _cites(game, account.rules[:1] if readings else account.rules),
        account.summary,
        lead.evidence,
        notation.write_position(position, readings),
        notation.write_play(route.start, route.steps) if reached else None,
        (*account.details, *_grounds(docket, lead)),
        tuple((move, tuple(changes)) for move, changes in moves),
        _fingerprint=_fingerprint(
            game, [cause.subject, *cause.rules] if cause.rules else account.rules
        ),
        _questions=questions(table, cause, route, account.other),
    )


def _grounds(docket: Docket, lead: Lead) -> list[str]:
    lines = []
    if lead.evidence == "possible":
        lines.append("The solver found this position. No play to it was found, and none ruled out.")
    elif lead.evidence == "latent":
        lines.append("No play reaches such a position with these cards. A new card or rule could.")
    if lead.options.cards != docket.game.options.cards:
        lines.append("It takes a card that the rules allow and the card list does not have.")
    if lead.options.settings != docket.game.options.settings:
        also = ", and also reached with the usual settings" * (lead.cause in docket.usually_seen)
        lines.append(f"Shown with {settings_text(lead.options)}{also}.")
    return lines


def _dead(docket: Docket, cause: Cause) -> Finding:
    game, name = docket.game, cause.subject
    if cause.rules:
        rules, cites = [name], _cites(game, [name])
        action = game.rules[name].kind == "action"
        summary = (
            f"The action `{name}` can never be taken."
            if action
            else f"The rule `{name}` never applies."
        )
    else:
        surveys = docket.surveys.values()
        rules = sorted({rule for survey in surveys for rule in survey.cards_refused.get(name, ())})
        card = next(card for card in game.cards if card.name == name)
        cites = tuple(dict.fromkeys((*card.cites, *_cites(game, rules))))
        summary = f"The card {name} can never be used: no move that names it is ever allowed."
    answers = [docket.answer(options, cause) for options in docket.versions]
    if all(answer is not None and answer.verdict == "never" for answer in answers):
        used = dict.fromkeys(each for answer in answers if answer for each in answer.invariants)
        basis = "Proved of every position within the model's limits"
        basis += f", given the invariants: {listed(used)}." if used else "."
    else:
        basis = "Every position that play can reach was searched, under every setting and reading."
    fingerprint = _fingerprint(game, rules)
    return Finding(
        cause.id,
        "dead",
        False,
        (*rules,),
        cites,
        summary,
        "proved",
        details=(basis,),
        _fingerprint=fingerprint,
    )


def _cites(game: Game, rules: Iterable[str]) -> tuple[str, ...]:
    cites = {cite for name in rules for cite in game.rules[name].cites}
    return tuple(sorted(cites, key=lambda c: (c.rpartition(":")[0], int(c.rpartition(":")[2]))))


def _fingerprint(game: Game, names: Iterable[str]) -> str:
    """Changes when the rules do, but not with their layout or comments."""
    wanted = {name.partition(".")[0] for name in names}
    sources = sorted(rule.source for name, rule in game.rules.items() if name in wanted)
    bare = re.sub(r'("[^"\n]*")|#.*', r"\1", "\n".join(sources))
    return hashlib.sha256(" ".join(bare.split()).encode()).hexdigest()[:16]
