#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_PREFIXES_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_PREFIXES_H

#include "pipeline/input/logs/Line.h"

namespace trireduce::logs {

/// Learns line prefixes from a log itself, and knows none beforehand.
///
/// Some texts always start a line: an op, an alias, a traceback's frame. What
/// stands before one is a prefix. With its numbers left open, that is a shape
/// which the other lines of that logger have too. A number that goes back and
/// forth between a few values, such as a rank, tells writers apart.
class Prefixes {
public:
  /// Sets the prefix and the stream of each line. What it learns lasts.
  void mark(std::vector<Line> &lines);

private:
  struct Shape {
    /// A sample, with `\1` for each number and `\2` for each run of padding.
    std::string pattern;
    /// For each number: whether it is part of a date or time.
    std::vector<bool> isClock;
    /// The numbers that tell writers apart, as bits.
    uint64_t identity = 0;
    size_t lastUsed = 0;
  };

  void learn(StringRef prefix);

  std::vector<Shape> shapes;
  size_t batches = 0;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_PREFIXES_H
