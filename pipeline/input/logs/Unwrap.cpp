#include "pipeline/input/logs/Unwrap.h"

#include "pipeline/Syntax.h"
#include "pipeline/input/logs/Bounds.h"
#include "support/Json.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce::logs {
namespace {

/// Escapes within escapes, as when one JSON logger records another's output.
constexpr unsigned maxDepth = 3;

struct Rewrite {
  Regex pattern;
  const char *replacement;
};

/// These apply in order. `&amp;` comes last, so that nothing is decoded twice.
const Rewrite rewrites[] = {
    // Terminal codes, then colours that have lost their ESC.
    {R"(\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B)?)", ""},
    {R"((?:\^\[|\xEF\xBF\xBD|\xE2\x90\x9B|\\x1b|\\033|\\e|#x1B)?\[\d{1,2}(?:;\d{1,3})*m)",
     ""},
    {R"(\xEF\xBB\xBF|\xE2\x80\x8B|\x00)", ""},
    {R"(\xC2\xA0|&nbsp;|&#160;)", " "},
    {R"(\xE2\x80[\x9C\x9D])", "\""},
    {R"(\xE2\x80[\x98\x99])", "'"},
    {R"(<br ?/?>)", "\n"},
    {R"(</(?:pre|code|details|summary|span|div|p|a|b|td|tr|li)>|<(?:pre|code|details|summary|span)>|<(?:pre|code|details|span|div|p|a|td|tr|li) [\w-]+[^<>]*>|^<(?:p|div|b)>)",
     ""},
    {R"(^\s*(?:```+|~~~+)[\w+-]*\s*$|```+(?:(?:mlir|llvm|log|text|py|python|bash)\b)?)",
     ""},
    {R"(\[([^\[\]]+)\]\((?:https?|vscode[\w-]*|file|command):[^()\s]*\))",
     R"(\1)"},
    {R"(&(?:lt|#60|#x3[cC]);)", "<"},
    {R"(&(?:gt|#62|#x3[eE]);)", ">"},
    {R"(&(?:quot|#34|#x22);)", "\""},
    {R"(&(?:apos|#0?39|#x27);)", "'"},
    {R"(&(?:#96|#x60);)", "`"},
    {R"(&(?:amp|#38|#x26);)", "&"},
};

/// The other ways in which a line can be wrapped.
const Regex jsonRecord = R"(^[^"{]{0,200}\[?\{ ?"\w[\w.@-]*" ?:.*\}[\],]?\s*$)";
const Regex jsonString = R"(^\s*(?:"[\w.-]+": ?)?("(?:[^"\\]|\\.)*"),?\s*$)";
const Regex escapedLines =
    R"(\\n(?:\\n)*(?:module |\{-#|#\w+ = |  File \\?"|Traceback |ptxas |  +%\w+ = ))";
const Regex containerRecord = R"(^(\d{4}-\S+ std(?:out|err)) ([PF]) )";
const Regex boxedLine = R"(^(.*?)\xE2\x94\x82 (.*) \xE2\x94\x82\s*$)";

/// Nearly every line needs nothing, and this finds that in one pass.
const RegexSet &needsWork() {
  static const RegexSet set = [] {
    std::vector<const char *> patterns;
    for (const Rewrite &rewrite : rewrites)
      patterns.push_back(rewrite.pattern.pattern);
    for (const Regex *other : {&jsonRecord, &jsonString, &escapedLines,
                               &containerRecord, &boxedLine})
      patterns.push_back(other->pattern);
    return RegexSet(patterns);
  }();
  return set;
}

std::string readLiteral(StringRef literal) {
  auto value = json::parse(jsonText(literal).getAsString().value_or(""));
  if (!value) {
    // It only looked like a JSON string, so it stays as it is.
    llvm::consumeError(value.takeError());
    return literal.str();
  }
  return value->getAsString().value_or("").str();
}

/// Undoes the escapes of a string as Python or C prints it, or a JSON record
/// that is cut off.
std::string unescape(StringRef text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    size_t kind = text[at] == '\\' && at + 1 < text.size()
                      ? StringRef("nrt\"'\\").find(text[at + 1])
                      : StringRef::npos;
    plain += kind == StringRef::npos ? text[at] : "\n\r\t\"'\\"[kind];
    at += kind == StringRef::npos ? 0 : 1;
  }
  return plain;
}

/// Returns the texts of a JSON record, and makes `prefix` of the fields that
/// tell its writer. It only scans, so no nesting is too deep for it.
std::vector<std::string> readRecord(StringRef record, std::string &prefix) {
  static const Regex textKey =
      R"re((?i)^"(?:log|line|msg|message|text\w*|body|data|output|std(?:out|err)|err\w*|exc\w*|trace\w*|stack\w*|event|e?value)"$)re";
  static const Regex writerKey =
      R"re((?i)^"(?:level\w*|severity|rank|pid|process|host\w*|stream)" ?: ?"?([\w.-]{1,40}))re";
  std::vector<std::string> texts;
  StringRef key;
  for (size_t at = record.find('"'); at != StringRef::npos;) {
    size_t end = syntax::skipGroup(record, at);
    StringRef literal = record.slice(at, end);
    if (record.substr(end).ltrim().starts_with(":")) {
      key = literal;
      if (Regex::Match writer = writerKey.find(record.substr(at, 80));
          writer && prefix.size() < 100)
        prefix += "[" + writer[1].upper() + "] ";
    } else if (literal.contains("\\n") || textKey.matches(key)) {
      texts.push_back(readLiteral(literal));
    }
    at = record.find('"', end);
  }
  return texts;
}

} // namespace

bool Unwrapper::unwrapJson(StringRef line, Emit emit, unsigned depth) {
  std::string prefix;
  std::vector<std::string> texts;
  if (jsonRecord.matches(line))
    texts = readRecord(line, prefix);
  else if (Regex::Match string = jsonString.find(line))
    texts = {readLiteral(string[1])};
  else if (escapedLines.matches(line))
    texts = {unescape(line)};
  for (const std::string &text : texts)
    for (StringRef inner : linesOf(text))
      unwrap(prefix + inner.rtrim('\r').str(), emit, depth + 1);
  return !texts.empty();
}

bool Unwrapper::joinParts(std::string &line) {
  Regex::Match record = containerRecord.find(line),
               boxed = boxedLine.find(line);
  bool goesOn = false;
  if (record) {
    goesOn = record[2] == "P";
    if (begun.empty())
      begun = (record[1] + " F ").str();
    begun += StringRef(line).drop_front(record[0].size());
  } else if (boxed) {
    // Rich breaks a path that is too long for its box.
    goesOn = boxed[2].size() > 40 && !boxed[2].contains(' ');
    if (begun.empty())
      begun = boxed[1];
    begun += goesOn ? boxed[2] : boxed[2].rtrim();
  } else {
    return true;
  }
  if (goesOn && begun.size() < maxLineBytes)
    return false;
  line = std::exchange(begun, {});
  return true;
}

void Unwrapper::unwrap(StringRef line, Emit emit, unsigned depth) {
  std::vector<int> needed = needsWork().find(line);
  if (needed.empty())
    return emit(line);
  auto isRewrite = [](int index) {
    return static_cast<size_t>(index) < std::size(rewrites);
  };
  if (!isRewrite(needed.back()) && depth < maxDepth &&
      unwrapJson(line, emit, depth))
    return;
  std::string text = line.str();
  for (int index : llvm::make_filter_range(needed, isRewrite))
    text = rewrites[index].pattern.replace(text, rewrites[index].replacement);
  // Colours can hide a box from the first look.
  if ((!isRewrite(needed.back()) || lineContains(text, "\xE2\x94\x82")) &&
      !joinParts(text))
    return;
  for (StringRef part : llvm::split(text, '\n'))
    emit(part);
}

void Unwrapper::finish(Emit emit) {
  if (!begun.empty())
    emit(std::exchange(begun, {}));
}

} // namespace trireduce::logs
