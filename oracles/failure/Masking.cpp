#include "oracles/failure/Masking.h"

#include "pipeline/Syntax.h"
#include "support/Regex.h"

namespace trireduce {
namespace {

struct Mask {
  Regex pattern;
  const char *replacement;
};

/// Replaces each `name<...>` with `_`. A regular expression cannot do this,
/// because the brackets nest.
std::string maskBracketed(StringRef text) {
  std::string masked;
  for (size_t at = 0; at < text.size(); ++at) {
    size_t end = text[at] == '<' && at > 0 && syntax::isNameChar(text[at - 1])
                     ? syntax::skipGroup(text, at)
                     : syntax::npos;
    if (end == syntax::npos) {
      masked += text[at];
      continue;
    }
    while (!masked.empty() && (syntax::isNameChar(masked.back()) ||
                               masked.back() == '!' || masked.back() == '#'))
      masked.pop_back();
    masked += '_';
    at = end - 1;
  }
  return masked;
}

} // namespace

std::string maskDiagnostic(StringRef message, bool keepScalars) {
  static const Regex scalar = R"(\b(?:[su]?i\d+|b?f\d\w*|tf32)\b)";
  // The masks are applied in order. A row uses backquotes to protect text from
  // later rows.
  static const Mask masks[] = {
      {R"(loc\(.*\))", "_"},
      {R"(\S*/\S+)", "_"},
      {R"((Cannot select: [^=\n]*= \S+)(?s:.*))", R"(\1)"},
      // In MLIR 22, this dialect conversion error goes on to print ops from the
      // input.
      {R"((failed to legalize operation '[^']*'[a-z ]*): (?s:.*))", R"(\1)"},
      {R"(pattern '(?:[^']*::)?(\w*)' (produced IR [a-z ]*)(?s:.*))",
       R"(pattern `\1` \2)"},
      {R"(\bt\d+:)", "_"},
      {R"re(["%](llvm\.[\w.]+)"?)re", R"(`\1`)"},
      {R"((Feature|Instruction|Modifier) '([^']*)')", R"(\1 `\2`)"},
      {R"(#(\d+) must be)", R"(#`n\1 must be)"},
      {R"(Region #(\d+))", R"(Region #`n\1)"},
      {R"('([a-z_]\w*\.[\w.]+)')", R"(`\1`)"},
      {R"((^|\W)'[^']*')", R"(\1_)"},
      {R"("[^"]*")", "_"},
      {R"([%@^!#][\w.$]+)", "_"},
      {R"(-?\b\d[\w.]*)", "_"},
      {R"(\(\))", "_"},
      {R"([\[(]*\b_\b(?:[\s,:()\[\]]|->|_\b)*)", "_ "},
  };
  std::string masked = maskBracketed(message.take_front(4096));
  if (!keepScalars)
    masked = scalar.replace(masked, "_");
  for (const Mask &mask : masks)
    masked = mask.pattern.replace(masked, mask.replacement);
  return StringRef(masked).trim().str();
}

std::string withoutTemplates(StringRef name) {
  std::string plain;
  unsigned depth = 0;
  for (char c : name) {
    bool isOperator = StringRef(plain).rtrim("<>-=").ends_with("operator");
    if (c == '<' && (depth > 0 || !isOperator))
      ++depth;
    else if (c == '>' && depth > 0)
      --depth;
    else if (depth == 0)
      plain += c;
  }
  return plain;
}

} // namespace trireduce
