#include "pipeline/Syntax.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::syntax {
namespace {

size_t skipString(StringRef text, size_t at) {
  for (++at; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"')
      return at + 1;
    if (text[at] == '\\')
      ++at;
  }
  return npos;
}

/// Returns the bracket that closes the one at `at`, or 0 if none opens there.
char closerAt(StringRef text, size_t at) {
  switch (text[at]) {
  case '(':
    return ')';
  case '[':
    return ']';
  case '{':
    return '}';
  case '<':
    return text.substr(at).starts_with("<=") ? '\0' : '>';
  default:
    return '\0';
  }
}

bool isArrowHead(StringRef text, size_t at) {
  return text[at] == '>' && at > 0 && text[at - 1] == '-';
}

size_t skipName(StringRef text, size_t at) {
  while (at < text.size() && isNameChar(text[at]))
    ++at;
  return at;
}

/// Returns the position where the elements of `list` begin, which is after the
/// opening bracket or after the element type of an `array<...>`.
size_t startOfElements(StringRef list) {
  return list.starts_with("array<") ? std::min(list.find(':'), list.size() - 1)
                                    : 1;
}

} // namespace

bool isNameChar(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

size_t skipGroup(StringRef text, size_t at) {
  llvm::SmallVector<char, 32> open;
  while (at < text.size()) {
    if (text[at] == '"') {
      at = skipString(text, at);
    } else {
      if (char closer = closerAt(text, at))
        open.push_back(closer);
      else if (!open.empty() && text[at] == open.back() &&
               !isArrowHead(text, at))
        open.pop_back();
      ++at;
    }
    if (open.empty())
      return at;
  }
  return npos;
}

size_t findOutside(StringRef text, StringRef stops, size_t at) {
  while (at < text.size()) {
    char c = text[at];
    if (llvm::is_contained(stops, c) && !isArrowHead(text, at))
      return at;
    at = c == '"' || closerAt(text, at) ? skipGroup(text, at) : at + 1;
  }
  return at;
}

std::vector<StringRef> splitOutside(StringRef text, StringRef separators) {
  std::vector<StringRef> parts;
  for (size_t at = 0; at < text.size();) {
    size_t end = std::min(findOutside(text, separators, at), text.size());
    if (StringRef part = text.slice(at, end).trim(); !part.empty())
      parts.push_back(part);
    at = end + 1;
  }
  return parts;
}

std::vector<std::pair<StringRef, StringRef>> entriesOf(StringRef text) {
  text = text.trim();
  if (text.consume_front("{"))
    text.consume_back("}");
  std::vector<std::pair<StringRef, StringRef>> entries;
  for (StringRef entry : splitOutside(text)) {
    size_t colon = findOutside(entry, ":");
    entries.emplace_back(entry.substr(0, colon).trim(),
                         entry.substr(colon).ltrim(':').trim());
  }
  return entries;
}

std::vector<std::string> elementsOf(StringRef list) {
  if (list.size() < 2)
    return {};
  std::vector<StringRef> parts = splitOutside(
      list.slice(startOfElements(list), list.size() - 1).ltrim(':'));
  return {parts.begin(), parts.end()};
}

std::string withElements(StringRef list, ArrayRef<std::string> elements) {
  std::string text = list.take_front(startOfElements(list)).str();
  if (list.starts_with("array<") && !elements.empty())
    text += ": ";
  return text + llvm::join(elements, ", ") + list.back();
}

std::string quote(StringRef text) {
  std::string literal = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\' || !llvm::isPrint(c))
      literal += "\\" + llvm::toHex(StringRef(&c, 1));
    else
      literal += c;
  }
  return literal + '"';
}

std::string unquote(StringRef literal) {
  if (literal.size() < 2 || literal.front() != '"')
    return literal.str();
  literal = literal.drop_front().drop_back();
  std::string text;
  for (size_t at = 0; at < literal.size(); ++at) {
    StringRef escape = literal.substr(at + 1, 2);
    if (literal[at] != '\\' || escape.empty()) {
      text += literal[at];
    } else if (escape.size() == 2 && llvm::all_of(escape, llvm::isHexDigit)) {
      text += static_cast<char>(llvm::hexFromNibbles(escape[0], escape[1]));
      at += 2;
    } else {
      char c = literal[++at];
      text += c == 'n' ? '\n' : c == 't' ? '\t' : c;
    }
  }
  return text;
}

std::string rewriteNames(
    StringRef text, StringRef sigils,
    llvm::function_ref<std::optional<std::string>(StringRef)> rewrite) {
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '"') {
      at = skipString(text, at);
    } else if (llvm::is_contained(sigils, text[at])) {
      size_t end = text.substr(at).starts_with("@\"")
                       ? std::min(skipString(text, at + 1), text.size())
                       : skipName(text, at + 1);
      if (std::optional<std::string> name = rewrite(text.slice(at, end))) {
        result += text.slice(copied, at);
        result += *name;
        copied = end;
      }
      at = end;
    } else {
      ++at;
    }
  }
  return result += text.substr(copied);
}

std::string replaceWord(StringRef text, StringRef from, StringRef to) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    size_t end = text[at] == '"' ? std::min(skipString(text, at), text.size())
                                 : std::max(skipName(text, at), at + 1);
    StringRef word = text.slice(at, end);
    result += word == from ? to : word;
    at = end;
  }
  return result;
}

int bracesOpened(StringRef text) {
  int change = 0;
  for (size_t at = 0; at < text.size() && !text.substr(at).starts_with("//");) {
    change +=
        static_cast<int>(text[at] == '{') - static_cast<int>(text[at] == '}');
    at = text[at] == '"' ? skipGroup(text, at) : at + 1;
  }
  return change;
}

} // namespace trireduce::syntax
