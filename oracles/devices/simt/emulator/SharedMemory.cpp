#include "oracles/devices/simt/emulator/SharedMemory.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace trireduce::simt {
namespace {

constexpr size_t fewAccesses = 1 << 14;

bool isCurrentWrite(const SharedAccess &access) {
  return access.kind == AccessKind::Write && !access.isSuperseded;
}

/// Returns whether anything that is ordered after `later` is ordered after
/// `earlier` too, and races with `later` if it races with `earlier`.
bool standsFor(const SharedAccess &later, const SharedAccess &earlier) {
  return later.kind == earlier.kind &&
         later.moment.warp == earlier.moment.warp &&
         later.moment.isAsync() == earlier.moment.isAsync() &&
         later.moment.queue == earlier.moment.queue &&
         later.isSuperseded == earlier.isSuperseded;
}

} // namespace

void SharedMemory::reset() {
  // As a float of any width, this is NaN or huge. So a use of memory that
  // nothing has written shows in the result.
  constexpr char garbage = 0x7F;
  llvm::fill(bytes, garbage);
  llvm::fill(historyIds, 0);
  histories.assign(1, {});
  accesses.clear();
  compactsAt = fewAccesses;
  disagreement.reset();
}

void SharedMemory::begin(const SharedAccess &access) {
  if (accesses.size() > compactsAt)
    compact();
  current = access;
  ++serial;
}

void SharedMemory::refine(uint32_t multiple) {
  unsigned shift = std::countr_zero(multiple), more = granuleShift - shift;
  std::vector<uint32_t> finer(historyIds.size() << more);
  for (size_t index = 0; index < finer.size(); ++index)
    finer[index] = historyIds[index >> more];
  historyIds = std::move(finer);
  granuleShift = shift;
}

uint32_t SharedMemory::extend(uint32_t number, bool keepsBytes,
                              uint32_t address) {
  History &history = histories[number];
  llvm::ArrayRef<SharedAccess> past(accesses.data() + history.begin,
                                    history.size);
  auto isOrdered = [&](const SharedAccess &access) {
    // Two lanes of one store have no order either.
    return ordering.isBefore(access.moment, current.moment.warp) &&
           (access.step != current.step || !isCurrentWrite(access));
  };
  const SharedAccess *unorderedWrite = nullptr;
  bool hasOrderedWrite = false, hasLiveWrite = false;
  for (const SharedAccess &access : past)
    if (isCurrentWrite(access)) {
      if (isOrdered(access))
        hasOrderedWrite = true;
      else
        unorderedWrite = &access;
      hasLiveWrite |= unorderedWrite || !ordering.isBeforeAll(access.moment);
    }
  // An op may store its copies in several steps, but reads none in between.
  bool disagrees =
      copiesMayDiffer && !keepsBytes && unorderedWrite &&
      unorderedWrite->site == current.site &&
      llvm::none_of(past, [](const SharedAccess &access) {
        return access.kind != AccessKind::Write && !access.isSuperseded;
      });
  if (disagrees) {
    if (!disagreement)
      disagreement = {*unorderedWrite, current, address};
    losesToEarlierLane = !lastLaneWins;
    return extend(number, /*keepsBytes=*/true, address);
  }
  // Several warps may write the same value. One of them is enough for a reader,
  // but not for an atomic, whose update a late one would undo. Each has to be
  // ordered after what came before the first.
  bool writes = current.kind == AccessKind::Write,
       repeats = writes && keepsBytes && unorderedWrite,
       replaces = writes && !repeats;
  if (unorderedWrite && (current.kind == AccessKind::Atomic ||
                         (writes ? !keepsBytes : !hasOrderedWrite)))
    throw SharedRace{*unorderedWrite, current, address};

  llvm::SmallVector<SharedAccess, 16> kept;
  for (SharedAccess access : past) {
    if (isCurrentWrite(access) ? !hasLiveWrite
                               : ordering.isBeforeAll(access.moment))
      continue;
    bool conflicts = access.isSuperseded ? repeats
                     : repeats           ? access.kind == AccessKind::Atomic
                                         : access.kind != current.kind;
    if (conflicts && !isCurrentWrite(access) && !isOrdered(access))
      throw SharedRace{access, current, address};
    access.isSuperseded |= replaces;
    llvm::erase_if(kept, [&](const SharedAccess &earlier) {
      return standsFor(access, earlier);
    });
    if (!standsFor(current, access))
      kept.push_back(access);
  }
  kept.push_back(current);

  auto next = static_cast<uint32_t>(histories.size());
  if (std::exchange(history.serial, serial) != serial)
    history.successors = {};
  history.successors[keepsBytes] = next;
  histories.push_back({static_cast<uint32_t>(accesses.size()),
                       static_cast<uint32_t>(kept.size()),
                       serial,
                       {0, next}});
  llvm::append_range(accesses, kept);
  return next;
}

void SharedMemory::compact() {
  std::vector<uint32_t> numbers(histories.size());
  std::vector<History> keptHistories(1);
  std::vector<SharedAccess> keptAccesses;
  for (uint32_t &mark : historyIds) {
    if (mark != 0 && numbers[mark] == 0) {
      const History &history = histories[mark];
      numbers[mark] = keptHistories.size();
      keptHistories.push_back(
          {static_cast<uint32_t>(keptAccesses.size()), history.size});
      llvm::append_range(keptAccesses, llvm::ArrayRef(accesses).slice(
                                           history.begin, history.size));
    }
    mark = numbers[mark];
  }
  // Assigning keeps the larger allocations.
  histories = keptHistories;
  accesses = keptAccesses;
  compactsAt = 2 * accesses.size() + std::max(fewAccesses, historyIds.size());
}

} // namespace trireduce::simt
