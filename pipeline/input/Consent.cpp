#include "pipeline/input/Consent.h"

#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace trireduce {
namespace {

/// How many pipelines may lie within each other's options.
constexpr unsigned maxDepth = 8;

/// Returns whether some version of MLIR may read options out of `value`. An
/// option gets a value only from `=`, and versions differ on control
/// characters.
bool mayHideOptions(StringRef value) {
  static const Regex special = R"([\x00-\x1f\x7f=])";
  return special.matches(value);
}

/// Returns whether `option` is named after a file, a folder or a program.
bool hasActingName(const PassOption &option) {
  static const Regex acting =
      R"(^(?:o|out|output)$|(?:^|[-_.])(?:files?|filenames?|paths?|dirs?|directory|folder|tool|toolkit|command|cmd|exec|script|program|plugins?|opts)(?:$|[-_.]))";
  return acting.matches(option.name);
}

/// Returns the value of `option` without the one pair of braces or quotes that
/// may enclose it.
StringRef valueOf(const PassOption &option) {
  StringRef value = option.value ? StringRef(*option.value) : "";
  if (!value.empty() && StringRef("{\"'").contains(value[0]) &&
      skipOptionGroup(value, 0) == value.size())
    return value.drop_front().drop_back().trim(' ');
  return value;
}

std::string describe(const Pass &pass, const PassOption &option) {
  return "the input runs " + pass.name + " with " +
         printable(option.str(), 200);
}

std::string unreadable(const Pass &pass, const PassOption &option) {
  return describe(pass, option) +
         ", which cannot be read as plain options or as a pipeline, and so may "
         "write a file or run a program";
}

/// Judges one option by itself, without what may be nested in its value.
SideEffect judge(const Pass &pass, const PassOption &option) {
  static const Regex wellFormed = R"(^[\w.-]+$)";
  if (!wellFormed.matches(option.name))
    return unreadable(pass, option);
  StringRef value = valueOf(option);
  if (value.contains('/') || (!value.empty() && hasActingName(option)))
    return describe(pass, option) + ", which may write a file or run a program";
  return std::nullopt;
}

SideEffect judgeAsWritten(const Pipeline &pipeline) {
  for (const Pass &pass : pipeline.passes())
    for (const PassOption &option : pass.options)
      if (SideEffect effect = judge(pass, option))
        return effect;
  return std::nullopt;
}

/// Returns `ir` with MLIR's escapes, such as `\5F`, as the characters that they
/// stand for.
std::string unescaped(StringRef ir) {
  std::string text;
  for (size_t at = 0; at < ir.size(); ++at)
    if (uint8_t byte = 0;
        ir[at] == '\\' && at + 2 < ir.size() &&
        llvm::tryGetHexFromNibbles(ir[at + 1], ir[at + 2], byte)) {
      text += static_cast<char>(byte);
      at += 2;
    } else {
      text += ir[at];
    }
  return text;
}

/// Judges pipelines as one compiler parses them.
class CompilerReading {
public:
  CompilerReading(Compiler &compiler, const Reproducer &input)
      : compiler(compiler), input(input) {}

  /// `text` goes to the compiler exactly as it is, and `written` is our own
  /// reading of it.
  Expected<SideEffect> judgePipeline(StringRef text, const Pipeline &written,
                                     unsigned depth) {
    auto parsed = parsedByCompiler(text);
    if (!parsed)
      return parsed.takeError();
    if (!*parsed)
      return judgeUnparsed(written);
    std::optional<std::set<std::string>> defaults;
    for (const Pass &pass : (*parsed)->passes())
      for (const PassOption &option : pass.options) {
        SideEffect effect = judge(pass, option);
        if (!effect && !mayHideOptions(valueOf(option)))
          continue;
        // The compiler prints its defaults too, which the input did not choose.
        if (!defaults)
          if (Error error = defaultsOf(written).moveInto(defaults))
            return error;
        if (defaults->contains(describe(pass, option)))
          continue;
        if (!effect)
          if (Error error = judgeNested(pass, option, depth).moveInto(effect))
            return error;
        if (effect)
          return effect;
      }
    return std::nullopt;
  }

private:
  /// Returns nothing if the compiler refuses `text`, or prints it in a way that
  /// does not parse back.
  Expected<std::optional<Pipeline>> parsedByCompiler(StringRef text) {
    auto built = compiler.build(text, input);
    if (!built)
      return built.takeError();
    return built->accepted ? Pipeline::tryParse(built->text) : std::nullopt;
  }

  /// With no reading by the compiler, only options that can be read in no other
  /// way than ours are allowed. MLIR fills an empty value with the next word.
  static SideEffect judgeUnparsed(const Pipeline &written) {
    for (const Pass &pass : written.passes())
      for (const PassOption &option : pass.options)
        if (mayHideOptions(valueOf(option)) ||
            (option.value && hasActingName(option)))
          return unreadable(pass, option);
    return std::nullopt;
  }

  Expected<std::set<std::string>> defaultsOf(const Pipeline &written) {
    std::vector<Pass> passes = written.passes();
    for (Pass &pass : passes)
      pass.options.clear();
    auto parsed = parsedByCompiler(written.withPasses(passes).str());
    if (!parsed)
      return parsed.takeError();
    std::set<std::string> defaults;
    for (const Pass &pass : parsed->value_or(Pipeline()).passes())
      for (const PassOption &option : pass.options)
        defaults.insert(describe(pass, option));
    return defaults;
  }

  /// Some passes, such as `inline`, keep a pipeline as a string, and the
  /// compiler prints that back unparsed. A value that could hold options has to
  /// be such a pipeline.
  Expected<SideEffect> judgeNested(const Pass &pass, const PassOption &option,
                                   unsigned depth) {
    std::string text = ("builtin.module(any(" + valueOf(option) + "))").str();
    std::optional<Pipeline> written = Pipeline::tryParse(text);
    if (!written || depth == maxDepth)
      return unreadable(pass, option);
    if (SideEffect effect = judgeAsWritten(*written))
      return effect;
    auto parsed = parsedByCompiler(text);
    if (!parsed)
      return parsed.takeError();
    if (!*parsed)
      return unreadable(pass, option);
    return judgePipeline(text, *written, depth + 1);
  }

  Compiler &compiler;
  const Reproducer &input;
};

} // namespace

SideEffect findWrittenSideEffect(const Reproducer &input) {
  if (SideEffect effect = judgeAsWritten(input.pipeline))
    return effect;
  std::string ir = unescaped(input.ir);
  // A GPU target can hold `ptxas-cmd-options`.
  if (StringRef(ir).contains("cmd-options"))
    return "the input's IR holds a command line for a tool, which may write a "
           "file";
  // A script can compute a pass's options, so there is no telling what they
  // are.
  if (StringRef(ir).contains("apply_registered_pass"))
    return "the input's transform script runs passes, which may write a file "
           "or run a program";
  return std::nullopt;
}

Expected<SideEffect> findSideEffect(Compiler &compiler,
                                    const Reproducer &input) {
  if (SideEffect effect = findWrittenSideEffect(input))
    return effect;
  if (llvm::all_of(input.pipeline.passes(),
                   [](const Pass &pass) { return pass.options.empty(); }))
    return std::nullopt;
  return CompilerReading(compiler, input)
      .judgePipeline(input.pipeline.str(), input.pipeline, /*depth=*/0);
}

SideEffect findSideEffect(const CompileSettings &settings) {
  for (const std::string &option : settings.options)
    if (!isPlainSetting(option))
      return "the input has the compile option " + printable(option, 200) +
             ", which may write a file or run a program";
  static const Regex isTritons =
      "^(?:TRITON|AMDGCN|DISABLE|USE|OPTIMIZE|LLVM)_";
  for (const auto &[name, value] : settings.environment)
    if (std::string variable = (name + Twine("=") + value).str();
        !isTritons.matches(name) || !isPlainSetting(variable) ||
        StringRef(name).ends_with("_PATH"))
      return "the input has the variable " + printable(variable, 200) +
             ", which may write a file or run a program";
  return std::nullopt;
}

Error needsConsent(StringRef sideEffect) {
  return badInput(sideEffect + ". If you trust it, add --trust-pass-options.");
}

} // namespace trireduce
