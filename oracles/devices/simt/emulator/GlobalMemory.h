#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_GLOBALMEMORY_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_GLOBALMEMORY_H

#include "oracles/devices/simt/emulator/Messages.h"

#include "llvm/ADT/BitVector.h"

namespace trireduce::simt {

/// How one host thread sees the regions of a launch.
class GlobalMemory {
public:
  /// `contents` has the bytes of each region. With `tracks`, it remembers which
  /// bytes are read and written through it.
  GlobalMemory(ArrayRef<Region> regions,
               llvm::MutableArrayRef<std::string> contents, bool tracks);
  GlobalMemory(const GlobalMemory &) = delete;

  /// Returns the bytes at `address`, or null unless one region has them all.
  char *find(uint64_t address, size_t size, bool forWriting) {
    if (!latest->contains(address, size) && !select(address, size))
      return nullptr;
    size_t offset = address - latest->address;
    if (tracks)
      track(forWriting ? latest->written : latest->read, offset, size);
    return latest->bytes + offset;
  }

  /// Returns a phrase such as "offset 8 of argument 1, which has 4".
  std::string locate(uint64_t address) const;
  /// Returns whether one of the two has written a byte that the other accessed.
  bool conflictsWith(const GlobalMemory &other) const;

private:
  struct Range {
    bool contains(uint64_t start, size_t count) const {
      return start - address < size && count <= size - (start - address);
    }

    uint64_t address = 0;
    size_t size = 0;
    char *bytes = nullptr;
    StringRef name;
    /// A bit for each byte. Each is empty until it is needed.
    llvm::BitVector read, written;
  };

  bool select(uint64_t address, size_t size);
  void track(llvm::BitVector &bits, size_t offset, size_t size) const {
    if (bits.empty())
      bits.resize(latest->size);
    bits.set(offset, offset + size);
  }

  std::vector<Range> ranges;
  Range *latest = nullptr;
  const bool tracks;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_GLOBALMEMORY_H
