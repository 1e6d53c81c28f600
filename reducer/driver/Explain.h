#ifndef TRI_REDUCE_REDUCER_DRIVER_EXPLAIN_H
#define TRI_REDUCE_REDUCER_DRIVER_EXPLAIN_H

#include "reducer/driver/SearchSettings.h"
#include "reducer/driver/Setup.h"
#include "reducer/explain/Explanation.h"

namespace trireduce {

struct ExplainRequest {
  InputSource input;
  /// The compiler that fails. A program has its own.
  CompilerChoice compiler;
  /// Each of these interpreters adds a row to the table of releases.
  std::vector<std::string> otherPythons;
  /// So does each of these versions, or "all". They are installed if need be.
  std::vector<std::string> releases;
  Setup setup;
  /// Of this, the jobs count, and the time that each search may take.
  SearchSettings search;
  /// Whether a program may be run again, to try a workaround in it.
  bool rerunsProgram = true;
  /// If it may not, this is what the explanation gives as the reason.
  std::string whyNotRerun = "--no-rerun keeps the program from running again";
  /// The paths for the first workaround's module and for the report, if any.
  std::string workaround, report;
};

struct ExplainResult {
  Explanation explanation;
  /// Whether there was a module to write to the path of the request.
  bool wroteWorkaround = false;
  double seconds = 0;
};

/// Finds the failure of an input or a program, and explains it. A part that
/// cannot be done leaves a `Gap`, and stops no other. After an interrupt, the
/// result has the parts that were done.
Expected<ExplainResult> explain(const ExplainRequest &request,
                                Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_EXPLAIN_H
