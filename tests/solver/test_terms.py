"""Folding a term, evaluating it and encoding it for z3 all agree with Python's arithmetic."""

import operator
import random

import pytest

from rulelawyer.solver import sets
from rulelawyer.solver.integers import Integers
from rulelawyer.solver.logic import Term, bounds, mask_of
from rulelawyer.solver.model import Model
from rulelawyer.solver.sat import Sat
from rulelawyer.solver.terms import Terms
from rulelawyer.solver.vectors import Vectors
from rulelawyer.solver.work import Work

RANGES = [(0, 1), (0, 1), (0, 2), (0, 5), (-1, 3), (3, 40), (-20, 20), (0, 255), (-(2**20), 2**20)]
OPERATIONS = [
    (Terms.add, operator.add),
    (lambda t, a, b: t.add(a, b, -1), operator.sub),
    (Terms.times, operator.mul),
    (Terms.divide, lambda a, b: a // max(b, 1)),
    (Terms.remainder, lambda a, b: a % max(b, 1)),
    (Terms.minimum, min),
    (Terms.maximum, max),
    (Terms.equal, operator.eq),
    (Terms.less, operator.lt),
    (Terms.at_most, operator.le),
    (lambda t, a, b: t.both(t.truth(a), t.truth(b)), lambda a, b: bool(a and b)),
    (lambda t, a, b: t.either(t.truth(a), t.truth(b)), lambda a, b: bool(a or b)),
]


def grown(terms, rng):
    """Variables with values, and terms over them with what they should come to."""
    chosen = {terms.variable(n, *ends): rng.randint(*ends) for n, ends in enumerate(RANGES)}
    made = [*chosen.items(), *((n, n) for n in (0, 1, 2, 3, -1, 7, -(2**20)))]
    while len(made) < 90:
        (a, x), (b, y), (c, z) = rng.choices(made, k=3)
        form = rng.random()
        if form < 0.15:
            new = terms.ite(terms.truth(a), b, c), y if x else z
        elif form < 0.25 and mask_of(a):
            table = rng.choices(made, k=4)
            new = terms.select(a, lambda n, t=table: t[n % 4][0]), table[x % 4][1]
        elif form < 0.32:
            parts = rng.choices(made, k=9)
            new = terms.total(term for term, _ in parts), sum(value for _, value in parts)
        elif form < 0.4:
            wanted = rng.sample(range(-3, 12), 6)
            new = terms.within(a, sets.of(wanted)), int(x in wanted)
        else:
            symbolic, plain = rng.choice(OPERATIONS)
            new = symbolic(terms, a, b), int(plain(x, y))
        if max(map(abs, bounds(new[0]))) < 2**22:
            made.append(new)
    return chosen, made


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 900), marks=pytest.mark.slow)])
def test_terms_mean_what_python_does(seeds):
    for seed in seeds:
        terms = Terms()
        chosen, made = grown(terms, random.Random(seed))
        model = Model(chosen, {})
        for term, value in made:
            assert model.value(term) == value, seed
            assert bounds(term)[0] <= value <= bounds(term)[1], seed
            assert not mask_of(term) or sets.has(mask_of(term), value), seed
        work = Work(terms, 1, bool)
        work.allow(10**7)
        sat = Sat((Vectors if seed % 4 else Integers)(terms, work), 10**7)
        sat.add(terms.all(terms.equal(*pair) for pair in chosen.items()))
        claims = [
            claim
            for term, value in made
            if isinstance(term, Term)
            for claim in (terms.equal(term, value), terms.less(value - 1, term))
        ]
        assert not sat.check([terms.negate(terms.all(claims))]), seed
        assert sat.check() and chosen.items() <= sat.values().items(), seed
        sat.close()
