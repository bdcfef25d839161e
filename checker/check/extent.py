"""How far a check went: what it covered, and how play passes the bounds of the model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from ..engine.budget import Budget
from ..explain import Narrator, listed
from ..search.faults.causes import NO_END
from .docket import Docket
from .leads import Lead
from .results import PassedBound
from .table import Table

_RUNS = 4  # of like moves, up to which a play is told in full


def bounds_passed(docket: Docket) -> list[PassedBound]:
    """Each with the shortest play, under the game's own settings if they allow one."""
    leads: dict[str, Lead] = {}
    for survey in docket.surveys.values():
        for text, lead in sorted(survey.limits.items()):
            if lead is not None:
                leads.setdefault(survey.bounds[text], lead)
    found = []
    for bound, lead in leads.items():
        table = Table(docket.game.rulebook.compile(lead.options), Budget(), 0)
        notation, route = table.notation, lead.route(table.interpreter)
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


def extent_of(docket: Docket, passed: Iterable[PassedBound]) -> list[str]:
    """What was covered, as sentences."""
    game, surveys = docket.game, list(docket.surveys.values())
    notes = []
    varied = [name for name in game.settings if len(_values(docket, name)) > 1]
    if varied:
        ranges = listed(f"{name} {_span(_values(docket, name))}" for name in varied)
        how = (
            "every combination of"
            if docket.every_version
            else f"{len(docket.versions)} combinations of"
        )
        notes.append(f"Settings: {how} {ranges}.")
    if free := sum(not each.assumed for each in game.ambiguities.values()):
        notes.append(
            f"Readings: all those of {free} {'ambiguity' if free == 1 else 'ambiguities'}."
        )
    if game.printable is not None:
        notes.append("Cards: those listed, and any two more that `cards may` allows.")
    if surveys and not any(NO_END in survey.causes for survey in surveys):
        notes.append("No rule ends the game.")
    if whole := [survey for survey in surveys if survey.complete]:
        part = "" if len(whole) == len(docket.versions) else f" for {len(whole)} of the settings"
        notes.append(f"Searched to the end{part}: {sum(s.positions for s in whole):,} positions.")
    if bounded := [s for s in surveys if s.within_limits and not s.complete]:
        notes.append(
            f"Searched up to the model's limits: {sum(s.positions for s in bounded):,} positions."
        )
    if moves := sum(survey.moves for survey in surveys if not survey.within_limits):
        notes.append(f"Sampled: {moves:,} moves of guided play.")
    for scope in docket.scopes:
        how = "cut by a limit" if scope.within_limits else "too large to search to the end"
        how = f"searched to the end, {scope.positions:,} positions" if scope.complete else how
        notes.append(f"Scope `{scope.options.scope}`: {how}.")
    notes += map(_passing, passed)
    if doubtful := [c.subject for c in docket.maybe_dead() if c not in docket.dead()]:
        names = listed(f"`{name}`" for name in doubtful)
        notes.append(f"Neither seen at work nor proved dead: {names}.")
    return notes


def _values(docket: Docket, name: str) -> list[int | str]:
    setting = docket.game.settings[name]
    used = {dict(options.settings).get(name, setting.value) for options in docket.versions}
    return [choice for choice in setting.choices if choice in used]


def _span(values: Iterable[int | str]) -> str:
    first, *_, last = listed_values = list(values)
    if isinstance(first, int) and listed_values == list(range(first, first + len(listed_values))):
        return f"{first} to {last}"
    return listed(map(str, listed_values), "or")
