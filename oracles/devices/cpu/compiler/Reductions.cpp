/// Lowers the ops that combine many elements: reduce, scan, histogram and dot.

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {
namespace {

/// Lowers `tt.reduce` and `tt.scan`. A scan stores every partial result, and a
/// reduction only the last.
void lowerReduceOrScan(Lowering &l, const Op &op) {
  bool isScan = op.name() == "tt.scan";
  std::vector<Slot> inputs = l.slotsOf(op.operands),
                    results = l.slotsOf(op.results);
  std::vector<Slot> arguments = l.slotsOf(l.module[op.regions[0][0]].arguments);
  ArrayRef<Slot> totals = ArrayRef(arguments).take_front(inputs.size()),
                 nexts = ArrayRef(arguments).drop_front(inputs.size());
  const Type &type = inputs[0].type;
  int64_t axis = numberOf(op, "axis"), extent = type.shape[axis],
          inner = stridesOf(type.shape)[axis];
  // A GPU may reduce in any order. The varied run (`triIsVaried`) reduces
  // backward, to reveal results that depend on the order.
  Val backward =
      isScan ? l.integer(op.get("reverse") == "true", "i1")
             : l.compare("ne", l.call("triIsVaried", {}, "i64"), l.integer(0));

  l.nest({type.count() / extent / inner, inner}, [&](ArrayRef<Val> around,
                                                     const Val &position) {
    Val start =
        l.arith("addi", l.arith("muli", around[0], l.integer(extent * inner)),
                around[1]);
    l.loop(extent, [&](const Val &step) {
      Val along = l.select(backward,
                           l.arith("subi", l.integer(extent - 1), step), step);
      Val place =
          l.arith("addi", start, l.arith("muli", along, l.integer(inner)));
      auto take = [&](ArrayRef<Slot> targets) {
        for (auto [target, input] : llvm::zip(targets, inputs))
          l.copyCell(l.cell(target), l.cell(input, place));
      };
      l.when(
          l.compare("eq", step, l.integer(0)), [&] { take(totals); },
          [&] {
            take(nexts);
            l.copyAll(totals,
                      l.slotsOf(l.lowerBody(op.regions[0][0]).operands));
          });
      for (auto [result, total] : llvm::zip(results, totals))
        l.copyCell(l.cell(result, isScan ? place : position), l.cell(total));
    });
  });
}

/// Lowers `tt.histogram`. A value outside the range of bins is not counted.
void lowerHistogram(Lowering &l, const Op &op) {
  const Slot &input = l[op.operands[0]], &result = l[op.results[0]];
  l.fill(result, Taint::None);
  l.loop(input.type.count(), [&](const Val &index) {
    l.when(l.isOn(l.optional(op, 1), index), [&] {
      Val bin = l.resize(l.use(l.get(input, index)), "i64");
      l.when(l.compare("ult", bin, l.integer(result.type.count())), [&] {
        Val count = l.get(result, bin).value;
        l.put(result, bin,
              {l.arith("addi", count, l.integer(1, count.type)), l.defined()});
      });
    });
  });
}

/// Returns a copy of a dot operand, converted once to the accumulator's `type`.
Slot convertDotOperand(Lowering &l, const Slot &operand, StringRef type,
                       bool isTf32) {
  Slot source = l.contentsOf(operand),
       factor = l.allocate(source.type.withElement(type));
  if ((type[0] == 'f') != (floatFormat(source.type.element) != nullptr))
    l.refuse("a dot of " + source.type.element + " into " + type);
  l.loop(source.type.count(), [&](const Val &index) {
    Element element = l.get(source, index);
    if (isTf32 && source.type.element == "f32")
      element.value = l.call("triTf32", element.value, "f32");
    l.put(factor, index, {l.resize(element.value, type), element.shadow});
  });
  return factor;
}

/// Emits `result = a * b + c`, where `a` and `b` are the first two operands of
/// `op`. `c` is added only if `usesC` is null or true.
void emitDot(Lowering &l, const Op &op, const Slot &result, const Slot &c,
             const Slot *usesC) {
  std::string type = computeType(result.type.element);
  bool isTf32 = numberOf(op, "inputPrecision") == 0 &&
                (op.has("inputPrecision") || op.dialect() == "ttng");
  Slot a = convertDotOperand(l, l[op.operands[0]], type, isTf32),
       b = convertDotOperand(l, l[op.operands[1]], type, isTf32);
  Slot sum = l.allocate({.element = type});
  View left = l.viewOf(a), right = l.viewOf(b);
  size_t rank = result.type.shape.size();
  std::string suffix = type.substr(0, 1);
  l.nest(result.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    l.fill(sum, Taint::None);
    l.when(l.isOn(usesC, {}), [&] { l.put(sum, {}, l.get(c, position)); });
    Val row = l.cell(left, point.drop_back()),
        column = l.advance(l.cell(right, point.drop_back(2)), point.back());
    l.loop(a.type.shape.back(), [&](const Val &k) {
      std::array<Element, 3> x = {
          l.read(l.advance(row, k), type),
          l.read(l.advance(column, l.arith("muli", k, right.strides[rank - 2])),
                 type),
          l.get(sum)};
      l.put(sum, {},
            {l.arith("add" + suffix, x[2].value,
                     l.arith("mul" + suffix, x[0].value, x[1].value)),
             l.worst(x)});
    });
    l.put(result, position, l.get(sum));
  });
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
    emitDot(l, op, sums, sums, &l[op.operands[flags]]);
    l.copy(l.viewOf(accumulator), l.viewOf(sums), sums.type.shape);
  });
}

} // namespace

void addReductions(Table &table) {
  table["tt.reduce"] = table["tt.scan"] = lowerReduceOrScan;
  table["tt.histogram"] = lowerHistogram;
  table["tt.dot"] =
      table["ttng.warp_group_dot"] = [](Lowering &l, const Op &op) {
        emitDot(l, op, l[op.results[0]], l[op.operands[2]], l.optional(op, 3));
      };
  table["ttng.warp_group_dot_wait"] = [](Lowering &l, const Op &op) {
    for (auto [result, operand] : llvm::zip(op.results, op.operands))
      l.alias(result, l[operand]);
  };
  table["ttng.tc_gen5_mma"] = lowerTensorMemoryDot;
}

} // namespace trireduce::compiler
