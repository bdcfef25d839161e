"""The state that the compiled loops work on. A key is a packed position of `width` words."""

from __future__ import annotations

from .memory import Bytes, Ints, Record, Words

# Why `expand` returned.
DONE = 0
FULL = 1  # the batch or the list of sightings needs emptying
TIRED = 2  # out of fuel
WANTS_BITS = 3  # a cell took a value that keys cannot hold yet
TOO_DEEP = 4  # a path had more options open than there is room for
FRUITLESS = 5  # too many paths of one entry gave no move
ABANDONED = 6

MOST_OPTIONS = 2**22
MOST_REMEMBERED = 2**12 - 1  # moves of one entry from one position
DELTA_WORDS = 2**22
KNOWN_DELTA_BITS = 14
PLANNED = 256  # words
RECENT_BITS = 14
CONTEXTS = 2**10
LOOK_AHEAD = 32  # how many probes of the table are under way at once
SIGHTING_WORDS = 4

MIX = 0x9E3779B97F4A7C15
REMIX = 0xD6E8FEB86659FD93


class PositionSet(Record):
    """Every position met. A slot holds a position's number plus 1, under spare bits of its hash."""

    width: int
    count: int
    stop_at: int
    bits: int
    slots: Ints
    keys: Words
    parents: Ints
    recent: Words  # by hash, keys met lately
    fresh: Words  # the moves of a batch that may lead somewhere new: hash and place
    fresh_count: int
    cursor: int
    moves: int
    keeps_edges: int
    degrees: Ints
    targets: Ints


class Board(Record):
    """A compiled game, a position of it, and what the path being run has done to that."""

    halted: int  # the path was refused or cut; compiled rules expect this field first
    abandoned: int  # another thread sets this and `halted` to end a move that takes too long
    run: int
    enabled: int
    entries: int
    seats: int
    size: int  # cells of a position; scratch follows them
    turn_cell: int
    over_cell: int
    low: Words
    high: Words
    runs: Words  # each run of slots: where its cells are in `run_cells`, slots, columns, ordered
    run_count: int
    run_cells: Words  # a run's empty slot, and then the cell numbers of each slot
    first_run: Words  # cell -> where its runs start in `cell_runs`
    cell_runs: Words
    base: Words  # before the path
    cells: Words
    seen: Bytes  # by cell: the path read it
    dirty: Bytes
    log: Words
    logged: int
    untidy: Bytes

    def abandon(self) -> None:
        self.abandoned = self.halted = 1


class Machine(Board):
    """All that one thread needs to expand positions."""

    follow: int  # these two of `paths`, which is compiled apart
    unpack: int
    probes: int  # 1 if the first entry is no move, and only tests what is to be found
    most_fruitless: int
    barred: Bytes  # by site
    # The layout of keys.
    width: int
    places: Ints  # cell * 64 + bit of its value -> 1 + bit of the key, or 0
    bit_cells: Words
    bit_values: Words
    used: Words  # a key with every bit that has a meaning
    context_mask: Words
    # The task: positions `next` to `end`. `plan` has two words for each group to run soon.
    keys: Words
    flags: Bytes
    next: int
    end: int
    unplanned: int
    plan: Words
    planned: int
    step: int
    resuming: int
    fuel: int
    batch: Words  # a key and its parent's number for each move
    filled: int
    room: int
    sightings: Words  # site, entry, position, way
    sighted: int
    sighting_room: int
    sated: Bytes  # by site: no more sightings are wanted
    wanted_cell: int
    wanted_bits: int
    loaded: Words  # the key that `base` was unpacked from
    # The choices of the path. Choice d has the options `cursors[d]` to `ends[d + 1]` left.
    options: Words
    top: int
    cursors: Words
    ends: Words
    depth: int
    known: int
    # What the entry's paths have come to.
    following: int
    taken: int  # the path counts as a move
    fruitless: int
    outcome: int
    path_hash: int
    way: int
    serial: int
    stamps: Words  # by site: the `serial` of the last entry to pass it
    passed: Words
    passed_count: int
    # Remembered moves. A group is an entry on one seat's turn.
    contexts: Words
    context_count: int
    masks: Words
    epoch: int
    memo: Words
    memo_bits: int
    most_memo_bits: int
    memo_count: int
    deltas: Words
    delta_count: int
    known_deltas: Ints  # by hash, where a list of deltas may start
