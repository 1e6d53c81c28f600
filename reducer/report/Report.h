#ifndef TRI_REDUCE_REDUCER_REPORT_REPORT_H
#define TRI_REDUCE_REDUCER_REPORT_REPORT_H

#include "reducer/ir/Reduction.h"

#include <map>

namespace trireduce {

/// What is told of a reduction, to the people who will fix the bug.
struct Report {
  /// Ready to paste into an issue: within GitHub's size limit, with no home
  /// folder or user name, and with all text of the input inside code fences.
  std::string markdown() const;
  /// A test for the compiler's own folder, which passes once the bug is fixed.
  std::string litTest() const;

  const Reduction &reduction;
  const Compiler::Info &compiler;
  Failure failure;
  /// Our options that replay the result, after the file's name.
  std::vector<std::string> replayFlags;
  /// Rows for the table of versions.
  std::map<std::string, std::string> facts;
  std::vector<std::string> notes;
};

/// `text` without home folders and user names, ours or the log's.
std::string anonymized(StringRef text);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_REPORT_H
