#include "pipeline/input/logs/Prefixes.h"

#include "support/Regex.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce::logs {
namespace {

constexpr size_t maxPrefixBytes = 400, maxNumbers = 64;
/// This many shapes are carried from one batch to the next. One that is
/// forgotten is learned again from its next line of IR.
constexpr size_t maxShapes = 1024;
constexpr char number = '\1', padding = '\2';

using Numbers = llvm::SmallVector<StringRef, 16>;

/// Matches text that a program prints at the start of a line, after any
/// indentation.
const Regex anchor =
    R"([#!]\w+ = (?:#|!|loc\(|affine_)|\bmodule (?:attributes |@\w+ )?\{|"builtin\.module"\(|)"
    R"(%\w+(?::\d+)? = "?[a-z]\w*\.\w|\b(?:tt|func|llvm)\.func |\{-#|#-\}|\bmlir_reproducer: \{|)"
    R"(// -----// IR Dump |// (?:RUN|configuration): |Traceback \(most recent call last\):|)"
    R"(File "[^"]+", line \d+|Stack dump(?::| without)|The above exception was the direct|)"
    R"(During handling of the above|Fatal Python error: |ptxas \S+, line \d|)"
    R"(={3,} (?:FAILURES|ERRORS|short test summary info) ={3,}|========= COMPUTE-SANITIZER|)"
    R"(LLVM ERROR: |UNREACHABLE executed|[\w./~\\-]+:\d+:\d+: (?:error|note): )";

/// Matches text before an anchor that is itself IR, code or prose, and so is
/// not a prefix.
const Regex isContent =
    R"(%\w|[{=,]\s*$|\b(?:module|func)\b.*[{(]|see current operation|^\s*//|["'`(]$|\d%\||[a-zA-Z] [a-z]+ $|^\w:$|[a-z]\.$)";

/// Returns the word at the start of `text` if it contains a digit, as a number,
/// a hash or a numbered name does. Otherwise returns "".
StringRef leadingNumber(StringRef text) {
  StringRef word = text.take_while(llvm::isAlnum);
  return llvm::any_of(word, llvm::isDigit) ? word : "";
}

/// Returns the length of the prefix of `line` that matches `pattern`, or 0 if
/// it does not match. The final space is optional, since it may have been
/// trimmed from a line that holds nothing else.
size_t matchShape(StringRef pattern, StringRef line, Numbers &numbers) {
  StringRef rest = line;
  numbers.clear();
  for (auto [index, expected] : llvm::enumerate(pattern)) {
    if (expected == padding) {
      rest = rest.ltrim(" \t");
    } else if (expected == number) {
      numbers.push_back(leadingNumber(rest));
      if (numbers.back().empty())
        return 0;
      rest = rest.drop_front(numbers.back().size());
    } else if (!rest.empty() && rest[0] == expected) {
      rest = rest.drop_front();
    } else if (!rest.empty() || index + 1 < pattern.size() || expected != ' ') {
      return 0;
    }
  }
  return line.size() - rest.size();
}

/// How one number of a shape changes from line to line.
struct History {
  void add(StringRef value) {
    ++lines;
    if (value != last && !values.insert(value).second)
      ++recurrences;
    last = value;
  }
  bool identifiesStream() const {
    return recurrences > 0 && values.size() <= std::max<size_t>(2, lines / 4);
  }

  llvm::DenseSet<StringRef> values;
  StringRef last;
  size_t lines = 0, recurrences = 0;
};

} // namespace

void Prefixes::learn(StringRef prefix) {
  // Apart from one space, trailing whitespace is the text's indentation and not
  // part of the prefix.
  prefix = prefix.take_front(prefix.rtrim().size() + 1);
  if (prefix.trim().empty() || isContent.matches(prefix))
    return;
  Shape shape;
  for (StringRef rest = prefix; !rest.empty();) {
    StringRef word = rest.take_while(llvm::isAlnum),
              before = textBefore(prefix, rest);
    if (!leadingNumber(rest).empty()) {
      StringRef after = rest.drop_front(word.size());
      auto joins = [](char mark, char next) {
        return StringRef(":-./,+").contains(mark) && llvm::isDigit(next);
      };
      // A comma separates seconds from their fraction, but also a job from its
      // rank.
      shape.isClock.push_back(
          (after.size() > 1 && after[0] != ',' && joins(after[0], after[1])) ||
          (before.size() > 1 && joins(before.back(), before.end()[-2]) &&
           shape.isClock.back()));
      shape.pattern += {padding, number};
    } else if (llvm::isSpace(rest[0]) && !rest.ltrim().empty()) {
      word = rest.take_while(llvm::isSpace);
      shape.pattern += padding;
    } else if (rest[0] == number || rest[0] == padding) {
      return;
    } else {
      word = rest.take_front(std::max<size_t>(word.size(), 1));
      shape.pattern += word;
    }
    rest = rest.drop_front(word.size());
  }
  auto place =
      std::ranges::lower_bound(shapes, shape.pattern, {}, &Shape::pattern);
  if (shape.isClock.size() > maxNumbers ||
      (place != shapes.end() && place->pattern == shape.pattern))
    return;
  shape.lastUsed = batches;
  shapes.insert(place, std::move(shape));
}

/// Sorted shapes form a trie. Those of `range` agree in their first `depth`
/// characters, which leave `rest` of the line.
void Prefixes::findBest(ArrayRef<Shape> range, size_t depth, StringRef line,
                        StringRef rest, BestShape &best) const {
  constexpr size_t fewShapes = 4;
  Numbers numbers;
  for (; !range.empty() &&
         (range.size() <= fewShapes || range[0].pattern.size() == depth);
       range = range.drop_front())
    if (size_t size = matchShape(range[0].pattern, line, numbers);
        size > best.size)
      best = {static_cast<size_t>(range.data() - shapes.data()), size};
  if (range.empty())
    return;
  auto follow = [&](char next, StringRef after) {
    auto [first, last] = std::ranges::equal_range(
        range, static_cast<unsigned char>(next), {}, [&](const Shape &shape) {
          return static_cast<unsigned char>(shape.pattern[depth]);
        });
    findBest({first, last}, depth + 1, line, after, best);
  };
  follow(padding, rest.ltrim(" \t"));
  if (StringRef digits = leadingNumber(rest); !digits.empty())
    follow(number, rest.drop_front(digits.size()));
  follow(rest.empty() ? ' ' : rest[0], rest.substr(1));
}

void Prefixes::forgetStalest() {
  if (shapes.size() <= maxShapes)
    return;
  std::ranges::stable_sort(shapes, std::greater(), &Shape::lastUsed);
  shapes.resize(maxShapes);
  std::ranges::sort(shapes, {}, &Shape::pattern);
}

void Prefixes::mark(std::vector<Line> &lines) {
  forgetStalest();
  ++batches;
  Numbers numbers;
  auto bestShape = [&](StringRef line) {
    BestShape best;
    findBest(shapes, 0, line, line, best);
    return best;
  };
  for (const Line &line : lines) {
    StringRef start = StringRef(line.whole).take_front(maxPrefixBytes);
    if (Regex::Match found = anchor.find(start))
      if (StringRef prefix = textBefore(start, found[0]);
          bestShape(start).size < prefix.rtrim().size())
        learn(prefix);
  }

  std::vector<std::vector<History>> histories(shapes.size());
  std::vector<size_t> shapeOf;
  for (Line &line : lines) {
    auto [index, size] = bestShape(line.whole);
    shapeOf.push_back(index);
    line.prefixSize = size;
    if (size == 0)
      continue;
    shapes[index].lastUsed = batches;
    matchShape(shapes[index].pattern, line.whole, numbers);
    histories[index].resize(numbers.size());
    for (auto [place, value] : llvm::enumerate(numbers))
      if (!shapes[index].isClock[place])
        histories[index][place].add(value);
  }
  for (auto [shape, history] : llvm::zip(shapes, histories))
    for (auto [place, one] : llvm::enumerate(history))
      shape.streamMask |= static_cast<uint64_t>(one.identifiesStream())
                          << place;

  for (auto [line, index] : llvm::zip(lines, shapeOf)) {
    // In Markdown, a quotation goes on in lines that lack its mark.
    if (line.prefixSize == 0 || line.prefix().trim("> ").empty())
      continue;
    const Shape &shape = shapes[index];
    llvm::hash_code stream = llvm::hash_value(shape.pattern);
    matchShape(shape.pattern, line.whole, numbers);
    for (auto [place, value] : llvm::enumerate(numbers))
      if (shape.streamMask >> place & 1)
        stream = llvm::hash_combine(stream, value);
    line.stream = stream | 1;
  }
}

} // namespace trireduce::logs
