#ifndef TRI_REDUCE_REDUCER_DRIVER_LAUNCHEDPROGRAM_H
#define TRI_REDUCE_REDUCER_DRIVER_LAUNCHEDPROGRAM_H

#include "reducer/driver/CapturedProgram.h"
#include "reducer/driver/ReduceLoaded.h"

namespace trireduce {

/// Kernels of a program, and how to run them so that they fail.
struct LaunchInput {
  /// Returns the kernel and the launch of a finding that has them.
  static LaunchInput of(const Finding &finding, Setup setup);

  LoadedInput input;
  Setup setup;
  /// The first test that made the launch, or "".
  std::string test;
};

/// A program that has been captured for an oracle that runs kernels.
struct LaunchedProgram {
  /// It warns of each launch that it could not check, and of each finding that
  /// is not the oracle's kind.
  static Expected<LaunchedProgram> run(const InputSource &source,
                                       const Setup &setup, unsigned jobs,
                                       Observer &observer);

  /// Returns the one of `failing` that is picked, or else the first, or else
  /// all of `unlaunched` as one. If there is none, the error says what was
  /// checked.
  Expected<LaunchInput> choose(size_t pick) const;

  CapturedProgram program;
  /// The launches that show the oracle's kind of failure.
  std::vector<LaunchInput> failing;
  /// The kernels that were only compiled, which get seeded launches.
  std::vector<LaunchInput> unlaunched;
  size_t launches = 0;
  /// Whether a launch was not checked for that failure, or cannot be reduced.
  bool isIncomplete = false;
};

/// Writes a script that launches the reduced wrong result at `reproducerPath`,
/// and compares.
Error writeLaunchScript(const ReduceResult &result, StringRef reproducerPath,
                        StringRef path, CompilerCache &compilers,
                        Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_LAUNCHEDPROGRAM_H
