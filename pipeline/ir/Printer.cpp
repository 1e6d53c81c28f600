#include "pipeline/ir/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <unordered_map>

namespace trireduce::ir {
namespace {

constexpr size_t minAliasedTypeLength = 24;
constexpr unsigned maxIndent = 40;

class Printer {
public:
  Printer(const Module &module, PrintOptions options)
      : module(module), options(options), valueNumbers(module.valueBound()),
        blockNumbers(module.blockBound()) {}

  std::string run() {
    for (const Attribute &alias : module.aliases)
      head += (alias.name.str() + " = " + alias.value.str() + "\n").str();
    assignNumbers();
    printOp(module.root, 0);
    printResources();
    return head.empty() ? std::move(text) : head + text;
  }

private:
  /// Numbers all values and blocks before printing, since a block may use a
  /// value that a later block defines. Number 0 is reserved for values with no
  /// definition.
  void assignNumbers() {
    unsigned count = 0;
    for (OpId op : module.walk()) {
      for (ValueId result : module[op].results)
        valueNumbers[result.index] = ++count;
      for (const Region &region : module[op].regions)
        for (auto [index, block] : llvm::enumerate(region)) {
          blockNumbers[block.index] = index;
          for (ValueId argument : module[block].arguments)
            valueNumbers[argument.index] = ++count;
        }
    }
  }

  template <typename Range, typename Function>
  void printList(const Range &items, Function printItem) {
    llvm::interleave(items, printItem, [&] { text += ", "; });
  }

  void printValues(ArrayRef<ValueId> values) {
    printList(values, [&](ValueId value) {
      text += '%';
      text += std::to_string(valueNumbers[value.index]);
    });
  }

  void printType(ValueId value) {
    const Text &type = module.typeOf(value);
    if (!options.aliasTypes || type.str().size() < minAliasedTypeLength) {
      text += type.str();
      return;
    }
    auto [alias, isNew] = typeAliases.try_emplace(type);
    if (isNew) {
      alias->second = "!tri" + std::to_string(typeAliases.size());
      head += (alias->second + " = " + type.str() + "\n").str();
    }
    text += alias->second;
  }

  void printTypes(ArrayRef<ValueId> values) {
    text += '(';
    printList(values, [&](ValueId value) { printType(value); });
    text += ')';
  }

  void printLocation(const Text &location) {
    if (!options.locations)
      return;
    text += ' ';
    text += location.empty() ? "loc(unknown)" : location.str();
  }

  void printBlockName(BlockId block) {
    text += "^bb" + std::to_string(blockNumbers[block.index]);
  }

  void printAttributes(const Op &op, bool properties) {
    bool first = true;
    for (const Attribute &attribute : op.attributes) {
      if (attribute.isProperty != properties)
        continue;
      if (attribute.name.empty()) {
        text += (" <" + attribute.value.str() + ">").str();
        continue;
      }
      text += !first ? ", " : properties ? " <{" : " {";
      first = false;
      text += attribute.name.str();
      if (!attribute.value.empty()) {
        text += " = ";
        text += attribute.value.str();
      }
    }
    if (!first)
      text += properties ? "}>" : "}";
  }

  void indent(unsigned depth) {
    text.append(size_t{2} * std::min(depth, maxIndent), ' ');
  }

  void printLabel(BlockId block, unsigned depth) {
    indent(depth);
    printBlockName(block);
    if (!module[block].arguments.empty()) {
      text += '(';
      printList(module[block].arguments, [&](ValueId argument) {
        printValues(argument);
        text += ": ";
        printType(argument);
        printLocation(module[argument].location);
      });
      text += ')';
    }
    text += ":\n";
  }

  void printRegion(const Region &region, unsigned depth) {
    text += "{\n";
    for (BlockId block : region) {
      const Block &data = module[block];
      if (block != region[0] || !data.arguments.empty() || !data.first)
        printLabel(block, depth);
      for (OpId op = data.first; op; op = module[op].next)
        printOp(op, depth + 1);
    }
    indent(depth);
    text += '}';
  }

  void printOp(OpId id, unsigned depth) {
    const Op &op = module[id];
    indent(depth);
    printValues(op.results);
    text += op.results.empty() ? "\"" : " = \"";
    text += op.name();
    text += "\"(";
    printValues(op.operands);
    text += ')';
    if (!op.successors.empty()) {
      text += '[';
      printList(op.successors, [&](BlockId block) { printBlockName(block); });
      text += ']';
    }
    printAttributes(op, /*properties=*/true);
    if (!op.regions.empty()) {
      text += " (";
      printList(op.regions,
                [&](const Region &region) { printRegion(region, depth); });
      text += ')';
    }
    printAttributes(op, /*properties=*/false);
    text += " : ";
    printTypes(op.operands);
    text += " -> ";
    // A single result of function type needs parentheses, or it would be parsed
    // as the rest of the signature.
    if (op.results.size() == 1 &&
        !module.typeOf(op.results[0]).str().starts_with("("))
      printType(op.results[0]);
    else
      printTypes(op.results);
    printLocation(op.location);
    text += '\n';
  }

  void printResources() {
    if (module.resources.empty())
      return;
    text += "{-#\n  dialect_resources: {";
    Text dialect;
    for (const Resource &resource : module.resources) {
      if (resource.dialect == dialect)
        text += ",";
      else
        text += (llvm::Twine(dialect.empty() ? "" : "\n    },") + "\n    " +
                 resource.dialect.str() + ": {")
                    .str();
      dialect = resource.dialect;
      text +=
          ("\n      " + resource.key.str() + ": " + resource.value.str()).str();
    }
    text += "\n    }\n  }\n#-}\n";
  }

  const Module &module;
  PrintOptions options;
  std::vector<unsigned> valueNumbers, blockNumbers;
  std::unordered_map<Text, std::string, Text::Hash> typeAliases;
  std::string head, text;
};

} // namespace

std::string print(const Module &module, PrintOptions options) {
  return Printer(module, options).run();
}

} // namespace trireduce::ir
