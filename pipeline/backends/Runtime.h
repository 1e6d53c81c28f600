#ifndef TRI_REDUCE_PIPELINE_BACKENDS_RUNTIME_H
#define TRI_REDUCE_PIPELINE_BACKENDS_RUNTIME_H

#include "support/Process.h"

namespace trireduce {

/// Returns the path of one of the files that ship beside the program.
Expected<std::string> workerFile(StringRef name);

/// Makes `command` preload the runtime library, which records crashes.
Error preloadRuntime(Command &command);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_RUNTIME_H
