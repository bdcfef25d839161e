"""The pieces of work that a check hands to its workers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...grammar.core import Position, Role, Site
from ...grammar.errors import RulesError
from ...grammar.model import Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..search.faults.causes import Cause
from ..search.groups import SmallGame, carry_play, is_a_pool, small_games
from ..search.routes import Route
from ..search.settings import closed, settings_text
from ..simulate import play_games
from .counterexamples import Counterexample, keep_best
from .dead_cards import CardUse, CardWatcher
from .dead_rules import signs_of_life
from .exhaust import Exhaustion
from .prove import Answer
from .prove import prove as ask_solver
from .pursuit import confirmed, pursue, shortened
from .sampling import Sampling
from .survey import Survey, Surveyor
from .variant import Variant, is_small
from .witnesses import example_from, loses_cards

BLANKS = 2  # how many cards the solver may invent
_TINY, _TINY_CELLS = 400, 60_000  # the most positions in a first search, and their cells in all
_SAMPLING = 20_000, 50  # moves and positions, where the solver's position has cards of its own
_GAMES = 200  # random ones, by which findings are ranked
_UNCONFIRMED = "the solver's position does not show it"
_FAR_FETCHED = "the solver's position needs cards to have left the game, as none did in play"


@dataclass(frozen=True, slots=True)
class Visit:
    """Search a version to the end if it is small, and otherwise sample `moves` of it."""

    options: Options
    seed: int
    moves: int
    positions: int  # the most in a long search; 0 for no search at all
    share: tuple[int, int] = (0, 1)  # this task takes one in so many of the groups of cards
    shown: Mapping[Cause, int] = field(default_factory=dict)  # already, by plays of these costs


@dataclass(frozen=True, slots=True)
class Prove:
    options: Options
    seed: int
    causes: tuple[Cause, ...]
    searched: frozenset[Cause]  # which no play within the model's bounds meets
    passed: frozenset[str] | None  # the bounds that play passes; None if it is known to pass none
    samples: tuple[Position, ...]
    work: int  # the solver's, for all the causes
    cards: CardUse


@dataclass(frozen=True, slots=True)
class Pursue:
    options: Options
    causes: tuple[
        tuple[Cause, Counterexample | None], ...
    ]  # each with the solver's position, if any
    seed: int
    moves: int  # for each


@dataclass(frozen=True, slots=True)
class Exhaust:
    options: Options
    causes: frozenset[Cause]
    positions: int


@dataclass(frozen=True, slots=True)
class Shorten:
    examples: tuple[Counterexample, ...]  # all under the same options
    seed: int


def play(book: Rulebook, task: Visit, budget: Budget) -> Survey:
    try:
        game = book.compile(task.options)
    except RulesError as bad:
        under = f" (with {settings_text(task.options)})"
        raise RulesError(*(replace(p, message=p.message + under) for p in bad.problems)) from None
    surveyor = Surveyor(Variant(game, budget, task.seed))
    survey = surveyor.survey
    budget.attempt(_survey, surveyor, task)  # what was found before it is broken off is kept
    survey.cut_short = budget.stopped is not None and not survey.within_limits
    return survey


def _survey(surveyor: Surveyor, task: Visit) -> None:
    game, budget, survey = surveyor.variant.game, surveyor.variant.budget, surveyor.survey
    if task.positions:
        Exhaustion(surveyor, min(_TINY, _TINY_CELLS // len(surveyor.variant.start))).run()
    if task.positions and is_small(game) and not survey.within_limits:
        Exhaustion(surveyor, task.positions).run()
    if task.moves and not survey.within_limits:
        _sample(surveyor, task)
    if not task.share[0] and game.printable is not None and not budget.spent():
        # Lowering leaves out what no listed card can bring about.
        blank = game.rulebook.compile(replace(task.options, blanks=BLANKS))
        printable = Surveyor(Variant(blank, budget, 0))
        survey.causes |= printable.survey.causes
        survey.mortal |= printable.survey.mortal
        survey.alive |= printable.survey.alive


def _sample(surveyor: Surveyor, task: Visit) -> None:
    """A large pool is played in small games, each of a few cards that could meet."""
    game, (first, step) = surveyor.variant.game, task.share
    games = small_games(game)
    for small in games:
        mine = replace(small, groups=small.groups[first::step])
        if small.options == game.options:
            Sampling(surveyor, task.shown).run(task.moves, mine.kinds(game))
        elif not surveyor.variant.budget.spent():
            _sample_small(surveyor, mine, task)


def _sample_small(surveyor: Surveyor, small: SmallGame, task: Visit) -> None:
    full, survey = surveyor.variant, surveyor.survey
    variant = Variant(full.game.rulebook.compile(small.options), full.budget, full.seed)
    there = Surveyor(variant)
    clean = {cause: 0 for cause, each in survey.examples.items() if each.clean}
    Sampling(there, {**task.shown, **clean}).run(task.moves, small.kinds(variant.game))
    survey.moves += there.survey.moves
    survey.ended |= there.survey.ended
    survey.alive |= there.survey.alive
    survey.cards.add(there.survey.cards)

    def carried(example: Counterexample) -> Counterexample | None:
        route = shortened(variant, example).route(variant.interpreter)
        made = carry_play(variant.game, full.game, route.start, route.steps, full.interpreter)
        found = made and confirmed(full, example.cause, Route(made[0], tuple(made[1])))
        return replace(found, shrunk=True) if found else None

    for cause, example in there.survey.examples.items():
        if not (cause in survey.examples and survey.examples[cause].clean) and (
            found := carried(example)
        ):
            keep_best(survey.examples, found)
    for text, passing in there.survey.limits.items():
        survey.limits[text] = survey.limits.get(text) or (passing and carried(passing))


def prove(
    book: Rulebook, task: Prove, budget: Budget
) -> tuple[dict[Cause, Answer], list[Counterexample], list[Options]]:
    """The solver's answers, its positions, and the versions in which it has some that are open."""
    variant = Variant(book.compile(task.options), budget, task.seed)
    answers = ask_solver(
        variant.game,
        variant.interpreter,
        budget,
        task.causes,
        signs=_signs(variant, task),
        samples=task.samples,
        unreachable=task.searched,
        passed=task.passed,
        work=task.work,
    )
    if task.options.open_settings:
        found = (each.witnesses for each in answers.values() if each.verdict == "may")
        versions = [closed(variant.game, each[0].position) for each in found if each]
        return {c: replace(each, witnesses=()) for c, each in answers.items()}, [], versions
    examples = []
    for cause, answer in answers.items():
        may, answers[cause] = answer.verdict == "may", replace(answer, witnesses=())
        if cause.kind == "dead" or not (may or cause.kind in ("conflict", "mismatch")):
            continue
        example = example_from(variant, cause, answer.witnesses, "possible" if may else "latent")
        if may and (example is None or _is_far_fetched(book, task, budget, example)):
            answers[cause] = Answer("unknown", reason=_FAR_FETCHED if example else _UNCONFIRMED)
        elif example is not None:
            examples.append(example)
    return answers, examples, []


def _signs(variant: Variant, task: Prove) -> dict[Cause, list[Site]]:
    """The sites of each fault, and those that show a rule or card at work."""
    signs = signs_of_life(variant)
    for site in variant.sites_of(Role.FAULT):
        signs.setdefault(variant.judge.causes[site].general, []).append(site)
    if cards := [cause for cause in task.causes if cause.kind == "dead" and not cause.rules]:
        watcher = CardWatcher(variant.game, variant.sites)
        signs |= {card: watcher.ways_in(task.cards.meant[card.subject]) for card in cards}
    return signs


def _is_far_fetched(book: Rulebook, task: Prove, budget: Budget, example: Counterexample) -> bool:
    variant, samples = Variant(book.compile(example.options), budget, task.seed), list(task.samples)
    if not samples and variant.game.cards:
        variant.fuzzer.run(_SAMPLING[0])
        samples = variant.fuzzer.samples(_SAMPLING[1])
    return bool(samples) and loses_cards(variant, example, samples)


def steer(book: Rulebook, task: Pursue, budget: Budget) -> list[Counterexample]:
    variant = Variant(book.compile(task.options), budget, task.seed)
    # Unguided play of a whole pool would add nothing to that of its small games.
    causes = (each for each in task.causes if each[1] or not is_a_pool(variant.game))
    found = (pursue(variant, cause, guide, task.moves) for cause, guide in causes)
    return [example for example in found if example is not None]


def exhaust(book: Rulebook, task: Exhaust, budget: Budget) -> Survey | None:
    try:
        game = book.compile(task.options)
    except RulesError:  # the scope is not for these settings or readings
        return None
    surveyor = Surveyor(Variant(game, budget, 0))
    Exhaustion(surveyor, task.positions, task.causes.__contains__).run()
    return surveyor.survey


def rates(book: Rulebook, task: Visit, budget: Budget) -> dict[Cause, float]:
    """The share of random games that meet each cause."""
    variant = Variant(book.compile(task.options), budget, task.seed)
    counts = play_games(
        variant.game, variant.start, _GAMES, task.seed, budget, None, task.moves, False
    )
    return {cause: round(met / counts.games, 3) for cause, met in counts.causes.items()}


def shorten(book: Rulebook, task: Shorten, budget: Budget) -> list[Counterexample]:
    variant = Variant(book.compile(task.examples[0].options), budget, task.seed)
    return [shortened(variant, example) for example in task.examples]
