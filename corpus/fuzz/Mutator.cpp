#include "corpus/fuzz/Mutator.h"

#include "pipeline/ir/Dominance.h"

namespace trireduce {

using namespace ir;

OpId Mutator::build(StringRef name, ArrayRef<ValueId> operands,
                    ArrayRef<Text> results, OpId before, BlockId block) {
  OpId op = module.createOp(name);
  for (auto [index, operand] : llvm::enumerate(operands))
    module.insertOperand(op, index, operand);
  for (const Text &type : results)
    module.addResult(op, type);
  module.place(op, before ? module[before].parent : block, before);
  return op;
}

ValueId Mutator::supply(const Text &type, OpId before) {
  constexpr size_t closest = 8;
  std::vector<ValueId> visible =
      Dominance(module).visibleAt(before, type, closest);
  if (!visible.empty() && !random.oneIn(5))
    return random.pick(visible);
  TypeParts parts(type.str());
  OpId scope = scopeOf(module, before);
  bool isKernel = module[scope].name() == "tt.func";
  if (isKernel && parts.head == "tensor<")
    return resultOf(
        build("tt.splat", supply(parts.element, before), type, before));
  if (isKernel && !parts.isShaped() && !type.str().contains("tensor"))
    return draft.addInput(scope, type);
  ValueId constant = draft.insertConstant(before, type, random.oneIn(2));
  return constant          ? constant
         : visible.empty() ? draft.placeholder(type)
                           : visible[0];
}

Module mutated(const Module &module, const Module &donor, Random &random) {
  // A mutation that is listed twice is twice as likely to be picked.
  constexpr std::array mutations = {
      rewireOperand,  rewireOperand,     selectOperand,   selectOperand,
      reshapeOperand, spliceFromDonor,   spliceFromDonor, wrapInLoop,
      wrapInLoop,     wrapInWhile,       wrapInBranch,    wrapInBranch,
      splitBlock,     changeElementType, changeDimension, changeAttribute,
      changeHints,    changeHints,       changeOp,        applyMove};
  Draft draft(module, {});
  draft.keepsRunnable = true;
  std::vector<OpId> ops = module.walk();
  std::erase_if(ops, [&](OpId op) {
    return op == module.root || isTerminator(module, op) ||
           !isFunction(module[scopeOf(module, op)]);
  });
  if (!ops.empty()) {
    Mutator mutator{draft, draft.module, random, random.pick(ops), donor};
    random.pick(mutations)(mutator);
    draft.finish();
  }
  return std::move(draft.module);
}

} // namespace trireduce
