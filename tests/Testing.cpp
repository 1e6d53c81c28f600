#include "tests/Testing.h"

#include "pipeline/backends/Discovery.h"

namespace trireduce {

std::string sourcePath(const Twine &relative) {
  return (TRI_REDUCE_SOURCE_DIR "/" + relative).str();
}

Compiler &compilerFor(StringRef ir) {
  if (isTritonIr(ir)) {
    // The last place is the one that set-up installed, if it has run.
    static auto triton = must(tritonPlaces().back().open());
    return *triton;
  }
  static auto builtin = must(openBuiltin());
  return *builtin;
}

} // namespace trireduce
