/// Lowers allocations, views and copies of shared memory and of Blackwell's
/// tensor memory.

#include "oracles/devices/cpu/compiler/Lowering.h"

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

/// Lowers `ttg.memdesc_reshape`. Only a contiguous view can still be described
/// by strides after a reshape, so any other traps as unsupported.
void lowerReshape(Lowering &l, const Op &op) {
  const Slot &source = l[op.operands[0]], &result = l[op.results[0]];
  for (auto [stride, dense, extent] :
       llvm::zip(stridesIn(l, source), stridesOf(source.type.shape),
                 source.type.shape))
    if (extent > 1)
      l.trapIf(l.compare("ne", stride, l.integer(dense)),
               abi::Trap::Unsupported);
  setView(l, result, l.read(l.cell(source), "i64"),
          l.viewOf({}, stridesOf(result.type.shape)).strides);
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

void addSharedMemory(Table &table) {
  table["ttg.local_alloc"] = table["ttng.tmem_alloc"] = lowerAllocation;
  table["ttg.local_load"] =
      table["ttng.tmem_load"] = [](Lowering &l, const Op &op) {
        if (op.has("redOp"))
          l.refuse("the reduction of " + op.name());
        l.alias(op.results[0], l.contentsOf(l[op.operands[0]]));
      };
  table["ttg.local_store"] = [](Lowering &l, const Op &op) {
    const Slot &value = l[op.operands[0]];
    l.copy(l.viewOf(l[op.operands[1]]), l.viewOf(value), value.type.shape);
  };
  table["ttng.tmem_store"] = lowerTensorMemoryStore;
  table["ttg.memdesc_index"] = table["ttg.memdesc_subview"] =
      table["ttg.memdesc_subslice"] = lowerSubview;
  table["ttg.memdesc_trans"] = lowerTranspose;
  table["ttg.memdesc_reshape"] = lowerReshape;
}

} // namespace trireduce::compiler
