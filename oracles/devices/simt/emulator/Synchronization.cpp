#include "oracles/devices/simt/emulator/Synchronization.h"

namespace trireduce::simt {
namespace {

constexpr unsigned barriersOfBlock = 16;

/// The inputs are the number of a barrier, and the threads that it takes.
void arrive(Issue &issue, bool waits) {
  Block &block = issue.block;
  issue.requireWholeWarps("a barrier");
  std::array<unsigned, barriersOfBlock> arrivals = {};
  issue.active.forEachWarp([&](unsigned warp) {
    unsigned thread = issue.active.firstOf(warp),
             number = issue.input(0, thread), threads = issue.input(1, thread),
             warps = threads / block.warpSize;
    auto fault = [&](StringRef problem) {
      issue.fault("an invalid barrier", thread,
                  "barrier " + Twine(number) + ", for " + Twine(threads) +
                      " threads, " + problem);
    };
    if (number >= barriersOfBlock || warps == 0 ||
        threads % block.warpSize != 0)
      fault("does not exist");
    // A GPU would group the warps in whichever order they come.
    if (++arrivals[number] > warps)
      fault("is reached by more at once");
    if (!block.ordering.arrive(number, warp, warps, waits))
      fault("is in use for another number of threads");
  });
}

} // namespace

void barrier(Emitter &emitter, Reg number, std::optional<Reg> threads,
             bool waits) {
  Reg count =
      threads.value_or(emitter.constant(i32, emitter.machine.threads()));
  emitter.act({}, {number, count},
              [waits](Issue &issue) { arrive(issue, waits); });
  if (waits)
    emitter.act({}, {}, [](Issue &issue) {
      issue.active.forEachWarp([&](unsigned warp) {
        if (issue.block.ordering.isWaiting(warp))
          issue.suspend(warp, Issue::Wait::Barrier);
      });
    });
}

void commitGroup(Emitter &emitter, Queue queue) {
  emitter.act({}, {}, [queue](Issue &issue) {
    issue.active.forEachWarp(
        [&](unsigned warp) { issue.block.ordering.commit(queue, warp); });
  });
}

void waitForGroups(Emitter &emitter, Queue queue, size_t left) {
  emitter.act({}, {}, [queue, left](Issue &issue) {
    issue.active.forEachWarp(
        [&](unsigned warp) { issue.block.ordering.wait(queue, warp, left); });
  });
}

} // namespace trireduce::simt
