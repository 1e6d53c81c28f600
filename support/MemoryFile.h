#ifndef TRI_REDUCE_SUPPORT_MEMORYFILE_H
#define TRI_REDUCE_SUPPORT_MEMORYFILE_H

#include "support/Error.h"

#include <utility>

namespace trireduce {

/// Owns a file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd(fd) {}
  Descriptor(Descriptor &&other) noexcept : fd(std::exchange(other.fd, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(fd, other.fd);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd; }
  /// Returns a path by which another process can open the file, while this one
  /// holds it.
  std::string path() const;

private:
  int fd = -1;
};

/// A file with no name, which carries a child's input or output. Unlike a pipe
/// it never blocks the child, and unlike a temporary file it cannot be left
/// behind.
class MemoryFile {
public:
  static Expected<MemoryFile> create();

  int fd() const { return file.get(); }
  std::string path() const { return file.path(); }
  size_t size() const;
  /// Replaces the contents, and rewinds for a child that reads them.
  Error assign(StringRef bytes) const;
  /// Returns the contents, or their start and end if they exceed `limit` bytes.
  std::string read(size_t limit = SIZE_MAX) const;

private:
  explicit MemoryFile(int fd) : file(fd) {}
  Descriptor file;
};

/// The three standard streams of a child.
struct Streams {
  static Expected<Streams> create();

  MemoryFile input, output, errors;
};

/// Returns an error that says `what`, and the reason that `errno` gives.
Error systemError(const Twine &what);

/// Returns a sentence to add to a message, if `errorNumber` says that the
/// system ran out of descriptors, processes or memory. It is empty otherwise.
std::string adviceOnShortage(int errorNumber);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_MEMORYFILE_H
