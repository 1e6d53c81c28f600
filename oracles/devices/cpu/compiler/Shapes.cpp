/// Lowers the ops that rearrange elements without computing on them.

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {
namespace {

/// Lowers an op whose result can share its operand's cells. For an op that is
/// allowed to reorder elements, keeping their order is one valid choice.
void lowerAlias(Lowering &l, const Op &op) {
  l.alias(op.results[0], l[op.operands[0]]);
}

void lowerRange(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  l.loop(result.type.count(), [&](const Val &index) {
    l.put(result, index,
          {l.arith("addi", l.resize(index, "i32"),
                   l.integer(numberOf(op, "start"), "i32")),
           l.defined()});
  });
}

/// Copies the first operand to `result`, reading it with `strides` from
/// `offset` onward.
void lowerStrided(Lowering &l, const Op &op, const Slot &result,
                  ArrayRef<int64_t> strides, int64_t offset = 0) {
  l.copy(l.viewOf(result), l.viewOf(l.cell(l[op.operands[0]], offset), strides),
         result.type.shape);
}

void lowerBroadcast(Lowering &l, const Op &op) {
  ArrayRef<int64_t> shape = l[op.operands[0]].type.shape;
  std::vector<int64_t> strides = stridesOf(shape);
  for (auto [stride, extent] : llvm::zip(strides, shape))
    stride = extent == 1 ? 0 : stride;
  lowerStrided(l, op, l[op.results[0]], strides);
}

void lowerTranspose(Lowering &l, const Op &op) {
  std::vector<int64_t> source = stridesOf(l[op.operands[0]].type.shape),
                       strides;
  for (int64_t axis : ir::numbersOf(op.get("order")))
    strides.push_back(source[axis]);
  lowerStrided(l, op, l[op.results[0]], strides);
}

void lowerSplit(Lowering &l, const Op &op) {
  std::vector<int64_t> strides = stridesOf(l[op.operands[0]].type.shape);
  for (int64_t half : {0, 1})
    lowerStrided(l, op, l[op.results[half]], ArrayRef(strides).drop_back(),
                 half);
}

void lowerSlice(Lowering &l, const Op &op) {
  std::vector<int64_t> strides = stridesOf(l[op.operands[0]].type.shape);
  int64_t offset = 0;
  for (auto [start, stride] :
       llvm::zip(ir::numbersOf(op.get("static_offsets")), strides))
    offset += start * stride;
  lowerStrided(l, op, l[op.results[0]], strides, offset);
}

/// Lowers `tt.join`, which interleaves its two operands, and `tt.cat`, which
/// concatenates them.
void lowerJoinOrCat(Lowering &l, const Op &op) {
  bool interleaves = op.name() == "tt.join";
  int64_t count = l[op.operands[0]].type.count();
  for (int64_t half : {0, 1})
    l.copy(l.viewOf(l.cell(l[op.results[0]], interleaves ? half : half * count),
                    interleaves ? 2 : 1),
           l.viewOf(l.cell(l[op.operands[half]]), 1), count);
}

void lowerGather(Lowering &l, const Op &op) {
  const Slot &source = l[op.operands[0]], &result = l[op.results[0]];
  int64_t axis = numberOf(op, "axis");
  View view = l.viewOf(source);
  l.nest(result.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Element index = l.get(l[op.operands[1]], position);
    std::vector<Val> from = point.vec();
    Val wanted = l.resize(index.value, "i64"),
        outside = l.compare("uge", wanted, l.integer(source.type.shape[axis]));
    from[axis] = l.select(outside, l.integer(0), wanted);
    Element element = l.read(l.cell(view, from), "i64");
    l.write(l.cell(result, position), "i64",
            {element.value, l.taintIf(outside, Taint::OutOfBounds,
                                      l.worst({index, element}))});
  });
}

} // namespace

void addShapes(Table &table) {
  for (StringRef name :
       {"tt.reshape", "tt.expand_dims", "tt.unsplat", "tt.bitcast",
        "arith.bitcast", "ttg.convert_layout", "amdg.in_thread_transpose"})
    table[name] = lowerAlias;
  table["tt.splat"] = [](Lowering &l, const Op &op) {
    l.copy(l[op.results[0]], l[op.operands[0]]);
  };
  table["tt.make_range"] = lowerRange;
  table["tt.broadcast"] = lowerBroadcast;
  table["tt.trans"] = lowerTranspose;
  table["tt.split"] = lowerSplit;
  table["tt.join"] = table["tt.cat"] = lowerJoinOrCat;
  table["tt.gather"] = lowerGather;
  table["amdg.extract_slice"] = lowerSlice;
}

} // namespace trireduce::compiler
