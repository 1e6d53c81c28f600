#ifndef TRI_REDUCE_ORACLES_RUN_COMPARE_H
#define TRI_REDUCE_ORACLES_RUN_COMPARE_H

#include "oracles/devices/Device.h"

namespace trireduce {

/// Describes the first element of a kernel's buffers in which `other` is wrong.
/// Returns an empty string if there is none.
///
/// Integers must be equal. A float may be off by its format's tolerance, and by
/// several times what the varied run changed. An integer that the varied run
/// changed has no one right value, and is passed over.
std::string firstDifference(const Execution &reference, const Outputs &other,
                            ArrayRef<Parameter> parameters);

/// Does the same for the words that a program prints.
std::string firstDifference(const Execution &reference, StringRef printed);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_COMPARE_H
