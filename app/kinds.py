"""What each kind of finding means, for a reader who has not met the word."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    means: str
    repair: str
    moment: str  # the label of the place in a play where it shows


KINDS = {
    "conflict": Kind(
        "Rules disagree, and nothing settles it.",
        "Say which rule overrides the other, or give a principle.",
        "Here the rules disagree",
    ),
    "mismatch": Kind(
        "Two rules say the same thing under different conditions.",
        "Give both the same condition.",
        "Here the rules disagree",
    ),
    "gap": Kind(
        "No case applies, or a step cannot be carried out, and no rule says what then.",
        "Add the missing case, or say what happens instead.",
        "Here the rules are silent",
    ),
    "order": Kind(
        "Effects give different results in different orders, and no order is given.",
        "Say which applies first, or who chooses.",
        "Here the order matters",
    ),
    "ambiguity": Kind(
        "Two readings of a passage give different results.",
        "Print the reading that is meant.",
        "Here the readings part",
    ),
    "false-claim": Kind(
        "Something that the text asserts is not so.",
        "Reword the claim, or add the rule that makes it true.",
        "Here the claim is false",
    ),
    "stuck": Kind(
        "The game is not over, and nobody has a move.",
        "Give the player a way to pass.",
        "Here nobody can move",
    ),
    "endless": Kind(
        "A chain of effects never stops, or the game can never end.",
        "Add a limit, or a draw.",
        "From here it never ends",
    ),
    "dead": Kind(
        "A rule, action or card can never apply.",
        "Mend its condition, or drop it.",
        "It never applies",
    ),
    "leak": Kind(
        "What others can see depends on a card that is hidden from them.",
        "Have the card revealed, or make the step its holder's choice.",
        "Here a hidden card gives itself away",
    ),
    "unverifiable": Kind(
        "A player must act if they hold a certain card, and nobody can check it.",
        "Make the step optional, or have the hand revealed.",
        "Here nobody can check",
    ),
}
