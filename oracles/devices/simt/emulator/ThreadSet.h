#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_THREADSET_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_THREADSET_H

#include "llvm/Support/MathExtras.h"

#include <array>
#include <bit>

namespace trireduce::simt {

constexpr unsigned maxWarps = 32;

/// Some of the threads of a block.
class ThreadSet {
public:
  /// Returns the set of all threads.
  ThreadSet(unsigned warps, unsigned warpSize)
      : warpSize(warpSize), endWarp(warps) {
    std::fill_n(lanes.begin(), warps, allLanes());
  }

  uint64_t allLanes() const { return llvm::maxUIntN(warpSize); }
  uint64_t lanesOf(unsigned warp) const { return lanes[warp]; }
  bool empty() const { return firstWarp == endWarp; }
  bool contains(unsigned thread) const {
    return lanes[thread / warpSize] >> (thread % warpSize) & 1;
  }
  /// Returns the lowest thread of `warp`, which must have one.
  unsigned firstOf(unsigned warp) const {
    return warp * warpSize + std::countr_zero(lanes[warp]);
  }
  unsigned first() const { return firstOf(firstWarp); }
  /// All its threads are within these bounds, which are those of warps.
  unsigned begin() const { return firstWarp * warpSize; }
  unsigned end() const { return endWarp * warpSize; }
  /// Returns whether it has every thread within those bounds.
  bool isDense() const { return dense; }

  /// Returns the threads whose lane of `predicate` is 1.
  ThreadSet where(const uint32_t *predicate) const {
    ThreadSet result = *this;
    for (unsigned warp = firstWarp; warp < endWarp; ++warp) {
      uint64_t chosen = 0;
      for (unsigned half = 0; half < warpSize; half += 32)
        chosen |= uint64_t{gather(predicate + size_t{warp} * warpSize + half)}
                  << half;
      result.lanes[warp] &= chosen;
    }
    result.tighten();
    return result;
  }

  /// Returns the threads of the warps whose bits are set in `warps`.
  ThreadSet within(uint32_t warps) const {
    ThreadSet result = *this;
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      if (!(warps >> warp & 1))
        result.lanes[warp] = 0;
    result.tighten();
    return result;
  }

  /// Returns a bit for each warp that has a thread in the set.
  uint32_t warps() const {
    uint32_t bits = 0;
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      bits |= uint32_t{lanes[warp] != 0} << warp;
    return bits;
  }

  void remove(const ThreadSet &other) {
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      lanes[warp] &= ~other.lanes[warp];
    tighten();
  }

  void add(const ThreadSet &other) {
    firstWarp = std::min(firstWarp, other.firstWarp);
    endWarp = std::max(endWarp, other.endWarp);
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      lanes[warp] |= other.lanes[warp];
    tighten();
  }

  /// Visits each warp that has a thread in the set.
  void forEachWarp(auto visit) const {
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      if (lanes[warp] != 0)
        visit(warp);
  }

  void forEachThreadOf(unsigned warp, auto visit) const {
    for (uint64_t rest = lanes[warp]; rest != 0; rest &= rest - 1)
      visit(warp * warpSize + std::countr_zero(rest));
  }

  void forEachThread(auto visit) const {
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      forEachThreadOf(warp, visit);
  }

private:
  /// Returns 32 predicates as bits, in a form that compilers vectorize.
  static uint32_t gather(const uint32_t *predicates) {
    static constexpr auto weights = [] {
      std::array<uint32_t, 32> powers = {};
      for (unsigned lane = 0; lane < 32; ++lane)
        powers[lane] = 1U << lane;
      return powers;
    }();
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < 32; ++lane)
      bits |= -predicates[lane] & weights[lane];
    return bits;
  }

  void tighten() {
    while (firstWarp < endWarp && lanes[firstWarp] == 0)
      ++firstWarp;
    while (firstWarp < endWarp && lanes[endWarp - 1] == 0)
      --endWarp;
    dense = true;
    for (unsigned warp = firstWarp; warp < endWarp; ++warp)
      dense &= lanes[warp] == allLanes();
  }

  std::array<uint64_t, maxWarps> lanes = {};
  unsigned warpSize, firstWarp = 0, endWarp;
  bool dense = true;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_THREADSET_H
