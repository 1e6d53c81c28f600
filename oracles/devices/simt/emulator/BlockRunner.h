#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_BLOCKRUNNER_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_BLOCKRUNNER_H

#include "oracles/devices/simt/emulator/Issue.h"

#include "llvm/ADT/BitVector.h"

#include <atomic>

namespace trireduce::simt {

/// Runs blocks, one after another, in lock-step.
///
/// The threads that are at one step form a *strand*. Of the strands that can go
/// on, the one that is earliest in the code always does. So threads that a
/// branch has parted meet again where its arms join, and warps that wait for
/// each other run apart.
class BlockRunner {
public:
  /// Once another host thread sets `isAbandoned`, any loop counts as endless.
  BlockRunner(const Request &request, const Code &code, GlobalMemory &global,
              Observations &observations, const std::atomic<bool> &isAbandoned);

  /// Starts the block with this number, in which x varies fastest.
  void start(int64_t number);
  /// Runs that block. Returns true once it has ended, or false if it only polls
  /// global memory, which another block has to change. It may throw a `Stop`.
  bool resume();

private:
  struct Strand {
    /// The number of its next step.
    size_t pc = 0;
    ThreadSet threads;
    Issue::Wait waitsFor = Issue::Wait::None;
    /// The `Ordering::progress` at which it began to wait.
    uint64_t waitsSince = 0;
    /// It polls in a loop, so the others go first.
    bool isStalled = false;
  };

  void compute(const Step &step, const ThreadSet &active);
  /// Returns the warps that have to wait, and what for.
  std::pair<uint32_t, Issue::Wait> act(const Step &step,
                                       const ThreadSet &active);
  /// Runs `strand` until it waits, ends, or may no longer be the earliest.
  void advance(Strand strand);
  void jumpBack(Strand &strand);
  /// Adds a strand, or its threads to the one that is at the same step.
  void park(const Strand &strand);
  Stop describe(const SharedRace &race) const;
  [[noreturn]] void reportDeadlock();

  Block block;
  const std::atomic<bool> &isAbandoned;
  const ThreadSet everyThread;
  /// The slots of the register file that the kernel's body writes.
  llvm::BitVector slotsOfBody;
  /// They are ordered by `pc`.
  std::vector<Strand> strands;
  /// Holds a result of which only some lanes are wanted.
  std::vector<uint64_t> scratch;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_BLOCKRUNNER_H
