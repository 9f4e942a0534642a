"""Every long kernel returns when the stop flag is set, and Ctrl-C sets it."""

import _thread
import threading

import numpy as np
import pytest

import workbench
from support import MINERS, baskets
from workbench import Context, Transactions
from workbench.mining import Request, frequent_database, pattern_tree
from workbench.registry import Registry

STEPS = Registry().steps


@pytest.mark.parametrize("miner", MINERS)
def test_a_search_stops_midway(miner):
    rows = np.random.default_rng(0).random((60_000, 60)) < 0.5
    data = Transactions.from_lists([np.flatnonzero(row).tolist() for row in rows])
    step, stop = STEPS["mine"][miner](min_count=20), np.zeros(1, bool)
    database = frequent_database(data, 20, Context(), reads_baskets=step.reads_baskets)
    search = step.kernel_for(database.baskets)
    nodes = np.empty(5_000_000, pattern_tree.NODE)
    tree = pattern_tree.new_tree(nodes, Request(20), np.zeros(1, np.int64), 0, stop)
    worker = threading.Thread(target=search, args=(database, np.array([59]), tree))
    worker.start()
    while worker.is_alive() and tree.totals["nodes"][0] < 100:
        worker.join(0.001)
    stop[0] = True
    worker.join()
    assert tree.totals["nodes"][0] >= 100
    assert not tree.totals["halted"][0], "it ran on until the tree was full"


def test_a_stopped_step_gives_no_partial_result():
    rules = workbench.mine(baskets("abc"), min_count=1)
    stopped = Context(stop=np.ones(1, bool))
    with pytest.raises(KeyboardInterrupt):
        STEPS["mine"]["eclat"](min_count=1).mine(baskets("abc"), stopped)
    with pytest.raises(KeyboardInterrupt):
        rules.redundant(rules.confidence, workers=stopped)


def test_ctrl_c_sets_the_flag_that_tasks_poll():
    context = Context()

    def wait_for_flag(_task):
        threading.Event().wait(0.05)  # Until the main thread is waiting for this task.
        _thread.interrupt_main()
        return any(context.stop[0] or threading.Event().wait(0.01) for _ in range(500))

    outcomes = []
    with pytest.raises(KeyboardInterrupt):
        context.map(lambda task: outcomes.append(wait_for_flag(task)), [1], "waiting")
    assert outcomes == [True]
