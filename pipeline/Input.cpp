#include "pipeline/Input.h"

#include "support/Strings.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {

std::string ExtractedReproducer::describe() const {
  std::string text = origin.empty() ? "" : origin + ": ";
  if (!isWhole())
    return text + "damaged: " + llvm::join(losses, "; ");
  size_t passes = reproducer.pipeline.passes().size();
  return text +
         (passes == 0 ? "IR with no pipeline" : countOf(passes, "pass")) +
         (copies > 1 ? ", " + std::to_string(copies) + " times" : "");
}

} // namespace trireduce
