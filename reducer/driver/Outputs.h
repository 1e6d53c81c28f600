/// Checks on the paths that results will go to. They are made before the work,
/// so that neither the work nor an input is lost. An empty path asks for no
/// result.

#ifndef TRI_REDUCE_REDUCER_DRIVER_OUTPUTS_H
#define TRI_REDUCE_REDUCER_DRIVER_OUTPUTS_H

#include "reducer/driver/Setup.h"

namespace trireduce {

/// Fails unless a result can go to each of `outputs`, no two of which are the
/// same, and none of which is read by `source`. `module` is one of them that
/// may replace a Python file of the program.
Error checkOutputs(ArrayRef<std::string> outputs,
                   const InputSource &source = {}, StringRef module = "");

/// Fails if `input` is one of `outputs`.
Error checkIsNoOutput(StringRef input, ArrayRef<std::string> outputs);

/// Returns where a reduction of `source` goes by default: beside a file, under
/// the name of a captured script, or to stdout for stdin.
std::string defaultOutputFor(const InputSource &source);

/// Does the same for the script of a program.
std::string defaultScriptFor(const InputSource &source);

/// Returns whether `path` names an open descriptor, as the shell's `<(...)`
/// does. Such an input has no default output.
bool isDescriptorPath(StringRef path);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_OUTPUTS_H
