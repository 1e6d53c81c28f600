#include "oracles/devices/simt/worker/ReadModule.h"

#include "support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <set>

using llvm::APFloat;

namespace trireduce::simt {
namespace {

constexpr StringRef lineKind = "line";

/// Returns the number that a float literal stands for, if `word` is one in a
/// form that only newer versions of LLVM may take.
std::optional<APFloat> numberOf(StringRef word,
                                const llvm::fltSemantics &semantics) {
  llvm::APInt bits;
  if (word.consume_front("f0x") && !word.getAsInteger(16, bits))
    return APFloat(semantics,
                   bits.zextOrTrunc(APFloat::getSizeInBits(semantics)));
  bool isNegative = word.starts_with("-");
  StringRef size = word.ltrim("+-");
  if (size.size() < word.size() && size == "inf")
    return APFloat::getInf(semantics, isNegative);
  if (size.size() < word.size() && size.contains("nan")) {
    bool hasPayload =
        !size.split("(0x").second.rtrim(')').getAsInteger(16, bits);
    return (size.starts_with("s") ? APFloat::getSNaN : APFloat::getQNaN)(
        semantics, isNegative, hasPayload ? &bits : nullptr);
  }
  if (!size.empty() && llvm::isDigit(size[0]) && size.contains('.'))
    return APFloat(semantics, word);
  return std::nullopt;
}

std::string hexLiteralOf(APFloat number) {
  bool isHalf = &number.getSemantics() == &APFloat::IEEEhalf(),
       isBfloat = &number.getSemantics() == &APFloat::BFloat(),
       losesInfo = false;
  if (!isHalf && !isBfloat)
    number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                   &losesInfo);
  return (isHalf     ? "0xH"
          : isBfloat ? "0xR"
                     : "0x") +
         llvm::utohexstr(number.bitcastToAPInt().getZExtValue(), false,
                         isHalf || isBfloat ? 4 : 16);
}

/// Rewrites a module, a line at a time.
class Rewriter {
public:
  std::string rewrite(StringRef text) {
    result.reserve(text.size());
    std::vector<StringRef> lines = linesOf(text);
    for (StringRef line : lines)
      noteLocation(line);
    for (StringRef line : lines)
      if (line.starts_with("target datalayout"))
        head.insert(0, line.str() + "\n");
      else if (!line.starts_with("!") && !line.starts_with("source_filename") &&
               !line.starts_with(";") && !line.starts_with("attributes ") &&
               !line.starts_with("target triple") &&
               !line.ltrim().starts_with("#dbg_"))
        rewriteLine(line);
    for (uint32_t line : usedLines)
      result += ("!" + Twine(line) + " = !{i32 " + Twine(line) + "}\n").str();
    return head + result;
  }

private:
  void noteLocation(StringRef line) {
    uint32_t node = 0, number = 0;
    if (line.consume_front("!") && !line.consumeInteger(10, node))
      if (StringRef rest = line.split("!DILocation(line: ").second;
          !rest.consumeInteger(10, number))
        lineOfNode[node] = number;
  }

  /// Gives a long struct type a name. A tile is a struct with a member for each
  /// register, which stands in full in each instruction on it, and LLVM's lexer
  /// would spend most of its time on that.
  bool abbreviateType(StringRef &rest) {
    constexpr size_t shortType = 48;
    size_t end = rest.find('}');
    StringRef type = rest.take_front(end + 1);
    if (end == StringRef::npos || end < shortType)
      return false;
    auto [entry, isNew] = typeNames.try_emplace(type);
    // The first member of a constant has a value after its type.
    if (StringRef first = type.drop_front(2).split(',').first;
        isNew && !type.drop_front().contains('{') &&
        (!first.contains(' ') ||
         (first.starts_with("ptr addrspace(") && first.count(' ') == 1) ||
         (first.ends_with(">") && first.count('<') == 1))) {
      entry->second = "%tile" + std::to_string(typeNames.size());
      head += (entry->second + " = type " + type + "\n").str();
    }
    if (entry->second.empty())
      return false;
    result += entry->second;
    rest = rest.drop_front(type.size());
    return true;
  }

  void rewriteLine(StringRef rest) {
    const llvm::fltSemantics *semantics = nullptr;
    bool hasEffect = false;
    uint32_t line = 0;
    while (!rest.empty() && rest[0] != ';') {
      if (rest[0] == '{' && abbreviateType(rest))
        continue;
      StringRef word =
          rest[0] == '"'
              ? rest.take_front(rest.find('"', 1) + 1)
              : rest.take_while([](char c) { return isWordPart[c & 0x7F]; });
      if (word.ends_with("nan") && rest.substr(word.size()).starts_with("(0x"))
        word = rest.take_front(rest.find(')') + 1);
      if (word.empty())
        word = rest.take_front();
      rest = rest.drop_front(word.size());
      if (word.size() == 1 || word[0] == '%') {
        result += word;
      } else if (word[0] == '!' && rest.consume_front(" !")) {
        uint32_t node = 0;
        rest.consumeInteger(10, node);
        line = word == "!dbg" ? lineOfNode.lookup(node) : line;
        if (StringRef(result).ends_with(", "))
          result.resize(result.size() - 2);
      } else if (word.consume_front("@llvm.")) {
        ((result += '@') += intrinsicPrefix) += word;
      } else if (word.starts_with("!") && llvm::isDigit(word[1])) {
        result += "!{}";
      } else if (word[0] != '#') {
        semantics = llvm::StringSwitch<const llvm::fltSemantics *>(word)
                        .Case("half", &APFloat::IEEEhalf())
                        .Case("bfloat", &APFloat::BFloat())
                        .Case("float", &APFloat::IEEEsingle())
                        .Case("double", &APFloat::IEEEdouble())
                        .Default(semantics);
        hasEffect |= word == "call" || word == "load" || word == "store" ||
                     word == "atomicrmw" || word == "cmpxchg" || word == "br";
        std::optional<APFloat> number =
            semantics ? numberOf(word, *semantics) : std::nullopt;
        result += number ? StringRef(hexLiteralOf(*number)) : word;
      }
    }
    if (hasEffect && line != 0) {
      result += (", !" + lineKind + " !" + Twine(line)).str();
      usedLines.insert(line);
    }
    result += '\n';
  }

  static constexpr std::array<bool, 128> isWordPart = [] {
    std::array<bool, 128> table = {};
    for (char c : std::string_view("%@!#$._+-"))
      table[c] = true;
    for (size_t c = 0; c < table.size(); ++c)
      table[c] |=
          (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
    return table;
  }();

  /// The head has the data layout, and then the definitions of types.
  std::string head, result;
  llvm::DenseMap<uint32_t, uint32_t> lineOfNode;
  std::set<uint32_t> usedLines;
  llvm::StringMap<std::string> typeNames;
};

} // namespace

Expected<std::unique_ptr<llvm::Module>> readModule(StringRef text,
                                                   llvm::LLVMContext &context) {
  llvm::SMDiagnostic diagnostic;
  if (auto module = llvm::parseAssemblyString(Rewriter().rewrite(text),
                                              diagnostic, context))
    return module;
  return missing("the LLVM IR `" +
                 printable(diagnostic.getLineContents().trim(), 160) + "` (" +
                 diagnostic.getMessage() + ")");
}

uint32_t debugLineOf(const llvm::Instruction &instruction) {
  const llvm::MDNode *node = instruction.getMetadata(lineKind);
  return node ? llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))
                    ->getZExtValue()
              : 0;
}

} // namespace trireduce::simt
