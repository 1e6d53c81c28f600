#ifndef TRI_REDUCE_TOOLS_TRIAGED_H
#define TRI_REDUCE_TOOLS_TRIAGED_H

#include "support/Json.h"
#include "tools/Prepare.h"

namespace trireduce {

/// The replay of one input on one compiler.
struct Check {
  Compiler::Info compiler;
  /// The one of `--python` that chose it, or empty.
  std::string python;
  /// An `Agreement`, "fails" if nothing was logged, or "cannot-replay".
  std::string status = "cannot-replay";
  std::string reason;
  bool lacksCompiler = false;
  Failure failure;
  std::vector<std::string> skippedPasses;
};

/// One input of a batch, diagnosed and replayed. Nothing in it is an error.
struct Triaged {
  static Triaged read(const Options &options, Compilers &compilers,
                      const std::string &path);
  static Triaged of(Loaded loaded, Compilers &compilers);

  /// The first replay that fails, if any.
  const Check *failing() const;
  json::Object toJson() const;
  std::string describe() const;

  std::string path;
  /// Why it could not be read.
  std::string error;
  Loaded loaded;
  std::vector<Check> checks;
};

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_TRIAGED_H
