/// Lowers matrix products, which the runtime computes.

#include "oracles/devices/cpu/compiler/Dot.h"

namespace trireduce::compiler {
namespace {

/// Returns an operand with elements of the accumulator's `type`.
Slot converted(Lowering &l, const Slot &operand, StringRef type, bool isTf32) {
  Slot source = l.contentsOf(operand);
  isTf32 &= source.type.element == "f32";
  if (source.type.element == type && !isTf32)
    return source;
  Slot factor = l.allocate(source.type.withElement(type));
  if ((type[0] == 'f') != (floatFormat(source.type.element) != nullptr))
    l.refuse("a dot of " + source.type.element + " into " + type);
  l.loop(source.type.count(), [&](const Val &index) {
    Element element = l.get(source, index);
    if (isTf32)
      element.value = l.call("triTf32", element.value, "f32");
    l.put(factor, index, {l.resize(element.value, type), element.shadow});
  });
  return factor;
}

/// Emits the product of the first two operands of `op`.
void lowerProduct(Lowering &l, const Op &op, const Slot &result, const Slot &c,
                  const Slot *usesC) {
  emitDot(l, result, l[op.operands[0]], l[op.operands[1]], c, usesC,
          numberOf(op, "inputPrecision") == 0 &&
              (op.has("inputPrecision") || op.dialect() == "ttng"));
}

/// Lowers `ttng.tc_gen5_mma`. The operands are a, b, the accumulator, an
/// optional token, `useD` and a predicate.
void lowerTensorMemoryDot(Lowering &l, const Op &op) {
  size_t flags = l[op.operands[3]].type.kind == Type::Kind::Token ? 4 : 3;
  const Slot &accumulator = l[op.operands[2]];
  if (op.has("is_unsigned"))
    l.refuse("an unsigned " + op.name());
  l.when(l.isOn(&l[op.operands[flags + 1]], {}), [&] {
    Slot sums = l.contentsOf(accumulator);
    lowerProduct(l, op, sums, sums, &l[op.operands[flags]]);
    l.copy(l.viewOf(accumulator), l.viewOf(sums), sums.type.shape);
  });
}

} // namespace

void emitDot(Lowering &l, const Slot &result, const Slot &a, const Slot &b,
             const Slot &c, const Slot *usesC, bool isTf32) {
  StringRef own = result.type.element;
  std::string type = floatFormat(own) ? computeType(own) : "i32";
  if (!floatFormat(own) && bitsOf(own) > 32)
    return l.refuse("a dot into " + own);
  Slot left = converted(l, a, type, isTf32),
       right = converted(l, b, type, isTf32),
       addend = converted(l, c, type, /*isTf32=*/false),
       sums = own == type ? result : l.allocate(result.type.withElement(type));
  ArrayRef<int64_t> shape = ArrayRef(result.type.shape).take_back(2);
  abi::DotType kind = type == "f32"   ? abi::DotType::F32
                      : type == "f64" ? abi::DotType::F64
                                      : abi::DotType::I32;
  l.call("triDot",
         {l.integer(static_cast<int64_t>(kind)),
          l.integer(result.type.count() / shape[0] / shape[1]),
          l.integer(shape[0]), l.integer(shape[1]),
          l.integer(left.type.shape.back()), l.cell(left), l.cell(right),
          l.select(l.isOn(usesC, {}), l.cell(addend), l.null()), l.cell(sums)});
  if (own != type)
    l.loop(result.type.count(), [&](const Val &index) {
      Element sum = l.get(sums, index);
      l.put(result, index, {l.resize(sum.value, computeType(own)), sum.shadow});
    });
}

void addDot(Table &table) {
  table["tt.dot"] = table["ttng.warp_group_dot"] = [](Lowering &l,
                                                      const Op &op) {
    lowerProduct(l, op, l[op.results[0]], l[op.operands[2]], l.optional(op, 3));
  };
  table["ttng.warp_group_dot_wait"] = [](Lowering &l, const Op &op) {
    for (auto [result, operand] : llvm::zip(op.results, op.operands))
      l.alias(result, l[operand]);
  };
  table["ttng.tc_gen5_mma"] = lowerTensorMemoryDot;
}

} // namespace trireduce::compiler
