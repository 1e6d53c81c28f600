#ifndef TRI_REDUCE_REDUCER_DRIVER_PASSESON_H
#define TRI_REDUCE_REDUCER_DRIVER_PASSESON_H

#include "oracles/Detector.h"
#include "pipeline/backends/CompilerCache.h"

namespace trireduce {

/// Makes the oracle of `baseline` turn down whatever does not pass on the
/// Triton of `python`, and returns that compiler's name. It is an error if the
/// input itself does not pass there. `context` is that of the failing compiler.
Expected<std::string> requirePassingOn(const std::string &python,
                                       const OracleKind &oracle,
                                       const DetectorContext &context,
                                       CompilerCache &compilers,
                                       Baseline &baseline);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_PASSESON_H
