/// Which accesses of a block's warps are ordered, by its barriers and waits.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ORDERING_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ORDERING_H

#include "oracles/devices/simt/emulator/ThreadSet.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <map>
#include <optional>
#include <vector>

namespace trireduce::simt {

/// The queues in which a warp waits for its asynchronous operations.
enum class Queue : uint8_t { Copies, BulkCopies, Products, VectorMemory };

/// The point in a run at which an access is complete.
struct Moment {
  bool isAsync() const { return token != 0; }

  uint32_t warp = 0, clock = 0;
  /// For an asynchronous access, this stands in for `clock`.
  uint32_t token = 0;
  /// It is empty unless the access is waited for in a queue.
  std::optional<Queue> queue;
};

/// Keeps a vector clock for each warp. The lanes of a warp count as running in
/// lock-step, so their accesses are always ordered.
class Ordering {
public:
  /// The clocks of the warps come first, and then those of the mbarriers.
  using Clocks = llvm::SmallVector<uint32_t, 8>;

  /// An object in shared memory that counts arrivals and bytes.
  struct MemoryBarrier {
    bool isValid = false;
    int64_t expected = 0, pendingArrivals = 0, pendingBytes = 0;
    uint32_t phase = 0;
    /// Its own place in a vector clock, which counts all its completed phases.
    uint32_t agent = 0;
    /// What arrivals have released, in all and up to the last completed phase.
    Clocks released, completed;
  };

  explicit Ordering(unsigned warps) : warps(warps) {}
  /// Starts over, for another block.
  void reset();

  Moment now(unsigned warp) const { return {warp, clocks[warp][warp]}; }
  bool isBefore(const Moment &moment, unsigned warp) const;
  bool isBeforeAll(const Moment &moment) const;
  /// Returns whether no wait or mbarrier has told the warp that started an
  /// access that it is complete.
  bool isInFlight(const Moment &moment) const;

  /// Lets `warp` arrive at a barrier that takes `count` warps. Returns false if
  /// those that are there have given another count.
  bool arrive(unsigned barrier, unsigned warp, unsigned count, bool waits);
  bool isWaiting(unsigned warp) const { return waiting >> warp & 1; }

  /// Returns the moment of an operation that joins the open group of a queue.
  Moment start(Queue queue, unsigned warp);
  /// Closes that group.
  void commit(Queue queue, unsigned warp);
  /// Completes all closed groups but the latest `left`.
  void wait(Queue queue, unsigned warp, size_t left);

  void initialize(uint32_t address, int64_t arrivals);
  /// Returns null unless an mbarrier has been initialized there.
  MemoryBarrier *barrierAt(uint32_t address);
  /// Adds to the bytes that the phase waits for, and then takes from its
  /// pending arrivals. Either may complete it.
  void update(MemoryBarrier &barrier, unsigned warp, int64_t bytes,
              int64_t arrivals);
  /// Returns the moment of a copy that completes with the current phase.
  Moment startTrackedBy(const MemoryBarrier &barrier, unsigned warp);
  /// Makes the copies that `warp` has started complete with that phase too.
  void trackCopies(const MemoryBarrier &barrier, unsigned warp);
  /// Returns whether the latest phase of this parity is complete.
  bool tryWait(const MemoryBarrier &barrier, unsigned warp, unsigned parity);

  /// It grows whenever a warp that waits may have become free to go on.
  uint64_t progress = 0;

private:
  /// No clock and no phase reaches this value.
  static constexpr uint32_t never = UINT32_MAX;

  /// An asynchronous operation is complete for a warp that has seen `clock` of
  /// the warp that started it, or `phase` of the mbarrier `agent`.
  struct Token {
    uint32_t clock = never, agent = 0, phase = never;
  };
  struct Groups {
    /// The tokens that are not yet complete, with the numbers of their groups.
    std::deque<std::pair<uint32_t, size_t>> pending;
    size_t closed = 0;
    /// The token that further operations may share, or 0.
    uint32_t open = 0;
  };
  struct Barrier {
    uint32_t count = 0, arrived = 0, waiting = 0;
    Clocks released;
  };

  void release(Clocks &target, unsigned warp);
  Groups &groupsOf(Queue queue, unsigned warp) { return groups[{queue, warp}]; }

  const unsigned warps;
  std::vector<Clocks> clocks;
  uint32_t waiting = 0;
  std::vector<Token> tokens;
  std::map<std::pair<Queue, unsigned>, Groups> groups;
  std::map<unsigned, Barrier> barriers;
  std::map<uint32_t, MemoryBarrier> memoryBarriers;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ORDERING_H
