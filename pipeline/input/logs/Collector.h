#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_COLLECTOR_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_COLLECTOR_H

#include "pipeline/input/logs/Line.h"

#include "llvm/ADT/StringSet.h"

namespace trireduce::logs {

/// A stretch of IR from a log, as it was found there.
struct Excerpt {
  std::string ir;
  /// The `{-# ... #-}` metadata block that follows the IR, if any.
  std::string block;
  /// The pass manager's "IR Dump" header that precedes the IR, if any.
  std::string dumpHeader;
  size_t line = 0;
  /// The line of the log that each line of `ir` stood on.
  std::vector<uint32_t> lineNumbers;
  /// Messages that describe what is known to be missing from the IR.
  std::vector<std::string> losses;
  size_t foreignLines = 0;
  bool rejoined = false, deduplicated = false;
};

/// Reads the lines of one log stream and extracts each stretch of IR. It does
/// not rely on indentation, which the log may have lost.
class Collector {
public:
  /// Returns the excerpt that `line` ends, if any.
  std::optional<Excerpt> add(const Line &line);
  std::optional<Excerpt> finish();

  bool isIdle() const {
    return state == State::Idle && excerpt.dumpHeader.empty();
  }
  /// Returns true if exactly one line of IR has been collected.
  bool hasJustBegun() const { return lines == 1; }
  size_t bytes() const { return excerpt.ir.size() + excerpt.block.size(); }
  int nesting() const { return depth; }
  /// Returns the number of the line that it was given last.
  size_t lastLine() const { return latest; }

  /// Returns true if `text` can only be a line of IR.
  static bool isIr(StringRef text);

private:
  enum class State { Idle, Aliases, Body, Closed, Block };

  bool continuesLine(StringRef text) const;
  bool mayBeIr(StringRef line) const;
  bool startsAnother(StringRef text) const;
  void addToIr(StringRef text, size_t number);
  void addToBlock(StringRef text);
  void append(StringRef text, size_t number);
  void noteLoss(std::string what);

  State state = State::Idle;
  Excerpt excerpt;
  llvm::StringSet<> aliases;
  int depth = 0;
  size_t lines = 0, linesSinceIr = 0, latest = 0;
  bool inModule = false, isIndented = false, inString = false;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_COLLECTOR_H
