/// Mutations that replace an op's operands.

#include "corpus/fuzz/Mutator.h"

namespace trireduce {
namespace {

using namespace ir;

void replaceOperand(
    Mutator &m,
    llvm::function_ref<ValueId(ValueId, const Text &)> replacement) {
  if (m.module[m.at].operands.empty())
    return;
  size_t index = m.random.below(m.module[m.at].operands.size());
  ValueId old = m.module[m.at].operands[index];
  m.module.setOperand(m.at, index, replacement(old, m.module.typeOf(old)));
}

/// Copies an op from the donor module, along with some of the ops that compute
/// its operands.
class Splice {
public:
  explicit Splice(Mutator &m) : m(m), from(m.donor) {}

  OpId copy(OpId source, BlockId into = {}) {
    const Op &op = from[source];
    std::vector<ValueId> operands;
    std::vector<Text> types;
    for (ValueId operand : op.operands)
      operands.push_back(valueFor(operand));
    for (ValueId result : op.results)
      types.push_back(from.typeOf(result));
    OpId made =
        m.build(op.name(), operands, types, into ? OpId() : anchor, into);
    m.module[made].attributes = op.attributes;
    m.module[made].regions.resize(op.regions.size());
    // Values that the regions capture must be defined before the outermost
    // copy.
    OpId outer = std::exchange(anchor, into ? anchor : made);
    for (auto [index, region] : llvm::enumerate(op.regions))
      for (BlockId block : region)
        copyBlock(block, made, index);
    anchor = outer;
    for (auto [result, twin] : llvm::zip(op.results, m.module[made].results))
      copies[result] = twin;
    return made;
  }

private:
  void copyBlock(BlockId source, OpId parent, unsigned region) {
    BlockId block = m.module.createBlock();
    m.module.appendBlock(parent, region, block);
    for (ValueId argument : from[source].arguments)
      copies[argument] = m.module.addArgument(block, from.typeOf(argument));
    for (OpId op : from.opsIn(source))
      copy(op, block);
  }

  ValueId valueFor(ValueId value) {
    constexpr size_t maxCopies = 60;
    if (!copies.contains(value) && from[value].op &&
        copies.size() < maxCopies && !m.random.oneIn(6))
      copy(from[value].op);
    else if (!copies.contains(value))
      copies[value] = m.supply(from.typeOf(value), anchor);
    return copies[value];
  }

  Mutator &m;
  const Module &from;
  OpId anchor = m.at;
  std::map<ValueId, ValueId> copies;
};

} // namespace

void rewireOperand(Mutator &m) {
  replaceOperand(m, [&](ValueId /*old*/, const Text &type) {
    return m.supply(type, m.at);
  });
}

void selectOperand(Mutator &m) {
  replaceOperand(m, [&](ValueId old, const Text &type) {
    TypeParts condition(type.str());
    condition.element = "i1";
    ValueId chooser = m.supply(condition.head == "tensor<" && m.random.oneIn(2)
                                   ? condition.str()
                                   : "i1",
                               m.at);
    return m.resultOf(m.build(
        "arith.select", {chooser, old, m.supply(type, m.at)}, type, m.at));
  });
}

/// Converts an operand to another shape and back.
void reshapeOperand(Mutator &m) {
  replaceOperand(m, [&](ValueId old, const Text &type) {
    TypeParts parts(type.str());
    if (parts.head != "tensor<" || parts.extents.empty())
      return old;
    if (m.random.oneIn(3)) {
      parts.extents.push_back(2);
      OpId joined = m.build("tt.join", {old, m.supply(type, m.at)},
                            Text(parts.str()), m.at);
      return m
          .module[m.build("tt.split", m.resultOf(joined), {type, type}, m.at)]
          .results[m.random.below(2)];
    }
    bool transposes = parts.extents.size() == 2 && m.random.oneIn(2);
    auto convert = [&](ValueId value, const Text &to, bool isTranspose) {
      OpId op =
          m.build(isTranspose ? "tt.trans" : "tt.reshape", value, to, m.at);
      if (isTranspose)
        m.module[op].set("order", "array<i32: 1, 0>");
      return m.resultOf(op);
    };
    if (parts.extents.size() == 1)
      parts.extents = {2, parts.extents[0] / 2};
    std::swap(parts.extents.front(), parts.extents.back());
    return convert(convert(old, parts.str(), transposes), type,
                   transposes && m.random.oneIn(2));
  });
}

/// Copies an op from the donor. The copy must be used or have a side effect, or
/// the first pass would erase it.
void spliceFromDonor(Mutator &m) {
  auto pickOp = [&](llvm::function_ref<bool(const Op &)> suits) {
    std::vector<OpId> ops = m.donor.walk();
    std::erase_if(ops, [&](OpId op) {
      return isIsolated(m.donor[op]) || isTerminator(m.donor, op) ||
             m.donor[op].has("callee") || !suits(m.donor[op]);
    });
    return ops.empty() ? OpId() : m.random.pick(ops);
  };
  if (m.random.oneIn(2)) {
    if (OpId effect = pickOp([](const Op &op) {
          return op.results.empty() || op.name().contains("atomic");
        }))
      Splice(m).copy(effect);
    return;
  }
  replaceOperand(m, [&](ValueId old, const Text &type) {
    OpId source = pickOp([&](const Op &op) {
      return !op.results.empty() && m.donor.typeOf(op.results[0]) == type;
    });
    return source ? m.resultOf(Splice(m).copy(source)) : old;
  });
}

} // namespace trireduce
