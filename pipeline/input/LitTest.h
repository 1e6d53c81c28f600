#ifndef TRI_REDUCE_PIPELINE_INPUT_LITTEST_H
#define TRI_REDUCE_PIPELINE_INPUT_LITTEST_H

#include "pipeline/input/logs/OptCommand.h"

namespace trireduce {

/// What the `RUN` lines of a lit test do with the test's own file.
struct LitRuns {
  /// Each has the passes of all the tools that the file goes through in a row,
  /// by pipes or by temporary files.
  std::vector<logs::OptCommand> commands;
  /// A sentence for each run of passes that cannot be followed.
  std::vector<std::string> unread;
  /// Whether it has more `RUN` lines than are kept.
  bool passesLimit = false;
};

/// Reads the directives as lit does, and the header of an old reproducer as one
/// of them. Nothing is run. Lines are numbered as `logLines` has them, if
/// given.
LitRuns readLitRuns(StringRef text, ArrayRef<uint32_t> logLines = {});

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_LITTEST_H
