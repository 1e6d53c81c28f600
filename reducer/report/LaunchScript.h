#ifndef TRI_REDUCE_REDUCER_REPORT_LAUNCHSCRIPT_H
#define TRI_REDUCE_REDUCER_REPORT_LAUNCHSCRIPT_H

#include "oracles/run/Compare.h"
#include "pipeline/TestCase.h"

namespace trireduce {

/// The first line of such a script, by which a later run knows it for its own.
constexpr StringRef launchScriptTitle =
    R"("""Launches a kernel that Triton miscompiles, and checks its result.)";

struct WrongLaunch {
  /// The front end's IR, and its launch.
  const TestCase &testCase;
  ArrayRef<Parameter> parameters;
  const Failure &failure;
  /// It is empty if the compiled kernel faults.
  const Difference &difference;
  StringRef compilerName;
  /// Where the test case is. The script reads large arrays from beside that.
  StringRef reproducerPath;
};

/// Returns a Python script that has Triton compile the kernel, launches it on
/// PyTorch's tensors, and fails if the elements of the difference are wrong.
std::string formatLaunchScript(const WrongLaunch &wrong);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_LAUNCHSCRIPT_H
