#ifndef TRI_REDUCE_REDUCER_DRIVER_TRYINPROGRAM_H
#define TRI_REDUCE_REDUCER_DRIVER_TRYINPROGRAM_H

#include "reducer/driver/ExplainedInput.h"
#include "reducer/explain/Workarounds.h"

namespace trireduce {

/// Runs the program of `input` again with `module` imported, until it has
/// launched the kernel that failed, and checks that launch.
Expected<ProgramTrial> tryInProgram(const InputSource &source,
                                    const Setup &setup,
                                    const ExplainedInput &input,
                                    const Changes &changes, StringRef module,
                                    unsigned jobs, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_TRYINPROGRAM_H
