"""Makes names for a new game out of its designer's words, such that no two clash."""

from __future__ import annotations

import itertools
import re
import unicodedata
from pathlib import Path

from ... import grammar

_BUILT_IN = (
    "me turn phase over won out seat seats players opponent opponents owner this cause box yes none"
    " name copies line index row column next min max abs mod total highest lowest other group card"
    " flag number player ability decklist distance referee first last"
)


class Names:
    def __init__(self, *texts: str) -> None:
        """`texts` are the rules that the new names must stay clear of."""
        folder = Path(grammar.__file__).parent
        keywords = re.findall(r'"([a-z ]+)"', (folder / "rules.lark").read_text(encoding="utf-8"))
        rules = "\n".join([(folder / "prelude.rules").read_text(encoding="utf-8"), *texts])
        code = re.sub(r'"[^"\n]*"|#.*', "", rules)
        self._taken = set(re.findall(r"\w+", " ".join([*keywords, code, _BUILT_IN])))

    def new(self, *wishes: str) -> str:
        """The first of `wishes` that is free, or else the last with a number."""
        usable = [wish for wish in wishes if re.match(r"[^\W\d]", wish)] or ["unnamed"]
        numbered = (f"{usable[-1]}_{n}" for n in itertools.count(2))
        name = next(each for each in itertools.chain(usable, numbered) if each not in self._taken)
        self._taken.add(name)
        return name


def slug(text: str, most: int = 5) -> str:
    text = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", text).lower())
    if not re.search(r"[^\W_]", text):  # a suit or an icon goes by its name in Unicode
        text = " ".join(unicodedata.name(sign, "").lower() for sign in text)
        text = re.sub(r"\b(black|white|suit|sign|variation selector-16)\b", "", text)
    return "_".join(re.findall(r"[^\W_]+", text)[:most])[:40].rstrip("_")
