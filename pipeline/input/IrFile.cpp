#include "pipeline/input/IrFile.h"

#include "pipeline/Syntax.h"
#include "pipeline/input/LitTest.h"
#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/Damage.h"
#include "pipeline/input/logs/OptCommand.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using logs::OptCommand;

/// Fails if braces are nested too deeply. Otherwise returns whether all of them
/// close.
Expected<bool> bracesClose(StringRef ir) {
  int depth = 0;
  size_t number = 0;
  for (StringRef line : llvm::split(ir, '\n')) {
    ++number;
    depth += syntax::bracesOpened(line);
    if (depth > logs::maxNesting)
      return logs::tooDeep(number);
  }
  return depth <= 0;
}

/// Each part is padded, so that a diagnostic's line is the file's.
void addParts(const ExtractedReproducer &whole, const OptCommand &command,
              Input &input) {
  StringRef rest = whole.reproducer.ir;
  size_t line = 1, bytes = 0;
  for (const ExtractedReproducer &found : input.reproducers)
    bytes += found.reproducer.ir.size();
  while (!rest.empty()) {
    // MLIR splits at the marker wherever in a line it stands.
    auto [part, after] = command.splitMarker.empty()
                             ? std::pair(rest, StringRef())
                             : rest.split(command.splitMarker);
    if (input.reproducers.empty() || bytes < logs::maxFileBytes) {
      ArrayRef<uint32_t> logLines =
          ArrayRef(whole.logLines).take_front(line + part.count('\n'));
      input.reproducers.push_back(
          {.reproducer = {std::string(line - 1, '\n') + part.str(),
                          command.pipeline, whole.reproducer.settings},
           .origin =
               "line " + std::to_string(logLines.empty()
                                            ? line
                                            : logLines.take_front(line).back()),
           .losses = whole.losses,
           .notes = whole.notes,
           .allowsUnregistered = command.allowsUnregistered,
           .expectsError =
               command.verifiesDiagnostics && part.contains("expected-error"),
           .logLines = logLines});
      bytes += line + part.size() + logLines.size() * sizeof(uint32_t);
    } else {
      ++input.omitted;
    }
    line += part.count('\n');
    rest = after.ltrim('-');
  }
}

/// Returns whether `text` has a line that only a log would have.
bool showsLog(StringRef text) {
  static const Regex output =
      R"((?m)^// -----// IR Dump |^(?:[^/"\n]|/[^/\n])*?(?:: (?:error|note): |Traceback \(|Stack dump|LLVM ERROR|```|&lt;|\xC2\xA0|\xE2\x80[\x9C\x9D]|\x1b))";
  return output.matches(text);
}

} // namespace

bool mayBeIrFile(StringRef head) {
  return startsLikeIr(head) && !showsLog(head);
}

bool isIrFile(StringRef text) {
  static const Regex onlyComments = R"(\A(?:\s|//.*)*\z)";
  return !showsLog(text) && text.count("mlir_reproducer:") <= 1 &&
         onlyComments.matches(text.rsplit("#-}").second);
}

Expected<Input> readIrFile(StringRef text, ArrayRef<uint32_t> logLines) {
  auto reproducer = Reproducer::parse(text);
  if (!reproducer)
    return reproducer.takeError();
  ExtractedReproducer found{std::move(*reproducer)};
  found.logLines = logLines;
  Expected<bool> closed = bracesClose(found.reproducer.ir);
  if (!closed)
    return closed.takeError();
  if (!*closed && found.reproducer.pipeline.empty())
    found.losses.emplace_back(
        "it is cut off: the IR does not end, and no pipeline follows");
  found.tellsOfFailure = !found.isWhole() || !found.reproducer.pipeline.empty();
  logs::dropLostLocations(found);

  Input input;
  if (found.reproducer.pipeline.empty()) {
    LitRuns runs = readLitRuns(text, logLines);
    input.unread = std::move(runs.unread);
    input.isPartial = runs.passesLimit;
    for (const OptCommand &command : runs.commands)
      addParts(found, command, input);
  }
  if (input.reproducers.empty())
    input.reproducers.push_back(std::move(found));
  return input;
}

} // namespace trireduce
