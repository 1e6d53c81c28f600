/// How pytest and unittest say which test a line of their output belongs to.

#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_TESTNAMES_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_TESTNAMES_H

#include "support/Strings.h"

#include <optional>

namespace trireduce::diagnosis {

/// A test's name without its folder, which differs between machines.
struct TestName {
  /// Takes a name such as `tests/test_a.py::TestB::test_c[64]`.
  static TestName parse(StringRef name);
  /// Returns `test_a.py::TestB::test_c`, or as much of that as is known. It has
  /// no parameters.
  std::string str() const;

  auto operator<=>(const TestName &) const = default;

  std::string file, function, parameters;
};

/// A line at which the output of one test ends.
struct TestBoundary {
  enum class Kind {
    /// What follows is the output of `test`, or of none if that is empty.
    Heading,
    /// The line itself tells how `test` failed.
    Summary,
  };

  Kind kind = Kind::Heading;
  std::string test;
};

std::optional<TestBoundary> findTestBoundary(StringRef line);

/// Returns the file of tests that a frame of a traceback names, or "".
StringRef findTestFile(StringRef line);

/// These return whether `line` is the heading of pytest's summary, and whether
/// it ends the summary with no banner, as under `-q` or in Markdown.
bool startsSummary(StringRef line);
bool endsSummary(StringRef line);

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_TESTNAMES_H
