#include "tests/Testing.h"

#include "pipeline/backends/Discovery.h"

namespace trireduce {

std::string sourcePath(const Twine &relative) {
  return (TRI_REDUCE_SOURCE_DIR "/" + relative).str();
}

Compiler &compilerFor(StringRef ir) {
  if (isTritonIr(ir)) {
    static auto triton = must(openTriton(pinnedPython()));
    return *triton;
  }
  static auto builtin = must(openBuiltin());
  return *builtin;
}

} // namespace trireduce
