#ifndef TRI_REDUCE_PIPELINE_KERNEL_H
#define TRI_REDUCE_PIPELINE_KERNEL_H

#include "pipeline/Reproducer.h"

namespace trireduce {

/// A kernel as Python source, with all that decides how it is compiled.
struct Kernel {
  /// This is as for `CompileSettings`.
  Kernel withoutSearchPath() const {
    Kernel portable = *this;
    portable.paths.erase(searchPathVariable);
    return portable;
  }

  /// A standalone script, which imports only Triton and the standard library.
  /// It holds the functions, the signature, the constexprs, the target, the
  /// options, and each setting that names no file.
  std::string script;
  /// The settings that the script sets. Triton reads some of them as it loads,
  /// so a worker has to have them from its start.
  std::map<std::string, std::string> variables;
  /// The settings that name files of this machine, which the script leaves out.
  std::map<std::string, std::string> paths;
  /// The target that the script compiles for, if that is known. It keeps the
  /// kernels of different targets in separate workers.
  std::string target;
};

/// Returns whether a variable with this value stays out of a script.
inline bool namesFile(StringRef value) { return value.contains('/'); }

/// What `Outcome::stage` and `KernelJob::lastStage` call the front end.
constexpr StringRef frontEndStage = "frontend";

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_KERNEL_H
