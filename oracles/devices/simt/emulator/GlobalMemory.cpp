#include "oracles/devices/simt/emulator/GlobalMemory.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce::simt {

GlobalMemory::GlobalMemory(ArrayRef<Region> regions,
                           llvm::MutableArrayRef<std::string> contents,
                           bool tracks)
    : tracks(tracks) {
  for (auto [region, bytes] : llvm::zip_equal(regions, contents))
    ranges.push_back({region.address, bytes.size(), bytes.data(), region.name});
  latest = &ranges.at(0);
}

bool GlobalMemory::select(uint64_t address, size_t size) {
  for (Range &range : ranges)
    if (range.contains(address, size)) {
      latest = &range;
      return true;
    }
  return false;
}

std::string GlobalMemory::locate(uint64_t address) const {
  auto distanceOf = [&](const Range &range) {
    uint64_t after = address - range.address;
    return range.size == 0 ? UINT64_MAX : std::min(after, -after);
  };
  const Range &nearest = *std::ranges::min_element(ranges, {}, distanceOf);
  // No offset of 32 bits, in elements of 8 bytes, leads further than this.
  constexpr uint64_t reach = 1ULL << 35;
  if (distanceOf(nearest) >= reach)
    return llvm::formatv("address {0:x}", address);
  return llvm::formatv("offset {0} of {1}, which has {2}",
                       static_cast<int64_t>(address - nearest.address),
                       nearest.name, nearest.size);
}

bool GlobalMemory::conflictsWith(const GlobalMemory &other) const {
  return llvm::any_of(llvm::zip_equal(ranges, other.ranges), [](auto pair) {
    const auto &[mine, theirs] = pair;
    return mine.written.anyCommon(theirs.written) ||
           mine.written.anyCommon(theirs.read) ||
           mine.read.anyCommon(theirs.written);
  });
}

} // namespace trireduce::simt
