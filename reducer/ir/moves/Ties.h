/// Which values have to change together when one of them gets another type.

#ifndef TRI_REDUCE_REDUCER_IR_MOVES_TIES_H
#define TRI_REDUCE_REDUCER_IR_MOVES_TIES_H

#include "pipeline/ir/Structure.h"

#include <map>

namespace trireduce::moves {

/// Values whose types `op` relates.
struct Tie {
  ir::OpId op;
  llvm::SmallVector<ir::ValueId, 4> values;
};

/// The ties of a module, and the parts of each value's type.
class Ties {
public:
  explicit Ties(const ir::Module &module);

  /// Every value, in the order of the module.
  const std::vector<ir::ValueId> &values() const { return allValues; }
  const std::vector<Tie> &ties() const { return allTies; }
  const ir::TypeParts &partsOf(ir::ValueId value) const {
    return parts.at(value);
  }

  /// `seed` and the values tied to it, directly or not, through values that
  /// `belongs` accepts. The ties of the op `except` do not count.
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

/// One dimension, wherever it appears.
struct Dimension {
  int64_t extent = 0;
  /// The least extent that the front end could give it.
  int64_t floor = 1;
  /// Each value that has it, and on which axis.
  std::vector<std::pair<ir::ValueId, unsigned>> places;
};

std::vector<Dimension> dimensionsOf(const ir::Module &module, const Ties &ties);

} // namespace trireduce::moves

#endif // TRI_REDUCE_REDUCER_IR_MOVES_TIES_H
