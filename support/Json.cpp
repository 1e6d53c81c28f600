#include "support/Json.h"

namespace trireduce {

Expected<json::Value> parseJson(StringRef text) {
  constexpr int maxDepth = 200;
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '"')
      inString = !inString;
    else if (inString)
      at += c == '\\' ? 1 : 0;
    else if (c == ']' || c == '}')
      --depth;
    else if ((c == '[' || c == '{') && ++depth > maxDepth)
      return badInput("it is nested too deeply");
  }
  auto value = json::parse(text);
  if (!value)
    return withContext("it is not JSON", value.takeError());
  return value;
}

std::string formatJson(const json::Value &value, unsigned indent) {
  std::string text;
  llvm::raw_string_ostream os(text);
  json::OStream(os, indent).value(value);
  return text;
}

} // namespace trireduce
