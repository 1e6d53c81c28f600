/// Moves that replace a value with another of the same type.

#include "pipeline/ir/Dominance.h"
#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

/// These limit how many transitive operands are searched for a value's
/// replacement, and how many replacements are tried.
constexpr size_t maxAncestors = 24, maxReplacements = 4;

/// Returns the single-result ops whose result is used, from last to first.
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

/// Returns the values that `op` is computed from, closest first.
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

/// Returns an edit that replaces `op` with its first operand of the result's
/// type, if it has one. The operand is read when the edit is applied, since an
/// earlier edit may have replaced it.
std::optional<Edit> forwardFirst(const Module &module, OpId op) {
  const Op &data = module[op];
  const auto *operand = llvm::find_if(data.operands, [&](ValueId value) {
    return module.typeOf(value) == module.typeOf(data.results[0]);
  });
  if (operand == data.operands.end())
    return std::nullopt;
  return whileAlive(
      op, [op, index = operand - data.operands.begin()](Draft &draft) {
        draft.replaceOp(op, draft.module[op].operands[index]);
      });
}

} // namespace

/// Forwards the operands of all ops with the same name in one edit. Unrolled
/// code interleaves relevant and irrelevant ops, so no contiguous chunk holds
/// only irrelevant ones.
Edits forwardKinds(const MoveInput &input) {
  constexpr size_t frequent = 16;
  std::map<StringRef, std::vector<Edit>> byName;
  for (OpId op : producers(input.module))
    if (std::optional<Edit> edit = forwardFirst(input.module, op))
      byName[input.module[op].name()].push_back(std::move(*edit));
  Edits edits;
  for (auto &[name, group] : byName)
    if (group.size() >= frequent)
      edits.alone.emplace_back([group = std::move(group)](Draft &draft) {
        for (const Edit &edit : group)
          edit(draft);
      });
  return edits;
}

Edits forwardOperands(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : producers(module)) {
    const Text &type = module.typeOf(module[op].results[0]);
    std::optional<Edit> first = forwardFirst(module, op);
    std::vector<ValueId> others = ancestorsOf(module, op);
    std::erase_if(others,
                  [&](ValueId value) { return module.typeOf(value) != type; });
    for (ValueId value :
         ArrayRef(others).take_front(maxReplacements).drop_front(first ? 1 : 0))
      edits.alone.push_back(replaceWith(op, value));
    if (first)
      edits.batched.push_back(std::move(*first));
  }
  return edits;
}

Edits reuseValues(const MoveInput &input) {
  const Module &module = input.module;
  Dominance dominance(module);
  Edits edits;
  for (OpId op : producers(module))
    for (ValueId value : dominance.visibleAt(
             op, module.typeOf(module[op].results[0]), maxReplacements))
      edits.alone.push_back(replaceWith(op, value));
  return edits;
}

Edits useArguments(const MoveInput &input) {
  const Module &module = input.module;
  std::map<OpId, std::unordered_map<Text, ValueId, Text::Hash>> firstInputs;
  Edits edits;
  for (OpId op : module.walk())
    for (auto [index, operand] : llvm::enumerate(module[op].operands)) {
      if (isFunctionArgument(module, operand))
        continue;
      auto [scope, isNew] = firstInputs.try_emplace(scopeOf(module, op));
      if (isNew)
        for (ValueId input : inputsOf(module, scope->first))
          scope->second.try_emplace(module.typeOf(input), input);
      if (auto input = scope->second.find(module.typeOf(operand));
          input != scope->second.end())
        edits.batched.emplace_back(
            [op, index, value = input->second](Draft &draft) {
              draft.module.setOperand(op, index, value);
            });
    }
  return edits;
}

Edits useConstants(const MoveInput &input) {
  const Module &module = input.module;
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
