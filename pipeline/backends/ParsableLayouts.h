#ifndef TRI_REDUCE_PIPELINE_BACKENDS_PARSABLELAYOUTS_H
#define TRI_REDUCE_PIPELINE_BACKENDS_PARSABLELAYOUTS_H

#include "support/Strings.h"

#include <optional>

namespace trireduce {

/// Triton 3.9.0 prints the WMMA layout of a single warp in a form that its own
/// parser aborts on. Returns `ir` with such layouts in a form that it reads, or
/// nothing if `ir` has none.
std::optional<std::string> withParsableLayouts(StringRef ir);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_PARSABLELAYOUTS_H
