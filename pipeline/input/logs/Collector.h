#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_COLLECTOR_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_COLLECTOR_H

#include "pipeline/input/logs/Line.h"

#include "llvm/ADT/StringSet.h"

namespace trireduce::logs {

/// A run of IR in a log, as it was found.
struct Excerpt {
  std::string ir;
  /// Its `{-# ... #-}` block, if it has one.
  std::string block;
  /// The line of a pass manager's dump that announced it.
  std::string dumpHeader;
  size_t line = 0;
  /// What is known to be missing.
  std::vector<std::string> losses;
  size_t foreignLines = 0;
  bool rejoined = false, deduplicated = false;
};

/// Follows the lines of one writer, and cuts out each run of IR. It never goes
/// by indentation, which may be gone.
class Collector {
public:
  /// Returns the excerpt that `line` ends, if any.
  std::optional<Excerpt> add(const Line &line);
  std::optional<Excerpt> finish();

  bool isIdle() const {
    return state == State::Idle && excerpt.dumpHeader.empty();
  }
  /// It holds a first line, and no more.
  bool hasJustBegun() const { return lines == 1; }
  size_t bytes() const { return excerpt.ir.size() + excerpt.block.size(); }
  int nesting() const { return depth; }

  /// Whether `text` can only be a line of IR.
  static bool isIr(StringRef text);

private:
  enum class State { Idle, Aliases, Body, Closed, Block };

  bool startsAnother(StringRef text) const;
  void addToIr(StringRef text, size_t number);
  void addToBlock(StringRef text);
  void append(StringRef text);
  void lose(std::string what);

  State state = State::Idle;
  Excerpt excerpt;
  llvm::StringSet<> aliases;
  int depth = 0;
  size_t lines = 0, foreignRun = 0;
  bool inModule = false, indents = false, inString = false;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_COLLECTOR_H
