/// The move that lowers the rank of values by removing dimensions.

#include "reducer/ir/moves/Moves.h"
#include "reducer/ir/moves/Retype.h"
#include "reducer/ir/moves/Ties.h"

namespace trireduce::moves {
namespace {

/// Returns the permutation `order` with `axis` removed and the later axes
/// renumbered.
std::string withoutAxis(StringRef order, int64_t axis) {
  std::vector<int64_t> axes = numbersOf(order);
  std::erase(axes, axis);
  for (int64_t &other : axes)
    other -= other > axis ? 1 : 0;
  return withNumbers(order, axes);
}

/// Returns `layout` without `axis`. The threads and warps of that axis move to
/// a neighbouring axis, since the module fixes their totals.
std::string dropLayoutAxis(std::string layout, int64_t axis) {
  if (layout.starts_with("#ttg.slice<")) {
    int64_t sliced = leadingNumber(layoutParameter(layout, "dim")).value_or(0);
    layout = withLayoutParameter(
        layout, "parent",
        dropLayoutAxis(layoutParameter(layout, "parent").str(),
                       axis + (axis >= sliced ? 1 : 0)));
    return withLayoutParameter(
        layout, "dim", std::to_string(sliced - (axis < sliced ? 1 : 0)));
  }
  for (StringRef name : {"sizePerThread", "threadsPerWarp", "warpsPerCTA"}) {
    std::vector<int64_t> counts = numbersOf(layoutParameter(layout, name));
    if (counts.size() < 2 || axis >= std::ssize(counts))
      continue;
    if (name != "sizePerThread")
      counts[axis == 0 ? 1 : axis - 1] *= counts[axis];
    counts.erase(counts.begin() + axis);
    layout = withLayoutParameter(layout, name, withNumbers("[]", counts));
  }
  StringRef order = layoutParameter(layout, "order");
  return order.empty()
             ? layout
             : withLayoutParameter(layout, "order", withoutAxis(order, axis));
}

/// Updates the attributes and indices of op `id` that refer to the axes of
/// `value`, which is losing `axis`.
void repairAxes(Draft &draft, OpId id, ValueId value, unsigned axis,
                size_t rank) {
  Op &op = draft.module[id];
  bool isOperand = !op.operands.empty() && op.operands[0] == value;
  // The `axis` attribute refers to whichever of the operand and the result has
  // the higher rank.
  bool axisRefersToValue =
      op.name() == "tt.expand_dims" ? !isOperand : isOperand;
  if (std::optional<int64_t> own = leadingNumber(op.get("axis"));
      own && axisRefersToValue && *own > axis)
    op.set("axis", std::to_string(*own - 1) + " : i32");
  if (infoOf(op).shapeRule == ShapeRule::Transpose && isOperand)
    for (StringRef name : {"order", "permutation"})
      if (op.has(name))
        op.set(name, withoutAxis(op.get(name), axis));
  // A load or store has an index for each axis, after its memref or tensor.
  size_t firstIndex = op.operands.size() - std::min(rank, op.operands.size());
  if (firstIndex > 0 && op.operands[firstIndex - 1] == value &&
      op.regions.empty() && !op.has("map") && !op.has("callee") &&
      !isTerminator(draft.module, id) &&
      llvm::all_of(ArrayRef(op.operands).drop_front(firstIndex),
                   [&](ValueId index) {
                     return draft.module.typeOf(index).str() == "index";
                   }))
    draft.eraseOperand(id, firstIndex + axis);
}

void dropDimension(Draft &draft, const Dimension &dimension,
                   ArrayRef<ValueId> values) {
  Module &module = draft.module;
  Retyping retyping(draft);
  // A slice layout along the dropped axis is replaced by its parent with that
  // axis removed.
  std::map<std::string, std::string> unsliced;
  for (auto [value, axis] : llvm::reverse(dimension.places)) {
    TypeParts &parts = retyping[value];
    SmallVector<OpId> ops = module.users(value);
    if (module[value].op)
      ops.push_back(module[value].op);
    for (OpId op : ops)
      repairAxes(draft, op, value, axis, parts.extents.size());
    parts.extents.erase(parts.extents.begin() + axis);
    std::string slice = "#ttg.slice<{dim = " + std::to_string(axis) +
                        ", parent = " + parts.layout + "}>";
    unsliced[slice] = parts.layout = dropLayoutAxis(parts.layout, axis);
    if (parts.extents.empty() && !parts.layout.empty())
      scalarize(parts);
  }
  for (ValueId value : values)
    if (auto found =
            unsliced.find(TypeParts(module.typeOf(value).str()).layout);
        found != unsliced.end() && !retyping[value].layout.empty())
      retyping[value].layout = found->second;
  retyping.apply();
}

bool isTensorOrVector(const TypeParts &parts) {
  return parts.head == "tensor<" || parts.head == "vector<";
}

} // namespace

Edits lowerRank(const MoveInput &input) {
  Ties ties(input.module);
  Edits edits;
  std::set<ValueId> covered;
  for (ValueId seed : ties.values()) {
    if (!isTensorOrVector(ties.partsOf(seed)) || covered.contains(seed))
      continue;
    std::vector<ValueId> group = ties.reach(seed, isTensorOrVector);
    covered.insert(group.begin(), group.end());
    edits.alone.emplace_back([group](Draft &draft) {
      Retyping retyping(draft);
      for (ValueId value : group)
        scalarize(retyping[value]);
      retyping.apply();
    });
  }
  for (const Dimension &dimension : dimensionsOf(input.module, ties))
    if (dimension.floor == 1)
      edits.alone.emplace_back(
          [dimension, values = ties.values()](Draft &draft) {
            dropDimension(draft, dimension, values);
          });
  return edits;
}

} // namespace trireduce::moves
