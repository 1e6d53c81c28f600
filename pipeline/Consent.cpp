#include "pipeline/Consent.h"

#include "support/Regex.h"
#include "support/Strings.h"

namespace trireduce {
namespace {

/// `options` may hold whole pipelines, as those of `inline` do.
Error checkOptions(StringRef pass, StringRef options) {
  // A name with one of these words and a value that is not empty, or any name
  // with a path.
  static const Regex acting =
      R"re((?:^|[^\w-])((?:(?:\w+[-_])*(?:files?|filenames?|paths?|dirs?|directory|folder|tool|toolkit|command|cmd|exec|script|program|plugins?|opts)(?:[-_]\w+)*|o|out|output)=["'{\\]*[^\s"'{}\\][^\s}]*|[\w-]+=[^\s}=]*/[^\s}]*))re";
  // Blanks around the sign, and within quotes, would hide a value.
  static const Regex padding = R"re("?\s+=\s*|"=\s*)re",
                     quoted = R"re(=["'{\\]+\s+)re",
                     unset = R"re([\w-]+=false\b[\s}])re";
  std::string plain = unset.replace(
      quoted.replace(padding.replace(options, "="), "=_") + " ", " ");
  Regex::Match match = acting.find(plain);
  if (!match)
    return Error::success();
  return badInput("the input runs " + pass + " with " +
                  printable(match[1], 200) +
                  ", which may write a file or run a program. If you trust it, "
                  "add --trust-pass-options.");
}

} // namespace

Error checkHarmless(const Reproducer &reproducer) {
  for (const Pass &pass : reproducer.pipeline.passes())
    if (Error error = checkOptions(pass.name, pass.str()))
      return error;
  constexpr StringRef applies = "apply_registered_pass";
  StringRef rest = reproducer.ir;
  if (isBytecode(rest) && rest.contains(applies))
    return badInput("the input's transform script runs passes, whose options "
                    "cannot be checked in bytecode. If you trust it, add "
                    "--trust-pass-options.");
  // The op's options end where the next op's name begins.
  while (rest = rest.split(applies).second, !rest.empty()) {
    static const Regex nextOp = R"((?m)^\s*(?:%\S+ = )?"?transform\.\w)";
    Regex::Match next = nextOp.find(rest);
    StringRef op = next ? rest.take_front(next[0].data() - rest.data()) : rest;
    if (Error error = checkOptions("a pass of its transform script", op))
      return error;
    rest = rest.drop_front(op.size());
  }
  return Error::success();
}

} // namespace trireduce
