"""How far a check went: what it covered, and how play passes the bounds of the model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from ..engine.budget import Budget
from ..explain import Narrator, listed
from ..search.faults.causes import NO_END
from ..search.settings import values_text, values_used
from .knowledge import Knowledge
from .results import Obligation, PassedBound
from .variant import Variant

_RUNS = 4  # of like moves, up to which a play is told in full


def bounds_passed(known: Knowledge) -> list[PassedBound]:
    """Each with a short play."""
    names = {text: name for each in known.surveys.values() for text, name in each.bounds.items()}
    found = []
    for cause, example in sorted(known.passing.items()):
        bound = names.get(cause.subject, cause.subject)
        variant = Variant(known.game.rulebook.compile(example.options), Budget(), 0)
        notation, route = variant.notation, example.route(variant.interpreter)
        moves = tuple(Narrator(notation).play(route.start, route.steps))
        found.append(PassedBound(bound, notation.write_play(route.start, route.steps), moves))
    return found


def _passing(passed: PassedBound) -> str:
    moves = [move.partition(";")[0] for move, _ in passed.moves]
    runs = [(move, len(list(alike))) for move, alike in groupby(moves)]
    if len(runs) <= _RUNS:
        how = ", then ".join(move + f" ({times} times)" * (times > 1) for move, times in runs)
    else:
        usual, times = Counter(moves).most_common(1)[0]
        how = f"{len(moves):,} moves" + f" ({usual} {times} times)" * (times > _RUNS)
        how += f", and in the last {moves[-1]}"
    return f"Limits of the model cut some moves: {passed.bound}. Play passes that so: {how}."


def extent_of(
    known: Knowledge, passed: Iterable[PassedBound], checked: Iterable[Obligation]
) -> list[str]:
    """What was covered, as sentences."""
    game, surveys = known.game, list(known.surveys.values())
    notes = []
    played = [options for options in known.versions if not options.open_settings]
    used = {name: values_used(game, name, played) for name in game.settings}
    if ranges := [f"{name} {values_text(each)}" for name, each in used.items() if each[1:]]:
        every = known.every_version and played == known.versions
        how = "every combination of" if every else f"{len(played)} combinations of"
        rest = " The solver was asked about the rest." * (played != known.versions)
        notes.append(f"Settings: {how} {listed(ranges)}.{rest}")
    if narrowed := sum(bool(each.limits) for each in checked):
        notes.append(
            f"Ruled out only for some settings, cards or scopes: {narrowed} of those above."
        )
    if known.untold:
        ids = listed(each.cause.id for each in known.untold)
        notes.append(f"Also met, in plays that there was no time to shorten and write: {ids}.")
    if free := sum(not each.assumed for each in game.ambiguities.values()):
        notes.append(
            f"Readings: all those of {free} {'ambiguity' if free == 1 else 'ambiguities'}."
        )
    if game.printable is not None:
        notes.append("Cards: those listed, and any two more that `cards may` allows.")
    if surveys and not any(NO_END in survey.causes for survey in surveys):
        notes.append("No rule ends the game.")
    if known.never_ended() and not known.shown(NO_END):
        notes.append("No sampled play came to the end of the game, so it may have none.")
    if whole := [survey for survey in surveys if survey.complete]:
        part = "" if len(whole) == len(known.versions) else f" for {len(whole)} of the settings"
        notes.append(f"Searched to the end{part}: {sum(s.positions for s in whole):,} positions.")
    if bounded := [s for s in surveys if s.within_limits and not s.complete]:
        notes.append(
            f"Searched up to the model's limits: {sum(s.positions for s in bounded):,} positions."
        )
    if moves := sum(survey.moves for survey in surveys if not survey.within_limits):
        notes.append(f"Sampled: {moves:,} moves of guided play.")
    for scope in known.scopes:
        how = "cut by a limit" if scope.within_limits else "too large to search to the end"
        how = f"searched to the end, {scope.positions:,} positions" if scope.complete else how
        notes.append(f"Scope `{scope.options.scope}`: {how}.")
    notes += map(_passing, passed)
    if doubtful := [c.subject for c in known.maybe_dead() if c not in known.dead()]:
        names = listed(f"`{name}`" for name in doubtful)
        notes.append(f"Neither seen at work nor proved dead: {names}.")
    return notes
