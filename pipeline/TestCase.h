#ifndef TRI_REDUCE_PIPELINE_TESTCASE_H
#define TRI_REDUCE_PIPELINE_TESTCASE_H

#include "pipeline/Kernel.h"
#include "pipeline/Launch.h"
#include "pipeline/Reproducer.h"

namespace trireduce {

/// Everything that it takes to show a failure. An oracle judges one, a search
/// makes smaller ones, and a report describes one.
struct TestCase {
  TestCase withIr(std::string ir) const {
    return {reproducer.withIr(std::move(ir)), launch};
  }
  TestCase withPipeline(Pipeline pipeline) const {
    return {reproducer.withPipeline(std::move(pipeline)), launch};
  }
  /// This is as for `CompileSettings`.
  TestCase withoutSearchPath() const {
    return {{reproducer.ir, reproducer.pipeline,
             reproducer.settings.withoutSearchPath()},
            launch,
            kernel ? std::optional(kernel->withoutSearchPath()) : std::nullopt};
  }

  /// Returns a hash that is equal for test cases that behave alike.
  std::pair<uint64_t, uint64_t> hash() const;

  /// Writes the reproducer or the script to `path`. If that is a file, the
  /// launch goes beside it.
  Error write(StringRef path) const;

  Reproducer reproducer;
  /// It is set only for a kernel that is run.
  std::optional<Launch> launch;
  /// If it is set, this is what is compiled, and `reproducer` is empty.
  std::optional<Kernel> kernel;
};

/// Returns the path of the launch file that goes with the IR at `path`.
std::string launchPathFor(StringRef path);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_TESTCASE_H
