#ifndef TRI_REDUCE_REDUCER_REPORT_REPORT_H
#define TRI_REDUCE_REDUCER_REPORT_REPORT_H

#include "reducer/ir/Reduction.h"
#include "reducer/report/ReplayCommand.h"

#include <map>
#include <set>

namespace trireduce {

/// What is told of a reduction, to the people who will fix the bug.
struct Report {
  /// Returns Markdown to paste into an issue: within GitHub's size limit, with
  /// no folder or name of a user, and with all text of the input inside code
  /// fences. `explanation` is a further section, which is bounded likewise.
  std::string markdown(StringRef explanation = "") const;
  /// Returns a test for the compiler's own folder, which passes once the bug is
  /// fixed.
  std::string litTest() const;

  const Reduction &reduction;
  const Failure &failure;
  const ReplayCommand &replay;
  /// Rows for the list of versions.
  std::map<std::string, std::string> facts;
  /// The files whose lines may be quoted: those of a program that the user ran.
  /// A location in the IR may be a stranger's, and may name any file.
  std::set<std::string> quotableFiles;
  /// The failure does not show in every run.
  bool isFlaky = false;
  /// The result starts after passes that may hold the fix.
  bool mayBeFixedEarlier = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_REPORT_H
