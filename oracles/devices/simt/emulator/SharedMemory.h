#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_SHAREDMEMORY_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_SHAREDMEMORY_H

#include "oracles/devices/simt/emulator/Ordering.h"

#include <cstring>
#include <utility>

namespace trireduce::simt {

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// What one warp does to shared memory in one step.
struct SharedAccess {
  AccessKind kind = AccessKind::Read;
  Moment moment;
  uint32_t site = 0;
  /// The number of the step within the run, which all its warps share.
  uint32_t step = 0;
  /// A later write has replaced it, but some warp may not know that yet.
  bool isSuperseded = false;
};

/// This is thrown for two accesses to one byte that nothing orders, unless both
/// only read, both are atomic, or both write the same value.
struct SharedRace {
  SharedAccess earlier, later;
  uint32_t address = 0;
};

/// The shared memory of a block, which looks for races.
///
/// Each granule of memory has a *history*: the accesses to it that a later one
/// could still race with. The bytes that one access touches mostly have the
/// same history, so histories are shared, and each is checked and extended only
/// once for a whole warp.
class SharedMemory {
public:
  /// The two flags are as in a `Request`.
  SharedMemory(size_t size, const Ordering &ordering, bool copiesMayDiffer,
               bool lastLaneWins)
      : ordering(ordering), copiesMayDiffer(copiesMayDiffer),
        lastLaneWins(lastLaneWins), bytes(size), historyIds(size / 16 + 1) {}
  /// Starts over, for another block.
  void reset();

  size_t size() const { return bytes.size(); }
  bool contains(uint64_t address, size_t count) const {
    return address <= size() && count <= size() - address;
  }

  /// Starts an access. The calls below are its parts, and stay within bounds.
  void begin(const SharedAccess &access);

  /// Notes a read or an atomic, and returns the bytes.
  char *touch(uint32_t address, uint32_t count) {
    mark(address, count, nullptr);
    return &bytes[address];
  }

  void write(uint32_t address, uint32_t count, const char *source) {
    mark(address, count, source);
    if (!std::exchange(losesToEarlierLane, false))
      std::memcpy(&bytes[address], source, count);
  }

  /// The first race that has been let pass.
  std::optional<SharedRace> disagreement;

private:
  struct History {
    /// Its range of `accesses`.
    uint32_t begin = 0, size = 0;
    /// What the access with the number `serial` makes of it: if that changes
    /// the bytes, and if it does not. Each is 0 until it is known.
    uint32_t serial = 0;
    std::array<uint32_t, 2> successors = {};
  };

  void mark(uint32_t address, uint32_t count, const char *source) {
    if ((address | count) & ((1U << granuleShift) - 1))
      refine(address | count);
    uint32_t *mark = &historyIds[address >> granuleShift],
             *end = mark + (count >> granuleShift);
    for (uint32_t done = 0; mark != end;) {
      uint32_t *last = mark + 1;
      while (last != end && *last == *mark)
        ++last;
      uint32_t length = static_cast<uint32_t>(last - mark) << granuleShift;
      bool keepsBytes = !source || std::memcmp(&bytes[address + done],
                                               source + done, length) == 0;
      const History &history = histories[*mark];
      uint32_t next =
          history.serial == serial ? history.successors[keepsBytes] : 0;
      std::fill(mark, last,
                next != 0 ? next : extend(*mark, keepsBytes, address + done));
      mark = last;
      done += length;
    }
  }

  /// Makes the granules so small that they divide `multiple`.
  void refine(uint32_t multiple);
  /// Checks the current access against a history, and returns its successor.
  uint32_t extend(uint32_t history, bool keepsBytes, uint32_t address);
  /// Drops the histories that no granule has any more.
  void compact();

  const Ordering &ordering;
  const bool copiesMayDiffer, lastLaneWins;
  bool losesToEarlierLane = false;
  std::vector<char> bytes;
  /// The history of each granule of 2^granuleShift bytes.
  std::vector<uint32_t> historyIds;
  unsigned granuleShift = 4;
  std::vector<History> histories;
  std::vector<SharedAccess> accesses;
  size_t compactsAt = 0;
  SharedAccess current;
  /// The number of the current access, which counts up from 1.
  uint32_t serial = 0;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_SHAREDMEMORY_H
