"""From the outcomes under every stance to one verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from ....grammar.core import Role, Site
from ....grammar.errors import RulesError, error
from ....grammar.model import Game
from ....grammar.rulebook import ERRATA_FILE
from ...explain import listed, sentence
from ...positions import why_not
from ..deciding.doubts import Branch, Doubt, Trial, branches
from ..deciding.inquiry import NOT_LEGAL, End, Inquiry, Outcome
from ..deciding.judges import agreeing
from ..deciding.legality import legal_at
from ..deciding.narration import told_moves
from ..situating.scene import Scene
from ..verdict import (
    DEPENDS,
    DISCRETION,
    NO,
    OPEN,
    UNKNOWN,
    UNSPECIFIED,
    Reason,
    Reply,
    Side,
    Verdict,
)
from .reasons import BEARS, DECIDES, Reasons
from .refusals import refusal_told

Explainer = Callable[[Reasons, End], None]

_EXPLAINED = 4  # sides


def reply_of(trials: list[Trial[Outcome]]) -> Reply:
    parts = branches(trials)
    return parts[0].answer if len(parts) == 1 else DEPENDS


def compose(scene: Scene, trials: list[Trial[Outcome]], explain: Explainer | None) -> Verdict:
    """With no `explain`, only the answer is wanted."""
    parts, first = branches(trials), trials[0].found
    verdict = Verdict(parts[0].answer if len(parts) == 1 else DEPENDS)
    if verdict.answer == NOT_LEGAL:
        raise _illegal(scene, first)
    verdict.granted = scene.granted
    if explain is None:
        return verdict
    reasons = Reasons(scene)
    doubts = list(dict.fromkeys(d for part in parts for d in (*part.sides, *part.open_by)))
    for doubt in doubts:
        for rule in doubt.rules:
            reasons.add(rule, DECIDES, _part_played(doubt, rule))
    shown = [_typical(part) for part in parts[:_EXPLAINED]]
    for outcome in shown:
        for site in outcome.faults:
            for rule in site.rules:
                reasons.add(rule, DECIDES, site.text)
        for end in outcome.ends:
            explain(reasons, end)
    for site in shown[0].ruled:
        reasons.add(site.rules[0], BEARS, "the usual ruling")
    if len(parts) > 1:
        verdict.summary = _doubted(scene, [d for part in parts for d in part.sides])
        verdict.sides = [_side(scene, part) for part in parts]
    elif doubts:
        verdict.summary = _doubted(scene, doubts)
        if scene.stages and len(doubts) == 1 and doubts[0].sides <= _EXPLAINED:
            by_side = {t.sides[doubts[0]]: t.answer for t in trials if doubts[0] in t.sides}
            ways = (Branch({doubts[0]: n}, by_side[n], trials, []) for n in sorted(by_side))
            verdict.sides = [_side(scene, way) for way in ways]
    else:
        _definite(scene, verdict, parts[0].trials)
    book = scene.game.rulebook
    unsettled = verdict.answer in (DEPENDS, UNSPECIFIED) and (doubts or shown[0].faults)
    if unsettled and not book.errata and book.path.with_name(ERRATA_FILE).is_file():
        verdict.notes.append("--errata gives the answer under the proposed repairs.")
    verdict.because = reasons.ranked()
    verdict.cites = cites_of(scene.game, verdict.because)
    return verdict


def without_shared(verdict: Verdict) -> None:
    """Where the sides are lists, what they all hold is said once."""
    lists = [side.answer for side in verdict.sides if isinstance(side.answer, list)]
    if lists and len(lists) == len(verdict.sides):
        shared = [each for each in lists[0] if all(each in other for other in lists)]
        verdict.notes += [f"On every side there is also: {'; '.join(shared)}."] * bool(shared)
        verdict.sides = [
            replace(side, answer=[each for each in own if each not in shared])
            for side, own in zip(verdict.sides, lists, strict=True)
        ]


def cites_of(game: Game, because: Iterable[Reason], more: Iterable[str] = ()) -> list[str]:
    cites = (cite for reason in because for cite in game.rules[reason.rule].cites)
    return list(dict.fromkeys([*cites, *more]))


def _typical(part: Branch[Outcome]) -> Outcome:
    same = (trial.found for trial in part.trials if trial.answer == part.answer)
    return next(same, part.trials[0].found)


def _definite(scene: Scene, verdict: Verdict, trials: list[Trial[Outcome]]) -> None:
    outcome = trials[0].found
    verdict.summary, verdict.sides = outcome.summary, outcome.sides
    verdict.notes += outcome.notes
    if outcome.faults and not outcome.summary:
        verdict.summary = _faulted(scene, outcome.faults[0], outcome.ends)
    if outcome.witness and outcome.ends:
        verdict.moves = told_moves(scene, outcome.ends[0].line.moves())
    if verdict.answer in OPEN:
        return
    met = dict.fromkeys(doubt.subject for trial in trials for doubt in trial.sides)
    if met and len(trials) > 1:
        verdict.notes.append(f"It is the same whichever way one takes {listed(met)}.")
    skipped = {
        _failure(scene, site, [end])
        for end in outcome.ends[:1]
        for site in end.line.skipped
        if site.fault
    }
    verdict.assumed += [f"a step is skipped, since {text}" for text in sorted(skipped)]
    for end in outcome.ends[:1]:
        for name in sorted({site.subject for site in end.line.skipped if not site.fault}):
            verdict.assumed.append(f"the referee adds nothing {scene.runtime.words.occasion(name)}")
    if ruled := dict.fromkeys(site.subject for site in outcome.ruled):
        verdict.notes.append(
            f"That is by the usual ruling on {listed(ruled)}; the referee may differ."
        )


def _faulted(scene: Scene, site: Site, ends: list[End]) -> str:
    if site.fault == "todo":
        return f"It rests on something that is not written yet: {site.text}."
    if site.role in (Role.LIMIT, Role.CASCADE):
        return f"The model stops here: {site.text}."
    occasion = scene.runtime.words.occasion(site.subject)
    return sentence(
        f"{occasion}, {_failure(scene, site, ends)}, and no rule says what happens then"
    )


def _failure(scene: Scene, site: Site, ends: list[End]) -> str:
    """Why the step cannot be done."""
    for before, step in (move for end in ends for move in end.line.moves()):
        for note in (note for note in step.notes if note.site is site):
            return scene.runtime.narrator.failure(note, before.position, step)
    return site.text


def _doubted(scene: Scene, doubts: list[Doubt]) -> str:
    sentences = []
    for doubt in dict.fromkeys(doubts):
        if doubt.cause == "reading":
            asks = scene.game.rules[doubt.subject].text
            sentences.append(f"The text can be read more than one way. {asks}".strip())
        elif doubt.opens == DEPENDS:
            sentences.append(f"The rules disagree on {_about(scene, doubt)}.")
        elif doubt.opens == DISCRETION:
            sentences.append(f"The referee decides {_about(scene, doubt)}.")
        elif doubt.opens == UNKNOWN:
            sentences.append(f"A rule that is not written yet bears on {_about(scene, doubt)}.")
        else:
            sentences.append(f"No rule says {_about(scene, doubt)}.")
    text = " ".join(dict.fromkeys(sentences))
    head, lead, rest = text.partition("The text can be read more than one way. ")
    return head + lead + rest.replace(lead, "") if lead else text


def _about(scene: Scene, doubt: Doubt) -> str:
    assert doubt.site is not None
    words = scene.runtime.words
    *texts, _ = words.values(doubt.site, doubt.shown[0])
    return words.matter(doubt.subject, texts, words.seat(max(0, scene.start[scene.runtime.turn])))


def _part_played(doubt: Doubt, rule: str) -> str:
    if doubt.cause == "reading":
        return "has more than one reading"
    if doubt.opens == DEPENDS:
        others = [each for each in doubt.rules if each != rule]
        return f"disagrees with {listed(others)}" if others else "disagrees with itself"
    return "leaves it to the referee" if doubt.opens == DISCRETION else "does not settle it"


def _side(scene: Scene, part: Branch[Outcome]) -> Side:
    whens, flags = [], []
    for doubt, side in part.sides.items():
        if doubt.site is None:
            reading = scene.game.ambiguities[doubt.subject].readings[side]
            text = scene.game.rules[f"{doubt.subject}.{reading}"].text
            whens.append(f"{doubt.subject} is {reading}" + f" ({text.rstrip('.')})" * bool(text))
            flags.append(f"--assume {doubt.subject}={reading}")
            continue
        *texts, value = scene.runtime.words.values(doubt.site, doubt.shown[side])
        backer = doubt.backers.get(doubt.shown[side][-1])
        others = [rule for rule in doubt.rules if rule not in doubt.backers.values()]
        rule = backer or (others[0] if doubt.cause == "mismatch" and len(others) == 1 else "")
        me = scene.game.seats[max(0, scene.start[scene.runtime.turn])]
        fact = scene.runtime.words.say(doubt.subject, texts, value, me)
        whens.append(fact + f" (by {rule})" * bool(rule))
    return Side(" and ".join(whens), part.answer, " ".join(flags))


def _illegal(scene: Scene, outcome: Outcome) -> RulesError:
    line = outcome.blocked
    assert line is not None
    stage = scene.stages[line.stage] if line.stage < len(scene.stages) else None
    if stage is None or stage.move is None:
        message = f"play comes to a stop before `{stage.text if stage else 'the end'}` is over"
        return error("illegal-move", message, scene.where, "nobody has a legal move there")
    move = stage.move
    if (event := scene.events.get(move.forms[0].entry.name)) is not None:
        why = "its cards are not where the rules raise it"
        why = "the choices that follow it do not come up" if outcome.ruled_out else why
        return error("illegal-move", f"`{event}` cannot happen here: {why}", scene.where)
    judge = agreeing(scene, (), None, legal_at(scene, move))
    ends = Inquiry(scene).trials(judge, line.position, first_only=True)[0].found.ends
    if not ends or ends[0].answer != NO:
        why = why_not(scene.runtime.notation, line.position, move)
        return error("illegal-move", f"`{stage.text}` cannot be done here: {why}", scene.where)
    reasons = Reasons(scene)
    for step in ends[0].offers[:1]:
        reasons.of_offer(step, line.position, DECIDES)
    rules = [reason.rule for reason in reasons.ranked() if reason.decisive][:3]
    message = f"`{stage.text}` is not legal here. {refusal_told(scene, move, ends[0])}"
    fix = f"ask `why not` of it, or see {listed(rules)}" if rules else ""
    return error("illegal-move", message, scene.where, fix)
