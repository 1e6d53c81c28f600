#ifndef TRI_REDUCE_ORACLES_DEVICES_LENTMEMORY_H
#define TRI_REDUCE_ORACLES_DEVICES_LENTMEMORY_H

#include "support/Json.h"

namespace trireduce {

/// A storage of a running program.
struct LentStorage {
  void mapJson(auto &map) {
    map.required("address", address);
    map.required("size", size);
    map.optional("place", place);
    map.optional("is_fetched", isFetched);
  }

  /// Where the program has it, and its size in bytes.
  int64_t address = 0, size = 0;
  /// Where it starts in each plane, which is at the start of a page.
  int64_t place = 0;
  /// Whether plane 0 holds all of it already.
  bool isFetched = false;
};

/// The memory of a launch that a running program is waiting for.
///
/// It is a sparse file that every process maps. The file has *planes* of one
/// layout. Plane 0 holds the inputs, which the program copies there a page at a
/// time, as they are first touched. Each run leaves the pages that it writes in
/// a plane of its own. So several runs share the inputs, and memory that none
/// of them touches costs nothing. Any thread may call it.
class LentMemory {
public:
  static constexpr int64_t pageSize = 1 << 16, planeSize = 1LL << 42;

  virtual ~LentMemory() = default;

  virtual std::string path() const = 0;
  /// Returns the storage that has this index in the launch.
  virtual LentStorage storage(size_t index) const = 0;
  /// Makes plane 0 hold these bytes, all of which are in one storage.
  virtual Error fetch(int64_t place, int64_t size) = 0;
  /// Returns the storage that holds an address which the kernel has read from
  /// memory or been given as a number, if the program has one.
  virtual Expected<std::optional<LentStorage>> find(int64_t address) = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_LENTMEMORY_H
