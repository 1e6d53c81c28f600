#ifndef TRI_REDUCE_ORACLES_SCRIPT_SCRIPTORACLE_H
#define TRI_REDUCE_ORACLES_SCRIPT_SCRIPTORACLE_H

#include "oracles/Oracle.h"
#include "pipeline/Compiler.h"

#include <memory>

namespace trireduce {

/// Asks the user's script, which gets the path of a file such as the result
/// will be: verified, in custom form, with its pipeline. Exit 0 is interesting.
///
/// `limits` hold for the script's first run, on `input`; those of a trial are
/// derived from it unless `fixedLimit`. Null if `input` is not interesting.
Expected<std::unique_ptr<Oracle>> createScriptOracle(Compiler &compiler,
                                                     StringRef script,
                                                     const Reproducer &input,
                                                     const Limits &limits,
                                                     bool fixedLimit);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_SCRIPT_SCRIPTORACLE_H
