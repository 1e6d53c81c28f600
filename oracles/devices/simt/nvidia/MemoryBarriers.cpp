/// The instructions on mbarriers. For the race check, setting one up or ending
/// it writes its bytes, and any other use reads them.

#include "oracles/devices/simt/nvidia/Rows.h"

namespace trireduce::simt::ptx {
namespace {

constexpr unsigned barrierBytes = 8;

/// Notes that `thread` gives the mbarrier at `address` the contents `state`.
void overwrite(const Issue &issue, uint64_t address, unsigned thread,
               uint64_t state) {
  issue.beginShared(AccessKind::Write, issue.block.ordering.now(thread / 32));
  issue.block.shared.write(
      issue.checkShared(address, barrierBytes, barrierBytes, thread),
      barrierBytes, reinterpret_cast<const char *>(&state));
}

void update(const Issue &issue, unsigned thread, int64_t bytes,
            int64_t arrivals) {
  Ordering::MemoryBarrier &barrier =
      barrierAt(issue, issue.input(0, thread), thread);
  if (arrivals > barrier.pendingArrivals)
    issue.fault("too many arrivals at an mbarrier", thread,
                Twine(arrivals) + " arrive, and " +
                    Twine(barrier.pendingArrivals) + " are pending");
  issue.block.ordering.update(barrier, thread / 32, bytes, arrivals);
}

} // namespace

Ordering::MemoryBarrier &barrierAt(const Issue &issue, uint64_t address,
                                   unsigned thread) {
  uint32_t offset =
      issue.checkShared(address, barrierBytes, barrierBytes, thread);
  issue.beginShared(AccessKind::Read, issue.block.ordering.now(thread / 32));
  issue.block.shared.touch(offset, barrierBytes);
  Ordering::MemoryBarrier *barrier = issue.block.ordering.barrierAt(offset);
  if (!barrier)
    issue.fault("a use of an mbarrier that is not initialized", thread,
                "offset " + Twine(offset) + " of shared memory");
  return *barrier;
}

void initializeBarrier(const Statement &statement) {
  statement.emitter.act(
      {}, {statement.address(0, Space::Shared), statement.read(1, i32)},
      [](Issue &issue) {
        issue.active.forEachThread([&](unsigned thread) {
          overwrite(issue, issue.input(0, thread), thread,
                    issue.input(1, thread));
          issue.block.ordering.initialize(issue.inputLanes(0)[thread],
                                          issue.inputLanes(1)[thread]);
        });
      });
}

void invalidateBarrier(const Statement &statement) {
  statement.emitter.act(
      {}, statement.address(0, Space::Shared), [](Issue &issue) {
        issue.active.forEachThread([&](unsigned thread) {
          overwrite(issue, issue.input(0, thread), thread, 0);
          if (Ordering::MemoryBarrier *barrier =
                  issue.block.ordering.barrierAt(issue.inputLanes(0)[thread]))
            barrier->isValid = false;
        });
      });
}

void arriveAtBarrier(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  bool arrives = statement.has("arrive"), expects = statement.has("expect_tx");
  // An arrival has a destination first, for a state that only `_` may take.
  size_t first = arrives;
  if (arrives && !statement.isDiscarded(0))
    refuse("a result");
  Reg number = statement.count() > first + 1 ? statement.read(first + 1, i32)
                                             : emitter.constant(i32, 1);
  emitter.act(
      {}, {statement.address(first, Space::Shared), number}, [=](Issue &issue) {
        issue.active.forEachThread([&](unsigned thread) {
          int64_t given = issue.inputLanes(1)[thread];
          update(issue, thread, expects ? given : 0, expects ? arrives : given);
        });
      });
}

void waitForBarrier(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  // The hardware may suspend a thread until the phase is complete. That always
  // happens here, so the loop around the instruction is never taken.
  emitter.act({}, {statement.address(1, Space::Shared), statement.read(2, i32)},
              [](Issue &issue) {
                issue.active.forEachThread([&](unsigned thread) {
                  auto isAsBefore = [&](size_t index) {
                    return issue.input(index, thread) ==
                           issue.input(index, thread - 1);
                  };
                  if (thread % 32 != 0 && issue.active.contains(thread - 1) &&
                      isAsBefore(0) && isAsBefore(1))
                    return;
                  if (!issue.block.ordering.tryWait(
                          barrierAt(issue, issue.input(0, thread), thread),
                          thread / 32, issue.input(1, thread)))
                    issue.suspend(thread / 32, Issue::Wait::MemoryBarrier);
                });
              });
  statement.write(0, emitter.constant(i1, 1));
}

void arriveAfterCopies(Emitter &emitter, Reg address, bool isNoInc) {
  emitter.act({}, address, [isNoInc](Issue &issue) {
    issue.active.forEachThread([&](unsigned thread) {
      issue.block.ordering.trackCopies(
          barrierAt(issue, issue.input(0, thread), thread), thread / 32);
      // Without `.noinc`, it first adds the arrival that it then makes.
      if (isNoInc)
        update(issue, thread, 0, 1);
    });
  });
}

} // namespace trireduce::simt::ptx
