#include "reducer/report/Quote.h"

#include "reducer/report/Anonymize.h"
#include "support/Escape.h"
#include "support/Markdown.h"
#include "support/Regex.h"

namespace trireduce {

std::string quoteBlock(StringRef text, StringRef language) {
  constexpr size_t maxBytes = 4000;
  return markdown::fenced(printable(escapeLines(anonymized(text)), maxBytes),
                          language);
}

std::string quoteSpan(StringRef text) {
  return markdown::code(printable(escapeLines(anonymized(text)), maxFactBytes));
}

std::string quoteTitle(StringRef headline) {
  // A tool such as ptxas starts with its temporary file, and the line in that.
  static const Regex place =
      R"re((?:ptxas\S* )?"?(?:/|[A-Za-z]:\\)[^\s,]+(?:, line \d+;|:\d+(?::\d+)?:) *(?:(?:error|fatal) *: *)?)re";
  std::string message = place.replace(headline, "");
  // Cutting first could leave the start of a path that no longer looks like
  // one.
  return "# " + quoteSpan(printable(anonymized(message), 140)) + "\n\n";
}

} // namespace trireduce
