#include "reducer/ir/moves/Ties.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

namespace trireduce::moves {
namespace {

using namespace ir;

/// Returns a tie between the values of `lane`, or nullopt if their types
/// differ, as they do in a reduction.
std::optional<Tie> tieOfLane(const Module &module, OpId op, const Lane &lane) {
  Tie tie{op, {lane.arguments.begin(), lane.arguments.end()}};
  if (lane.operand)
    tie.values.push_back(module[op].operands[*lane.operand]);
  if (lane.result)
    tie.values.push_back(lane.result);
  for (auto [yield, index] : lane.yields)
    tie.values.push_back(module[yield].operands[index]);
  bool uniform = llvm::all_of(tie.values, [&](ValueId value) {
    return module.typeOf(value) == module.typeOf(tie.values[0]);
  });
  return uniform ? std::optional(tie) : std::nullopt;
}

/// Groups the dimensions of all values, by union-find.
class DimensionFinder {
public:
  DimensionFinder(const Module &module, const Ties &ties)
      : module(module), ties(ties) {
    for (ValueId value : ties.values()) {
      firstSlot[value] = slots;
      slots += extentsOf(value).size();
    }
    classes.grow(slots);
  }

  std::vector<Dimension> run() {
    for (const Tie &tie : ties.ties())
      joinAll(tie);
    classes.compress();
    std::vector<Dimension> dimensions(classes.getNumClasses());
    for (ValueId value : ties.values())
      for (auto [axis, extent] : llvm::enumerate(extentsOf(value))) {
        Dimension &dimension = dimensions[classes[firstSlot[value] + axis]];
        dimension.extent = extent;
        dimension.places.emplace_back(value, axis);
        for (OpId user : module.users(value))
          dimension.floor =
              std::max(dimension.floor,
                       std::min(extent, infoOf(module[user]).minExtent));
      }
    return dimensions;
  }

private:
  ArrayRef<int64_t> extentsOf(ValueId value) const {
    return ties.partsOf(value).extents;
  }

  /// Merges the dimensions of two axes, unless their extents differ. A negative
  /// axis counts from the end.
  void join(ValueId a, int64_t axisA, ValueId b, int64_t axisB) {
    int64_t rankA = std::ssize(extentsOf(a)), rankB = std::ssize(extentsOf(b));
    axisA += axisA < 0 ? rankA : 0;
    axisB += axisB < 0 ? rankB : 0;
    if (axisA >= 0 && axisA < rankA && axisB >= 0 && axisB < rankB &&
        extentsOf(a)[axisA] == extentsOf(b)[axisB])
      classes.join(firstSlot[a] + axisA, firstSlot[b] + axisB);
  }

  void joinPair(const Op &op, ValueId a, ValueId b) {
    if (extentsOf(a).size() < extentsOf(b).size())
      std::swap(a, b);
    int64_t rankA = std::ssize(extentsOf(a)), rankB = std::ssize(extentsOf(b));
    std::optional<int64_t> skipped = leadingNumber(op.get("axis"));
    for (int64_t axis = 0; axis < rankB; ++axis) {
      if (rankA == rankB)
        join(a, axis, b, axis);
      else if (infoOf(op).shapeRule == ShapeRule::Axis && skipped)
        join(a, axis + (axis >= *skipped ? 1 : 0), b, axis);
      else
        for (int64_t other = 0; other < rankA; ++other)
          join(a, other, b, axis);
    }
  }

  void joinDot(const Op &op) {
    ValueId a = op.operands[0], b = op.operands[1], c = op.operands[2];
    join(a, -1, b, -2);
    join(a, -2, c, -2);
    join(b, -1, c, -1);
    join(a, -3, c, -3);
    join(b, -3, c, -3);
    for (ValueId result : op.results)
      joinPair(op, c, result);
  }

  void joinTranspose(const Op &op) {
    StringRef order = op.has("order") ? op.get("order") : op.get("permutation");
    for (auto [axis, from] : llvm::enumerate(numbersOf(order)))
      for (ValueId output : llvm::concat<const ValueId>(
               ArrayRef(op.operands).drop_front(), op.results))
        join(op.operands[0], from, output, static_cast<int64_t>(axis));
  }

  void joinAll(const Tie &tie) {
    const Op &op = module[tie.op];
    ShapeRule rule = infoOf(op).shapeRule;
    if (rule == ShapeRule::Dot && op.operands.size() >= 3)
      return joinDot(op);
    if (rule == ShapeRule::Transpose && !op.operands.empty())
      return joinTranspose(op);
    for (auto [index, a] : llvm::enumerate(tie.values))
      for (ValueId b : ArrayRef(tie.values).take_front(index).take_back(16))
        joinPair(op, a, b);
  }

  const Module &module;
  const Ties &ties;
  std::map<ValueId, unsigned> firstSlot;
  unsigned slots = 0;
  llvm::IntEqClasses classes;
};

} // namespace

Ties::Ties(const Module &module) {
  Symbols symbols(module);
  for (OpId op : module.walk()) {
    for (ValueId value : module.valuesOf(op)) {
      allValues.push_back(value);
      parts.emplace(value, module.typeOf(value).str());
    }
    addTies(module, op, symbols);
  }
  for (auto [index, tie] : llvm::enumerate(allTies))
    for (ValueId value : tie.values)
      tiesOfValue[value].push_back(index);
}

void Ties::addTies(const Module &module, OpId op, const Symbols &symbols) {
  const Op &data = module[op];
  auto pairUp = [&](ArrayRef<ValueId> left, ArrayRef<ValueId> right) {
    for (auto [a, b] : llvm::zip(left, right))
      allTies.push_back({op, {a, b}});
  };
  if (isFunction(data)) {
    std::vector<OpId> returns = returnsOf(module, op);
    for (OpId call : symbols.callsOf(module, op)) {
      pairUp(ArrayRef(module[call].operands)
                 .drop_front(callArguments(module[call]).begin),
             inputsOf(module, op));
      if (!returns.empty())
        pairUp(module[call].results, module[returns[0]].operands);
    }
    for (OpId exit : returns)
      pairUp(module[exit].operands, module[returns[0]].operands);
    return;
  }
  for (auto [index, block] : llvm::enumerate(data.successors))
    pairUp(ArrayRef(data.operands)
               .drop_front(successorOperands(module, op, index).begin),
           module[block].arguments);
  if (isTerminator(module, op) || data.has("callee"))
    return;

  // Each loop-carried value gets a tie of its own, apart from the op's other
  // values.
  Tie rest{op, {data.operands.begin(), data.operands.end()}};
  llvm::append_range(rest.values, module.valuesOf(op));
  for (const Region &region : data.regions)
    if (region.size() == 1 && module[region[0]].last)
      llvm::append_range(rest.values, module[module[region[0]].last].operands);
  for (const Lane &lane : lanesOf(module, op))
    if (std::optional<Tie> tie = tieOfLane(module, op, lane)) {
      for (ValueId value : tie->values)
        if (auto *found = llvm::find(rest.values, value);
            found != rest.values.end())
          rest.values.erase(found);
      allTies.push_back(std::move(*tie));
    }
  allTies.push_back(std::move(rest));
}

std::vector<ValueId>
Ties::reach(ValueId seed, llvm::function_ref<bool(const TypeParts &)> belongs,
            OpId except) const {
  std::vector<ValueId> found = {seed};
  std::set<ValueId> seen = {seed};
  for (size_t next = 0; next < found.size(); ++next) {
    auto indices = tiesOfValue.find(found[next]);
    if (indices == tiesOfValue.end())
      continue;
    for (size_t index : indices->second)
      for (ValueId value : allTies[index].values)
        if (allTies[index].op != except && belongs(partsOf(value)) &&
            seen.insert(value).second)
          found.push_back(value);
  }
  return found;
}

std::vector<Dimension> dimensionsOf(const Module &module, const Ties &ties) {
  return DimensionFinder(module, ties).run();
}

} // namespace trireduce::moves
