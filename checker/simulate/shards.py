"""Playing a run of games natively. The interpreter confirms what they meet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ...grammar.core import Position, Role, Site
from ...grammar.model import Game, Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..search.faults import Cause, Judge, cause_of
from ..search.faults.causes import TODO
from .counts import Counts

# Native code sees that a fork's other side ended otherwise, but it may have had the same odds.
_AGREEING = 3  # verdicts of the interpreter on a site, after which it is believed if they agree
_MOST_VERDICTS = 15  # after which the more common one is
_PATHS = 200  # of each side, for one verdict

_CUTS = (Role.CASCADE, Role.LIMIT)
_AT_WORK = (Role.APPLIED, Role.BEGIN, Role.NEED)


Verdicts = Mapping[int, tuple[bool, ...]]  # by site


@dataclass(frozen=True, slots=True)
class Shard:
    options: Options
    start: Position
    seed: int
    first: int
    end: int
    longest: int
    judged: bool
    verdicts: Verdicts  # so far


def play_shard(book: Rulebook, shard: Shard, budget: Budget) -> tuple[Counts, Verdicts]:
    from ..engine.native.playing.simulating import NativeGames

    game = book.compile(shard.options)
    confirmer = _Confirmer(game, budget, shard)
    subjects = {site: about for site in game.program.sites if (about := _subject(game, site))}
    native = NativeGames(game, shard.start, subjects, confirmer.confirm, budget)
    played = native.play(shard.seed, shard.first, shard.end, shard.longest)
    counts = Counts(played.games, played.moves, played.results, played.results_apart, played.apart)
    counts.lengths, counts.chosen, counts.dealt = played.lengths, played.chosen, played.dealt
    phases = game.variable("phase").type.values
    counts.causes.update({Cause("stuck", phases[n]): games for n, games in played.stuck.items()})
    for subject, games in played.subjects.items():
        if isinstance(subject, str):
            counts.rules[subject] = games
        elif isinstance(subject, Site):
            counts.causes[confirmer.endless[subject]] += games
        elif isinstance(subject, Cause) and subject.kind != TODO:
            counts.causes[subject] = games
    return counts, confirmer.verdicts


def counted_rules(game: Game) -> list[str]:
    """The rules and actions whose coming into play can be seen."""
    subjects = {_subject(game, site) for site in game.program.sites}
    return [name for name in game.rules if name in subjects]


def _subject(game: Game, site: Site) -> str | Cause | Site | None:
    """What passing the site counts for: a rule, a cause, or a cut that may prove endless."""
    if site.role in (Role.FAULT, Role.READING):
        return cause_of(site)
    if site.role in _CUTS:
        return site
    name = site.subject if site.role is Role.RAISED else next(iter(site.rules), "")
    rule = game.rules.get(name)
    if rule is None or rule.builtin:
        return None
    if rule.kind == "action":
        return name if site.role is Role.RAISED else None
    return name if site.role in _AT_WORK and rule.kind in ("rule", "reading", "phrase") else None


class _Confirmer:
    def __init__(self, game: Game, budget: Budget, shard: Shard) -> None:
        self.endless: dict[Site, Cause] = {}
        self._judge = Judge(game, Interpreter(game.program))
        self._entries, self._budget = game.program.entries, budget
        self._judged, self.verdicts = shard.judged, dict(shard.verdicts)

    def confirm(
        self, site: Site, before: Position, entry: int, choices: tuple[int, ...]
    ) -> tuple[bool, bool | None]:
        """Whether the move shows a finding at the site, and what to believe from now on."""
        if not self._judged and site.role not in _CUTS:
            return True, True
        said = self.verdicts.get(site.id, ())
        settled = len(said) >= (_AGREEING if len(set(said)) == 1 else _MOST_VERDICTS)
        usual = 2 * sum(said) > len(said)
        unnamed = usual and site.role in _CUTS and site not in self.endless
        if settled and not unnamed:
            return usual, usual
        shown = bool(self._budget.attempt(self._shows, site, before, entry, choices))
        self.verdicts[site.id] = (*said, shown)
        return shown, None

    def _shows(self, site: Site, before: Position, entry: int, choices: tuple[int, ...]) -> bool:
        judge = self._judge
        step = judge.interpreter.replay(before, self._entries[entry], choices)
        if site is step.cut:
            for sighting in judge.sightings(before, step, lambda cause: cause.kind == "endless"):
                self.endless[site] = sighting.cause
                return True
            return False
        judge.undecided.clear()
        return bool(judge.shows(cause_of(site), before, step, _PATHS) or judge.undecided)
