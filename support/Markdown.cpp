#include "support/Markdown.h"

namespace trireduce::markdown {
namespace {

std::string delimiterFor(StringRef text, size_t shortest) {
  size_t run = 0;
  for (char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string delimiter(shortest, '`');
  return delimiter;
}

} // namespace

std::string fenced(StringRef text, StringRef language) {
  std::string fence = delimiterFor(text, 3);
  return fence + language.str() + "\n" + text.rtrim('\n').str() + "\n" + fence +
         "\n";
}

std::string code(StringRef text) {
  std::string ticks = delimiterFor(text, 1),
              space = ticks.size() > 1 || text.empty() ? " " : "";
  return ticks + space + replaceAll(replaceAll(text, "\n", " "), "\r", " ") +
         space + ticks;
}

} // namespace trireduce::markdown
