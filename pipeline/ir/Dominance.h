#ifndef TRI_REDUCE_PIPELINE_IR_DOMINANCE_H
#define TRI_REDUCE_PIPELINE_IR_DOMINANCE_H

#include "pipeline/ir/Module.h"

#include <map>

namespace trireduce::ir {

/// Returns the blocks of `region` that are reachable from its entry, in reverse
/// post-order.
std::vector<BlockId> reachableBlocks(const Module &module,
                                     const Region &region);

/// Answers which values an op may use. The analysis stays valid as long as no
/// branch changes.
class Dominance {
public:
  explicit Dominance(const Module &module) : module(module) {}

  /// Returns up to `limit` values of `type` that dominate `op`, closest first.
  std::vector<ValueId> visibleAt(OpId op, const Text &type, size_t limit);

  /// Returns true if `value` dominates the start of `block`.
  bool isVisibleIn(ValueId value, BlockId block);

private:
  /// Returns the immediate dominator of `block`. That is null for the entry
  /// block, and the entry block for an unreachable one.
  BlockId dominatorOf(BlockId block);
  void analyze(const Region &region);

  const Module &module;
  std::map<BlockId, BlockId> dominators;
};

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_DOMINANCE_H
