"""The native search: the core compiled by LLVM, over bit-packed positions.

`driver` runs the search, `layout` gives cells their bits, and `rules_code` spells a game for LLVM.
`board`, `paths`, `expansion` and `table` are the same for every game, and are written in a subset
of Python, which `subset` compiles, so that nobody needs a C compiler.
"""
