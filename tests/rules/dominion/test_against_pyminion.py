"""Random games of ours, played again move by move in pyminion, an engine written elsewhere.

Our game is played first. The events in its trace script pyminion's decisions, and the cards that
it drew script pyminion's shuffles. Run as a program, this prints the tally for any number of games.
"""

import functools
import random
import sys
from collections import Counter, defaultdict, deque
from contextlib import ExitStack
from unittest import mock

import pytest
from pyminion.core import CardType, Deck
from pyminion.expansions import base
from pyminion.game import Game
from pyminion.player import Player

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.explain import Words
from rulelawyer.grammar.core import Call, Role
from rulelawyer.grammar.errors import NOWHERE

BASIC = [base.copper, base.silver, base.gold, base.estate, base.duchy, base.province, base.curse]
CARDS = {card.name: card for card in [*BASIC, *base.base_set]}
ZONES = {"hand": "hand", "deck": "deck", "discard": "discard_pile", "play": "playmat"}
LONGEST = 3000  # moves; players who have trashed all their money may never finish

# Where pyminion departs from the printed cards.
GARDENS = "Gardens has a pile of 10, not that of a Victory card"
DECLINED = "Throne Room cannot be declined"
NOTHING_TO_TRASH = "Remodel fails with an empty hand"
MERCHANT = "a Merchant that is played twice pays once"
WITCH = "the last Curses go out by seat, not from the attacker's left"
BANDIT = "Bandit's victim has no choice of Treasure"
LIBRARY = "Library loses the cards set aside when the deck runs out"


@functools.cache
def dominion(players):
    game = game_of(rulelawyer.load("dominion", settings={"players": players}))
    return game, Interpreter(game.program), Words(game)


def our_game(players, rng):
    """Each move with the position before it, the other moves on offer, and its trace."""
    game, interpreter, _ = dominion(players)
    position, over, moves = interpreter.start(), game.variable("over").array.offset, []

    def choose(choice):
        if choice.site.role is Role.CHANCE:
            return rng.choices(choice.options, [choice.weights[o] for o in choice.options])[0]
        return rng.choice(choice.options)

    def liking(offer):
        """Players who mostly play what they hold and buy dear cards meet more of the cards."""
        entry, card = offer
        if entry.name == "buy":
            return 1 + game.cards[card - 1].values["cost"] ** 2
        return 400 if card else 6

    while not position[over] and len(moves) < LONGEST:
        offers = list(offers_in(game, interpreter, position))
        entry, card = rng.choices(offers, [*map(liking, offers)])[0]

        def follow(choice, card=card):
            if choice.site.role is Role.ARGUMENT:
                return next(o for o in choice.options if choice.shows(o)[0] == card)
            return choose(choice)

        step = interpreter.run(position, entry, follow, trace=True)
        assert step.position is not None
        assert {site.fault for site in step.faults} <= {"leak", "unverifiable"}
        moves.append((position, offers, card, step))
        position = step.position
    return moves


def offers_in(game, interpreter, position):
    for entry in interpreter.entries(position):
        if entry.kind != "action" or not game.signatures[entry.name].parameters:
            yield entry, 0
            continue

        def one_way(choice):
            return choice.options if choice.site.role is Role.ARGUMENT else choice.options[:1]

        for step in interpreter.successors(position, entry, narrow=one_way):
            yield entry, step.picks[0].values[0]


def events(game, words, step):
    """(name, seat, card), with `taken` for each card that leaves a deck."""
    deck = game.zones["deck"].id
    for site, values, _ in step.notes:
        if site.role is Role.MOVED and values[1] == deck:
            yield "taken", values[2], game.cards[values[0] - 1].name
        elif site.role is Role.RAISED and site.subject in game.signatures:
            named = dict(zip(site.names, words.values(site, values), strict=False))
            seat = game.seats.index(named["p"]) if "p" in named else None
            yield site.subject, seat, named.get("c")
    for pick in step.picks:
        if pick.site.rules == ("escape_attack",):
            yield "escape", pick.who, words.values(pick.site, pick.values)[-1]


def unseen_draws(told):
    """For each seat, the cards that it took from the shuffled part of its deck."""
    draws, known = defaultdict(deque), Counter()
    for name, seat, card in (event for move in told for event in move):
        known[seat] += name == "put_on_deck"
        if name == "taken" and known[seat]:
            known[seat] -= 1
        elif name == "taken":
            draws[seat].append(card)
    return draws


class Script:
    """A pyminion `Decider` that answers as our trace did."""

    def __init__(self):
        self.departures = set()

    def load(self, told):
        self.plays, self.now = deque(), []
        self.escapes = [(seat, said) for name, seat, said in told if name == "escape"]
        for event in told:
            if event[0] == "carry_out":
                self.plays.append([event])
            elif self.plays:
                self.plays[-1].append(event)

    def begin_play(self):
        self.now, self.shown = self.plays.popleft(), {}

    def cards(self, event, player=None):
        seat = player and int(player.player_id)
        return [CARDS[c] for name, who, c in self.now if name == event and seat in (None, who)]

    def checked(self, event, valid_cards, player):
        picked = self.cards(event, player)
        assert not Counter(picked) - Counter(valid_cards), "a card that pyminion does not offer"
        return picked

    def discard_decision(self, valid_cards, player, **_):
        return self.checked("discard_card", valid_cards, player)

    def trash_decision(self, valid_cards, player, **_):
        return self.checked("trash_card", valid_cards, player)

    def gain_decision(self, valid_cards, player, **_):
        return self.checked("gain", valid_cards, player)

    def topdeck_decision(self, valid_cards, player, **_):
        return self.checked("put_on_deck", valid_cards, player)

    def multi_play_decision(self, valid_cards, **_):
        return next(iter(self.checked("put_in_play", valid_cards, None)), None)

    def binary_decision(self, card, player, relevant_cards=None, **_):
        seat = int(player.player_id)
        if card is base.moat:
            if not self.shown.get(seat):
                mine = next(each for each in self.escapes if each[0] == seat)
                self.escapes.remove(mine)
                self.shown[seat] = mine[1] == "yes"
            return self.shown[seat]
        if card is base.library:
            at = self.now.index(("taken", seat, relevant_cards[0].name))
            passed_over = self.now[at - 1][0] == "pass_over"
            del self.now[: at + 1]
            return passed_over
        if card is base.sentry:  # whether the second card is to go on top
            return self.cards("put_on_deck")[-1] is not self.cards("taken")[-2]
        return bool(self.cards("trash_card" if card is base.moneylender else "put_in_play"))

    def watching(self, card):
        """A card's `play`, which moves the script on and gets past pyminion's two failures."""
        play = card.play

        def watched(player, game, generic_play=True):
            self.begin_play()
            names = [name for name, _, _ in self.now]
            try:
                play(player, game, generic_play)
            except AssertionError:
                if card is base.throne_room and "put_in_play" not in names:
                    self.departures.add(DECLINED)
                elif card is base.remodel and not player.hand.cards:
                    self.departures.add(NOTHING_TO_TRASH)
                else:
                    raise

        return watched


def pile(game, position, zone, holder=0):
    first = game.zones[zone].array.offset + holder * len(game.cards)
    counts = position[first : first + len(game.cards)]
    return +Counter({card.name: count for card, count in zip(game.cards, counts, strict=True)})


def names(cards):
    return Counter(card.name for card in cards)


def our_state(game, interpreter, position, acting):
    state = {"supply": pile(game, position, "supply"), "trash": pile(game, position, "trash")}
    for seat in range(game.players):
        state |= {(zone, seat): pile(game, position, zone, seat) for zone in ZONES}
        score = our_score(game, interpreter, position, seat)
        state["score", seat] = score
    for name in ("actions", "buys", "coins"):
        state[name] = position[game.variable(name, "player").array.offset + acting]
    return state


def our_score(game, interpreter, position, seat):

    (function,) = game.query(f"score({game.seats[seat]})", NOWHERE).functions
    return next(interpreter.evaluate(position, Call(function, ())))[0]


def their_state(theirs, acting):
    supply = names(card for each in theirs.supply.piles for card in each.cards)
    state = {"supply": supply, "trash": names(theirs.trash.cards)}
    for seat, player in enumerate(theirs.players):
        state |= {(zone, seat): names(getattr(player, ZONES[zone]).cards) for zone in ZONES}
        state["score", seat] = player.get_victory_points()
    own = theirs.players[acting].state
    return state | {"actions": own.actions, "buys": own.buys, "coins": own.money}


def set_state(theirs, state, acting):
    def cards(counts):
        return [CARDS[name] for name in counts.elements()]

    theirs.trash.cards = cards(state["trash"])
    for each in theirs.supply.piles:
        each.cards = [CARDS[each.name]] * state["supply"][each.name]
    for seat, player in enumerate(theirs.players):
        player.discard_pile.cards = cards(state["discard", seat])
    theirs.players[acting].state.money = state["coins"]


def explanation(told, turn, ours, theirs, differing):
    """The known departure of pyminion's that accounts for this difference, if there is one."""
    played = [card for name, _, card in told if name == "carry_out"]
    extra = turn["Merchant"] - ours["play", turn["seat"]]["Merchant"]
    if played == ["Silver"] and differing == ["coins"] and ours["coins"] - theirs["coins"] == extra:
        return MERCHANT
    if "Witch" in played and not ours["supply"]["Curse"] and ours["supply"] == theirs["supply"]:
        return WITCH
    if "Bandit" in played and ours["trash"]["Gold"] > theirs["trash"]["Gold"]:
        return BANDIT
    lost = sum(ours.get((z, turn["seat"])).total() - theirs[z, turn["seat"]].total() for z in ZONES)
    if lost > 0 and any(name == "pass_over" for name, _, _ in told):
        return LIBRARY
    return None


def compare(seed):
    """The departures that were met, and whether the game could be followed to its end."""
    rng = random.Random(seed)
    game, interpreter, words = dominion(players := 2 + seed % 3)
    moves = our_game(players, rng)
    told = [list(events(game, words, step)) for *_, step in moves]
    draws, script = unseen_draws(told), Script()
    seats = [Player(script, player_id=str(seat)) for seat in range(players)]
    kingdom = [CARDS[card] for name, _, card in told[0] if name == "lay_out"]
    theirs = Game(seats, [base.base_set], kingdom, random_order=False, log_stdout=False)

    def shuffle(deck):
        waiting = draws[next(n for n, player in enumerate(seats) if player.deck is deck)]
        coming = [CARDS[waiting.popleft()] for _ in range(min(len(deck), len(waiting)))]
        if Counter(coming) - Counter(deck.cards):
            return  # the decks have parted, which the next comparison shows
        deck.cards = [*(Counter(deck.cards) - Counter(coming)).elements(), *reversed(coming)]

    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(Deck, "shuffle", shuffle))
        for card in (each for each in base.base_set if CardType.Action in each.type):
            patches.enter_context(mock.patch.object(card, "play", script.watching(card)))
        turn = Counter()
        for (before, offers, card, step), happened in zip(moves, told, strict=True):
            acting = turn["seat"] = max(0, before[game.variable("turn").array.offset])
            turn["Merchant"] += happened.count(("carry_out", None, "Merchant"))
            offered = {game.cards[kind - 1].name for _, kind in offers if kind}
            assert offered == their_offers(theirs, seats[acting], step.entry.name, turn["bought"])
            script.load(happened)
            make_move(theirs, seats[acting], step.entry.name, card and game.cards[card - 1].name)
            ours = our_state(game, interpreter, step.position, acting)
            if step.position[game.variable("over").array.offset]:
                ours |= {"actions": 1, "buys": 1, "coins": 0}  # no turn follows to reset them
            state = their_state(theirs, acting)
            if differing := [key for key in ours if ours[key] != state[key]]:
                setup = differing == ["supply"] and not (
                    ours["supply"] - state["supply"]
                ).keys() - {"Gardens"}
                reason = GARDENS if step.entry.kind == "setup" and setup else None
                reason = reason or explanation(happened, turn, ours, state, differing)
                assert reason, (seed, happened, {key: (ours[key], state[key]) for key in differing})
                script.departures.add(reason)
                set_state(theirs, ours, acting)
                if their_state(theirs, acting) != ours:  # a shuffle took in the cards that differ
                    return script.departures, False
            turn["bought"] |= step.entry.name == "buy"
            if step.entry.name == "clean_up":
                turn.clear()
                assert theirs.is_over() == bool(step.position[game.variable("over").array.offset])
    if not theirs.is_over():
        return script.departures, False
    won = game.variable("won", "player").array.offset
    assert theirs.get_winners() == [p for n, p in enumerate(seats) if step.position[won + n]]
    return script.departures, True


def their_offers(theirs, player, move, has_bought):
    def in_hand(kind):
        return {card.name for card in player.hand.cards if kind in card.type}

    if move in ("play_action", "start_buying"):
        return in_hand(CardType.Action) if player.state.actions else set()
    if move not in ("play_treasure", "buy", "finish"):
        return set()
    for_sale = theirs.supply.avaliable_cards() if player.state.buys else ()
    affordable = {c.name for c in for_sale if c.get_cost(player, theirs) <= player.state.money}
    return affordable | (set() if has_bought else in_hand(CardType.Treasure))


def make_move(theirs, player, move, card):
    if move in ("play_action", "play_treasure"):
        player.play(CARDS[card], theirs)
    elif move == "buy":
        player.buy(CARDS[card], theirs)
    elif move == "clean_up":
        player.turns += 1
        player.start_cleanup_phase()
    elif move == "setup":
        theirs.start()


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 200))]
)
def test_a_random_game_agrees_or_is_explained(seed):
    departures, finished = compare(seed)
    assert finished or departures


if __name__ == "__main__":
    tally = Counter()
    for number in range(*map(int, sys.argv[1:])):
        met, whole = compare(number)
        tally.update([*met, "followed to the end" if whole else "followed in part"])
        tally["with no difference at all"] += not met
    print(*(f"{count:5} {what}" for what, count in tally.most_common()), sep="\n")
