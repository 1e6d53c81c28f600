"""What the emulator reports of threads that do not keep in step."""

import dataclasses
import importlib
import json
import re

import numpy as np
import pytest
from driver import HOME, ROOT, TRITON
from simt_rows.harness import SMEM, TID, Case, effect, own_slot
from simt_rows.nvidia import BARRIER, copied, exchange, tensor_store, wait_for, with_barrier

LANE_SLOT = "%lane = and i32 %tid, 31\n" + own_slot(4, index="%lane")
CLEAR = "store i32 0, ptr addrspace(3) %own\n"
ADD = "%old = atomicrmw add ptr addrspace(3) %own, i32 1 monotonic\n"
READ = "%r = load i32, ptr addrspace(3) %own\n"
COMMIT = effect("cp.async.commit_group;")


def only_if(condition, body, name="if"):
    return (
        f"%{name} = icmp {condition}\nbr i1 %{name}, label %{name}.then, label %{name}.end\n"
        f"{name}.then:\n{body}br label %{name}.end\n{name}.end:\n"
    )


def repeated(count, body=""):
    return (
        "br label %before\nbefore:\nbr label %loop\nloop:\n%i = phi i32 [0, %before], [%next, %loop]\n"
        f"{body}%next = add i32 %i, 1\n%again = icmp ult i32 %next, {count}\n"
        "br i1 %again, label %loop, label %after\nafter:\n"
    )


def staggered(barriers):
    """The upper warps stay one barrier behind the others, as in AMD's ping-pong schedule."""
    body = only_if("uge i32 %tid, 64", BARRIER, "upper") + repeated(4, BARRIER * barriers)
    return Case(body + only_if("ult i32 %tid, 64", BARRIER, "lower"), [])


def overwritten_during_tensor_store():
    """The wait for a later read of the same bytes does not cover the store's read."""
    case = tensor_store(adds=False)
    product = (
        "{ .reg .f32 d; mov.f32 d, 0; wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {d, d, d, d}, "
        "$0, $0, 0, 1, 1, 0, 0; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"
    )
    case.body = case.body.replace("cp.async.bulk.wait_group 0;", "")
    case.body += "\n" + effect(product, "l", f"i64 {1 << 62 | 64 << 32}")
    case.body += f"\n{BARRIER}store i32 1, {SMEM}"
    return case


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
    "no wait between the read in .* and the write in": overwritten_during_tensor_store(),
    "lanes of one store disagree": Case(f"store i32 %tid, {SMEM}", []),
    # Copies that may differ do not excuse a second store after a read.
    '"stop": {.*no barrier between the write in .* and the write in': Case(
        only_if("eq i32 %tid, 0", f"store i32 1, {SMEM}\nload i32, {SMEM}\n", "first")
        + only_if("eq i32 %tid, 32", f"store i32 2, {SMEM}\n", "second"),
        [],
        request={"copies_may_differ": True},
    ),
    "barrier 16, for 128 threads, does not exist": Case(effect("bar.sync 16;"), []),
    "barrier 1, for 70 threads, does not exist": Case(effect("bar.sync 1, 70;"), []),
    "is reached by more at once": Case(effect("bar.sync 1, 64;"), []),
    "is in use for another number": Case(
        only_if("ult i32 %tid, 32", effect("bar.arrive 1, 64;") + "\n") + effect("bar.sync 1;"), []
    ),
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


@pytest.mark.parametrize("barriers", [1, 2, 3])
def test_warps_may_be_in_different_rounds_of_one_barrier(barriers):
    reply, _ = staggered(barriers).emulate()
    assert (reply["refusal"], reply["stop"]) == ("", None)


def test_lanes_that_leave_a_polling_loop_wait_for_their_warp():
    poll = "atomicrmw max ptr addrspace(1) %p0, i32 0 monotonic\n"
    reply, _ = Case(repeated("%tid", poll) + BARRIER, [TID]).emulate()
    assert (reply["refusal"], reply["stop"]) == ("", None)


@pytest.mark.parametrize(("last_lane_wins", "winner"), [(False, 0), (True, 127)])
def test_either_of_the_lanes_that_collide_in_global_memory_can_win(last_lane_wins, winner):
    store = "store i32 {}, ptr addrspace(1) %in0"
    case = Case(store.format("%tid"), [TID + 9], request={"last_lane_wins": last_lane_wins})
    reply, blobs = case.emulate()
    assert "lane 0" in reply["collision"]["detail"]
    assert np.frombuffer(blobs[0], "i4")[0] == winner
    assert Case(store.format(5), [TID]).emulate()[0]["collision"] is None


@pytest.mark.parametrize(("last_lane_wins", "winner"), [(False, 0), (True, 127)])
def test_either_of_the_lanes_of_an_atomic_can_come_first(last_lane_wins, winner):
    swap = "cmpxchg ptr addrspace(1) {}, i32 -1, i32 %tid monotonic monotonic"
    case = Case(swap.format("%in0"), [TID - 1], request={"last_lane_wins": last_lane_wins})
    reply, blobs = case.emulate()
    assert reply["atomics_collide"]
    assert np.frombuffer(blobs[0], "i4")[0] == winner
    assert not Case(swap.format("%p0"), [TID]).emulate()[0]["atomics_collide"]


BLOCK = "%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()\n"
LONG_GRID = {"grid": [40, 1, 1]}


def test_a_fault_is_not_hidden_by_a_later_block_that_never_ends():
    body = BLOCK + "%late = icmp ugt i32 %block, 4\n%count = select i1 %late, i32 -1, i32 200000\n"
    body += repeated("%count") + only_if("eq i32 %block, 4", "call void @llvm.trap()\n")
    reply, _ = Case(body, [], request=LONG_GRID).emulate()
    assert reply["stop"]["event"]["program"] == [4, 0, 0]


def test_each_block_has_the_whole_limit_on_loops():
    for count, is_stopped in [(60000, False), (130000, True)]:
        case = Case(repeated(count), [], request={**LONG_GRID, "max_loop_steps": 100000})
        assert bool(case.emulate()[0]["stop"]) == is_stopped


def test_an_inactive_lane_holds_nothing_of_an_earlier_block():
    read = "%wide = zext i32 %block to i64\n%own = add i64 %wide, 7\n"
    read += "%seen = call i64 @llvm.amdgcn.readlane.i64(i64 %own, i32 5)\n"
    read += "store i64 %seen, ptr addrspace(1) %p0\n"
    body = "%block = call i32 @llvm.amdgcn.workgroup.id.x()\n%rank = mul i32 %tid, %block\n"
    case = Case(body + only_if("eq i32 %rank, 0", read), [TID.astype("i8")], target="hip:gfx942")
    case.request = {"grid": [2, 1, 1]}
    assert np.frombuffer(case.emulate()[1][0], "i8")[:2].tolist() == [0, 7]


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
