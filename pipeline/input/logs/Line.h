#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_LINE_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_LINE_H

#include "support/Strings.h"

namespace trireduce::logs {

/// A line of a log, with any escaping and line wrapping undone.
struct Line {
  /// Returns the text that the program itself printed.
  StringRef text() const { return StringRef(whole).drop_front(prefixSize); }
  /// Returns the prefix that loggers and launchers put before the text.
  StringRef prefix() const { return StringRef(whole).take_front(prefixSize); }

  std::string whole;
  /// The line number in the file. Lines that were escaped into a single
  /// physical line have the same number.
  size_t number = 0;
  size_t prefixSize = 0;
  /// Identifies the process or logger that wrote the line. It is 0 for a line
  /// with no prefix.
  uint64_t stream = 0;
  /// Whether the line was rejoined after a terminal had wrapped it.
  bool rejoined = false;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_LINE_H
