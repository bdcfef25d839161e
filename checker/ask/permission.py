"""May I, why not, and what can I do."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...grammar.core import Position, Role
from ..positions import Move, Ref
from . import question as q
from .changes import Changes, mending, turning
from .composing import compose, reply_of, without_shared
from .desk import with_cell
from .doubts import Trial
from .inquiry import End, Inquiry, Outcome
from .judges import agreeing, best
from .legality import every_move, legal_at, moves_at, nearness, offer_reads
from .lines import Stage
from .plainest import take_for_granted
from .premises import premises
from .reasons import BEARS, DECIDES, Reasons
from .refusals import refusal_told
from .scene import Scene
from .verdict import NO, UNKNOWN, YES, Reply, Verdict

_VARYING = 1_000  # work on what would change the answer
_MOST_WAYS = 6


def may(scene: Scene, asked: q.Can) -> Verdict:
    move = scene.move(asked.move)
    if move.answers:
        return _with_choices(scene, move)
    stages = [*scene.stages, *[Stage("toward", move=move)] * bool(scene.stages)]
    inquiry = Inquiry(scene)
    take_for_granted(inquiry, stages, move)
    trials = inquiry.trials(agreeing(scene, stages, None, legal_at(scene, move, not scene.quick)))
    reads = offer_reads(scene, move)

    def explain(reasons: Reasons, end: End) -> None:
        for step in end.offers:
            reasons.of_offer(step, end.line.position, DECIDES)
        for form in () if end.offers else move.forms:
            reasons.add(form.entry.name, DECIDES)
        reasons.of_moves(end.line, reads, set(), BEARS)

    verdict = compose(scene, trials, None if scene.quick else explain)
    if scene.quick:
        return verdict
    premises(scene, verdict, reads, clock=True)
    if verdict.answer in (YES, NO):
        end = trials[0].found.ends[0]
        varied = _Varied(scene, move, end.line.position)
        if verdict.answer == NO:
            verdict.summary = refusal_told(scene, move, end)
            verdict.unless = varied.mended()[:_MOST_WAYS] if scene.vary else []
        else:
            verdict.summary = _instance(scene, move, end)
            verdict.unless = varied.spoilt()[:_MOST_WAYS] if scene.vary and not scene.exact else []
    return verdict


def _instance(scene: Scene, move: Move, end: End) -> str:
    """One legal move, where the question leaves more open than an amount."""
    step, turn = end.offers[0], end.line.position[scene.desk.turn]
    form = next(each for each in move.forms if each.entry is step.entry)
    given = {*form.arguments, *["me"] * (form.actor is not None)}
    for pick in (pick for pick in step.picks if pick.site.role is Role.ARGUMENT):
        name, is_amount = pick.site.names[0], pick.site.types[0].form == "number"
        if name not in given and not is_amount and (name, pick.values) != ("me", (turn,)):
            return f"For one, {scene.desk.notation.write_action(end.line.position, step)}."
    return ""


def _with_choices(scene: Scene, move: Move) -> Verdict:
    """A move with answers to its own choices is legal if it can be made just so."""
    stages = [*scene.stages, Stage("move", move.text, move)]
    inquiry = Inquiry(scene)
    take_for_granted(inquiry, stages, None)
    judge = best(scene, stages, None, lambda _, line: [End(line, YES)], 1, otherwise=NO)

    def explain(reasons: Reasons, end: End) -> None:
        reasons.of_everything(end.line)

    verdict = compose(scene, inquiry.trials(judge), None if scene.quick else explain)
    premises(scene, verdict, offer_reads(scene, move), clock=True)
    return verdict


def moves(scene: Scene, asked: q.Moves) -> Verdict:
    move = every_move(scene, asked.move)
    named = move if move.text else None
    stages = [*scene.stages, *[Stage("toward", move=named)] * bool(scene.stages or not named)]
    inquiry = Inquiry(scene, exact_cards=True)
    take_for_granted(inquiry, stages, named)
    trials = inquiry.trials(agreeing(scene, stages, None, moves_at(scene, move, asked.count)))

    def explain(reasons: Reasons, end: End) -> None:
        for step in end.offers:
            if not step.refusals or step.refusals[-1].role is Role.NEED:
                # Of one action, what is refused tells most; of all, what is allowed.
                rank = DECIDES if bool(named) == bool(step.refusals) else BEARS
                reasons.of_offer(step, end.line.position, rank)
        for form in move.forms if named else ():
            reasons.add(form.entry.name, DECIDES)

    verdict = compose(scene, trials, None if scene.quick else explain)
    without_shared(verdict)
    if asked.count and scene.game.cards:
        verdict.assumed.append("moves that differ only in which of two like cards they use are one")
    premises(scene, verdict, offer_reads(scene, move), clock=True)
    return verdict


class _Varied:
    """The same move, asked of positions near the one at hand."""

    def __init__(self, scene: Scene, move: Move, position: Position) -> None:
        self._scene, self._move, self._position = scene, move, position
        self._inquiry = Inquiry(scene, work=_VARYING)
        self._reads = offer_reads(scene, move)
        given = (each for form in move.forms for each in form.arguments.values())
        self._named = {
            ref.kind for each in given for ref in ([each] if isinstance(each, Ref) else each)
        }

    def spoilt(self) -> list[str]:
        scene, position = self._scene, self._position
        pairs = enumerate(zip(scene.situation.position, position, strict=True))
        fixed = scene.situation.stated | {cell for cell, (was, now) in pairs if was != now}
        changes = Changes(scene, self._reads, fixed, self._named)
        found = turning(changes, position, YES, self._reply)
        sure = changes.told([change for change, answer in found if answer == NO])
        unsure = changes.told([change for change, answer in found if answer != NO])
        return sure + [f"{fact} (the rules do not settle it then)" for fact in unsure]

    def mended(self) -> list[str]:
        if regrouped := self._regrouped():
            return regrouped
        # With no mover named, another seat's turn would make it another seat's move.
        fixed = [self._scene.desk.turn] * (self._move.forms[0].actor is None)
        for unwanted in (self._named, set()):
            changes = Changes(self._scene, self._reads, fixed, unwanted)
            if ways := mending(changes, self._position, self._faults):
                return [" and ".join(way) for way in ways]
        return []

    def _trials(self, position: Position, move: Move, why: bool = True) -> list[Trial[Outcome]]:
        judge = agreeing(self._scene, (), None, legal_at(self._scene, move, why))
        return self._inquiry.trials(judge, position)

    def _reply(self, position: Position, move: Move | None = None) -> Reply | None:
        if self._inquiry.meter.spent():
            return None
        reply = reply_of(self._trials(position, move or self._move, why=False))
        return None if reply == UNKNOWN else reply

    def _faults(self, position: Position) -> int | None:
        """How far the move is from legal, on the side of any doubt that is worst for it."""
        worst = 0
        for trial in () if self._inquiry.meter.spent() else self._trials(position, self._move):
            if trial.answer not in (YES, NO):
                return None
            steps = trial.found.ends[0].offers
            if trial.answer == NO:
                depth, fewer = nearness(steps[0]) if steps else (-1, 0)
                worst = max(worst, max(0, 100 - depth) * 100 - fewer)
        return None if self._inquiry.meter.spent() else worst

    def _regrouped(self) -> list[str]:
        """For a group of cards: one card fewer, one more, or one in place of another."""
        form = self._move.forms[0]
        groups = [(name, refs) for name, refs in form.arguments.items() if isinstance(refs, tuple)]
        if len(groups) != 1:
            return []
        ((name, refs),) = groups
        cards = self._scene.game.cards
        changes = Changes(self._scene, self._reads, (), ())

        def legal(group: tuple[Ref, ...], position: Position) -> bool:
            changed = replace(form, arguments={**form.arguments, name: group})
            return self._reply(position, replace(self._move, forms=(changed,))) == YES

        def fitting(group: tuple[Ref, ...]) -> str:
            more = self._with_one_more(name)
            kinds = [kind for kind, at in more if legal((*group, Ref("", kind=kind)), at)]
            return changes.any_of(kinds) if kinds else ""

        fewer = {cards[r.kind - 1].name: refs[:n] + refs[n + 1 :] for n, r in enumerate(refs)}
        ways = [
            f"{card} is left out" for card, rest in fewer.items() if legal(rest, self._position)
        ]
        ways += [f"{added} is added" for added in [fitting(refs)] if added]
        swaps = ((card, fitting(rest)) for card, rest in fewer.items())
        return ways or next(([f"{card} gives way to {new}"] for card, new in swaps if new), [])

    def _with_one_more(self, name: str) -> Iterator[tuple[int, Position]]:
        game, form, position = self._scene.game, self._move.forms[0], self._position
        parameter = next(p for p in game.signatures[form.entry.name].parameters if p.name == name)
        zone = game.zones[parameter.zones[0]]
        actor = position[self._scene.desk.turn] if form.actor is None else form.actor
        first = zone.array.offset + (actor if zone.holder.form == "player" else 0) * zone.size
        for card in game.cards if zone.form == "pile" else ():
            cell = first + card.kind - 1
            yield card.kind, with_cell(position, cell, position[cell] + 1)
