#include "pipeline/input/IrFile.h"

#include "pipeline/Syntax.h"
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

std::vector<OptCommand> commandsIn(StringRef text) {
  static const Regex comment = R"(^\s*// *(?:RUN:(.*)|configuration:.*))";
  std::vector<OptCommand> commands;
  std::string joined;
  for (StringRef line : llvm::split(text, '\n')) {
    Regex::Match match =
        line.contains("//") ? comment.find(line.rtrim()) : Regex::Match();
    if (!match)
      continue;
    joined += (match[1].empty() ? match[0] : match[1]).rtrim('\\');
    if (match[0].ends_with("\\"))
      continue;
    if (auto command = OptCommand::find(std::exchange(joined, {}));
        command && commands.size() < logs::maxReproducers)
      commands.push_back(std::move(*command));
  }
  return commands;
}

/// Each part is padded, so that a diagnostic's line is the file's.
void addParts(const ExtractedReproducer &whole, const OptCommand &command,
              Input &input) {
  static const Regex marker = R"((?m)^// -----\s*?$)";
  StringRef rest = whole.reproducer.ir;
  size_t line = 1, bytes = 0;
  for (const ExtractedReproducer &found : input.reproducers)
    bytes += found.reproducer.ir.size();
  while (!rest.empty()) {
    Regex::Match split =
        command.splitsInput ? marker.find(rest) : Regex::Match();
    StringRef part = split ? textBefore(rest, split[0]) : rest;
    if (input.reproducers.size() < logs::maxReproducers &&
        bytes < logs::maxIrBytes) {
      input.reproducers.push_back(
          {.reproducer = {std::string(line - 1, '\n') + part.str(),
                          command.pipeline},
           .origin = "line " + std::to_string(line),
           .losses = whole.losses,
           .notes = whole.notes,
           .allowsUnregistered = command.allowsUnregistered});
      bytes += line + part.size();
    } else {
      ++input.omitted;
    }
    line += part.count('\n');
    rest = rest.drop_front(part.size() + (split ? split[0].size() : 0));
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

Expected<Input> readIrFile(StringRef text) {
  auto reproducer = Reproducer::parse(text);
  if (!reproducer)
    return reproducer.takeError();
  ExtractedReproducer found{std::move(*reproducer)};
  Expected<bool> closed = bracesClose(found.reproducer.ir);
  if (!closed)
    return closed.takeError();
  if (!*closed && found.reproducer.pipeline.empty())
    found.losses.emplace_back(
        "it is cut off: the IR does not end, and no pipeline follows");
  logs::dropLostLocations(found);

  Input input;
  if (found.reproducer.pipeline.empty())
    for (const OptCommand &command : commandsIn(text))
      addParts(found, command, input);
  if (input.reproducers.empty())
    input.reproducers.push_back(std::move(found));
  return input;
}

} // namespace trireduce
