#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_WRAPPEDLINES_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_WRAPPEDLINES_H

#include "support/Strings.h"

#include <optional>

namespace trireduce::diagnosis {

/// Finds a message that a person has broken across lines, each of which says
/// nothing alone.
class WrappedLines {
public:
  /// Returns the joined lines, if a message ends in `text`.
  std::optional<std::string> add(StringRef text, size_t lineNumber);
  void clear() { lines.clear(); }
  /// Returns whether one of the lines looks like the start of a message.
  bool isWithinMessage() const;

private:
  std::string joinLast(size_t count) const;

  std::vector<std::string> lines;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_WRAPPEDLINES_H
