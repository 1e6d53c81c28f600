#ifndef TRI_REDUCE_TOOLS_DEVICES_H
#define TRI_REDUCE_TOOLS_DEVICES_H

#include "oracles/run/Examiner.h"
#include "tools/Prepare.h"

namespace trireduce {

/// What the options ask to run programs with.
struct Devices {
  static Expected<Devices> open(const Options &options, Compiler &compiler,
                                StringRef ir);

  /// The first run of an input under a run-time oracle. A failure to compile is
  /// an error.
  Expected<RunResult> examine(const Options &options,
                              const Reproducer &input) const;

  std::unique_ptr<Device> cpu, gpu;
  std::unique_ptr<Examiner> examiner;
  /// From `--launch`, or from the launch file beside the input.
  std::optional<Launch> launch;
};

/// Says that a run found nothing, and what might still show it.
std::string explainClean(const Options &options);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_DEVICES_H
