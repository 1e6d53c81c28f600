#ifndef TRI_REDUCE_REDUCER_DRIVER_EXPLAINEDINPUT_H
#define TRI_REDUCE_REDUCER_DRIVER_EXPLAINEDINPUT_H

#include "reducer/driver/CapturedProgram.h"
#include "reducer/explain/Subject.h"

namespace trireduce {

/// The one failure of an input or a program that is to be explained.
struct ExplainedInput {
  /// Runs a program with its launches checked, and chooses what went wrong in
  /// it. It is an error if nothing did, as `reduceProgram` and `check` have it.
  static Expected<ExplainedInput> capture(const InputSource &source,
                                          const Setup &setup, unsigned jobs,
                                          CompilerCache &compilers,
                                          Observer &observer);

  /// The IR that fails, if there is any, and how it is run.
  std::optional<LoadedInput> ir;
  Setup setup;

  /// The rest is known only of a program.
  std::optional<Compilation> compilation;
  /// It is as the script or the launch shows it, and may be empty.
  Failure failure;
  std::optional<ResourceLimit> resource;
  /// It is set in place of all else if the kernel itself is at fault.
  std::string kernelBug;
  double programSeconds = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_EXPLAINEDINPUT_H
