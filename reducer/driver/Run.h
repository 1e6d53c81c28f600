#ifndef TRI_REDUCE_REDUCER_DRIVER_RUN_H
#define TRI_REDUCE_REDUCER_DRIVER_RUN_H

#include "oracles/devices/Device.h"
#include "reducer/driver/Setup.h"

namespace trireduce {

struct RunRequest {
  InputSource input;
  CompilerChoice compiler;
  /// Its pipeline and its oracle are not used.
  Setup setup;
  /// After a clean run, each buffer is written to this folder, if it is given.
  std::string saveFolder;
};

/// Executes the input's IR as it is, without its passes.
Expected<Execution> execute(const RunRequest &request, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_RUN_H
