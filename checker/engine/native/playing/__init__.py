"""Native play, one move after another: the ground of the fuzzer, the shrinker and `simulate`.

`player` sets a game up, and `code` spells its rules for LLVM. The rest, but for `records`, is the
same for every game, and is written in the subset of Python that `subset` compiles.
"""
