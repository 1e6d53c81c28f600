#ifndef TRI_REDUCE_ORACLES_SCRIPT_SCRIPTORACLE_H
#define TRI_REDUCE_ORACLES_SCRIPT_SCRIPTORACLE_H

#include "oracles/Detector.h"

namespace trireduce {

/// Creates an oracle that asks the user's script. The script gets the path of a
/// file such as the result will be: verified, in custom form, and with its
/// pipeline. Exit 0 is interesting. Fails with `ExitCode::Negative` unless
/// `input` is.
Expected<Baseline> createScriptOracle(const DetectorContext &context,
                                      StringRef script, const TestCase &input);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_SCRIPT_SCRIPTORACLE_H
