#include "pipeline/input/logs/Shell.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::logs {
namespace {

/// Takes one word from the front of `rest`.
std::string takeWord(StringRef &rest) {
  std::string word;
  char quote = 0;
  int brackets = 0;
  for (; !rest.empty(); rest = rest.drop_front()) {
    char c = rest[0];
    bool escapes =
        c == '\\' && rest.size() > 1 &&
        (!quote || (quote == '"' && StringRef("\"\\$").contains(rest[1])));
    if (escapes) {
      rest = rest.drop_front();
      word += rest[0];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else if (!quote && brackets <= 0 &&
               (llvm::isSpace(c) || StringRef("|&;<>)").contains(c))) {
      break;
    } else {
      if (!quote)
        brackets += static_cast<int>(c == '(' || c == '{') -
                    static_cast<int>(c == ')' || c == '}');
      word += c;
    }
  }
  return word;
}

/// If `rest` starts with a redirection, takes it and notes it in `command`.
bool takeRedirection(StringRef &rest, ShellCommand &command) {
  StringRef stream = llvm::isDigit(rest[0]) || rest[0] == '&'
                         ? rest.take_front()
                         : StringRef();
  StringRef arrows = rest.drop_front(stream.size()).take_while([](char c) {
    return c == '<' || c == '>';
  });
  if (arrows.empty())
    return false;
  rest = rest.drop_front(stream.size() + arrows.size());
  bool duplicates = rest.consume_front("&");
  rest = rest.ltrim();
  std::string file = takeWord(rest);
  if (!duplicates &&
      (stream.empty() || stream == "0" || stream == "1" || stream == "&"))
    (arrows[0] == '<' ? command.input : command.output) = std::move(file);
  return true;
}

} // namespace

std::vector<ShellCommand> splitShellLine(StringRef line) {
  std::vector<ShellCommand> commands(1);
  for (line = line.ltrim(); !line.empty() && line[0] != '#';
       line = line.ltrim()) {
    // A subshell changes nothing of where the IR goes.
    if (line.consume_front("(") || line.consume_front(")") ||
        takeRedirection(line, commands.back()))
      continue;
    StringRef mark = line.take_while(
        [](char c) { return c == '|' || c == '&' || c == ';'; });
    line = line.drop_front(mark.size());
    if (mark.empty())
      commands.back().words.push_back(takeWord(line));
    else
      commands.push_back({.isPiped = mark == "|" || mark == "|&"});
  }
  return commands;
}

} // namespace trireduce::logs
