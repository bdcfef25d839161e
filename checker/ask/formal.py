"""Deleted once app/api/ask.py and check/questions.py call `parsing.parse`."""

from dataclasses import dataclass

from .parsing import looks_formal

__all__ = ["looks_formal", "read_question"]


@dataclass
class Unparsed:
    text: str
    given: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text


read_question = Unparsed
