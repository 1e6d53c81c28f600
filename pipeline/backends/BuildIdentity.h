#ifndef TRI_REDUCE_PIPELINE_BACKENDS_BUILDIDENTITY_H
#define TRI_REDUCE_PIPELINE_BACKENDS_BUILDIDENTITY_H

#include "pipeline/Compiler.h"

namespace trireduce {

/// Returns a hash of what a compiler is made of. It is equal for two installs
/// of one wheel, and differs once the compiler is rebuilt or upgraded, whatever
/// its path and its version say.
Expected<std::string> identifyBuild(const Compiler::Info &compiler);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_BUILDIDENTITY_H
