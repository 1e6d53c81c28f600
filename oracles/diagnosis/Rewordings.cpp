#include "oracles/diagnosis/Rewordings.h"

#include "support/Regex.h"

namespace trireduce {
namespace {

struct Rewording {
  Regex pattern;
  const char *replacement;
};

// The rows apply in order. Each leads to the words of Triton 3.6, so that most
// buckets keep their ids. A store joins the ids that a new row makes equal.
// clang-format off
const Rewording table[] = {
  {"op  (region|along) control flow edge", R"(op \1 control flow edge)"},
  // An edge of control flow once named its region, and now names the terminator.
  {R"((control flow edge from) (?:Region #\d+|Operation [\w.]+) to )", R"(\1 Region #0 to )"},
  {R"((control flow edge from) parent to )", R"(\1 parent operands to )"},
  {R"((control flow edge from .*) to (?:parent|Operation [\w.]+):)", R"(\1 to parent results:)"},
  {R"(along (control flow edge .*): region branch point has (\d+) operands, but region successor needs (\d+) inputs)",
   R"(region \1: source has \2 operands, but target successor needs \3)"},
  {R"((but target successor) <to [^>]*> needs)", R"(\1 needs)"},
  {R"(: successor operand (type #\d+ .* should match) successor (input type))", R"(: source \1 \2)"},

  {"signless-non-zero-bitwidth-integer-like", "signless-integer-like"},
  {R"((failed to legalize unresolved) (?:source|target) (materialization))", R"(\1 \2)"},
};
// clang-format on

} // namespace

std::string inUsualWords(StringRef diagnostic) {
  std::string text = diagnostic.str();
  for (const Rewording &row : table)
    text = row.pattern.replace(text, row.replacement);
  return text;
}

} // namespace trireduce
