/// Finds the values that must change together when one of them gets a new type.

#ifndef TRI_REDUCE_REDUCER_IR_MOVES_TIES_H
#define TRI_REDUCE_REDUCER_IR_MOVES_TIES_H

#include "pipeline/ir/Structure.h"

#include <map>

namespace trireduce::moves {

/// A group of values whose types `op` constrains together.
struct Tie {
  ir::OpId op;
  llvm::SmallVector<ir::ValueId, 4> values;
};

/// The ties of a module, and the parts of each value's type.
class Ties {
public:
  explicit Ties(const ir::Module &module);

  /// Returns every value, in module order.
  const std::vector<ir::ValueId> &values() const { return allValues; }
  const std::vector<Tie> &ties() const { return allTies; }
  const ir::TypeParts &partsOf(ir::ValueId value) const {
    return parts.at(value);
  }

  /// Returns `seed` and the values that are transitively tied to it through
  /// values whose type `belongs` accepts. Ignores the ties of the op `except`.
  std::vector<ir::ValueId>
  reach(ir::ValueId seed,
        llvm::function_ref<bool(const ir::TypeParts &)> belongs,
        ir::OpId except = {}) const;

private:
  void addTies(const ir::Module &module, ir::OpId op,
               const ir::Symbols &symbols);

  std::vector<ir::ValueId> allValues;
  std::vector<Tie> allTies;
  std::map<ir::ValueId, ir::TypeParts> parts;
  std::map<ir::ValueId, std::vector<size_t>> tiesOfValue;
};

/// One logical dimension, shared by all values whose extents must agree on it.
struct Dimension {
  int64_t extent = 0;
  /// The smallest extent that the front end could give this dimension.
  int64_t floor = 1;
  /// Each value that has this dimension, with the axis on which it has it.
  std::vector<std::pair<ir::ValueId, unsigned>> places;
};

std::vector<Dimension> dimensionsOf(const ir::Module &module, const Ties &ties);

} // namespace trireduce::moves

#endif // TRI_REDUCE_REDUCER_IR_MOVES_TIES_H
