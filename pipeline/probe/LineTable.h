#ifndef TRI_REDUCE_PIPELINE_PROBE_LINETABLE_H
#define TRI_REDUCE_PIPELINE_PROBE_LINETABLE_H

#include "support/Error.h"
#include "support/Strings.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <vector>

namespace trireduce {

/// A line in the compiler's own source tree.
struct SourceLine {
  /// Returns a text such as "lib/Analysis/AxisInfo.cpp:120".
  std::string str() const { return file.str() + ":" + std::to_string(line); }
  bool operator==(const SourceLine &) const = default;

  StringRef file;
  unsigned line = 0;
};

/// Which line of Triton's source each address of `libtriton` comes from, and
/// where its diagnostics are raised. Code of LLVM, of the C++ library and of
/// TableGen has no line here.
class LineTable {
public:
  /// From `address` up to the next row, the code belongs to one line.
  struct Row {
    uint32_t address;
    /// It is 0 for code that is not Triton's own.
    uint32_t line;
    uint16_t file;
    /// A statement of that line begins here, so it can take a breakpoint.
    uint16_t isStatement;
  };

  /// Reads the table of `library`, or takes it from `cacheFolder`, where it is
  /// then kept if that can be written. A build that lacks symbols or line
  /// tables is a `Rejection`.
  static Expected<LineTable> open(StringRef library, StringRef cacheFolder);

  /// Returns the line of `address`. Code that was inlined from another project
  /// counts as the line of Triton's that comes before it.
  std::optional<SourceLine> lineAt(uint64_t address) const;

  /// Returns the address of each statement whose line is `isWanted`.
  std::vector<uint32_t>
  statements(llvm::function_ref<bool(const SourceLine &)> isWanted) const;

  /// Returns the entries of the functions through which every error is raised.
  ArrayRef<uint32_t> errorEntries() const { return entries; }

private:
  static Expected<LineTable> read(StringRef library);
  static std::optional<LineTable> fromBytes(StringRef bytes);
  std::string toBytes() const;

  std::vector<std::string> files;
  /// They are sorted by address.
  std::vector<Row> rows;
  std::vector<uint32_t> entries;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_PROBE_LINETABLE_H
