#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_PASTEDTESTS_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_PASTEDTESTS_H

#include "pipeline/Input.h"
#include "pipeline/input/logs/Line.h"

namespace trireduce::logs {

/// Finds the lit tests that stand within an issue or a log. Each reaches from
/// its first directive to the end of its IR, and is read as its file would be.
class PastedTests {
public:
  /// Reads the text of one test, given the log's number for each of its lines.
  using TestReader = Expected<Input> (*)(StringRef text,
                                         ArrayRef<uint32_t> logLines);

  explicit PastedTests(TestReader readTest) : readTest(readTest) {}

  void add(const Line &line);
  /// Returns whether the line with this number is in a test.
  bool cover(size_t number) const;
  /// Adds the reproducers of each test whose `RUN` lines name a pass.
  void appendTo(Input &input) const;

private:
  struct Test {
    std::string text;
    /// The line of the log that each line of `text` stood on.
    std::vector<uint32_t> lineNumbers;
    bool hasIr = false;
  };

  bool continuesTest(StringRef text) const;

  TestReader readTest;
  std::vector<Test> tests;
  size_t bytes = 0;
  /// The last test has not ended yet.
  bool isOpen = false;
  int depth = 0;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_PASTEDTESTS_H
