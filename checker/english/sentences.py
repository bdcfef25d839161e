"""The grammar of questions, and of the conditions and times that go with them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import permutations

from .amounts import add_amounts
from .doings import die_of
from .meaning import ASKED, IN_PLAY, ME, SEAT, Clause, Form, Player
from .names import Names
from .nouns import AND, add_nouns
from .phrases import BE, CAN, DO, SUBJECT, WHAT_IS, Draft, Mention, Rules, Said, Story
from .verbs import ADVERB, SUBJECTS, add_verbs, alone
from .vocabulary import Vocabulary
from .words import ORDINALS, choice, inflected, name_tokens

THEN = Clause("next turn", "then")  # of the question itself, so after all else that is told
EACH_TURN = Clause("next turn", "each")
AT_ONCE = Clause("first turn", "at once")  # after something else, which must then be told
CHANCE = f"{WHAT_IS} the|my|your chance|chances|odds|probability"

_SPENT = "( used [up] / spent|lost )"


def productions(vocabulary: Vocabulary, fits: Callable[[str], bool]) -> Rules:
    """From "sentence" comes a `Draft`, and from "story" what is told with no question."""
    rules = Rules(fits)
    add_nouns(rules, vocabulary.names)
    add_verbs(rules, vocabulary)
    _yes_or_no(rules)
    add_amounts(rules, vocabulary.names)
    _others(rules, vocabulary.names)
    _of_dice(rules, vocabulary)
    _of_turning_up(rules, vocabulary)
    _conditions(rules)
    _circumstances(rules, vocabulary.names)
    return rules


def _asking(form: Form, said: Said) -> Draft | None:
    """Only a deed, or a wording that has the word in it, is asked with "can" or "must"."""
    kind, by_a_card = said.clause.kind, said.clause["by"] is not None
    if said.modal or form in ("can", "must"):
        fits = said.modal == form if said.modal else said.clause.is_deed or by_a_card
    else:
        fits = kind != "action" or form == "ever"
    return Draft(form, said) if fits else None


def _yes_or_no(rules: Rules) -> None:
    can, must, whether = (partial(_asking, form) for form in ("can", "must", "whether"))
    rules.add("question", f"( {CAN} / why can not ) <clause base>", can)
    rules.add("question", "do the rules let <clause base>", can)
    rules.add("question", "must <clause base>", must)
    rules.add("question", f"{DO} <clause base>", whether)
    rules.add("question", f"{BE} <clause be>", _being)
    rules.add("question", f"{BE} <quantity> #", lambda said, n: whether(_valued(said, n)))
    allowed = "allowed|able|permitted to"
    rules.add(
        "question",
        "is it legal|possible|ok|okay|allowed to <base player>",
        lambda said: can(said.about(ME)),
    )
    for sort in SUBJECTS:
        subject, base = f"<{sort}> {ADVERB}", f"<base {sort}>"
        for pattern, ask in (
            (f"{BE} {subject} {allowed} {base}", can),
            (f"{DO} {subject} have|need to {base}", must),
            (f"{CAN} <{sort}> ever {base}", partial(_asking, "ever")),
        ):
            rules.add("question", pattern, lambda who, said, ask=ask: ask(said.about(who)))
        rules.add("question", f"{CAN} {subject} {base} {AND} {base}", _one_then_another)
    rules.add("question", f"{CAN} <player> <base player> before <gerund player>", _one_then_another)
    rules.add("question", f"{DO} i|you need <card> to <base player>", _requiring)
    starts = f"{DO} <simple> start|begin [the game] in|on <place>"
    rules.add(
        "question", starts, lambda c, place: whether(Said(Clause("dealt").having(c=c, place=place)))
    )
    first = "must <card> be <be card> before <card>"
    rules.add("question", first, _in_that_order)
    rules.add("question", f"{DO} <card> let|make <clause base>", _through)
    aimed = "( <name> / use|aim|fire <card> on|at|against ) ( <card> / <player> )"
    rules.add("base player", aimed, _aimed)


def _aimed(card: Mention, target: Mention | Player) -> Said:
    return Said(Clause("action").having(by=card, target=target), "me", borrowed=1)


def _being(said: Said) -> Draft | None:
    """Whether some cards "are a legal meld" is whether they can be melded."""
    is_legal = said.clause.kind == "action" and any(
        isinstance(thing, tuple) for _, thing in said.clause.arguments
    )
    return _asking("can" if is_legal else "whether", said)


def _one_then_another(subject: Player | Mention, first: Said, second: Said) -> Draft | None:
    if first.modal or second.modal or {first.clause.kind, second.clause.kind} != {"action"}:
        return None
    return Draft("can", second.about(subject), first=(first.about(subject),))


def _in_that_order(first: Mention, said: Said, second: Mention) -> Draft | None:
    if said.clause.kind != "action" or said.modal:
        return None
    return Draft(
        "first", replace(said.about(second), clause=said.about(second).clause.having(before=first))
    )


def _requiring(card: Mention, said: Said) -> Draft | None:
    if said.clause.kind != "action" or said.modal:
        return None
    return Draft(
        "requires", replace(said.about(ME), clause=said.about(ME).clause.having(before=card))
    )


def _of_dice(rules: Rules, vocabulary: Vocabulary) -> None:
    """A term that tests a die, such as "{n} is a critical hit", has a chance."""
    game = vocabulary.game
    for name in (x.name for x in game.signatures.values() if x.result and x.result.form == "flag"):
        if not (
            rules.fits("chance|chances|odds|probability|likely") and (faces := die_of(game, name))
        ):
            continue
        clause = Clause("term", name)
        draft = Draft(
            "chance",
            Said(clause.having(**{game.signatures[name].parameters[0].name: f"a d{len(faces)}"})),
        )
        for each in vocabulary.wordings_for(clause):
            if each.verbs == ("be",) and "{" not in each.rest:
                rules.means(
                    "question",
                    f"( {CHANCE} of [rolling|getting] / how likely is ) {each.rest}",
                    draft,
                )
            elif each.verbs and not each.rest:
                doing = choice(inflected(verb, "gerund") for verb in each.verbs)
                rules.means("question", f"{CHANCE} of {doing} [on] a [normal] roll", draft)


def _of_turning_up(rules: Rules, vocabulary: Vocabulary) -> None:
    """ "On a red card" is when a seat that nobody plays does the one thing it does to a card."""
    game = vocabulary.game
    found = {
        (each.clause.name, each.subject[1:-1])
        for each in vocabulary.wordings
        if each.clause.kind == "event" and re.fullmatch(rf"\{{{SEAT}\w+\}}", each.subject)
        if [p.type.form for p in game.signatures[each.clause.name].parameters] == ["card"]
    }
    for name, seat in found if len(found) == 1 else ():
        deed = Clause("event", name).having(**{seat: Player(seat.removeprefix(SEAT))})
        said = Said(deed, game.signatures[name].parameters[0].name, borrowed=2)
        rules.add("condition", "on|from <simple>", lambda card, said=said: (said.about(card),))


def _through(card: Mention, said: Said) -> Draft | None:
    through = said.through(card)
    return Draft("whether", through) if through else None


def _valued(said: Said, value: int) -> Said:
    return replace(said, clause=said.clause.having(value=value))


def _others(rules: Rules, names: Names) -> None:
    chance = CHANCE
    likely = partial(_asking, "chance")
    rules.add("question", f"{chance} of <gerund player>", lambda said: likely(said.about(ME)))
    rules.add("question", f"{chance} to <base player>", lambda said: likely(said.about(ME)))
    rules.add("question", f"{chance} of <clause gerund>", likely)
    rules.add("question", f"{chance} [that] <statement>", lambda s: None if s[1:] else likely(s[0]))
    rules.add(
        "question",
        f"how likely {BE} <player> to <base player>",
        lambda who, said: likely(said.about(who)),
    )
    for name, event in names.game.signatures.items():
        if event.kind == "event" and all(p.type.form == "player" for p in event.parameters):
            said = f"( {chance} of / how likely is ) a|an {names.called(name)}"
            rules.means("question", said, Draft("chance", Said(Clause("event", name))))
    for name, column in names.game.columns.items():
        if column.type.form == "enum":
            asked = Said(Clause("column", name).having(value=ASKED), "c")
            pattern = f"what|which {names.of(column)} is <card>"
            rules.add("question", pattern, lambda c, asked=asked: Draft("amount", asked.about(c)))
    for one, other in permutations(names.variables("player", "number"), 2):
        first, second = (f"[my|your|the] {names.of(each)}" for each in (one, other))
        gone = f"( is|are {first} {_SPENT} / do|does {first} ( get {_SPENT} / go [down] ) )"
        taken = f"( do i|you lose|spend|use / does damage ( come off / hit|reduce ) ) {first}"
        order = Said(Clause("sooner", one.name).having(other=other.name))
        rules.means("question", f"( {gone} / {taken} ) before {second}", Draft("whether", order))
    rules.means("question", "what ( happens / will|would happen )", Draft("what happens"))
    rules.means("question", f"what {CAN} i|you do", Draft("what can be done"))
    rules.means("question", "who ( goes|plays first / starts|begins )", Draft("who starts"))
    rules.add(
        "question",
        "( what does|do [the|a|an] <topic> do|mean|say / what is [printed|written] on <topic> )",
        lambda name: Draft("explain", name=name),
    )
    if names.game.deck_rules:
        sized = "( a # card deck / a deck of|with # cards )"
        rules.add("question", f"is {sized} legal|allowed|valid|ok", _deck_of)
    rules.add("question", f"{CAN} # players|people play", _can_play)
    rules.add(
        "question", f"{CAN} i|we|you play [it / this|the game] with # players|people", _can_play
    )


def _deck_of(size: int) -> Draft:
    return Draft("can", Said(Clause("group").having(c=Mention(count=size, article="a"))))


def _can_play(players: int) -> Draft:
    return Draft("whether", Said(Clause("setting", "players").having(value=players), borrowed=-1))


def _conditions(rules: Rules) -> None:
    rules.add("statement", "<clause tensed>", lambda said: (said,))
    rules.add("statement", "<quantity> is|are|'s [at] #", lambda said, n: (_valued(said, n),))
    rules.add("statement", "<player's> only <nominal> [in play / out] is <simple>", _only_one)
    rules.add("statement", "<simple> is|are|'s [still] ( in play / out )", _lying_before)
    rules.add("statement", "<simple> is|are|'s [still] in front of <player>", _lying_before)
    rules.add("story", "<statement>")
    rules.add("sentence", "<finites player> [,] <asked>", _of_myself)
    rules.add("story", f"<story> ( {AND} / [,] but ) <statement>", tuple.__add__)
    rules.add(
        "condition",
        "( [even] if|when|after / right|just|straight after / while|once / even though ) <story>",
    )
    rules.add("condition", "[on|in|during] the [same] turn [that] <story>", _deeds)
    rules.add("condition", "( after|for|when|from / right|just|straight after ) <gerunds>")
    rules.add("condition", "by <gerunds>", lambda s: tuple(replace(x, instrument=True) for x in s))
    rules.add("gerunds", "<gerund player>", lambda said: _deeds((said.about(SUBJECT),)))
    rules.add("gerunds", f"<gerunds> {AND} <gerunds>", tuple.__add__)
    rules.add("condition", "from|after <objects>", lambda c: (Said(Clause("action").having(by=c)),))
    rules.add("condition", "while|when|if <be player>", lambda said: _state(said.about(ME)))
    rules.add("condition", "while <gerund player>", lambda said: _state(said.about(ME)))
    rules.add("condition", "<circumstance>")
    start = "at the start|beginning of my|your|the [next] turn"
    later = f"( [on|in|during|at] [my|your|the] next turn / {start} )"
    rules.means("condition", later, (Said(THEN),))
    ended = "after ( [the] end of [my|your|the] turn / my|your|the turn )"
    rules.means("condition", ended, (Said(Clause("turn ends")),))
    each = "( each|every|per|a turn / in a|one turn / in a single turn )"
    rules.means("condition", each, (Said(EACH_TURN),))

    rules.add("asked", "<question>")
    rules.add("asked", "<asked> [,] <condition>", _conditioned)
    rules.add("asked", "<asked> in total", _summed)
    rules.add(
        "asked", "<asked> if i|you can", lambda asked: asked if asked.form == "must" else None
    )
    rules.add("sentence", "<asked>")
    rules.add("sentence", "<story> [,] [so|now] <asked>", _prefaced)
    rules.add("sentence", "<condition> [,] <sentence>", _prefaced)


def _only_one(owner: Player, sort: Mention, card: Mention) -> Story | None:
    if sort.name or sort.about or not sort.traits or card.owner:
        return None
    card = replace(card, traits=card.traits | sort.traits)
    return alone(Said(Clause("has").having(p=owner, c=card)))


def _lying_before(card: Mention, owner: Player | None = None) -> Story | None:
    if (owner is None) == (card.owner is None):
        return None
    return (Said(Clause("has").having(p=owner or card.owner, c=replace(card, zone=IN_PLAY))),)


def _deeds(story: Story) -> Story | None:
    return story if any(said.clause.is_deed for said in story) else None


def _state(said: Said) -> Story | None:
    return None if said.clause.is_deed else (said,)


def _conditioned(draft: Draft, condition: Story | int) -> Draft | None:
    if isinstance(condition, tuple):
        return replace(draft, told=draft.told + condition)
    if condition == 1 or draft.form != "can" or draft.said is None or draft.said.times != 1:
        return None
    return replace(draft, said=replace(draft.said, times=condition))


def _summed(draft: Draft) -> Draft | None:
    """What comes of some moves is summed over them anyway. A limit may be for each of several."""
    return draft if draft.said and draft.said.clause.kind in ("event", "gain", "loss") else None


def _of_myself(story: Story, draft: Draft) -> Draft | None:
    """As in "just played Ogre, can it attack"."""
    if not story[0].clause.past and not story[-1].clause.past:
        return None
    return _prefaced(tuple(said.about(ME) if said.open else said for said in story), draft)


def _prefaced(story: Story | int, draft: Draft) -> Draft | None:
    return replace(draft, told=story + draft.told) if isinstance(story, tuple) else None


AGAIN = 0  # as a number of times: once more than has been told


def _circumstances(rules: Rules, names: Names) -> None:
    def add(pattern: str, clause: Clause) -> None:
        rules.means("circumstance", pattern, (Said(clause),))

    # A question is about this turn and the usual rules, whether or not it says so.
    now = "[right] now / already / [in] this turn"
    add("( right|straight away / immediately / [in] that turn / [on|in] the same turn )", AT_ONCE)
    plainly = "normally / by default / too / as well / together / directly"
    plainly += " / in one hit|attack|go"  # a question is of one move, unless it tells of more
    rules.means("circumstance", f"( {now} / {plainly} )", ())
    rules.means("circumstance", "( twice / a second time / more than once )", 2)
    rules.means("circumstance", "again", AGAIN)
    rules.means("circumstance", "once", 1)
    rules.add("circumstance", "# times", lambda times: times if 0 < times < 10 else None)
    add("last turn", Clause("next turn"))
    add("at [the] end of [my|your|the] turn", Clause("turn ends"))
    first = "on|in|during ( [my|your|the] first turn / turn 1|one )"
    rules.means("circumstance", first, (Said(Clause("first turn"), borrowed=1),))
    rules.add("circumstance", "( with|on a [roll of] / of ) #", _rolling)
    rules.add("circumstance", "going <place in order>", lambda seat: (Said(seat.having(p=ME)),))
    for seat, word in enumerate(ORDINALS, 1):
        rules.means("place in order", word, Clause("seat").having(value=seat))
    if names.game.players == 1 and len(names.game.seats) == 2:
        rules.means("circumstance", f"against|vs {names.called(names.game.seats[1])}", ())
    rules.add("circumstance", "with <haves player>", _with)
    rules.add("circumstance", "without <card>", _without)
    for variable in names.variables("player", "number"):
        none = Clause("variable", variable.name).having(p=ME, value=0)
        add(f"without [any] {names.of(variable)}", none)
    for variable in names.variables("player", "flag"):
        none = Clause("variable", variable.name, denied=True).having(p=ME)
        add(f"without a|an|the {names.of(variable)}", none)
    for variable in names.variables("game", "enum"):
        for each in variable.type.values:
            add(
                f"in|during [a|an] {names.called(each)}",
                Clause("variable", variable.name).having(value=each),
            )
    rules.add("circumstance", "<at player>", lambda said: (said.about(ME),))
    rules.add("circumstance", "on|during|in <player's> turn", _on_a_turn)
    game = names.game
    for name, signature in game.signatures.items():
        if signature.kind == "phase" and not signature.automatic:
            phase = f"[the|my|your] {names.called(name)} [phase]"
            add(f"in|during {phase}", Clause("phase", name))
            rules.means("statement", f"it is|'s {phase}", (Said(Clause("phase", name)),))
        elif signature.kind == "phase":
            phase = f"[the|my|your] {names.called(name)} [phase]"
            add(f"in|during|at|after {phase}", Clause("through", name))
            rules.means("statement", f"{phase} is played", (Said(Clause("through", name)),))
        if signature.kind == "action":
            deed = Said(Clause("action", name), "me")
            rules.means("deed", f"a|an {names.called(name)}", deed)
        forms = [each.type.form for each in signature.parameters]
        if signature.kind == "event" and forms == ["player"] and name_tokens(name)[1:]:
            event = Clause("event", name).having(**{signature.parameters[0].name: ME})
            add(f"[on|in|from] a|an|the|my {names.called(name)}", event)
    for name, setting in game.settings.items():
        if name == "players":
            pattern = "( with # players|people / [in] [a] # player game / for # players )"
            rules.add("circumstance", pattern, _with_players)
            rules.add("statement", "( the game is for / there are ) # players", _with_players)
        for value in setting.choices:
            if isinstance(value, str):
                said = f"in [a|the] {names.called(value)} [mode|game|play|format]"
                clause = Clause("setting", name).having(value=value)
                add(said, clause)
                add(f"playing {names.called(value)}", clause)
                rules.means(
                    "statement", f"( the game is / we are|'re [playing] ) {said}", (Said(clause),)
                )


def _with(story: Story) -> Story:
    held = (each.where(past=each.clause.kind == "variable") for each in story)  # now, or before
    return tuple(replace(s.about(ME), borrowed=s.borrowed + 1, instrument=True) for s in held)


def _without(card: Mention) -> Story | None:
    lacking = Clause("has").having(p=ME, c=replace(card, count=0))
    return (Said(lacking, borrowed=1, instrument=True),) if card.count == 1 else None


def _rolling(value: int) -> Story:
    return (Said(Clause("roll").having(p=ME, value=value), borrowed=1),)


def _on_a_turn(player: Player) -> Story:
    return (Said(Clause("turn").having(p=player)),)


def _with_players(players: int) -> Story:
    return (Said(Clause("setting", "players").having(value=players)),)
