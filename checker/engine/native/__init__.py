"""The native search: the core compiled by LLVM, over bit-packed positions.

`driver` runs the search, `layout` gives cells their bits, and `rules_code` spells a game for LLVM.
`paths`, `expansion` and `table` are the same for every game. They are written in a small subset of
Python, which `subset` compiles, so that nobody needs a C compiler.
"""
