"""Turning what a check has learnt into findings: one for each cause, worded and ranked."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace

from ...grammar.model import Game
from ..engine.budget import Budget
from ..explain import Words, listed, sentence
from ..search.faults.causes import KINDS, NO_END, Cause, is_stock
from ..search.settings import settings_text
from .accounts import Accounts
from .counterexamples import Counterexample
from .grading import LISTED_CARDS, Graded, grade_of
from .knowledge import Knowledge
from .questions import questions
from .results import Finding
from .variant import Variant

RANKING = (
    "Findings that a play or a proof shows come first, and the game's own before inherited ones; "
    "then those that more random games meet, the graver kinds, and the shorter plays."
)
INVENTED = "It takes a card that the rules allow and the card list does not have."
_EVIDENCE = ("reached", "proved", "possible", "latent")


def findings_of(known: Knowledge) -> list[Finding]:
    examples = [example for example in known.examples.values() if _stands(known, example)]
    found = {example.cause: _with_grounds(known, example) for example in examples}
    for example in sorted(examples, key=lambda each: -len(each.skips)):
        gaps = (c for skip in reversed(example.skips) for c in found if c.covers(skip))
        gap = next(gaps, None)
        if gap is None or example.evidence != "reached":
            continue
        if example.cause.kind == "false-claim" and example.cause.subject == gap.subject:
            found[gap] = _merged(known.game, found[gap], found.pop(example.cause))
        elif example.exact or example.cause.kind in ("stuck", "endless"):
            later = found.pop(example.cause)
            under = (*found[gap].consequences, replace(later, consequences=()), *later.consequences)
            found[gap] = replace(found[gap], consequences=under)
        else:
            found[example.cause] = _noting(
                found[example.cause], f"This play skips a step on its way: see {gap.id}."
            )
    dead, refused = known.dead(), known.card_use().refused
    for cause in dead:
        if not cause.rules and any(each.rules == (*refused[cause.subject],) for each in dead):
            continue  # the action that refuses it refuses everything
        finding = _dead(known, cause)
        # An action that is never allowed is part of why play gets stuck, not a fault apart.
        stuck = (c for c, f in found.items() if c.kind == "stuck" and f.certain)
        if home := next((c for c in stuck if _barred(known.game, cause, found[c])), None):
            found[home] = _noting(found[home], finding.summary)
        else:
            found[cause] = finding
    return ranked(found.values())


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    def rank(each: Finding) -> tuple[object, ...]:
        doubt = 0 if each.certain else _EVIDENCE.index(each.evidence)
        gravity = KINDS.index(each.kind) if each.kind in KINDS else 0
        return doubt, each.inherited, -(each.rate or 0), gravity, len(each.moves), each.id

    return sorted(findings, key=rank)


def _noting(finding: Finding, detail: str) -> Finding:
    return replace(finding, details=(*finding.details, detail))


def _merged(game: Game, gap: Finding, claim: Finding) -> Finding:
    """A claim that fails only where the same event runs short is the gap seen from another side."""
    rules = tuple(dict.fromkeys(gap.rules + claim.rules))
    return replace(
        _noting(gap, claim.summary),
        rules=rules,
        cites=cites_of(game, (name for name in rules if name in game.rules)),
        _formerly=(*gap._formerly, (claim.id, claim._fingerprint)),
    )


def _barred(game: Game, dead: Cause, stuck: Finding) -> bool:
    """Whether it is an action that a rule behind the stuck position keeps out of reach."""
    if dead.subject not in stuck.rules:
        return False
    terms = (game.signatures.get(name) for name in game.rules[dead.subject].mentions)
    return any(t and t.kind == "term" and set(t.rules) & set(stuck.rules) for t in terms)


def _stands(known: Knowledge, example: Counterexample) -> bool:
    """What rests on an unwritten rule is unknown, and what was reached leaves no room for doubt."""
    if example.todo or (example.evidence != "reached" and known.shown(example.cause.general)):
        return False
    if (cause := example.cause).kind == "endless" and cause.rules:
        # The same loop, with some bystander's trigger firing in it too.
        loops = (each for c, each in known.examples.items() if c.kind == "endless" and c.rules)
        plainer = (e for e in loops if (len(e.cause.rules), e.cause) < (len(cause.rules), cause))
        if any(each.clean and cause.covers(each.cause) for each in plainer):
            return False
    if cause.kind == "stuck" and cause.step:
        # Several rules stand in the way, and some of them are enough elsewhere.
        others = (c for c in known.examples if c.general == cause.general and c.step)
        if any(set(c.step.split("\n")) < set(cause.step.split("\n")) for c in others):
            return False
    if example.evidence == "possible" and example.cause.kind in ("stuck", "endless", "false-claim"):
        return not known.unwritten
    return True


def _with_grounds(known: Knowledge, example: Counterexample) -> Finding:
    graded = grade_of(known, example.cause) if example.evidence == "latent" else None
    if graded and (graded.grade not in ("proved", "exhausted") or _is_partial(graded)):
        example = replace(example, evidence="possible")  # play past a bound might reach it
    finding, own = finding_of(known.game, example), known.game.options
    lines = []
    if example.evidence == "possible":
        lines.append("The solver found this position. No play to it was found, and none ruled out.")
    elif example.evidence == "latent":
        lines.append("No play reaches such a position with these cards. A new card or rule could.")
    if example.options.cards != own.cards:
        lines.append(INVENTED)
    if example.options.settings != own.settings:
        also = ", and also reached with the usual settings" * (example.cause in known.usually_seen)
        lines.append(f"Shown with {settings_text(example.options)}{also}.")
    rate = known.rates.get(example.cause)
    return replace(finding, details=(*finding.details, *lines), rate=rate)


def _is_partial(graded: Graded) -> bool:
    return any(limit != LISTED_CARDS for limit in graded.limits)


def finding_of(own: Game, example: Counterexample) -> Finding:
    game, cause = own.rulebook.compile(example.options), example.cause
    variant = Variant(game, Budget(), 0)
    notation, route, accounts = (
        variant.notation,
        example.route(variant.interpreter),
        Accounts(variant),
    )
    account, narrator = accounts.of(cause, route), accounts.narrator
    if account.last is not None:
        route = replace(route, steps=(*route.steps[:-1], account.last))
    at_rest = cause.kind == "stuck" or cause == NO_END
    position = route.end if at_rest else route.positions[-1]
    in_setup = not at_rest and route.steps[-1].entry.kind == "setup"
    readings = [cause.subject] * (cause.kind == "ambiguity")
    named = [cause.subject, *cause.rules] if cause.rules else account.stamped or account.rules
    parted = sum(c.general == cause.general for c in set(variant.judge.causes.values())) > 1
    parted |= bool(cause.caller or cause.step)
    return Finding(
        cause.id,
        cause.kind,
        account.declared,
        tuple(account.rules),
        cites_of(game, account.rules[:1] if readings else account.rules),
        account.summary,
        example.evidence,
        notation.write_position(position, readings),
        notation.write_play(route.start, route.steps) if example.evidence == "reached" else None,
        tuple(account.details),
        tuple(narrator.play(route.start, route.steps)),
        situation=() if in_setup else tuple(narrator.situation(position, account.about)),
        move="" if at_rest else sentence(narrator.action(position, route.steps[-1])),
        outcomes=tuple(account.outcomes),
        refused=tuple(account.refused),
        inherited=_inherited(game, [*account.rules, *account.running]),
        _fingerprint=fingerprint(game, named, cause.id * parted),
        _formerly=((cause.general.id, fingerprint(game, named)),) * parted,
        _questions=questions(variant, cause, route, account.other),
    )


def _inherited(game: Game, names: list[str]) -> bool:
    """Whether the rules are all those of another game, which this one extends."""
    others = {d.node.where.file for d in game.rulebook.declarations if d.game != game.id}
    rules = [game.rules[name] for name in names if name in game.rules]
    written = [rule for rule in rules if not rule.builtin and not is_stock(rule)]
    return bool(written) and all(rule.where.file in others for rule in written)


def _dead(known: Knowledge, cause: Cause) -> Finding:
    game, name = known.game, cause.subject
    if cause.rules:
        rules, cites = [name], cites_of(game, [name])
        action = game.rules[name].kind == "action"
        summary = Words(game).rule(name) + (" can never be taken" if action else " never applies")
    else:
        rules = sorted(known.card_use().refused[name])
        card = next(card for card in game.cards if card.name == name)
        cites = tuple(dict.fromkeys((*card.cites, *cites_of(game, rules))))
        summary = f"The card {name} is always refused by the move that is meant for it"
    answers = [known.answer(options, cause) for options in known.versions]
    if all(answer is not None and answer.verdict == "never" for answer in answers):
        used = dict.fromkeys(each for answer in answers if answer for each in answer.invariants)
        basis = "Proved of every position"
        basis += f", given the invariants: {listed(used)}." if used else "."
    else:
        basis = "Every position that play can reach was searched, under every setting and reading."
    return Finding(
        cause.id,
        "dead",
        False,
        (*rules,),
        cites,
        sentence(summary),
        "proved",
        details=(basis,),
        _fingerprint=fingerprint(game, rules),
    )


def cites_of(game: Game, rules: Iterable[str]) -> tuple[str, ...]:
    cites = {cite for name in rules for cite in game.rules[name].cites}
    return tuple(sorted(cites, key=lambda c: (c.rpartition(":")[0], int(c.rpartition(":")[2]))))


def fingerprint(game: Game, names: Iterable[str], part: str = "") -> str:
    """Changes when the rules do, but not with their layout or comments.

    `part` tells apart the findings that share their rules, so that each is accepted by itself.
    """
    wanted = {name.partition(".")[0] for name in names}
    sources = sorted(rule.source for name, rule in game.rules.items() if name in wanted)
    bare = re.sub(r'("[^"\n]*")|#.*', r"\1", "\n".join(sources))
    return hashlib.sha256((" ".join(bare.split()) + part).encode()).hexdigest()[:16]
