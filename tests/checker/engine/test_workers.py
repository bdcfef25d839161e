import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import worker_tasks

import rulelawyer
from rulelawyer.checker.engine import processes
from rulelawyer.checker.engine.budget import Budget, memory_in_use, parse_memory
from rulelawyer.checker.engine.workers import Workers
from rulelawyer.grammar.errors import RulesError


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_order_with_progress(jobs):
    seen = []
    budget = Budget(progress=seen.append)
    results = Workers(jobs).map(worker_tasks.power, 2, range(9), budget, "squares")
    assert results == [n * n for n in range(9)]
    assert (seen[-1].task, seen[-1].done, seen[-1].total) == ("squares", 9, 9)
    assert budget.stopped is None


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_tasks_exception_reaches_the_caller(jobs):
    with pytest.raises(LookupError):
        Workers(jobs).map(worker_tasks.fail, None, range(4), Budget())


@pytest.mark.parametrize("jobs", [1, 2])
def test_time_ends_running_tasks_and_skips_the_rest(jobs):
    budget = Budget(seconds=1)
    results = Workers(jobs).map(worker_tasks.wait_for_the_budget, None, range(5), budget)
    assert budget.stopped == "time"
    assert "time" in results[:jobs] and results[jobs:] == [None] * (5 - jobs)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_the_work_without_raising(jobs):
    outer = signal.signal(signal.SIGINT, signal.default_int_handler)
    with Budget(seconds=30) as budget:
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        results = Workers(jobs).map(worker_tasks.wait_for_the_budget, None, range(5), budget)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert budget.stopped == "interrupt" and results[-1] is None
    assert signal.signal(signal.SIGINT, outer) is signal.default_int_handler


def test_the_tasks_of_a_dead_process_are_run_again():
    results = Workers(2).map(worker_tasks.die_away_from_home, os.getpid(), range(8), Budget())
    assert results == list(range(8))


def test_memory_spends_the_budget():
    tight, default = Budget(memory=memory_in_use() // 2), Budget()
    assert tight.spent() and tight.stopped == "memory"
    assert default.room() > 0 and not default.spent()


@pytest.mark.parametrize("text", ["512", "512M", "512 mb", "0.5GiB"])
def test_amounts_of_memory(text):
    assert parse_memory(text) == 2**29


@pytest.mark.parametrize("text", ["", "0", "-1G", "lots", "2 GG"])
def test_bad_amounts_of_memory(text):
    with pytest.raises(RulesError, match="not an amount of memory"):
        parse_memory(text)


def test_a_containers_quota_limits_the_jobs(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    assert (Workers(None).jobs, Workers(3).jobs) == (1, 3)


def test_windows_gets_no_more_than_61_processes(monkeypatch):
    def pool(jobs, *_):
        raise LookupError(jobs)

    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(processes, "ProcessPoolExecutor", pool)
    with pytest.raises(LookupError, match=r"^61$"):
        Workers(100).map(worker_tasks.power, 2, range(100), Budget())


@pytest.fixture
def start_cluster(tmp_path):
    """Starts a scheduler on this machine, and a worker for each folder of modules given."""
    distributed = pytest.importorskip("distributed")
    file, started = tmp_path / "scheduler.json", []
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def run(folder, *role):
        path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
        words = [sys.executable, "-m", "dask", *role, *common, "--scheduler-file", str(file)]
        environment = {**os.environ, "PYTHONPATH": path}
        started.append(
            subprocess.Popen(words, env=environment, cwd=tmp_path, stderr=subprocess.DEVNULL)
        )

    def start(*folders):
        run(without_the_package(tmp_path), "scheduler", "--port", "0")
        for folder in folders:
            run(folder, "worker", "--nthreads", "1", "--no-nanny")
        while not file.exists() or not file.read_text().endswith("}"):
            assert started[0].poll() is None
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(len(folders), timeout=120)
        return address, started[1:]

    yield start
    for process in started:
        process.kill()
        process.wait()


def without_the_package(folder):
    (folder / "bare").mkdir(exist_ok=True)
    (folder / "bare/rulelawyer.py").write_text("raise ModuleNotFoundError('no rulelawyer')")
    return folder / "bare"


@pytest.fixture
def cluster(start_cluster):
    return start_cluster(*[Path(worker_tasks.__file__).parent] * 2)


def test_a_worker_without_the_package_is_an_error(start_cluster, tmp_path):
    address, _ = start_cluster(without_the_package(tmp_path))
    with pytest.raises(RulesError, match="lacks this rulelawyer"):
        Workers(cluster=address).map(worker_tasks.power, 2, range(3), Budget(60))


def test_a_cluster_gets_the_memory_cap_and_needs_this_code_and_a_worker(
    start_cluster, tmp_path, monkeypatch
):
    workers = Workers(cluster=start_cluster(Path(worker_tasks.__file__).parent)[0])
    assert workers.map(worker_tasks.memory_cap, None, [0], Budget(60, 2**33)) == [2**33]
    with monkeypatch.context() as other, pytest.raises(RulesError, match="and this is 0"):
        other.setattr("rulelawyer.checker.engine.cluster.edition", lambda: "0.1")
        workers.map(worker_tasks.power, 2, [1], Budget(60))
    monkeypatch.setattr("rulelawyer.checker.engine.cluster._CONNECT_SECONDS", 2)
    with pytest.raises(RulesError, match="lost all its workers"):
        workers.map(worker_tasks.kill_one_worker, tmp_path, [5], Budget(60))


def test_a_cluster_survives_the_death_of_a_worker(cluster, tmp_path):
    address, machines = cluster
    workers = Workers(cluster=address)
    results = workers.map(worker_tasks.kill_one_worker, tmp_path, range(20), Budget(seconds=120))
    assert results == [n * n for n in range(20)]
    assert len(list(tmp_path.glob("worker-*"))) == 2
    assert [process.poll() for process in machines].count(1) == 1
    with pytest.raises(LookupError):
        workers.map(worker_tasks.fail, None, range(2), Budget())


@pytest.mark.slow
def test_check_on_a_cluster_that_loses_a_worker_gives_the_result_of_one_job(cluster):
    address, machines = cluster

    def kill_one_midway(task, done, total):
        if done and total:
            machines[0].kill()

    rules = rulelawyer.load("goofspiel")
    remote = rulelawyer.Effort(cluster=address, progress=kill_one_midway)
    assert rulelawyer.check(rules, effort=remote).to_json() == rulelawyer.check(rules).to_json()
    assert [process.poll() is None for process in machines] == [False, True]


def test_a_bad_cluster_address_is_bad_input():
    pytest.importorskip("distributed")
    with pytest.raises(RulesError, match="no Dask scheduler"):
        Workers(cluster="nonsense://127.0.0.1").map(worker_tasks.power, 2, [1], Budget())
