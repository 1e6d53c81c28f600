#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_PREFIXES_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_PREFIXES_H

#include "pipeline/input/logs/Line.h"

namespace trireduce::logs {

/// Learns line prefixes from the log itself, with no built-in list of formats.
///
/// Some text always starts a line, such as an op, an alias or a traceback
/// frame, so whatever precedes it is a prefix. Replacing the prefix's numbers
/// with wildcards gives a shape that also matches the logger's other lines. A
/// number that alternates between a few values, such as a rank, tells the
/// writing processes apart.
class Prefixes {
public:
  /// Sets the prefix and the stream of each line. The shapes learned here carry
  /// over to later calls.
  void mark(std::vector<Line> &lines);

private:
  struct Shape {
    /// A sample prefix, with `\1` for each number and `\2` for each run of
    /// padding.
    std::string pattern;
    /// Whether each number in the pattern is part of a date or time.
    std::vector<bool> isClock;
    /// A bit mask of the numbers that identify the writing process.
    uint64_t streamMask = 0;
    size_t lastUsed = 0;
  };

  /// The index of the shape with the longest match, and that length.
  struct BestShape {
    size_t index = 0, size = 0;
  };

  void learn(StringRef prefix);
  void findBest(ArrayRef<Shape> range, size_t depth, StringRef line,
                StringRef rest, BestShape &best) const;
  void forgetStalest();

  /// They are sorted by their patterns.
  std::vector<Shape> shapes;
  size_t batches = 0;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_PREFIXES_H
