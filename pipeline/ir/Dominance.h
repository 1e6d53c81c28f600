#ifndef TRI_REDUCE_PIPELINE_IR_DOMINANCE_H
#define TRI_REDUCE_PIPELINE_IR_DOMINANCE_H

#include "pipeline/ir/Module.h"

#include <map>

namespace trireduce::ir {

/// The blocks of `region` that its entry leads to, each before those that only
/// it leads to.
std::vector<BlockId> reachableBlocks(const Module &module,
                                     const Region &region);

/// Which values an op may use. It holds while no branch changes.
class Dominance {
public:
  explicit Dominance(const Module &module) : module(module) {}

  /// Up to `limit` values of `type` that are defined wherever `op` runs, the
  /// closest first.
  std::vector<ValueId> visibleAt(OpId op, const Text &type, size_t limit);

  /// Whether `value` is defined whenever `block` begins.
  bool isVisibleIn(ValueId value, BlockId block);

private:
  /// The closest block that every path to `block` passes. For a block that no
  /// path reaches, the entry.
  BlockId dominatorOf(BlockId block);
  void analyze(const Region &region);

  const Module &module;
  std::map<BlockId, BlockId> dominators;
};

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_DOMINANCE_H
