#ifndef TRI_REDUCE_ORACLES_FAILURE_REPLAY_H
#define TRI_REDUCE_ORACLES_FAILURE_REPLAY_H

#include "oracles/failure/Failure.h"
#include "pipeline/Compiler.h"

namespace trireduce {

/// A run of a reproducer, and the way of running it that showed its failure.
struct Replay {
  Failure failure;
  Outcome outcome;
  /// The reproducer's pipeline, with threads off unless the failure needs them.
  Pipeline pipeline;
  /// Whether the failure needs `Job::together`.
  bool together = false;
};

/// Runs `reproducer` in the way that tells most. If that passes, runs it again
/// in each way that is closer to how it is written. IR or a pipeline that the
/// compiler refuses is a `Rejection`, whose message calls it `inputName`. If
/// the IR was cut from a log, `logLines` says where each of its lines stood.
Expected<Replay> replayInput(Compiler &compiler, const Reproducer &reproducer,
                             CompileStage stopAfter, const Limits &limits,
                             StringRef inputName,
                             ArrayRef<uint32_t> logLines = {});

/// Does the same for a kernel. `Replay::together` says that the failure needs
/// `KernelJob::isExact`.
Expected<Replay> replayKernel(Compiler &compiler, const Kernel &kernel,
                              const Limits &limits);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_REPLAY_H
