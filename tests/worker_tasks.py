"""Tasks for the tests of `Workers`, in a module that other processes can import."""

import os
import time


def power(exponent, base, budget):
    time.sleep(0.01 * (base % 3))  # so that tasks finish out of order
    return base**exponent


def fail(_, task, budget):
    raise LookupError(task)


def wait_for_the_budget(_, task, budget):
    while not budget.spent():
        time.sleep(0.01)
    return budget.stopped


def die_away_from_home(home, task, budget):
    if task == 3 and os.getpid() != home:
        os._exit(1)
    return task


def kill_one_worker(folder, task, budget):
    """The first worker to reach task 5 dies in the middle of it."""
    (folder / f"worker-{os.getpid()}").touch()
    time.sleep(0.05)
    if task == 5 and not (folder / "killed").exists():
        (folder / "killed").touch()
        os._exit(1)
    return task * task


def spin(_, task, budget):
    while True:
        pass


def block(_, task, budget):
    """Like a long call into z3, this hears no exception."""
    time.sleep(3600)


def memory_cap(_, task, budget):
    return budget.memory
