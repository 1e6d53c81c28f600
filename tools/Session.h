#ifndef TRI_REDUCE_TOOLS_SESSION_H
#define TRI_REDUCE_TOOLS_SESSION_H

#include "oracles/crash/CrashOracle.h"
#include "oracles/devices/Launch.h"
#include "oracles/diagnosis/Diagnosis.h"
#include "reducer/report/Report.h"
#include "support/Json.h"
#include "tools/Prepare.h"

namespace trireduce {

/// One search from start to end: what `reduce`, `bisect` and a store's intake
/// share.
struct Session {
  /// Loads the input, finds its failure, and reduces it. Unless `checkpoint` is
  /// empty, that file always holds the best result so far.
  static Expected<Session> run(const Options &given, StringRef checkpoint,
                               bool passesOnly);

  /// The same for an input that has been loaded.
  static Expected<Session> search(const Loaded &loaded, Compilers &compilers,
                                  StringRef checkpoint, bool passesOnly);

  Report report() const;
  /// The lines of a summary that say what fails, and on what.
  std::vector<std::vector<std::string>> describeFailure() const;
  /// The keys that both commands print.
  json::Object toJson() const;
  /// The command that replays the file at `path` as this session did.
  std::string replayCommandFor(StringRef path) const;
  /// Its options.
  std::vector<std::string> replayFlags() const;
  /// Success, unless the user interrupted the search.
  static ExitCode exitCode();

  Compiler::Info compiler;
  /// None under a condition of the user's that needs no failure.
  Failure failure;
  /// Of the input, if that is a log.
  Diagnosis diagnosis;
  std::string condition;
  Limits limits;
  std::vector<std::string> skippedPasses;
  /// Measured only if the input is flaky.
  std::optional<FailureRate> inputRate, resultRate;
  Reduction reduction;
  /// Of the result, under a run-time oracle.
  std::optional<Launch> launch;
  double seconds = 0;
};

/// Writes `result` to `path`, and its launch beside that.
Error writeResult(StringRef path, const Reproducer &result,
                  const std::optional<Launch> &launch);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_SESSION_H
