#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ISSUE_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ISSUE_H

#include "oracles/devices/simt/emulator/Block.h"

namespace trireduce::simt {

/// One execution of a step, by the threads that are active at it. An action may
/// write only their lanes of its results.
class Issue {
public:
  Issue(Block &block, const Step &step, const ThreadSet &active)
      : block(block), step(step), active(active),
        operands(&block.code.operands[step.firstOperand]) {}

  /// These return all lanes of an operand. `T` has to be as wide as a lane.
  template <typename T = uint32_t>
  const T *inputLanes(size_t index) const {
    return reinterpret_cast<T *>(block.lanesOf(operands[step.results + index]));
  }
  template <typename T = uint32_t>
  T *resultLanes(size_t index) const {
    return reinterpret_cast<T *>(block.lanesOf(operands[index]));
  }

  uint64_t input(size_t index, unsigned thread) const {
    return operands[step.results + index] % 2 != 0
               ? inputLanes<uint64_t>(index)[thread]
               : inputLanes(index)[thread];
  }
  void setResult(size_t index, unsigned thread, uint64_t value) const {
    if (operands[index] % 2 != 0)
      resultLanes<uint64_t>(index)[thread] = value;
    else
      resultLanes(index)[thread] = static_cast<uint32_t>(value);
  }

  /// Starts an access of one warp to shared memory, which completes at
  /// `moment`.
  void beginShared(AccessKind kind, const Moment &moment) const {
    block.shared.begin({kind, moment, step.site,
                        static_cast<uint32_t>(block.observations.steps)});
  }
  /// Ends the run unless shared memory has these bytes, and they are aligned.
  uint32_t checkShared(uint64_t address, size_t size, unsigned alignment,
                       unsigned thread) const {
    if (!block.shared.contains(address, size) || address & (alignment - 1))
      faultInShared(address, size, thread);
    return static_cast<uint32_t>(address);
  }

  /// Returns bytes of global memory, or ends the run as `checkShared` does.
  char *findGlobal(uint64_t address, size_t size, unsigned alignment,
                   bool forWriting, unsigned thread) const {
    char *bytes = block.global.find(address, size, forWriting);
    if (!bytes || address & (alignment - 1))
      faultInGlobal(address, size, forWriting, thread);
    if (forWriting && block.request.watchedAddress &&
        *block.request.watchedAddress - address < size)
      block.observations.writer = eventOf(thread, "");
    return bytes;
  }

  /// Ends the run unless every warp that takes part does so with all its lanes.
  /// `what` names the instruction.
  void requireWholeWarps(StringRef what) const;

  /// Says that `thread` did `what`, which may be empty, in this step.
  ThreadEvent eventOf(unsigned thread, const Twine &what) const;
  /// Ends the run. The message is `kind` and the name of the op.
  [[noreturn]] void fault(const Twine &kind, unsigned thread,
                          const Twine &what) const;

  enum class Wait { None, Barrier, MemoryBarrier };
  /// Says that `warp` cannot go on yet. The action is called for it again once
  /// the block has made progress.
  void suspend(unsigned warp, Wait reason) {
    suspendedWarps |= 1U << warp;
    waitsFor = reason;
  }

  Block &block;
  const Step &step;
  const ThreadSet &active;
  uint32_t suspendedWarps = 0;
  Wait waitsFor = Wait::None;

private:
  [[noreturn]] void faultInShared(uint64_t address, size_t size,
                                  unsigned thread) const;
  [[noreturn]] void faultInGlobal(uint64_t address, size_t size,
                                  bool forWriting, unsigned thread) const;

  const uint32_t *operands;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ISSUE_H
