/// Lowers the ops that rearrange elements, by a fixed pattern or by indices.

#include "oracles/devices/cpu/compiler/SharedMemory.h"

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

/// Lowers `amdg.concat`, whose operands tile the result in row-major order.
void lowerConcat(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  std::vector<int64_t> strides = stridesOf(result.type.shape);
  for (auto [number, tile] : llvm::enumerate(l.slotsOf(op.operands))) {
    auto rest = static_cast<int64_t>(number);
    int64_t offset = 0;
    for (size_t axis = strides.size(); axis-- > 0;) {
      int64_t extent = tile.type.shape[axis],
              tiles = result.type.shape[axis] / extent;
      offset += rest % tiles * extent * strides[axis];
      rest /= tiles;
    }
    l.copy(l.viewOf(l.cell(result, offset), strides), l.viewOf(tile),
           tile.type.shape);
  }
}

/// For each element of `indices`, calls `body` with its position and with the
/// cell of `indexed` that it selects along the op's axis. `shadow` is tainted
/// if the index is undefined or out of bounds.
void forEachIndexed(Lowering &l, const Op &op, const Slot &indexed,
                    const Slot &indices,
                    llvm::function_ref<void(const Val &position,
                                            const Val &cell, const Val &shadow)>
                        body) {
  int64_t axis = numberOf(op, "axis");
  View view = l.viewOf(indexed);
  l.nest(indices.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Element index = l.get(indices, position);
    // Triton extends a narrow index with zeros.
    Val wanted = l.resize(index.value, "i64", /*isSigned=*/false),
        outside = l.compare("uge", wanted, l.integer(indexed.type.shape[axis]));
    std::vector<Val> place = point.vec();
    place[axis] = l.select(outside, l.integer(0), wanted);
    body(position, l.cell(view, place),
         l.taintIf(outside, Taint::OutOfBounds, index.shadow));
  });
}

void lowerGather(Lowering &l, const Op &op) {
  forEachIndexed(l, op, shownBy(l, op.operands[0]), l[op.operands[1]],
                 [&](const Val &position, const Val &cell, const Val &shadow) {
                   Element element = l.read(cell, "i64");
                   l.write(l.cell(l[op.results[0]], position), "i64",
                           {element.value, l.worst({element, {{}, shadow}})});
                 });
}

void lowerScatter(Lowering &l, const Op &op) {
  forEachIndexed(l, op, l[op.operands[0]], l[op.operands[2]],
                 [&](const Val &position, const Val &cell, const Val &shadow) {
                   l.use({{}, shadow});
                   l.copyCell(cell, l.cell(l[op.operands[1]], position));
                 });
}

/// Lowers `ttg.local_atomic_scatter_rmw`. The operands are the target, the
/// values, the indices and an optional mask.
void lowerAtomicScatter(Lowering &l, const Op &op) {
  // These are in the order of Triton's `RMWOp`. The last is an exchange.
  constexpr std::array<StringRef, 10> combiners = {
      "andi",  "ori",   "xori",  "addi",  "addf",
      "maxsi", "minsi", "maxui", "minui", ""};
  const Slot &values = l[op.operands[1]], &result = l[op.results[0]];
  const std::string &type = values.type.element;
  auto kind = static_cast<size_t>(numberOf(op, "atomic_rmw_op") - 1);
  if (kind >= combiners.size() ||
      combiners[kind].ends_with(floatFormat(type) ? "i" : "f"))
    return l.refuse("this kind of " + op.name());
  l.fill(result, Taint::Poison);
  forEachIndexed(
      l, op, l[op.operands[0]], l[op.operands[2]],
      [&](const Val &position, const Val &cell, const Val &shadow) {
        l.when(l.isOn(l.optional(op, 3), position), [&] {
          l.use({{}, shadow});
          l.copyCell(l.cell(result, position), cell);
          Element old = l.read(cell, type), value = l.get(values, position);
          if (!combiners[kind].empty())
            value = {l.arith(combiners[kind], old.value, value.value),
                     l.worst({old, value})};
          l.write(cell, type, value);
        });
      });
}

} // namespace

void addShapes(Table &table) {
  for (StringRef name : {"tt.reshape", "tt.expand_dims", "tt.unsplat",
                         "tt.bitcast", "arith.bitcast", "ttg.convert_layout",
                         "amdg.in_thread_transpose", "gluon.set_auto_layout"})
    table[name] = lowerAlias;
  table["tt.splat"] = [](Lowering &l, const Op &op) {
    l.copy(l[op.results[0]], l[op.operands[0]]);
  };
  table["tt.make_range"] = lowerRange;
  table["tt.broadcast"] = lowerBroadcast;
  table["tt.trans"] = lowerTranspose;
  table["tt.split"] = lowerSplit;
  table["tt.join"] = table["tt.cat"] = lowerJoinOrCat;
  table["tt.gather"] = table["ttg.local_gather"] = lowerGather;
  table["ttg.local_scatter"] = lowerScatter;
  table["ttg.local_atomic_scatter_rmw"] = lowerAtomicScatter;
  table["amdg.concat"] = lowerConcat;
  table["amdg.extract_slice"] = lowerSlice;
}

} // namespace trireduce::compiler
