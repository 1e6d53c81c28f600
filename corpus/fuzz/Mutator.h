#ifndef TRI_REDUCE_CORPUS_FUZZ_MUTATOR_H
#define TRI_REDUCE_CORPUS_FUZZ_MUTATOR_H

#include "reducer/ir/Move.h"
#include "support/Random.h"

namespace trireduce {

/// The state and helpers that a mutation works with. The mutated IR need not be
/// valid, since the compiler verifies it.
struct Mutator {
  /// Returns a value of `type` that the op `before` may use. This is usually an
  /// existing value, and otherwise a new argument, splat or constant.
  ir::ValueId supply(const ir::Text &type, ir::OpId before);
  /// Creates an op before `before`, or at the end of `block` if `before` is
  /// null.
  ir::OpId build(StringRef name, ArrayRef<ir::ValueId> operands,
                 ArrayRef<ir::Text> results, ir::OpId before,
                 ir::BlockId block = {});
  ir::ValueId resultOf(ir::OpId op) const { return module[op].results[0]; }

  Draft &draft;
  ir::Module &module;
  Random &random;
  /// The op at which to mutate. It is inside a function and is not a
  /// terminator.
  ir::OpId at;
  /// Another seed module, from which a mutation may copy.
  const ir::Module &donor;
};

using Mutation = void(Mutator &);

// Dataflow.cpp
Mutation rewireOperand, selectOperand, reshapeOperand, spliceFromDonor;
// Wrapping.cpp
Mutation wrapInLoop, wrapInWhile, wrapInBranch, splitBlock;
// Variations.cpp
Mutation changeElementType, changeDimension, changeAttribute, changeHints,
    changeOp, applyMove;

/// Returns a copy of `module` with one random mutation applied.
ir::Module mutated(const ir::Module &module, const ir::Module &donor,
                   Random &random);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_MUTATOR_H
