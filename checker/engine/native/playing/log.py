"""The log of moves: writing a path down, and following it again as nearly as can be. Compiled."""

from __future__ import annotations

from ..board import undo
from ..subset import copy, inline
from .chance import happens, mix
from .choices import begin, named_kind, option_at, pick_at, retrying, run_path
from .records import (
    ARGUMENT,
    CARD,
    CHANCE,
    CUT,
    FORK,
    FORKS,
    GROUP,
    KIND_MASK,
    MOVE_COST,
    MOVE_WORDS,
    MOVED,
    NO_OPTION,
    OPTION_WORDS,
    PICK_WORDS,
    PLAYER,
    READING,
    REFEREE,
    REFUSED,
    SUSPECT_WORDS,
    Move,
    Option,
    Pick,
    Player,
    Suspect,
)

_DECISION = PLAYER | CHANCE | REFEREE
_MOST_VARIATIONS = 8


@inline
def move_at(p: Player, at: int) -> Move:
    return Move.over(p.moves.at(at))


@inline
def pick_of(p: Player, at: int, number: int) -> Pick:
    return Pick.over(p.moves.at(at + MOVE_WORDS + number * PICK_WORDS))


@inline
def suspect_of(p: Player, at: int, number: int) -> Suspect:
    first = at + MOVE_WORDS + move_at(p, at).picks * PICK_WORDS
    return Suspect.over(p.moves.at(first + number * SUSPECT_WORDS))


@inline
def end_of(p: Player, at: int) -> int:
    move = move_at(p, at)
    return at + MOVE_WORDS + move.picks * PICK_WORDS + move.suspects * SUSPECT_WORDS


def change(p: Player) -> int:
    """What the path adds to a hash of the position."""
    total = 0
    for n in range(p.logged):
        cell = p.log[n]
        if cell < p.size:
            total += mix((cell << 32) + p.cells[cell]) - mix((cell << 32) + p.base[cell])
    return total


def outcome(p: Player) -> int:
    """A hash of where the path led, and of who had what to decide on the way."""
    if p.ending == REFUSED or p.ending == NO_OPTION:
        return REFUSED
    if p.ending == CUT:  # nothing is known of two sides that are both cut
        return CUT
    total = change(p) if p.ending == MOVED else p.ending
    for depth in range(p.depth):
        pick = pick_at(p, depth)
        role = p.traits[pick.site] & _DECISION
        if role and pick.ways > 1:
            total += mix((pick.ways << 32) + (pick.who << 8) + role)
    return total


def write_down(p: Player, entry: int, parent: int) -> int:
    """Puts the path just past the end of the log, which it leaves where it is."""
    at = p.moves_end
    move = move_at(p, at)
    move.parent = parent
    move.entry = entry
    move.length = move_at(p, parent).length + 1
    move.cost = move_at(p, parent).cost + MOVE_COST
    move.clock = p.base[p.phase_cell] << 16 | p.base[p.turn_cell] & 0xFFFF
    move.ending = p.ending
    move.outcome = outcome(p)
    move.picks = p.depth
    copy(p.moves.at(at + MOVE_WORDS), p.picks, p.depth * PICK_WORDS)
    move.kind = 0
    for depth in range(p.depth):
        kind = named_kind(p, pick_at(p, depth))
        if kind and p.traits[pick_at(p, depth).site] & ARGUMENT:
            move.kind = kind
    move.suspects = 0
    for n in range(p.passed_count):
        site = p.passed[n]
        move.cost += p.costs[site]
        if p.traits[site] & FORKS:
            suspect = suspect_of(p, at, move.suspects)
            suspect.site = site
            suspect.first = p.first_depths[site]
            suspect.last = p.last_depths[site]
            move.suspects += 1
    return at


def repeat(p: Player, at: int) -> None:
    """Runs the move again, from the position that it was made in."""
    move = move_at(p, at)
    copy(p.picks, p.moves.at(at + MOVE_WORDS), move.picks * PICK_WORDS)
    begin(p, p.follower, move.picks)
    run_path(p, move.entry)


def imitate(p: Player, entry: int, model: int) -> None:
    """Runs the entry with the model's choices, wherever they are on offer."""
    p.model = model
    begin(p, p.follower, 0)
    run_path(p, entry)


def follow(p: Player, depth: int) -> int:
    """The picker of `imitate`."""
    if retrying(p, depth):
        return -1
    first = p.cursors[depth]
    traits = p.traits[pick_at(p, depth).site]
    at = _as_before(p, depth)
    if traits & CHANCE and traits & CARD and p.redeal:
        return _redeal(p, first, at)
    if at < 0 and traits & (ARGUMENT | CARD | GROUP) == ARGUMENT | CARD:
        return -1
    at = max(at, first)
    if depth == p.varied:
        at += p.turn
        return at if at < p.top else max(first, at - (p.top - first))
    return at


def _as_before(p: Player, depth: int) -> int:
    site = pick_at(p, depth).site
    for number in range(move_at(p, p.model).picks):
        before = pick_of(p, p.model, number)
        if before.site == site and p.used[number] != p.serial:
            at = alike(p, p.cursors[depth], before)
            if at >= 0:
                if depth != p.varied:  # one that was put off may still come
                    p.used[number] = p.serial
                return at
    return -1


def alike(p: Player, first: int, model: Option) -> int:
    """The option that shows what the model does, in the same slot if possible; or -1."""
    found = -1
    for at in range(first, p.top):
        option = option_at(p, at)
        if option.gist == model.gist:
            if option.place == model.place:
                return at
            if found < 0:
                found = at
    return found


def _redeal(p: Player, first: int, usual: int) -> int:
    if usual >= 0 and p.needed[option_at(p, usual).gist & KIND_MASK]:
        return usual
    for n in range(p.owed_count):
        owed = Option.over(p.owed.at(n * OPTION_WORDS))
        at = alike(p, first, owed)
        if at >= 0 and option_at(p, at).place == owed.place and happens(p, p.redeal):
            owed.gist = -1
            return at
    if usual >= 0:
        return usual
    for at in range(first, p.top):
        if not p.needed[option_at(p, at).gist & KIND_MASK]:
            return at
    return first


def ends_otherwise(p: Player, at: int) -> int:
    imitate(p, move_at(p, at).entry, at)
    differs = outcome(p) != move_at(p, at).outcome
    undo(p)
    return differs & 1 - p.abandoned


def matters(p: Player, at: int, suspect: Suspect) -> int:
    """Whether the move, which is undone, ends otherwise on another side of the suspect's fork."""
    found = 0
    if p.traits[suspect.site] & READING:
        cell = p.reading_cells[suspect.site]
        own = p.base[cell]
        for reading in range(p.low[cell], p.high[cell] + 1):
            if reading != own and not found:
                p.base[cell] = reading
                p.cells[cell] = reading
                found = ends_otherwise(p, at)
        p.base[cell] = own
        p.cells[cell] = own
        return found
    left = _MOST_VARIATIONS
    for depth in range(suspect.first, min(suspect.last + 1, move_at(p, at).picks)):
        pick = pick_of(p, at, depth)
        if p.traits[pick.site] & FORK:
            for turn in range(1, pick.ways):
                if left and not found:
                    left -= 1
                    p.varied = depth
                    p.turn = turn
                    found = ends_otherwise(p, at)
    p.varied = -1
    return found
