"""Text to words: contractions opened, numbers read, and each word cut to its stem."""

from __future__ import annotations

import functools
import re
import unicodedata
from typing import NamedTuple


def listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Words that stand for themselves: never stemmed, and never taken for a typing slip.
FUNCTION_WORDS = frozenset(
    listed("""a an the this that these those my your his her its their our i me we us you he she
    it they them him who whom whose which what when where why how there here not no none never
    nor neither either or and but if unless except only also too than then as at by for from in
    into of off on onto out over to up down with within without after before during until till
    while once twice again any some all each every both another other more most less least fewer
    fewest much many can could may might must shall should will would be yes so just still
    already ever even else per plus minus non anything nothing something always instead through
    under above below between against same own left exactly half ,  's""")
)
ARTICLES = frozenset(listed("a an the my your their its our"))
PREPOSITIONS = frozenset(
    listed("of on onto in into to from with for by at against over under as after before during")
)
MOST = listed("most highest best maximum max biggest largest greatest top")
LEAST = listed("least lowest worst minimum min smallest fewest")

_PAST = """be:was,were,been have:had do:did,done get:got,gotten go:went,gone buy:bought pay:paid
    draw:drew,drawn deal:dealt take:took,taken give:gave,given make:made win:won lose:lost
    hold:held keep:kept spend:spent begin:began,begun choose:chose,chosen come:came lay:laid
    die:died use:used tie:tied fall:fell,fallen throw:threw,thrown steal:stole,stolen sell:sold
    build:built fight:fought strike:struck break:broke,broken see:saw,seen send:sent shoot:shot
    wake:woke,woken run:ran fly:flew,flown hide:hid,hidden catch:caught bring:brought dig:dug
    eat:ate,eaten feed:fed find:found freeze:froze,frozen grow:grew,grown lead:led say:said
    slay:slew,slain sink:sank,sunk stand:stood wear:wore,worn become:became beat:beaten
    sit:sat write:wrote,written show:shown swing:swung mean:meant stick:stuck"""
_IRREGULAR = {
    **{
        past: (entry.partition(":")[0], "ed")
        for entry in _PAST.split()
        for past in entry.partition(":")[2].split(",")
    },
    **dict.fromkeys(("is", "are", "am"), ("be", "")),
    **{"has": ("have", "s"), "does": ("do", "s"), "goes": ("go", "s"), "dies": ("die", "s")},
    **{"uses": ("use", "s"), "ties": ("tie", "s"), "men": ("man", "s"), "lives": ("live", "s")},
    **{"being": ("be", "ing"), "doing": ("do", "ing"), "going": ("go", "ing")},
    **{"dying": ("die", "ing"), "using": ("use", "ing"), "people": ("person", "s")},
}
_PAST_AS_PRESENT = frozenset(listed("hit put cast set cost cut let hurt split bid bet shut"))

_SMALL = listed("""zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""")
_TENS = listed("twenty thirty forty fifty sixty seventy eighty ninety")
NUMBERS = {
    **{word: n for n, word in enumerate(_SMALL)},
    **{word: 20 + 10 * n for n, word in enumerate(_TENS)},
}
ORDINALS = listed("first second third fourth fifth sixth seventh eighth ninth tenth")

_UNTIDY = re.compile(r"[^a-z ]|nt\b|cannot|(at|re)s\b|\bi(m|ve)\b")
_CONTRACTIONS = [
    (r"\b(can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should|must)n'?t\b", r"\1 not"),
    (r"'s(?= (got|been)\b)", " has"),
    (r"\b(what|it|he|she|there|that|who|where|how)'s\b", r"\1 is"),
    (r"\b(what|there|that)s\b", r"\1 is"),
    (r"\bi'?m\b", "i am"),
    (r"\bi'?ve\b", "i have"),
    (r"\bi'd\b", "i would"),
    (r"\b(\d+) ?(?:-|to) ?(\d+)(?= cards?\b)", r"\1 to \2"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"(?<=s)'(?!\w)(?=\s+\w)", "'s"),
    (r"&", " and "),
    (r"\b(\d+)x\b", r"\1"),
    (r"(?<=\w)[-_](?=\w)", " "),
]


class Word(NamedTuple):
    text: str
    stem: str
    form: str = ""  # the ending: "", "s", "ed" or "ing"
    number: int | None = None

    @property
    def past(self) -> bool:
        return self.form == "ed" or self.text in _PAST_AS_PRESENT


@functools.cache
def word(text: str) -> Word:
    if text.isdecimal() and len(text) < 10:
        return Word(text, str(int(text)), number=int(text))
    if text in NUMBERS:
        return Word(text, str(NUMBERS[text]), number=NUMBERS[text])
    if (nth := re.fullmatch(r"([1-9]|10)(st|nd|rd|th)", text)) is not None:
        return word(ORDINALS[int(nth[1]) - 1])
    if text in FUNCTION_WORDS:
        return Word(text, text)
    base, form = _IRREGULAR.get(text) or _without_ending(text)
    stem = re.sub(r"([^aeiou])\1$", r"\1", re.sub(r"(?<=...)e$", "", base))
    stem = re.sub(r"(?<=[^aeiou])y$", "i", stem)
    return Word(text, stem + "e" * (stem in FUNCTION_WORDS and stem != "be"), form)


def _without_ending(text: str) -> tuple[str, str]:
    for form, pattern in (("ing", r"(.*[aeiouy].*)ing"), ("ed", r"(.*[aeiouy].*(?<!e))ed")):
        if found := re.fullmatch(pattern, text):
            return found[1], form
    if len(text) > 3 and re.search(r"[^su]s$", text):
        return text[:-1], "s"
    return text, ""


@functools.lru_cache(maxsize=16384)
def words(text: str) -> tuple[Word, ...]:
    """Stops and dashes between clauses become commas. Other signs stay, as unknown words."""
    text = text.casefold()
    if _UNTIDY.search(text):
        text = _tidied(text)
    found: list[Word] = []
    for each in map(word, re.findall(r"'s\b|\w+|\S", text)):
        last = found[-1] if found else word(",")
        if last.text in _TENS and each.text in _SMALL[1:10]:
            found[-1] = word(str(NUMBERS[last.text] + NUMBERS[each.text]))
        elif each.text == "hundred" and (last.text == "a" or last.text in _SMALL):
            found[-1] = word(str(100 * NUMBERS.get(last.text, 1)))
        elif each.text != "," or last.text != ",":
            found.append(each)
    return tuple(found[:-1] if found and found[-1].text == "," else found)


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.replace("\u2019", "'"))
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    text = re.sub(r"[\"\u201c\u201d`]|(?<!\S)'([^']+)'(?!\w)", r" \1 ", text)
    for pattern, opened in _CONTRACTIONS:
        text = re.sub(pattern, opened, text)
    return re.sub(r"[?!;:()\u2014]|\.(?!\d)| - ", " , ", text)


def stems(text: str) -> tuple[str, ...]:
    return tuple(each.stem for each in words(text))


def spaced(name: str) -> str:
    """A name of the rules as the words that it is made of."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("_", " ").lower()
