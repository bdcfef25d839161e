"""One z3 solver: assert flags, then check them under assumptions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from z3 import z3core
from z3.z3types import Ast

from .encoding import Encoding, Node
from .logic import Term, Value
from .work import STEPS_PER_TERM, Undecided

_POLL_SECONDS = 0.1
_BRIEF_STEPS, _BRIEF_SIZE = 3_200_000, 2000  # such a check ends within about a second by itself


class Sat:
    """`most` bounds its work. One check may take half of that."""

    def __init__(self, encoding: Encoding, most: int) -> None:
        self._encoding, self._work = encoding, encoding.work
        self._until = self._work.done + most
        context = self._context = encoding.context
        params = z3core.Z3_mk_params(context)
        z3core.Z3_params_inc_ref(context, params)
        self._steps = steps = min(STEPS_PER_TERM * max(1, most // 2), 2**32 - 1)
        z3core.Z3_params_set_uint(context, params, encoding.symbol("rlimit"), steps)
        z3core.Z3_params_set_bool(context, params, encoding.symbol("ctrl_c"), False)
        self._solver = encoding.solver(params)
        z3core.Z3_solver_inc_ref(context, self._solver)
        z3core.Z3_solver_set_params(context, self._solver, params)
        z3core.Z3_params_dec_ref(context, params)
        self._axioms = 0
        self._switches: dict[Value, Node] = {}
        self._assumed: dict[int, Value] = {encoding.true.value: 1}

    def allow(self, more: int) -> None:
        self._until = self._work.done + more

    def close(self) -> None:
        z3core.Z3_solver_dec_ref(self._context, self._solver)

    def add(self, flag: Value) -> None:
        if flag != 1:
            z3core.Z3_solver_assert(
                self._context, self._solver, self._encoding.encode(flag, self._until)
            )

    def check(self, assumed: Sequence[Value] = ()) -> bool:
        context, nodes = self._context, [self._switch(flag) for flag in assumed if flag != 1]
        if self._work.left() and self._work.done > self._until:
            raise Undecided("z3 ran out of its budget")
        for axiom in self._encoding.axioms[self._axioms :]:
            z3core.Z3_solver_assert(context, self._solver, axiom)
        self._axioms = len(self._encoding.axioms)
        answer = self._interruptible_check([self._encoding.true, *nodes])
        self._count_steps()
        if answer == 0:
            self._work.left()
            raise Undecided("z3 ran out of its budget")
        return bool(answer > 0)

    def _interruptible_check(self, nodes: list[Node]) -> int:
        """z3 runs in a thread of its own, since only the main one hears Ctrl-C."""
        own = self._context, self._solver
        assumptions = len(nodes), (Ast * len(nodes))(*nodes)
        if self._steps <= _BRIEF_STEPS and self._encoding.size <= _BRIEF_SIZE:
            return int(z3core.Z3_solver_check_assumptions(*own, *assumptions))
        with ThreadPoolExecutor(1) as thread:
            check = thread.submit(lambda: z3core.Z3_solver_check_assumptions(*own, *assumptions))
            try:
                while wait([check], _POLL_SECONDS).not_done and not self._work.stop():
                    pass
            finally:
                while not check.done():
                    z3core.Z3_solver_interrupt(*own)
                    wait([check], _POLL_SECONDS)
        return int(check.result())

    def _count_steps(self) -> None:
        context, encoding = self._context, self._encoding
        figures = z3core.Z3_solver_get_statistics(context, self._solver)
        z3core.Z3_stats_inc_ref(context, figures)
        steps = re.search(r"rlimit-count\s+(\d+)", z3core.Z3_stats_to_string(context, figures))
        z3core.Z3_stats_dec_ref(context, figures)
        if steps:
            self._work.other += (int(steps[1]) - encoding.steps) // STEPS_PER_TERM + 1
            encoding.steps = int(steps[1])

    def _switch(self, flag: Value) -> Node:
        node = self._switches.get(flag)
        if node is None:
            node = self._switches[flag] = self._encoding.switch()
            self._assumed[node.value] = flag
            implied = z3core.Z3_mk_implies(
                self._context, node, self._encoding.encode(flag, self._until)
            )
            z3core.Z3_solver_assert(self._context, self._solver, implied)
        return node

    def core(self) -> set[Value]:
        """Assumptions that were enough to fail the last check."""
        context = self._context
        core = z3core.Z3_solver_get_unsat_core(context, self._solver)
        z3core.Z3_ast_vector_inc_ref(context, core)
        count = z3core.Z3_ast_vector_size(context, core)
        nodes = [z3core.Z3_ast_vector_get(context, core, n) for n in range(count)]
        z3core.Z3_ast_vector_dec_ref(context, core)
        return {self._assumed[node.value] for node in nodes}

    def values(self) -> dict[Term, int]:
        """The variables that the last check gave values to."""
        context, values = self._context, {}
        model = z3core.Z3_solver_get_model(context, self._solver)
        z3core.Z3_model_inc_ref(context, model)
        for n in range(z3core.Z3_model_get_num_consts(context, model)):
            declaration = z3core.Z3_model_get_const_decl(context, model, n)
            variable = self._encoding.variables.get(declaration.value)
            if variable is None:
                continue
            node = z3core.Z3_model_get_const_interp(context, model, declaration)
            if variable.flag:
                values[variable] = int(z3core.Z3_get_bool_value(context, node) > 0)
            else:
                values[variable] = self._encoding.number(variable, node)
        z3core.Z3_model_dec_ref(context, model)
        return values
