#ifndef TRI_REDUCE_TOOLS_START_H
#define TRI_REDUCE_TOOLS_START_H

#include "oracles/crash/CrashOracle.h"
#include "oracles/run/RunOracle.h"
#include "tools/Devices.h"

namespace trireduce {

struct Session;

/// What a search starts from.
struct Start {
  Reproducer input;
  Devices devices;
  std::unique_ptr<Oracle> oracle;
  /// The same oracle, if it is of this kind.
  CrashOracle *crashOracle = nullptr;
  RunOracle *runOracle = nullptr;
  std::vector<Pipeline> equivalents;
};

/// Finds the input's failure, notes it in `session`, and sets up the oracle
/// that holds it. `output` is where the result will go, if anywhere.
Error findStart(const Options &options, const Prepared &prepared,
                StringRef output, Start &start, Session &session);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_START_H
