#include "pipeline/input/logs/Collector.h"

#include "pipeline/Syntax.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce::logs {
namespace {

/// After this many consecutive lines of other output, the IR is taken to have
/// ended.
constexpr size_t maxGapInBody = 500, maxGapOutsideBody = 20;

const Regex alias = R"(^([#!][\w.$]+)(?: += +\S| *= *[#!]))";
const Regex module =
    R"(^(?:(?:builtin\.)?module(?: attributes| @\S+)* ?\{|"builtin\.module"\(\)))";
const Regex symbol =
    R"(^(?:[a-z_]+\.(?:func|module|global|mlir\.global) [^=]*@|"[a-z_]+\.func"\(\)))";
const Regex op =
    R"(^(?:%[\w.$-]+(?::\d+)?[, ]|\^\w+[(:]|[})\]](?:$|[^\w])|"[\w.$-]+"\(|[a-z_]\w*\.[a-z_][\w.]*(?: [^a-zA-Z]| \w+[ (]?[%@{]|\(|$)|//|(?:return|call|yield|default|case|partition\d+|else|do|init|combiner)(?:$| ?[%@{(:\d]| loc\()|-?\d+: \^))";
const Regex ellipsis =
    R"(^(?:\.\.\.+|\xE2\x80\xA6|[<\[(]? ?\.\.\. ?[<\[(]?\d* ?\w*.*\.\.\. ?[>\])]?|(?i:[<\[(] ?(?:\.\.\. ?)?(?:truncated|snip|omitted|\.\.\.).*))$)";
const Regex repeated = R"(\s*\[repeated \d+x across cluster\].*$)";
/// Matches the doubled words that appear when two processes print the same IR
/// at once.
const Regex interleavedWrites =
    R"(modulemodule|mmoodduullee|\{-#\{-#|\{\{--##|##blocked|#blocked#blocked|%%\d|attributes +attributes|tt\.functt\.func|external_resourcesexternal)";

} // namespace

bool Collector::isIr(StringRef text) {
  return op.matches(text) || alias.matches(text) || module.matches(text) ||
         symbol.matches(text);
}

/// Returns whether `text` goes on with an op or an alias that a person has
/// spread over several lines.
bool Collector::continuesLine(StringRef text) const {
  static const Regex isOpen = R"((?:[,:=(\[<*]|->|<\{|attributes \{)\n$)";
  static const Regex isPart =
      R"(^(?:[\[({<)}\]>#!"*-]|\d+\b|[\w.]+ ?=|[\w.]+[<,)\]]|[a-z]\w*$))";
  static const Regex isAttribute = R"(^[{<]*"?[\w.-]+"? = .*[,:\]>}\w]$)";
  static const Regex isLogged =
      R"(^\[[^\]]*[a-zA-Z:][^\]]*\]:? |\b(?:error|warning|note): )";
  return linesSinceIr == 0 && !isLogged.matches(text) &&
         (isOpen.matches(StringRef(excerpt.ir).take_back(16))
              ? isPart.matches(text)
              : StringRef("{<\"").contains(text[0]) &&
                    isAttribute.matches(text));
}

/// Returns true unless a line in the middle of IR is certainly something else.
/// Keeping a stray line only causes a parse error, but dropping a real one
/// could yield a different program.
bool Collector::mayBeIr(StringRef line) const {
  static const Regex hasNames =
      R"((?:^|[ (\[])(?:%[\w$]|@\w|\^bb)|^(?:[:=]|->) |[{(,]$|^[\w.]+ = .*[\]>}"]$|^[a-z_]\w*\.[a-zA-Z_][\w.$]*(?: |$))";
  // The types of an op may be written on lines of their own.
  static const Regex isType =
      R"(^(?:[*(] ?)?(?:!\w+\.\w|(?:tensor|memref|vector)<))";
  // Within some ops, those of the same dialect are printed without its name.
  static const Regex isUnqualifiedOp =
      R"(^[a-z_][\w.]*(?: \w+)? ?(?:["<{]|[#!][a-z]|loc\(|.* : [a-z!(]\S*(?: -> .*)?$))";
  static const Regex isWord = R"(^[a-zA-Z_][\w.$]*(?:$|[ (<\[{]))";
  static const Regex isMessage =
      R"(\b(?:error|warning|note|remark): |^File "|Assertion )";
  static const Regex string = R"("[^"]*")";
  StringRef text = line.ltrim();
  // MLIR indents by two for each level, which other output hardly hits.
  bool isAtDepth =
      isIndented && line.size() - text.size() == 2 * static_cast<size_t>(depth);
  return isIr(text) || continuesLine(text) ||
         ((hasNames.matches(text) || isType.matches(text) ||
           isUnqualifiedOp.matches(text) ||
           (isAtDepth && isWord.matches(text))) &&
          !isMessage.matches(string.replace(text, R"("")")));
}

void Collector::noteLoss(std::string what) {
  if (excerpt.losses.size() < 5 && !llvm::is_contained(excerpt.losses, what))
    excerpt.losses.push_back(std::move(what));
}

void Collector::append(StringRef text, size_t number) {
  excerpt.lineNumbers.push_back(number);
  excerpt.ir += text;
  excerpt.ir += '\n';
  ++lines;
  linesSinceIr = 0;
}

bool Collector::startsAnother(StringRef whole) const {
  StringRef text = whole.ltrim();
  if (text.starts_with("// -----// IR Dump "))
    return true;
  Regex::Match defined = text.starts_with("#") || text.starts_with("!")
                             ? alias.find(text)
                             : Regex::Match();
  switch (state) {
  case State::Idle:
    return false;
  case State::Aliases:
    return defined && aliases.contains(defined[1]);
  case State::Body:
    return defined || (inModule && isIndented && module.matches(whole));
  case State::Closed:
    // Locations are defined after the module, and a file may be several
    // functions with no module.
    if (defined)
      return aliases.contains(defined[1]) || !text.contains(" = loc(");
    return module.matches(text) ||
           (symbol.matches(text) && (inModule || linesSinceIr > 0));
  case State::Block:
    return defined || module.matches(text) || text.starts_with("{-#");
  }
  return false;
}

void Collector::addToIr(StringRef whole, size_t number) {
  StringRef text = whole.ltrim();
  bool isAlias = state != State::Body && alias.matches(text);
  bool opens = state != State::Body && !isAlias &&
               (module.matches(text) || symbol.matches(text));
  if (state == State::Idle && (isAlias || opens))
    excerpt.line = number;
  if (isAlias) {
    aliases.insert(alias.find(text)[1]);
    state = state == State::Idle ? State::Aliases : state;
    append(text, number);
  } else if (state == State::Aliases && !opens &&
             (continuesLine(text) || text.ltrim("}]>").empty())) {
    append(text, number);
  } else if (opens || (state == State::Body && mayBeIr(whole))) {
    inModule |= opens && module.matches(text);
    isIndented |= whole.starts_with("  ") && !opens;
    append(opens ? text : whole, number);
    depth += syntax::bracesOpened(text);
    // A function signature may continue on the next line.
    state = depth > 0 || text.ends_with("(") || text.ends_with(",")
                ? State::Body
                : State::Closed;
  } else if (state != State::Idle) {
    if (state != State::Closed && ellipsis.matches(text))
      noteLoss("lines were left out at line " + std::to_string(number));
    excerpt.foreignLines += state == State::Body ? 1 : 0;
    ++linesSinceIr;
  }
}

void Collector::addToBlock(StringRef text) {
  static const Regex entry =
      R"(^(?:\{-#|[}"]|(?:[\w.$-]+|"[^"]*"): +(?:[{"]|true|false)))";
  if (!inString && !entry.matches(text.ltrim()) && !text.contains("#-}")) {
    ++linesSinceIr;
    return;
  }
  linesSinceIr = 0;
  if (size_t end = text.find("#-}");
      end != StringRef::npos && !text.contains('"'))
    text = text.take_front(end + 3);
  excerpt.rejoined |= inString;
  // An editor that wraps a line at a space drops that space.
  excerpt.block += inString ? " " + text.ltrim().str() : "\n" + text.str();
  inString ^= (text.count('"') - text.count("\\\"")) % 2 == 1;
}

std::optional<Excerpt> Collector::add(const Line &line) {
  StringRef whole = line.text().rtrim();
  bool deduplicated = whole.contains("[repeated ") && repeated.matches(whole);
  if (deduplicated)
    whole = textBefore(whole, repeated.find(whole)[0]);
  StringRef text = whole.ltrim();
  if (text.empty()) {
    if (state == State::Body) {
      excerpt.ir += '\n';
      excerpt.lineNumbers.push_back(line.number);
    }
    return std::nullopt;
  }
  // A diagnostic echoes a line of its input, with a caret under it.
  if (text == "^" && state != State::Idle && lines == 1 && linesSinceIr == 0) {
    *this = {};
    return std::nullopt;
  }
  std::optional<Excerpt> ended = startsAnother(whole) ? finish() : std::nullopt;
  if (text.starts_with("// -----// IR Dump ")) {
    excerpt.dumpHeader = text;
    return ended;
  }
  if (state != State::Block && interleavedWrites.matches(text)) {
    if (state == State::Idle)
      excerpt.line = line.number;
    state = state == State::Idle ? State::Aliases : state;
    noteLoss(
        "two processes wrote into the same lines; run one rank alone, or set "
        "TRITON_REPRODUCER_PATH");
  }
  if (text.starts_with("{-#")) {
    if (state == State::Idle)
      excerpt.line = line.number;
    if (state == State::Body)
      noteLoss("the module does not end");
    else if (state != State::Closed)
      noteLoss("the start of the module is missing");
    state = State::Block;
  }
  if (state == State::Block)
    addToBlock(whole);
  else
    addToIr(whole, line.number);
  latest = line.number;
  if (state != State::Idle && linesSinceIr == 0) {
    excerpt.rejoined |= line.rejoined;
    excerpt.deduplicated |= deduplicated;
  }
  bool isOver = state == State::Block && text.contains("#-}");
  if (!ended &&
      (isOver || linesSinceIr >
                     (state == State::Body ? maxGapInBody : maxGapOutsideBody)))
    return finish();
  return ended;
}

std::optional<Excerpt> Collector::finish() {
  if (state == State::Body)
    noteLoss("it is cut off: the module does not end");
  if (state == State::Block && inString)
    noteLoss("it is cut off within the pipeline");
  bool holdsIr = state != State::Idle &&
                 (state != State::Aliases || !excerpt.losses.empty());
  Excerpt ended = std::move(excerpt);
  *this = {};
  return holdsIr ? std::optional(std::move(ended)) : std::nullopt;
}

} // namespace trireduce::logs
