#include "pipeline/ir/Dominance.h"

#include "pipeline/ir/Structure.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace trireduce::ir {
namespace {

/// Bounds the cost of one `visibleAt` query in a very long function.
constexpr size_t maxOpsSearched = 256;

ArrayRef<BlockId> successorsOf(const Module &module, BlockId block) {
  OpId last = module[block].last;
  return last ? ArrayRef(module[last].successors) : ArrayRef<BlockId>();
}

} // namespace

std::vector<BlockId> reachableBlocks(const Module &module,
                                     const Region &region) {
  if (region.size() <= 1)
    return {region.begin(), region.end()};
  std::vector<BlockId> order;
  std::set<BlockId> seen = {region[0]};
  std::vector<std::pair<BlockId, size_t>> stack = {{region[0], 0}};
  while (!stack.empty()) {
    auto [block, next] = stack.back();
    ArrayRef<BlockId> successors = successorsOf(module, block);
    if (next == successors.size()) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    if (seen.insert(successors[next]).second)
      stack.emplace_back(successors[next], 0);
  }
  std::ranges::reverse(order);
  return order;
}

/// Computes immediate dominators with the iterative algorithm of Cooper, Harvey
/// and Kennedy.
void Dominance::analyze(const Region &region) {
  std::vector<BlockId> order = reachableBlocks(module, region);
  std::map<BlockId, size_t> rank;
  for (auto [index, block] : llvm::enumerate(order))
    rank[block] = index;
  constexpr size_t unknown = SIZE_MAX;
  std::vector<size_t> idom(order.size(), unknown);
  idom[0] = 0;
  auto meet = [&](size_t a, size_t b) {
    while (a != b)
      a > b ? a = idom[a] : b = idom[b];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t from = 0; from < order.size(); ++from)
      for (BlockId successor : successorsOf(module, order[from])) {
        size_t &known = idom[rank[successor]];
        size_t met = known == unknown ? from : meet(known, from);
        changed |= std::exchange(known, met) != met;
      }
  for (BlockId block : region)
    dominators[block] = order[rank.contains(block) ? idom[rank[block]] : 0];
}

BlockId Dominance::dominatorOf(BlockId block) {
  const Region &region =
      module[module[block].parent].regions[module[block].region];
  if (block == region[0])
    return {};
  if (!dominators.contains(block))
    analyze(region);
  return dominators[block];
}

std::vector<ValueId> Dominance::visibleAt(OpId op, const Text &type,
                                          size_t limit) {
  std::vector<ValueId> found;
  auto collect = [&](ArrayRef<ValueId> values) {
    for (ValueId value : values)
      if (found.size() < limit && module.typeOf(value) == type)
        found.push_back(value);
  };
  size_t searched = 0;
  while (module[op].parent) {
    OpId before = module[op].previous;
    for (BlockId block = module[op].parent; block;) {
      for (; before && searched < maxOpsSearched;
           before = module[before].previous, ++searched)
        collect(module[before].results);
      collect(module[block].arguments);
      block = dominatorOf(block);
      before = block ? module[block].last : OpId();
    }
    op = module.parentOf(op);
    if (isIsolated(module[op]))
      break;
  }
  return found;
}

bool Dominance::isVisibleIn(ValueId value, BlockId block) {
  OpId definer = module[value].op;
  BlockId home = definer ? module[definer].parent : module[value].block;
  if (module[home].parent != module[block].parent ||
      module[home].region != module[block].region)
    return module.contains(module[home].parent, module[block].parent);
  for (BlockId idom = dominatorOf(block); idom; idom = dominatorOf(idom))
    if (idom == home)
      return true;
  return false;
}

} // namespace trireduce::ir
