"""Hypothesis strategies for games that between them use most of the language.

They are not sensible games: they conflict, leave gaps, pass their bounds and loop, which is what
they are for. `tiny_games` can be played out whole. `generate(seed)` is the text of a larger one.
"""

import random
import re
from dataclasses import dataclass, replace

from hypothesis import strategies as st
from reference.declarations import Declarations

from rulelawyer.grammar.errors import RulesError
from rulelawyer.grammar.rulebook import load_text

_PLAIN = ("rivals", "gold", "rounds", "tide", "busy", "mood", "phases", "setting", "ambiguity")
_PLAIN += ("loops", "leader", "responses", "lasting", "referee", "grid", "cards")
# Each with all that it needs.
FEATURES = {name: {name} for name in _PLAIN} | {
    "leader": {"leader", "rivals"},
    "field": {"field", "cards"},
    "deck": {"deck", "cards"},
    "group": {"group", "cards"},
    "abilities": {"abilities", "cards", "field"},
    "texts": {"texts", "abilities", "cards", "field"},
    "stack": {"stack", "field", "cards"},
}
_LARGER = {"crowd", "rivals", "gold", "tide", "busy", "mood", "phases", "leader", "deck"}
_OWN_NAME = re.compile(r"\b(pot|lit|toll|calm|omen|gold|Imp|Ogre|hand|(?:rule|claim|act)\d+)\b")
_IN_ORDER = ("game", "setup", "phase")


@dataclass(frozen=True)
class Sketch:
    """A game's declarations, and the ways to rewrite it that should change no verdict."""

    declarations: tuple[str, ...]
    room: int = 0  # is added to every bound of the model that the game states

    def __repr__(self):
        return self.text

    @property
    def text(self):
        text = "\n".join(self.declarations) + "\n"
        return re.sub(r"<(\d+)>", lambda bound: str(int(bound[1]) + self.room), text)

    def roomier(self, by):
        return replace(self, room=self.room + by)

    def reordered(self, rng):
        kept = [each for each in self.declarations if each.startswith(_IN_ORDER)]
        moved = [each for each in self.declarations if not each.startswith(_IN_ORDER)]
        return replace(self, declarations=(*kept, *rng.sample(moved, len(moved))))

    def renamed(self):
        """With its names in the opposite alphabetical order; and the old name of each new one."""
        names = sorted(set(_OWN_NAME.findall(self.text)), reverse=True)
        new = {name: f"{'N' if name.istitle() else 'n'}{100 + n}" for n, name in enumerate(names)}
        return self._rewritten(_OWN_NAME, lambda old: new[old[1]]), {v: k for k, v in new.items()}

    def spelt_out(self):
        """With `x -= e` as `x = x - e`."""
        return self._rewritten(r"(\S+) -= (.+?)( if able)?$", r"\1 = \1 - (\2)\3")

    def _rewritten(self, old, new):
        lines = (each.split("\n") for each in self.declarations)
        rewritten = ("\n".join(re.sub(old, new, line) for line in each) for each in lines)
        return replace(self, declarations=tuple(rewritten))


def _sketch(choose, features):
    return Sketch(tuple("\n".join(lines) for lines in Declarations(choose, features).all()))


@st.composite
def tiny_games(draw):
    features = draw(st.lists(st.sampled_from(list(FEATURES.values())), max_size=3))
    return _sketch(lambda count: draw(st.integers(0, count - 1)), set().union(*features))


def generate(seed):
    rng = random.Random(seed)
    while True:
        more = (needs for needs in (*FEATURES.values(), {"hidden"}) if rng.random() < 0.35)
        text = _sketch(rng.randrange, _LARGER.union(FEATURES["abilities"], *more)).text
        try:
            load_text(text).compile()
        except RulesError:  # such as a rule that overrides one that it never meets
            continue
        return text


def generated_game(seed):
    return load_text(generate(seed), f"generated-{seed}.rules").compile()
