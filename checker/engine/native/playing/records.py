"""The state that compiled play works on."""

from __future__ import annotations

from typing import NamedTuple

from ..memory import Bytes, Ints, Record, Words, words_in
from ..records import Board

# How a path ended.
MOVED = 0
CUT = 1
REFUSED = 2  # by a need
OFFERED = 3  # it is a legal move, and only the offer was to be run
NO_OPTION = 4
GIVEN_UP = 5  # it had more choices than there is room for, or time ran out

# The traits of a site.
ARGUMENT = 1
PLAYER = 2
CHANCE = 4
REFEREE = 8
FORK = 16
CARD = 32  # its options are cards
GROUP = 64  # its option is how many of one card are taken
FAULT = 128
FORKS = 256  # a fault or reading that matters only if its other side ends differently
READING = 512
VARIED = 1024  # several ways to pass it are kept
LAST = 2048  # it ends an offer, so each of its options is a move

# The cost of a play: of each move, and of what it has to get past.
MOVE_COST = 8  # a reading other than the first costs 1
GUESS_COST = 12 * MOVE_COST
SKIP_COST = 2**24

# What a feature is. The first ones are reported, and have their names in `FOUND`.
FOUND = ("mark", "fork", "cut", "refused", "named", "stuck", "circling", "win", "signature", "goal")
MARKED, FORKED, WAS_CUT, WAS_REFUSED, NAMED, STUCK, CIRCLING, WON, SIGNATURE, GOAL = range(10)
NEAR, PAIR, VALUE = range(10, 13)

KIND_MASK = 2**20 - 1
MOST_OPTIONS = 2**21
MOST_PICKS = 2**15
LONGEST_PLAY = 2**12
MOST_FEATURES = 2**18
LOG_WORDS = 2**25
LOG_MARGIN = 2**21  # more than the longest move takes
RECENT_BITS = 14


class Want(NamedTuple):
    """What so many `cells` from `first` on should come to: their sum if `kind` is 0, and otherwise
    how many of them hold that kind, or with -1 any."""

    first: int
    cells: int
    kind: int
    low: int
    high: int
    span: int  # how far off usual play is


WANT_WORDS = len(Want._fields)
RUNGS, RUNG_WAYS = 512, 8


class Option(Record):
    number: int
    weight: int
    gist: int  # what it shows, but for a card's slot. A card's kind is in the bits of KIND_MASK
    place: int  # of a card


class Pick(Option):
    site: int
    who: int
    ways: int  # how many options there were


class Suspect(Record):
    """A mark with the trait FORKS. Its forks are among the picks `first` to `last`."""

    site: int
    first: int
    last: int


class Move(Record):
    """A path in the log, which its picks and then its suspects follow.

    A play starts at a root: a move with no parent, which the cells of a position follow.
    """

    parent: int
    entry: int
    length: int  # of the play so far
    cost: int
    clock: int  # the phase and the turn before it
    ending: int
    outcome: int  # a hash of how it ended
    kind: int  # of the last card that it names
    wanted: int  # it may be the move that is being looked for
    picks: int
    suspects: int


class Feature(Record):
    """Something that play has shown, with the cheapest play to show it."""

    key: int
    what: int
    site: int
    kind: int
    move: int
    cost: int
    hits: int
    tries: int  # playouts that went on from it
    listed: int  # it is among the `changed`


OPTION_WORDS, PICK_WORDS, SUSPECT_WORDS = words_in(Option), words_in(Pick), words_in(Suspect)
MOVE_WORDS, FEATURE_WORDS = words_in(Move), words_in(Feature)


class Player(Board):
    """All that one thread needs to play."""

    phase_cell: int
    won_cell: int  # the first seat's
    is_action: Bytes  # by entry
    traits: Words  # by site
    costs: Words  # by site
    reading_cells: Words  # by site
    seed: int
    paths: int  # run so far
    # The choices of the path. Choice d has the options `cursors[d]` to `ends[d + 1]` left.
    picker: int  # a function of the player and d, which gives one of those or -1
    options: Words
    top: int
    cursors: Words
    ends: Words
    picks: Words
    fixed: int  # the picks before this one have no other options
    known: int
    depth: int
    # What the path has come to.
    offer_only: int
    ending: int
    ended_at: int
    serial: int
    stamps: Words  # by site: the `serial` of the last path to pass it
    first_depths: Words  # by site
    last_depths: Words
    passed: Words
    passed_count: int
    labels: int  # a hash of the labels of the cards that were chosen
    # The log of moves, and following one of them again.
    moves: Words
    moves_end: int
    follower: int  # the picker that does so
    model: int
    used: Words  # by pick of the model: the `serial` of the path that followed it
    varied: int  # the pick that is to go otherwise, by `turn` options
    turn: int
    # Re-dealing. A card that is owed takes the place of one that is not needed.
    redeal: int  # how often, out of 256
    needed: Bytes  # by kind
    owed: Words  # options
    owed_count: int


class Fuzzing(Player):
    steerer: int
    kinds: int
    labelled: int
    condition: int  # the entry that tests it after each move, or 0
    # What is being looked for: a move of a wanted entry that passes a wanted site.
    goal: int  # a number of its own, or 0 for none
    any_site: int
    wanted_entries: Bytes
    wanted_sites: Bytes
    longest: int
    wants: Words  # each with its `span` as the weight of one unit
    want_count: int
    ladder: Words  # by how far it is from the wants, and then by way: a move, and its habit
    lowest_rung: int
    nearest_rung: int  # the lowest that there has been
    foothold: Words  # where on the ladder the playout began
    distance: int  # before the move
    helpers: Words  # the kinds of card whose moves have brought it nearer
    helper_count: int
    has_helped: Bytes
    # Coverage.
    features: Words
    feature_count: int
    index: Ints  # by hash: 1 + a feature's number
    pools: Words  # features to go on from: those of rules, and from MOST_FEATURES on, of cards
    pool_ends: Words
    pool_starts: Words
    changed: Words  # the reported features that have a new play
    changed_count: int
    signatures: Words  # by hash, those met lately
    nearest: Words  # by comparison and side: 1 + the least distance so far, or 0
    nearer: Words
    nearer_count: int
    ended: int  # some play has come to the end of the game
    kept_end: int  # the log is needed up to here
    # Positions of earlier moves, by hash: the move, and then the cells.
    snapshots: Words
    snapshot_count: int
    chain: Words
    script: Words  # moves to imitate
    # The run.
    until: int
    roots: Words
    root_count: int
    favour: Words
    favour_count: int
    passes: Words  # by entry: above 0 if it mostly ends a phase
    # The playout and its habits.
    at: int  # the last move made
    habit: int  # the seed of its likings
    favoured: Words  # by kind: the `habit` that favours it
    luck: int  # how often chance deals a favoured card, out of 256
    greed: int  # how often a card joins a group, out of 256
    noise: int
    tries: int
    busy: int  # it does all that it can before it ends a phase
    idle_seat: int
    bold: int  # it gets past faults even where it need not
    strict: int  # it avoids moves that lead away from the wants, but for those of favoured cards
    shunning: int  # how many of the entries it takes only if it must, out of 256
    sparing: int  # how many of the entries take only favoured cards, out of 256
    picky: int
    position_hash: int
    visited: Words
    repeats: int
    any_move: int
    any_cut: int
    refusals: int  # a hash of the set of needs that refused this turn
    ranks: Words  # by entry


class Simulating(Player):
    lister: int
    roller: int
    judge: int  # a function of Python's, of a move and a site: whether it shows a finding there
    verdicts: Bytes  # by site
    always_legal: Bytes  # by entry
    start: Words
    first_seed: int
    game: int  # the number of the one being played
    last_game: int
    longest: int
    # One of the legal moves so far, each as likely as the next; and one of the entry being listed.
    chosen_entry: int
    chosen: Words  # how many picks, and then those
    candidate: Words
    too_wide: int
    # A tally counts the games in which something happened.
    tally_of: Words  # by site, or 0
    first_named_tally: int
    first_dealt_tally: int
    first_stuck_tally: int
    tallies: Words
    tally_stamps: Words  # by tally: 1 + the last game that it counted
    pending: Words  # the tallies of this game
    pending_count: int
    trouble: int  # why this game counts apart
    troubles: Words
    results: Words  # the wins of each seat and the draws; then those of games that count apart
    lengths: Words  # of the games that were won or drawn, in actions
    made: int  # moves in all


# Why a game counts apart. The first that it meets is the reason.
TROUBLES = ("", "fault", "referee", "cut", "stuck", "given_up")
MET_FAULT, MET_REFEREE, MET_CUT, GOT_STUCK, GAVE_UP = range(1, 6)

# What the judge has said of a site so far.
ASK, ALWAYS, NEVER = range(3)
