/// Moves that put one value in the place of another of the same type.

#include "pipeline/ir/Dominance.h"
#include "reducer/moves/Moves.h"

namespace trireduce::moves {
namespace {

/// How far up its chain, and among how many neighbours, a value's replacement
/// is sought.
constexpr size_t maxAncestors = 24, maxReplacements = 4;

/// The ops that have one result, which is used, from last to first.
std::vector<OpId> producers(const Module &module) {
  std::vector<OpId> ops = module.walk();
  std::erase_if(ops, [&](OpId op) {
    return module[op].results.size() != 1 ||
           !module.isUsed(module[op].results[0]);
  });
  std::ranges::reverse(ops);
  return ops;
}

Edit replaceWith(OpId op, ValueId value) {
  return [op, value](Draft &draft) { draft.replaceOp(op, value); };
}

/// The values that `op` is computed from, closest first.
std::vector<ValueId> ancestorsOf(const Module &module, OpId op) {
  std::vector<ValueId> found;
  for (size_t next = 0; found.size() < maxAncestors;) {
    if (op)
      for (ValueId operand : module[op].operands)
        if (!llvm::is_contained(found, operand))
          found.push_back(operand);
    if (next == found.size())
      break;
    op = module[found[next++]].op;
  }
  return found;
}

} // namespace

Edits forwardOperands(const Subject &subject) {
  const Module &module = subject.module;
  Edits edits;
  for (OpId op : producers(module)) {
    const Text &type = module.typeOf(module[op].results[0]);
    size_t offered = 0;
    for (ValueId value : ancestorsOf(module, op)) {
      if (module.typeOf(value) != type || offered++ >= maxReplacements)
        continue;
      // By position, since an earlier edit may have replaced the operand.
      const auto *operand = llvm::find(module[op].operands, value);
      if (offered == 1 && operand != module[op].operands.end())
        edits.batched.push_back(whileAlive(
            op,
            [op, index = operand - module[op].operands.begin()](Draft &draft) {
              draft.replaceOp(op, draft.module[op].operands[index]);
            }));
      else
        edits.alone.push_back(replaceWith(op, value));
    }
  }
  return edits;
}

Edits reuseValues(const Subject &subject) {
  const Module &module = subject.module;
  Dominance dominance(module);
  Edits edits;
  for (OpId op : producers(module))
    for (ValueId value : dominance.visibleAt(
             op, module.typeOf(module[op].results[0]), maxReplacements))
      edits.alone.push_back(replaceWith(op, value));
  return edits;
}

Edits useArguments(const Subject &subject) {
  const Module &module = subject.module;
  Edits edits;
  for (OpId op : module.walk())
    for (auto [index, operand] : llvm::enumerate(module[op].operands)) {
      if (isFunctionArgument(module, operand))
        continue;
      ArrayRef<ValueId> inputs = inputsOf(module, scopeOf(module, op));
      const auto *input = llvm::find_if(inputs, [&](ValueId one) {
        return module.typeOf(one) == module.typeOf(operand);
      });
      if (input != inputs.end())
        edits.batched.emplace_back([op, index, value = *input](Draft &draft) {
          draft.module.setOperand(op, index, value);
        });
    }
  return edits;
}

Edits useConstants(const Subject &subject) {
  const Module &module = subject.module;
  Edits edits;
  for (OpId op : producers(module)) {
    Text type = module.typeOf(module[op].results[0]);
    if (!isConstant(module[op]) && constantOf(type.str()))
      edits.batched.push_back(whileAlive(op, [op, type](Draft &draft) {
        draft.replaceOp(op, draft.insertConstant(op, type));
      }));
  }
  return edits;
}

} // namespace trireduce::moves
