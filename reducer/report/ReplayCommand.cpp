#include "reducer/report/ReplayCommand.h"

#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

using Words = std::vector<std::string>;

void addCompiler(const CompilerChoice &choice, Words &words) {
  if (!choice.python.empty())
    words.insert(words.end(), {"--python", choice.python});
  if (!choice.opt.empty())
    words.insert(words.end(), {"--opt", choice.opt});
  for (const std::string &argument : choice.optArguments)
    words.push_back("--opt-arg=" + argument);
  llvm::append_range(words, choice.optFlags());
  if (!choice.worker.empty())
    words.insert(words.end(), {"--worker", choice.worker});
}

std::string pythonLiteral(StringRef value) {
  bool isLiteral = value == "True" || value == "False" ||
                   (!value.empty() && llvm::all_of(value, llvm::isDigit));
  return isLiteral ? value.str() : formatJson(jsonText(value));
}

/// Returns a program that has Triton compile `file`.
std::string compileWithPython(const CompileSettings &settings, StringRef file) {
  auto [backend, arch] = StringRef(settings.target).split(':');
  return llvm::formatv(
      "import triton; from triton.backends.compiler import GPUTarget; "
      "triton.compile(\"{0}\", target=GPUTarget({1}, {2}, {3}), options={4})",
      file, pythonLiteral(backend), pythonLiteral(arch),
      arch.starts_with("gfx9") ? 64 : 32, pythonOptions(settings.options));
}

} // namespace

std::string pythonOptions(ArrayRef<std::string> options) {
  Words entries;
  for (StringRef option : options) {
    auto [name, value] = option.split('=');
    entries.push_back(formatJson(jsonText(name)) + ": " + pythonLiteral(value));
  }
  return "{" + llvm::join(entries, ", ") + "}";
}

std::string ReplayCommand::forFile(StringRef path, StringRef subcommand) const {
  Words words = {"tri-reduce", subcommand.str(),
                 (path.starts_with("-") && path != "-" ? "./" : "") +
                     path.str()};
  addCompiler(compiler.choice, words);
  if (oracle != &allOracles().front())
    words.insert(words.end(), {"--oracle", oracle->name.str()});
  bool isCodegen = oracle->stage == OracleStage::Codegen;
  if (isCodegen || isEmulator(device))
    words.insert(words.end(), {"--target", settings.target});
  if (device != DeviceKind::Cpu)
    words.insert(words.end(), {"--device", nameOf(device).str()});
  // The options matter only where Triton's own stages run.
  if (isCodegen || device != DeviceKind::Cpu)
    for (const std::string &option : settings.options)
      words.insert(words.end(), {"--compile-option", option});
  for (const auto &[name, value] : settings.environment)
    words.insert(words.end(), {"--env", (name + Twine("=") + value).str()});
  if (needsConsent)
    words.emplace_back("--trust-pass-options");
  if (timeout)
    words.insert(
        words.end(),
        {"--timeout", StringRef(formatSeconds(*timeout)).drop_back(2).str()});
  if (megabytes != Limits().megabytes)
    words.insert(words.end(), {"--memory-limit", std::to_string(megabytes)});
  return shellJoin(words);
}

std::string ReplayCommand::forReport() const {
  ReplayCommand portable = *this;
  CompilerChoice &choice = portable.compiler.choice;
  choice.python.clear();
  choice.opt = llvm::sys::path::filename(choice.opt).str();
  portable.settings = settings.withoutSearchPath();
  return portable.forFile("reduced.mlir");
}

std::string ReplayCommand::forRetestingProgram() const {
  Words words = {"tri-reduce",
                 runsProgram(oracle->stage) ? "check" : "--no-reduce"};
  if (!settings.target.empty())
    words.insert(words.end(), {"--target", settings.target});
  if (isEmulator(device))
    words.insert(words.end(), {"--device", nameOf(device).str()});
  return shellJoin(words) + " -- FIXED_PYTHON YOUR_PROGRAM";
}

std::string ReplayCommand::forRetestingFile(StringRef path,
                                            ArrayRef<std::string> flags) const {
  ReplayCommand fixed = *this;
  CompilerChoice &choice = fixed.compiler.choice;
  if (compiler.hasTritonStages)
    choice.python = "FIXED_PYTHON";
  else
    choice.opt = "FIXED_OPT";
  choice.worker.clear();
  fixed.settings = settings.withoutSearchPath();
  std::string command = fixed.forFile(path == "-" ? "THE_INPUT" : path);
  return flags.empty() ? command : command + " " + shellJoin(flags);
}

std::string
ReplayCommand::forExplainingFile(StringRef path,
                                 ArrayRef<std::string> flags) const {
  std::string command = forFile(path == "-" ? "THE_INPUT" : path, "explain");
  return flags.empty() ? command : command + " " + shellJoin(flags);
}

std::string explainCommandFor(ArrayRef<std::string> program,
                              const std::string &target, size_t pick) {
  Words words = {"tri-reduce", "explain"};
  if (!target.empty())
    words.insert(words.end(), {"--target", target});
  if (pick > 0)
    words.insert(words.end(), {"--pick", std::to_string(pick)});
  words.emplace_back("--");
  llvm::append_range(words, program);
  return shellJoin(words);
}

Words ReplayCommand::portableEnvironment() const {
  Words entries;
  for (const auto &[name, value] : settings.environment)
    if (name != searchPathVariable)
      entries.push_back((name + Twine("=") + value).str());
  return entries;
}

std::string ReplayCommand::withCompilerAlone(StringRef ir,
                                             bool usesOwnStages) const {
  Words words = portableEnvironment();
  if (!words.empty())
    words.insert(words.begin(), "env");
  if (!usesOwnStages) {
    llvm::append_range(words, compiler.optCommand);
    words.emplace_back("reduced.mlir");
    return shellJoin(words);
  }
  // No tool of Triton's goes past the passes, so its Python does.
  std::string file =
      ir.contains("ttg.num-warps") ? "reduced.ttgir" : "reduced.ttir";
  words.insert(words.end(),
               {"python", "-c", compileWithPython(settings, file)});
  return "sed '/^{-#/,$d' reduced.mlir > " + file + "\n" + shellJoin(words);
}

} // namespace trireduce
