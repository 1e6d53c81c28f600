#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_EXTRACTOR_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_EXTRACTOR_H

#include "pipeline/Input.h"
#include "pipeline/input/logs/Collector.h"
#include "pipeline/input/logs/OptCommand.h"
#include "pipeline/input/logs/PastedTests.h"

#include <map>
#include <unordered_map>

namespace trireduce::logs {

/// Finds the reproducers in the lines of a log.
class Extractor {
public:
  explicit Extractor(PastedTests::TestReader readTest) : tests(readTest) {}

  /// Fails if the IR passes a bound.
  Error add(const Line &line);
  /// `folder` is where to look for a file that a logged command names.
  Input finish(StringRef folder);

private:
  void finishStalest();
  void take(Excerpt excerpt);
  void keep(ExtractedReproducer found);
  void addFromDump();
  void addFromCommand(StringRef folder);
  void addFromCommandOrTests(StringRef folder);

  std::map<uint64_t, Collector> collectors;
  uint64_t lastStream = 0;
  size_t collectedBytes = 0, keptBytes = 0;

  Input input;
  /// Where in `input` each distinct reproducer is, unless it was omitted.
  std::unordered_map<uint64_t, std::optional<size_t>> places;
  /// The best of the IR that came with no pipeline.
  std::optional<Excerpt> bare, lastDump, beforeLowering;
  std::optional<OptCommand> command;
  size_t commandLine = 0;
  PastedTests tests;
  std::string continued, ireeCompileAdvice;
  bool dumpFailed = false, hadTooManyWriters = false;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_EXTRACTOR_H
