#include "reducer/report/ReplayCommand.h"

#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

using Words = std::vector<std::string>;

/// It points an interpreter at a Triton in this machine's file system.
constexpr StringRef searchPath = "PYTHONPATH";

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

/// Returns the compile options that `original` was given, or else those that
/// its passes show.
Words stageOptionsOf(const Reproducer &original) {
  static constexpr std::pair<StringRef, StringRef> shown[] = {
      {"num-warps", "num_warps"},
      {"num-ctas", "num_ctas"},
      {"num-stages", "num_stages"},
      {"num_stages", "num_stages"}};
  CompileSettings found;
  for (const Pass &pass : original.pipeline.passes())
    for (auto [ofPass, ofStages] : shown)
      if (const PassOption *option = pass.findOption(ofPass))
        found = found.overriddenBy(
            {.options = {(ofStages + "=" + option->value.value_or("")).str()}});
  return found.overriddenBy(original.settings).options;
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

std::string ReplayCommand::forFile(StringRef path) const {
  Words words = {"tri-reduce", "replay",
                 (path.starts_with("-") && path != "-" ? "./" : "") +
                     path.str()};
  addCompiler(compiler.choice, words);
  if (oracle != &allOracles().front())
    words.insert(words.end(), {"--oracle", oracle->name.str()});
  bool isCodegen = oracle->stage == OracleStage::Codegen;
  if (isCodegen)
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
  portable.settings.environment.erase(searchPath.str());
  return portable.forFile("reduced.mlir");
}

std::string ReplayCommand::forCheckingFix(StringRef path,
                                          const Reproducer &original,
                                          const Pipeline &kept,
                                          const Pipeline &needed) const {
  // A release's own stages also have the passes that a fix adds.
  bool hasOwnStages =
      compiler.hasTritonStages && !settings.target.empty() &&
      (path.empty() || original.pipeline.lowersToLlvm() ||
       llvm::is_contained(original.pipeline.passNames(),
                          "convert-triton-to-tritongpu")) &&
      original.pipeline.passes().size() > needed.passes().size();
  if (!hasOwnStages && needed.passes().size() <= kept.passes().size())
    return "";
  if (path.empty()) {
    Words words = {"tri-reduce",
                   runsProgram(oracle->stage) ? "check" : "--no-reduce"};
    if (!settings.target.empty())
      words.insert(words.end(), {"--target", settings.target});
    return shellJoin(words) + " -- FIXED_PYTHON YOUR_PROGRAM";
  }
  ReplayCommand fixed = *this;
  if (compiler.hasTritonStages)
    fixed.compiler.choice.python = "FIXED_PYTHON";
  else
    fixed.compiler.choice = {.opt = "FIXED_OPT",
                             .optArguments = compiler.choice.optArguments,
                             .allowUnregistered =
                                 compiler.choice.allowUnregistered};
  fixed.settings.environment.erase(searchPath.str());
  Words more = {"--pipeline", hasOwnStages ? "" : needed.str()};
  if (hasOwnStages && oracle->stage != OracleStage::Codegen) {
    more.insert(more.end(), {"--target", settings.target});
    for (const std::string &option : stageOptionsOf(original))
      more.insert(more.end(), {"--compile-option", option});
  }
  return fixed.forFile(path) + " " + shellJoin(more);
}

Words ReplayCommand::portableEnvironment() const {
  Words entries;
  for (const auto &[name, value] : settings.environment)
    if (name != searchPath)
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
