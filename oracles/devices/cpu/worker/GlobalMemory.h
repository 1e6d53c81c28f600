#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_GLOBALMEMORY_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_GLOBALMEMORY_H

#include "oracles/devices/cpu/worker/Ordering.h"
#include "oracles/devices/cpu/worker/Run.h"

#include "llvm/Support/FileSystem.h"

#include <deque>

namespace trireduce::worker {

/// What a run has done to a page of a buffer.
struct Page {
  /// Makes room for marks, which have to be as fine as accesses of this width.
  void prepareMarks(size_t size, unsigned widthShift, bool forWriting);

  /// For each granule of 2^shift bytes, the first access that read it. And the
  /// last that wrote it, doubled, plus 1 if a write has changed it.
  std::vector<Ordering::Id> readers, writers;
  unsigned shift = 3;
  /// The end of what was accessed, and the bounds of what was written.
  uint32_t reached = 0, writtenBegin = UINT32_MAX, writtenEnd = 0;
  bool isWritable = false;
  /// The type of the first store, and whether another had a different one.
  StringRef type;
  bool hasMixedTypes = false;
};

/// The part of a buffer that is within one page, as a pointer's tag sees it.
struct Window {
  /// The pointer to its first byte.
  uint64_t start = 0;
  /// An access is within it if its distance from `start` is below this.
  uint64_t limit = 0;
  char *bytes = nullptr;
  Page *page = nullptr;
  size_t size = 0;
};

/// The buffers of one run of a kernel.
class GlobalMemory {
public:
  explicit GlobalMemory(Exchange &exchange);

  /// Returns the window for an access of `width` bytes. It has no page if the
  /// access is out of bounds.
  Window open(uint64_t pointer, size_t width, bool forWriting);
  /// Returns `address` with the tag of the buffer that holds it, if one does.
  uint64_t pointerTo(uint64_t address);
  /// Takes the tag off. High bits that are no tag are those of an integer that
  /// has been cast to a pointer, and stay.
  uint64_t integerOf(uint64_t pointer) const {
    return abi::tagOf(pointer) > request.arguments.size() + buffers.size()
               ? pointer
               : abi::addressOf(pointer);
  }
  /// Returns whether the buffer of `pointer` needs offsets of over 31 bits.
  bool isLarge(uint64_t pointer);
  /// Sets the argument and the offset of `event` to those of `pointer`. Returns
  /// a phrase such as "offset 8 of argument 1", or "" if it is in no buffer.
  std::string locate(uint64_t pointer, RunEvent &event, bool withSize);

  /// Adds the bytes of each buffer to the reply, and after the first run what
  /// was accessed. `typeOf` returns the type that a mark's access stored.
  void collect(llvm::function_ref<StringRef(Ordering::Id)> typeOf);

private:
  struct Buffer {
    CpuBuffer about;
    /// These are one and the same, unless the buffer is lent.
    char *input = nullptr, *output = nullptr;
    std::string bytes;
    llvm::sys::fs::mapped_file_region inputMap, outputMap;
    std::vector<std::unique_ptr<Page>> pages;
    std::vector<bool> isFetched;
  };

  void add(const CpuBuffer &about, StringRef bytes);
  Buffer *bufferOf(uint64_t pointer);
  void fetch(Buffer &buffer, size_t page) const;
  std::optional<int64_t> findTable(const Buffer &target) const;
  void describeWrites(int64_t index, size_t number,
                      llvm::function_ref<StringRef(Ordering::Id)> typeOf);

  Exchange &exchange;
  const CpuRequest &request;
  std::deque<Buffer> buffers;
};

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_GLOBALMEMORY_H
