#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_LINE_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_LINE_H

#include "support/Strings.h"

namespace trireduce::logs {

/// A line of a log, with its wrapping undone.
struct Line {
  /// What the program itself printed.
  StringRef text() const { return StringRef(whole).drop_front(prefixSize); }
  /// What loggers and launchers put before that.
  StringRef prefix() const { return StringRef(whole).take_front(prefixSize); }

  std::string whole;
  /// In the file. Lines that were escaped into one share it.
  size_t number = 0;
  size_t prefixSize = 0;
  /// Equal for the lines of one writer, and 0 for those with no prefix.
  uint64_t stream = 0;
  /// It was broken at the width of a terminal.
  bool rejoined = false;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_LINE_H
