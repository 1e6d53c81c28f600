#include "pipeline/input/logs/OptCommand.h"

#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace trireduce::logs {
namespace {

constexpr size_t maxCommandBytes = 1 << 20;

/// The tool's own options. Any other names a pass.
const Regex isSetting =
    R"(^(?:mlir-.*|(?:verify|debug|dump|load|emit|print-ir|log|elide|remarks|no-implicit|pass-stat|output-split|show|list)(?:-.*)?|)"
    R"(run-reproducer|split-input-file|allow-unregistered-dialect|o|help|version|color|irdl-file|stats)$)";

/// Returns the words up to where the shell or the prose goes on to something
/// else.
std::vector<std::string> wordsOf(StringRef text) {
  static const Regex ends = R"(^(?:\d?[|><&;]|#$))";
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> tokens;
  llvm::cl::TokenizeGNUCommandLine(text.split('`').first, saver, tokens);
  std::vector<std::string> words;
  int open = 0;
  for (StringRef token : tokens) {
    // A stack dump prints arguments without their quotes.
    if (open > 0)
      words.back() += " " + token.str();
    else if (ends.matches(token))
      break;
    else
      words.push_back(token.str());
    open += static_cast<int>(token.count('(') + token.count('{')) -
            static_cast<int>(token.count(')') + token.count('}'));
  }
  return words;
}

} // namespace

bool isOptTool(StringRef program) {
  static const Regex name = R"(\w-opt(?:-\d+)?(?:\.exe)?$)";
  return name.matches(program);
}

std::optional<OptCommand> OptCommand::parse(ArrayRef<std::string> arguments) {
  static const Regex isFile = R"(\.(?:mlir|mlirbc|ttir|ttgir|txt)$)",
                     isOption = R"(^[\w-]+=)";
  OptCommand command;
  std::vector<std::string> parts;
  bool verifyEach = true, disableThreading = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    StringRef word = arguments[i];
    if (!word.starts_with("-") || word == "-") {
      // Options that a stack dump has split from their pass.
      if (isOption.matches(word) && !parts.empty() &&
          parts.back().ends_with("}"))
        parts.back().insert(parts.back().size() - 1, " " + word.str());
      else if (isFile.matches(word) && command.input.empty())
        command.input = word;
      continue;
    }
    auto [name, value] = word.ltrim('-').split('=');
    bool isPipeline = name == "pass-pipeline" || name == "p";
    if ((isPipeline || name == "o") && !word.contains('=') &&
        i + 1 < arguments.size())
      value = arguments[++i];
    command.allowsUnregistered |= name == "allow-unregistered-dialect";
    command.splitsInput |= name == "split-input-file";
    disableThreading |= name == "mlir-disable-threading";
    verifyEach &= name != "verify-each" || (value != "false" && value != "0");
    if (isPipeline)
      parts.push_back(value.str());
    else if (!name.empty() && !isSetting.matches(name))
      parts.push_back(name.rtrim(".,:").str() +
                      (value.empty() ? "" : "{" + value.str() + "}"));
  }
  auto pipeline = Pipeline::tryParse(llvm::join(parts, ","));
  if (!pipeline)
    return std::nullopt;
  command.pipeline = std::move(*pipeline);
  command.pipeline.verifyEach = verifyEach;
  command.pipeline.disableThreading = disableThreading;
  return command;
}

std::optional<OptCommand> OptCommand::find(StringRef line) {
  static const Regex start =
      R"((?:// configuration:|Program arguments:\s+\S+|\w-opt(?:-\d+)?(?:\.exe)?"?)(\s.*))";
  if (line.size() > maxCommandBytes ||
      (!line.contains("-opt") && !line.contains("configuration:") &&
       !line.contains("Program arguments:")))
    return std::nullopt;
  Regex::Match match = start.find(line);
  std::optional<OptCommand> command =
      match ? parse(wordsOf(match[1])) : std::nullopt;
  return command && !command->pipeline.empty() ? command : std::nullopt;
}

} // namespace trireduce::logs
