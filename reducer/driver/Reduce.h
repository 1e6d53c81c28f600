#ifndef TRI_REDUCE_REDUCER_DRIVER_REDUCE_H
#define TRI_REDUCE_REDUCER_DRIVER_REDUCE_H

#include "reducer/driver/ReduceLoaded.h"

namespace trireduce {

/// The files that a reduction writes. An empty path asks for none, and `-` is
/// stdout.
struct ReduceOutputs {
  std::vector<std::string> all() const {
    return {reproducer, script, report, litTest};
  }

  /// Its launch and the side failures go beside it, if it is a file.
  std::string reproducer;
  /// The Python reproducer, which only a program has.
  std::string script;
  std::string report, litTest;
};

struct ReduceRequest {
  InputSource input;
  CompilerChoice compiler;
  Setup setup;
  SearchSettings search;
  ReduceOutputs outputs;
};

/// Returns the command that explains the failure of a request's `-- COMMAND`.
std::string commandToExplain(const ReduceRequest &request);

/// Makes the checks that need no work, so that none is lost to them.
Error checkRequest(const ReduceRequest &request, Observer &observer);

/// Reduces IR that has been loaded for `request`, and writes the outputs.
Expected<ReduceResult> reduceAndWrite(const LoadedInput &loaded,
                                      const ReduceRequest &request,
                                      CompilerCache &compilers,
                                      Observer &observer);

/// Loads an input that is no program, finds its failure, reduces it, and writes
/// the outputs. After an interrupt, the result is the best so far.
Expected<ReduceResult> reduce(const ReduceRequest &request, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_REDUCE_H
