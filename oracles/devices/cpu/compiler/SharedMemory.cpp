/// Lowers allocations, views and copies of shared memory and of Blackwell's
/// tensor memory.

#include "oracles/devices/cpu/compiler/SharedMemory.h"

#include "pipeline/Syntax.h"

namespace trireduce::compiler {
namespace {

void setView(Lowering &l, const Slot &slot, const Element &base,
             ArrayRef<Val> strides) {
  l.write(l.cell(slot), "i64", base);
  for (auto [axis, stride] : llvm::enumerate(strides))
    l.write(l.cell(slot, 1 + static_cast<int64_t>(axis)), "i64",
            {stride, l.defined()});
}

/// Loads the strides of a view. Unlike `Lowering::viewOf`, it accepts a view
/// that is undefined.
std::vector<Val> stridesIn(Lowering &l, const Slot &slot) {
  std::vector<Val> strides;
  for (int64_t axis = 1; axis < slot.type.cells(); ++axis)
    strides.push_back(l.load(l.cell(slot, axis), "i64"));
  return strides;
}

void lowerAllocation(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  Slot memory = l.allocate(result.type.withElement(result.type.element));
  if (op.operands.empty())
    l.fill(memory, Taint::Unwritten);
  else
    l.copy(memory, l[op.operands[0]]);
  View view = l.viewOf(memory);
  setView(l, result, {l.op("llvm.ptrtoint", view.base, "i64"), l.defined()},
          view.strides);
}

/// Creates a view of the source at `offsets`. The result has the source's
/// trailing dimensions. A view that is out of bounds faults only when it is
/// accessed.
void lowerViewAt(Lowering &l, const Op &op, ArrayRef<Element> offsets) {
  const Slot &source = l[op.operands[0]], &result = l[op.results[0]];
  std::vector<int64_t> extents = result.type.shape;
  extents.insert(extents.begin(), source.type.shape.size() - extents.size(), 1);
  std::vector<Val> strides = stridesIn(l, source);
  Element base = l.read(l.cell(source), "i64");
  for (auto [axis, offset] : llvm::enumerate(offsets)) {
    Val start = l.resize(offset.value, "i64");
    Val outside = l.compare("ugt", start,
                            l.integer(source.type.shape[axis] - extents[axis]));
    Val bytes = l.arith("muli", l.arith("muli", start, strides[axis]),
                        l.integer(sizeof(abi::Cell)));
    base = {l.arith("addi", base.value, bytes),
            l.taintIf(outside, Taint::OutOfBounds, l.worst({base, offset}))};
  }
  setView(l, result, base,
          ArrayRef(strides).take_back(result.type.shape.size()));
}

void lowerSubview(Lowering &l, const Op &op) {
  std::vector<Element> offsets;
  for (int64_t offset : ir::numbersOf(op.get("offsets")))
    offsets.push_back({l.integer(offset), l.defined()});
  for (ir::ValueId operand : ArrayRef(op.operands).drop_front())
    offsets.push_back(l.get(l[operand]));
  lowerViewAt(l, op, offsets);
}

void lowerTranspose(Lowering &l, const Op &op) {
  const Slot &source = l[op.operands[0]];
  std::vector<Val> strides = stridesIn(l, source), permuted;
  for (int64_t axis : ir::numbersOf(op.get("order")))
    permuted.push_back(strides[axis]);
  setView(l, l[op.results[0]], l.read(l.cell(source), "i64"), permuted);
}

/// Lowers `ttng.tmem_subslice`. Older releases slice only the columns.
void lowerTensorMemorySlice(Lowering &l, const Op &op) {
  std::vector<Element> offsets(l[op.operands[0]].type.shape.size(),
                               {l.integer(0), l.defined()});
  size_t axis = op.has("N") ? offsets.size() - 1 : numberOf(op, "dim", 1);
  offsets[axis].value = l.integer(numberOf(op, op.has("N") ? "N" : "offset"));
  lowerViewAt(l, op, offsets);
}

/// Lowers `ttg.memdesc_reshape`. Only a contiguous view can still be described
/// by strides after a reshape. Any other is tainted, so that an access traps as
/// unsupported unless it goes through `shownBy`.
void lowerReshape(Lowering &l, const Op &op) {
  const Slot &source = l[op.operands[0]], &result = l[op.results[0]];
  Element base = l.read(l.cell(source), "i64");
  for (auto [stride, dense, extent] :
       llvm::zip(stridesIn(l, source), stridesOf(source.type.shape),
                 source.type.shape))
    if (extent > 1)
      base.shadow = l.taintIf(l.compare("ne", stride, l.integer(dense)),
                              Taint::Poison, base.shadow);
  setView(l, result, base, l.viewOf({}, stridesOf(result.type.shape)).strides);
}

StringRef layoutOf(Lowering &l, ir::ValueId view) {
  StringRef type = l.module.typeOf(view).str();
  return syntax::splitOutside(type.split('<').second.drop_back()).at(1);
}

/// Lowers `ttg.memdesc_reinterpret` where each element keeps its place: the
/// widths and the layouts are the same, and so are the axes that a layout
/// arranges. Any other form depends on the order of bytes in memory.
void lowerReinterpret(Lowering &l, const Op &op) {
  const Type &from = l[op.operands[0]].type, &to = l[op.results[0]].type;
  StringRef layout = layoutOf(l, op.results[0]);
  bool isLinear = layout.contains("maxPhase = 1, order = [0]}");
  auto tile = [](const Type &type) {
    return ArrayRef(type.shape).take_back(2);
  };
  if (bitsOf(from.element) != bitsOf(to.element) || to.count() > from.count() ||
      layout != layoutOf(l, op.operands[0]) ||
      (!isLinear && from.shape != to.shape &&
       (tile(from) != tile(to) || layout.contains("rank = ") ||
        !(layout.contains("nvmma_shared") ||
          layout.contains("tensor_memory")))))
    return l.refuse("the op " + op.name() +
                    " to another layout or element width");
  lowerReshape(l, op);
}

/// Lowers `ttg.local_load` and `ttng.tmem_load`. With `redOp`, the last result
/// is the minimum or the maximum of each row.
void lowerLoad(Lowering &l, const Op &op) {
  Slot loaded = shownBy(l, op.operands[0]);
  l.alias(op.results[0], loaded);
  if (!op.has("redOp"))
    return;
  const Slot &reduced = l[op.results.back()];
  std::string combine =
      std::string(op.get("redOp").contains("min") ? "min" : "max") +
      (op.get("NaN") == "true" ? "imumf" : "numf");
  l.nest(loaded.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Element x = l.get(loaded, position);
    if (op.get("abs") == "true")
      x.value = l.op("math.absf", x.value, x.value.type);
    l.when(l.compare("eq", point.back(), l.integer(0)),
           [&] { l.put(reduced, point[0], x); });
    Element best = l.get(reduced, point[0]);
    l.put(reduced, point[0],
          {l.arith(combine, best.value, x.value), l.worst({best, x})});
  });
}

void lowerTensorMemoryCopy(Lowering &l, const Op &op) {
  const Slot &target = l[op.operands[1]];
  Slot source = layoutOf(l, op.operands[1]).contains("scales")
                    ? scalesIn(l, op.operands[0], target.type.shape[0])
                    : shownBy(l, op.operands[0]);
  if (source.type.shape != target.type.shape ||
      bitsOf(source.type.element) != bitsOf(target.type.element))
    return l.refuse("these shapes of " + op.name());
  l.copy(l.viewOf(target), l.viewOf(source), target.type.shape);
}

/// Lowers `ttng.tmem_store`. The operands are the target, an optional token,
/// the value and a predicate.
void lowerTensorMemoryStore(Lowering &l, const Op &op) {
  const Slot &value = l[op.operands[op.operands.size() - 2]];
  l.when(l.isOn(&l[op.operands.back()], {}), [&] {
    l.copy(l.viewOf(l[op.operands[0]]), l.viewOf(value), value.type.shape);
  });
}

} // namespace

Slot shownBy(Lowering &l, ir::ValueId value) {
  ir::OpId source = l.module[value].op;
  if (!source || l.module[source].name() != "ttg.memdesc_reshape")
    return l.contentsOf(l[value]);
  Slot contents = shownBy(l, l.module[source].operands[0]);
  contents.type.shape = l[value].type.shape;
  return contents;
}

Slot scalesIn(Lowering &l, ir::ValueId value, int64_t rows) {
  Slot stored = shownBy(l, value);
  if (l[value].type.kind != Type::Kind::Shared ||
      layoutOf(l, value).contains("tensor_memory"))
    return stored;
  // Since 3.6, a linear layout describes how scales lie in shared memory.
  // Before, they lay in chunks that the type did not show.
  bool hasRows = stored.type.shape.size() == 2 && stored.type.shape[0] == rows;
  StringRef layout = layoutOf(l, value);
  if (hasRows && !layout.contains("nvmma_") && !layout.contains("swizzled_"))
    return stored;
  int64_t columns = stored.type.count() / rows;
  if (hasRows || rows % 128 != 0 || stored.type.count() % (4 * rows) != 0) {
    l.refuse("this layout of scales in shared memory");
    return stored;
  }
  // A chunk holds 128 rows of 4 scales, with every 32nd row side by side.
  Slot scales =
      l.allocate({.shape = {rows, columns}, .element = stored.type.element});
  l.copy(l.viewOf(l.cell(scales), {128 * columns, 4, columns, 32 * columns, 1}),
         l.viewOf(l.cell(stored), {128 * columns, 512, 16, 4, 1}),
         {rows / 128, columns / 4, 32, 4, 4});
  return scales;
}

void addSharedMemory(Table &table) {
  table["ttg.local_alloc"] = table["ttng.tmem_alloc"] = lowerAllocation;
  table["ttg.local_load"] = table["ttng.tmem_load"] = lowerLoad;
  table["ttg.local_store"] = [](Lowering &l, const Op &op) {
    const Slot &value = l[op.operands[0]];
    l.copy(l.viewOf(l[op.operands[1]]), l.viewOf(value), value.type.shape);
  };
  table["ttng.tmem_store"] = lowerTensorMemoryStore;
  table["ttg.memdesc_index"] = table["ttg.memdesc_subview"] =
      table["ttg.memdesc_subslice"] = lowerSubview;
  table["ttg.memdesc_trans"] = lowerTranspose;
  table["ttg.memdesc_reshape"] = lowerReshape;
  table["ttg.memdesc_reinterpret"] = lowerReinterpret;
  table["ttng.tmem_subslice"] = lowerTensorMemorySlice;
  table["ttng.tmem_copy"] = lowerTensorMemoryCopy;
  // Every access is complete at once, so these have nothing to wait for.
  for (StringRef name :
       {"ttng.tmem_wait", "ttng.fence_mbarrier_init_release_cluster",
        "ttng.cluster_arrive", "ttng.cluster_wait", "ttng.cluster_barrier",
        "amdg.cluster_barrier_arrive", "amdg.cluster_barrier_wait"})
    table[name] = [](Lowering & /*l*/, const Op & /*op*/) {};
}

} // namespace trireduce::compiler
