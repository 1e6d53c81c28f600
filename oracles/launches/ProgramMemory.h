#ifndef TRI_REDUCE_ORACLES_LAUNCHES_PROGRAMMEMORY_H
#define TRI_REDUCE_ORACLES_LAUNCHES_PROGRAMMEMORY_H

#include "oracles/devices/RunEvent.h"
#include "oracles/launches/Messages.h"
#include "pipeline/input/ProgramChannel.h"

#include <mutex>
#include <set>

namespace trireduce {

/// What one run has left in its plane.
struct PlaneContents {
  static PlaneContents of(int64_t plane, std::vector<WrittenRange> written);

  int64_t plane = 0;
  /// These are sorted by their offsets.
  std::vector<WrittenRange> written;
  /// The numbers of the pages that it holds. All others are as in plane 0.
  std::set<int64_t> pages;
};

/// The storages of one launch, which the program at the end of a channel lends.
/// A failure to copy them is a `Rejection`.
class ProgramMemory : public LentMemory {
public:
  enum Plane : int64_t {
    Inputs,
    Reference,
    Compiled,
    RoundedUp,
    RoundedDown,
    Gpu
  };

  static Expected<std::unique_ptr<ProgramMemory>>
  create(ProgramChannel &channel, ArrayRef<LentStorage> storages);

  std::string path() const override;
  LentStorage storage(size_t index) const override;
  Error fetch(int64_t place, int64_t size) override;
  Expected<std::optional<LentStorage>> find(int64_t address) override;

  // No run may be under way when one of the methods below is called.

  /// Fetches each storage of up to `maxBytes`, all in one exchange.
  Error fetchWhole(int64_t maxBytes);
  ArrayRef<LentStorage> allStorages() const { return storages; }
  size_t indexAt(int64_t place) const;
  /// Returns the numbers of the pages that plane 0 holds.
  const std::set<int64_t> &fetchedPages() const { return fetched; }
  /// Returns bytes of one storage, as a run has left them.
  Expected<std::string> read(const PlaneContents &contents, int64_t place,
                             int64_t size) const;
  /// Has the program copy what a run has written into its own tensors.
  Error writeBack(const PlaneContents &contents);
  /// Has the program copy each page that has been fetched again, after the GPU
  /// has run.
  Expected<PlaneContents> fetchFromGpu();

  ProgramMemory(ProgramChannel &channel, MemoryFile file)
      : channel(channel), file(std::move(file)) {}

private:
  void add(LentStorage storage);
  /// Returns the storage, the offset in it, the size, and the offset in the
  /// file.
  json::Array describeCopy(int64_t plane, int64_t place, int64_t size) const;
  /// Does the same for each run of consecutive `pages` of a storage.
  json::Array describeCopies(int64_t plane, ArrayRef<int64_t> pages) const;
  Error fetchPages(ArrayRef<int64_t> pages);
  Error copy(StringRef op, json::Array copies);

  ProgramChannel &channel;
  const MemoryFile file;
  /// Two runs may go side by side, and the program answers one at a time.
  mutable std::mutex mutex;
  std::vector<LentStorage> storages;
  std::set<int64_t> fetched;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_PROGRAMMEMORY_H
