#include "pipeline/input/Consent.h"

#include "support/Regex.h"
#include "support/Strings.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// `options` may hold whole pipelines, as those of `inline` do.
Error checkOptions(StringRef pass, StringRef options) {
  // A name with one of these words and a value that is not empty, or any name
  // with a path.
  static const Regex acting =
      R"re((?:^|[^\w-])((?:(?:\w+[-_])*(?:files?|filenames?|paths?|dirs?|directory|folder|tool|toolkit|command|cmd|exec|script|program|plugins?|opts)(?:[-_]\w+)*|o|out|output)=["'{\\]*[^\s"'{}\\][^\s}]*|[\w-]+=[^\s}=]*/[^\s}]*))re";
  // Blanks before the sign, and within quotes, would hide a value.
  static const Regex padding = R"(\s+=)", quoted = R"re(=["'{\\]+\s+)re";
  std::string plain = quoted.replace(padding.replace(options, "="), "=_");
  Regex::Match match = acting.find(plain);
  if (!match)
    return Error::success();
  return badInput("the input runs " + pass + " with " +
                  printable(match[1], 200) +
                  ", which may write a file or run a program. If you trust it, "
                  "add --trust-pass-options.");
}

/// `ir` with MLIR's escapes, such as `\5F`, as the characters that they stand
/// for.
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

} // namespace

Error checkHarmless(const Reproducer &reproducer) {
  for (const Pass &pass : reproducer.pipeline.passes())
    if (Error error = checkOptions(pass.name, pass.str()))
      return error;
  // A script can compute a pass's options, so there is no telling what they
  // are.
  if (unescaped(reproducer.ir).find("apply_registered_pass") !=
      std::string::npos)
    return badInput(
        "the input's transform script runs passes, which may write a file or "
        "run a program. If you trust it, add --trust-pass-options.");
  return Error::success();
}

} // namespace trireduce
