#include "pipeline/input/logs/OptCommand.h"

#include "pipeline/input/logs/Shell.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace trireduce::logs {
namespace {

constexpr size_t maxCommandBytes = 1 << 20;

/// The tool's own options. Any other names a pass.
const Regex isSetting =
    R"(^(?:mlir-.*|(?:verify|debug|dump|load|emit|print-ir|log|elide|remarks?|no-implicit|pass-stat|output-split|show|list)(?:-.*)?|)"
    R"(run-reproducer|disable-pass|split-input-file|allow-unregistered-dialect|o|help|version|color|irdl-file|stats)$)";

/// Returns the words up to where the shell or the prose goes on to something
/// else.
std::vector<std::string> wordsOf(StringRef text) {
  ShellCommand first = splitShellLine(text.split('`').first).front();
  if (!first.input.empty())
    first.words.push_back(first.input);
  return std::move(first.words);
}

} // namespace

bool isOptTool(StringRef program) {
  static const Regex name = R"(\w-opt(?:-\d+)?(?:\.exe)?$)";
  return name.matches(program);
}

std::string explainIreeCompile(ArrayRef<std::string> words) {
  if (words.empty() || llvm::sys::path::stem(llvm::sys::path::filename(
                           words[0])) != "iree-compile")
    return "";
  std::vector<std::string> replay = {
      "tri-reduce", "FILE",       "--opt",
      "iree-opt",   "--pipeline", "iree-transformation-pipeline"};
  for (auto [before, word] : llvm::zip(words, words.drop_front()))
    if (word.starts_with("--iree-"))
      replay.push_back("--opt-arg=" + word);
    else if (before != "-o" &&
             (word.ends_with(".mlir") || word.ends_with(".mlirbc")))
      replay[1] = word;
  return "iree-compile builds its passes from its flags, and cannot run a part "
         "of them. iree-opt runs the same ones: " +
         printable(shellJoin(replay), 2000);
}

std::string explainIreeCompile(StringRef line) {
  static const Regex command = R"(\biree-compile(?:\.exe)?"? (.*--iree-.*))";
  Regex::Match match =
      line.size() <= maxCommandBytes && lineContains(line, "iree-compile")
          ? command.find(line)
          : Regex::Match();
  return match ? explainIreeCompile(wordsOf("iree-compile " + match[1].str()))
               : "";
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
    command.verifiesDiagnostics |= name == "verify-diagnostics";
    if (name == "split-input-file")
      command.splitMarker = value.empty() ? "// -----" : value;
    if (name == "o")
      command.output = value;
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
  if (line.size() > maxCommandBytes || lineContains(line, "iree-compile") ||
      (!lineContains(line, "-opt") && !lineContains(line, "configuration:") &&
       !lineContains(line, "Program arguments:")))
    return std::nullopt;
  Regex::Match match = start.find(line);
  std::optional<OptCommand> command =
      match ? parse(wordsOf(match[1])) : std::nullopt;
  return command && !command->pipeline.empty() ? command : std::nullopt;
}

} // namespace trireduce::logs
