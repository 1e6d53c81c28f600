/// From the options to a compiler.

#ifndef TRI_REDUCE_TOOLS_COMPILERS_H
#define TRI_REDUCE_TOOLS_COMPILERS_H

#include "pipeline/backends/Backends.h"
#include "pipeline/input/Input.h"
#include "tools/Options.h"

#include <mutex>

namespace trireduce {

/// The compilers that inputs have needed. Each is started once. Any thread may
/// ask.
class Compilers {
public:
  /// With `willConfirm`, a second copy of each loads beside the first.
  explicit Compilers(bool willConfirm = false) : willConfirm(willConfirm) {}

  /// The one that the options name, or else the one that `found` needs.
  /// `python` is one of `options.pythons`, or empty.
  Expected<Compiler &> get(const Options &options, StringRef python,
                           const ExtractedReproducer &found);
  /// The one that `get` gave last, or null.
  const Compiler *latest() const { return last; }

private:
  struct Entry {
    std::unique_ptr<Compiler> compiler;
    ErrorReport failure;
  };

  std::mutex mutex;
  bool willConfirm;
  Compiler *last = nullptr;
  std::map<std::string, Entry> entries;
};

/// The worker and the plugins that the options name.
BuiltinSettings builtinSettings(const Options &options);

/// `--target`, or else the one that `found` names. Its name may be empty.
Target targetFor(const Options &options, const ExtractedReproducer &found);
Error noTarget(const Options &options);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_COMPILERS_H
