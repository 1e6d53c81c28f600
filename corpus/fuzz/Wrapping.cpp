/// Mutations that add control flow.

#include "corpus/fuzz/Mutator.h"

namespace trireduce {
namespace {

using namespace ir;

/// A range of consecutive ops, and their results that are used outside it.
struct Range {
  explicit Range(Mutator &m) {
    size_t length = m.random.pick({1, 1, 2, 4, 8, 30});
    for (OpId op = m.at;
         op && !isTerminator(m.module, op) && ops.size() < length;
         op = m.module[op].next)
      ops.push_back(op);
    for (OpId op : ops)
      for (ValueId result : m.module[op].results)
        if (llvm::any_of(m.module.users(result), [&](OpId user) {
              return !containsOp(m.module, user);
            })) {
          escaping.push_back(result);
          types.push_back(m.module.typeOf(result));
          initialValues.push_back(m.supply(types.back(), m.at));
        }
  }

  bool containsOp(const Module &module, OpId user) const {
    return llvm::any_of(
        ops, [&](OpId op) { return op == user || module.contains(op, user); });
  }

  /// Moves the ops into `block` of `wrapper`, whose results replace the
  /// escaping values. If the block has arguments, the last ones replace the
  /// uses of `initialValues` inside the range.
  void moveInto(Mutator &m, OpId wrapper, BlockId block) const {
    auto redirect = [&](ValueId from, ValueId to, bool inside) {
      for (OpId user : m.module.users(from))
        for (auto [index, operand] : llvm::enumerate(m.module[user].operands))
          if (operand == from && containsOp(m.module, user) == inside)
            m.module.setOperand(user, index, to);
    };
    for (auto [value, result] : llvm::zip(escaping, m.module[wrapper].results))
      redirect(value, result, /*inside=*/false);
    for (auto [other, argument] :
         llvm::zip(initialValues, ArrayRef(m.module[block].arguments)
                                      .take_back(initialValues.size())))
      redirect(other, argument, /*inside=*/true);
    for (OpId op : ops)
      m.module.place(op, block);
    m.build("scf.yield", escaping, {}, {}, block);
  }

  std::vector<OpId> ops;
  std::vector<ValueId> escaping;
  std::vector<Text> types;
  /// For each escaping value, a value of the same type that is defined before
  /// the range.
  std::vector<ValueId> initialValues;
};

BlockId addRegion(Mutator &m, OpId op, ArrayRef<Text> arguments) {
  BlockId block = m.module.createBlock();
  m.module[op].regions.emplace_back();
  m.module.appendBlock(op, m.module[op].regions.size() - 1, block);
  for (const Text &type : arguments)
    m.module.addArgument(block, type);
  return block;
}

} // namespace

void wrapInLoop(Mutator &m) {
  Range range(m);
  std::vector<ValueId> operands = {
      m.draft.insertConstant(m.at, "i32"), m.supply("i32", m.at),
      m.draft.insertConstant(m.at, "i32", /*one=*/true)};
  std::vector<Text> arguments = {"i32"};
  llvm::append_range(operands, range.initialValues);
  llvm::append_range(arguments, range.types);
  OpId loop = m.build("scf.for", operands, range.types, m.at);
  range.moveInto(m, loop, addRegion(m, loop, arguments));
  m.at = loop;
  if (m.random.oneIn(2))
    changeHints(m);
}

void wrapInWhile(Mutator &m) {
  Range range(m);
  std::vector<ValueId> passed = {m.supply("i1", m.at)};
  OpId loop = m.build("scf.while", range.initialValues, range.types, m.at);
  BlockId before = addRegion(m, loop, range.types);
  llvm::append_range(passed, m.module[before].arguments);
  m.build("scf.condition", passed, {}, {}, before);
  range.moveInto(m, loop, addRegion(m, loop, range.types));
}

void wrapInBranch(Mutator &m) {
  Range range(m);
  OpId branch = m.build("scf.if", m.supply("i1", m.at), range.types, m.at);
  range.moveInto(m, branch, addRegion(m, branch, {}));
  m.build("scf.yield", range.initialValues, {}, {}, addRegion(m, branch, {}));
}

/// Splits a block with a conditional branch that passes values on as block
/// arguments, as a front end does for an early return.
void splitBlock(Mutator &m) {
  OpId function = scopeOf(m.module, m.at);
  while (m.module.parentOf(m.at) != function)
    m.at = m.module.parentOf(m.at);
  if (m.module[m.at].operands.empty())
    return;
  size_t index = m.random.below(m.module[m.at].operands.size());
  ValueId value = m.module[m.at].operands[index];
  Text type = m.module.typeOf(value);
  ValueId condition = m.supply("i1", m.at), other = m.supply(type, m.at);

  BlockId start = m.module[m.at].parent, side = m.module.createBlock(),
          rest = m.module.createBlock();
  for (BlockId block : {side, rest})
    m.module.appendBlock(function, 0, block);
  m.module.setOperand(m.at, index, m.module.addArgument(rest, type));
  for (OpId op = m.at; op;)
    m.module.place(std::exchange(op, m.module[op].next), rest);
  OpId fork = m.build("cf.cond_br", {condition, value}, {}, {}, start);
  m.module[fork].successors = {side, rest};
  m.module[fork].set(segmentSizes, "array<i32: 1, 0, 1>");
  if (m.random.oneIn(3) && signatureOf(m.module[function]).results.empty())
    m.build(infoOf(m.module[function]).returnOp, {}, {}, {}, side);
  else
    m.module[m.build("cf.br", other, {}, {}, side)].successors = {rest};
}

} // namespace trireduce
