#include "reducer/ir/Lengthen.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

using namespace ir;

/// Returns true if `op` can be chained, that is, if a copy of it can take its
/// result as an operand.
bool isLink(const Module &module, const Op &op) {
  return op.results.size() == 1 && op.regions.empty() && op.next &&
         llvm::any_of(op.operands, [&](ValueId operand) {
           return module.typeOf(operand) == module.typeOf(op.results[0]);
         });
}

/// Inserts a copy of `link` between it and its users.
void repeat(Module &module, OpId link) {
  const Op &op = module[link];
  ValueId result = op.results[0];
  OpId copy = module.createOp(op.fullName);
  module[copy].attributes = op.attributes;
  module[copy].location = op.location;
  module.replaceUses(result, module.addResult(copy, module.typeOf(result)));
  for (auto [index, operand] : llvm::enumerate(op.operands))
    module.insertOperand(
        copy, index,
        module.typeOf(operand) == module.typeOf(result) ? result : operand);
  module.place(copy, op.parent, op.next);
}

std::vector<OpId> chainOf(const Module &module) {
  constexpr size_t fewestLinks = 4;
  llvm::MapVector<StringRef, std::vector<OpId>> byName;
  for (OpId op : module.walk())
    if (isLink(module, module[op]))
      byName[module[op].name()].push_back(op);
  ArrayRef<OpId> chain;
  for (const auto &[name, links] : byName)
    if (links.size() >= std::max(fewestLinks, chain.size() + 1))
      chain = links;
  return chain;
}

} // namespace

std::string chainedOpOf(const Module &module) {
  std::vector<OpId> chain = chainOf(module);
  return chain.empty() ? "" : module[chain[0]].name().str();
}

size_t countLinks(const Module &module, StringRef name) {
  size_t links = 0;
  for (OpId op : module.walk())
    if (module[op].name() == name)
      links += llvm::count_if(module[op].operands, [&](ValueId operand) {
        return module[operand].op && module[module[operand].op].name() == name;
      });
  return links;
}

std::vector<Module> lengthened(const Module &module) {
  std::vector<OpId> chain = chainOf(module);
  std::vector<Module> variants;
  // If each op doubles the cost, a few more ops exceed the longer time limit. A
  // polynomial cost needs many more.
  for (size_t added = 3; !chain.empty() && added <= 8 * chain.size();
       added += (added + 1) / 2) {
    Module &variant = variants.emplace_back(module);
    for (size_t i = 0; i < added; ++i)
      repeat(variant, chain[chain.size() / 2]);
  }
  return variants;
}

} // namespace trireduce
