/// Lowers the ops that combine many elements: reduce, scan and histogram.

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
      l.trapIf(l.compare("uge", bin, l.integer(result.type.count())),
               abi::Trap::ValueWithoutBin);
      l.when(l.compare("ult", bin, l.integer(result.type.count())), [&] {
        Val count = l.get(result, bin).value;
        l.put(result, bin,
              {l.arith("addi", count, l.integer(1, count.type)), l.defined()});
      });
    });
  });
}

} // namespace

void addReductions(Table &table) {
  table["tt.reduce"] = table["tt.scan"] = lowerReduceOrScan;
  table["tt.histogram"] = lowerHistogram;
}

} // namespace trireduce::compiler
