#include "pipeline/input/Compilation.h"

#include "support/Strings.h"

#include "llvm/Support/Path.h"

#include <array>

namespace trireduce {

std::string ProgramLine::str() const {
  return (llvm::sys::path::filename(file) + ":" + Twine(line) + " in " +
          function + ": " + printable(text, 400))
      .str();
}

StringRef nameOf(Compilation::Fate fate) {
  constexpr std::array<StringRef, 6> names = {"caught",        "ended-thread",
                                              "failed-test",   "unfinished",
                                              "ended-process", "hung"};
  return names[static_cast<size_t>(fate)];
}

} // namespace trireduce
