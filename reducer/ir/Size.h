#ifndef TRI_REDUCE_REDUCER_IR_SIZE_H
#define TRI_REDUCE_REDUCER_IR_SIZE_H

#include "pipeline/Pipeline.h"
#include "pipeline/ir/Module.h"

namespace trireduce {

/// The size of a candidate, compared field by field in order of importance. The
/// search accepts only smaller candidates, so it terminates whatever the moves
/// do.
struct Size {
  size_t passes = 0;
  size_t ops = 0;
  size_t blocks = 0;
  /// The number of function arguments that are tensors of pointers, which no
  /// real kernel has.
  size_t pointerTensors = 0;
  /// The number of distinct layouts.
  size_t layouts = 0;
  /// The number of operands that are not function arguments.
  size_t links = 0;
  /// The number of words in types, attributes and resources, plus one for each
  /// printed location.
  size_t words = 0;
  /// A cost that grows with numbers, extents, strings and unusual element
  /// types.
  size_t weight = 0;
  /// The number of symbols that do not have a neutral name yet.
  size_t names = 0;
  size_t options = 0;

  auto operator<=>(const Size &) const = default;
};

Size sizeOf(const ir::Module &module, const Pipeline &pipeline);

/// Returns the anonymous name with the given number: `f`, `f1`, `f2` and so on
/// for functions, and `s`, `s1` and so on for other symbols.
std::string neutralName(const ir::Op &symbol, size_t number);

/// Returns true if `symbol` has a `neutralName` whose number is less than
/// `symbols`, the number of symbols in the module.
bool hasNeutralName(const ir::Op &symbol, size_t symbols);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_SIZE_H
