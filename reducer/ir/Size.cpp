#include "reducer/ir/Size.h"

#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace trireduce {
namespace {

using namespace ir;

struct Cost {
  size_t words = 0, weight = 0;
};

/// Returns the weight of a number. 0 is the lightest, then 1, and larger
/// numbers are ordered by their bit width.
size_t weightOfNumber(StringRef digits) {
  uint64_t number = 0;
  return digits.getAsInteger(10, number)
             ? 4 * digits.size()
             : std::bit_width(number) + (number > 1 ? 1 : 0);
}

size_t weightOfWord(StringRef word) {
  for (StringRef plain : {"f32", "i32", "false"})
    word.consume_back(plain);
  size_t weight = 0;
  while (!word.empty()) {
    StringRef digits = word.take_while(llvm::isDigit);
    weight += digits.empty() ? 1 : weightOfNumber(digits);
    word = word.drop_front(std::max<size_t>(digits.size(), 1));
  }
  return weight;
}

Cost costOf(StringRef text) {
  Cost cost;
  while (!text.empty()) {
    size_t length = 1;
    if (text[0] == '"') {
      length = std::min(syntax::skipGroup(text, 0), text.size());
      cost.weight += length;
      ++cost.words;
    } else if (text[0] == '@') {
      // A symbol's name is counted where it is defined.
      length += text.substr(1).starts_with("\"")
                    ? std::min(syntax::skipGroup(text, 1), text.size()) - 1
                    : text.substr(1).take_while(syntax::isNameChar).size();
      ++cost.words;
    } else if (syntax::isNameChar(text[0])) {
      // The sign of a float's exponent does not start another word.
      while (
          length < text.size() &&
          (syntax::isNameChar(text[length]) ||
           (llvm::isDigit(text[0]) && llvm::toLower(text[length - 1]) == 'e' &&
            (text[length] == '+' || text[length] == '-'))))
        ++length;
      cost.weight += weightOfWord(text.take_front(length));
      ++cost.words;
    } else if (text[0] == '-' && !text.starts_with("->")) {
      ++cost.weight;
    }
    text = text.drop_front(length);
  }
  return cost;
}

class Measurer {
public:
  explicit Measurer(const Module &module) : module(module) {}

  Size run() {
    std::vector<OpId> ops = module.walk(), symbols;
    size.ops = ops.size();
    for (OpId op : ops) {
      addOp(op);
      if (module[op].has("sym_name"))
        symbols.push_back(op);
    }
    for (OpId symbol : symbols)
      size.names += hasNeutralName(module[symbol], symbols.size()) ? 0 : 1;
    for (const Resource &resource : module.resources)
      add(resource.value);
    size.words += module.showsLocations ? size.ops : 0;
    size.layouts = layouts.size();
    return size;
  }

private:
  void add(const Text &text) {
    auto [entry, isNew] = costs.try_emplace(text.hash() >> 1);
    if (isNew) {
      entry->second = costOf(text.str());
      for (StringRef layout : layoutsIn(text.str()))
        layouts.insert(layout);
    }
    size.words += entry->second.words;
    size.weight += entry->second.weight;
  }

  void addOp(OpId id) {
    const Op &op = module[id];
    for (ValueId operand : op.operands) {
      size.links += isFunctionArgument(module, operand) ? 0 : 1;
      add(module.typeOf(operand));
    }
    size.words += op.successors.size();
    for (const Region &region : op.regions)
      size.blocks += region.size();
    for (ValueId value : module.valuesOf(id)) {
      StringRef type = module.typeOf(value).str();
      add(module.typeOf(value));
      if (type.starts_with("tensor<") && type.contains("!tt.ptr") &&
          isFunctionArgument(module, value))
        ++size.pointerTensors;
    }
    for (const Attribute &attribute : op.attributes) {
      ++size.words;
      if (attribute.name.str() != "sym_name")
        add(attribute.value);
    }
  }

  const Module &module;
  Size size;
  llvm::SmallDenseMap<size_t, Cost, 64> costs;
  llvm::SmallDenseSet<StringRef, 8> layouts;
};

} // namespace

Size sizeOf(const Module &module, const Pipeline &pipeline) {
  Size size = Measurer(module).run();
  for (const Pass &pass : pipeline.passes()) {
    ++size.passes;
    size.options += pass.options.size();
  }
  return size;
}

std::string neutralName(const Op &symbol, size_t number) {
  return (isFunction(symbol) ? "f" : "s") +
         (number == 0 ? "" : std::to_string(number));
}

bool hasNeutralName(const Op &symbol, size_t symbols) {
  std::string name = symbolOf(symbol);
  size_t number = 0;
  StringRef(name).substr(1).getAsInteger(10, number);
  return number < symbols && name == neutralName(symbol, number);
}

} // namespace trireduce
