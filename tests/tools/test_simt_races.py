"""What the emulator reports of threads that do not keep in step."""

import dataclasses
import importlib
import json
import re

import numpy as np
import pytest
from driver import HOME, ROOT, TRITON
from simt_rows.harness import SMEM, TID, Case, effect, own_slot
from simt_rows.nvidia import BARRIER, copied, exchange, wait_for, with_barrier

LANE_SLOT = "%lane = and i32 %tid, 31\n" + own_slot(4, index="%lane")
CLEAR = "store i32 0, ptr addrspace(3) %own\n"
ADD = "%old = atomicrmw add ptr addrspace(3) %own, i32 1 monotonic\n"
READ = "%r = load i32, ptr addrspace(3) %own\n"
COMMIT = effect("cp.async.commit_group;")


def only_if(condition, body):
    return f"%is = icmp {condition}\nbr i1 %is, label %then, label %end\nthen:\n{body}br label %end\nend:\n"


def overwritten():
    case = exchange(BARRIER)
    case.body += "\nstore i32 %tid, ptr addrspace(3) %own"
    return case


STOPS = {
    "no barrier between the write in .* and the read in": exchange(""),
    "no barrier between the read in .* and the write in": overwritten(),
    # Each warp clears every counter, so one may clear what another has counted.
    "no barrier between the write in .* and the atomic in": Case(LANE_SLOT + CLEAR + ADD, []),
    "no barrier between the atomic in .* and the read in": Case(
        LANE_SLOT + CLEAR + BARRIER + ADD + READ, []
    ),
    "no wait between the write in .* and the read in": copied(COMMIT, BARRIER),
    "lanes of one store disagree": Case(f"store i32 %tid, {SMEM}", []),
    "a barrier that only some threads reach": Case(only_if("ult i32 %tid, 7", BARRIER), []),
    "an mbarrier never completes": with_barrier(1, wait_for("%mbar"), [], None),
    "out-of-bounds": Case(own_slot(4, start=32768) + CLEAR, []),
}


@pytest.mark.parametrize("message", STOPS)
def test_it_stops_a_kernel_with(message):
    reply, _ = STOPS[message].emulate()
    assert re.search(message, json.dumps(reply))


@pytest.mark.parametrize(
    "case",
    [
        Case(LANE_SLOT + CLEAR + READ, [], 0 * TID),
        Case(LANE_SLOT + CLEAR + BARRIER + ADD + BARRIER + READ, [], np.full(128, 4, "i4")),
    ],
    ids=["warps that write the same value", "atomics between barriers"],
)
def test_it_lets_pass(case):
    reply, blobs = case.emulate()
    assert not reply.get("stop")
    case.check(blobs[len(case.inputs)])


def test_nine_in_ten_deleted_barriers_are_found(monkeypatch):
    monkeypatch.setenv("TRI_REDUCE_HOME", str(HOME))
    monkeypatch.syspath_prepend(ROOT / "scripts/benchmarks")
    outcomes = importlib.import_module("barriers").delete_barriers(TRITON, sample=40, seed=1)
    # docs/simt.md says why these order nothing.
    harmless = {
        (kernel, target, 0)
        for kernel in ("attention", "matmul")
        for target in ("cuda:80", "cuda:90")
    }
    harmless.add(("attention", "cuda:80", 3))
    missed = {dataclasses.astuple(one) for one, is_found in outcomes.items() if not is_found}
    assert missed <= harmless
    assert len(missed) <= len(outcomes) / 10 == 4
