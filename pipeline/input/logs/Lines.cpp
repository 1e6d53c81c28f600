#include "pipeline/input/logs/Lines.h"

#include "pipeline/input/logs/Bounds.h"
#include "support/Interrupt.h"

namespace trireduce::logs {

Error splitLines(const ByteSource &source,
                 llvm::function_ref<Error(StringRef, size_t)> onLine) {
  std::string begun;
  size_t number = 1;
  bool afterReturn = false;
  while (!wasInterrupted()) {
    Expected<StringRef> chunk = source();
    if (!chunk)
      return chunk.takeError();
    if (chunk->empty())
      return begun.empty() ? Error::success() : onLine(begun, number);
    // Where the next of each is. Searching anew for both would be quadratic.
    size_t newline = chunk->find('\n'), carriage = chunk->find('\r');
    for (size_t at = 0; at < chunk->size();) {
      size_t end = std::min(newline, carriage);
      StringRef line = chunk->slice(at, end);
      if (begun.size() + line.size() > maxLineBytes)
        return badInput("line " + Twine(number) + " is longer than " +
                        Twine(maxLineBytes >> 20) +
                        " MB, which is the limit for a log. "
                        "Remove that line, or if it is IR, give the reproducer "
                        "in a file of its own.");
      if (!begun.empty() || end == StringRef::npos)
        line = begun.append(line);
      if (end == StringRef::npos)
        break;
      if (!line.empty() || !afterReturn)
        if (Error error = onLine(line, number))
          return error;
      begun.clear();
      at = end + 1;
      afterReturn = end == carriage;
      number += afterReturn ? 0 : 1;
      (afterReturn ? carriage : newline) = chunk->find((*chunk)[end], at);
    }
  }
  return interrupted();
}

} // namespace trireduce::logs
