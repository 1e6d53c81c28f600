#include "pipeline/input/logs/Rejoin.h"

#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::logs {
namespace {

constexpr size_t minWidth = 60, maxWidth = 400;

/// Returns true if `next` can be the continuation of a wrapped `line`. The
/// length alone is not enough, since a terminal may pad lines to its width and
/// a line may fill the width by chance.
bool continues(StringRef line, StringRef next, size_t width) {
  static const Regex startsNewLine =
      R"(^(?:(?:  +)?%[\w:]+ = |  +[a-z]+\.[a-z_]+(?: |$)|  +\^bb\d|  +\}|  File "|#\w+ = |module |\{-#|Traceback |[\w.]+Error: ))";
  auto shapeOf = [](StringRef text) {
    std::string shape = text.take_front(12).str();
    std::ranges::replace_if(shape, llvm::isDigit, '0');
    return shape;
  };
  // Repeated messages and separator lines of dashes also have equal lengths.
  return line.size() == width && !line.ends_with("  ") &&
         !next.trim().empty() && line.take_back(4).count(line.back()) < 4 &&
         shapeOf(line) != shapeOf(next) && !startsNewLine.matches(next);
}

/// Returns the width at which the lines were wrapped, or 0 if they were not.
/// Lines of that width must break in the middle of a word, and no line of
/// program output may be longer. The prose around a pasted log may be.
size_t terminalWidth(ArrayRef<Line> lines) {
  static const Regex output =
      R"(%\w+ = |pipeline: "|File ".*", line |Assertion .*failed)";
  // In IR that has lost its indentation, equal lines may end and start in
  // words.
  static const Regex mayBeOp = R"(^[a-z_][\w.]{3,} [%@])";
  std::array<size_t, maxWidth + 2> total = {};
  for (const Line &line : lines)
    ++total[std::min(line.whole.size(), maxWidth + 1)];
  size_t width = maxWidth, longer = total[maxWidth + 1];
  for (; width >= minWidth && total[width] < std::max<size_t>(2, 2 * longer);
       --width)
    longer += total[width];
  if (width < minWidth)
    return 0;
  size_t broken = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    StringRef line = lines[i].whole,
              next = i + 1 < lines.size() ? StringRef(lines[i + 1].whole) : "";
    if (line.size() > width && output.matches(line))
      return 0;
    if (continues(line, next, width) && llvm::isAlnum(line.back()) &&
        llvm::isAlnum(next[0]) && !mayBeOp.matches(next))
      ++broken;
  }
  return broken >= (width % 10 == 0 ? 1U : 2U) ? width : 0;
}

} // namespace

void rejoinWrapped(std::vector<Line> &lines) {
  size_t width = terminalWidth(lines);
  if (width == 0)
    return;
  std::vector<Line> joined;
  for (Line &line : lines) {
    Line *last = joined.empty() ? nullptr : &joined.back();
    if (last && last->whole.size() % width == 0 &&
        continues(StringRef(last->whole).take_back(width), line.whole, width)) {
      last->whole += line.whole;
      last->rejoined = true;
    } else {
      joined.push_back(std::move(line));
    }
  }
  lines = std::move(joined);
}

} // namespace trireduce::logs
