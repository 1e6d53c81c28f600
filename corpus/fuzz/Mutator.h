#ifndef TRI_REDUCE_CORPUS_FUZZ_MUTATOR_H
#define TRI_REDUCE_CORPUS_FUZZ_MUTATOR_H

#include "reducer/ir/Move.h"

#include <random>

namespace trireduce {

/// Choices that a seed repeats with every standard library.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  size_t below(size_t bound) { return engine() % bound; }
  bool oneIn(size_t odds) { return below(odds) == 0; }
  template <typename Range>
  auto pick(const Range &range) {
    return *std::next(std::begin(range),
                      static_cast<ptrdiff_t>(below(std::size(range))));
  }
  template <typename T>
  T pick(std::initializer_list<T> list) {
    return pick<std::initializer_list<T>>(list);
  }

private:
  std::mt19937_64 engine;
};

/// What a mutation works with. The result need not verify: the compiler
/// decides.
struct Mutator {
  /// A value of `type` that `before` may use: mostly one that is there, and
  /// otherwise a new argument, splat or constant.
  ir::ValueId supply(const ir::Text &type, ir::OpId before);
  /// Creates an op before `before`, or at the end of `block`.
  ir::OpId build(StringRef name, ArrayRef<ir::ValueId> operands,
                 ArrayRef<ir::Text> results, ir::OpId before,
                 ir::BlockId block = {});
  ir::ValueId resultOf(ir::OpId op) const { return module[op].results[0]; }

  Draft &draft;
  ir::Module &module;
  Random &random;
  /// An op in a function, at which to mutate. It is no terminator.
  ir::OpId at;
  /// Another seed.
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

/// `module` after one mutation.
ir::Module mutated(const ir::Module &module, const ir::Module &donor,
                   Random &random);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_MUTATOR_H
