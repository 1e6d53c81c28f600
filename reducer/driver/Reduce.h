#ifndef TRI_REDUCE_REDUCER_DRIVER_REDUCE_H
#define TRI_REDUCE_REDUCER_DRIVER_REDUCE_H

#include "reducer/driver/ReduceLoaded.h"

namespace trireduce {

/// The files that a reduction writes. An empty path asks for none, and `-` is
/// stdout.
struct ReduceOutputs {
  std::vector<std::string> all() const { return {reproducer, report, litTest}; }

  /// Its launch and the side failures go beside it, if it is a file.
  std::string reproducer;
  std::string report, litTest;
};

struct ReduceRequest {
  InputSource input;
  CompilerChoice compiler;
  Setup setup;
  SearchSettings search;
  ReduceOutputs outputs;
};

/// Loads the input, finds its failure, reduces it, and writes the outputs.
/// After an interrupt, the result is the best so far.
Expected<ReduceResult> reduce(const ReduceRequest &request, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_REDUCE_H
