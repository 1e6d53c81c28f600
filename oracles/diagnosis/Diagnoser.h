#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSER_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSER_H

#include "oracles/diagnosis/Facts.h"
#include "oracles/diagnosis/Problems.h"
#include "oracles/diagnosis/TestNames.h"
#include "oracles/diagnosis/Traceback.h"
#include "oracles/diagnosis/WrappedLines.h"
#include "pipeline/input/logs/Line.h"

#include <unordered_set>

namespace trireduce {

/// Reads a log a line at a time, in bounded memory, and says what went wrong.
class Diagnoser {
public:
  void add(const logs::Line &line);
  Diagnosis finish();

private:
  bool followTests(StringRef text, size_t line);
  void endTest();
  diagnosis::Traceback::Step followTraceback(const logs::Line &line,
                                             StringRef text);
  void finishTracebacks();
  void addRaised(const diagnosis::Raised &raised, size_t line);
  bool addMessage(const logs::Line &line, StringRef text);
  StringRef lineBefore(const logs::Line &line) const;

  Diagnosis result;
  diagnosis::Facts facts;
  diagnosis::Problems problems;
  /// Failures that a person mentions in prose. They are reported only if the
  /// pasted program output gives no cause.
  diagnosis::Problems mentions;
  std::map<uint64_t, diagnosis::Traceback> tracebacks;
  /// A ring buffer of the most recent non-blank lines, each with its stream.
  std::array<std::pair<uint64_t, std::string>, 8> recent;
  size_t lines = 0, latestLine = 0;
  diagnosis::WrappedLines wrapped;
  /// The tests that have a problem.
  std::set<diagnosis::TestName> reportedTests;
  /// The line which says that the current test has failed, and its number.
  std::string verdict;
  size_t verdictLine = 0;
  /// Whether the current test was named by an entry of pytest's summary.
  bool isInSummary = false;
  /// Whether the summary's heading has been seen, and its end has not. There,
  /// an entry can have many lines, as it has on CI.
  bool isBelowSummaryHeading = false;
  /// Hashes of the lines of the messages that tests have failed with.
  std::unordered_set<size_t> messageLines;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSER_H
