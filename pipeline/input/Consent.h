/// A reproducer may come from anyone, and some passes act outside the IR.

#ifndef TRI_REDUCE_PIPELINE_INPUT_CONSENT_H
#define TRI_REDUCE_PIPELINE_INPUT_CONSENT_H

#include "pipeline/Reproducer.h"

namespace trireduce {

/// Fails if a pass of `reproducer` has an option that may write a file or run a
/// program, or if its IR applies passes. An option is judged by its name and
/// value, so that this holds for compilers that we do not know.
Error checkHarmless(const Reproducer &reproducer);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_CONSENT_H
