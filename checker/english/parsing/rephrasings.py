"""Turns of phrase, each with a plainer one that says the same. None may lose a condition.

An entry is `pattern => replacement`, and goes on over indented lines. A pattern is a regular
expression on lower-case words, in which `[a|b]` is a group that is not kept and a name in capitals
is one of the shorthands. `$1` is a kept group, `$1-` that verb without its ending, and `$1+` that
number plus one. A replacement that starts with `!` asks the opposite.
"""

from .words import NUMBERS

_NUMBER = "|".join((r"\d+", *NUMBERS))

SHORTHANDS = {
    "X": r"([^,]+?)",  # some words, within one clause
    "REST": r"(.+)",
    "W": r"(\w+)",
    "N": f"({_NUMBER})",
    "NUM": f"(?:{_NUMBER})",
    "ING": r"(\w+ing)",
    "ED": r"(\w+ed)",
    "START": r"(?:^|(?<=, ))",  # of a clause
    "END": r"(?= ,|$| (?:if|when|while|with|in|after|on|at) )",
    "HOW": r"(how many|how much)",
    "DO": r"(?:do|does|will|would)",
    "BE": r"(?:am|is|are)",
    "AUX": r"(do|does|did|will|would|can|could|may|must|is|are|am)",
    "WHO": r"(i|we|you|he|she|they|it)",
    "THE": r"(?:the|a|an|my|your|his|her|their|our)",
}

REPHRASINGS = r"""
# What comes before and after the question
^[hey|hi|so|ok|okay|well|wait|quick question|rules question|question|just checking|just to check|
  to be clear|remind me|settle this|say|suppose|imagine|let 's say|lets say][ ,]? =>
START[tell me|do you know|i wonder|i want to know|please confirm|confirm|check] [if|whether] =>
START[tell me|do you know|remind me|i forget|i forgot] (how|what) => $1
START[find|calculate|compute|work out|give me|show me|tell me|name|state] the => what is the
is it [true|right|correct|the case] that =>
do the rules [say|mean] that =>
, [correct|yes|true|is that right|is that correct|is that so]$ =>
or not$ =>
, [is|would] [that|this|it] [be ]?[allowed|ok|okay|permitted]$ => , is that legal
[according to|under|by] the rules =>
then$ =>
[in that case|in this game|at this point|right now] =>

# Leave, and having to
(am|is|are) X [free|entitled|permitted|cleared] to => $1 $2 allowed to
DO X have [the right|the option|permission|the choice|the chance] to => can $1
do the rules [let|allow|permit] me[ to]? => can i
do the rules [let|allow|permit] X to => can $1
do the rules [allow|permit] ING REST => can i $1- $2
do the rules [force|require|oblige] me to => must i
[within the rules|permissible|acceptable|a legal move|a legal play|an option|alright|all right]
  => allowed
is it [mandatory|compulsory|required|necessary|obligatory] [to|that i] => must i
is it [mandatory|compulsory|required|necessary|obligatory] for X to => must $1
is ING X [mandatory|compulsory|required|necessary|obligatory] => must i $1- $2
is ING [mandatory|compulsory|required|necessary|obligatory] => must i $1-
is ING X optional => can i skip $1 $2
is ING optional => can i skip $1
is there any way[ that]? i can => can i ever
^i [want|would like|wish|plan|am trying|try] to X , [can i|may i|is that legal]$ => can i $1
^i [want|would like|wish|plan|am trying|try] to X , can i do [that|so|it]$ => can i $1
START(must|can|may) X be ED before REST => $1 i $3- $2 before $4
STARTDO X [have|need] to be ED (before|first)(.*) => must i $2- $1 $3$4
STARTmust X be ED first => must i $2- $1 first
is X a [legal|valid|possible] target for X$ => can $2 attack $1
is X a [legal|valid|possible] [base|host] for X$ => can i play $2 on $1
DO X go on top of => can i play $1 on top of
on top of another => on top of a
(can|may) X go [on|onto|on top of|over] (a|an|my) => can i play $2 on $3
wait before => wait a turn before
bother ING => $1-
bother [with|about] => attack
WHO [manage|manages|decide|decides|choose|chooses|opt|opts] to => $1
is it [my|our] [choice|call|decision] => do i choose
is it up to me => do i choose
[get|gets] a say in => choose
STARTis it [illegal|forbidden|against the rules|cheating|a foul] to => ! can i
START[am|are] [i|we] [forbidden|barred|prevented|banned|stopped] from ING => ! can i $1-

# Enough, and needing
[good|high|big] enough => enough
^i [have|hold|have got] X ,[ so]? is [that|it|this] enough => is $1 enough
^i [have|hold|have got] X ,[ so]? DO [that|it|this] [cover|buy|pay for] => is $1 enough for
is a W [needed|required|necessary][ in order]? to => do i have to $1 to
[if|when] i can not draw[ a card]?END => if my deck is empty and i draw a card
is[ a| an]? N[ normally| usually]? enough to => does a $1
DO X suffice => is $1 enough
DO (NUM \w+) [cover|pay for|get me|buy me] => is $1 enough for
STARTHOW W to => $1 $2 do i need to
STARTHOW W [is|are] [needed|required|necessary] (to|for) => $1 $2 do i need $3
STARTHOW W [is|are] [needed|required|necessary] to => $1 $2 does it take to
STARTHOW W [must|should] [i|we|you|a player] [deal|spend|have|pay|reach|get|do] to
  => $1 $2 does it take to
^X [goes down|dies|falls|drops|is killed|is destroyed|is defeated] [after|to|from|at] HOW W$
  => $2 $3 does it take to kill $1
^[after|at] HOW W DO X [go down|die|fall]$ => $1 $2 does it take to kill $3
^HOW W [kills|destroys|defeats|takes down|takes out|brings down] X$ => $1 $2 does it take to kill $3
to [remove|get rid of|take out|knock out|clear] X from [in front of \w+|play|the field]$
  => to kill $1
(need|needs|require|requires) X to be [in play|there|present|played|used|usable]$ => $1 $2
STARTwhat DO X set me back => how much does $1 cost
STARTwhat DO X go for => how much does $1 cost
STARTwhat is the [going rate|asking price|price tag] [for|of|on] => what is the cost of
what does it cost in W to => how much $1 does it take to
STARTHOW W [must|do|should] i[ have to| need to]? [hand over|pay|spend|fork out|give up] [for|on]
  => $1 $2 do i need for
STARTto X , [i|you] need HOW W$ => $2 $3 do i need to $1
to [get rid of|take out|kill|beat] X by attacking[ it| him| her]? => to kill $1
^[someone|a player|a person] with X wants X , can [they|he|she] [get|have|buy|afford] it$
  => can i buy $2 with $1
^i want X[ and| but]? , can i [get|have|buy|afford] it => can i buy $1
STARTX sets me back HOW W$ => $2 $3 does $1 cost
STARTwhat does it take in W to => how much $1 does it take to
DO ING require a W$ => do i have to $2 to $1-
[if|when] i can [pay|afford it|pay for it]$ =>

# Word order
^([at|on|in|during] (?:the|my) X) , REST => $3 $1
STARTING lets me [go|move] how far$ => how far can i $1-
how far [can|could] i [get|go|move] [by|when|while|if] ING$ => how far can i $1-
am i the one who [goes|plays|moves|starts] first => do i go first
i am the (first|second) player => i go $1
^has X got => does $1 have
, where is (he|she) now$ => , what is $1 on
, what do i have now$ => , how much is left
, what is [my|his|her|the] new total$ => , how much is left
STARTwith X , what is left after => i have $1 , how much is left after
can (two|three|NUM) of my W share the [field|board|table] => can i have $1 $2 on the field
how many W [may|can] go into [one|a|my] => how many $1 can be in a
(smallest|largest|biggest) deck [i am allowed to|i can|i may] [bring|take|run|use] => $1 legal deck
[answer|counter|meet] (an? enemy \w+|my opponent 's \w+) with X$ => play $2 in response to $1
[use|aim|fire] X at => use $1 on
STARTX [tops out|maxes out|caps out|is capped|is limited] [at|to] how many X$
  => how many $2 can $1 have
STARTX [hurts|hits|attacks|strikes] [for|with] how much$ => how much damage does $1 deal
STARTX [deals|does] how much( in total)?$ => how much damage does $1 deal$2
STARTwhat would ING X [bring|earn|net|get|score|give] me$ => how many points do i get if i $1- $2
STARTin how many ways => how many ways
STARTare X in [a|one|my|the] W [permitted|allowed|legal|ok|okay|fine]$ => can i have $1 in a $2
STARTis [a|an] N (\w+) (\w+) [possible|allowed|legal]$ => can i $3 $1 $2
STARTwith X already (out|in play|on the field) , => if i have $1 $2 ,
STARTstarting [from|at|on] full W , =>
[from|at|on] full (health|life)$ =>
, where does that leave me$ => , what am i on
, how much [afterwards|after that|now]$ => , how much is left
[once|when|after] my turn has ended => at the end of my turn
X was played before X , can => i played $1 and then $2 , can
if i already have X out => if i have $1 in play
HOW X in (my \w+ \w+|the \w+) are named (\w+)$ => $1 $4 are in $3
START(with|on|at|for|by|from|to|in) (how many|how much|what|which) X AUX REST => $2 $3 $4 $5 $1
START(with|on|at|for|by|from|to|in) (how many|how much|what) AUX REST => $2 $3 $4 $1
STARTX [holds|fits|takes|allows|has] [at most|up to|a maximum of] how many X$
  => how many $2 can $1 have
STARTX [has|contains|holds] HOW X$ => $2 $3 does $1 have
STARTX is what$ => what is $1
STARTX is how [much|many|big|large]$ => what is $1
X , (counting|including) X , REST => $1 $4 $2 $3
STARTDO THE (first turn|\w+ phase|\w+ step) [include|involve] ING X$ => do i $2- $3 in the $1
whose W is X$ => with $2 as its $1
[led|headed] by => with
can [a|an|the|my] W 's X be worth (more|less) than [its|the] X$
  => can $2 be worth $3 than $4 in a $1
STARTDO X bring (a \w+|it) back => does $2 with $1 come back
how many times DO X bring (a \w+|it) back => how many times does $2 with $1 come back
STARTDO X keep [me|my character|you|a player] alive => do i survive $1
[a|an] N on [a|an|my|the] (\w+ roll) => a $2 of $1
how much of (an? NUM damage \w+) gets through[ an?]?[ unused]? X$
  => how much damage does a card with $2 take from $1
STARTX [raises|brings|takes|boosts|lifts] my X[ up]? to [what|how much] W$
  => how much $3 does my $2 do with $1

# The start, and who plays
STARTwhat is [my|our|your] [starting|initial|opening] W[ total]?END => how much $1 do i start with
STARTwhat is (his|her) [starting|initial|opening] W[ total]?END => how much $2 does he start with
STARTwhat is [the|a] [starting|initial|opening] W[ total]?END
  => how much $1 does a player start with
STARTwhat is X 's [starting|initial|opening] W[ total]?END => how much $2 does $1 start with
[at|during|in] [character creation|the outset|the very start|the beginning] => at the start
[kick off|set out|start off|begin play|start play] with => start with
a [new|fresh|starting] character [pick|choose|take|get|have] => a player start with
[pick|choose|take] at the start$ => start with
N of us are [teaming up|playing together|playing as a team|working together][ against \w+]?
  => $1 of us are playing
[if|when] [i|we] [play|am playing|team up] with (a|NUM) [friend|friends|other|others|other people|
  other players|teammate|teammates] => with $1+ players
with (a|NUM) [friend|friends] => with $1+ players
[in a duel|head to head|one on one|in a 1v1|in 1v1|with a pair of players] => with 2 players
[a|the] [lone|single] player => a solo player
[at|for] a table of N => with $1 players
[in|for] a [group|party|team] of N => with $1 players
we are a [group|party|team] of N => $1 of us are playing
[get|take|have] the opening turn => go first
[playing|when playing] against (\w+) , => against $1 ,
(first|opening) (\w+|\w+ \w+) turn => $1 turn in $2
[act|acts|move|moves|go|goes] after => take a turn after
after (each|every) player 's turn => after $1 player
after [everyone|each player|every player] [has had|has taken] a turn => normally

# What there is, and how much
[consists|consist|is made up|is made|is composed] of => has
[comprises|comprise] => has
how many X [make up|come in|go in|go into|sit in|lie in|belong in|fill] => how many $1 are in
are [stacked up|laid out|set out|put out|set aside|available|on offer|on display] (at|in|during) =>
  are there $1
face up (cards?) => $1
how many [new|fresh] cards => how many cards
how much does X count for => how much is $1 worth
(score|points) available [from|with|in] => $1 with
[leave out|omit|go without|do without|skip] (\w+) cards[ entirely| altogether]? => have no $1 cards
how many X belong in => how many $1 must be in
[have|keep] active => have in play
(ability|effect) active$ => $1 usable
in [my|the|his|her|their][ \w+]? pool =>
a W of [his|her|my|their|its] own => a $1
for one W$ => for a $1
[in all|all told|all together|combined|between them|put together] => in total
add up to (how much \w+) => give $1 in total
[what|how much] is left$ => how much is left
HOW W [now|then]$ => $1 $2 is that
what is the W [now|then]$ => how much $1 is that
W[ that]? [i|we] [did|do|have] not [spend|use|spent|used] => unspent $1
can i [spend|use] (leftover|unspent|unused|spare|remaining) W[ on]?[ my| the]? next turn
  => do i keep $1 $2 for next turn
can i [get|have] [another|one more|a second|a third|a fourth] W [if|when] i[ already]? have N
  (on the field|in play|out) => can i have $2+ $1 $3
what is the [cap|ceiling|upper limit] [on|for] => what is the maximum
[get|gets|are|is|be] added to => count toward
[feed into|factor into|go into] (my score|the score) => count toward $1
[toward|towards|to] the X i score$ => toward my $1
[join|joins] (a|an|the|my) => be in $1
[pack|squeeze|slot|stuff] X (in|into) => put $1 $2
[pack|squeeze|slot] (in|into) => put $1
[be accepted|be recognised|be recognized|qualify|pass|stand] as => count as
are X able to be played together as => do $1 count as
with nothing else => alone
and nothing else => alone
[his|the] first [card|one][ of the game]? is => his first card is
while my first is[ still]? (on the field|in play|out) => while i have one $1
from each other 's => from my opponent 's
each other 's (\w+ piles?) => my opponent 's $1
STARTis X [counted toward|counted towards|counted in|included in|part of] => does $1 count toward
[count|counts] as one of the cards in [my|the|a] W => count toward the $1 size
W 's card count => $1 size
the total size of => the size of
are X optional in [a|the|my] W$ => can a $2 have no $1
[alongside|together with|along with|next to] => with
an additional => another
at the end of [each|every|my|a] turn => at the end of the turn
STARTdo [i|we|you] W the W (after|when|if) => does the $2 $1 $3
(buy|buys) from it => $1 a card
is X[ normally| usually]? enough to (pass|succeed|hit)$ => does $1 $2
can X cover[ both]? => is $1 enough for
am i allowed [several|multiple] (\w+s) => can i $1- more than once
how much do they charge for => what is the cost of
STARTstarting [at|on|with|from] (NUM \w+) , => i have $1 ,
[uncovers|exposes|unveils] => reveals
would X be allowed [under|with] (a \w+ \w+)$ => can my deck have $1 with $2
[if|when] i [need to|have to|must] draw and my deck is empty
  => if my deck is empty and i draw a card
reshuffle [my|the] [discards|discard pile|deck] => reshuffle
[turns|the turn order|turn order] [go|run|pass|proceed|move] (clockwise) => play go $1
(toward|towards|against) the deck limit => $1 the deck size
DO damage come [off|out of] X before => is $1 lost before
if [his|her|the] card has no W$ => for a card with no $1
(combat|the \w+|my \w+) is over => $1 ends

# Dice
[which|what] [number|face|result|side] [on|of] [the|a] [die|dice] => what roll
how often DO [a|the|my][ d20| die| dice]? roll [be|come up|land|give|turn out] => how likely is
what [fraction|share|proportion] of[ the]?[ d20| die| dice]? rolls [are|is|will be] => how likely is
[out of|of] all X , what [fraction|share|proportion] are[ normally]? [fatal|deadly]
  => what is the chance of dying on a $1
my [check|roll|die] [came up|was|is|shows][ a| an]? N , [would|does|will] [that|it] => does a $1
what are the odds against => what is the chance of not
[comes|come|came] up[ as]? (a NUM|NUM) => is $1
[lands|land|scores|score] (an? critical \w+|a crit) => is $1
DO[ a| an] N (hit|miss) XEND => do i $2 $3 on a $1

# Small words
(run|runs|running|flee|escape) away => $1
in [one|a single] [go|blow|shot|swing|strike] => in one attack
[even|merely] (NUM) => $1
[directly|personally]$ =>
"""
